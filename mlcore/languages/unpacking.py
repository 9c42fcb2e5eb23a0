"""The compiled loop behind `dictionary`."""

from typing import Any

import numpy as np
from numba import njit

SAME_LEMMA, WHOLE_LEMMA = 254, 255
NEW_LINE, TAB, EQUALS = b"\n\t="
LONGEST = 4096


@njit(cache=True, nogil=True)
def _number(records: np.ndarray, at: Any) -> tuple[Any, Any]:
    """A number stored seven bits to a byte, and the place after it."""
    value: Any = 0
    shift = 0
    while True:
        byte = np.int64(records[at])
        value, shift, at = value | (byte & 127) << shift, shift + 7, at + 1
        if byte < 128:
            return int(value), at


@njit(cache=True, nogil=True)
def unpack(records: np.ndarray, text: np.ndarray, starts: np.ndarray, lines_per_block: int) -> tuple[int, int]:
    """Write a line for each record: its form, a tab and, unless the line above has the same, "=" and its lemma.

    A record gives its form as a change to the form before, and its lemma as a change to its form. Returns the size of
    the text and the number of blocks, whose `starts` are filled in. With an empty `text`, it only measures.
    """
    line = np.empty(LONGEST, np.uint8)
    line[0] = NEW_LINE
    count, at = _number(records, np.int64(0))
    size = blocks = 0
    for record in range(count):
        kept, at = _number(records, at)
        added, at = _number(records, at)
        for n in range(added):
            line[1 + kept + n] = records[at + n]
        length, dropped, at = kept + added, np.int64(records[at + added]), at + added + 1
        line[1 + length] = TAB
        end = length + 2
        if dropped != SAME_LEMMA:
            added, at = _number(records, at)
            shared = 0 if dropped == WHOLE_LEMMA else length - dropped
            line[end] = EQUALS
            for n in range(shared):
                line[end + 1 + n] = line[1 + n]
            for n in range(added):
                line[end + 1 + shared + n] = records[at + n]
            end, at = end + 1 + shared + added, at + added
        if record % lines_per_block == 0:
            starts[blocks] = size
            blocks += 1
        if len(text):
            for n in range(end):
                text[size + n] = line[n]
        size += end
    if len(text):
        text[size] = NEW_LINE
    return size + 1, blocks
