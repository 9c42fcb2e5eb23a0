"""What makes inflections and spellings one entry."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.languages import Language
from mlcore.phrases.hashing import hash_keys


def entry_key(language: Language, text: str) -> str:
    """Equal for a term's inflections, and whether it is written open, closed or with hyphens."""
    return language.entry_key(text)


def rough_key(language: Language, words: Iterable[str]) -> str:
    """Equal for more than inflections, so a match has to be checked. It needs no dictionary, and so misses no word."""
    return "".join(map(language.stem, words))


def folded(texts: pa.Array) -> pa.Array:
    """As they are searched and compared: in lower case, without spaces, hyphens and apostrophes."""
    return pc.replace_substring_regex(pc.utf8_lower(pc.utf8_normalize(texts, "NFKC")), r"[\s\pZ'’-]+", "")


def hashes_of(keys: Iterable[str]) -> np.ndarray:
    return hash_keys(pa.array([key.encode("utf-8", "replace") for key in keys], pa.large_binary()))


def pair_codes(firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """Two numbers as one, which sorts by the first and then by the second."""
    return firsts.astype(np.int64) << 32 | seconds


def look_up(ordered: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The place of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, -1)
