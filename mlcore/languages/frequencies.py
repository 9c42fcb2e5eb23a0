"""How common a word is in the general language, from wordfreq's lists."""

import gzip
from functools import cache
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path
from typing import Any

import msgspec

MOST_CENTIBELS = 740
"""Half of a long list is rarer than this, four in a hundred million, and is mostly misspellings."""


@cache
def _folder() -> Path:
    package = find_spec("wordfreq")  # its own look-up is slow, and needs more packages for Chinese and Japanese
    assert package and package.origin
    return Path(package.origin).parent / "data"


def _read(path: Path, kind: Any) -> Any:
    return msgspec.msgpack.decode(gzip.decompress(path.read_bytes()), type=kind)


@cache
def _files() -> dict[str, Path]:
    paths = [*_folder().glob("small_*.msgpack.gz"), *_folder().glob("large_*.msgpack.gz")]
    return {path.name.split(".")[0].split("_")[1]: path for path in paths}


def has_frequencies(code: str) -> bool:
    return code in _files()


@cache
def frequencies(code: str) -> dict[str, float]:
    """Case-folded words with their shares of running text, the commonest first."""
    shares: dict[str, float] = {}
    for centibels, words in enumerate(_read(_files()[code], list[msgspec.Raw])[1:MOST_CENTIBELS]):
        shares.update(zip(msgspec.msgpack.decode(words), repeat(10 ** (-centibels / 100))))
    return shares


@cache
def simplified_characters() -> dict[int, str]:
    """A table for `str.translate` from Traditional to Simplified Chinese, one character for one."""
    return _read(_folder() / "_chinese_mapping.msgpack.gz", dict[int, str])
