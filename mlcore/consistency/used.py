"""The words that a translator wrote in a term's place, found with no corpus but the text that is checked."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from mlcore.consistency.inflection import LONGEST_WORD
from mlcore.consistency.links import Links, Sentence, link
from mlcore.consistency.pieces import CONTENT, FUNCTION, MARK, Piece, Pieces
from mlcore.consistency.prose import without_access_key
from mlcore.records import Span

SOUGHT_AT_ONCE, LEARNT_FROM = 2000, 2000
"""Terms that are sought together, and other segments of the batch that are read beside theirs."""

# How many times likelier than chance a link is, before any counting.
BY_KIND = np.array([[1, 0.05, 0.002], [0.05, 1.5, 0.05], [0.002, 0.05, 1]], np.float32)
COPIED, COGNATE, LISTED, BOTH_CAPITALS, OTHER_CLASS = 60.0, 40.0, 100.0, 3.0, 0.2
LEAST_LIKENESS = 0.6

UNCLAIMED = 0.3
"""The chance that a word which translates nothing else belongs to the term."""
FLOOR, UNCOVERED = 0.05, 0.1
"""Added to a word's chances, and to the share of a source word's links in a stretch, since any link may be wrong."""
# Log odds for a stretch.
SHARED_WORD = 1.5
"""For a word of the expected term."""
STRAY_WORD, UNEXPECTED_SHAPE = -1.5, -0.8
"""For each word more or fewer than either term has; for another length, or a linking word, than the expected one."""
UNSPACED_SHAPE = 0.4
"""Where a segmenter finds the words, their number tells this much less, and a linking word more."""
LEFT_OUT = -2.0
SURE = 0.5
"""Below this chance, no words are named."""
MOST_BETWEEN = 2


class Sought(NamedTuple):
    segment: int
    span: Span
    """Of the term in the source."""
    expected: str


def _within(pieces: Sequence[Piece], *spans: Span) -> np.ndarray:
    return np.array([any(piece.start < end and piece.end > start for start, end in spans) for piece in pieces], bool)


def _column(pieces: Sequence[Piece], field: str) -> np.ndarray:
    return np.array([getattr(piece, field) for piece in pieces])


def _words(pieces: Sequence[Piece]) -> dict[Span, list[int]]:
    """The places of the pieces of each content word."""
    words = defaultdict(list)
    for at, piece in enumerate(pieces):
        if piece.kind == CONTENT:
            words[piece.start, piece.end].append(at)
    return words


def _likeness(first: Sequence[Piece], second: Sequence[Piece]) -> np.ndarray:
    """From 0, for words that sound no more alike than chance makes them, to 1."""
    sounds = [[piece.sound for piece in side] for side in (first, second)]
    shorter = np.minimum.outer(*([len(sound) for sound in side] for side in sounds))
    alike = (process.cdist(sounds[0], sounds[1], scorer=fuzz.ratio) / 100 - LEAST_LIKENESS) / (1 - LEAST_LIKENESS)
    return np.maximum(alike, 0) * np.minimum(np.maximum(shorter - 2, 0) / 2, 1)


def _prior(source: Sequence[Piece], target: Sequence[Piece]) -> np.ndarray:
    kinds = _column(source, "kind")[:, None], _column(target, "kind")
    prior = BY_KIND[kinds] * (1 + COGNATE * _likeness(source, target))
    is_same = (_column(source, "key")[:, None] == _column(target, "key")) & (kinds[0] != FUNCTION)
    return np.where(is_same, np.where(kinds[1] == MARK, COPIED / 10, COPIED), prior)


def _phrases_reversed(pieces: Sequence[Piece]) -> list[Piece]:
    ordered: list[Piece] = []
    start = 0
    for piece in pieces:
        ordered.insert(start if piece.kind == CONTENT else len(ordered), piece)
        start = start if piece.kind == CONTENT else len(ordered)
    return ordered


class UsedWords:
    """Of a batch of segments. Fill in `listed`, and then ask about the terms whose translation is missing."""

    def __init__(self, source: Pieces, target: Pieces) -> None:
        self.source, self.target = source, target
        self.listed: dict[int, list[tuple[list[Span], list[Span]]]] = defaultdict(list)
        """By segment, where each term stands that is translated as listed, and where its translation does."""
        grammars = source.language.grammar, target.language.grammar
        self._turns_phrases = grammars[0].head_is_last != grammars[1].head_is_last
        self._capitals_tell = not any(grammar.capitalises_nouns for grammar in grammars)
        self._class_of = cache(self._find_class)

    def find(self, sought: Sequence[Sought]) -> Iterator[Span | None]:
        """None where the words cannot be told, or the term was left out."""
        count = len(self.source.texts)
        for first in range(0, len(sought), SOUGHT_AT_ONCE):
            some = sought[first : first + SOUGHT_AT_ONCE]
            places = sorted({each.segment for each in some}.union(range(0, count, 1 + count // LEARNT_FROM)))
            pieces = {place: sides for place in places if all(sides := self._pieces(place))}
            sentences = {place: self._sentence(place, *sides) for place, sides in pieces.items()}
            for each in some:
                if each.segment in pieces:
                    source, target = pieces[each.segment]
                    sentences[each.segment].prior[_within(source, each.span)] *= self._fitness(each, target)
            links = dict(zip(sentences, link(list(sentences.values())), strict=True)) if sentences else {}
            for each in some:
                yield self._choose(each, *pieces[each.segment], links[each.segment]) if each.segment in links else None

    def _pieces(self, place: int) -> tuple[list[Piece], list[Piece]]:
        """The source comes in the target's order: "business partner" is turned to meet "interlocutor comercial"."""
        source = self.source.of_segment(place)
        return _phrases_reversed(source) if self._turns_phrases else source, self.target.of_segment(place)

    def _sentence(self, place: int, source: list[Piece], target: list[Piece]) -> Sentence:
        prior = _prior(source, target)
        if self._capitals_tell:
            prior[np.outer(_column(source, "has_capital"), _column(target, "has_capital"))] *= BOTH_CAPITALS
        for source_spans, target_spans in self.listed.get(place, ()):
            prior[np.outer(_within(source, *source_spans), _within(target, *target_spans))] *= LISTED
        return Sentence(_column(source, "number"), _column(target, "number"), prior)

    def _find_class(self, word: str) -> str:
        language, word = self.target.language, without_access_key(word)
        if language.grammar.capitalises_nouns:
            return "noun" if word[0].isupper() else "verb"
        name = language.part_of_speech(word)
        return name if name in ("verb", "adverb", "adjective") else "noun"

    def _fitness(self, sought: Sought, target: list[Piece]) -> np.ndarray | float:
        """What stands in the place of one word tends to be of its class, and may be much like it."""
        expected = self.target.of_term(sought.expected)
        if len(_words(expected)) != 1:
            return 1.0
        text, wanted = self.target.texts[sought.segment], self._class_of(sought.expected)
        fits = [self._class_of(text[piece.start : piece.end][:LONGEST_WORD]) == wanted for piece in target]
        if self.target.language.grammar.capitalises_nouns:
            fits[0] = True  # its capital tells nothing
        return (1 + COGNATE * _likeness(expected, target).max(axis=0)) * np.where(fits, 1, OTHER_CLASS)

    def _choose(self, sought: Sought, source: list[Piece], target: list[Piece], links: Links) -> Span | None:
        """Of all stretches of whole words, the one that takes in the term's links and leaves out other words'."""
        in_term, is_content = _within(source, sought.span), _column(source, "kind") == CONTENT
        rows, rest = in_term & is_content if (in_term & is_content).any() else in_term, is_content & ~in_term
        expected = self.target.of_term(sought.expected)
        if not rows.any() or not expected:
            return None
        own = (np.minimum(links.of_source[rows].sum(axis=0), 1) + links.of_target[rows].sum(axis=0)) / 2
        others = (links.of_source[rest].max(axis=0, initial=0) + links.of_target[rest].sum(axis=0)) / 2
        odds = np.log((own + UNCLAIMED * np.maximum(1 - own - others, 0) + FLOOR) / (1 - own + FLOOR))
        if len(expected) > 1:
            odds += SHARED_WORD * _likeness(expected, target).max(axis=0)
        lengths = len(_words(expected)), len(_words([source[at] for at in np.flatnonzero(rows)]))
        shape = 1 if self.target.language.spaced else UNSPACED_SHAPE
        is_linked = any(piece.kind != CONTENT for piece in expected)
        reached = np.c_[np.zeros(rows.sum()), links.of_source[rows].cumsum(axis=1)]
        scores: dict[tuple[int, int] | None, float] = {None: LEFT_OUT}
        for words, has_link in self._stretches(target, max(lengths) + 2):
            first, last = words[0][0], words[-1][-1]
            scores[first, last] = (
                sum(max(odds[at] for at in word) for word in words)
                + np.log(reached[:, last + 1] - reached[:, first] + UNCOVERED).mean()
                + shape * STRAY_WORD * min(abs(len(words) - length) for length in lengths)
                + UNEXPECTED_SHAPE * (shape * (len(words) != lengths[0]) + (has_link and not is_linked) / shape)
            )
        best = max(scores, key=scores.__getitem__)
        if best is None or SURE * np.exp(np.array(list(scores.values())) - scores[best]).sum() > 1:
            return None
        first, last = best
        # A function word at the expected term's edge is part of the words used too: "guardar como".
        first -= first > 0 and expected[0].kind == FUNCTION and expected[0].key == target[first - 1].key
        last += expected[-1].kind == FUNCTION and [expected[-1].key] == [p.key for p in target[last + 1 : last + 2]]
        return target[first].start, target[last].end

    def _stretches(self, target: list[Piece], longest: int) -> Iterator[tuple[list[list[int]], bool]]:
        """Runs of content words that nothing but linking words parts, and whether any does."""
        words, conjunctions = list(_words(target).values()), self.target.language.row.conjunctions
        for first in range(len(words)):
            has_link = False
            for last in range(first, min(first + longest, len(words))):
                between = target[words[last - 1][-1] + 1 : words[last][0]] if last > first else []
                is_parted = any(p.key in conjunctions or (p.kind == MARK and p.key != ".") for p in between)
                if is_parted or len(between) > MOST_BETWEEN:
                    break
                has_link |= bool(between)
                yield words[first : last + 1], has_link
