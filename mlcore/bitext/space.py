"""The bitext space of one pair of texts, and its candidate points of correspondence."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mlcore.bitext.arrays import Floats, Ints
from mlcore.bitext.matching import Matches
from mlcore.bitext.tokens import Tokens
from mlcore.corpus.arrays import ranges

LETTERS_PER_STEP = 5.0
"""Distances are in steps of about one word."""
NEIGHBOURHOOD = 300
SLAB = 1 << 18
MAX_AMBIGUITY = 8
MOST_POINTS = 4_000_000


@dataclass
class Axis:
    """One text, as the search sees it."""

    types: Ints
    starts: Ints
    steps: Floats
    """Where each token lies, with white space and the width of the script evened out."""
    surprise: Floats
    """-log of the chance of meeting each token's type thereabouts by accident."""

    def __len__(self) -> int:
        return len(self.types)


def make_axis(tokens: Tokens, widths: Floats, shares: Floats) -> Axis:
    """`widths` and `shares` (of all tokens) are by type."""
    types = tokens.types
    steps = np.cumsum(widths[types] / LETTERS_PER_STEP)
    steps -= widths[types] / LETTERS_PER_STEP
    # Words come in bursts. One that is rare in the book but frequent on this page says little about the line.
    surprise = np.empty(len(types), dtype=np.float32)
    for start in range(0, len(types), SLAB):
        slab = types[start : start + SLAB]
        keys = np.sort((slab.astype(np.int64) << 32) + np.arange(len(slab)))
        near = np.searchsorted(keys, keys + NEIGHBOURHOOD) - np.searchsorted(keys, keys - NEIGHBOURHOOD) - 1
        surprise[start + (keys & 0xFFFFFFFF)] = -np.log((near / (2 * NEIGHBOURHOOD) + shares[keys >> 32]) / 2)
    return Axis(types, tokens.starts, steps, surprise)


class Space(NamedTuple):
    x: Axis
    y: Axis


class Windows(NamedTuple):
    """Where to look: for source token `x`, among the target tokens from `low` up to but not including `high`."""

    x: Ints
    low: Ints
    high: Ints


class Points(NamedTuple):
    """Pairs of token indexes, each with the log of the odds that it is no accident."""

    x: Ints
    y: Ints
    weight: Floats


def find_points(space: Space, matches: Matches, windows: Windows, *, ambiguity: int = MAX_AMBIGUITY) -> Points:
    """The matching tokens in the windows that pass the ambiguity filter.

    A match is ambiguous when its window holds many tokens of the same type. Where that leaves too little, as in
    very repetitive text, the least ambiguous are let in until there is a point for every few tokens.
    """
    if not len(windows.x):
        return Points(windows.x, windows.x, np.zeros(0))
    bottom, top = int(windows.low.min()), int(windows.high.max())
    keys = np.sort((space.y.types[bottom:top].astype(np.int64) << 32) + np.arange(bottom, top))

    by_type = np.argsort(space.x.types[windows.x], kind="stable")
    types = space.x.types[windows.x[by_type]]
    first = np.searchsorted(matches.source, types)
    partners = np.searchsorted(matches.source, types, side="right") - first
    window, match = np.repeat(by_type, partners), ranges(first, partners)
    wanted = matches.target[match] << 32
    found = np.searchsorted(keys, wanted + windows.low[window])
    counts = np.searchsorted(keys, wanted + windows.high[window]) - found

    # A type that is common here and rare there would fill a row, as the reverse would a column.
    present = np.flatnonzero(counts > 0)
    rivals = np.maximum(counts[present], np.bincount(found[present])[found[present]])
    order = np.argsort(rivals, kind="stable")
    so_far = np.cumsum(counts[present[order]])
    kept = present[order[((rivals[order] <= ambiguity) | (so_far <= len(windows.x) // 2)) & (so_far <= MOST_POINTS)]]

    x = np.repeat(windows.x[window[kept]], counts[kept])
    y = keys[ranges(found[kept], counts[kept])] & 0xFFFFFFFF
    chance = np.repeat(matches.chance[match[kept]], counts[kept])
    return Points(x, y, np.log(chance) + np.minimum(space.x.surprise[x], space.y.surprise[y]))
