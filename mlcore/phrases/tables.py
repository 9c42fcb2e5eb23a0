"""Reads the rows of a phrase table that a build needs, as hashes of their keys."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.corpus.arrays import ranges, save_strings, starts_of
from mlcore.languages import Language, shape
from mlcore.phrases.buckets import save_buckets
from mlcore.phrases.hashing import key_hasher

LISTING = np.dtype(
    [("own", "u8"), ("other", "u8"), ("probability", "f4"), ("count", "f4"), ("row", "u4"), ("direct", "?")]
)
"""A row as one side sees it: p(other | own), and whether `own` is the first column of the table it came from."""


class _Column:
    """One side of a table, a batch at a time."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self.key = cache(language.key)
        self.role = cache(lambda token: language.role(self.key(token)))

    def _split(self, phrases: pa.Array) -> tuple[list[str], np.ndarray, np.ndarray]:
        lists = pc.split_pattern(phrases, " ")
        encoded = lists.flatten().dictionary_encode()
        return encoded.dictionary.to_pylist(), encoded.indices.to_numpy(), starts_of(lists.value_lengths().to_numpy())

    def term_shaped(self, phrases: pa.Array) -> np.ndarray:
        words, tokens, starts = self._split(phrases)
        roles = np.fromiter(map(self.role, words), np.uint8, len(words))[tokens]
        shaped = (roles[starts[:-1]] & shape.FIRST > 0) & (roles[starts[1:] - 1] & shape.LAST > 0)
        lengths = np.diff(starts)[shaped]
        inner = roles[ranges(starts[:-1][shaped], lengths)] & shape.INSIDE
        shaped[shaped] = np.minimum.reduceat(inner, starts_of(lengths)[:-1]) > 0
        return shaped

    def hashes(self, phrases: pa.Array) -> np.ndarray:
        words, tokens, starts = self._split(phrases)
        keys = pa.array(map(self.key, words), pa.large_string())
        return key_hasher(keys, tokens, self.language.spaced)(starts[:-1], starts[1:])


def write_listings(
    batches: Iterable[pa.RecordBatch],
    languages: tuple[Language, Language],
    folder: Path,
    *,
    reverse: bool,
    term_shaped: bool,
    keep_spellings: bool,
) -> None:
    """File a table's rows under each of the project's sides. `languages` are the project's source and target."""
    columns = dict(zip(("source", "target"), map(_Column, languages[:: -1 if reverse else 1]), strict=True))
    kept, hashes = [], {name: list[np.ndarray]() for name in columns}
    for batch in batches:
        for name, column in columns.items():
            usable = column.term_shaped(batch[name]) if term_shaped else pc.not_equal(batch[name], "")
            batch = batch.filter(usable)
        for name, column in columns.items():
            hashes[name].append(column.hashes(batch[name]))
        kept.append(batch)
    rows = pa.Table.from_batches(kept)
    for name, other, probability in (("source", "target", "forward"), ("target", "source", "backward")):
        side = other if reverse else name
        save_buckets(
            folder,
            side,
            LISTING,
            own=np.concatenate(hashes[name]),
            other=np.concatenate(hashes[other]),
            probability=rows[probability].cast(pa.float32()).to_numpy(),
            count=rows["count"].cast(pa.float32()).to_numpy(),
            row=np.arange(len(rows)),
            direct=np.full(len(rows), name == "source"),
        )
        if keep_spellings:
            save_strings(folder, f"{side}-phrases", rows[name])
