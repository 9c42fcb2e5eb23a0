"""Lay mapped documents and aligned segments out as bands, the form in which their words are counted."""

import numpy as np

from mlcore.bitext.arrays import Ints
from mlcore.bitext.cooccurrence import Band
from mlcore.bitext.maps import BitextMap
from mlcore.bitext.tokens import MARKS, Tokens
from mlcore.corpus.arrays import ranges


def band_of_segments(source: Ints, target: Ints, source_sizes: Ints, target_sizes: Ints) -> Band:
    """The types of all segments end to end, and how many each segment has. A word is expected on the diagonal."""
    high = np.cumsum(target_sizes).astype(np.int32)
    low = np.repeat((high - target_sizes).astype(np.int32), source_sizes)
    place = ranges(np.zeros_like(source_sizes), source_sizes) + 0.5
    place *= np.repeat(target_sizes / np.maximum(source_sizes, 1), source_sizes)
    return Band(source, target, low + place.astype(np.int32), low, np.repeat(high, source_sizes))


def band_of_map(source: Tokens, target: Tokens, bitext_map: BitextMap) -> Band:
    """The translated blocks' words. A word is expected where the map puts it, and never outside its block."""
    source, target = (Tokens(*(column[side.types >= MARKS] for column in side)) for side in (source, target))
    left, right = np.searchsorted(source.starts, bitext_map.blocks[:, ::2].T)
    bottom, top = np.searchsorted(target.starts, bitext_map.blocks[:, 1::2].T)
    x = ranges(left, right - left)
    band = band_of_segments(source.types[x], target.types[ranges(bottom, top - bottom)], right - left, top - bottom)
    if not len(x):
        return band
    offsets = np.interp(source.starts[x], *bitext_map.points.T)
    y = np.rint(np.interp(offsets, target.starts, np.arange(len(target.starts)))).astype(np.int32)
    middle = band.low + y - np.repeat(bottom.astype(np.int32), right - left)
    return band._replace(middle=np.where((middle >= band.low) & (middle <= band.high), middle, band.middle))
