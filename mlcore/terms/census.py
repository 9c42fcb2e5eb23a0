"""Counts every term of one side of a corpus, a shard at a time.

Only the terms that recur are held in memory together. Those seen once, which are most, stay in their shard's file.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from mlcore.corpus.arrays import load, look_up, save, starts_of
from mlcore.phrases.buckets import bucket_starts, load_share, shares_for
from mlcore.terms.abbreviations import spelled_out
from mlcore.terms.counts import TERM, Everyday, added_up, count_terms
from mlcore.terms.passages import Passage
from mlcore.terms.phrases import Phrases
from mlcore.terms.termhood import Termhood, complete

ROWS_ADDED_AT_ONCE = 400_000


class Census:
    """Shard n has the segments from `cuts[n]` to `cuts[n + 1]`. A term has one number, whichever shard it is met in."""

    def __init__(
        self,
        passage: Passage,
        cuts: list[int],
        folder: Path,
        everyday: Everyday | None,
        report: Callable[[], None],
        *,
        lenient: bool,
    ) -> None:
        self.passage, self.cuts = passage, cuts
        self._folders = [folder / str(shard) for shard in range(len(cuts) - 1)]
        sizes = []
        for shard in range(len(self._folders)):
            report()
            sizes.append(self._count(shard, everyday, lenient))
        shares = shares_for(sum(sizes), ROWS_ADDED_AT_ONCE)
        # A text of one shard has room for all its terms, and may be so short that few recur.
        least = 2 if len(sizes) > 1 else 0
        self.common = np.concatenate(
            [added_up(np.concatenate(load_share(self._folders, "rows", n, shares)), least) for n in range(shares)]
        )
        """The rows of the terms with the lowest numbers."""
        complete(self.common, passage)
        self._firsts = starts_of([len(self.common), *sizes])[1:]
        hashes = self.common["hash"].copy()
        for folder, first in zip(self._folders, self._firsts, strict=False):
            places = look_up(hashes, load(folder, "rows")["hash"])
            save(folder, numbers=np.where(places < 0, first + np.arange(len(places)), places).astype(np.int32))

    def _count(self, shard: int, everyday: Everyday | None, lenient: bool) -> int:
        phrases = Phrases.of(self.passage.part(*self.cuts[shard : shard + 2]), lenient=lenient)
        definitions, folder = spelled_out(phrases), self._folders[shard]
        rows = count_terms(phrases, definitions, self.passage, self.cuts[shard], everyday)
        folder.mkdir(parents=True)
        save(folder, rows=rows, **{"rows-buckets": bucket_starts(phrases.hashes)}, definitions=definitions)
        save(folder, uses=np.stack([phrases.begins, phrases.ends, phrases.terms]))
        return len(rows)

    def origin(self, shard: int) -> int:
        """The position of a shard's first token."""
        return int(self.passage.starts[self.cuts[shard]])

    def phrases(self, shard: int) -> Phrases:
        return Phrases(self.passage.part(*self.cuts[shard : shard + 2]), *load(self._folders[shard], "uses"))

    def numbers(self, shard: int) -> np.ndarray:
        """Of each term of a shard's phrases."""
        return load(self._folders[shard], "numbers")

    def definitions(self, shard: int) -> np.ndarray:
        return load(self._folders[shard], "definitions")

    def termhood(self, numbers: np.ndarray) -> Termhood:
        rows, shards = np.empty(len(numbers), TERM), self._firsts.searchsorted(numbers, "right") - 1
        for shard in np.flatnonzero(np.bincount(shards + 1)) - 1:
            here = np.flatnonzero(shards == shard)
            stored, first = (self.common, 0) if shard < 0 else (load(self._folders[shard], "rows"), self._firsts[shard])
            rows[here] = stored.take(numbers[here] - first)
        return Termhood(rows, self.passage)
