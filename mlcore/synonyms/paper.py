"""The 16 features of Liang, Utsuro and Yamamoto (2011), which evaluation compares ours with."""

from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

from mlcore.synonyms.features import SetFeatures
from mlcore.synonyms.matrices import Floats, Positions, Vocabulary, number, overlap, table
from mlcore.synonyms.sides import SetSide, same
from mlcore.synonyms.walk import walk

PAPER_FEATURES = (
    "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9_source", "f9_target", "f10_source", "f10_target",
    "f11_source", "f11_target", "f12", "f13", "f14", "f15", "f16",
)  # fmt: skip
FARTHEST = 7
"""The step of a member that no walk reaches."""


class PaperFeatures(SetFeatures):
    def matrix(self, anchors: Positions, names: Sequence[str]) -> Floats:
        source, target = self.source, self.target
        found: dict[str, np.ndarray] = dict(self._of_member)
        found["f6"] = self._steps(anchors)
        found["f7"], found["f8"] = same(source.of_member, anchors), same(target.of_member, anchors)
        for name, side in ("source", source), ("target", target):
            for feature, values in _similarities(side, side.of_member[anchors]).items():
                found[f"{feature}_{name}"] = values[:, side.of_member]
        found["f12"] = same(source.member_variant, anchors)
        found["f13"] = _equal((form.stems for form in target.forms), target, anchors)
        found["f14"] = _equal((key.replace("-", "").replace(" ", "") for key in target.keys), target, anchors)
        found["f15"] = self._either_way(self._composed, anchors) > 0.99
        found["f16"] = self._either_way(self._listed, anchors) > 0
        return self._stack(found, anchors, names)

    @cached_property
    def _of_member(self) -> dict[str, Floats]:
        source, target = self.source, self.target
        return {
            "f1": np.log(np.maximum(self.frequency, 1)),
            "f2": _log_ranks(target, source),
            "f3": _log_ranks(source, target),
            "f4": np.array([len(key) for key in source.member_keys], float),
            "f5": np.array([len(form.words) for form in target.forms], float)[target.of_member],
        }

    @cached_property
    def _members(self) -> csr_array:
        return csr_array((np.ones(len(self)), (self.source.of_member, self.target.of_member)))

    @cached_property
    def _listed(self) -> csr_array:
        numbers = (self.target.facts.usage(key).number for key in self.target.keys)
        targets: Vocabulary = {term if term >= 0 else -1 - at: at for at, term in enumerate(numbers)}
        listed = [self.source.facts.usage(key).translations.tolist() for key in self.source.keys]
        return table(listed, targets) + self._members

    @cached_property
    def _composed(self) -> csr_array:
        if "dictionary" not in self.sources:
            return csr_array(self._members.shape)
        forward = self.source.coverage(self.target)
        return forward.maximum(self.target.coverage(self.source).T)

    def _either_way(self, scores: csr_array, anchors: Positions) -> Floats:
        """The better of (the anchor's source, the member's target) and (the member's source, the anchor's target)."""
        rows, columns = self.source.of_member, self.target.of_member
        return np.maximum(scores[rows[anchors]].toarray()[:, columns], scores[:, columns[anchors]].toarray()[rows].T)

    @cached_property
    def _graph(self) -> csr_array:
        size = len(self.source.keys) + len(self.target.keys)
        edges = self.source.of_member, len(self.source.keys) + self.target.of_member
        return csr_array((np.ones(len(self)), np.array(edges, np.int32)), shape=(size, size))

    def _steps(self, anchors: Positions) -> Floats:
        """The walk's step from the seed. Otherwise, the step at which a walk over the set's own pairs would arrive."""
        distances = shortest_path(self._graph, directed=False, unweighted=True, indices=self.source.of_member[anchors])
        nearer = np.minimum(
            distances[:, self.source.of_member], distances[:, len(self.source.keys) + self.target.of_member]
        )
        steps = np.minimum(nearer + 1, FARTHEST)
        at_seed = anchors == self.candidates.seed
        steps[at_seed] = np.where(np.isnan(self._walk_steps), steps[at_seed], self._walk_steps)
        return steps

    @cached_property
    def _walk_steps(self) -> Floats:
        steps = self._steps_in_build
        keys = zip(self.source.member_keys, self.target.member_keys, self.candidates.members, strict=True)
        return np.array([member.step or steps.get((source, target)) or np.nan for source, target, member in keys])

    @property
    def _steps_in_build(self) -> dict[tuple[str, str], int | None]:
        source, target = self.source.facts, self.target.facts
        if source.build is None:
            return {}
        reached = walk(source.build, self.source.member_keys[self.candidates.seed])
        return {(source.key(member.source), target.key(member.target)): member.step for member in reached}


def _bigrams(text: str) -> list[tuple[str, int]]:
    """With end marks. Repeats are numbered, so that sets of them intersect as multisets."""
    return _numbered([first + second for first, second in zip("\0" + text, text + "\0", strict=True)])


def _numbered(items: Sequence[str]) -> list[tuple[str, int]]:
    seen: dict[str, int] = {}
    result = []
    for item in items:
        seen[item] = seen.get(item, 0) + 1
        result.append((item, seen[item]))
    return result


def _equal(values: Iterable[Hashable], side: SetSide, anchors: Positions) -> Floats:
    return same(number(values)[side.of_member], anchors)


def _similarities(side: SetSide, rows: Positions) -> dict[str, Floats]:
    def share(items: list[list[tuple[str, int]]]) -> Floats:
        sizes = np.array([len(held) for held in items])
        return overlap(table(items), rows) / np.maximum(sizes[rows, None], sizes)

    return {
        "f9": cdist([side.keys[row] for row in rows], side.keys, scorer=Levenshtein.normalized_similarity),
        "f10": share([_bigrams(key) for key in side.keys]),
        "f11": share([_numbered(form.words) for form in side.forms]),
    }


def _log_ranks(given: SetSide, other: SetSide) -> Floats:
    """Of each member's other term among the translations of its given term. One that is not listed comes last."""
    ranks = []
    for key, translation in zip(given.member_keys, other.member_keys, strict=True):
        usage = given.facts.usage(key)
        rank = usage.rank(other.facts.usage(translation))
        ranks.append(1 + (len(usage.translations) if rank is None else rank))
    return np.log(ranks)
