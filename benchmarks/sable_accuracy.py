"""Map errors through `termloom map`, and top-1 lexicon accuracy through `import documents` and `induce`.

python -m benchmarks sable_accuracy ../shared [--only maps]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.harness import score
from benchmarks.support.sable_runs import induce_folder, map_folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--only", choices=("maps", "lexicon"))
    arguments = parser.parse_args()
    shared, data = arguments.shared, arguments.shared / "data"
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "output.txt")
        if arguments.only != "lexicon":
            for folder in sorted((data / "raw-bitexts").iterdir()):
                cost = map_folder(folder, output)
                errors = score(shared, "score_map.py", folder / "gold.tsv", output, "--json")
                print(f"{folder.name}: 95th percentile {errors['p95']}, RMS {errors['rms']}, {cost}", flush=True)
        if arguments.only != "maps":
            cost = induce_folder(data / "raw-bitexts/fr-en-clean", output)
            references = data / "fr-en/dictionary.tsv", data / "fr-en/corpus.tsv.gz"
            found = score(shared, "score_lexicon.py", output, *references, "--json")
            print(f"Lexicon: {found['right']} of {found['test_words']} right, {found['accuracy']:.1%}, {cost}")
