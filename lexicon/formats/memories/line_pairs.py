"""Corpora with a pair on each line: two line-parallel files, or fast_align's `source ||| target`."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from math import log
from statistics import mean, median
from typing import TypeVar

from lexicon.formats.files import InputFile
from lexicon.formats.language_check import check_languages
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.text import choose_encoding, read_lines
from mlcore.errors import InputError
from mlcore.records import Segment

LINES_JUDGED = 3000
STRETCH = 30
CLOSE_LENGTHS = 0.2
"""As a difference of logarithms: about a fifth."""
SENTENCE_WITHIN = re.compile(r"[.!?।] +\w|[。！？].")
First = TypeVar("First", str, Segment)
Second = TypeVar("Second", str, Segment)


def read_parallel_files(first: InputFile, second: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    encodings = [choose_encoding(file, options, report) for file in (first, second)]
    report.format, report.encoding = "line-parallel", encodings[0]
    if encodings[0] != encodings[1]:
        report.note(f"{second.name} was read as {encodings[1]}.")
    pairs = in_step(read_lines(first, encodings[0]), read_lines(second, encodings[1]), first.name, second.name)
    segments = (Segment(left, right, first.name, str(line)) for line, (left, right) in enumerate(pairs, 1))
    return _oriented(segments, f"{first.name} and {second.name}", options, two_files=True)


def are_line_parallel(first: InputFile, second: InputFile) -> bool:
    """Whether each line translates the line of the same number. Two running texts can have as many lines by chance."""
    sides = [read_lines(file, choose_encoding(file, ReadOptions("", ""), Report())) for file in (first, second)]
    try:
        pairs = in_step(sides[0], sides[1], first.name, second.name)
        sample = [(left.strip(), right.strip()) for left, right in islice(pairs, LINES_JUDGED)]
        deque(pairs, maxlen=0)
    except InputError:
        return False
    sample = [pair for pair in sample if any(pair)]
    if any(_is_wrapped([pair[side] for pair in sample]) for side in (0, 1)):
        return False
    # Translations are long where their originals are, and that fails once the lines are out of step.
    lengths = [(log(len(left) + 5), log(len(right) + 5)) for left, right in sample]
    usual = median(left - right for left, right in lengths) if lengths else 0
    stretches = [lengths[start : start + STRETCH] for start in range(0, max(1, len(lengths) - STRETCH // 2), STRETCH)]
    astray = 0
    for stretch in filter(None, stretches):
        gap = mean(abs(left - right - usual) for left, right in stretch)
        by_chance = mean(abs(left - right - usual) for left, _ in stretch for _, right in stretch)
        astray += gap > max(CLOSE_LENGTHS, 0.75 * by_chance)
    return 10 * astray <= len(stretches)


def _is_wrapped(lines: list[str]) -> bool:
    """Most lines run up to one margin, and break off within a sentence."""
    margin = max(map(len, lines), default=0)
    full = [line for line in lines if len(line) > 0.8 * margin]
    broken = sum(line[-1].isalnum() or line[-1] == "," for line in full)
    is_prose = 4 * sum(bool(SENTENCE_WITHIN.search(line)) for line in full) >= len(full)
    return margin >= 25 and 2 * broken > len(full) and 2 * len(full) >= len(lines) and is_prose


def read_fast_align(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    def segments() -> Iterator[Segment]:
        for number, line in enumerate(read_lines(file, choose_encoding(file, options, report)), 1):
            sides = line.split("|||")
            if len(sides) != 2:
                if line.strip():
                    report.skip("not two sides divided by |||", file.where(number))
                sides = ["", ""]
            yield Segment(sides[0], sides[1], file.name, str(number))

    return _oriented(segments(), file.name, options)


def in_step(
    first: Iterable[First], second: Iterable[Second], first_name: str, second_name: str
) -> Iterator[tuple[First, Second]]:
    """Pair two files' lines. They must be as many, apart from blank ones at the end."""
    left, right, count = iter(first), iter(second), 0
    extra = [0, 0]
    for item in left:
        other = next(right, None)
        if other is None:
            extra[0] = _up_to_last_text(chain([item], left))
            break
        count += 1
        yield item, other
    else:
        extra[1] = _up_to_last_text(right)
    if any(extra):
        raise InputError(
            f"The line counts differ: {first_name} has {count + extra[0]:,} lines and {second_name} has "
            f"{count + extra[1]:,}. Line for line, the two must belong together. Find the line that was lost or split "
            "or, if these are running texts, import them as documents."
        )


def _up_to_last_text(items: Iterable[str | Segment]) -> int:
    texts = (item if isinstance(item, str) else item.source + item.target for item in items)
    return max((count for count, text in enumerate(texts, 1) if text.strip()), default=0)


def _oriented(
    segments: Iterator[Segment], name: str, options: ReadOptions, *, two_files: bool = False
) -> Iterator[Segment]:
    if options.reverse:
        segments = (Segment(row.target, row.source, row.file, row.unit) for row in segments)
    return check_languages(segments, name, options, two_files=two_files)
