"""What the aligner knows besides its counts: words that look alike, listed translations, and a word's relatives."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.corpus.arrays import distinct, group, matches, pair_codes
from mlcore.phrases.cognates import find_cognates
from mlcore.phrases.dictionary import Dictionary
from mlcore.phrases.vocabulary import RARE, StemPairs, Vocabulary

# How many links each kind of hint is worth.
IDENTICAL, COGNATE, LISTED, KNOWN, RELATED = 4.0, 2.0, 1.0, 4.0, 2.0
SPACED_PARTS, UNSPACED_PARTS = (4, 6), (1, 2)
"""The lengths of the openings and endings that relatives share."""
LEAST_SHARE = 0.05
MAX_ENTRY_WORDS = 16
"""Of both sides together. A longer entry is a definition or a sentence."""


class Knowledge(NamedTuple):
    known_pairs: Sequence[tuple[str, str]] = ()
    dictionary: Dictionary | None = None


def _identical(first: Vocabulary, second: Vocabulary) -> StemPairs:
    twins = pc.index_in(first.words, second.words).fill_null(-1).to_numpy()
    own, other = first.stem_of_word[twins >= 0], second.stem_of_word[twins[twins >= 0]]
    alike = first.is_content[own] == second.is_content[other]  # not the German "die" and the English
    return StemPairs(own, other, np.ones(len(own))).where(alike).strongest()


def _listed(first: Vocabulary, second: Vocabulary, sources: pa.Array, targets: pa.Array) -> StemPairs:
    """The pairs of each entry's words. The more words it has, the less each pair weighs."""
    spaces = pc.count_substring(sources, " ").to_numpy() + pc.count_substring(targets, " ").to_numpy()
    short = np.flatnonzero(spaces + 2 <= MAX_ENTRY_WORDS)
    rows, own = first.content_stems(sources.take(short))
    entries = short[rows]
    present = distinct(entries)
    other_rows, other = second.content_stems(targets.take(present))
    left, right = matches(entries, present[other_rows])
    return StemPairs(own[left], other[right], 1 / (1 + spaces[entries[left]])).strongest()


def _known(first: Vocabulary, second: Vocabulary, pairs: Sequence[tuple[str, str]]) -> StemPairs:
    sources, targets = (
        pa.array([" ".join(side.language.words(pair[n])) for pair in pairs], pa.large_string())
        for n, side in enumerate((first, second))
    )
    return _listed(first, second, sources, targets)


class _Relatives:
    """Words that begin or end alike tend to share a translation: a compound and its parts, or the forms of a word."""

    def __init__(self, side: Vocabulary) -> None:
        stems, parts = [], []
        lengths = pc.utf8_length(side.stems).to_numpy()
        for size in SPACED_PARTS if side.language.spaced else UNSPACED_PARTS:
            long_enough = np.flatnonzero(side.is_content & (lengths >= size))
            words = side.stems.take(long_enough)
            stems += [long_enough] * 2
            parts += [pc.utf8_slice_codeunits(words, 0, size), pc.utf8_slice_codeunits(words, -size)]
        numbered = pa.concat_arrays(parts).dictionary_encode().indices.to_numpy()
        self.stems, self.parts, _ = StemPairs.counted(np.concatenate(stems), numbered)
        self.rare = np.flatnonzero(side.counts[self.stems] <= RARE)
        self.relatives = np.maximum(np.bincount(self.parts) - 1, 1)

    def hints(self, links: StemPairs) -> StemPairs:
        """For each rare word, the share that a translation has among the links of its relatives."""
        shares = links.weights / (np.bincount(links.first, links.weights)[links.first] + 1)
        link, membership = matches(links.first, self.stems)
        examples, numbers = group(pair_codes(self.parts[membership], links.second[link]))
        sums = np.bincount(numbers, shares[link]).astype(np.float64)
        pooled = StemPairs(self.parts[membership[examples]], links.second[link[examples]], sums)
        pooled = pooled.where(pooled.weights >= LEAST_SHARE * self.relatives[pooled.first])

        member, pair = matches(self.parts[self.rare], pooled.first)
        stems, (parts, translations, weights) = self.stems[self.rare[member]], pooled.where(pair)
        asked, own = matches(pair_codes(stems, translations), pair_codes(links.first, links.second))
        weights[asked] -= shares[own]  # a word is no evidence for itself
        weights /= self.relatives[parts]
        return StemPairs(stems, translations, weights).where(weights >= LEAST_SHARE).strongest()


class Hinter:
    def __init__(self, first: Vocabulary, second: Vocabulary, knowledge: Knowledge) -> None:
        self._relatives = _Relatives(first), _Relatives(second)
        found = [_identical(first, second).scaled(IDENTICAL), find_cognates(first, second).scaled(COGNATE)]
        if knowledge.dictionary:
            found.append(_listed(first, second, *knowledge.dictionary.columns()).scaled(LISTED))
        if knowledge.known_pairs:
            found.append(_known(first, second, knowledge.known_pairs).scaled(KNOWN))
        self.beforehand = StemPairs.joined(*found)

    def after(self, first: np.ndarray, second: np.ndarray) -> StemPairs:
        """The hints once the two stems of each link between content words are known."""
        links = StemPairs.counted(first, second)
        forward, backward = self._relatives[0].hints(links), self._relatives[1].hints(links.reversed()).reversed()
        return StemPairs.joined(self.beforehand, forward.scaled(RELATED), backward.scaled(RELATED))
