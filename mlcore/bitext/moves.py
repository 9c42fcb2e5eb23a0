"""Find the passages that changed places. Each leaves a gap on both axes, and lies where the two gaps cross."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mlcore.bitext.arrays import Ints
from mlcore.bitext.chains import Box, in_chains, local_slope
from mlcore.bitext.matching import Matches
from mlcore.bitext.runs import Run, split_runs, uncovered
from mlcore.bitext.search import BY_LEXICON, coarse_path, refine, whole
from mlcore.bitext.space import Axis, Space
from mlcore.corpus.arrays import ranges

SMALLEST_MOVE = 15
"""In tokens, as are the other sizes."""
SMALLEST_FAR_MOVE = 200
GAPS_APART = 3
SWAP_DISTANCE = 2
MOST_SWEEPS = 12
FAR_EVIDENCE = 0.3
"""For each token. More places are tried far from the map, so more is asked of what is found there."""
NO_TYPE = np.iinfo(np.int32).max


def with_moved_runs(space: Space, matches: Matches, runs: list[Run]) -> list[Run]:
    runs = runs + best_disjoint(space, list(swapped_runs(space, matches, runs)))
    for _ in range(MOST_SWEEPS):
        if not (found := best_disjoint(space, list(far_runs(space, matches, runs)))):
            break
        runs += found
    return runs


def gaps_between(space: Space, runs: list[Run]) -> tuple[Ints, Ints]:
    """Rows of first and last token, for each axis."""
    return (
        np.array(uncovered([(int(run.x[0]), int(run.x[-1])) for run in runs], len(space.x) - 1)),
        np.array(uncovered([(int(run.y[0]), int(run.y[-1])) for run in runs], len(space.y) - 1)),
    )


def swapped_runs(space: Space, matches: Matches, runs: list[Run]) -> Iterator[Run]:
    """Close to the map. They must fill enough of their box: a sentence that merely recurs has not moved."""
    x_gaps, y_gaps = (gaps.tolist() for gaps in gaps_between(space, runs))
    for i, (left, right) in enumerate(x_gaps):
        for j in range(max(i - GAPS_APART, 0), min(i + GAPS_APART + 1, len(y_gaps))):
            bottom, top = y_gaps[j]
            if i == j or min(right - left, top - bottom) < SMALLEST_MOVE:
                continue
            found = runs_in(space, matches, Box(left, bottom, right, top))
            if sum(run.x[-1] - run.x[0] + run.y[-1] - run.y[0] for run in found) > max(right - left, top - bottom):
                distance = max(y_gaps[i][0] - top, bottom - y_gaps[i][1])
                for run in found:
                    yield run._replace(displaced=bool(distance > SWAP_DISTANCE * (run.y[-1] - run.y[0])))


def far_runs(space: Space, matches: Matches, runs: list[Run]) -> Iterator[Run]:
    """Anywhere, as when chapters are sorted by title. One path through all that is left shows which gaps to try."""
    x_gaps, y_gaps = (gaps[gaps[:, 1] - gaps[:, 0] >= SMALLEST_FAR_MOVE] for gaps in gaps_between(space, runs))
    if not len(x_gaps) or not len(y_gaps):
        return
    rest = Space(only(space.x, x_gaps), only(space.y, y_gaps))
    path = coarse_path(rest, matches, whole(rest))
    chained = in_chains(rest, path, local_slope(rest, path))
    chained[[0, -1]] = False
    columns, rows = np.searchsorted(x_gaps[:, 1], path.x[chained]), np.searchsorted(y_gaps[:, 1], path.y[chained])
    for i, j in sorted(set(zip(columns.tolist(), rows.tolist(), strict=True))):
        (left, right), (bottom, top) = x_gaps[i].tolist(), y_gaps[j].tolist()
        for run in runs_in(space, matches, Box(left, bottom, right, top)):
            if run.gain / FAR_EVIDENCE > run.x[-1] - run.x[0] >= SMALLEST_FAR_MOVE:
                yield run._replace(displaced=True)


def only(axis: Axis, spans: Ints) -> Axis:
    """The axis with nothing to match outside the spans."""
    types, kept = np.full_like(axis.types, NO_TYPE), ranges(spans[:, 0], spans[:, 1] - spans[:, 0])
    types[kept] = axis.types[kept]
    return replace(axis, types=types)


def runs_in(space: Space, matches: Matches, box: Box) -> list[Run]:
    path = coarse_path(space, matches, box)
    if not in_chains(space, path, local_slope(space, path)).any():
        return []
    return [run for run in split_runs(refine(space, matches, path, BY_LEXICON)) if run.gain > 2 * BY_LEXICON.jump]


def best_disjoint(space: Space, runs: list[Run]) -> list[Run]:
    accepted: list[Run] = []
    taken_x, taken_y = np.zeros(len(space.x), dtype=bool), np.zeros(len(space.y), dtype=bool)
    for run in sorted(runs, key=lambda run: -run.gain):
        columns, rows = taken_x[run.x[0] : run.x[-1]], taken_y[run.y[0] : run.y[-1]]
        if not columns.any() and not rows.any():
            columns[:] = rows[:] = True
            accepted.append(run)
    return accepted
