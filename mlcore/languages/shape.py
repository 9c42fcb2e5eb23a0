"""Term shape. Each word has a role, a set of flags, so that shape is a matter of array look-ups in any tokenisation."""

from collections.abc import Sequence

import numpy as np

FIRST = 1
INSIDE = 2
LAST = 4
ANYWHERE = FIRST | INSIDE | LAST
STEM = 8
"""A noun, unless an ENDING follows and makes it a verb."""
ENDING = 16
OPENS_CODE = 32
"""The next word belongs to an identifier or a placeholder that someone else's tokeniser took apart."""
CLOSES_CODE = 64
MARK = 128
"""Alone, a number or a letter that belongs to a term only beside a label: the 2 of "type 2 diabetes"."""
LABEL = MARK | ANYWHERE

CODE_MARKS = {
    **dict.fromkeys(["{", "$", "\\", "</", "%(", "${", "{{"], OPENS_CODE),
    **dict.fromkeys(["}", "}}"], CLOSES_CODE),
    **dict.fromkeys(["_", "__"], OPENS_CODE | CLOSES_CODE),
}


def is_term(roles: Sequence[int]) -> bool:
    if MARK in roles:
        roles = in_context(np.array(roles, np.uint8), np.array([0])).tolist()
    return bool(roles and roles[0] & FIRST and roles[-1] & LAST and all(role & INSIDE for role in roles))


def in_context(roles: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The roles of running text, whose sentences begin at `starts`, less those that a neighbour rules out."""
    before, after = np.zeros(len(roles) + 1, np.uint8), np.zeros(len(roles) + 1, np.uint8)
    before[1:], after[:-1] = roles, roles
    before[starts] = after[starts] = 0
    before, after = before[:-1], after[1:]
    ruled_out = (before & OPENS_CODE > 0) | (after & CLOSES_CODE > 0) | ((roles & STEM > 0) & (after & ENDING > 0))
    roles = np.where(roles == MARK, np.where(before == LABEL, INSIDE | LAST, (after == LABEL) * INSIDE), roles)
    return np.where(ruled_out, 0, roles & ANYWHERE).astype(np.uint8)
