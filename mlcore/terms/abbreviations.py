"""Abbreviations, and the full forms that a text gives for them: "full form (FF)" or "FF (full form)"."""

from collections import Counter

import numpy as np
from rapidfuzz.distance import LCSseq

from mlcore.corpus.arrays import look_up
from mlcore.languages.keys import letters_key
from mlcore.terms.phrases import Phrases

LONGEST = 12
MAX_BRACKETS = 50_000


def abbreviates(short: str, full: str) -> bool:
    """Whether the letters of `short` stand in `full` in their order, beginning with its first."""
    if len(short) > LONGEST or " " in short or short[1:].islower():
        return False
    short, letters = letters_key(short.removesuffix("s")), letters_key(full)
    if not 1 < len(short) < 0.7 * len(letters) or short[0] != letters[0]:
        return False
    # A long phrase has most letters somewhere, so its words must have given their initials, all but one in four.
    initials = "".join(word[0] for word in full.casefold().split() if len(word) > 4)
    given = LCSseq.similarity(short, initials)
    return LCSseq.similarity(short, letters) == len(short) and given >= len(initials) - len(initials) // 4


def spelled_out(phrases: Phrases) -> np.ndarray:
    """Rows of an abbreviation's use and the use beside it that spells it out."""
    passage = phrases.passage
    opening, closing = passage.among(frozenset("(")), passage.among(frozenset(")"))
    quotes = passage.among(frozenset("\"'«»“”„「」‘"))
    quoted = np.roll(opening, 1) & quotes
    bracketed = phrases.before(opening | quoted) & phrases.after(closing | (np.roll(closing, -1) & quotes))
    inner = np.flatnonzero(bracketed)[:MAX_BRACKETS]
    outer = np.flatnonzero(phrases.after(opening))[::-1]  # the shortest first
    places = look_up(phrases.begins[inner] - 1 - quoted[phrases.begins[inner] - 1], phrases.ends[outer])
    outer, inner = outer[places >= 0], inner[places[places >= 0]]
    found: dict[int, tuple[int, int]] = {}
    for before, within, first, second in zip(
        outer.tolist(), inner.tolist(), phrases.written(outer), phrases.written(inner), strict=True
    ):
        if abbreviates(second, first):
            found.setdefault(within, (within, before))
        elif abbreviates(first, second):
            found.setdefault(within, (before, within))
    return np.array(list(found.values()), np.int64).reshape(-1, 2)


def full_forms(phrases: Phrases, definitions: np.ndarray) -> np.ndarray:
    """For each term, the hash of the one that it most often stands for, or 0."""
    hashes = np.zeros(len(phrases), np.uint64)
    for (short, full), _ in reversed(Counter(map(tuple, phrases.terms[definitions].tolist())).most_common()):
        hashes[short] = phrases.hashes[full]
    return hashes
