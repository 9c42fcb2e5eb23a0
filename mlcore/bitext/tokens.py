"""Texts as arrays of word types, with a mark wherever a sentence may start."""

import re
import unicodedata
from array import array
from collections.abc import Iterator
from enum import IntFlag
from itertools import chain
from typing import NamedTuple

import numpy as np

from mlcore.bitext.arrays import Flags, Floats, Ints
from mlcore.bitext.layout import join_broken_words, paragraph_starts
from mlcore.languages import Language
from mlcore.progress import Progress, silent

SENTENCE, PAUSE = 0, 1
"""Types of the two marks: a sentence starts here; one may start here (a capital, or the word after a colon)."""
MARKS = 2
PIECE_LENGTH = 10_000
PIECE_END = re.compile(r"[\s。、，]")
WIDE_CHARACTER = 2.3
"""A Chinese, Japanese or Korean character says about as much as this many letters."""


class Shape(IntFlag):
    STOP = 1
    WIDE_STOP = 2
    COLON = 4
    CLOSER = 8
    QUOTE = 16
    CAPITAL = 32
    LOWER = 64
    INITIAL = 128


PUNCTUATION_SHAPES = {
    character: shape
    for characters, shape in (
        (".!?…؟।", Shape.STOP),
        ("。！？．｡", Shape.STOP | Shape.WIDE_STOP),
        (":;：；", Shape.COLON),
        (")]）」』,、", Shape.CLOSER),
        ("\"'”’“»«", Shape.QUOTE),
    )
    for character in characters
}


def shape_of(spelling: str) -> int:
    first = spelling[0]
    if first.isupper():
        return Shape.CAPITAL | (Shape.INITIAL if len(spelling) <= 2 and spelling.istitle() else 0)
    return Shape.LOWER if first.islower() else 0 if first.isalnum() else PUNCTUATION_SHAPES.get(spelling[-1], 0)


def width_of(word: str) -> float:
    if word.isascii():
        return len(word) + 1
    return 1 + sum(WIDE_CHARACTER if unicodedata.east_asian_width(letter) == "W" else 1 for letter in word)


class Tokens(NamedTuple):
    """One text. It begins and ends with a sentence mark."""

    types: Ints
    starts: Ints


class Vocabulary:
    """Numbers the words of one language, by term key, as its texts are read."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.words = [""] * MARKS
        self.ids: dict[str, int] = {}
        self._spellings: dict[str, int] = {}
        """Each spelling's type, shifted left by a byte that holds its shape."""

    def _code(self, spelling: str) -> int:
        word = self.language.key(spelling) or spelling
        if word not in self.ids:
            self.ids[word] = len(self.words)
            self.words.append(word)
        self._spellings[spelling] = code = self.ids[word] << 8 | int(shape_of(spelling))
        return code

    def widths(self) -> Floats:
        """How much room each type takes, in letters."""
        return np.array([width_of(word) for word in self.words])

    def types_of(self, segment: str) -> list[int]:
        known = self._spellings.get
        spellings = [segment[start:end] for start, end in self.language.spans(segment)]
        return [(known(spelling) or self._code(spelling)) >> 8 for spelling in spellings]

    def read(self, text: str, progress: Progress = silent) -> Tokens:
        paragraphs = paragraph_starts(text)
        joined, offsets = (text, None) if self.language.spaced else join_broken_words(text, paragraphs)
        codes, bounds, known = array("q"), array("i"), self._spellings.get
        for offset, piece in pieces(joined):
            progress("Reading the text", offset / len(joined))
            spans = self.language.spans(piece)
            codes.extend([known(piece[start:end]) or self._code(piece[start:end]) for start, end in spans])
            bounds.frombytes((np.fromiter(chain.from_iterable(spans), np.int32) + offset).tobytes())
        coded, at, ends = np.asarray(codes), np.asarray(bounds)[::2], np.asarray(bounds)[1::2]
        sentence, pause = sentence_starts(coded.astype(np.uint8), at > np.r_[0, ends][:-1])
        at = at if offsets is None else offsets[at]
        firsts = np.searchsorted(at, paragraphs)
        sentence[firsts[firsts < len(at)]] = True
        marked = np.flatnonzero(sentence | pause)
        types = np.insert((coded >> 8).astype(np.int32), marked, np.where(sentence[marked], SENTENCE, PAUSE))
        at = np.insert(at, marked, at[marked])
        return Tokens(np.append(types, np.int32(SENTENCE)), np.append(at, len(text)).astype(np.int32))


def pieces(text: str) -> Iterator[tuple[int, str]]:
    """Stretches small enough to tokenise at once, cut between words."""
    start = 0
    while start < len(text):
        found = PIECE_END.search(text, start + PIECE_LENGTH, start + PIECE_LENGTH + 1000)
        end = found.end() if found else start + PIECE_LENGTH + 1000
        yield start, text[start:end]
        start = end


def sentence_starts(shapes: Ints, after_space: Flags) -> tuple[Flags, Flags]:
    """Which tokens start a sentence, and which only may."""

    def has(shape: Shape) -> Flags:
        return shapes & int(shape) > 0

    def after(flags: Flags) -> Flags:
        return np.r_[False, flags][:-1]

    trailing = has(Shape.STOP | Shape.CLOSER) | (has(Shape.QUOTE) & ~after_space)
    stop, wide_stop = has(Shape.STOP), has(Shape.WIDE_STOP)
    for _ in range(2):
        stop, wide_stop = stop | (trailing & after(stop)), wide_stop | (trailing & after(wide_stop))
    stopped = ~trailing & (after(wide_stop) | (after(stop) & after_space))
    doubtful = ~after(wide_stop) & (has(Shape.LOWER) | after(after(has(Shape.INITIAL))))
    return stopped & ~doubtful, stopped | after(has(Shape.COLON)) | (has(Shape.CAPITAL) & after_space)
