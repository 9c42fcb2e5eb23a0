"""Choose among candidate points globally, and recognise the chains in the choice."""

import math
from typing import NamedTuple

import numpy as np

from mlcore.bitext.arrays import Flags, Floats, Ints
from mlcore.bitext.space import Points, Space
from mlcore.bitext.tokens import MARKS
from mlcore.compiled import compiled

CHAIN_SIZE = 6
MAX_DISPERSAL = 4.0
"""In steps, for a chain of neighbouring words. A long, sparse chain may stray further."""
MAX_ANGLE_DEVIATION = 0.25
MOST_PREDECESSORS = 250
"""In each strip. Only a text that repeats itself word after word has more within reach."""


class Costs(NamedTuple):
    """What a path pays, in the log odds that points earn."""

    reach: float
    """The furthest that it goes from point to point without a jump, in steps."""
    silence: float
    """For each step without a point."""
    looseness: float
    """How far it may stray from the slope at unit cost, per square root of a step."""
    jump: float
    """For leaving a passage out, whatever its length."""
    mid_sentence: float
    """Added for each end of a jump that is not at the start of a sentence."""
    point: float = 0.5


class Box(NamedTuple):
    """A rectangle of token indexes, its corners included."""

    left: int
    bottom: int
    right: int
    top: int


class Path(NamedTuple):
    """Points that rise from one corner of a box to the other."""

    x: Ints
    y: Ints
    jumped: Flags
    """Whether each point was reached by leaving text out."""
    gain: Floats
    """What each point earned, less the cost of reaching it."""


@compiled()
def _score_paths(x, y, row, weight, toll, costs, score, back, jumped, tree, best_in, latest, earlier):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
    """Find the best path to each point. A Fenwick `tree` over rows gives the best point to jump from, and lists
    (`latest`, `earlier`) by horizontal strip give the points within reach."""
    reach, silence, looseness, point_cost = costs[0], costs[1], costs[2], costs[3]
    strip_height = reach / 4
    for p in range(len(x)):
        best, came_from, by_jump = (0.0 if p == 0 else -1e30), -1, True
        node = row[p] + 1
        while node > 0:
            if tree[node] - toll[p] > best:
                best, came_from = tree[node] - toll[p], best_in[node]
            node -= node & -node
        own_strip = int(y[p] / strip_height)
        for strip in range(own_strip, own_strip - 5, -1):
            q = latest[strip] if strip >= 0 else -1
            for _ in range(MOST_PREDECESSORS):
                if q < 0 or x[p] - x[q] > reach:
                    break
                if score[q] > best and x[q] < x[p] and y[q] < y[p]:
                    across, up = x[p] - x[q], y[p] - y[q]
                    length = (across + up) / 2
                    spread = 0.5 + looseness * math.sqrt(length) + 0.03 * length
                    value = score[q] - point_cost - silence * length - abs(up - across) / spread
                    if value > best:
                        value -= math.log(2 * spread)
                        if value > best:
                            best, came_from, by_jump = value, q, False
                q = earlier[q]
        score[p], back[p], jumped[p] = best + weight[p], came_from, by_jump
        earlier[p], latest[own_strip] = latest[own_strip], p
        node = row[p] + 1
        while node < len(tree) and score[p] - toll[p] > tree[node]:
            tree[node], best_in[node] = score[p] - toll[p], p
            node += node & -node


def best_path(space: Space, points: Points, box: Box, slope: float, costs: Costs) -> Path:
    """The rising path through the box whose points earn most, less what it pays for straying and for jumps."""
    useful = (points.weight > costs.point) & (points.x >= box.left) & (points.x <= box.right)
    useful &= (points.y >= box.bottom) & (points.y <= box.top)
    cells = np.r_[(box.left << 32) + box.bottom, (box.right << 32) + box.top, (points.x << 32 | points.y)[useful]]
    cells, first = np.unique(cells, return_index=True)
    x, y, weight = cells >> 32, cells & 0xFFFFFFFF, np.r_[0.0, 0.0, points.weight[useful]][first]

    unlike_a_start = (np.minimum(space.x.types[x], MARKS) + np.minimum(space.y.types[y], MARKS)) / (2 * MARKS)
    toll = costs.jump / 2 + costs.mid_sentence * unlike_a_start
    across = (space.x.steps[x] - space.x.steps[box.left]) * math.sqrt(slope)
    up = (space.y.steps[y] - space.y.steps[box.bottom]) / math.sqrt(slope)

    count, rows = len(x), box.top - box.bottom + 2
    score, back, jumped = np.empty(count), np.empty(count, dtype=np.int64), np.empty(count, dtype=bool)
    _score_paths(
        across, up, y - box.bottom, weight, toll, np.array([costs.reach, costs.silence, costs.looseness, costs.point]),
        score, back, jumped, np.full(rows, -1e30), np.empty(rows, dtype=np.int64),
        np.full(int(4 * up[-1] / costs.reach) + 2, -1), np.empty(count, dtype=np.int64),
    )  # fmt: skip
    trail = [count - 1]
    while trail[-1] > 0:
        trail.append(back.item(trail[-1]))
    chosen = np.array(trail[::-1])
    return Path(x[chosen], y[chosen], jumped[chosen], np.diff(score[chosen], prepend=0))


def in_chains(space: Space, path: Path, slope: float) -> Flags:
    """Which points belong to a chain: consecutive points close to a line that has about the bitext's slope."""
    members = np.zeros(len(path.x), dtype=bool)
    count = len(path.x) - CHAIN_SIZE + 1
    if count < 1:
        return members
    x, y = space.x.steps[path.x] * slope, space.y.steps[path.y]
    xs = [x[i : i + count] for i in range(CHAIN_SIZE)]
    ys = [y[i : i + count] for i in range(CHAIN_SIZE)]
    mean_x, mean_y = sum(xs) / CHAIN_SIZE, sum(ys) / CHAIN_SIZE
    xx = sum((column - mean_x) ** 2 for column in xs) / CHAIN_SIZE
    yy = sum((column - mean_y) ** 2 for column in ys) / CHAIN_SIZE
    xy = sum((a - mean_x) * (b - mean_y) for a, b in zip(xs, ys, strict=True)) / CHAIN_SIZE
    angle = np.arctan2(2 * xy, xx - yy) / 2
    dispersal = np.sqrt(np.maximum((xx + yy) / 2 - np.hypot((xx - yy) / 2, xy), 0))
    accepted = np.abs(angle - math.pi / 4) <= MAX_ANGLE_DEVIATION
    accepted &= dispersal <= MAX_DISPERSAL + 0.3 * np.sqrt(xs[-1] - xs[0])
    for i in range(1, CHAIN_SIZE):
        accepted &= ~path.jumped[i : i + count]
    for i in range(CHAIN_SIZE):
        members[i : i + count] |= accepted
    return members


def local_slope(space: Space, path: Path) -> float:
    """The slope of the path where it does not jump, so that omissions do not distort it."""
    walked = ~path.jumped[1:]
    across, up = np.diff(space.x.steps[path.x])[walked].sum(), np.diff(space.y.steps[path.y])[walked].sum()
    return float(np.clip((up + 100) / (across + 100), 0.5, 2))
