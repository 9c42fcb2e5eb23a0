"""The term-shaped phrases of a passage, grouped by entry key, with what their contexts tell of them."""

from functools import cached_property

import numpy as np

from mlcore.corpus.arrays import group, starts_of
from mlcore.languages import shape
from mlcore.terms.keys import hashes_of, look_up
from mlcore.terms.passages import Passage

MAX_TOKENS = 10
MAX_CHARACTERS = 120


def _term_shaped(passage: Passage) -> tuple[np.ndarray, np.ndarray]:
    """Where each phrase begins and ends, in that order."""
    roles, spans = passage.roles, passage.spans.astype(np.int32)
    begins = np.flatnonzero(roles & shape.FIRST)
    limits, codes = passage.starts[passage.segments[begins] + 1], []
    for length in range(1, MAX_TOKENS + 1):
        lasts = np.minimum(begins + length, limits) - 1
        alive = (begins + length <= limits) & (roles[lasts] & shape.INSIDE > 0)
        begins, limits, lasts = begins[alive], limits[alive], lasts[alive]
        size = spans[lasts, 1] - spans[begins, 0]
        fits = (size >= (2 if passage.language.spaced else 1)) & (size <= MAX_CHARACTERS)
        codes.append(begins[(roles[lasts] & shape.LAST > 0) & fits] * 16 + length)
    begins, lengths = np.divmod(np.sort(np.concatenate(codes)), 16)
    return begins.astype(np.int32), (begins + lengths).astype(np.int32)


class Phrases:
    """A *use* is a phrase at one place; `begins`, `ends`, `terms` and `weights` have an item for each.

    The other arrays have one for each *term*. In running text every use weighs 1. With `counts`, each segment is a
    phrase of a table: it weighs its count, and its parts weigh nothing.
    """

    def __init__(self, passage: Passage, counts: np.ndarray | None = None) -> None:
        self.passage, self.language, self.running = passage, passage.language, counts is None
        self.begins, self.ends = _term_shaped(passage)
        hashes = passage.entry_hashes(self.begins, self.ends)
        examples, terms = group(hashes)
        self.hashes, self.terms = hashes[examples], terms.astype(np.int32)
        self.examples = np.full(len(examples), len(terms))
        np.minimum.at(self.examples, self.terms, np.arange(len(terms)))
        self.segments = passage.segments[self.begins]
        self.opens = self.begins == passage.starts[self.segments]
        self.closes = self.ends == passage.starts[self.segments + 1]
        self.weights = np.ones(len(terms), np.float32)
        if counts is not None:
            self.weights = np.where(self.opens & self.closes, counts[self.segments], 0).astype(np.float32)
        self.frequencies = self.total(1)

    def __len__(self) -> int:
        return len(self.hashes)

    def find(self, texts: list[str]) -> np.ndarray:
        """The number of each text's term, or -1."""
        return look_up(self.hashes, hashes_of(self.language.entry_key(text) for text in texts))

    def total(self, of_uses: np.ndarray | int) -> np.ndarray:
        return np.bincount(self.terms, self.weights * of_uses, len(self)).astype(np.float32)

    def share(self, of_uses: np.ndarray, prior: float = 0, strength: float = 1e-6) -> np.ndarray:
        """The mean over each term's uses, drawn towards `prior` as if by `strength` more uses."""
        return (self.total(of_uses) + prior * strength) / (self.frequencies + strength)

    def in_uses(self, of_tokens: np.ndarray) -> np.ndarray:
        """The sum over each use's tokens."""
        before = starts_of(of_tokens)
        return (before[self.ends] - before[self.begins]).astype(np.int16)

    def in_terms(self, of_tokens: np.ndarray) -> np.ndarray:
        """The sum over the tokens of each term's first use."""
        before = np.concatenate([[0], np.cumsum(of_tokens, dtype=np.float64)])
        return (before[self.ends[self.examples]] - before[self.begins[self.examples]]).astype(np.float32)

    def before(self, of_tokens: np.ndarray) -> np.ndarray:
        """For each use, whether the token before it is one of these."""
        return ~self.opens & of_tokens[self.begins - 1]

    def after(self, of_tokens: np.ndarray) -> np.ndarray:
        return ~self.closes & of_tokens[np.minimum(self.ends, len(of_tokens) - 1)]

    def written(self, uses: np.ndarray) -> list[str]:
        return self.passage.written(self.begins[uses], self.ends[uses])

    @cached_property
    def word_counts(self) -> np.ndarray:
        """Without linking words."""
        return self.in_terms(self.passage.content)

    @cached_property
    def sizes(self) -> np.ndarray:
        """In characters, without spaces."""
        return self.in_terms(np.array([len(word) for word in self.passage.words], np.int32)[self.passage.tokens])

    @cached_property
    def bound(self) -> np.ndarray:
        """The share of a term's uses that its commonest longer phrase takes: near 1 for a fragment.

        A term may stand in many longer ones, but a fragment is nearly always continued by the same word.
        """
        longest = np.zeros(len(self), np.float32)
        by_end = np.lexsort((-self.begins, self.ends))
        for fixed, terms in ((self.begins, self.terms), (self.ends[by_end], self.terms[by_end])):
            grows = np.flatnonzero(fixed[1:] == fixed[:-1])
            np.maximum.at(longest, terms[grows], self.frequencies[terms[grows + 1]])
        # One use in a longer phrase shows nothing: every word has some neighbour.
        return np.clip((longest - 1) / np.maximum(self.frequencies - 0.5, 0.5), 0, 1)
