"""Competitive linking, with the two link rates re-estimated until the links settle (Melamed's Method B)."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mlcore.bitext.arrays import Floats, Ints
from mlcore.bitext.cooccurrence import Band, Candidates, Postings, find_candidates, postings
from mlcore.compiled import compiled
from mlcore.progress import Progress, part_of, silent

MOST_ROUNDS = 12
SETTLED = 0.0001
"""The share of links that may still move in the last round."""
NEAR = 2
COGNATE_FAVOUR = 3


class Rates(NamedTuple):
    """The chance that two co-occurring words are linked."""

    true: float
    """λ+, when they are translations."""
    false: float
    """λ-, when they are not."""

    @property
    def link_score(self) -> float:
        return math.log(self.true / self.false)

    def score(self, links: Ints, cooccurrences: Ints) -> Floats:
        """The log of the odds that pairs with these counts are translations."""
        return links * self.link_score + (cooccurrences - links) * math.log((1 - self.true) / (1 - self.false))


class Linked(NamedTuple):
    """The pairs of types that are more likely translations than not."""

    source: Ints
    target: Ints
    links: Ints
    cooccurrences: Ints
    rates: Rates
    rounds: int


@compiled()
def _link(sources, targets, tokens, firsts, ends, others, other_firsts, middle, low, high, partner, taken, links):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
    """Link the free tokens of each pair in turn: first those close to the map, then the rest.

    `tokens[firsts[t]:ends[t]]` shrinks to the source tokens of type t that are still free.
    """
    for pair in range(len(sources)):
        word, other = sources[pair], targets[pair]
        for sweep in range(2):
            free, start, stop = firsts[word], other_firsts[other], other_firsts[other + 1]
            for k in range(firsts[word], ends[word]):
                i = tokens[k]
                at, end = start, stop
                while at < end:
                    half = (at + end) >> 1
                    if others[half] < low[i]:
                        at = half + 1
                    else:
                        end = half
                nearest, distance = -1, (NEAR + 1 if sweep == 0 else 1 << 30)
                while at < stop and others[at] < high[i]:
                    j = others[at]
                    if not taken[j] and abs(j - middle[i]) < distance:
                        nearest, distance = j, abs(j - middle[i])
                    at += 1
                if nearest >= 0:
                    partner[i], taken[nearest] = nearest, True
                    links[pair] += 1
                else:
                    tokens[free] = i
                    free += 1
            ends[word] = free


def link_once(band: Band, indexes: tuple[Postings, Postings], sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """Link pairs of types in the order given. Returns each pair's links and each source token's partner, or -1."""
    (tokens, firsts), others = indexes
    links, partner = np.zeros(len(sources), dtype=np.int64), np.full(len(band.source), -1, dtype=np.int32)
    taken = np.zeros(len(band.target), dtype=bool)
    _link(
        sources, targets, tokens.copy(), firsts, firsts[1:].copy(), *others,
        band.middle, band.low, band.high, partner, taken, links,
    )  # fmt: skip
    return links, partner


def fit_rates(links: Ints, cooccurrences: Ints, census: Ints) -> Rates:
    """The rates under which a mixture of two binomials best explains the counts. See `Candidates` for `census`."""
    linked = links > 0
    groups, sizes = np.unique((links[linked] << 32) + cooccurrences[linked], return_counts=True)
    unlinked = census - np.bincount(cooccurrences[linked], minlength=len(census))
    seen = np.flatnonzero(unlinked)
    k, n = np.r_[groups >> 32, np.zeros(len(seen))], np.r_[groups & 0xFFFFFFFF, seen]
    sizes = np.r_[sizes, unlinked[seen]]
    overall = min(max(float((k @ sizes) / max(n @ sizes, 1)), 1e-6), 0.5)

    def rates_at(a: float, b: float) -> Rates:
        return Rates(overall + (1 - overall) / (1 + math.exp(-a)), overall / (1 + math.exp(-b)))

    def likelihood(place: tuple[float, float]) -> float:
        true, false = rates_at(*place)
        share = (overall - false) / (true - false)
        if_true = math.log(share) + k * math.log(true) + (n - k) * math.log(1 - true)
        if_false = math.log(1 - share) + k * math.log(false) + (n - k) * math.log(1 - false)
        return float(np.logaddexp(if_true, if_false) @ sizes)

    # The surface has one broad peak with small bumps, so the climb starts with long strides.
    here, stride = (1.0, -3.0), 2.0
    while stride > 0.01:
        around = [(here[0] + i * stride, here[1] + j * stride) for i, j in ((0, 0), (1, 0), (-1, 0), (0, 1), (0, -1))]
        best = max((place for place in around if abs(place[0]) <= 5 and abs(place[1]) <= 9), key=likelihood)
        here, stride = best, stride / 2 if best == here else stride
    return rates_at(*here)


def link_words(
    band: Band,
    *,
    likeness: Callable[[Ints, Ints], Floats] | None = None,
    rounds: int = MOST_ROUNDS,
    at_least: int = 1,
    progress: Progress = silent,
) -> Linked:
    """`likeness` gives pairs of types 0 to 1 for how alike they look. Those that do choose their links early."""
    indexes = postings(band.source), postings(band.target)
    pairs: Candidates = find_candidates(band, indexes[0], at_least=at_least, progress=part_of(progress, 0, 0.5))
    favour = 1 + COGNATE_FAVOUR * (likeness(pairs.source, pairs.target) if likeness else np.zeros(len(pairs.source)))
    order = np.argsort(-pairs.likelihood_ratio * favour, kind="stable")
    source, target, count = pairs.source[order], pairs.target[order], pairs.cooccurrences[order]
    before: Ints = np.zeros(len(source), dtype=np.int64)
    for done in range(1, rounds + 1):
        progress("Linking words", 1 - 0.5 / done)
        links, _ = link_once(band, indexes, source, target)
        links = np.minimum(links, count)
        rates = fit_rates(links, count, pairs.census)
        moved = np.abs(links - before).sum()
        score = rates.score(links, count)
        favour = favour[order]
        order = np.argsort(-score * favour, kind="stable")[: np.count_nonzero(score > 0)]
        source, target, count, before = source[order], target[order], count[order], links[order]
        if moved <= SETTLED * links.sum():
            break
    return Linked(source, target, before, count, rates, done)
