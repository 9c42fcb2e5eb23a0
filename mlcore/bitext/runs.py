"""From a path to a map: the stretches between omissions, and their sentence-sized cuts."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.fuzz import ratio

from mlcore.bitext.arrays import Ints
from mlcore.bitext.chains import Path
from mlcore.bitext.maps import BitextMap
from mlcore.bitext.space import Space
from mlcore.bitext.tokens import PAUSE, SENTENCE

FREE_RENDERING = 80
"""A jump over no more tokens than this on either side, and about as many on both, is a loose translation."""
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


def evidence(runs: list[Run]) -> float:
    """The log of the odds that the runs are no accident."""
    return sum(run.gain for run in runs)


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
