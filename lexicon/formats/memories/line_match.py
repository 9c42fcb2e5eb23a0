"""Whether two texts translate each other line for line, judged by the lengths of their lines."""

import re
from collections.abc import Iterable
from math import log
from statistics import fmean, median

LINES_JUDGED = 3000
STRETCH = 30
CLOSE_LENGTHS = 0.2
"""As a difference of logarithms: about a fifth."""
SENTENCE_WITHIN = re.compile(r"[.!?।] +\w|[。！？].")


def look_aligned(pairs: Iterable[tuple[str, str]]) -> bool:
    """Translations are long where their originals are, and that fails once the lines are out of step."""
    sample = [(left.strip(), right.strip()) for left, right in pairs if (left + right).strip()]
    if not sample:
        return True
    sides = [list(side) for side in zip(*sample, strict=True)]
    if any(map(_is_wrapped, sides)):
        return False
    left, right = ([log(len(line) + 5) for line in side] for side in sides)
    usual = median(a - b for a, b in zip(left, right, strict=True))
    right = [length + usual for length in right]
    starts = range(0, max(1, len(left) - STRETCH // 2), STRETCH)
    return 10 * sum(_is_astray(left[at : at + STRETCH], right[at : at + STRETCH]) for at in starts) <= len(starts)


def _gap(left: list[float], right: list[float]) -> float:
    return fmean(abs(a - b) for a, b in zip(left, right, strict=False))


def _is_astray(left: list[float], right: list[float]) -> bool:
    """The lines match no better than by chance, or the later ones match their neighbours far better."""
    if _gap(left, right) > max(CLOSE_LENGTHS, 0.75 * fmean(abs(a - b) for a in left for b in right)):
        return True
    left, right = left[len(left) // 2 :], right[len(left) // 2 :]
    if len(left) < 5:
        return False
    return _gap(left, right) > max(CLOSE_LENGTHS / 2, 2 * min(_gap(left[1:], right), _gap(left, right[1:])))


def _is_wrapped(lines: list[str]) -> bool:
    """Most lines run up to one margin, and break off within a sentence."""
    margin = max(map(len, lines), default=0)
    full = [line for line in lines if len(line) > 0.8 * margin]
    broken = sum(line[-1].isalnum() or line[-1] == "," for line in full)
    is_prose = 4 * sum(bool(SENTENCE_WITHIN.search(line)) for line in full) >= len(full)
    return margin >= 25 and 2 * broken > len(full) and 2 * len(full) >= len(lines) and is_prose
