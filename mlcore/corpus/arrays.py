"""Arrays and lists of strings in files, read by memory map."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq


def save(folder: Path, **arrays: np.ndarray) -> None:
    for name, array in arrays.items():
        np.save(folder / f"{name}.npy", array, allow_pickle=False)


def load(folder: Path, name: str) -> np.ndarray:
    # A plain view indexes several times faster than np.memmap.
    return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False))


def starts_of(lengths: np.ndarray | Sequence[int]) -> np.ndarray:
    """Where each of several runs begins when they are laid end to end, and where the last one ends."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:], dtype=np.int64)
    return starts


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The concatenation of `range(start, start + length)`."""
    offsets = starts_of(lengths)
    return np.repeat(starts.astype(np.int64) - offsets[:-1], lengths) + np.arange(offsets[-1])


def pair_codes(firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """Two numbers as one, which sorts by the first and then by the second."""
    return firsts.astype(np.int64) << 32 | seconds


def is_first(ordered: np.ndarray) -> np.ndarray:
    """Which items of a sorted array differ from the one before."""
    first = np.ones(len(ordered), bool)
    first[1:] = ordered[1:] != ordered[:-1]
    return first


def distinct(values: np.ndarray) -> np.ndarray:
    """`np.unique` by sorting, which on large integer arrays is many times faster than its hash table."""
    ordered = np.sort(values)
    return ordered[is_first(ordered)]


def group(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Number the distinct values in ascending order: one position of each, and every position's number."""
    order = np.argsort(values)
    first = is_first(values[order])
    numbers = np.empty(len(values), np.int64)
    numbers[order] = np.cumsum(first) - 1
    return order[first], numbers


def look_up(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, -1)


def matches(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every pair of positions at which the two arrays have equal values."""
    order = np.argsort(right, kind="stable")
    low, high = (right[order].searchsorted(left, side) for side in ("left", "right"))
    return np.repeat(np.arange(len(left)), high - low), order[ranges(low, high - low)]


def read_rows(path: Path, start: int, stop: int, batch_rows: int) -> Iterator[pa.RecordBatch]:
    """A range of a Parquet file's rows, touching only the row groups that hold it."""
    with pq.ParquetFile(path) as file:
        bounds = starts_of([file.metadata.row_group(n).num_rows for n in range(file.num_row_groups)]).tolist()
        groups = [n for n in range(file.num_row_groups) if bounds[n] < stop and bounds[n + 1] > start]
        at = bounds[groups[0]]
        for batch in file.iter_batches(batch_rows, row_groups=groups, use_threads=False):
            low, high = max(start - at, 0), min(stop - at, len(batch))
            if high > low:
                yield batch.slice(low, high - low)
            at += len(batch)
            if at >= stop:
                return


def save_strings(folder: Path, name: str, strings: Sequence[str] | pa.Array | pa.ChunkedArray) -> None:
    if isinstance(strings, pa.ChunkedArray):
        strings = strings.cast(pa.large_string()).combine_chunks()
    array = strings.cast(pa.large_string()) if isinstance(strings, pa.Array) else pa.array(strings, pa.large_string())
    _, offsets, data = array.buffers()
    starts = np.frombuffer(offsets, np.int64)[array.offset :][: len(array) + 1] if len(array) else starts_of([])
    text = np.frombuffer(data or b"", np.uint8)[starts[0] : starts[-1]]
    save(folder, **{f"{name}-starts": starts - starts[0], f"{name}-utf8": text})


class Strings:
    """A stored list of strings. `find` and `with_prefix` need it to be sorted."""

    def __init__(self, folder: Path, name: str) -> None:
        self.starts = load(folder, f"{name}-starts")
        self.utf8 = load(folder, f"{name}-utf8")
        self._starts, self._utf8 = self.starts.data, self.utf8.data

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: int) -> str:
        return str(self._utf8[self._starts[index] : self._starts[index + 1]], "utf-8")

    def to_arrow(self) -> pa.Array:
        return pa.LargeStringArray.from_buffers(len(self), pa.py_buffer(self.starts), pa.py_buffer(self.utf8))

    def find(self, text: str) -> int | None:
        index = bisect_left(self, text)
        return index if index < len(self) and self[index] == text else None

    def holding(self, part: str) -> np.ndarray:
        """Which strings have `part` in them. Narrowing byte by byte is many times quicker than searching each."""
        wanted, holds = part.encode("utf-8", "replace"), np.zeros(len(self), bool)
        places = np.flatnonzero(self.utf8[: max(0, len(self.utf8) - len(wanted) + 1)] == wanted[0])
        for offset in range(1, len(wanted)):
            if len(places):
                places = places[self.utf8[places + offset] == wanted[offset]]
        owners = self.starts.searchsorted(places, "right") - 1
        holds[owners[places + len(wanted) <= self.starts[owners + 1]]] = True
        return holds

    def with_prefix(self, prefix: str) -> range:
        start = bisect_left(self, prefix)
        return range(start, bisect_left(self, prefix + "\U0010ffff", start))
