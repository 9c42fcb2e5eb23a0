"""The induced lexicon: scored word pairs, their plateaus, and the recall at each cut-off."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mlcore.bitext.arrays import Floats, evenly
from mlcore.bitext.linking import Rates
from mlcore.errors import InputError

FORMAT_VERSION = 1
METADATA_KEY = b"termloom.induced_lexicon"
DEFAULT_PLATEAU = 3
"""The cut-off that favours precision."""
PLOTTED_PLATEAUS = 5
TIE_BREAK = 0.001
"""Scores on one plateau differ by less than this."""


class WordPair(NamedTuple):
    source: str
    target: str
    score: float
    """The log of the odds that the words are translations."""
    links: int
    cooccurrences: int
    plateau: int
    """The highest plateau that the score reaches; 0 below the first."""
    source_frequency: int
    target_frequency: int


SCHEMA = pa.schema(zip(WordPair._fields, [pa.string(), pa.string(), pa.float64(), *[pa.int64()] * 5], strict=True))


@dataclass(frozen=True)
class InducedLexicon:
    entries: list[WordPair]
    """Best first."""
    rates: Rates
    source_types: int
    """Distinct words in the bitext."""
    target_types: int
    source_tokens: int
    """Running words in the bitext."""
    target_tokens: int
    rounds: int

    def plateau_score(self, plateau: int) -> float:
        """The score of a pair that was linked in every one of `plateau` co-occurrences."""
        return plateau * self.rates.link_score

    @cached_property
    def _scores(self) -> Floats:
        return np.array([entry.score for entry in self.entries])

    @cached_property
    def _recalls(self) -> Floats:
        """The recall of the first n entries, for n from 0."""
        sources, targets, covered = set(), set(), [0]
        for entry in self.entries:
            sources.add(entry.source)
            targets.add(entry.target)
            covered.append(len(sources) + len(targets))
        return np.array(covered) / max(self.source_types + self.target_types, 1)

    def count_at(self, score: float) -> int:
        """How many entries score at least this."""
        return int(np.searchsorted(-self._scores, 1e-9 - score, side="right"))

    def recall_at(self, score: float) -> float:
        """The share of the bitext's distinct words, both languages pooled, in the entries that score at least this."""
        return float(self._recalls[self.count_at(score)])

    def score_for_recall(self, recall: float) -> float:
        """The highest cut-off that reaches this recall, or the one that keeps everything if none does."""
        if not self.entries:
            return 0.0
        return self.entries[min(int(np.searchsorted(self._recalls[1:], recall)), len(self.entries) - 1)].score

    def curve(self, max_points: int = 400) -> dict[str, Any]:
        """The plateau plot as JSON values: `points` of [rank, score, recall], and the first few `plateaus`."""
        # The two ends of each run of equal scores draw the whole curve; the longest runs matter most.
        firsts = np.flatnonzero(np.diff(self._scores, prepend=np.inf) < -TIE_BREAK)
        sizes = np.diff(firsts, append=len(self.entries))
        longest = np.argsort(-sizes, kind="stable")[: max_points // 4]
        spread = evenly(len(self.entries), max_points - 2 * len(longest))
        shown = np.unique(np.r_[firsts[longest], firsts[longest] + sizes[longest] - 1, spread]).tolist()
        scores = [self.entries[i].score for i in shown]
        cutoffs = {plateau: self.plateau_score(plateau) for plateau in range(1, PLOTTED_PLATEAUS + 1)}
        return {
            "entries": len(self.entries),
            "points": [[i + 1, score, self.recall_at(score)] for i, score in zip(shown, scores, strict=True)],
            "plateaus": [
                {"plateau": plateau, "score": score, "entries": self.count_at(score), "recall": self.recall_at(score)}
                for plateau, score in cutoffs.items()
            ],
        }

    def save(self, path: Path | str) -> None:
        facts = {name: getattr(self, name) for name in self.__dataclass_fields__ if name != "entries"}
        schema = SCHEMA.with_metadata({METADATA_KEY: json.dumps({"version": FORMAT_VERSION, **facts})})
        columns = [[entry[i] for entry in self.entries] for i in range(len(SCHEMA))]
        pq.write_table(pa.table(columns, schema=schema), path, compression="zstd")

    @classmethod
    def load(cls, path: Path | str) -> Self:
        try:
            with pq.ParquetFile(path) as file:
                facts = json.loads((file.schema_arrow.metadata or {})[METADATA_KEY])
                if facts.pop("version") > FORMAT_VERSION:
                    raise InputError(f"{Path(path).name} was made by a newer Termloom. Upgrade to read it.")
                table = file.read(use_threads=False)
        except (pa.ArrowInvalid, KeyError) as error:
            raise InputError(f"{Path(path).name} is not an induced lexicon. Induce the word pairs again.") from error
        entries = list(map(WordPair, *(table[name].to_pylist() for name in WordPair._fields)))
        return cls(entries, Rates(*facts.pop("rates")), **facts)
