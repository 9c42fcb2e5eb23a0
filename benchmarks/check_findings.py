"""`termloom check` on a real memory: its first findings, to be read, and what it makes of planted faults.

FOLDER holds corpus.tsv.gz, and its name ends in the two languages. The glossary is its gold.csv or, if it has none,
the first 200 candidates of `termloom terms`. Right segments are chosen by plain search, not by the matcher.
"""

import argparse
import csv
import gzip
import io
import os
import random
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import ONE_THREAD, TERMLOOM, read_rows

KEPT, READ, PLANTED, LEAST_FOUND = 200, 50, 200, 190
SHORTEST_TO_CUT = 12
Pair = tuple[str, str]


def termloom(home: Path, *arguments: str | Path) -> list[dict[str, str]]:
    environment = os.environ | ONE_THREAD | {"TERMLOOM_HOME": str(home)}
    done = subprocess.run([*TERMLOOM, *arguments], env=environment, capture_output=True, encoding="utf-8-sig")
    if done.returncode not in (0, 3):
        sys.exit(done.stderr)
    return list(csv.DictReader(io.StringIO(done.stdout)))


def write(path: Path, header: list[str], pairs: list[Pair]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *pairs])
    return path


def glossary_for(folder: Path, given: Path | None, home: Path) -> list[Pair]:
    if (listed := given or folder / "gold.csv").exists():
        return [(row["source"], row["target"]) for row in read_rows(listed)]
    termloom(home, "import", "corpus", "memory", folder / "corpus.tsv.gz")
    termloom(home, "build", "memory")
    rows = termloom(home, "terms", "memory", "--limit", str(KEPT))
    return list({row["rank"]: (row["source"], row["target"]) for row in reversed(rows)}.values())[::-1]


def sole_place(term: str, text: str) -> re.Match[str] | None:
    """Where a term stands as listed, if no other word of the text even begins like it."""
    is_alone = text.lower().count(term.lower()[:5]) == 1
    return re.search(rf"(?<![\w-]){re.escape(term)}(?![\w-])", text, re.IGNORECASE) if is_alone else None


def plant(segments: list[Pair], glossary: list[Pair], flagged: set[int]) -> dict[str, dict[int, Pair]]:
    """By kind of fault, the changed segments. A replacement is another entry's translation."""
    generator = random.Random(0)
    faults: dict[str, dict[int, Pair]] = {"replaced": {}, "swapped": {}, "cut short": {}}
    for number in generator.sample(range(len(segments)), len(segments)):
        source, target = segments[number]
        places = [
            place for term, given in glossary if sole_place(term, source) and (place := sole_place(given, target))
        ]
        if number in flagged or not places:
            continue
        place = generator.choice(places)
        before, letters = target[: place.start()], place.group().lower()
        strangers = (other for _, other in generator.sample(glossary, 50) if other.lower()[:4] not in letters)
        if len(faults["replaced"]) < PLANTED:
            stranger = next(other for other in strangers if letters[:4] not in other.lower())
            faults["replaced"][number] = source, before + stranger + target[place.end() :]
        elif len(before) >= SHORTEST_TO_CUT and len(faults["cut short"]) < PLANTED // 2:
            faults["cut short"][number] = source, before[: len(target) // 2].rsplit(" ", 1)[0]
        elif len(faults["swapped"]) < PLANTED // 2:
            faults["swapped"][number] = source, segments[number - 1][1]
        elif len(faults["cut short"]) == PLANTED // 2:
            break
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--glossary", type=Path, help="a CSV with the columns source and target")
    arguments = parser.parse_args()
    languages = arguments.folder.name.split("-")[-2:]
    with gzip.open(arguments.folder / "corpus.tsv.gz", "rt", encoding="utf-8") as file:
        segments = [(source, target) for source, target in (line.rstrip("\n").split("\t") for line in file)]
    with TemporaryDirectory() as folder:
        work, home = Path(folder), Path(folder) / "home"
        termloom(home, "create", "memory", "--source", languages[0], "--target", languages[1])
        glossary = glossary_for(arguments.folder, arguments.glossary, home)
        termloom(home, "import", "glossary", "memory", write(work / "glossary.csv", languages, glossary))

        def check(pairs: list[Pair], *options: str) -> list[tuple[int, dict[str, str]]]:
            rows = termloom(home, "check", "memory", write(work / "text.csv", languages, pairs), *options)
            return [(int(row["unit"]) - 2, row) for row in rows]  # lines count from 1, and the first is the header

        findings = check(segments)
        print(f"{len(findings):,} findings in {len(segments):,} segments. The first {READ}:")
        for _, row in findings[:READ]:
            print(f"[{row['term']} = {row['expected']}] {row['source']} | {row['target']}")
        faults = plant(segments, glossary, {number for number, _ in findings})
        changed = {number: pair for planted in faults.values() for number, pair in planted.items()}
        faulty = [changed.get(number, pair) for number, pair in enumerate(segments)]
        outcomes = {number: "set apart" for number, _ in check(faulty, "--only", "misaligned")}
        outcomes |= {number: "found" for number, _ in check(faulty)}
    tallies = {kind: Counter(outcomes.get(number, "passed") for number in planted) for kind, planted in faults.items()}
    for kind, tally in tallies.items():
        print(f"{kind}, {tally.total()}: " + ", ".join(f"{outcome} {count}" for outcome, count in tally.most_common()))
    sys.exit(tallies["replaced"]["found"] < LEAST_FOUND)
