"""A text's passages with the terms marked in them."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from curation.terms.listing import Filters
from curation.texts.listing import IN_THE_TERM_BASE, WANTED, TextListing

WORDS_FOR_A_TERM = 15
FEWEST_MARKED, MOST_MARKED = 10, 500
CHARACTERS_IN_A_WORD = 6


class Marked(NamedTuple):
    start: int
    end: int
    term: str
    group: str
    translation: str
    parts: list["Marked"]
    """The term base's terms inside an undecided one."""


def marks_in(listing: TextListing, code: str, passages: Sequence[int]) -> dict[int, list[Marked]]:
    """For each passage, in order. Every term of the term base is marked, and the best of the undecided ones.

    Of terms that overlap the longer wins, but an undecided one must hold those of the term base whole.
    """
    words = sum(len(each.text) for each in listing.text.passages) // CHARACTERS_IN_A_WORD
    wanted = listing.select(Filters(WANTED), code).numbers
    is_listed = listing.in_states(*IN_THE_TERM_BASE)[wanted]
    best = wanted[~is_listed][: min(MOST_MARKED, max(FEWEST_MARKED, words // WORDS_FOR_A_TERM))]
    uses, here = defaultdict(list), set(passages)
    for precedence, numbers in enumerate((wanted[is_listed], best)):
        for number in numbers.tolist():
            for use in listing.terms.terms[number].uses:
                if use.passage in here:
                    uses[use.passage].append((precedence, use.start - use.end, use.start, use.end, number))
    met = sorted({use[-1] for each in uses.values() for use in each})
    rows = dict(zip(met, map(listing.describe, listing.rows(met)), strict=True))
    marks: dict[int, list[Marked]] = {}
    for passage in passages:
        chosen: list[Marked] = []
        for _, _, start, end, number in sorted(uses[passage]):
            first = bisect_right(chosen, start, key=lambda mark: mark.end)
            parts = chosen[first : bisect_left(chosen, end, key=lambda mark: mark.start)]
            is_longer = all(start <= p.start and p.end <= end and p.end - p.start < end - start for p in parts)
            if is_longer:
                row, cell = rows[number], rows[number]["cells"][code]
                translation = cell["listed"] or cell["target"]
                chosen[first : first + len(parts)] = [
                    Marked(start, end, row["name"], cell["group"], translation, parts)
                ]
        marks[passage] = chosen
    return marks


class Piece(NamedTuple):
    words: str
    mark: Marked | None = None
    pieces: Sequence["Piece"] = ()


def pieces_of(text: str, marks: Sequence[Marked], start: int = 0, end: int | None = None) -> list[Piece]:
    """The text cut at its marks."""
    pieces = []
    for mark in marks:
        inside = pieces_of(text, mark.parts, mark.start, mark.end) if mark.parts else ()
        pieces += [Piece(text[start : mark.start]), Piece(text[mark.start : mark.end], mark, inside)]
        start = mark.end
    return [*pieces, Piece(text[start:end])]
