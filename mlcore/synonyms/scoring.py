"""Score a candidate set once, so that each answer afterwards needs neither the model nor the build."""

import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from mlcore.errors import InputError
from mlcore.synonyms.features import SetFeatures
from mlcore.synonyms.levels import level_of
from mlcore.synonyms.matrices import Floats, Positions
from mlcore.synonyms.model import PRECISIONS, Model, Policy, Ranker
from mlcore.synonyms.reasons import clues
from mlcore.synonyms.reranking import (
    ANSWER_FEATURES,
    FLOOR,
    STEPS_PER_LOG_ODDS,
    UNRELATED,
    Mask,
    answer_features,
    ties_of,
)
from mlcore.synonyms.sets import CandidateSet, Evidence

SCORES_VERSION = 5
"""Raise it when the layout, the features or the starter model change: stored scores are then computed again."""
MOST_MEMBERS = 10_000
SHORTLIST = 500
"""Only so many members, the likeliest, are scored against each other, so a set's cost is linear in its size."""
HIGHEST_TIE = 15
"""The log odds that still fit a byte."""
PAIRS_AT_ONCE = 40_000
HEADER = struct.Struct("<III")
ID_ROWS = 7


@dataclass(frozen=True, eq=False)
class SetScores:
    seed: int
    log_odds: Floats
    """Of each member against the seed, before any answer."""
    pairs: NDArray[np.int8]
    """Row u, column v: the log odds, in STEPS_PER_LOG_ODDS, that v is a synonym of u."""
    terms: Positions
    """Numbers for the members' source terms (first row) and target terms (second), equal for equal keys."""
    variants: Positions
    """The same, equal for spelling and inflection variants."""
    groups: Positions
    """A number for each member, equal for those that one question may cover: variants that are not derivations."""
    clues: Positions
    """Flags for the reasons that each member resembles the seed."""
    policy: Policy
    shortlist: Positions | None = None
    """The members that `pairs` has rows and columns for, in order, unless it has them all."""

    def __len__(self) -> int:
        return len(self.log_odds)

    @cached_property
    def probability(self) -> Floats:
        """That each member is a synonym of the seed, before any answer."""
        probability = expit(self.log_odds.astype(float))
        probability[self.seed] = 1.0
        return probability

    @cached_property
    def strongest_tie(self) -> NDArray[np.int8]:
        """Each member's best score for another member."""
        strongest = np.full(len(self), UNRELATED, np.int8)
        strongest[self.compared] = self.pairs.max(axis=1)
        return strongest

    @property
    def compared(self) -> Positions:
        return np.arange(len(self)) if self.shortlist is None else self.shortlist

    def ties_of(self, chosen: Mask) -> NDArray[np.int8]:
        """The rows of `pairs` for those chosen members that have one, with a column for every member."""
        return ties_of(chosen, self.pairs, self.shortlist)

    def best_tie(self, chosen: Mask) -> NDArray[np.int8]:
        """Each member's best score as the synonym of a chosen one."""
        return self.ties_of(chosen).max(axis=0, initial=UNRELATED)

    def answer_features(self, yes: Mask, no: Mask) -> Floats:
        ids = self.terms, self.variants, self.groups
        return answer_features(self.log_odds, self.pairs, *ids, yes, no, self.shortlist)

    def to_bytes(self) -> bytes:
        policy = self.policy
        numbers = np.concatenate([policy.reranking, policy.inference_bounds, policy.expansion_bounds, self.log_odds])
        is_compared = np.isin(np.arange(len(self)), self.compared)
        ids = np.vstack([self.terms, self.variants, self.groups, self.clues, is_compared])
        body = numbers.astype("<f8").tobytes() + ids.astype("<u2").tobytes() + self.pairs.tobytes()
        return HEADER.pack(SCORES_VERSION, len(self), self.seed) + zlib.compress(body, 3)

    @classmethod
    def from_bytes(cls, data: bytes | memoryview) -> Self:
        """Raises ValueError for bytes that are damaged or of another SCORES_VERSION."""
        try:
            version, size, seed = HEADER.unpack_from(data)
            body = zlib.decompress(data[HEADER.size :])
        except (struct.error, zlib.error) as error:
            raise ValueError("These scores are damaged.") from error
        if version != SCORES_VERSION:
            raise ValueError("These scores are of another version.")
        ends = np.cumsum([len(ANSWER_FEATURES), len(PRECISIONS), len(PRECISIONS), size])
        numbers = np.frombuffer(body, "<f8", ends[-1])
        ids = np.frombuffer(body, "<u2", ID_ROWS * size, numbers.nbytes).reshape(ID_ROWS, size)
        terms, variants, (groups, flags, is_compared) = np.split(ids.astype(np.intp), [2, 4])
        compared = np.flatnonzero(is_compared)
        pairs = np.frombuffer(body, np.int8, offset=numbers.nbytes + ids.nbytes).reshape(len(compared), -1)
        reranking, inference, expansion, log_odds = np.split(numbers, ends[:-1])
        policy, shortlist = Policy(reranking, inference, expansion), compared if len(compared) < size else None
        return cls(seed, log_odds, pairs, terms, variants, groups, flags, policy, shortlist)


def score_set(model: Model, candidates: CandidateSet, evidence: Evidence) -> SetScores:
    """Score every member against the seed, and the likeliest against each other."""
    if len(candidates.members) > MOST_MEMBERS:
        raise InputError(
            f"A set of {len(candidates.members):,} members is too large to review; the limit is {MOST_MEMBERS:,}. "
            "Raise the walk's minimum frequency or shorten it."
        )
    level = model.level_for(level_of(candidates, evidence))
    return score_features(model.rankers[level], SetFeatures(candidates, evidence, level))


def score_features(ranker: Ranker, features: SetFeatures) -> SetScores:
    def all_pairs(among: SetFeatures) -> tuple[Floats, NDArray[np.int8]]:
        return score_pairs(lambda rows: ranker.log_odds(among.matrix(rows, names)), len(among), among.candidates.seed)

    seed, names, shortlist = features.candidates.seed, ranker.svm.features, None
    if len(features) <= SHORTLIST:
        log_odds, pairs = all_pairs(features)
    else:
        log_odds = ranker.log_odds(features.matrix(np.array([seed]), names)).astype(float)
        seed_then_likeliest = np.lexsort((-log_odds, np.arange(len(features)) != seed))
        shortlist = np.sort(seed_then_likeliest[:SHORTLIST])
        _, pairs = all_pairs(features.among(shortlist))
    sides = features.source, features.target
    terms, variants = np.array([side.of_member for side in sides]), np.array([side.member_variant for side in sides])
    return SetScores(seed, log_odds, pairs, terms, variants, features.groups, clues(features), ranker.policy, shortlist)


def score_pairs(score: Callable[[Positions], Floats], size: int, seed: int) -> tuple[Floats, NDArray[np.int8]]:
    """The seed's row as it is, and every row as bytes. A member is not its own neighbour."""
    pairs = np.empty((size, size), np.int8)
    for anchors in np.array_split(np.arange(size), min(size, 1 + size * size // PAIRS_AT_ONCE)):
        block = score(anchors).reshape(len(anchors), size)
        pairs[anchors] = np.rint(np.clip(block, FLOOR, HIGHEST_TIE) * STEPS_PER_LOG_ODDS)
        if anchors[0] <= seed <= anchors[-1]:
            log_odds = block[seed - anchors[0]].astype(float)
    np.fill_diagonal(pairs, UNRELATED)
    return log_odds, pairs
