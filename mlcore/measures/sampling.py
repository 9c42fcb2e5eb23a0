"""Seeded random samples, and what they tell of their populations."""

import hashlib
import heapq
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np
from scipy.special import betaincinv, gammaln

T = TypeVar("T")
TAIL = 0.025


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def draw_sample(population: Iterable[T], size: int, seed: object, name: Callable[[T], object] = str) -> list[T]:
    """A simple random sample, in random order; all of a population that is no larger than `size`.

    Each member's lot is a hash of the seed and its name, so the sample depends neither on the order of the
    population nor on the version of a random generator, and the population is never held in memory.
    """
    return heapq.nsmallest(size, population, key=lambda each: hashlib.sha256(f"{seed}\0{name(each)}".encode()).digest())


def _log_choose(n: int, k: np.ndarray | int) -> np.ndarray:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def _fewest_in_population(hits: int, size: int, population: int) -> int:
    """The least number of hits in the population that makes this many in the sample plausible."""

    def is_plausible(marked: int) -> bool:
        found = np.arange(max(hits, size - (population - marked)), min(size, marked) + 1)
        ways = _log_choose(marked, found) + _log_choose(population - marked, size - found)
        return bool(np.exp(ways - _log_choose(population, size)).sum() > TAIL)

    return hits + bisect_left(range(hits, population - size + hits + 1), True, key=is_plausible)


def estimate_share(hits: int, size: int, population: int | None = None) -> Estimate | None:
    """The exact interval, which covers the true share at least 95% of the time whatever that share is.

    It is Clopper and Pearson's or, for a sample from a population of known size, its hypergeometric form.
    Wilson's interval is narrower but falls short near 0 and 1, just where a lexicon's precision lies.
    """
    if not 0 <= hits <= size <= (size if population is None else population):
        raise ValueError("A sample has no more hits than members, and no more members than its population.")
    if not size:
        return None

    def lowest(count: int) -> float:
        if population is not None:
            return _fewest_in_population(count, size, population) / population
        return float(betaincinv(count, size - count + 1, TAIL)) if count else 0.0

    share = hits / size
    # A share of the sample need not be a possible share of the population, and may fall just outside.
    return Estimate(share, min(share, lowest(hits)), max(share, 1 - lowest(size - hits)))


def difference(first: Estimate, second: Estimate) -> Estimate:
    """first - second, for independent samples, by squaring and adding the distances to their limits."""
    value = first.value - second.value
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - below, value + above)


def paired_difference(gained: int, lost: int, size: int) -> Estimate | None:
    """The change in a share when the same items are asked twice.

    Bonett and Price's interval: Wald's, after adding one item that was gained and one that was lost.
    """
    if not size:
        return None
    up, down = (gained + 1) / (size + 2), (lost + 1) / (size + 2)
    margin = 1.96 * math.sqrt((up + down - (up - down) ** 2) / (size + 2))
    return Estimate((gained - lost) / size, max(-1, up - down - margin), min(1, up - down + margin))
