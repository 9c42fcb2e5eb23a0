"""Shared by the classifier's scripts: read a benchmark's synonyms.csv, and open the build that goes with it."""

import csv
from collections import defaultdict
from pathlib import Path

from mlcore.build import Build
from mlcore.records import Candidate
from mlcore.synonyms.examples import Example, prepare
from mlcore.synonyms.sets import CandidateSet, Evidence, JudgedSet


def read_judged_sets(path: Path) -> list[JudgedSet]:
    """The seed comes first in each set."""
    by_seed = defaultdict(list)
    with path.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            by_seed[row["seed_source"], row["seed_target"]].append(row)
    return [
        JudgedSet(
            CandidateSet([Candidate(*seed), *(Candidate(row["source"], row["target"]) for row in rows)], seed=0),
            {position: row["synonym"] == "1" for position, row in enumerate(rows, 1)},
            name=" / ".join(seed),
        )
        for seed, rows in by_seed.items()
    ]


def read_examples(judgments: Path, build_folder: Path) -> list[Example]:
    """A project's build is the folder projects/*/builds/* in its data folder."""
    build = Build(build_folder)
    return prepare(read_judged_sets(judgments), Evidence(build.source, build.target, build))
