"""Chooses the translation of each use of a term.

Word links are a hint, not a rule: they often reach only a part of a translation. So every phrase around a use's
surest link competes, by how well the links fit it and by how well the two phrases go together in the whole text.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mlcore.corpus.arrays import group, is_first, pair_codes, ranges, starts_of
from mlcore.terms.anchors import find_anchors
from mlcore.terms.keys import look_up
from mlcore.terms.phrases import Phrases
from mlcore.terms.termhood import Termhood

USES_AT_ONCE = 50_000
UNLINKED_CREDIT = 0.45
"""A word without a link may belong to either phrase; one that is linked elsewhere hardly does."""
ELSEWHERE_CREDIT = 0.1


class Sightings(NamedTuple):
    """Uses of source terms, each with the use that translates it, or -1, and how well the links fit the two."""

    sources: np.ndarray
    targets: np.ndarray
    fits: np.ndarray


def _bits(places: np.ndarray) -> np.ndarray:
    """Places as bits of a word. Those that share a bit are 64 words apart, and are seldom confused."""
    return np.uint64(1) << (places % 64).astype(np.uint64)


class _Linked:
    """For each use of one side: its content words, and those of the other side that they are linked to, as bits."""

    def __init__(self, phrases: Phrases, positions: np.ndarray, other_places: np.ndarray) -> None:
        passage = phrases.passage
        own, reach = _bits(passage.places) * passage.content, np.zeros(len(passage.tokens), np.uint64)
        np.bitwise_or.at(reach, positions, _bits(other_places))
        self.own, self.reach = own[phrases.begins], reach[phrases.begins]
        for uses, tokens in _further_tokens(phrases):
            self.own[uses] |= own[tokens]
            self.reach[uses] |= reach[tokens]
        self.unlinked = phrases.in_uses(passage.content & (reach == 0))

    def explained(self, uses: np.ndarray, reach: np.ndarray) -> np.ndarray:
        """From 0 to 1, how far the words of each use are those that `reach` has."""
        words, unlinked = np.bitwise_count(self.own[uses]).astype(np.float32), self.unlinked[uses]
        elsewhere = words - unlinked - np.bitwise_count(self.own[uses] & reach)
        return np.float32(UNLINKED_CREDIT) ** unlinked * np.float32(ELSEWHERE_CREDIT) ** elsewhere


def _further_tokens(phrases: Phrases) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The uses that have a second token, with that token; then those with a third, and so on."""
    uses, place = np.arange(len(phrases.begins)), 1
    while len(uses := uses[phrases.begins[uses] + place < phrases.ends[uses]]):
        yield uses, phrases.begins[uses] + place
        place += 1


def _surest(source: Phrases, codes: np.ndarray) -> np.ndarray:
    """For each source use, the target token that its surest word points to."""
    anchors = codes[source.begins]
    for uses, tokens in _further_tokens(source):
        anchors[uses] = np.maximum(anchors[uses], codes[tokens])
    return anchors & 0xFFFFFFFF


class Pairing:
    def __init__(self, source: Termhood, target: Termhood, links: np.ndarray, known: np.ndarray) -> None:
        """`links` has rows of two token positions, and `known` the sorted codes of pairs that people vouch for."""
        self.source, self.target, self.known = source.phrases, target.phrases, known
        left, right = self.source.passage, self.target.passage
        rows, columns, codes = find_anchors(self.source, self.target, links, known)
        self.left = _Linked(self.source, rows, right.places[columns])
        self.right = _Linked(self.target, columns, left.places[rows])
        self.anchors = _surest(self.source, codes)
        lengths = self.target.ends - self.target.begins
        covered = ranges(self.target.begins, lengths)
        self.covering = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)[np.argsort(covered, kind="stable")]
        self.covering_starts = starts_of(np.bincount(covered, minlength=len(right.tokens) + 1))
        self.usual_ratio = np.log((sum(map(len, right.texts)) + 1) / (sum(map(len, left.texts)) + 1))
        self.merit = 0.4 * np.log(target.wholeness * target.look)

    def sightings(self, uses: np.ndarray) -> Sightings:
        """`uses` are in the order of their terms."""
        terms = self.source.terms[uses]
        cuts = np.unique(terms.searchsorted(terms[USES_AT_ONCE::USES_AT_ONCE]))
        return Sightings(uses, *map(np.concatenate, zip(*map(self._choose, np.split(uses, cuts)), strict=True)))

    def _rivals(self, uses: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Places in `uses`, the target uses that may translate them, and how well the links fit."""
        anchors = self.anchors[uses]
        counts = self.covering_starts[anchors + 1] - self.covering_starts[anchors]
        places = np.repeat(np.arange(len(uses)), counts)
        targets, sources = self.covering[ranges(self.covering_starts[anchors], counts)], uses[places]
        reach = self.left.reach[sources]
        fits = self.left.explained(sources, self.right.reach[targets]) * self.right.explained(targets, reach)
        fits *= np.float32(0.4) ** np.bitwise_count(reach & ~self.right.own[targets])
        plausible = fits > 0.004
        return places[plausible], targets[plausible], fits[plausible]

    def _choose(self, uses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        source, target = self.source, self.target
        places, targets, fits = self._rivals(uses)
        codes = pair_codes(source.terms[uses[places]], target.terms[targets])
        examples, pairs = group(codes)
        own, other = codes[examples] >> 32, codes[examples] & 0xFFFFFFFF
        together = np.bincount(pairs, minlength=len(examples))
        terms = source.terms[uses]
        sampled = terms.searchsorted(own, "right") - terms.searchsorted(own)
        in_all = np.minimum(together * source.frequencies[own] / sampled, target.frequencies[other])
        misfit = np.log(target.sizes[other] / source.sizes[own]) - self.usual_ratio
        value = (
            np.log(together / sampled)
            # A fragment also stands opposite other terms, but a few uses are too few to show it.
            + together / (together + 1.5) * np.log(in_all / target.frequencies[other])
            + self.merit[other]
            - 1.5 * misfit**2
            + 2 * (source.hashes[own] == target.hashes[other])
            + 3 * (look_up(self.known, codes[examples]) >= 0)
        )
        usual_fit = np.bincount(pairs, fits, len(examples)) / np.maximum(together, 1)
        values = value[pairs] + 0.35 * np.log(fits * usual_fit[pairs])
        order = np.lexsort((-values, places))
        best = order[is_first(places[order])]
        chosen, chosen_fits = np.full(len(uses), -1, np.int32), np.zeros(len(uses), np.float32)
        chosen[places[best]], chosen_fits[places[best]] = targets[best], fits[best]
        return chosen, chosen_fits
