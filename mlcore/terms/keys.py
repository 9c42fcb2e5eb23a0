"""Finding terms by the hashes of their keys, and remembering what was found."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Generic, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from mlcore.languages import Language
from mlcore.phrases.hashing import hash_keys

Key = TypeVar("Key")
Value = TypeVar("Value")
LONGEST_TERM = 300


class Keys(NamedTuple):
    term: str
    entry: str
    rough: str
    """Equal for more than inflections, so a match has to be checked. It needs no dictionary, and so misses no word."""


def keys_of(language: Language, term: str) -> Keys:
    return _keys_of(language, term[:LONGEST_TERM].encode("utf-8", "replace").decode())


@lru_cache(maxsize=200_000)  # each language's build is asked for the same source terms
def _keys_of(language: Language, term: str) -> Keys:
    return Keys(language.key(term), language.entry_key(term), "".join(map(language.stem, language.words(term))))


def hashes_of(keys: Iterable[str]) -> np.ndarray:
    return hash_keys(pa.array([key.encode("utf-8", "replace") for key in keys], pa.large_binary()))


class Memory(Generic[Key, Value]):
    """Results, all forgotten when they are too many. Unlike `lru_cache` on a method, it does not refer back to its
    owner, whose mapped files must close as soon as it is dropped. Threads may share one."""

    def __init__(self, most: int) -> None:
        self._most, self._values = most, dict[Key, Value]()

    def get(self, key: Key) -> Value | None:
        return self._values.get(key)

    def keep(self, key: Key, value: Value) -> Value:
        if len(self._values) >= self._most:
            self._values = {}
        self._values[key] = value
        return value

    def recall(self, keys: Iterable[Key], work_out: Callable[[list[Key]], Iterable[Value]]) -> list[Value]:
        """The value of each key. Those that are not remembered are worked out together."""
        keys, values = list(keys), self._values
        if new := [key for key in dict.fromkeys(keys) if key not in values]:
            values.update(zip(new, work_out(new), strict=True))
        if len(values) > self._most:
            self._values = {}
        return [values[key] for key in keys]
