"""CPU time and peak memory of whole commands on fr-en-clean, beside eflomal and on longer texts.

    python -m benchmarks sable_speed ../shared eflomal --program PATH/eflomal-align
    python -m benchmarks sable_speed ../shared commands
    python -m benchmarks sable_speed ../shared scale --copies 10 [--verbatim] [--induce]

A longer text is the documents several times over. In each copy a seeded third of the rarer words is respelt, alike in
both languages, so that the vocabulary keeps growing. Verbatim copies leave no rare word to anchor the map.
"""

import argparse
import os
import re
import tempfile
import zlib
from collections import Counter
from pathlib import Path

from benchmarks.harness import measure, score
from benchmarks.support.sable_runs import documents_of, induce_folder, languages_of, map_folder, read_text

WORD = re.compile(r"[A-Za-z]{5,}")
RARE = 20


def respelt(text: str, copy: int) -> str:
    """Words keep their length, so that the gold points still hold."""

    def new_word(word: str) -> str:
        seed = zlib.crc32(f"{copy * 7919} {word[:4].lower()}".encode())
        if seed % 3:
            return word
        letters = (chr(97 + (ord(letter) + (seed >> 2 + 2 * (i % 12))) % 26) for i, letter in enumerate(word[1:]))
        return word[0] + "".join(letters)

    words = {word: new_word(word) for word, count in Counter(WORD.findall(text)).items() if count <= RARE}
    return WORD.sub(lambda match: words.get(match[0], match[0]), text)


def write_copies(original: Path, folder: Path, copies: int, verbatim: bool) -> None:
    folder.mkdir()
    texts = [read_text(path) for path in documents_of(original)]
    for language, text in zip(languages_of(original), texts, strict=True):
        with (folder / f"doc.{language}.txt").open("w", encoding="utf-8", newline="") as file:
            file.writelines(text if verbatim or not copy else respelt(text, copy) for copy in range(copies))
    gold = [tuple(map(int, line.split())) for line in read_text(original / "gold.tsv").splitlines()]
    with (folder / "gold.tsv").open("w") as file:
        for copy in range(copies):
            file.writelines(f"{x + copy * len(texts[0])}\t{y + copy * len(texts[1])}\n" for x, y in gold)


def time_eflomal(program: Path, corpus: Path, scratch: Path) -> None:
    rows = [line.split("\t") for line in read_text(corpus).rstrip("\n").split("\n")]
    for side, name in enumerate("st"):
        (scratch / name).write_text("".join(f"{row[side]}\n" for row in rows), encoding="utf-8")
    options = [part for name in "stfr" for part in (f"-{name}", scratch / name)]
    print(f"eflomal-align: {measure(program, *options)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("case", choices=("eflomal", "commands", "scale"))
    parser.add_argument("--program", type=Path, default="eflomal-align")
    parser.add_argument("--copies", type=int, default=10)
    parser.add_argument("--verbatim", action="store_true")
    parser.add_argument("--induce", action="store_true", help="time `import documents` and `induce` instead of `map`")
    arguments = parser.parse_args()
    clean = arguments.shared / "data/raw-bitexts/fr-en-clean"
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "output.txt")
        if arguments.case == "eflomal":
            time_eflomal(arguments.program, arguments.shared / "data/fr-en/corpus.tsv.gz", Path(scratch))
        elif arguments.case == "commands":
            os.environ["NUMBA_CACHE_DIR"] = str(Path(scratch, "cache"))
            for cache in ("cold", "warm"):
                print(f"map, {cache} cache: {map_folder(clean, output)}")
            print(f"import documents and induce: {induce_folder(clean, output)}")
        else:
            seconds = []
            for copies in (1, arguments.copies):
                folder, output = Path(scratch, f"fr-en-{copies}"), Path(scratch, f"{copies}.txt")
                write_copies(clean, folder, copies, arguments.verbatim)
                cost = (induce_folder if arguments.induce else map_folder)(folder, output)
                seconds.append(cost.cpu)
                size = sum(path.stat().st_size for path in documents_of(folder)) / 1e6
                print(f"{size:.0f} MB of text: {cost}, {cost.cpu / seconds[0]:.1f} times", flush=True)
            if not arguments.induce:
                errors = score(arguments.shared, "score_map.py", folder / "gold.tsv", output, "--json")
                print(f"Error: 95th percentile {errors['p95']}, RMS {errors['rms']}")
