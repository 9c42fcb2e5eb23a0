"""CPU time to score all pairs of a large set with no term looked up before, and to re-rank it after an answer."""

import argparse
import time
from pathlib import Path

import numpy as np

from benchmarks.support.judged_sets import read_judged_sets
from mlcore.build import Build
from mlcore.synonyms.model import starter_model
from mlcore.synonyms.review import Review
from mlcore.synonyms.scoring import SetScores, score_set
from mlcore.synonyms.sets import CandidateSet, Evidence

MEMBERS = 300
ANSWERS = 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judgments", type=Path)
    parser.add_argument("build", type=Path)
    arguments = parser.parse_args()
    judged = max(read_judged_sets(arguments.judgments), key=lambda judged: len(judged.labels))
    candidates = CandidateSet(judged.candidates.members[:MEMBERS], judged.candidates.seed)
    for when in "first in the process, loading the model and the languages", "later in the process":
        build, started = Build(arguments.build), time.process_time()
        stored = score_set(starter_model(), candidates, Evidence(build.source, build.target, build)).to_bytes()
        print(f"scoring {len(candidates.members)} members, {when}: {time.process_time() - started:.2f} s")

    answers: dict[int, bool] = {}
    milliseconds = []
    for _ in range(ANSWERS):
        started = time.process_time()
        question = Review(SetScores.from_bytes(stored), answers, go_on=True).next_question()
        milliseconds.append(1000 * (time.process_time() - started))
        if question:
            answers |= dict.fromkeys(question.members, judged.labels[question.members[0]])
    print(f"loading the scores and re-ranking: {np.percentile(milliseconds, 95):.1f} ms at the 95th percentile")
