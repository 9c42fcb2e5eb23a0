"""Finding keys by their hashes."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from mlcore.phrases.hashing import hash_keys


def hashes_of(keys: Iterable[str]) -> np.ndarray:
    return hash_keys(pa.array([key.encode("utf-8", "replace") for key in keys], pa.large_binary()))


def look_up(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, -1)
