"""From a path to a map: the stretches between omissions, blocks that changed places, and sentence-sized cuts."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import ratio

from mlcore.bitext.arrays import Ints
from mlcore.bitext.chains import Box, Path, in_chains, local_slope
from mlcore.bitext.maps import BitextMap
from mlcore.bitext.matching import Matches
from mlcore.bitext.search import BY_LEXICON, coarse_path, refine
from mlcore.bitext.space import Space
from mlcore.bitext.tokens import PAUSE, SENTENCE

FREE_RENDERING = 80
"""A jump over no more tokens than this on either side, and about as many on both, is a loose translation."""
SMALLEST_MOVE = 15
GAPS_APART = 3
SWAP_DISTANCE = 2
LONG_BLOCK = 100
SAME_TEXT = 97
"""The similarity, in per cent, from which a block counts as untranslated."""


class Run(NamedTuple):
    """A stretch of a path with nothing left out."""

    x: Ints
    y: Ints
    gain: float
    displaced: bool = False
    """Whether it moved so far that a rectangle around it and what it crosses would hide the map between."""


def split_runs(path: Path) -> list[Run]:
    across, up = np.diff(path.x), np.diff(path.y)
    shorter, longer = np.minimum(across, up), np.maximum(across, up)
    breaks = np.flatnonzero(path.jumped[1:] & ((longer > FREE_RENDERING) | (longer > 2 * shorter))) + 1
    return [
        Run(path.x[start:end], path.y[start:end], float(path.gain[start + 1 : end].sum()))
        for start, end in pairwise([0, *breaks.tolist(), len(path.x)])
        if end - start > 1
    ]


def moved_runs(space: Space, matches: Matches, runs: list[Run]) -> list[Run]:
    """A block that changed places leaves a gap on each axis. Search where such gaps cross, close to the map."""
    x_gaps = uncovered([(int(run.x[0]), int(run.x[-1])) for run in runs], len(space.x) - 1)
    y_gaps = uncovered([(int(run.y[0]), int(run.y[-1])) for run in runs], len(space.y) - 1)
    found = []
    for i, (left, right) in enumerate(x_gaps):
        for j in range(max(i - GAPS_APART, 0), min(i + GAPS_APART + 1, len(y_gaps))):
            bottom, top = y_gaps[j]
            if i != j and min(right - left, top - bottom) >= SMALLEST_MOVE:
                distance = max(y_gaps[i][0] - top, bottom - y_gaps[i][1])
                found += [
                    run._replace(displaced=bool(distance > SWAP_DISTANCE * (run.y[-1] - run.y[0])))
                    for run in runs_in(space, matches, Box(left, bottom, right, top))
                ]
    accepted: list[Run] = []
    taken_x, taken_y = np.zeros(len(space.x), dtype=bool), np.zeros(len(space.y), dtype=bool)
    for run in sorted(found, key=lambda run: -run.gain):
        columns, rows = taken_x[run.x[0] : run.x[-1]], taken_y[run.y[0] : run.y[-1]]
        if not columns.any() and not rows.any():
            columns[:] = rows[:] = True
            accepted.append(run)
    return accepted


def runs_in(space: Space, matches: Matches, box: Box) -> list[Run]:
    """The box's runs, if they fill enough of it. A sentence that merely recurs elsewhere has not moved."""
    path = coarse_path(space, matches, box)
    if not in_chains(space, path, local_slope(space, path)).any():
        return []
    runs = [run for run in split_runs(refine(space, matches, path, BY_LEXICON)) if run.gain > 2 * BY_LEXICON.jump]
    filled = sum(run.x[-1] - run.x[0] + run.y[-1] - run.y[0] for run in runs)
    return runs if filled > max(box.right - box.left, box.top - box.bottom) else []


def uncovered(spans: list[tuple[int, int]], length: int) -> list[tuple[int, int]]:
    """What lies before, between and after spans that do not overlap."""
    edges = [0, *(edge for span in sorted(spans) for edge in span), length]
    return list(zip(edges[::2], edges[1::2], strict=True))


def cuts(space: Space, run: Run) -> Ints:
    """The points at which both texts start a sentence, and further ones where that would leave a long block."""
    mark = np.maximum(space.x.types[run.x], space.y.types[run.y])
    chosen = mark == SENTENCE
    chosen[[0, -1]] = True

    def divide(first: int, last: int) -> Iterator[int]:
        if last - first < 2 or run.x[last] - run.x[first] <= LONG_BLOCK:
            return
        inner = np.arange(first + 1, last)
        off_centre = np.abs((run.x[inner] - run.x[first]) / (run.x[last] - run.x[first]) - 0.5)
        best = int(np.argmin(off_centre + 0.4 * (mark[inner] > PAUSE)))
        if mark[inner[best]] <= PAUSE or run.x[last] - run.x[first] > 1.5 * LONG_BLOCK:
            yield from (first + 1 + best, *divide(first, first + 1 + best), *divide(first + 1 + best, last))

    ends = np.flatnonzero(chosen)
    for block in np.flatnonzero(np.diff(run.x[ends]) > LONG_BLOCK):
        chosen[list(divide(ends[block], ends[block + 1]))] = True
    return np.flatnonzero(chosen)


def assemble(source_text: str, target_text: str, space: Space, runs: list[Run]) -> BitextMap:
    lengths = len(source_text), len(target_text)
    runs = sorted(runs, key=lambda run: run.x[0])
    lines = [np.column_stack([space.x.starts[run.x], space.y.starts[run.y]]) for run in runs]
    in_place = [line for line, run in zip(lines, runs, strict=True) if not run.displaced]
    points = np.concatenate([[(0, 0)], *in_place, [lengths]], dtype=np.int32)
    corners = [line[cuts(space, run)] for line, run in zip(lines, runs, strict=True)]
    boxes = np.concatenate([np.zeros((0, 4), np.int32), *(np.hstack([at[:-1], at[1:]]) for at in corners)])
    boxes = boxes[(boxes[:, 2:] > boxes[:, :2]).all(axis=1)]
    same = np.array(
        [is_copy(source_text[left:right], target_text[bottom:top]) for left, bottom, right, top in boxes.tolist()],
        dtype=bool,
    )
    gaps = [
        (side, start, end)
        for side, text in enumerate((source_text, target_text))
        for start, end in uncovered([(int(line[0, side]), int(line[-1, side])) for line in lines], len(text))
        if text[start:end].strip()
    ]
    distinct = np.r_[True, np.diff(points, axis=0).any(axis=1)]
    return BitextMap(points[distinct], boxes[~same], boxes[same], np.array(gaps, dtype=np.int64).reshape(-1, 3))


def is_copy(source: str, target: str) -> bool:
    return ratio("".join(source.split()), "".join(target.split()), score_cutoff=SAME_TEXT) > 0
