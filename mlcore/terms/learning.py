"""Re-ranks the candidates by what a person has kept and rejected.

A logistic regression corrects the fixed order. It learns from the figures that the score is made of, and from the
letters of both terms, which tell it the person's field. The fewer decisions there are, the less it may correct.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import scipy  # its slow submodules load when first used

from mlcore.corpus.arrays import distinct, starts_of
from mlcore.phrases.hashing import MIXER
from mlcore.terms.source_terms import SourceTerms

POOL = 20_000
"""So many of the best are re-ranked. The others follow in their fixed order."""
LEARNT_FROM = 3000
COLUMN_BITS = 18
PAGE = 20
RECENT, FEWEST_RECENT = 80, 40
RUNNING_OUT = 0.2
LEAST_FREEDOM, HALF_FREE_AT = 0.1, 7
SLIPS = 0.1
"""The share of decisions that are taken to be mistakes."""
SCORE_WEIGHT, FIGURE_WEIGHT, LETTER_WEIGHT = 2, 0.4, 1.3
"""How firm the fixed order is, and how readily figures and letters move it."""


class Decision(NamedTuple):
    term: str
    keep: bool


class Outlook(NamedTuple):
    recent_share: float | None
    """The share kept of the latest decisions; None while they are too few to tell."""
    next_share: float
    """The share expected to be kept of the next page."""
    running_out: bool


class Ranking(NamedTuple):
    order: np.ndarray
    """The numbers of the undecided entries, best first."""
    chances: np.ndarray
    """For each entry, the chance that it would be kept."""
    outlook: Outlook


def _letter_runs(texts: list[str]) -> scipy.sparse.csr_array:
    """A row of length 1 for each text, with a column for each run of three to five characters that it has."""
    characters = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32).astype(np.uint64)
    rows = np.repeat(np.arange(len(texts)), [len(text) for text in texts])
    hashes, codes = characters * MIXER, []
    for length in range(1, 6):
        if length > 1:
            hashes = (hashes[:-1] + characters[length - 1 :]) * MIXER
        # One or two ideographs say as much as several letters.
        usable = (rows[: len(hashes)] == rows[length - 1 :]) & ((length > 2) | (characters[: len(hashes)] > 0x2E80))
        columns = (hashes >> np.uint64(64 - COLUMN_BITS)).astype(np.int64)
        codes.append((rows[: len(hashes)] << COLUMN_BITS | columns)[usable])
    cells = distinct(np.concatenate(codes))
    counts = np.bincount(cells >> COLUMN_BITS, minlength=len(texts))
    values = np.repeat(np.maximum(counts, 1) ** -0.5, counts).astype(np.float32)
    columns = (cells % 2**COLUMN_BITS).astype(np.int32)
    return scipy.sparse.csr_array((values, columns, starts_of(counts).astype(np.int32)), (len(texts), 2**COLUMN_BITS))


class _Features:
    """What the learner knows of the entries before any decision."""

    def __init__(self, candidates: SourceTerms) -> None:
        logarithms = np.log(np.maximum(candidates.scores, 1e-6))
        head = np.column_stack([candidates.figures(np.arange(len(logarithms[:1000]))), logarithms[:1000]])
        self._mean, self._spread = head.mean(axis=0), np.maximum(head.std(axis=0), 0.25)
        self.pool = self.rows(candidates, np.arange(min(POOL, len(candidates))))

    def rows(self, candidates: SourceTerms, numbers: np.ndarray) -> scipy.sparse.csr_array:
        figures = np.column_stack([candidates.figures(numbers), np.log(np.maximum(candidates.scores[numbers], 1e-6))])
        scaled = FIGURE_WEIGHT * np.clip((figures - self._mean) / self._spread, -3, 3)
        texts = [f" {candidates.spelling(n)}  {candidates.spelling(n, 'target')} ".lower() for n in numbers.tolist()]
        dense = scipy.sparse.csr_array(np.column_stack([np.ones(len(numbers)), scaled]).astype(np.float32))
        return scipy.sparse.hstack([dense, LETTER_WEIGHT * _letter_runs(texts)], format="csr")


_features: WeakKeyDictionary[SourceTerms, _Features] = WeakKeyDictionary()


def _chance(odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(odds / 2)


def _freedom(kept: np.ndarray) -> float:
    """From 0 to 1. Only the rarer answer shows where a person draws the line, and a few of those may be slips."""
    rarer = min(kept.sum(), len(kept) - kept.sum())
    return float(max(LEAST_FREEDOM, rarer**2 / (rarer**2 + HALF_FREE_AT**2)))


def _fit(rows: scipy.sparse.csr_array, priors: np.ndarray, kept: np.ndarray, freedom: float) -> np.ndarray:
    """The likeliest weights under a normal prior, by Newton's method with conjugate gradients.

    `freedom` is its standard deviation, except for the first column, which only says how much the person keeps.
    """
    used, columns = np.unique(rows.indices, return_inverse=True)
    scales = np.where(used == 0, 1, freedom)
    compact = scipy.sparse.csr_array((rows.data * scales[columns], columns, rows.indptr), (rows.shape[0], len(used)))
    turned, weights = compact.T, np.zeros(len(used))
    for _ in range(5):
        chances = _chance(priors + compact @ weights)
        # The floor keeps a step short where the model is sure and wrong.
        curvature = np.maximum(chances * (1 - chances), 0.1)
        # An answer that goes against all the others is likelier to be a slip, and counts for less.
        agreement = np.maximum(np.where(kept, chances, 1 - chances), SLIPS)
        meant = (1 - SLIPS) * agreement / ((1 - SLIPS) * agreement + SLIPS * (1 - agreement))
        rest = turned @ (np.where(kept, meant, 1 - meant) - chances) - weights
        direction = rest
        for _ in range(6):
            if (size := rest @ rest) < 1e-9:
                break
            bent = direction + turned @ (curvature * (compact @ direction))
            step = size / (direction @ bent)
            weights, rest = weights + step * direction, rest - step * bent
            direction = rest + (rest @ rest) / size * direction
    spread = np.zeros(rows.shape[1], np.float32)
    spread[used] = weights * scales
    return spread


def _outlook(kept: np.ndarray, next_chances: np.ndarray) -> Outlook:
    next_share = float(next_chances.sum() / PAGE)
    if len(kept) < FEWEST_RECENT:
        return Outlook(None, next_share, False)
    recent_share = float(kept[-RECENT:].mean())
    return Outlook(recent_share, next_share, recent_share < RUNNING_OUT and next_share < 1.5 * RUNNING_OUT)


def rerank(candidates: SourceTerms, decisions: Sequence[Decision], *, learn: bool = True) -> Ranking:
    """`decisions` are in the order made, and the last one on a term holds. Those on unknown terms are passed over."""
    found = candidates.find_all(decision.term for decision in decisions).tolist()
    latest: dict[int, bool] = {}
    for number, decision in zip(found, decisions, strict=True):
        if number >= 0:
            latest.pop(number, None)
            latest[number] = decision.keep
    decided, kept = np.array(list(latest), np.int64), np.array(list(latest.values()), float)
    order, odds = np.arange(len(candidates)), _priors(candidates)
    if latest and learn:
        if candidates not in _features:
            _features[candidates] = _Features(candidates)
        features, taught, answers = _features[candidates], decided[-LEARNT_FROM:], kept[-LEARNT_FROM:]
        pooled = taught < POOL
        rows = scipy.sparse.vstack(
            [features.pool[taught[pooled]], features.rows(candidates, taught[~pooled])], format="csr"
        )
        moved = np.argsort(~pooled, kind="stable")
        weights = _fit(rows, odds[taught[moved]], answers[moved], _freedom(answers))
        odds[:POOL] += features.pool @ weights
        odds[POOL:] = np.minimum(odds[POOL:], odds[:POOL].min())
        order[:POOL] = np.argsort(-odds[:POOL], kind="stable")
    order = order[~np.isin(order, decided)]
    chances = _chance(odds)
    return Ranking(order, chances, _outlook(kept, chances[order[:PAGE]]))


def _priors(candidates: SourceTerms) -> np.ndarray:
    """The log odds of being kept, before any decision: even at the 200th entry."""
    logarithms = np.log(np.maximum(candidates.scores, 1e-6), dtype=float)
    return SCORE_WEIGHT * (logarithms - logarithms[:200].min(initial=0))
