"""The term-shaped phrases of a passage, grouped by entry key."""

from functools import cached_property

import numpy as np

from mlcore.corpus.arrays import group, ranges, starts_of
from mlcore.languages import shape
from mlcore.terms.passages import Passage

MAX_TOKENS = 10
MAX_CHARACTERS = 120


def _term_shaped(passage: Passage, lenient: bool) -> tuple[np.ndarray, np.ndarray]:
    """Where each phrase begins and ends, in that order."""
    roles, spans = passage.roles, passage.spans.astype(np.int32)
    begins, may_end = np.flatnonzero(roles & shape.FIRST), roles & shape.LAST > 0
    if lenient:
        may_end |= (roles & shape.FIRST > 0) & (passage.words.sizes[passage.tokens] > 1)
    limits, codes = passage.starts[passage.segments[begins] + 1], []
    for length in range(1, MAX_TOKENS + 1):
        lasts = np.minimum(begins + length, limits) - 1
        alive = (begins + length <= limits) & (roles[lasts] & shape.INSIDE > 0)
        begins, limits, lasts = begins[alive], limits[alive], lasts[alive]
        size = spans[lasts, 1] - spans[begins, 0]
        fits = (size >= (2 if passage.language.spaced else 1)) & (size <= MAX_CHARACTERS)
        codes.append(begins[may_end[lasts] & fits] * 16 + length)
    begins, lengths = np.divmod(np.sort(np.concatenate(codes)), 16)
    return begins.astype(np.int32), (begins + lengths).astype(np.int32)


class Phrases:
    """A *use* is a phrase at one place; `begins`, `ends`, `terms` and `weights` have an item for each.

    The other arrays have one for each *term*, and terms are in the order of their hashes. In running text every use
    weighs 1. A phrase of a table weighs its count, and its parts weigh nothing.
    """

    def __init__(self, passage: Passage, begins: np.ndarray, ends: np.ndarray, terms: np.ndarray) -> None:
        self.passage, self.begins, self.ends, self.terms = passage, begins, ends, terms
        self.examples = np.full(terms.max(initial=-1) + 1, len(terms))
        """The first use."""
        np.minimum.at(self.examples, terms, np.arange(len(terms)))
        self.segments = passage.segments[begins]
        self.opens = begins == passage.starts[self.segments]
        self.closes = ends == passage.starts[self.segments + 1]
        self.weights = np.ones(len(terms), np.float32)
        if passage.counts is not None:
            self.weights = np.where(self.opens & self.closes, passage.counts[self.segments], 0).astype(np.float32)

    @classmethod
    def of(cls, passage: Passage, *, lenient: bool = False) -> "Phrases":
        """With `lenient`, a word that is taken for a mere modifier may end a phrase, as it may end a translation."""
        begins, ends = _term_shaped(passage, lenient)
        hashes = passage.entry_hashes(begins, ends)
        examples, terms = group(hashes)
        phrases = cls(passage, begins, ends, terms.astype(np.int32))
        phrases.hashes = hashes[examples]
        return phrases

    def __len__(self) -> int:
        return len(self.examples)

    @cached_property
    def hashes(self) -> np.ndarray:
        return self.passage.entry_hashes(self.begins[self.examples], self.ends[self.examples])

    @cached_property
    def lengths(self) -> np.ndarray:
        """Of each use, in tokens."""
        return self.ends - self.begins

    def total(self, of_uses: np.ndarray | int) -> np.ndarray:
        return np.bincount(self.terms, self.weights * of_uses, len(self)).astype(np.float32)

    def in_uses(self, of_tokens: np.ndarray) -> np.ndarray:
        """The sum over each use's tokens."""
        before = starts_of(of_tokens)
        return (before[self.ends] - before[self.begins]).astype(np.int16)

    def in_terms(self, of_tokens: np.ndarray) -> np.ndarray:
        """The sum over the tokens of each term's first use."""
        before = starts_of(of_tokens)
        return (before[self.ends[self.examples]] - before[self.begins[self.examples]]).astype(np.int16)

    def least(self, of_words: np.ndarray) -> np.ndarray:
        """The lowest value among the content words of each term."""
        of_tokens = np.where(self.passage.content, of_words[self.passage.tokens], np.inf)
        begins, lengths = self.begins[self.examples], self.lengths[self.examples]
        return np.minimum.reduceat(of_tokens[ranges(begins, lengths)], starts_of(lengths)[:-1])

    def before(self, of_tokens: np.ndarray) -> np.ndarray:
        """For each use, whether the token before it is one of these."""
        return ~self.opens & of_tokens[self.begins - 1]

    def after(self, of_tokens: np.ndarray) -> np.ndarray:
        return ~self.closes & of_tokens[np.minimum(self.ends, len(of_tokens) - 1)]

    def written(self, uses: np.ndarray) -> list[str]:
        return self.passage.written(self.begins[uses], self.lengths[uses])

    def parts(self, uses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The shorter uses inside these: a place in `uses`, and the inner use."""
        firsts = self.begins.searchsorted(self.begins[uses])
        counts = self.begins.searchsorted(self.ends[uses]) - firsts
        wholes, inner = np.repeat(np.arange(len(uses)), counts), ranges(firsts, counts)
        inside = (self.ends[inner] <= self.ends[uses[wholes]]) & (inner != uses[wholes])
        return wholes[inside], inner[inside]
