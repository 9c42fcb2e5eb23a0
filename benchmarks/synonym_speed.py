"""CPU time to score all pairs of a large set with nothing looked up before, and to re-rank it after an answer."""

import argparse
import time
from pathlib import Path

import numpy as np
from judged_sets import read_judged_sets

from mlcore.build import Build
from mlcore.synonyms.model import starter_model
from mlcore.synonyms.review import Review
from mlcore.synonyms.scoring import SetScores, score_set
from mlcore.synonyms.sets import CandidateSet, Evidence

MEMBERS = 300
ANSWERS = 40


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("judgments", type=Path)
    parser.add_argument("build", type=Path)
    arguments = parser.parse_args()
    model, scoring, reranking = starter_model(), [], []
    for judged in read_judged_sets(arguments.judgments):
        if len(judged.candidates.members) < MEMBERS:
            continue
        build = Build(arguments.build)
        candidates = CandidateSet(judged.candidates.members[:MEMBERS], judged.candidates.seed)
        started = time.process_time()
        stored = score_set(model, candidates, Evidence(build.source, build.target, build)).to_bytes()
        scoring.append(time.process_time() - started)
        answers: dict[int, bool] = {}
        for _ in range(ANSWERS):
            started = time.process_time()
            question = Review(SetScores.from_bytes(stored), answers, go_on=True).next_question()
            reranking.append(1000 * (time.process_time() - started))
            if question:
                answers |= dict.fromkeys(question.members, judged.labels[question.members[0]])
    first, *others = scoring
    print(f"the first set of {MEMBERS} members, which also loads the languages' dictionaries: {first:.2f} s")
    print(f"{len(others)} more: median {np.median(others):.2f} s, slowest {max(others):.2f} s")
    print(f"loading the scores and re-ranking: {np.percentile(reranking, 95):.1f} ms at the 95th percentile")


if __name__ == "__main__":
    main()
