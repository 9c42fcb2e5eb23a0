"""Matching predicates: which word types of two languages may be translations of each other."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from mlcore.bitext.arrays import Floats, Ints, rank_in_group
from mlcore.bitext.tokens import MARKS, PAUSE, SENTENCE, Vocabulary
from mlcore.languages.keys import sound_key

Match = tuple[int, int, float]
"""A source type, a target type, and the chance that the rarer is rendered by the other where it occurs."""
Predicate = Callable[[Vocabulary, Vocabulary], Iterable[Match]]

MIN_LCSR = 0.7
SHORTEST_COGNATE = 4
LARGEST_BLOCK = 1000
MOST_PARTNERS = 6
PUNCTUATION_ALIKE = str.maketrans("。、«»“”„「」『』‘’—–", '.,"""""""""' + "''--")
MARK_MATCHES = ((SENTENCE, SENTENCE, 0.9), (SENTENCE, PAUSE, 0.3), (PAUSE, SENTENCE, 0.3), (PAUSE, PAUSE, 0.4))


class Matches(NamedTuple):
    """Matching pairs of types, sorted by source type."""

    source: Ints
    target: Ints
    chance: Floats

    @classmethod
    def of(cls, matches: Iterable[Match]) -> "Matches":
        table = np.array([*MARK_MATCHES, *matches])
        return cls(table[:, 0].astype(np.int64), table[:, 1].astype(np.int64), table[:, 2]).best()

    def union(self, other: "Matches") -> "Matches":
        return Matches._make(np.r_[ours, theirs] for ours, theirs in zip(self, other, strict=True)).best()

    def best(self) -> "Matches":
        """Each pair once, and only the likeliest few partners of each source type."""
        order = np.lexsort((-self.chance, self.source))
        _, first = np.unique((self.source[order] << 32) + self.target[order], return_index=True)
        order = order[np.sort(first)]
        order = order[rank_in_group(self.source[order]) < MOST_PARTNERS]
        return Matches(self.source[order], self.target[order], self.chance[order])


def content_words(vocabulary: Vocabulary) -> Iterator[tuple[int, str]]:
    """The types that are not on the language's stop list."""
    stop_list = vocabulary.language.function_words
    return ((i, word) for i, word in enumerate(vocabulary.words) if i >= MARKS and word not in stop_list)


def identical_strings(source: Vocabulary, target: Vocabulary) -> Iterator[Match]:
    """Names, numbers, code and punctuation. A word on both stop lists matches only by accident."""
    targets = defaultdict(list)
    for word, j in target.ids.items():
        targets[word.translate(PUNCTUATION_ALIKE)].append(j)
    for i, word in content_words(source):
        for j in targets.get(word.translate(PUNCTUATION_ALIKE), ()):
            yield i, j, 0.8 if any(map(str.isalnum, word)) else 0.5


def cognates(source: Vocabulary, target: Vocabulary) -> Iterator[Match]:
    """Words whose longest common subsequence is most of the longer one (LCSR)."""
    sides = [
        [(i, sound_key(word)) for i, word in content_words(side) if len(word) >= SHORTEST_COGNATE and word[0].isalpha()]
        for side in (source, target)
    ]
    return cognates_by_prefix(sides[0], sides[1], 2)


def cognates_by_prefix(sources: list[tuple[int, str]], targets: list[tuple[int, str]], prefix: int) -> Iterator[Match]:
    """Only words that begin alike are compared, and the more words, the longer the beginning: the work stays linear."""
    blocks: dict[str, tuple[list[tuple[int, str]], list[tuple[int, str]]]] = defaultdict(lambda: ([], []))
    for side, words in enumerate((sources, targets)):
        for entry in words:
            blocks[entry[1][:prefix]][side].append(entry)
    for left, right in blocks.values():
        if not left or not right:
            continue
        if len(left) * len(right) > LARGEST_BLOCK**2:
            if prefix < 30:
                yield from cognates_by_prefix(left, right, prefix + 1)
            continue
        ratios = cdist([w for _, w in left], [w for _, w in right], scorer=LCSseq.normalized_similarity)
        best = ratios.max(axis=1, keepdims=True)
        rows, columns = np.nonzero((ratios > MIN_LCSR) & (ratios > best - 0.1))
        few = rank_in_group(rows) < MOST_PARTNERS
        for row, column in zip(rows[few].tolist(), columns[few].tolist(), strict=True):
            yield left[row][0], right[column][0], 0.6 * float(ratios[row, column]) ** 2


def listed_in(lexicon: Iterable[tuple[str, str]]) -> Predicate:
    """The predicate for a seed lexicon. Entries of several words are of no use to it."""

    def listed(source: Vocabulary, target: Vocabulary) -> Iterator[Match]:
        for source_term, target_term in lexicon:
            if (i := source.ids.get(source.language.key(source_term))) and (
                j := target.ids.get(target.language.key(target_term))
            ):
                yield i, j, 0.4

    return listed


DEFAULT_PREDICATES: tuple[Predicate, ...] = (identical_strings, cognates)
