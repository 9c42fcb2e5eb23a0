"""Judged sets made ready for learning: weights that undo selection, and folds that keep concepts apart."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse.csgraph import connected_components

from mlcore.synonyms.features import FEATURES, SetFeatures
from mlcore.synonyms.levels import Level, level_of, within
from mlcore.synonyms.matrices import Floats, Positions, table
from mlcore.synonyms.paper import PAPER_FEATURES, PaperFeatures
from mlcore.synonyms.scoring import MOST_MEMBERS
from mlcore.synonyms.sets import Evidence, JudgedSet

FeatureSet = Level | Literal["paper"]
MOST_SETS = 400
MOST_MEMBERS_IN_ALL = 50_000
ENOUGH_AUDITS = 30
ENOUGH_COMPLETE_SETS = 10


@dataclass(eq=False)
class Example:
    judged: JudgedSet
    evidence: Evidence
    labels: Floats
    """1 for a yes; 0 for a no and for the unknown, which have no weight."""
    weights: Floats
    """How many members each answer stands for. The seed has none."""
    _features: dict[FeatureSet, SetFeatures] = field(default_factory=dict)
    _rows: dict[FeatureSet, Floats] = field(default_factory=dict)

    @property
    def seed(self) -> int:
        return self.judged.candidates.seed

    @cached_property
    def level(self) -> Level:
        return level_of(self.judged.candidates, self.evidence)

    @cached_property
    def checksums(self) -> frozenset[int]:
        """Of the seed and its confirmed synonyms. Sets that share one are about the same concept."""
        members = [self.judged.candidates.members[position] for position in (self.seed, *np.flatnonzero(self.labels))]
        source, target = self.evidence.source, self.evidence.target
        return frozenset(zlib.crc32(f"{source.key(m.source)}\t{target.key(m.target)}".encode()) for m in members)

    def features(self, kind: FeatureSet) -> SetFeatures:
        if kind not in self._features:
            given = self.judged.candidates, self.evidence
            self._features[kind] = PaperFeatures(*given, self.level) if kind == "paper" else SetFeatures(*given, kind)
        return self._features[kind]

    def rows(self, kind: FeatureSet) -> Floats:
        """Every member against the seed."""
        if kind not in self._rows:
            self._rows[kind] = self.features(kind).matrix(np.array([self.seed]), feature_names(kind))
        return self._rows[kind]


def feature_names(kind: FeatureSet) -> tuple[str, ...]:
    return PAPER_FEATURES if kind == "paper" else FEATURES[kind]


def prepare(sets: Sequence[JudgedSet], evidence: Evidence) -> list[Example]:
    """The sets that have answers, or as many of the most telling as can be learnt from in bounded time."""
    usable = [judged for judged in sets if judged.answers and len(judged.candidates.members) <= MOST_MEMBERS]
    order = np.random.default_rng(0).permutation(len(usable)).tolist()
    order.sort(key=lambda position: not (usable[position].complete or usable[position].audits))
    sizes = np.cumsum([len(usable[position].candidates.members) for position in order])
    kept = [usable[position] for position in sorted(order[: min(MOST_SETS, (sizes <= MOST_MEMBERS_IN_ALL).sum())])]

    # The audited members stand for all that nobody chose to ask, each in inverse proportion to its chance.
    unchosen = sum(len(judged.candidates.members) - 1 - len(judged.answers) + len(audits(judged)) for judged in kept)
    drawn = sum(1 / chance for judged in kept for chance in audits(judged).values())
    examples = []
    for judged in kept:
        labels, weights = np.zeros((2, len(judged.candidates.members)))
        for member, label in judged.answers.items():
            labels[member], weights[member] = label, 1
        for member, chance in audits(judged).items():
            weights[member] = max(1, unchosen / drawn / chance)
        examples.append(Example(judged, evidence, labels, weights))
    return examples


def supporting(examples: Sequence[Example], level: Level) -> list[Example]:
    return [example for example in examples if level in within(example.level)]


def audits(judged: JudgedSet) -> dict[int, float]:
    """The audits that stand for unasked members. In a fully judged set each answer stands only for itself."""
    if judged.complete:
        return {}
    answers = judged.answers
    return {member: chance for member, chance in judged.audits.items() if member in answers and chance > 0}


def unbiased(examples: Sequence[Example]) -> list[Example]:
    """The sets whose weighted answers show the whole of what they were chosen from; none if they are too few."""
    if sum(len(audits(example.judged)) for example in examples) >= ENOUGH_AUDITS:
        return list(examples)
    complete = [example for example in examples if example.judged.complete]
    return complete if len(complete) >= ENOUGH_COMPLETE_SETS else []


def families(examples: Sequence[Example]) -> Positions:
    """A number for each set, equal for sets that are joined by a shared synonym."""
    holds = table([example.checksums for example in examples])
    return connected_components(holds @ holds.T, directed=False)[1]


def folds(examples: Sequence[Example], count: int) -> Positions:
    """A fold for each set, with like numbers of yeses and noes in each, and every family in one."""
    family = families(examples)
    yes = np.bincount(family, [example.labels.sum() for example in examples])
    no = np.bincount(family, [len(example.judged.answers) for example in examples]) - yes
    loads = np.column_stack([yes / max(yes.sum(), 1), no / max(no.sum(), 1)])
    totals, fold_of = np.zeros((count, 2)), np.zeros(len(loads), np.intp)
    for rank, chosen in enumerate(np.lexsort((-no, -yes))):
        fold_of[chosen] = rank if rank < count else np.argmin(totals @ loads[chosen])
        totals[fold_of[chosen]] += loads[chosen]
    return fold_of[family]
