"""What the aligner knows before it counts: the forms of a word, words that look alike, and listed translations."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from anyascii import anyascii
from rapidfuzz import fuzz, process

from mlcore.corpus.arrays import distinct, group, ranges, starts_of
from mlcore.corpus.store import Text
from mlcore.languages import shape
from mlcore.phrases.dictionary import Dictionary

# Each is the number of links that a hint is worth.
IDENTICAL, COGNATE, LISTED, KNOWN = 4.0, 1.0, 0.5, 4.0
RARE = 30
"""A word that is more frequent than this needs no help from its looks."""
GRAM = 4
LEAST_LIKENESS = 70
LONGEST_ENTRY = 4
SOUNDS = str.maketrans("kzqyjw", "ccciiv", "h'`-")
DOUBLED = re.compile(r"(.)\1+")

Pairs = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Stems of the first side, stems of the second, and weights."""


class Knowledge(NamedTuple):
    known_pairs: Sequence[tuple[str, str]] = ()
    dictionary: Dictionary | None = None


class Vocabulary:
    """Some segments of one side, as numbered stems. Stems pool the evidence of a word's forms."""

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
        self.kinds = np.where(self.is_content, 1 + np.minimum(sizes // 3, 8), 0)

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


def _matches(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of positions at which the two arrays have equal values."""
    order = np.argsort(right, kind="stable")
    low, high = right[order].searchsorted(left), right[order].searchsorted(left, "right")
    return np.repeat(np.arange(len(left)), high - low), order[ranges(low, high - low)]


def _distinct_pairs(first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    codes = distinct(first.astype(np.int64) << 32 | second)
    return codes >> 32, codes & 0xFFFFFFFF


def _identical(first: Vocabulary, second: Vocabulary) -> Pairs:
    twins = pc.index_in(first.words, second.words).fill_null(-1).to_numpy()
    own, other = _distinct_pairs(first.stem_of_word[twins >= 0], second.stem_of_word[twins[twins >= 0]])
    alike = first.is_content[own] == second.is_content[other]  # not the German "die" and the English
    return own[alike], other[alike], np.full(alike.sum(), IDENTICAL)


def _sound(stem: str) -> str:
    """A spelling in which cognates meet, whatever their script: Resektion, resection and резекция."""
    return DOUBLED.sub(r"\1", anyascii(stem).lower().replace("ph", "f").replace("x", "cs").translate(SOUNDS))


class _Sounds:
    """How one side's content words sound, and the runs of letters that they have in each segment."""

    def __init__(self, side: Vocabulary) -> None:
        stems = zip(side.stems.to_pylist(), side.is_content.tolist(), strict=True)
        self.sounds = np.array([_sound(stem) if is_content else "" for stem, is_content in stems], object)
        self.lengths = np.fromiter(map(len, self.sounds), np.int64)
        self._letters = np.frombuffer(("".join(self.sounds) + " " * GRAM).encode(), np.uint8)
        self._starts = starts_of(self.lengths)
        positions = np.flatnonzero((self.lengths >= GRAM)[side.tokens])
        self.segments, self.stems = side.starts.searchsorted(positions, "right") - 1, side.tokens[positions]
        self.is_rare = (side.counts <= RARE)[self.stems]

    def grams(self, tokens: np.ndarray, *, openings: bool) -> tuple[np.ndarray, np.ndarray]:
        """Rows of a stem, and a code of its segment and its first run of letters, or of each of its runs."""
        stems = self.stems[tokens]
        counts = np.ones(len(stems), np.int64) if openings else self.lengths[stems] - GRAM + 1
        codes, places = np.repeat(self.segments[tokens], counts), ranges(self._starts[stems], counts)
        for offset in range(GRAM):
            codes = codes << 8 | self._letters[places + offset]
        return np.repeat(stems, counts), codes


def _cognates(first: Vocabulary, second: Vocabulary) -> Pairs:
    """Words of one segment, one of them rare, of which one sounds like the other or like a part of it."""
    sides, found = (_Sounds(first), _Sounds(second)), []
    for step in (1, -1):
        rare, other = sides[::step]
        stems, codes = rare.grams(rare.is_rare, openings=False)
        others, openings = other.grams(np.isin(other.segments, rare.segments[rare.is_rare]), openings=True)
        left, right = _matches(codes, openings)
        found.append(np.stack([stems[left], others[right]][::step]))
    own, opposite = _distinct_pairs(*np.concatenate(found, axis=1))
    likeness = process.cpdist(sides[0].sounds[own], sides[1].sounds[opposite], scorer=fuzz.partial_ratio).ravel()
    alike = likeness >= LEAST_LIKENESS
    return own[alike], opposite[alike], COGNATE * (likeness[alike] / 100) ** 4


def _listed(first: Vocabulary, second: Vocabulary, sources: pa.Array, targets: pa.Array, weight: float) -> Pairs:
    """An entry's weight is shared among the pairs of its words."""
    rows, own = first.content_stems(sources)
    present = distinct(rows)
    other_rows, other = second.content_stems(targets.take(present))
    left, right = _matches(rows, present[other_rows])
    spaces = sum(pc.count_substring(column, " ").to_numpy() for column in (sources, targets))
    examples, pairs = group(own[left].astype(np.int64) << 32 | other[right])
    weights = np.zeros(len(examples))
    np.maximum.at(weights, pairs, weight / (1 + spaces[rows[left]]))
    return own[left][examples], other[right][examples], weights


def find_hints(first: Vocabulary, second: Vocabulary, knowledge: Knowledge) -> Pairs:
    found = [_identical(first, second), _cognates(first, second)]
    if knowledge.dictionary:
        found.append(_listed(first, second, *knowledge.dictionary.columns(), LISTED))
    if knowledge.known_pairs:
        sources, targets = (
            pa.array([" ".join(side.language.words(term)) for term in terms], pa.large_string())
            for side, terms in zip((first, second), zip(*knowledge.known_pairs, strict=True), strict=True)
        )
        found.append(_listed(first, second, sources, targets, KNOWN))
    own, other, weights = map(np.concatenate, zip(*found, strict=True))
    return own, other, weights
