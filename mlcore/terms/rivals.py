"""The phrases that may translate each use of a term, within one shard.

Word links are a hint, not a rule: they often reach only a part of a translation. So every phrase around a use's
surest link competes.
"""

from collections.abc import Iterator

import numpy as np

from mlcore.corpus.arrays import ranges, starts_of
from mlcore.languages import shape
from mlcore.terms.anchors import find_anchors
from mlcore.terms.phrases import Phrases

RIVAL = np.dtype(
    [
        ("own", "u8"),  # the hash of the source term
        ("term", "i4"),  # its number in the census
        ("segment", "u4"),
        ("begin", "u4"),  # the use, as a position in the whole text and a number of tokens
        ("length", "u1"),
        ("nested", "?"),  # whether it has a content word beside it
        ("other", "i4"),  # likewise of the target phrase; -1 in the one row of a use that has no rival
        ("other_begin", "u4"),
        ("other_length", "u1"),
        ("fit", "f4"),  # how well the links fit the two
        ("shared", "u1"),  # the size of a source word beside the use that is linked to the target phrase too
        ("stray", "u1"),  # the size of one that is linked to nothing
    ]
)
USES_AT_ONCE = 50_000
UNLINKED_CREDIT = 0.45
"""A word without a link may belong to either phrase; one that is linked elsewhere hardly does."""
ELSEWHERE_CREDIT = 0.1
LINKING_WORDS = 2
"""So many may stand between a term and the word beside it: "table of the contents"."""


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
        self.is_stray = passage.content & (reach == 0)
        self.unlinked = phrases.in_uses(self.is_stray)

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


def _neighbours(source: Phrases, uses: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """To the left and then to the right, the token that could continue each use, and its size; 0 for none."""
    passage, last = source.passage, len(source.passage.tokens) - 1
    ties = (passage.roles == shape.INSIDE) & ~passage.among(passage.language.row.conjunctions)
    for tokens, step in ((source.begins[uses] - 1, -1), (source.ends[uses], 1)):
        for _ in range(LINKING_WORDS):
            tokens = tokens + step * ties[np.clip(tokens, 0, last)]
        inside = np.clip(tokens, 0, last)
        found = (inside == tokens) & passage.content[inside] & (passage.segments[inside] == source.segments[uses])
        yield inside, np.minimum(passage.words.sizes[passage.tokens[inside]], 255) * found


def rival_rows(source: Phrases, target: Phrases, uses: np.ndarray, others: np.ndarray, fits: np.ndarray) -> np.ndarray:
    """Rows for uses of the two sides, with the shard's own positions and numbers. `others` may have -1."""
    rows, found = np.zeros(len(uses), RIVAL), others >= 0
    rows["term"], rows["segment"], rows["fit"] = source.terms[uses], source.segments[uses], fits
    rows["begin"], rows["length"] = source.begins[uses], source.lengths[uses]
    rows["other"], rows["other_length"] = -1, 1
    for name, values in (("other", target.terms), ("other_begin", target.begins), ("other_length", target.lengths)):
        rows[name][found] = values[others[found]]
    return rows


class Rivalry:
    def __init__(self, source: Phrases, target: Phrases, links: np.ndarray, known: np.ndarray) -> None:
        """`links` has rows of two token positions, and `known` the sorted hashes of pairs that people vouch for."""
        self.source, self.target = source, target
        left, right = source.passage, target.passage
        rows, columns, codes = find_anchors(left, right, links, known)
        self.left = _Linked(source, rows, right.places[columns])
        self.right = _Linked(target, columns, left.places[rows])
        self.anchors = _surest(source, codes)
        covered, uses = ranges(target.begins, target.lengths), np.arange(len(target.begins), dtype=np.int32)
        self.covering = np.repeat(uses, target.lengths)[np.argsort(covered, kind="stable")]
        self.covering_starts = starts_of(np.bincount(covered, minlength=len(right.tokens) + 1))
        self.nested = source.before(left.content) | source.after(left.content)

    def rows(self, uses: np.ndarray, in_full: np.ndarray, definitions: np.ndarray) -> np.ndarray:
        """Use by use. For a use that is `in_full`, an abbreviation gives way to the full form that stands beside it."""
        spelled_out = np.arange(len(self.target.begins))
        spelled_out[definitions[:, 0]] = definitions[:, 1]
        pieces = [slice(start, start + USES_AT_ONCE) for start in range(0, len(uses), USES_AT_ONCE)]
        return np.concatenate([np.empty(0, RIVAL), *(self._rows(uses[n], in_full[n], spelled_out) for n in pieces)])

    def _rows(self, uses: np.ndarray, in_full: np.ndarray, spelled_out: np.ndarray) -> np.ndarray:
        places, targets, fits = self._plausible(uses)
        linked = self.right.reach[targets]
        targets = np.where(in_full[places], spelled_out[targets], targets)
        shared, stray = np.zeros((2, len(places)), np.uint8)
        for tokens, sizes in _neighbours(self.source, uses):
            is_linked = linked & _bits(self.source.passage.places[tokens])[places] > 0
            shared = np.maximum(shared, sizes[places] * is_linked)
            stray = np.maximum(stray, (sizes * self.left.is_stray[tokens])[places])
        alone = np.flatnonzero(np.bincount(places, minlength=len(uses)) == 0)
        at = places.searchsorted(alone)
        uses = uses[np.insert(places, at, alone)]
        rows = rival_rows(self.source, self.target, uses, np.insert(targets, at, -1), np.insert(fits, at, 0))
        rows["shared"], rows["stray"] = np.insert(shared, at, 0), np.insert(stray, at, 0)
        rows["nested"] = self.nested[uses]
        return rows

    def _plausible(self, uses: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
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
