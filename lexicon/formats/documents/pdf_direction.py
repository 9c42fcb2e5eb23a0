"""Putting a printed line of Arabic or Hebrew into reading order. A PDF stores where letters are, not their order."""

import re
import unicodedata
from bisect import bisect_left
from itertools import accumulate, pairwise
from typing import NamedTuple

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f4\u0620-\u064a\u066e-\u06d3\u0750-\u077f\ufb1d-\ufdff\ufe70-\ufefc]")
# Over one letter for each glyph: R and L for the two directions, D for a digit, and anything else as it is.
RUN_FROM_THE_LEFT = re.compile(r"L(?:[^R]*L)?(?:[-. ]?D+(?:[.,]D+)*)?|D+(?:[.,:/]D+)*(?:-?L(?:[^R]*L)?)?")
RUN_FROM_THE_RIGHT = re.compile(r"R(?:[^L]*R)?")
WORD_GAP, SURE_GAP = 0.12, 0.3
"""The share of the type size that parts words where the text has a space, and where it has none."""


class Glyph(NamedTuple):
    text: str
    left: float
    right: float


def in_reading_order(glyphs: list[Glyph], size: float) -> str:
    words = accumulate(glyph.text.isspace() for glyph in glyphs)
    letters = [
        (glyph, word)
        for glyph, word in zip(glyphs, words, strict=True)
        if not glyph.text.isspace() and not unicodedata.combining(glyph.text)
    ]
    # The two letters of the ligature lam-alef may share one place, and lam is read first.
    letters.sort(key=lambda letter: (round(letter[0].left + letter[0].right, 1), letter[0].text == "ل"))
    texts, rights = [glyph.text for glyph, _ in letters], [glyph.right for glyph, _ in letters]
    for mark in (glyph for glyph in glyphs if letters and unicodedata.combining(glyph.text)):
        texts[min(bisect_left(rights, (mark.left + mark.right) / 2), len(texts) - 1)] += mark.text
    shown = texts[:1]
    for ((first, word), (second, next_word)), text in zip(pairwise(letters), texts[1:], strict=True):
        is_gap = second.left - first.right > (WORD_GAP if word != next_word else SURE_GAP) * size
        shown += [" ", text] if is_gap else [text]
    kinds = "".join(_kind(text[0]) for text in shown)
    is_from_the_right = 3 * kinds.count("R") > kinds.count("L")
    for run in (RUN_FROM_THE_LEFT if is_from_the_right else RUN_FROM_THE_RIGHT).finditer(kinds):
        shown[run.start() : run.end()] = shown[run.start() : run.end()][::-1]
    return "".join(shown[::-1] if is_from_the_right else shown)


def _kind(character: str) -> str:
    if RIGHT_TO_LEFT.match(character):
        return "R"
    return "D" if character.isdigit() else "L" if character.isalpha() else character
