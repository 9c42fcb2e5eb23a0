"""Bilingual concordance lines for a term pair or for any phrase."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from mlcore.corpus.arrays import Strings, distinct, load, ranges
from mlcore.corpus.store import Links, Reading, Text
from mlcore.phrases.graph import TermGraph, TermPair
from mlcore.records import Side, Span

FIRST_STRETCH, LONGEST_STRETCH = 256, 8192
BATCH = 24
MAX_POSTPONED = 200


class Line(NamedTuple):
    index: int  # type: ignore[assignment]
    source: str
    target: str
    source_spans: list[Span]
    target_spans: list[Span]
    resource: int
    file: str
    unit: str


class Concordance:
    """`source` and `target` are the two sides' token arrays, and `links` the word links between them."""

    def __init__(self, folder: Path, source: Text, target: Text, links: Links, graph: TermGraph) -> None:
        self.source, self.target, self.links = source, target, links
        self._graph = graph
        self._patterns = load(folder, "patterns")
        self.awkwardness = load(folder, "awkwardness")
        self._resources = load(folder, "resources")
        self._file_numbers = load(folder, "file_numbers")
        self._files = Strings(folder, "files")
        self._units = Strings(folder, "units")

    def __len__(self) -> int:
        return len(self.source)

    def text(self, side: Side) -> Text:
        return self.source if side == "source" else self.target

    def lines(self, source: str, target: str, limit: int = 10, offset: int = 0) -> list[Line]:
        """Segments that hold both terms, best evidence first. Near-duplicates are put off while others remain."""
        sources, targets = self.source.readings(source), self.target.readings(target)
        if not sources or not targets:
            return []
        ranked = chain(self._graph.evidence(source, target).tolist(), self._ranked(sources, targets))
        return [
            self._line(segment, self.source.places(segment, sources), self.target.places(segment, targets))
            for segment in islice(self._varied(ranked), max(offset, 0), max(offset, 0) + max(limit, 0))
        ]

    def search(
        self, phrase: str, side: Side = "source", limit: int = 10, offset: int = 0, translation: str = ""
    ) -> tuple[int, list[Line]]:
        """How many segments hold a phrase, and a page of them in corpus order with the linked words marked.

        With a `translation`, only the segments that hold it too, and it is marked instead.
        """
        text, other = (self.source, self.target) if side == "source" else (self.target, self.source)
        segments, lines = text.segments_with(phrase), []
        if translation:
            segments = np.intersect1d(segments, other.segments_with(translation), assume_unique=True)
        for segment in segments[max(offset, 0) :][: max(limit, 0)].tolist():
            places = text.places(segment, text.readings(phrase))
            linked = other.places(segment, other.readings(translation)) or self._linked(segment, places, side)
            lines.append(self._line(segment, *((places, linked) if side == "source" else (linked, places))))
        return len(segments), lines

    def search_characters(
        self, phrase: str, side: Side = "source", limit: int = 10, offset: int = 0, translation: str = ""
    ) -> tuple[int, list[Line]]:
        """As `search`, but for characters as written, in any case, even inside a word. It reads the whole text."""
        wanted = (phrase, translation) if side == "source" else (translation, phrase)
        held = [
            pc.match_substring(text.texts.to_arrow(), part, ignore_case=True).to_numpy(zero_copy_only=False)
            for text, part in zip((self.source, self.target), wanted, strict=True)
            if part
        ]
        segments, lines = np.flatnonzero(np.logical_and.reduce(held)), []
        for segment in segments[max(offset, 0) :][: max(limit, 0)].tolist():
            line = self.line(segment)
            source, target = (
                [match.span() for match in re.finditer(re.escape(part), text, re.IGNORECASE) if part]
                for part, text in zip(wanted, (line.source, line.target), strict=True)
            )
            lines.append(line._replace(source_spans=source, target_spans=target))
        return len(segments), lines

    def longer_pairs(self, source: str, target: str, limit: int = 8) -> list[TermPair]:
        """The most frequent longer term pairs that contain both words."""
        return self._graph.longer_pairs(source, target, limit)

    def line(self, segment: int) -> Line:
        """A segment with nothing marked."""
        return self._line(segment, [], [])

    def file_and_unit(self, segment: int) -> tuple[str, str]:
        return self._files[self._file_numbers.item(segment)], self._units[segment]

    def _line(self, segment: int, source_places: list[Span], target_places: list[Span]) -> Line:
        return Line(
            segment,
            self.source.texts[segment],
            self.target.texts[segment],
            self.source.character_spans(segment, source_places),
            self.target.character_spans(segment, target_places),
            int(self._resources[segment]),
            *self.file_and_unit(segment),
        )

    def _linked(self, segment: int, places: list[Span], side: Side) -> list[Span]:
        """The other side's token ranges that are linked to `places`."""
        links = self.links[segment][:, :: 1 if side == "source" else -1].tolist()
        linked: list[Span] = []
        for place in sorted({other for own, other in links if any(begin <= own < end for begin, end in places)}):
            start = linked.pop()[0] if linked and linked[-1][1] == place else place
            linked.append((start, place + 1))
        return linked

    def _varied(self, segments: Iterator[int]) -> Iterator[int]:
        seen, patterns, postponed = set(), set(), []
        for segment in segments:
            if segment in seen:
                continue
            seen.add(segment)
            if (pattern := self._patterns.item(segment)) not in patterns:
                patterns.add(pattern)
                yield segment
                continue
            postponed.append(segment)
            if len(postponed) > MAX_POSTPONED:
                yield from postponed
                postponed.clear()
        yield from postponed

    def _ranked(self, sources: tuple[Reading, ...], targets: tuple[Reading, ...]) -> Iterator[int]:
        """All segments with both terms. They are ranked a batch at a time, so that a first page costs little."""

        def unlinked(segment: int) -> bool:
            places = self.target.places(segment, targets)
            linked = self._linked(segment, self.source.places(segment, sources), "source")
            return not any(start < end and begin < stop for start, stop in linked for begin, end in places)

        for segments in self._holding_both(sources, targets):
            readable = segments[np.argsort(self.awkwardness[segments], kind="stable")].tolist()
            for start in range(0, len(readable), BATCH):
                yield from sorted(readable[start : start + BATCH], key=unlinked)

    def _holding_both(self, sources: tuple[Reading, ...], targets: tuple[Reading, ...]) -> Iterator[np.ndarray]:
        (rare, readings), (other, wanted) = sorted(
            [(self.source, sources), (self.target, targets)],
            key=lambda side: sum(len(side[0].anchor(reading)[0]) for reading in side[1]),
        )
        for reading in readings:
            anchors, place = rare.anchor(reading)
            done, stretch = 0, FIRST_STRETCH
            while done < len(anchors):
                _, segments = rare.verified(reading, anchors[done : done + stretch].astype(np.int64) - place)
                if len(segments):
                    yield distinct(np.concatenate([_holding(other, each, segments) for each in wanted]))
                done, stretch = done + stretch, min(2 * stretch, LONGEST_STRETCH)


def _holding(text: Text, reading: Reading, segments: np.ndarray) -> np.ndarray:
    """Those of the segments that hold the reading."""
    anchors, place = text.anchor(reading)
    # Needles of another type would make NumPy convert the whole posting list.
    low = anchors.searchsorted(text.starts[segments].astype(anchors.dtype))
    high = anchors.searchsorted(text.starts[segments + 1].astype(anchors.dtype))
    return text.verified(reading, anchors[ranges(low, high - low)].astype(np.int64) - place)[1]
