"""Ranking and guided review on seeds that the model was not trained on, all through the `termloom` command.

The project is built once from the Moses files and the dictionary. For each fold, a copy of it imports the other
folds' judgments, trains from scratch, then scores and simulates the fold. The folds' outputs are scored together.
"""

import argparse
import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from benchmarks.harness import Home, new_home, read_rows, score, write_rows

SLUG = "synonyms"
BANDS = (0, 0.02, 0.1, 0.3, 0.5, 0.7, 0.85, 0.95, 1)
Row = dict[str, str]


def build(home: Home, data: Path) -> None:
    home.import_aligned_corpus(data, "--original", data / "corpus.tsv.gz")
    home.run("import", "phrase-table", SLUG, data / "phrase-table.gz")
    home.run("import", "dictionary", SLUG, data / "dictionary.tsv.gz")
    home.run("build", SLUG)


@contextmanager
def having_judged(built: Home, judgments: Iterable[Row]) -> Iterator[Home]:
    with built.copied() as home:
        home.run("import", "judgments", SLUG, write_rows(home.folder / "judgments.csv", judgments))
        yield home


def print_calibration(scored: list[Row]) -> None:
    stated, true = (np.array([float(row[column]) for row in scored]) for column in ("probability", "synonym"))
    band = np.digitize(stated, BANDS[1:-1])
    for number in np.unique(band):
        held = band == number
        print(
            f"probability {BANDS[number]} to {BANDS[number + 1]}: {held.sum()} members, "
            f"stated {stated[held].mean():.3f}, true {true[held].mean():.3f}"
        )


def review(home: Home, labelled: Path) -> tuple[list[Row], list[Row]]:
    """What `score` and `simulate` print for some labelled sets."""
    scored = read_rows(home.printed("score", home.slug, labelled))
    return scored, read_rows(home.printed("simulate", home.slug, labelled, "--shown"))


def cross_validate(built: Home, rows: list[Row], fold_of: list[int]) -> tuple[list[Row], list[Row]]:
    scored, simulated = list[Row](), list[Row]()
    for fold in sorted(set(fold_of)):
        with having_judged(built, (row for row, own in zip(rows, fold_of, strict=True) if own != fold)) as home:
            home.run("train", SLUG, "--from-scratch")
            held_out = (row for row, own in zip(rows, fold_of, strict=True) if own == fold)
            found = review(home, write_rows(home.folder / "test.csv", held_out))
        scored, simulated = scored + found[0], simulated + found[1]
    return scored, simulated


def report(shared: Path, home: Home, labelled: Path, scored: list[Row], simulated: list[Row]) -> None:
    for name, found in ("ranking", scored), ("review", simulated):
        print(name, score(shared, "score_synonyms.py", name, labelled, write_rows(home.folder / "output.csv", found)))
    for name, column in ("questions", "asked"), ("pairs shown", "shown"):
        count = sum(row[column] == "1" for row in simulated)
        print(f"{name}: {count} ({count / len(simulated):.1%} of the members)")
    print_calibration(scored)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path, help="the folder that holds data/ and tools/")
    parser.add_argument("--keep", type=Path, help="keep the built project here, and use it again if it exists")
    parser.add_argument("--folds", type=int, default=4)
    parser.add_argument("--shuffle", type=int, default=0, help="the random seed of the split")
    parser.add_argument("--protocol", action="store_true", help="run `termloom evaluate` on all the sets instead")
    arguments = parser.parse_args()
    data = arguments.shared / "data" / "ja-en"
    rows = read_rows(data / "synonyms.csv")
    seeds = sorted({(row["seed_source"], row["seed_target"]) for row in rows})
    random.Random(arguments.shuffle).shuffle(seeds)
    fold_of = [seeds.index((row["seed_source"], row["seed_target"])) % arguments.folds for row in rows]

    with new_home(arguments.keep, SLUG, "--set", "max_proposals=0") as built:
        if built.is_new:
            build(built, data)
        if arguments.protocol:
            with having_judged(built, rows) as home:
                print(home.printed("evaluate", SLUG).read_text("utf-8"))
        else:
            report(arguments.shared, built, data / "synonyms.csv", *cross_validate(built, rows, fold_of))
