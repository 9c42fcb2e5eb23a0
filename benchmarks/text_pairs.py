"""How often two text files with as many lines are rightly taken as aligned, or as running text.

python -m benchmarks text_pairs SHARED

Each aligned sample is a stretch of a real memory. Its twins lose their step after a third of the lines, or are wrapped.
"""

import argparse
import gzip
import random
import tempfile
import textwrap
from collections import Counter
from pathlib import Path

from lexicon.formats.files import InputFile
from lexicon.formats.memories.line_pairs import are_line_parallel

SIZES = (10, 30, 100, 1000)
SAMPLES = 10


def twins(sources: list[str], targets: list[str]) -> dict[str, tuple[list[str], list[str]]]:
    cut = len(targets) // 3
    shifted = [*targets[:cut], " ".join(targets[cut : cut + 2]), *targets[cut + 2 :], targets[0]]
    first, second = (textwrap.wrap(" ".join(side), 70) for side in (sources, targets))
    return {
        "aligned": (sources, targets),
        "out of step": (sources, shifted),
        "wrapped": (first[: len(second)], second[: len(first)]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    chance, right, tried = random.Random(0), Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    with tempfile.TemporaryDirectory() as folder:
        paths = Path(folder, "a.txt"), Path(folder, "b.txt")
        for memory in sorted(parser.parse_args().shared.glob("data/**/corpus.tsv.gz")):
            rows = [line.split("\t") for line in gzip.decompress(memory.read_bytes()).decode().split("\n")[1:-1]]
            for size in SIZES * SAMPLES:
                stretch = rows[(start := chance.randrange(len(rows) - size)) : start + size]
                for kind, sides in twins([row[0] for row in stretch], [row[1] for row in stretch]).items():
                    for path, lines in zip(paths, sides, strict=True):
                        path.write_text("\n".join(lines), "utf-8")
                    tried[kind, size] += 1
                    right[kind, size] += are_line_parallel(*map(InputFile.at, paths)) == (kind == "aligned")
    for kind, size in sorted(tried):
        print(f"{kind}\t{size} lines\t{right[kind, size]} of {tried[kind, size]} right")


if __name__ == "__main__":
    main()
