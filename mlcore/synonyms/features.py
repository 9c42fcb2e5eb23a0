"""Features of a member against an anchor, which is the seed or any other member."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from mlcore.phrases.graph import SIDES
from mlcore.synonyms.levels import LEVELS, Level
from mlcore.synonyms.matrices import Floats, Positions, number, overlap
from mlcore.synonyms.sets import CandidateSet, Evidence
from mlcore.synonyms.sides import SetSide
from mlcore.synonyms.terms import term_facts

_TEXT = [
    "same_variant", "same_base", "same_last_word", "shortened", "abbreviation", "edit", "prefix", "length_ratio",
    "word_ratio", "stems_kept", "stems_known", "translations", "shared_partners", "leads_to", "leads_back",
    "anchor_gives", "member_gives", "own", "anchor_words", "same_entry", "extended", "suffix", "noun", "less_noun",
    "commoner",
]  # fmt: skip
_BY_SOURCE = {
    "graph": ["senses_kept", "senses_known", "own_share", "repeated_share", "uses"],
    "corpus": ["before", "after", "grammar_before", "grammar_after", "stuck", "free", "freer", "explained"],
    "dictionary": ["glosses", "dictionary_anchor_gives", "dictionary_member_gives", "dictionary_own", "anchor_listed"],
}
MANY_USES = 100
"""Shares of more uses than this are equally sure."""


def _names(level: Level) -> tuple[str, ...]:
    sided = _TEXT + [name for source, names in _BY_SOURCE.items() if source in LEVELS[level] for name in names]
    return (*(f"{side}_{name}" for name in sided for side in SIDES), *(["frequency"] if LEVELS[level] else []))


FEATURES = {level: _names(level) for level in LEVELS}


def mirrored(names: Sequence[str]) -> Positions:
    """The position that each feature would have if source and target changed places."""
    other = {"source": "target", "target": "source"}
    parts = (name.partition("_") for name in names)
    return np.array([names.index(other.get(side, side) + bar + rest) for side, bar, rest in parts])


def squash(probability: Floats) -> Floats:
    """From 0 to 1 on a log scale, on which one in a thousand is still told from never."""
    return np.log1p(probability * 1000) / np.float32(np.log1p(1000))


class SetFeatures:
    """Holds what is per term. What is per pair is computed for a few anchors at a time, which bounds memory."""

    def __init__(self, candidates: CandidateSet, evidence: Evidence, level: Level) -> None:
        self.candidates, self.evidence, self.level, self.sources = candidates, evidence, level, LEVELS[level]
        self.source, self.target = (
            SetSide(facts, [facts.key(getattr(member, facts.side)) for member in candidates.members])
            for facts in term_facts(evidence, with_build="graph" in self.sources)
        )
        self.frequency = np.array(self._add_members(), np.float32)

    def __len__(self) -> int:
        return len(self.candidates.members)

    def among(self, positions: Positions) -> Self:
        """The features of a part of the set, which must hold the seed."""
        kept = positions.tolist()
        part = CandidateSet([self.candidates.members[at] for at in kept], kept.index(self.candidates.seed))
        return type(self)(part, self.evidence, self.level)

    @cached_property
    def groups(self) -> Positions:
        """A number for each member, equal for those that differ only in spelling or inflection."""
        sides = self.source, self.target
        variants = (side.member_variant.tolist() for side in sides)
        return number(zip(*variants, *(map(side.facts.ending, side.member_keys) for side in sides), strict=True))

    def _add_members(self) -> list[float]:
        """Each member's frequency. One that is not among its terms' main translations is counted in here."""
        frequencies = []
        for position, member in enumerate(self.candidates.members):
            usage = self.source.facts.usage(self.source.member_keys[position])
            rank = usage.rank(self.target.facts.usage(self.target.member_keys[position]))
            carried = member.frequency if self.sources else None
            frequency = (carried if rank is None else float(usage.frequencies[rank])) or 1
            frequencies.append(frequency)
            for side, other in (self.source, self.target), (self.target, self.source):
                counts = side.counts[side.member_variant[position]]
                variant = other.forms[other.of_member[position]].variant
                counts[variant] = max(counts[variant], frequency)
        return frequencies

    @cached_property
    def _probabilities(self) -> tuple[csr_array, csr_array]:
        return self.source.probabilities(self.target), self.target.probabilities(self.source)

    @cached_property
    def _partners(self) -> csr_array:
        """Which source variants and target variants meet in a member."""
        meetings = self.source.member_variant, self.target.member_variant
        return csr_array((np.ones(len(self), np.float32), meetings)).sign()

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
            if "dictionary" in self.sources:
                tables.append((name, "dictionary_", side.coverage(other), side.of_member, other.of_member))
        return [(name, kind, scores, scores.T.tocsr(), rows, columns) for name, kind, scores, rows, columns in tables]

    @cached_property
    def _own(self) -> dict[str, Floats]:
        """What holds of each member whatever the anchor."""
        own = {f"{name}_{kind}own": scores[rows, columns] for name, kind, scores, _, rows, columns in self._tables}
        for name, side in zip(SIDES, (self.source, self.target), strict=True):
            uses = np.maximum(side.frequency[side.of_member], self.frequency)
            own[f"{name}_own_share"] = np.log((self.frequency + 0.5) / (uses + 1))
            variant_uses = np.array([counts.total() for counts in side.counts])[side.member_variant]
            own[f"{name}_repeated_share"] = np.sqrt((self._variant_frequency(side) - 1).clip(0) / variant_uses)
            own[f"{name}_uses"] = np.log(np.minimum(uses, MANY_USES))
            own[f"{name}_noun"] = np.array([side.facts.noun(getattr(m, name)) for m in self.candidates.members])
            own[f"{name}_commonness"] = np.array([side.facts.commonness(key) for key in side.keys])[side.of_member]
            if "corpus" in self.sources:
                around = [side.facts.surroundings(key) for key in side.keys]
                own[f"{name}_stuck"], own[f"{name}_free"] = np.array([(a.stuck, a.free) for a in around])[
                    side.of_member
                ].T
        if "corpus" in self.sources:
            own["source_explained"], own["target_explained"] = np.array(list(map(self._explained, range(len(self))))).T
        return own | {"frequency": np.log1p(self.frequency)}

    def _variant_frequency(self, side: SetSide) -> Floats:
        """Of each member together with its spellings and inflections."""
        other = self.target if side is self.source else self.source
        places = zip(side.member_variant.tolist(), other.of_member.tolist(), strict=True)
        return np.array([side.counts[variant][other.forms[term].variant] for variant, term in places], np.float32)

    def _explained(self, member: int) -> tuple[float, float]:
        """How often each of a member's terms has a likelier translation in the very segments that have the pair."""
        (source, source_key), (target, target_key) = ends = [
            (side.facts, side.member_keys[member]) for side in (self.source, self.target)
        ]
        (rarer, key), (_, other_key) = sorted(ends, key=lambda end: len(end[0].surroundings(end[1]).segments))
        segments = rarer.segments_with(key, other_key)
        return source.explained(source_key, target_key, segments), target.explained(target_key, source_key, segments)

    def columns(self, anchors: Positions) -> dict[str, Floats]:
        """Every feature by name, each as an array that broadcasts to anchors by members."""
        found = dict(self._own)
        forward, backward = self._probabilities
        for name, side, out, back, partners in (
            ("source", self.source, forward, backward, self._partners),
            ("target", self.target, backward, forward, self._partners.T.tocsr()),
        ):
            terms, rows = np.unique(side.of_member[anchors], return_inverse=True)
            likeness = side.likeness(terms)
            if "corpus" in self.sources:
                likeness |= side.context_likeness(terms)
                found[f"{name}_freer"] = found[f"{name}_free"] - found[f"{name}_free"][anchors, None]
            start = np.zeros((len(side.variants), len(terms)), np.float32)
            start[side.variant[terms], np.arange(len(terms))] = 1
            likeness["leads_to"] = squash(back.T @ (out.T @ start))[side.variant].T
            likeness["leads_back"] = squash(out @ (back @ start))[side.variant].T
            in_common = overlap(partners, side.variant[terms])[:, side.variant]
            likeness["shared_partners"] = np.log1p(in_common) * (1 - likeness["same_variant"])
            for feature, values in likeness.items():
                found[f"{name}_{feature}"] = values[:, side.of_member][rows]
            noun, commonness = found[f"{name}_noun"], found[f"{name}_commonness"]
            found[f"{name}_less_noun"] = np.maximum(noun[anchors, None] - noun, 0)
            found[f"{name}_commoner"] = commonness - commonness[anchors, None]
            found[f"{name}_anchor_words"] = np.log(side.word_count[side.of_member[anchors], None])
            if "dictionary" in self.sources:
                found[f"{name}_anchor_listed"] = found[f"{name}_dictionary_own"][anchors, None]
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
