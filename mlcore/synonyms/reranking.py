"""What a set's answers say about its other members: the features of the second stage."""

import numpy as np
from numpy.typing import NDArray

from mlcore.synonyms.matrices import Floats, Positions

Mask = NDArray[np.bool_]
STEPS_PER_LOG_ODDS = 8
"""Scores between members are kept as bytes."""
FLOOR = -6.0
"""Lower log odds between two members all mean the same: unrelated."""
UNRELATED = int(FLOOR * STEPS_PER_LOG_ODDS)
CERTAIN = 4.0
"""The log odds that stand for a term that a yes has cleared."""
SEED_RANGE = (-12, 6)
"""Log odds against the seed say no more beyond these."""

ANSWER_FEATURES = (
    "seed", "constant", "best_confirmed", "mean_confirmed", "best_rejected", "nearer_rejected", "one_term_confirmed",
    "both_terms_confirmed", "both_spellings_confirmed", "weaker_term", "term_blamed", "term_suspected",
    "group_confirmed", "variant_rejected", "confirmed_count", "rejected_count",
)  # fmt: skip
BEST_CONFIRMED = ANSWER_FEATURES.index("best_confirmed")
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


def ties_of(chosen: Mask, pairs: NDArray[np.int8], shortlist: Positions | None) -> NDArray[np.int8]:
    """A row for each chosen member on the shortlist, and a column for every member. Those off it are unrelated."""
    if shortlist is None:
        return pairs[chosen]
    rows = np.full((np.count_nonzero(chosen[shortlist]), len(chosen)), UNRELATED, np.int8)
    rows[:, shortlist] = pairs[chosen[shortlist]]
    return rows


def answer_features(
    log_odds: Floats, pairs: NDArray[np.int8], terms: Positions, variants: Positions, groups: Positions,
    yes: Mask, no: Mask, shortlist: Positions | None = None,
) -> Floats:  # fmt: skip
    """A row for each member. `terms` and `variants` number the source terms in one row and the targets in another.

    A member is a synonym when both its terms name the concept. So a yes clears both of its terms, and a no whose one
    term is cleared puts the blame on the other.
    """
    confirmed = ties_of(yes, pairs, shortlist)
    best = confirmed.max(axis=0) / STEPS_PER_LOG_ODDS
    rejected = ties_of(no, pairs, shortlist).max(axis=0, initial=UNRELATED) / STEPS_PER_LOG_ODDS
    cleared = np.array([shared(ids, yes) for ids in variants])
    blamed = np.array([shared(ids, no & other) for ids, other in zip(variants, cleared[::-1], strict=True)]) & ~cleared
    suspected = np.array([shared(ids, no) for ids in variants]) & ~cleared & ~blamed
    promise = np.array([best_by_id(ids, np.where(no, FLOOR, best)) for ids in variants])
    variant_pairs = np.unique(variants[0] * len(yes) + variants[1], return_inverse=True)[1]
    columns = {
        "seed": np.clip(log_odds, *SEED_RANGE),
        "constant": 1.0,
        "best_confirmed": best,
        "mean_confirmed": confirmed.mean(axis=0) / STEPS_PER_LOG_ODDS,
        "best_rejected": rejected - FLOOR,
        "nearer_rejected": np.maximum(rejected - best, 0),
        "one_term_confirmed": cleared.any(axis=0),
        "both_terms_confirmed": cleared.all(axis=0),
        "both_spellings_confirmed": shared(terms[0], yes) & shared(terms[1], yes),
        "weaker_term": np.where(cleared, CERTAIN, promise).min(axis=0),
        "term_blamed": blamed.any(axis=0),
        "term_suspected": suspected.any(axis=0),
        "group_confirmed": shared(groups, yes),
        "variant_rejected": shared(variant_pairs, no),
        "confirmed_count": np.log(len(np.unique(groups[yes]))),
        "rejected_count": np.log1p(len(np.unique(groups[no]))),
    }
    rows = np.empty((len(ANSWER_FEATURES), len(log_odds)))
    for row, name in zip(rows, ANSWER_FEATURES, strict=True):
        row[:] = columns[name]
    return rows.T
