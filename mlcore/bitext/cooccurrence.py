"""Count the word pairs that meet in a band around a bitext map, and rank them by log-likelihood ratio."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from mlcore.bitext.arrays import Floats, Ints, rank_in_group
from mlcore.compiled import compiled
from mlcore.progress import Progress, silent

MOST_CANDIDATES = 24
"""For each source word. It keeps memory in proportion to the vocabulary."""
BATCH_PAIRS = 1 << 20


class Band(NamedTuple):
    """Two runs of word types. Source token i is expected at target token `middle[i]`, and co-occurs with those
    from `low[i]` up to but not including `high[i]`."""

    source: Ints
    target: Ints
    middle: Ints
    low: Ints
    high: Ints

    def narrowed(self, radius: int) -> "Band":
        low, high = np.maximum(self.low, self.middle - radius), np.minimum(self.high, self.middle + radius + 1)
        return self._replace(low=low, high=high)


def join_bands(bands: Sequence[Band]) -> Band:
    shifts = np.cumsum([0, *(len(band.target) for band in bands)]).tolist()
    shifted = [
        (band.source, band.target, band.middle + shift, band.low + shift, band.high + shift)
        for band, shift in zip(bands, shifts, strict=False)
    ]
    return Band(*(np.concatenate(column, dtype=np.int32) for column in zip(*shifted, strict=True)))


class Postings(NamedTuple):
    """The tokens of type t are `tokens[firsts[t]:firsts[t + 1]]`, in order."""

    tokens: Ints
    firsts: Ints


def postings(types: Ints) -> Postings:
    keys = np.sort((types.astype(np.int64) << 32) + np.arange(len(types)))
    return Postings(keys.astype(np.int32), np.r_[0, np.cumsum(np.bincount(types))])


class Candidates(NamedTuple):
    """The pairs of types that are worth trying to link."""

    source: Ints
    target: Ints
    cooccurrences: Ints
    likelihood_ratio: Floats
    census: Ints
    """How many pairs co-occur n times, for each n, counting those that were not worth trying."""


@compiled()
def _count(word, tokens, firsts, target, low, high, scratch, found):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
    """Fill `found` with (source, target, count) from source type `word` on, until it could overflow.

    A token counts once toward a pair, so that a count is the most links that the pair could get.
    """
    size, slot, used_source, used_target = 0, scratch[0], scratch[1], scratch[2]
    while word < len(firsts) - 1 and size + len(slot) <= found.shape[1]:
        begin = size
        for k in range(firsts[word], firsts[word + 1]):
            i = tokens[k]
            for j in range(low[i], high[i]):
                other = target[j]
                if slot[other] < 0:
                    slot[other] = size
                    found[0, size], found[1, size], found[2, size] = word, other, 0
                    size += 1
                elif used_source[other] == i or used_target[other] >= j:
                    continue
                found[2, slot[other]] += 1
                used_source[other], used_target[other] = i, j
        for k in range(begin, size):
            slot[found[1, k]] = -1
        word += 1
    return word, size


def count_batches(band: Band, index: Postings) -> Iterator[Ints]:
    types = int(band.target.max()) + 1
    scratch = np.full((3, types), -1, dtype=np.int32)
    found, word = np.empty((3, BATCH_PAIRS + types), dtype=np.int32), 0
    while word < len(index.firsts) - 1:
        word, size = _count(word, index.tokens, index.firsts, band.target, band.low, band.high, scratch, found)
        yield found[:, :size]


def log_likelihood_ratio(both: Floats, row: Floats, column: Floats, total: float) -> Floats:
    """Dunning's G² for two-by-two tables given by one cell and their margins."""

    def term(count: Floats | float) -> Floats:
        return count * np.log(np.maximum(count, 1))

    cells = term(both) + term(row - both) + term(column - both) + term(total - row - column + both)
    return 2 * (cells - term(row) - term(total - row) - term(column) - term(total - column) + term(total))


def find_candidates(band: Band, index: Postings, *, at_least: int = 1, progress: Progress = silent) -> Candidates:
    """Each source word's most strongly associated target words, of those that it meets `at_least` so often."""
    rows, columns = np.zeros(len(index.firsts) - 1), np.zeros(band.target.max() + 1)
    census = np.zeros(np.diff(index.firsts).max() + 1, dtype=np.int64)
    for source, target, count in count_batches(band, index):
        progress("Counting co-occurrences", 0.2 * source.max(initial=0) / len(rows))
        rows += np.bincount(source, count, len(rows))
        columns += np.bincount(target, count, len(columns))
        census += np.bincount(count, minlength=len(census))
    total, parts = rows.sum(), []
    for batch in count_batches(band, index):
        progress("Counting co-occurrences", 0.2 + 0.8 * batch[0].max(initial=0) / len(rows))
        source, target, count = batch
        # G² has no sign, so pairs that avoid each other must be dropped.
        source, target, count = batch[:, (count >= at_least) & (count * total >= rows[source] * columns[target])]
        ratio = log_likelihood_ratio(count.astype(float), rows[source], columns[target], total)
        order = np.argsort(source + 1 / (2 + np.abs(ratio)), kind="stable")
        order = order[rank_in_group(source[order]) < MOST_CANDIDATES]
        parts.append((source[order], target[order], count[order], ratio[order]))
    source, target, count, ratio = map(np.concatenate, zip(*parts, strict=True))
    return Candidates(source, target, count, ratio, census)
