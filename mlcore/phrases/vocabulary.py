"""A corpus as the aligner sees it: numbered stems, and weighted pairs of them."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.corpus.arrays import group, pair_codes, ranges, starts_of
from mlcore.corpus.store import Text
from mlcore.languages import shape

RARE = 30
"""A stem that is more frequent than this needs no help from its looks."""
BYTES_PER_KIND, LONGEST_KIND = 3, 9


class Vocabulary:
    """Some segments of one side. Stems pool the evidence of a word's forms.

    Segment n is `tokens[starts[n]:starts[n + 1]]`. A stem's kind is 0 for a function word or punctuation, and otherwise
    rises with its length, which hints at how many words translate it.
    """

    def __init__(self, text: Text, segments: np.ndarray) -> None:
        self.language = text.language
        lengths = np.diff(text.starts)[segments]
        positions = ranges(text.starts[segments], lengths)
        words = text.tokens[positions]
        present = np.flatnonzero(np.bincount(words))
        self.words = text.words.to_arrow().take(present)
        encoded = self._stemmed(self.words).dictionary_encode()
        self.stems, self.stem_of_word = encoded.dictionary, encoded.indices.to_numpy()
        numbers = np.zeros(len(text.words), np.uint32)
        numbers[present] = self.stem_of_word
        self.tokens, self.starts = numbers[words], starts_of(lengths)
        self.counts = np.bincount(self.tokens)
        self.is_content = np.bincount(self.tokens, text.roles[positions] & shape.FIRST) > self.counts / 2
        sizes = pc.binary_length(self.stems).to_numpy()
        self.kinds = self.is_content * np.minimum(1 + sizes // BYTES_PER_KIND, LONGEST_KIND)

    def _stemmed(self, words: pa.Array) -> pa.Array:
        return pa.array(map(self.language.stem, words.to_pylist()), pa.large_string())

    def content_stems(self, phrases: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        """For phrases with spaces between their words: rows of a phrase's number and a stem that the text has."""
        lists = pc.split_pattern(phrases, " ")
        words = lists.flatten().dictionary_encode()
        found = pc.index_in(self._stemmed(words.dictionary), self.stems).fill_null(-1).to_numpy()
        stems, rows = found[words.indices.to_numpy()], pc.list_parent_indices(lists).to_numpy()
        kept = (stems >= 0) & self.is_content[stems]
        return rows[kept], stems[kept]


class StemPairs(NamedTuple):
    """Stems of two sides, and how many links each pair is worth."""

    first: np.ndarray
    second: np.ndarray
    weights: np.ndarray

    @classmethod
    def counted(cls, first: np.ndarray, second: np.ndarray) -> "StemPairs":
        codes, counts = np.unique(pair_codes(first, second), return_counts=True)
        return cls(codes >> 32, codes & 0xFFFFFFFF, counts.astype(np.float64))

    @classmethod
    def joined(cls, *parts: "StemPairs") -> "StemPairs":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def reversed(self) -> "StemPairs":
        return StemPairs(self.second, self.first, self.weights)

    def where(self, kept: np.ndarray) -> "StemPairs":
        return StemPairs(self.first[kept], self.second[kept], self.weights[kept])

    def scaled(self, factor: float) -> "StemPairs":
        return self._replace(weights=self.weights * factor)

    def strongest(self) -> "StemPairs":
        """Each pair once, with its greatest weight."""
        examples, pairs = group(pair_codes(self.first, self.second))
        weights = np.zeros(len(examples))
        np.maximum.at(weights, pairs, self.weights)
        return StemPairs(self.first[examples], self.second[examples], weights)
