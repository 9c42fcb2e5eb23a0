"""A sentence as the pieces that are linked to those of its translation: words, and the parts of compounds."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from mlcore.consistency.inflection import LONGEST_WORD
from mlcore.consistency.matching import Tokens
from mlcore.consistency.prose import GAP, without_access_key
from mlcore.languages import Language
from mlcore.languages.keys import sound_key
from mlcore.records import Span

CONTENT, FUNCTION, MARK = range(3)
MOST_PIECES = 150
"""A longer segment has none."""
SHORTEST_PART, LONGEST_JOINT = 4, 2
COMMON_WORD = 1e-6
BETWEEN_HYPHENS = regex.compile(r"[^-]+")


class Piece(NamedTuple):
    number: int
    """Of its stem."""
    kind: int
    key: str
    sound: str
    start: int
    end: int
    """Of the whole word, which a hyphen ends."""
    has_capital: bool
    """Inside its sentence."""


class Pieces:
    """One language of a batch. A segment is cut when it is asked for."""

    def __init__(self, language: Language, tokens: Tokens, texts: Sequence[str]) -> None:
        self.language, self.tokens, self.texts = language, tokens, texts
        self._numbers: dict[str, int] = {}
        words = (tokens.words[number] for number in np.unique(tokens.numbers).tolist()) if language.compounds else ()
        self._known = {part for word in words for part in word.split("-") if len(part) <= LONGEST_WORD}
        self._known -= language.function_words
        self._known |= set(map(language.stem, self._known))
        self._described = cache(self._describe)

    def of_term(self, term: str) -> list[Piece]:
        return self._cut(term, self.language.spans(term))

    def of_segment(self, place: int) -> list[Piece]:
        first, stop = self.tokens.starts[place : place + 2]
        spans = self.tokens.spans[first:stop].tolist() if stop - first <= MOST_PIECES else []
        return self._cut(self.texts[place], spans)

    def _cut(self, text: str, spans: Sequence[Span]) -> list[Piece]:
        pieces: list[Piece] = []
        for start, end in spans:
            if text[start] in (" ", GAP):
                continue
            is_joined = "-" in text[start:end]
            for first, last in (
                [m.span() for m in BETWEEN_HYPHENS.finditer(text, start, end)] if is_joined else [(start, end)]
            ):
                has_capital = bool(pieces) and text[first].isupper() and pieces[-1].key not in ".!?"
                described = self._described(text[first:last][:LONGEST_WORD])
                pieces += [Piece(*each, first, last, has_capital) for each in described]
        return pieces if len(pieces) <= MOST_PIECES else []

    def _describe(self, written: str) -> list[tuple[int, int, str, str]]:
        language, key = self.language, self.language.key(without_access_key(written))
        kind = MARK if not any(map(str.isalnum, key)) else FUNCTION if key in language.function_words else CONTENT
        if kind != CONTENT:
            return [(self._number(key), kind, key, "")]
        stems = {part: language.stem(part) for part in self._parts(key)}
        return [(self._number(stem), kind, part, sound_key(stem)) for part, stem in stems.items()]

    def _number(self, stem: str) -> int:
        return self._numbers.setdefault(stem, len(self._numbers))

    def _parts(self, word: str) -> list[str]:
        """A compound is cut where one side is a word of the text, and the other is a word."""
        places = range(SHORTEST_PART, len(word) - SHORTEST_PART + 1) if self._known else range(0)
        for at in places:
            if word[at:] in self._known and self._is_first_part(word[:at]):
                return [*self._parts(word[:at]), word[at:]]
        for at in reversed(places):
            if word[:at] in self._known and self.language.frequency(word[at:]) > COMMON_WORD:
                return [*self._parts(word[:at]), word[at:]]
        return [word]

    def _is_first_part(self, start: str) -> bool:
        stems = (start[: len(start) - cut] for cut in range(LONGEST_JOINT + 1) if len(start) - cut >= SHORTEST_PART)
        return any(stem in self._known or self.language.frequency(stem) > COMMON_WORD for stem in stems)
