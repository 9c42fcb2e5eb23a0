"""The passes of the search: a coarse one over a whole box, then finer ones around the chains found so far."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from mlcore.bitext.arrays import Ints
from mlcore.bitext.chains import Box, Costs, Path, best_path, in_chains, local_slope
from mlcore.bitext.matching import Matches
from mlcore.bitext.space import Points, Space, Windows, find_points
from mlcore.bitext.tokens import SENTENCE
from mlcore.corpus.arrays import ranges
from mlcore.progress import Progress, silent

COARSE = Costs(reach=600, silence=0.005, looseness=0.8, jump=16, mid_sentence=0, point=2)
BY_SPELLING = Costs(reach=120, silence=0.02, looseness=0.6, jump=16, mid_sentence=3)
BY_LEXICON = Costs(reach=80, silence=0.15, looseness=0.6, jump=14, mid_sentence=12)

COARSE_TOKENS = 1_000_000
SECTION_TOKENS = 20_000
MARGIN = 25
OVERSHOOT = 120
"""How many tokens a chain is followed into the gap beside it, and back from its end."""


def whole(space: Space) -> Box:
    return Box(0, 0, len(space.x) - 1, len(space.y) - 1)


def coarse_path(space: Space, matches: Matches, box: Box) -> Path:
    """Search all of the box, by its least ambiguous matches."""
    x = np.arange(box.left, box.right + 1)
    if len(x) > COARSE_TOKENS:
        x = x[np.isin(space.x.types[x], matches.source)]
        frequency = np.bincount(space.x.types[x])
        x = np.sort(x[np.argsort(frequency[space.x.types[x]], kind="stable")[:COARSE_TOKENS]])
    windows = Windows(x, np.full(len(x), box.bottom), np.full(len(x), box.top + 1))
    return best_path(space, find_points(space, matches, windows), box, 1.0, COARSE)


def refine(space: Space, matches: Matches, path: Path, costs: Costs, progress: Progress = silent) -> Path:
    """Search again, close to the path's chains and in the gaps between them, a section at a time."""
    slope = local_slope(space, path)
    anchored = in_chains(space, path, slope)
    anchored[[0, -1]] = True
    xs, ys = path.x[anchored], path.y[anchored]
    parts: list[list[Any]] = []
    for first, last in sections(space, xs, ys):
        progress("Mapping", first / len(xs))
        x, y = xs[first : last + 1], ys[first : last + 1]
        box = Box(int(x[0]), int(y[0]), int(x[-1]), int(y[-1]))
        found = [
            find_points(space, matches, between_anchors(x, y)),
            find_points(space, matches, corridors(space, x, y, slope), ambiguity=MARGIN),
        ]
        part = best_path(space, Points(*map(np.concatenate, zip(*found, strict=True))), box, slope, costs)
        parts.append([column[1:] if parts else column for column in part])
    return Path(*map(np.concatenate, zip(*parts, strict=True)))


def sections(space: Space, x: Ints, y: Ints) -> Iterator[tuple[int, int]]:
    """Cut a list of anchors where they are densest, which is where a cut is least likely to be wrong."""
    cuts, side = [0], 10
    while x[-1] - x[cuts[-1]] > 1.5 * SECTION_TOKENS:
        first = max(int(np.searchsorted(x, x[cuts[-1]] + SECTION_TOKENS)), side)
        near = np.arange(first, min(first + 500, len(x) - side))
        if not len(near):
            break
        spread = x[near + side] - x[near - side] + y[near + side] - y[near - side]
        cuts.append(int(near[np.argmin(spread + 20 * (space.x.types[x[near]] != SENTENCE))]))
    return pairwise([*cuts, len(x) - 1])


def between_anchors(x: Ints, y: Ints) -> Windows:
    """The search rectangles: for each token, from the anchor before it to the anchor after it, with a margin."""
    tokens = np.arange(x[0], x[-1] + 1)
    before = np.maximum(np.searchsorted(x, tokens) - 1, 0)
    after = np.minimum(np.searchsorted(x, tokens, side="right"), len(x) - 1)
    return Windows(tokens, np.maximum(y[before] - MARGIN, y[0]), np.minimum(y[after] + MARGIN, y[-1]) + 1)


def corridors(space: Space, x: Ints, y: Ints, slope: float) -> Windows:
    """Narrow windows through the wide gaps, where even common words are not too ambiguous.

    One follows the chain on each side into the gap, to find where an omission begins and ends. A third follows
    the gap's own diagonal, in case it is a translation with little to show for it.
    """
    gaps = np.flatnonzero(np.maximum(np.diff(x), np.diff(y)) > MARGIN)
    ends = np.r_[gaps, gaps + 1]
    x_steps, y_steps = space.x.steps, space.y.steps
    across, up = x_steps[x[gaps + 1]] - x_steps[x[gaps]], y_steps[y[gaps + 1]] - y_steps[y[gaps]]
    is_square = (up < 2 * slope * across) & (slope * across < 2 * up)
    square = gaps[is_square]

    origins = np.r_[ends, square]
    slopes = np.r_[np.full(len(ends), slope), up[is_square] / across[is_square]]
    lefts = np.maximum(np.r_[x[gaps] - MARGIN, x[gaps + 1] - OVERSHOOT, x[square]], x[0])
    rights = np.minimum(np.r_[x[gaps] + OVERSHOOT, x[gaps + 1] + MARGIN, x[square + 1]], x[-1])
    margins = np.r_[np.full(len(ends), MARGIN), np.minimum(MARGIN + 2 * np.sqrt(across[is_square]), 200)]

    corridor = np.repeat(np.arange(len(origins)), rights - lefts + 1)
    tokens, origin = ranges(lefts, rights - lefts + 1), origins[corridor]
    middle = np.searchsorted(y_steps, y_steps[y[origin]] + (x_steps[tokens] - x_steps[x[origin]]) * slopes[corridor])
    margin = margins[corridor].astype(np.int64)
    return Windows(tokens, np.clip(middle - margin, y[0], y[-1]), np.clip(middle + margin, y[0], y[-1]) + 1)
