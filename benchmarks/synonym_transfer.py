"""How a model trained on one language pair ranks and reviews another's sets, at each level of evidence."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.support.judged_sets import read_examples
from mlcore.synonyms.metrics import average_precision
from mlcore.synonyms.review import transcribe
from mlcore.synonyms.scoring import score_features
from mlcore.synonyms.training import fit_model


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for option in "--train", "--test":
        parser.add_argument(option, nargs=2, type=Path, required=True, metavar=("JUDGMENTS", "BUILD"))
    arguments = parser.parse_args()
    model = fit_model(read_examples(*arguments.train), None, every_level=True)
    examples = read_examples(*arguments.test)
    labels = np.concatenate([example.labels for example in examples])
    weights = np.concatenate([example.weights for example in examples])
    for level, ranker in model.rankers.items():
        scored = [score_features(ranker, example.features(level)) for example in examples]
        ranking = average_precision(np.concatenate([scores.log_odds for scores in scored]), labels, weights)
        hits = accepted = asked = shown = 0
        for example, scores in zip(examples, scored, strict=True):
            outcome = transcribe(scores, example.judged.labels.__getitem__)
            hits += example.labels[list(outcome.accepted)].sum()
            accepted, asked = accepted + len(outcome.accepted), asked + len(outcome.questions)
            shown += outcome.pairs_shown
        print(
            f"{level}: average precision {ranking:.3f}; review precision {hits / accepted:.1%}, "
            f"recall {hits / labels.sum():.1%}, questions {asked / weights.sum():.1%}, "
            f"pairs shown {shown / weights.sum():.1%}"
        )
