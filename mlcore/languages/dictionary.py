"""simplemma's lists of word forms with their lemmas, unpacked for quick look-up.

simplemma builds a Python dictionary from each, which for Polish or Finnish takes seconds and hundreds of megabytes.
Here a list becomes one sorted block of text in a fraction of a second.
"""

import lzma
import threading
from bisect import bisect_right
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

HEADER = b"SMFC1"
LINES_PER_BLOCK = 64

_loading = threading.Lock()


@cache
def _files() -> dict[str, Path]:
    package = find_spec("simplemma")  # importing it would take longer than reading a list
    assert package and package.origin
    return {path.stem: path for path in (Path(package.origin).parent / "strategies/dictionaries/data").glob("*.plzma")}


def has_dictionary(code: str) -> bool:
    return code in _files()


class LemmaDictionary:
    """Forms are listed as they are written, so a name or a German noun has its capital. A form has one lemma."""

    def __init__(self, code: str) -> None:
        from mlcore.languages.unpacking import unpack  # numba is slow to import

        packed = lzma.decompress(_files()[code].read_bytes())
        if not packed.startswith(HEADER):
            raise RuntimeError("This version of simplemma stores its dictionaries in an unknown format.")
        # Lists of languages that inflect by prefix are spelled backwards.
        self._step = -1 if packed[len(HEADER)] & 1 else 1
        records = np.frombuffer(packed, np.uint8, offset=len(HEADER) + 1)
        starts = np.empty(len(records) // LINES_PER_BLOCK + 1, np.int64)
        size, _ = unpack(records, np.empty(0, np.uint8), starts, LINES_PER_BLOCK)
        self._text = text = bytearray(size)
        _, blocks = unpack(records, np.frombuffer(text, np.uint8), starts, LINES_PER_BLOCK)
        self._starts = [*starts[:blocks].tolist(), size]
        self._firsts = [bytes(text[at + 1 : text.find(b"\t", at)]) for at in self._starts[:-1]]

    def get(self, form: str) -> str | None:
        wanted, text = form.encode(errors="replace")[:: self._step], self._text
        block = bisect_right(self._firsts, wanted)
        at = text.find(b"\n%b\t" % wanted, self._starts[block - 1], self._starts[block]) if block else -1
        if at < 0:
            return None
        start = text.rfind(b"\t=", 0, at + len(wanted) + 3) + 2
        return text[start : text.find(b"\n", start)][:: self._step].decode()


_open = cache(LemmaDictionary)


def lemma_dictionary(code: str) -> LemmaDictionary:
    with _loading:
        return _open(code)
