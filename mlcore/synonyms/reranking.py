"""What a set's answers say about its other members: the features of the second stage."""

import numpy as np
from numpy.typing import NDArray

from mlcore.synonyms.matrices import Floats, Positions

Mask = NDArray[np.bool_]
STEPS_PER_LOG_ODDS = 8
"""Scores between members are kept as bytes."""
FLOOR = -6.0
"""Lower log odds between two members all mean the same: unrelated."""
CERTAIN = 4.0

ANSWER_FEATURES = (
    "seed", "constant", "best_confirmed", "mean_confirmed", "best_rejected", "nearer_rejected", "one_term_confirmed",
    "both_terms_confirmed", "both_spellings_confirmed", "weaker_term", "term_blamed", "term_suspected",
    "group_confirmed", "variant_rejected", "confirmed_count", "rejected_count",
)  # fmt: skip
UNTRAINED = np.array([1.0] + [0.0] * (len(ANSWER_FEATURES) - 1))
"""Weights that leave the ranking as it is."""


def shared(ids: Positions, chosen: Mask) -> Mask:
    """The members whose id is also that of a chosen one."""
    marked = np.zeros(len(ids), bool)
    marked[ids[chosen]] = True
    return marked[ids]


def best_by_id(ids: Positions, values: Floats) -> Floats:
    best = np.full(len(ids), FLOOR)
    np.maximum.at(best, ids, values)
    return best[ids]


def answer_features(
    log_odds: Floats, pairs: NDArray[np.int8], terms: Positions, variants: Positions, groups: Positions,
    yes: Mask, no: Mask,
) -> Floats:  # fmt: skip
    """A row for each member. `terms` and `variants` number the source terms in one row and the targets in another.

    A member is a synonym when both its terms name the concept. So a yes clears both of its terms, and a no whose one
    term is cleared puts the blame on the other.
    """
    confirmed = pairs[yes]
    best = confirmed.max(axis=0) / STEPS_PER_LOG_ODDS
    rejected = pairs[no].max(axis=0, initial=int(FLOOR * STEPS_PER_LOG_ODDS)) / STEPS_PER_LOG_ODDS
    cleared = np.array([shared(ids, yes) for ids in variants])
    blamed = np.array([shared(ids, no & other) for ids, other in zip(variants, cleared[::-1], strict=True)]) & ~cleared
    suspected = np.array([shared(ids, no) for ids in variants]) & ~cleared & ~blamed
    promise = np.array([best_by_id(ids, np.where(no, FLOOR, best)) for ids in variants])
    columns = (
        np.clip(log_odds, -12, 6),
        1.0,
        best,
        confirmed.mean(axis=0) / STEPS_PER_LOG_ODDS,
        rejected - FLOOR,
        np.maximum(rejected - best, 0),
        cleared.any(axis=0),
        cleared.all(axis=0),
        shared(terms[0], yes) & shared(terms[1], yes),
        np.where(cleared, CERTAIN, promise).min(axis=0),
        blamed.any(axis=0),
        suspected.any(axis=0),
        shared(groups, yes),
        shared(np.unique(variants[0] * len(yes) + variants[1], return_inverse=True)[1], no),
        np.log(len(np.unique(groups[yes]))),
        np.log1p(len(np.unique(groups[no]))),
    )
    rows = np.empty((len(columns), len(log_odds)))
    for row, column in zip(rows, columns, strict=True):
        row[:] = column
    return rows.T
