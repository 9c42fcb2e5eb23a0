"""Tell the line breaks that an author meant from those that wrapping put in."""

import re

import numpy as np

from mlcore.bitext.arrays import Ints
from mlcore.languages import Language

LINE_BREAK = re.compile("\r\n|[\n\r\f\v\x85\u2028\u2029]")
FIRST_WORD = re.compile(r"\s*[!-~À-ɏЀ-ӿ]*")
BREAK_INSIDE_UNSPACED = re.compile(r"(?<=[^\x00-\x7f])[\r\n]+[ \t]*|(?<=\S)[\r\n]+[ \t]*(?=[^\x00-\x7f])")
WRAP_WIDTHS = range(20, 201)
FULL_LINE = 0.6
"""A line was wrapped if it would pass this share of the text's width with the next word added."""


def line_starts(text: str) -> Ints:
    return np.array([0, *(match.end() for match in LINE_BREAK.finditer(text))], dtype=np.int64)


def paragraph_starts(text: str) -> Ints:
    """Offsets of the lines that do not merely continue a wrapped line."""
    starts = line_starts(text)
    lengths = np.diff(starts) - 1
    filled = lengths[lengths > 1]
    width = int(np.percentile(filled, 90)) if len(filled) else 0
    if width not in WRAP_WIDTHS or np.mean(filled > 0.75 * width) < 0.35:
        return starts
    meant = lengths < FULL_LINE * width
    for line in np.flatnonzero(meant & (lengths > 1)):
        start = int(starts[line + 1])
        if word := FIRST_WORD.match(text, start, start + width):
            meant[line] = lengths[line] + len(word.group()) < FULL_LINE * width
    return starts[np.r_[True, meant | (lengths > 1.5 * width)]]


def join_broken_words(text: str, paragraphs: Ints) -> tuple[str, Ints]:
    """Take the wrapping out of a text written without spaces. Also gives each kept character's old offset."""
    kept = np.ones(len(text), dtype=bool)
    meant = set(paragraphs.tolist())

    def close(match: re.Match[str]) -> str:
        if match.start() + len(match.group().rstrip(" \t")) in meant:
            return match.group()
        kept[match.start() : match.end()] = False
        return ""

    return BREAK_INSIDE_UNSPACED.sub(close, text), np.flatnonzero(kept)


def unwrap(passage: str, language: Language) -> str:
    """The passage on one line."""
    if not language.spaced:
        passage = BREAK_INSIDE_UNSPACED.sub("", passage)
    return " ".join(passage.split())
