"""How often a study's 95% interval covers the true precision, and how wide it is.

    python -m benchmarks study_intervals SYNONYMS_CSV [--source ja] [--target en]

The populations are the file's members under ever stricter cuts of the starter model's probability, so that their
true precision runs from a few per cent to nearly all. Samples are drawn, and intervals worked out, as a study does.
"""

import argparse
import sys
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.support.judged_sets import read_judged_sets
from mlcore.languages import get_language
from mlcore.measures.sampling import draw_sample, estimate_share
from mlcore.synonyms.model import starter_model
from mlcore.synonyms.scoring import score_set
from mlcore.synonyms.sets import Evidence

SAMPLE, DRAWS = 100, 1000
LEAST_COVERAGE, WIDEST = 0.93, 0.21


def ranked_labels(path: Path, source: str, target: str) -> list[bool]:
    """Whether each member is a synonym, the likeliest first."""
    model, evidence, scored = starter_model(), Evidence(get_language(source), get_language(target), None), []
    for judged in read_judged_sets(path):
        probability = score_set(model, judged.candidates, evidence).probability
        scored += [(-probability[member], label) for member, label in judged.labels.items()]
    return [label for _, label in sorted(scored, key=lambda each: each[0])]


def simulate(labels: list[bool]) -> tuple[float, float, float]:
    truth, interval = np.mean(labels), cache(lambda hits: estimate_share(hits, SAMPLE, len(labels)))
    samples = (draw_sample(range(len(labels)), SAMPLE, seed) for seed in range(DRAWS))
    found = [interval(sum(labels[member] for member in sample)) for sample in samples]
    coverage = np.mean([each.low - 1e-9 <= truth <= each.high + 1e-9 for each in found])
    return float(truth), float(coverage), max(each.high - each.low for each in found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--source", default="ja")
    parser.add_argument("--target", default="en")
    given = parser.parse_args()
    labels = ranked_labels(given.file, given.source, given.target)
    populations = {f"likeliest {count:,}": labels[:count] for count in (150, 300, 600, 1200, 2400)}
    populations |= {"all members": labels, "all but the likeliest 1,200": labels[1200:]}
    print("| population | size | true precision | coverage | widest interval |\n| --- | --- | --- | --- | --- |")
    passed = True
    for name, population in populations.items():
        truth, coverage, width = simulate(population)
        print(f"| {name} | {len(population):,} | {truth:.1%} | {coverage:.1%} | {100 * width:.1f} points |", flush=True)
        passed &= coverage >= LEAST_COVERAGE and width <= WIDEST
    sys.exit(0 if passed else "A target is missed.")
