"""The stored corpus, read-only: each side's tokens with their index, and the word links between the sides."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import numpy as np

from mlcore.corpus.arrays import Strings, distinct, load
from mlcore.languages import Language
from mlcore.records import Span

Reading = tuple[int, ...]
"""A phrase as a sequence of word numbers. Another tokeniser, or another context, may give it another."""

MAX_PHRASE_CHARACTERS = 300
MAX_READINGS = 32


class Text:
    """One side of the corpus.

    `tokens` holds the word numbers of all segments end to end, and segment n is `tokens[starts[n]:starts[n + 1]]`.
    `words` has each number's key, in sorted order. `spans` and `roles` run beside `tokens`: the offsets in
    `texts[n]`, and the flags of `mlcore.languages.shape`.
    """

    def __init__(self, folder: Path, language: Language) -> None:
        self.language = language
        self.words = Strings(folder, "words")
        self.texts = Strings(folder, "texts")
        self.tokens = load(folder, "tokens")
        self.starts = load(folder, "starts")
        self.spans = load(folder, "spans")
        self.roles = load(folder, "roles")
        self._postings = load(folder, "postings")
        self._posting_starts = load(folder, "posting_starts")
        self._bigrams = load(folder, "bigrams")
        self.readings = lru_cache(maxsize=4096)(_Reader(self.words, self._bigrams, language).readings)
        self._word_numbers: dict[frozenset[str], list[int]] = {}

    def __len__(self) -> int:
        return len(self.starts) - 1

    def word_numbers(self, keys: frozenset[str]) -> list[int]:
        """The numbers of those of a language's listed words that the corpus has."""
        if keys not in self._word_numbers:
            self._word_numbers[keys] = [number for key in keys if (number := self.words.find(key)) is not None]
        return self._word_numbers[keys]

    @property
    def word_counts(self) -> np.ndarray:
        return np.diff(self._posting_starts)

    def sentence(self, segment: int) -> np.ndarray:
        return self.tokens[self.starts[segment] : self.starts[segment + 1]]

    def segments_at(self, positions: np.ndarray) -> np.ndarray:
        return self.starts.searchsorted(positions, "right") - 1

    def anchor(self, reading: Reading) -> tuple[np.ndarray, int]:
        """The positions of a reading's rarest word, and that word's place in the reading."""
        bounds = [self._posting_starts[word : word + 2].tolist() for word in reading]
        place = min(range(len(reading)), key=lambda n: bounds[n][1] - bounds[n][0])
        return self._postings[bounds[place][0] : bounds[place][1]], place

    def verified(self, reading: Reading, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those of the positions at which the whole reading stands within one segment, and their segments."""
        if len(reading) > 1:
            positions = positions[(positions >= 0) & (positions <= len(self.tokens) - len(reading))]
            for place, word in enumerate(reading):
                positions = positions[self.tokens[positions + place] == word]
        segments = self.segments_at(positions)
        whole = positions + len(reading) <= self.starts[segments + 1]
        return positions[whole], segments[whole]

    def occurrences(self, phrase: str, limit: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Where a phrase begins and ends in `tokens`. With a limit, a sample spread over the corpus."""
        begins, ends = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
        for reading in self.readings(phrase):
            anchors, place = self.anchor(reading)
            if limit and len(reading) == 1:
                anchors = anchors[:: max(1, len(anchors) // limit)]
            positions, _ = self.verified(reading, anchors.astype(np.int64) - place)
            begins.append(positions)
            ends.append(positions + len(reading))
        begin, end = np.concatenate(begins), np.concatenate(ends)
        order = np.argsort(begin, kind="stable")
        if limit and len(order) > limit:
            order = order[np.arange(limit) * len(order) // limit]
        return begin[order], end[order]

    def positions_of(self, choices: list[list[int]]) -> np.ndarray:
        """Where a phrase begins whose words may each be any of several numbers."""
        postings = [[self.anchor((word,))[0] for word in words] for words in choices]
        place = min(range(len(choices)), key=lambda n: sum(map(len, postings[n])))
        positions = np.concatenate(postings[place]).astype(np.int64) - place
        positions = positions[(positions >= 0) & (positions <= len(self.tokens) - len(choices))]
        for place, words in enumerate(choices):
            positions = positions[(self.tokens[positions + place, None] == words).any(axis=1)]
        return positions[positions + len(choices) <= self.starts[self.segments_at(positions) + 1]]

    def segments_with(self, phrase: str) -> np.ndarray:
        return distinct(self.segments_at(self.occurrences(phrase)[0]))

    def places(self, segment: int, readings: tuple[Reading, ...]) -> list[Span]:
        """The token ranges, counted within the segment, at which any of the readings stands."""
        sentence, found = tuple(self.sentence(segment).tolist()), []
        for reading in readings:
            at = -1
            for _ in range(sentence.count(reading[0])):
                at = sentence.index(reading[0], at + 1)
                if sentence[at : at + len(reading)] == reading:
                    found.append((at, at + len(reading)))
        return sorted(found)

    def character_spans(self, segment: int, places: list[Span]) -> list[Span]:
        """Sorted token ranges as offsets in the segment's text, none empty and none overlapping."""
        first, spans = int(self.starts[segment]), list[Span]()
        for begin, end in places:
            start, stop = self.spans.item(first + begin, 0), self.spans.item(first + end - 1, 1)
            if spans and start < spans[-1][1]:
                spans[-1] = (spans[-1][0], max(stop, spans[-1][1]))
            elif stop > start:
                spans.append((start, stop))
        return spans


class _Reader:
    """Cuts a key into the corpus's own words, so that a search need not know how the corpus was tokenised."""

    def __init__(self, words: Strings, bigrams: np.ndarray, language: Language) -> None:
        self.words, self.bigrams, self.language = words, bigrams.data, language

    def readings(self, phrase: str) -> tuple[Reading, ...]:
        if len(phrase) > MAX_PHRASE_CHARACTERS:
            return ()
        key = self.language.key(phrase)
        reaching: dict[int, list[Reading]] = {0: [()]}
        for start in range(len(key)):
            if not reaching.get(start):
                continue
            for end, word in self._words_at(key, start + (key[start] == " ")):
                longer = [
                    (*before, word) for before in reaching[start] if not before or self._follows(before[-1], word)
                ]
                reaching[end] = (reaching.get(end, []) + longer)[:MAX_READINGS]
        return tuple(reading for reading in reaching.get(len(key), ()) if reading)

    def _words_at(self, key: str, start: int) -> Iterator[tuple[int, int]]:
        low = 0
        for end in range(start + 1, len(key) + 1):
            if self.language.spaced and key[end - 1 : end + 1].isalnum() and end < len(key):
                continue
            low = bisect_left(self.words, key[start:end], low)
            if low == len(self.words) or not self.words[low].startswith(key[start:end]):
                return
            if len(self.words[low]) == end - start:
                yield end, low

    def _follows(self, first: int, second: int) -> bool:
        code = first << 32 | second
        index = bisect_left(self.bigrams, code)
        return index < len(self.bigrams) and self.bigrams[index] == code


class Links:
    """Word links as rows of (source place, target place); segment n has `links[starts[n]:starts[n + 1]]`."""

    def __init__(self, folder: Path) -> None:
        self.links = load(folder, "links")
        self.starts = load(folder, "starts")

    def __getitem__(self, segment: int) -> np.ndarray:
        return self.links[self.starts[segment] : self.starts[segment + 1]]
