"""Plays a person who keeps the terms that a list has, page by page, and who now and then presses the wrong key.

The pages come from the function behind `termloom terms --decided`, called in this process so that many runs are cheap.
"""

import random
import runpy
import statistics
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.harness import Home
from mlcore.build import Build
from mlcore.terms import Decision, SourceTerms, candidates_of, combine, rerank

PAGES, PAGE, SLIPS, RUNS = 10, 20, 0.1, 20


def listed_share(terms: SourceTerms, gold: Any, slips: float, seed: int) -> float:
    """Of the terms that were shown."""
    generator, decisions, met, listed = random.Random(seed), list[Decision](), set[int](), 0
    for _ in range(PAGES):
        for entry in map(terms.entry, rerank(terms, decisions).order[:PAGE].tolist()):
            rows = gold.rows_met(entry.source, entry.target)
            decisions.append(Decision(entry.term, bool(rows - met) != (generator.random() < slips)))
            listed, met = listed + bool(rows - met), met | rows
    return listed / (PAGES * PAGE)


def phrases_next(terms: SourceTerms, rejected: int) -> int:
    """Among the next 40, once the first 20 terms are kept but for so many phrases."""
    phrases = np.flatnonzero(terms.word_counts[:PAGE] > 1)[:rejected]
    decisions = [Decision(terms.spelling(number), number not in phrases) for number in range(PAGE)]
    return np.count_nonzero(terms.word_counts[rerank(terms, decisions, learn=bool(rejected)).order[: 2 * PAGE]] > 1)


def print_replays(shared: Path, home: Home, listed: Path) -> None:
    gold = runpy.run_path(str(shared / "tools" / "score_terms.py"))["Gold"](listed)
    terms = combine([candidates_of(Build(next(home.folder.rglob("graph/build.json")).parents[1]))])
    slipping = statistics.mean(listed_share(terms, gold, SLIPS, seed) for seed in range(RUNS))
    print(f"  with learning: {listed_share(terms, gold, 0, 0):.3f}; with slips, over {RUNS} runs: {slipping:.3f}")
    print(f"  phrases among the next 40: {phrases_next(terms, 0)}; after rejecting three: {phrases_next(terms, 3)}")
