"""64-bit hashes that stand for term keys while a build runs.

The hash is a polynomial in the key's bytes, so a phrase's hash follows from its words' hashes with no string being
made, and does not depend on where a tokeniser cut it.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.corpus.arrays import ranges, starts_of

BASE = 0x9E3779B97F4A7C15
INVERSE = pow(BASE, -1, 2**64)
MIXER = np.uint64(0xD6E8FEB86659FD93)
SPACE = np.uint64(ord(" ") * BASE % 2**64)


def _powers(base: int, count: int) -> np.ndarray:
    powers = np.full(count + 1, base, np.uint64)
    powers[0] = 1
    return np.cumprod(powers)


def hash_slices(values: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The hash of each `values[start:start + length]`."""
    places = ranges(np.ones(len(starts), np.int64), lengths)
    products = values[ranges(starts, lengths)] * _powers(BASE, int(lengths.max(initial=0)))[places]
    sums = np.concatenate([np.zeros(1, np.uint64), np.cumsum(products, dtype=np.uint64)])
    return np.diff(sums[starts_of(lengths)])


def hash_keys(keys: pa.Array) -> np.ndarray:
    if not len(keys):
        return np.empty(0, np.uint64)
    _, offsets, data = keys.cast(pa.large_string()).buffers()
    starts = np.frombuffer(offsets, np.int64)[keys.offset :][: len(keys) + 1]
    return hash_slices(np.frombuffer(data or b"", np.uint8), starts[:-1], np.diff(starts))


def hash_pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (first ^ (first >> np.uint64(29))) * MIXER + second


class RunHasher:
    """Hashes any run of a sequence of pieces, each with its hash and its length, in constant time."""

    def __init__(self, hashes: np.ndarray, lengths: np.ndarray, space_before: np.ndarray) -> None:
        longest = int(lengths.max(initial=0)) + 1
        widths, one = lengths + space_before, np.ones(1, np.uint64)
        shifts = np.cumprod(np.concatenate([one, _powers(BASE, longest)[widths]]))
        inverses = np.cumprod(np.concatenate([one, _powers(INVERSE, longest)[widths]]))
        pieces = np.where(space_before, SPACE + hashes * np.uint64(BASE), hashes)
        self._sums = np.concatenate([one - one, np.cumsum(pieces * shifts[:-1])])
        # A run leaves out the space before its first piece.
        self._before = self._sums[:-1] + np.where(space_before, SPACE * shifts[:-1], np.uint64(0))
        self._inverses = np.where(space_before, inverses[:-1] * np.uint64(INVERSE), inverses[:-1])

    def __call__(self, begins: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return (self._sums[ends] - self._before[begins]) * self._inverses[begins]


def key_hasher(words: pa.Array, tokens: np.ndarray, spaced: bool) -> RunHasher:
    """For runs of `tokens`, which number the keys in `words`: the hash of the key that the run has as a phrase."""
    space_before = np.zeros(len(tokens), bool)
    if spaced:
        open_start = ~pc.match_substring_regex(words, "^[-']|^$").to_numpy(zero_copy_only=False)
        open_end = ~pc.match_substring_regex(words, "[-']$").to_numpy(zero_copy_only=False)
        space_before[1:] = open_start[tokens[1:]] & open_end[tokens[:-1]]
    return RunHasher(hash_keys(words)[tokens], pc.binary_length(words).to_numpy()[tokens], space_before)
