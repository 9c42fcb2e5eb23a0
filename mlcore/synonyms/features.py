"""Features of a member against an anchor, which is the seed or any other member."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.sparse import csr_array

from mlcore.synonyms.matrices import Floats, Positions
from mlcore.synonyms.sets import CandidateSet, Evidence
from mlcore.synonyms.sides import SetSide
from mlcore.synonyms.terms import SIDES, term_facts

Level = Literal["text", "graph", "dictionary"]
"""How much is known: the members alone, a build too, or a build with a dictionary."""
LEVELS: tuple[Level, ...] = ("text", "graph", "dictionary")

_TEXT = [
    "same_variant", "edit", "subsequence", "prefix", "bigrams", "length_ratio", "word_ratio", "stems_kept",
    "stems_known", "translations", "leads_to", "leads_back", "anchor_gives", "member_gives", "own", "anchor_own",
    "anchor_words",
]  # fmt: skip
_GRAPH = [
    "frequency_ratio", "senses_kept", "senses_known", "weakest_kept", "weakest_known", "words_anchor_gives",
    "words_member_gives", "words_own",
]  # fmt: skip
_DICTIONARY = ["glosses", "dictionary_anchor_gives", "dictionary_member_gives", "dictionary_own"]


def _both_sides(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(f"{side}_{name}" for name in names for side in SIDES)


FEATURES: dict[Level, tuple[str, ...]] = {"text": _both_sides(_TEXT)}
FEATURES["graph"] = (*FEATURES["text"], *_both_sides(_GRAPH), "frequency")
FEATURES["dictionary"] = (*FEATURES["graph"], *_both_sides(_DICTIONARY))


def squash(probability: Floats) -> Floats:
    """From 0 to 1 on a log scale, on which one in a thousand is still told from never."""
    return np.log1p(probability * 1000) / np.float32(np.log1p(1000))


class SetFeatures:
    """Holds what is per term. What is per pair is computed for a few anchors at a time, which bounds memory."""

    def __init__(self, candidates: CandidateSet, evidence: Evidence, richest: Level = "dictionary") -> None:
        self.candidates = candidates
        self.level = min(level_of(candidates, evidence), richest, key=LEVELS.index)
        facts = term_facts(evidence, with_build=self.level != "text")
        self.source, self.target = (
            SetSide(facts[side], [facts[side].key(getattr(member, side)) for member in candidates.members])
            for side in SIDES
        )
        self.frequency = np.array(self._add_members(), np.float32)

    def __len__(self) -> int:
        return len(self.candidates.members)

    def _add_members(self) -> list[float]:
        """Each member's frequency. One that is not among its terms' main translations is counted in here."""
        frequencies = []
        for position, member in enumerate(self.candidates.members):
            link = self.source.facts.usage(self.source.member_keys[position]).links.get(
                self.target.member_keys[position]
            )
            carried = member.frequency if self.level != "text" else None
            frequency = link.frequency if link else carried or 1
            frequencies.append(frequency)
            for side, other in (self.source, self.target), (self.target, self.source):
                counts = side.counts[side.member_variant[position]]
                variant = other.forms[other.of_member[position]].variant
                counts[variant] = max(counts[variant], frequency)  # type: ignore[assignment]
        return frequencies

    @cached_property
    def _probabilities(self) -> tuple[csr_array, csr_array]:
        return self.source.probabilities(self.target), self.target.probabilities(self.source)

    @cached_property
    def _tables(self) -> list[tuple[str, str, csr_array, csr_array, Positions, Positions]]:
        """Scores of one side's terms against the other's, their transposes, and the members' rows and columns."""
        tables = []
        for name, side, other, probabilities in zip(
            SIDES, (self.source, self.target), (self.target, self.source), self._probabilities, strict=True
        ):
            scores = probabilities.copy()
            scores.data = squash(scores.data)
            tables.append((name, "", scores, side.member_variant, other.member_variant))
            for kind in ("words_", "dictionary_")[: LEVELS.index(self.level)]:
                covered = side.coverage(other, dictionary=kind == "dictionary_")
                tables.append((name, kind, covered, side.of_member, other.of_member))
        return [(name, kind, scores, scores.T.tocsr(), rows, columns) for name, kind, scores, rows, columns in tables]

    @cached_property
    def _own(self) -> dict[str, Floats]:
        """What holds of each member whatever the anchor."""
        own = {f"{name}_{kind}own": scores[rows, columns] for name, kind, scores, _, rows, columns in self._tables}
        return own | {"frequency": np.log1p(self.frequency)}

    def columns(self, anchors: Positions) -> dict[str, Floats]:
        """Every feature by name, each as an array that broadcasts to anchors by members."""
        found = dict(self._own)
        forward, backward = self._probabilities
        for name, side, out, back in (
            ("source", self.source, forward, backward),
            ("target", self.target, backward, forward),
        ):
            terms, rows = np.unique(side.of_member[anchors], return_inverse=True)
            likeness = side.likeness(terms)
            start = np.zeros((len(side.variants), len(terms)), np.float32)
            start[side.variant[terms], np.arange(len(terms))] = 1
            likeness["leads_to"] = squash(back.T @ (out.T @ start))[side.variant].T
            likeness["leads_back"] = squash(out @ (back @ start))[side.variant].T
            for feature, values in likeness.items():
                found[f"{name}_{feature}"] = values[:, side.of_member][rows]
            found[f"{name}_anchor_words"] = np.log(side.word_count[side.of_member[anchors], None])
            found[f"{name}_anchor_own"] = found[f"{name}_own"][anchors, None]
        for name, kind, scores, transposed, rows, columns in self._tables:
            found[f"{name}_{kind}anchor_gives"] = scores[rows[anchors]].toarray()[:, columns]
            found[f"{name}_{kind}member_gives"] = transposed[columns[anchors]].toarray()[:, rows]
        return found

    def matrix(self, anchors: Positions, names: Sequence[str]) -> Floats:
        """A row for each anchor and member, anchor by anchor, and a column for each name."""
        return self._stack(self.columns(anchors), anchors, names)

    def _stack(self, found: dict[str, Floats], anchors: Positions, names: Sequence[str]) -> Floats:
        stacked = np.empty((len(names), len(anchors), len(self)), np.float32)
        for layer, name in zip(stacked, names, strict=True):
            layer[...] = found[name]
        return stacked.reshape(len(names), -1).T


def level_of(candidates: CandidateSet, evidence: Evidence) -> Level:
    """A build that knows few of the members would make them all look like mistranslations, so it is not used."""
    if evidence.build is None:
        return "text"
    source, target = term_facts(evidence).values()
    known = sum(
        member.frequency is not None or target.key(member.target) in source.usage(source.key(member.source)).links
        for member in candidates.members
    )
    if 3 * known < len(candidates.members):
        return "text"
    return "graph" if evidence.build.dictionary is None else "dictionary"
