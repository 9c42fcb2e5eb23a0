"""From a raw corpus alone: the cost of import and build against eflomal's and, on ja-en, the reach of the walks.

python -m benchmarks corpus_alone ../shared [--data terms/medicine-de-en] [--eflomal PATH/TO/eflomal-align] [--keep DIR]
"""

import argparse
import gzip
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import Cost, measure, new_home


def tokens_of(data: Path, side: int, language: str) -> bytes:
    """Those that come with the data, or else words and punctuation in lower case."""
    if (given := data / f"corpus.tok.{language}.gz").exists():
        return gzip.decompress(given.read_bytes())
    with gzip.open(data / "corpus.tsv.gz", "rt", encoding="utf-8") as lines:
        sentences = [re.findall(r"\w+(?:-\w+)*|\S", line.split("\t")[side].lower()) for line in lines]
    return "".join(" ".join(words) + "\n" for words in sentences).encode()


def run_eflomal(program: Path, data: Path, languages: tuple[str, str]) -> Cost:
    with TemporaryDirectory() as name:
        source, target, forward, backward = (Path(name, file) for file in (*languages, "forward", "backward"))
        for side, path in enumerate((source, target)):
            path.write_bytes(tokens_of(data, side, path.name))
        return measure(program, "--n-samplers", "1", "-s", source, "-t", target, "-f", forward, "-r", backward)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("--data", default="ja-en", help="a folder in data/ whose name ends in its two languages")
    parser.add_argument("--eflomal", type=Path, help="the yardstick, which is run at the same time")
    parser.add_argument("--keep", type=Path, help="a new data folder to leave the project in")
    arguments = parser.parse_args()
    data = arguments.shared / "data" / arguments.data
    *_, source, target = data.name.split("-")
    languages = source, target
    with new_home(arguments.keep, data.name, languages=languages) as home, ThreadPoolExecutor() as pool:
        yardstick = pool.submit(run_eflomal, arguments.eflomal, data, languages) if arguments.eflomal else None
        imported, built = home.run("import", "corpus", home.slug, data / "corpus.tsv.gz"), home.run("build", home.slug)
        print(f"import: {imported}\nbuild: {built}")
        if data.name == "ja-en":
            print(home.score_walks(arguments.shared, "reach", data / "synonyms.csv", "seed_source"), flush=True)
        if yardstick:
            print(f"eflomal: {yardstick.result()}")
            print(f"import and build take {(imported.cpu + built.cpu) / yardstick.result().cpu:.2f} times its CPU time")
