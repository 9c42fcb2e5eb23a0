"""simplemma's lists of word forms with their lemmas.

simplemma builds a Python dictionary from each, which for Polish or Finnish takes seconds and hundreds of megabytes.
That is done once, and its content is cached as a table that opens at once and that processes share.
"""

import threading
from array import array
from bisect import bisect_left
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from hashlib import blake2b

import numpy as np

from mlcore.cache import cache_path, cached

FEW_LOOK_UPS = 10_000

_loading = threading.Lock()


@cache
def _codes() -> list[str]:
    def listing() -> bytes:
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        return " ".join(SUPPORTED_LANGUAGES).encode()

    return str(cached("languages", "simplemma", listing), "ascii").split()


def has_dictionary(code: str) -> bool:
    return code in _codes()


def _digest(form: str) -> bytes:
    return blake2b(form.encode(), digest_size=8).digest()


def _table_bytes(code: str) -> bytes:
    """The number of forms, their digests in order, where each one's lemma is, and the lemmas after their lengths."""
    from simplemma.strategies import DefaultDictionaryFactory

    digests, places, lemmas, last = bytearray(), array("I"), bytearray(), None
    for form, lemma in DefaultDictionaryFactory(cache_max_size=0).get_dictionary(code).items():
        if lemma != last:
            last, place, encoded = lemma, len(lemmas), lemma.encode()
            lemmas += len(encoded).to_bytes(2) + encoded
        digests += _digest(form)
        places.append(place)
    numbers = np.frombuffer(digests, "<u8")
    order = np.argsort(numbers)
    return b"".join([len(order).to_bytes(8), numbers[order].tobytes(), np.asarray(places)[order].tobytes(), lemmas])


class _Table:
    def __init__(self, code: str) -> None:
        table = cached(f"{code}.lemmas", "simplemma", lambda: _table_bytes(code))
        count, table = int.from_bytes(table[:8]), table[8:]
        self._digests, self._places = table[: 8 * count].cast("Q"), table[8 * count : 12 * count].cast("I")
        self._lemmas = table[12 * count :]

    def get(self, form: str) -> str | None:
        digest = int.from_bytes(_digest(form), "little")
        row = bisect_left(self._digests, digest)
        if row == len(self._digests) or self._digests[row] != digest:
            return None
        start = self._places[row] + 2
        return str(self._lemmas[start : start + int.from_bytes(self._lemmas[start - 2 : start])], "utf-8")


class LemmaDictionary:
    """Forms are listed as they are written, so a name or a German noun has its capital. A form has one lemma.

    The table takes seconds to make. A small job on a new machine, as a check in CI is, asks simplemma's own slow reader
    and leaves an empty file, which tells the next job that the cache lasts.
    """

    def __init__(self, code: str) -> None:
        self._code, self._asked = code, 0
        self._path = path = cache_path(f"{code}.lemmas", "simplemma")
        self._source: _Table | Mapping[str, str]
        if path and path.exists():
            self._source = _Table(code)
            return
        from simplemma.strategies import StreamDictionaryFactory

        self._source = StreamDictionaryFactory(cache_max_size=0).get_dictionary(code)
        if path:
            with suppress(OSError):
                path.parent.mkdir(exist_ok=True)
                path.touch()

    def get(self, form: str) -> str | None:
        self._asked += 1
        if self._asked == FEW_LOOK_UPS and self._path and not isinstance(self._source, _Table):
            self._source = _Table(self._code)
        return self._source.get(form.encode(errors="replace").decode())


_open = cache(LemmaDictionary)


def lemma_dictionary(code: str) -> LemmaDictionary:
    with _loading:
        return _open(code)
