from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def batches(values: Iterable[T], size: int = 500) -> Iterator[list[T]]:
    """Lists small enough for one query's parameters and for a short transaction."""
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch
