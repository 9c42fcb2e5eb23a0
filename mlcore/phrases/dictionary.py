"""A general dictionary, by key, in both directions."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from mlcore.corpus.arrays import Strings, save_strings
from mlcore.languages import Language
from mlcore.records import Segment, Side


def write_dictionary(entries: Iterable[Segment], source: Language, target: Language, folder: Path) -> None:
    source_key, target_key = cache(source.key), cache(target.key)
    pairs = [pair for entry in entries if all(pair := (source_key(entry.source), target_key(entry.target)))]
    for side, step in (("source", 1), ("target", -1)):
        lines = pa.array(["\t".join(pair[::step]) for pair in pairs], pa.large_string())
        save_strings(folder, side, lines.unique().sort())


class Dictionary:
    def __init__(self, folder: Path, source: Language, target: Language) -> None:
        self._languages = {"source": source, "target": target}
        self._lines = {side: Strings(folder, side) for side in self._languages}

    def __len__(self) -> int:
        return len(self._lines["source"])

    def translations(self, term: str, side: Side = "source") -> set[str]:
        """The keys of what the dictionary gives for a term of `side`."""
        lines, prefix = self._lines[side], self._languages[side].key(term) + "\t"
        return {lines[n][len(prefix) :] for n in lines.with_prefix(prefix)}

    def lists(self, source: str, target: str) -> bool:
        line = f"{self._languages['source'].key(source)}\t{self._languages['target'].key(target)}"
        return self._lines["source"].find(line) is not None

    def columns(self) -> tuple[pa.Array, pa.Array]:
        """The source and target keys of all entries."""
        pairs = pc.split_pattern(self._lines["source"].to_arrow(), "\t")
        return pc.list_element(pairs, 0), pc.list_element(pairs, 1)
