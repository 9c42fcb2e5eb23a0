"""Corpora with a pair on each line: two line-parallel files, or fast_align's `source ||| target`."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from lexicon.formats.files import InputFile
from lexicon.formats.language_check import check_languages
from lexicon.formats.memories.line_match import LINES_JUDGED, look_aligned
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.text import choose_encoding, read_lines
from mlcore.errors import InputError
from mlcore.records import Segment

First = TypeVar("First", str, Segment)
Second = TypeVar("Second", str, Segment)


def read_parallel_files(first: InputFile, second: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    def judged(pairs: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
        sample = list(islice(pairs, LINES_JUDGED))
        if not options.tokenized and not look_aligned(sample):
            report.note(
                f"The lines of {second.name} do not seem to translate those of {first.name} one for one. If these "
                "are running texts, import them as documents."
            )
        yield from chain(sample, pairs)

    encodings = [choose_encoding(file, options, report) for file in (first, second)]
    report.format, report.encoding = "line-parallel", encodings[0]
    if encodings[0] != encodings[1]:
        report.note(f"{second.name} was read as {encodings[1]}.")
    pairs = in_step(read_lines(first, encodings[0]), read_lines(second, encodings[1]), first.name, second.name)
    segments = (Segment(left, right, first.name, str(line)) for line, (left, right) in enumerate(judged(pairs), 1))
    return _oriented(segments, f"{first.name} and {second.name}", options, two_files=True)


def are_line_parallel(first: InputFile, second: InputFile) -> bool:
    """Whether each line translates the line of the same number. Two running texts can have as many lines by chance."""
    sides = [read_lines(file, choose_encoding(file, ReadOptions("", ""), Report())) for file in (first, second)]
    try:
        pairs = in_step(sides[0], sides[1], first.name, second.name)
        sample = list(islice(pairs, LINES_JUDGED))
        deque(pairs, maxlen=0)
    except InputError:
        return False
    return look_aligned(sample)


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
