"""Rows filed by the hash of one of their terms, so that separate shards can each take a share of the terms."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from mlcore.corpus.arrays import load, save, starts_of

BUCKETS = 256


def _buckets(hashes: np.ndarray) -> np.ndarray:
    return (hashes >> np.uint64(56)).astype(np.uint8)


def bucket_starts(hashes: np.ndarray) -> np.ndarray:
    """Where each bucket begins, once rows with these hashes are filed."""
    return starts_of(np.bincount(_buckets(hashes), minlength=BUCKETS))


def shares_for(rows: int, most: int) -> int:
    """In how many shares so many rows have about `most` each."""
    return min(BUCKETS, rows // most + 1)


def save_buckets(folder: Path, name: str, dtype: np.dtype, **columns: np.ndarray) -> None:
    """File rows by their column `own`."""
    order = np.argsort(_buckets(columns["own"]), kind="stable")
    rows = np.empty(len(order), dtype)
    for field, column in columns.items():
        rows[field] = column[order]
    save(folder, **{name: rows, f"{name}-buckets": bucket_starts(columns["own"])})


def count_rows(folders: Sequence[Path], name: str) -> int:
    return sum(int(load(folder, f"{name}-buckets")[-1]) for folder in folders)


def load_share(folders: Sequence[Path], name: str, share: int, shares: int) -> list[np.ndarray]:
    """One share of the buckets from each folder."""
    low, high = BUCKETS * share // shares, BUCKETS * (share + 1) // shares
    return [load(folder, name)[slice(*load(folder, f"{name}-buckets")[[low, high]])] for folder in folders]
