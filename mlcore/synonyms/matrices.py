"""Small helpers that turn terms and their properties into sparse matrices."""

from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Floats = NDArray[np.floating]
Positions = NDArray[np.intp]
Vocabulary = dict[Hashable, int]


def number(items: Iterable[Hashable], vocabulary: Vocabulary | None = None) -> Positions:
    """Number items in order of first appearance, adding new ones to the vocabulary."""
    known = {} if vocabulary is None else vocabulary
    return np.array([known.setdefault(item, len(known)) for item in items], dtype=np.intp)


def table(rows: Sequence[Mapping[str, float] | Iterable[Hashable]], vocabulary: Vocabulary | None = None) -> csr_array:
    """A row for each mapping of weights or collection of items. A given vocabulary is closed: other items drop out."""
    columns: Vocabulary = {} if vocabulary is None else vocabulary
    indices, values, ends = [], [], [0]
    for row in rows:
        for item, value in (row if isinstance(row, Mapping) else dict.fromkeys(row, 1.0)).items():
            if vocabulary is None or item in columns:
                indices.append(columns.setdefault(item, len(columns)))
                values.append(value)
        ends.append(len(indices))
    parts = np.array(values, np.float32), np.array(indices, np.int32), np.array(ends, np.int32)
    return csr_array(parts, shape=(len(rows), max(len(columns), 1)))


def shares(weights: Mapping[str, float], power: float = 1.0) -> dict[str, float]:
    """Weights as shares of their sum. With a power of a half, the product of two rows is their Bhattacharyya score."""
    total = sum(weights.values()) or 1.0
    return {item: (weight / total) ** power for item, weight in weights.items()}


def overlap(matrix: csr_array, rows: Positions) -> Floats:
    """The products of the given rows with every row."""
    return (matrix @ matrix[rows].toarray().T).T
