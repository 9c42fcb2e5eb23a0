"""Ranking and guided review on seeds that the model was not trained on, all through the `termloom` command.

The project is built once from the Moses files and the dictionary. For each fold, a copy of it imports the other
folds' judgments, trains from scratch, then scores and simulates the fold. The folds' outputs are scored together.
"""

import argparse
import csv
import json
import os
import random
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import ONE_THREAD, TERMLOOM, Home, measure, read_rows

SLUG = "synonyms"
BANDS = (0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 1)
Row = dict[str, str]


def make_project(data: Path, folder: Path) -> None:
    home = Home(folder, SLUG)
    home.import_aligned_corpus(data, "--original", data / "corpus.tsv.gz")
    home.run("import", "phrase-table", SLUG, data / "phrase-table.gz")
    home.run("import", "dictionary", SLUG, data / "dictionary.tsv.gz")
    home.run("configure", SLUG, "--set", "max_proposals=0")
    home.run("build", SLUG)


def write_rows(path: Path, rows: Iterable[Row]) -> Path:
    first, *others = rows
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([first.keys(), first.values(), *(row.values() for row in others)])
    return path


class Copy:
    """A copy of the built project that has imported some judgments."""

    def __init__(self, built: Path, folder: Path, judgments: Iterable[Row]) -> None:
        shutil.copytree(built, folder)
        self.environment = os.environ | ONE_THREAD | {"TERMLOOM_HOME": str(folder)}
        self.run("import", "judgments", SLUG, write_rows(folder / "judgments.csv", judgments))

    def run(self, *arguments: str | Path) -> None:
        cost = measure(*TERMLOOM, *arguments, environment=self.environment)
        print(f"{arguments[0]}: {cost}", file=sys.stderr)

    def output(self, *arguments: str | Path) -> str:
        return subprocess.check_output([*TERMLOOM, *arguments], env=self.environment, encoding="utf-8-sig")


def print_calibration(scored: list[Row]) -> None:
    stated, true = (np.array([float(row[column]) for row in scored]) for column in ("probability", "synonym"))
    band = np.digitize(stated, BANDS[1:-1])
    for number in np.unique(band):
        held = band == number
        print(
            f"probability {BANDS[number]} to {BANDS[number + 1]}: {held.sum()} members, "
            f"stated {stated[held].mean():.3f}, true {true[held].mean():.3f}"
        )


def cross_validate(shared: Path, built: Path, rows: list[Row], fold_of: list[int], work: Path) -> None:
    outputs: dict[str, list[Row]] = {"score": [], "simulate": []}
    for fold in sorted(set(fold_of)):
        project = Copy(built, work / "copy", (row for row, own in zip(rows, fold_of, strict=True) if own != fold))
        project.run("train", SLUG, "--from-scratch")
        held_out = write_rows(work / "test.csv", (row for row, own in zip(rows, fold_of, strict=True) if own == fold))
        outputs["score"] += csv.DictReader(project.output("score", SLUG, held_out).splitlines())
        outputs["simulate"] += csv.DictReader(project.output("simulate", SLUG, held_out, "--shown").splitlines())
        shutil.rmtree(work / "copy")
    report(shared, rows, outputs, work)


def report(shared: Path, rows: list[Row], outputs: dict[str, list[Row]], work: Path) -> None:
    """Score what `score` and `simulate --shown` printed against the labelled rows."""
    scorer, gold = shared / "tools" / "score_synonyms.py", write_rows(work / "gold.csv", rows)
    for name, found in zip(("ranking", "review"), outputs.values(), strict=True):
        files = gold, write_rows(work / "output.csv", found)
        print(name, json.loads(subprocess.check_output([sys.executable, scorer, name, *files])))
    for name, column in ("questions", "asked"), ("pairs shown", "shown"):
        count = sum(row[column] == "1" for row in outputs["simulate"])
        print(f"{name}: {count} ({count / len(rows):.1%} of the members)")
    print_calibration(outputs["score"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("--home", type=Path, help="keep the built project here, and use it again if it exists")
    parser.add_argument("--folds", type=int, default=4)
    parser.add_argument("--shuffle", type=int, default=0, help="the random seed of the split")
    parser.add_argument("--protocol", action="store_true", help="run `termloom evaluate` on all the sets instead")
    arguments = parser.parse_args()
    data = arguments.shared / "data" / "ja-en"
    rows = read_rows(data / "synonyms.csv")
    seeds = sorted({(row["seed_source"], row["seed_target"]) for row in rows})
    random.Random(arguments.shuffle).shuffle(seeds)
    fold_of = [seeds.index((row["seed_source"], row["seed_target"])) % arguments.folds for row in rows]

    with TemporaryDirectory() as folder:
        work = Path(folder)
        built = arguments.home or work / "built"
        if not built.exists():
            make_project(data, built)
        if arguments.protocol:
            print(Copy(built, work / "copy", rows).output("evaluate", SLUG))
        else:
            cross_validate(arguments.shared, built, rows, fold_of, work)
