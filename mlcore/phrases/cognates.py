"""Finds words of the two sides that sound alike, whatever their script: Resektion, resection and резекция."""

import numpy as np
from rapidfuzz import fuzz, process

from mlcore.corpus.arrays import group, matches, ranges, starts_of
from mlcore.languages.keys import sound_key
from mlcore.phrases.vocabulary import RARE, StemPairs, Vocabulary

GRAM = 4
LEAST_LIKENESS = 0.7
MAX_SHARERS = 8
"""An opening that more words of one segment have tells nothing, and would pair each with each."""


class _Sounds:
    """How one side's content words sound, and the runs of letters that they have in each segment."""

    def __init__(self, side: Vocabulary) -> None:
        stems = zip(side.stems.to_pylist(), side.is_content.tolist(), strict=True)
        self.sounds = np.array([sound_key(stem) if is_content else "" for stem, is_content in stems], object)
        self._lengths = np.fromiter(map(len, self.sounds), np.int64)
        self._letters = np.frombuffer("".join(self.sounds).encode("ascii"), np.uint8)
        self._starts = starts_of(self._lengths)
        positions = np.flatnonzero((self._lengths >= GRAM)[side.tokens])
        self.segments, self._stems = side.starts.searchsorted(positions, "right") - 1, side.tokens[positions]
        self.is_rare = (side.counts <= RARE)[self._stems]

    def grams(self, chosen: np.ndarray, *, openings: bool) -> tuple[np.ndarray, np.ndarray]:
        """Rows of a token's stem, and a code of its segment with its first run of letters, or with each of its runs."""
        stems = self._stems[chosen]
        counts = np.ones(len(stems), np.int64) if openings else self._lengths[stems] - GRAM + 1
        codes, places = np.repeat(self.segments[chosen], counts), ranges(self._starts[stems], counts)
        for offset in range(GRAM):
            codes = codes << 8 | self._letters[places + offset]
        return np.repeat(stems, counts), codes


def _sharing_letters(rare: _Sounds, other: _Sounds) -> StemPairs:
    """Rare words that hold the opening of a word on the other side of their segment."""
    stems, codes = rare.grams(rare.is_rare, openings=False)
    others, openings = other.grams(np.isin(other.segments, rare.segments[rare.is_rare]), openings=True)
    sharers = group(openings)[1]
    telling = np.bincount(sharers)[sharers] <= MAX_SHARERS
    left, right = matches(codes, openings[telling])
    return StemPairs.counted(stems[left], others[telling][right])


def find_cognates(first: Vocabulary, second: Vocabulary) -> StemPairs:
    """Pairs in which one word sounds like the other or like a part of it, with a weight of 1 if exactly so."""
    own, other = _Sounds(first), _Sounds(second)
    pairs = StemPairs.joined(_sharing_letters(own, other), _sharing_letters(other, own).reversed()).strongest()
    scores = process.cpdist(own.sounds[pairs.first], other.sounds[pairs.second], scorer=fuzz.partial_ratio)
    likeness = scores.ravel() / 100
    return pairs._replace(weights=likeness**4).where(likeness >= LEAST_LIKENESS)
