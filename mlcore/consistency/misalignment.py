"""Telling a target that is another sentence, or stops short, from one that renders a term in its own way.

Each sign adds to the log odds that the term's part of the source has no counterpart: the two lengths, how the
target begins and ends, and each source word whose usual translation is absent. What is usual is learnt from the
segments at hand.
"""

import math
import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
import regex
from scipy.sparse import csr_array

from mlcore.consistency.matching import Tokens
from mlcore.languages import Language
from mlcore.records import Segment, Span

ENOUGH_LOG_ODDS = 2.0
LETTERS_FOR = ((regex.compile(r"\p{Han}"), 3.0), (regex.compile(r"[\p{Hiragana}\p{Katakana}\p{Hangul}]"), 1.8))
"""How many letters of an alphabet a character is worth."""
LENGTH_SLACK = 12
"""Letters added to both lengths, since short segments differ more."""
ASSUMED_SEGMENTS, ASSUMED_SPREAD, LEAST_SPREAD, UNRELATED_SPREAD = 10, 0.22, 0.17, 0.7
"""Of the logarithm of the ratio of lengths. A small file leans on what is assumed."""
SAMPLED_SEGMENTS = 1000
CLOSED = regex.compile(r"\p{Sentence_Terminal}[\p{Pe}\p{Pf}\p{Pi}\"'\s]*$")
OPENED, UNOPENED = regex.compile(r"\PL*\p{Lu}"), regex.compile(r"\PL*\p{Ll}")
GARBLED = regex.compile(r"[ÃÐÑ][\x80-\xbf]")
"""UTF-8 that was once read as Latin-1."""
BROKEN_EDGE = 2.0
"""The log odds for each sign that a target has lost an end: it is short and lacks the source's first capital or full
stop, it ends in a word like "with", or it begins with a page number."""
DIGITS = regex.compile(r"\d+")
NUMBER_KEPT, SUREST_PARTNER, LEAST_CHANCE = 0.85, 0.9, 0.12
"""The chances that a translation keeps a number, that it has a word's partner, and that another sentence has it."""
LEAST_MEETINGS, LEAST_DICE, MOST_WORDS = 3, 0.25, 150


class _Partners(NamedTuple):
    """For each source stem, the target stem that goes with it most surely."""

    source_stems: np.ndarray
    """By word number."""
    targets: csr_array
    """Segments by target stems."""
    partner: np.ndarray
    meetings: np.ndarray
    uses: np.ndarray
    chance: np.ndarray
    """That any segment has the partner."""


def _length(text: str) -> float:
    extra = 0.0 if text.isascii() else sum((worth - 1) * len(script.findall(text)) for script, worth in LETTERS_FOR)
    return len(text) + extra


def _numbers(text: str) -> set[tuple[int, ...]]:
    return {tuple(map(unicodedata.digit, run)) for run in DIGITS.findall(text)}


def _stems(tokens: Tokens, language: Language) -> tuple[np.ndarray, csr_array]:
    """Each word's stem number, 0 for marks and function words, and which segments have each stem."""
    known: dict[str, int] = {"": 0}
    stems = np.zeros(len(tokens.words), np.int32)
    for number in np.flatnonzero(np.bincount(tokens.numbers)).tolist():
        word = tokens.words[number]
        if word[:1].isalpha() and word not in language.function_words:
            stems[number] = known.setdefault(language.stem(word), len(known))
    columns = stems[tokens.numbers]
    held = csr_array((columns > 0, columns, tokens.starts.copy()), shape=(len(tokens.starts) - 1, len(known)))
    held.sum_duplicates()
    held.eliminate_zeros()
    return stems, held.astype(np.float32)


