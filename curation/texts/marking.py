"""A text's passages with the terms marked in them."""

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


def marks_in(listing: TextListing, code: str, passages: Sequence[int]) -> dict[int, list[Marked]]:
    """For each passage, in order. Every term of the term base is marked, and the best of the undecided ones.

    Of terms that overlap, one of the term base wins, and then the longer.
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
        taken, chosen = bytearray(len(listing.text.passages[passage].text)), []
        for *_, start, end, number in sorted(uses[passage]):
            if taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                row, cell = rows[number], rows[number]["cells"][code]
                chosen.append(Marked(start, end, row["source"], cell["group"], cell["listed"] or cell["target"]))
        marks[passage] = sorted(chosen)
    return marks
