"""Longer expressions that the term base does not list, inside which a term does not need its own translation."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import regex

from mlcore.consistency.matching import Tokens
from mlcore.consistency.prose import TOUCHED
from mlcore.languages import Language
from mlcore.records import Segment, Span

CAPITALISED_BEFORE, CAPITALISED_AFTER = regex.compile(r"(?r)\p{Lu}\p{Ll}+ $"), regex.compile(r" \p{Lu}\p{Ll}+")
LEAST_SEGMENTS = 500
"""In a shorter text, any word may happen to stand only beside one other."""
LEAST_CONTEXTS, MOST_USES, BOUND_SHARE = 3, 50, 0.9


def is_copied(segment: Segment, span: Span) -> bool:
    """Whether the translation keeps the name or code that the term is in: "Patient Safety Survey", `file_name`."""
    (start, end), source = span, segment.source
    if "_" in source[start:end] and source[start:end] in segment.target:
        return True
    if source.endswith(TOUCHED, 0, start) and source[start - len(TOUCHED) : end] in segment.target:
        return True  # what seemed to touch a placeholder was its name: %stable
    if not source[start].isupper() or source.strip() == segment.target.strip():
        return False
    before, after = CAPITALISED_BEFORE.search(source, 0, start), CAPITALISED_AFTER.match(source, end)
    names = [source[before.start() : end]] if before else []
    return any(name in segment.target for name in (*names, *([source[start : after.end()]] if after else [])))


class Compounds:
    """Finds those like "hay fever": a noun that the text has only beside one word, in several different sentences."""

    def __init__(self, language: Language, tokens: Tokens) -> None:
        self.language, self.tokens = language, tokens
        self._segments_of = cache(self._find_segments)

    def around(self, place: int, span: Span) -> list[Sequence[int]]:
        """For each compound that a one-word term of a segment is part of, all the segments that have it."""
        first, stop = self.tokens.starts[place : place + 2].tolist()
        whole = first + np.flatnonzero((self.tokens.spans[first:stop] == span).all(axis=1))
        if len(self.tokens.starts) <= LEAST_SEGMENTS or not len(whole):
            return []
        at, numbers = int(whole[0]), self.tokens.numbers
        beside = [step for step in (-1, 1) if first <= at + step < stop]
        return list(
            filter(None, (self._segments_of(int(numbers[at]), int(numbers[at + step]), step) for step in beside))
        )

    def _find_segments(self, word: int, neighbour: int, step: int) -> Sequence[int]:
        numbers, key = self.tokens.numbers, self.tokens.words[neighbour]
        places = np.flatnonzero(numbers == neighbour)
        bound = places[numbers.take(places - step, mode="clip") == word]
        contexts = np.unique(numbers.take(bound + step, mode="clip"))
        if len(contexts) < LEAST_CONTEXTS or len(bound) < BOUND_SHARE * len(places) or len(bound) > MOST_USES:
            return ()
        if not key.isalpha() or self.language.part_of_speech(key) not in ("", "noun"):
            return ()
        return (self.tokens.starts.searchsorted(bound, "right") - 1).tolist()