class SegmentPairs:
    """A batch of segments. Nothing is computed until a translation is found missing."""

    def __init__(
        self,
        segments: Sequence[Segment],
        source: Tokens,
        target: Tokens,
        source_language: Language,
        target_language: Language,
    ) -> None:
        self.segments, self.source, self.target = segments, source, target
        self.languages = source_language, target_language

    def lacks_counterpart(self, place: int, term_spans: Sequence[Span]) -> bool:
        """For the stretch of a segment's source that holds a term. The term's own words are no evidence."""
        if GARBLED.search(self.segments[place].target):
            return True
        return self._by_shape(place, term_spans) + self._by_words(place, term_spans) >= ENOUGH_LOG_ODDS

    @cached_property
    def _usual_ratio(self) -> tuple[float, float]:
        """The median and the spread of the logarithm of the target's length over the source's."""
        sample = self.segments[:: 1 + len(self.segments) // SAMPLED_SEGMENTS]
        ratios = np.log([(_length(s.target) + LENGTH_SLACK) / (_length(s.source) + LENGTH_SLACK) for s in sample])
        median = np.median(np.r_[ratios, np.zeros(ASSUMED_SEGMENTS)])
        deviations = np.r_[np.abs(ratios - median) * 2, np.full(ASSUMED_SEGMENTS, ASSUMED_SPREAD)]
        return float(median), float(np.clip(np.median(deviations), LEAST_SPREAD, UNRELATED_SPREAD / 2))

    def _by_shape(self, place: int, term_spans: Sequence[Span]) -> float:
        segment, (median, spread) = self.segments[place], self._usual_ratio
        source, target = _length(segment.source) + LENGTH_SLACK, _length(segment.target) + LENGTH_SLACK
        term = sum(_length(segment.source[start:end]) for start, end in term_spans)
        # The term may have been left out, or put in many words.
        too_short = max(median - math.log(target / max(source - term, LENGTH_SLACK)), 0)
        too_long = max(math.log(target / (source + term + LENGTH_SLACK)) - median, 0)
        odds = (too_short + too_long) ** 2 / 2 * (spread**-2 - UNRELATED_SPREAD**-2) + math.log(
            spread / UNRELATED_SPREAD
        )
        return odds + self._by_edges(segment, is_short=too_short > spread)

    def _by_edges(self, segment: Segment, *, is_short: bool) -> float:
        source, target, language, odds = segment.source, segment.target, self.languages[1], 0.0
        if CLOSED.search(source) and not CLOSED.search(target):
            dangles = not language.function_words.isdisjoint(language.words(target)[-1:])
            odds += BROKEN_EDGE * (is_short + 2 * dangles)
        if OPENED.match(source) and (start := UNOPENED.match(target)):
            has_stray_number = bool(_numbers(start.group()) - _numbers(source))
            odds += BROKEN_EDGE * (1 + is_short + 2 * has_stray_number)
        return odds

    @cached_property
    def _partners(self) -> _Partners:
        stems, sources = _stems(self.source, self.languages[0])
        _, targets = _stems(self.target, self.languages[1])
        ordinary = np.maximum(np.diff(sources.indptr), np.diff(targets.indptr)) <= MOST_WORDS
        uses, target_uses = sources[ordinary].sum(axis=0), targets[ordinary].sum(axis=0)
        met = (sources[ordinary].T @ targets[ordinary]).tocoo()
        dice = 2 * met.data / (uses[met.row] + target_uses[met.col])
        sure = np.flatnonzero((met.data >= LEAST_MEETINGS) & (dice >= LEAST_DICE))
        surest_last = sure[np.argsort(dice[sure], kind="stable")]
        partner, meetings = np.zeros((2, len(uses)), np.int64)
        partner[met.row[surest_last]], meetings[met.row[surest_last]] = met.col[surest_last], met.data[surest_last]
        return _Partners(stems, targets, partner, meetings, uses, target_uses[partner] / len(self.segments))

    def _by_words(self, place: int, term_spans: Sequence[Span]) -> float:
        """Of the stretches that hold the term and reach either end of the source, the least translated."""
        known, tokens = self._partners, slice(*self.source.starts[place : place + 2])
        words, (starts, ends) = self.source.numbers[tokens], np.array(self.source.spans[tokens].T, np.int64, order="C")
        stems = known.source_stems[words]
        present = np.isin(known.partner[stems], known.targets.indices[slice(*known.targets.indptr[place : place + 2])])
        # This segment is left out of the counts that judge it.
        kept = np.minimum((known.meetings[stems] - present) / np.maximum(known.uses[stems], 1), SUREST_PARTNER)
        chance = np.maximum(known.chance[stems], LEAST_CHANCE)
        copied = {self.target.words[n] for n in self.target.numbers[slice(*self.target.starts[place : place + 2])]}
        numbers, met = _numbers(self.segments[place].target), set()
        for at, word in enumerate(self.source.words[number] for number in words.tolist()):
            if word[:1].isdigit():
                kept[at], present[at] = NUMBER_KEPT, not numbers.isdisjoint(_numbers(word))
            elif stems[at] and word in copied:
                kept[at], present[at] = SUREST_PARTNER, True
            kept[at] *= word not in met
            met.add(word)
        in_term = np.zeros(len(words), bool)
        for start, end in term_spans:
            in_term[starts.searchsorted(start) : ends.searchsorted(end, "right")] = True
        telling = (kept > chance) & ~in_term
        odds = np.zeros(len(words))
        odds[telling] = np.log(
            np.where(present, chance, 1 - chance)[telling] / np.where(present, kept, 1 - kept)[telling]
        )
        so_far, (first, last) = np.cumsum(odds), np.flatnonzero(in_term)[[0, -1]]
        return float(max(so_far[last:].max(), so_far[-1] - so_far[: first + 1].min(initial=0)))
