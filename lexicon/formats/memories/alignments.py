"""Pharaoh word links, checked against the tokens that they join."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from lexicon.formats.files import InputFile, quoted
from lexicon.formats.memories.line_pairs import in_step
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.text import choose_encoding, read_lines
from mlcore.records import Segment

LINKS = re.compile(r"\s*+(?:[0-9]{1,6}[-p?][0-9]{1,6}(?:\s++|$))*+")
UNCERTAIN = re.compile(r"[0-9]+[p?][0-9]+")
NUMBER = re.compile(r"[0-9]{1,6}")
SAMPLE_LINES = 1000
LINES_THAT_SHOW_A_ZERO = 20


def with_links(
    segments: Iterator[Segment], corpus_name: str, file: InputFile, swapped: bool, options: ReadOptions, report: Report
) -> Iterator[Segment]:
    """Add zero-based links, source first, to tokenised segments. `swapped`: the corpus had the target first."""
    lines = read_lines(file, choose_encoding(file, ReadOptions(options.source, options.target), Report()))
    pairs = in_step(segments, lines, corpus_name, file.name)
    sample = list(islice(pairs, SAMPLE_LINES))
    base = int(_counts_from_one(sample, swapped))
    if base:
        report.note(f"{file.name} counts tokens from 1. Its links were renumbered from 0.")
    for number, (segment, line) in enumerate(chain(sample, pairs), 1):
        if not LINKS.fullmatch(line):
            raise file.error(number, f"{quoted(line)} is not a list of word links. Write them as in 0-0 1-2 2-1.")
        if "p" in line or "?" in line:
            report.note(f"{file.name} marks some links as uncertain, as in 1p2. Only the sure links were kept.")
            line = UNCERTAIN.sub("", line)
        indexes = list(map(int, line.replace("-", " ").split()))
        sources, targets = (indexes[1::2], indexes[::2]) if swapped else (indexes[::2], indexes[1::2])
        sizes = _sizes(segment)
        if (
            indexes
            and all(sizes)
            and (max(sources) - base >= sizes[0] or max(targets) - base >= sizes[1] or (base and 0 in indexes))
        ):
            link = next(
                at
                for at, (i, j) in enumerate(zip(sources, targets, strict=True))
                if not (0 <= i - base < sizes[0] and 0 <= j - base < sizes[1])
            )
            first, second = sizes[::-1] if swapped else sizes
            raise file.error(
                number,
                f"the link {line.split()[link]} points outside its sentences, which have {first} and {second} tokens, "
                f"counted from {base}. Give the tokenised text that was aligned, with its sides in the same order.",
            )
        if base or swapped:
            line = " ".join(f"{i - base}-{j - base}" for i, j in zip(sources, targets, strict=True))
        yield Segment(*segment[:6], " ".join(line.split()))


def _sizes(segment: Segment) -> tuple[int, int]:
    source, target = segment.source_tokens, segment.target_tokens
    return source.count(" ") + 1 if source else 0, target.count(" ") + 1 if target else 0


def _counts_from_one(sample: list[tuple[Segment, str]], swapped: bool) -> bool:
    """No index is 0, and either one reaches the token count or there are too many lines for that to be chance."""
    linked, reaches_count = 0, False
    for segment, line in sample:
        indexes = list(map(int, NUMBER.findall(line)))
        if 0 in indexes:
            return False
        first, second = _sizes(segment)[::-1] if swapped else _sizes(segment)
        linked += bool(indexes)
        reaches_count = reaches_count or first in indexes[::2] or second in indexes[1::2]
    return reaches_count or linked >= LINES_THAT_SHOW_A_ZERO
