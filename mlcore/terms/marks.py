"""Tells identical pairs, abbreviations and names, and links an abbreviation to its full form."""

from collections import Counter

import numpy as np

from mlcore.terms.entries import Mark
from mlcore.terms.keys import hashes_of, look_up
from mlcore.terms.phrases import Phrases
from mlcore.terms.reading import Found
from mlcore.terms.tally import Tally

LONGEST_ABBREVIATION = 12
MAX_BRACKETS = 50_000


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, text)).casefold()


def _abbreviations(phrases: Phrases) -> np.ndarray:
    """Single words that are nearly always written with several capitals: HIV and mRNA, but not a word of a heading."""
    capitals = phrases.in_uses(phrases.passage.capitals)
    dense = (capitals >= 2) & (capitals * 5 >= phrases.sizes[phrases.terms] * 2)
    return (phrases.share(dense) > 0.8) & (phrases.word_counts == 1) & (phrases.sizes <= LONGEST_ABBREVIATION)


def _capitalised(phrases: Phrases) -> np.ndarray | None:
    """The share of each term's uses that have a capital where the sentence asks for none.

    None where that tells nothing: in a script without capitals, or a language that gives one to every noun.
    """
    passage = phrases.passage
    inside = passage.content & (passage.places > 0)
    if not phrases.running or not inside.any() or not 0.01 < (passage.capitals[inside] == 1).mean() < 0.4:
        return None
    telling = phrases.in_uses(inside) > 0
    capital = phrases.in_uses(inside & (passage.capitals == 1)) > 0
    capital &= passage.capitals[phrases.begins] > 0
    return phrases.total(capital) / (phrases.total(telling) + 0.1)


def _abbreviates(short: str, full: str) -> bool:
    """Whether the letters of `short` stand in `full` in their order, beginning with its first."""
    rest = iter(full)
    return 1 < len(short) < 0.7 * len(full) and short[0] == full[0] and all(letter in rest for letter in short)


def full_forms(phrases: Phrases) -> dict[int, int]:
    """From terms that abbreviate to the terms that they stand for, as in "full form (FF)" or "FF (full form)"."""
    passage = phrases.passage
    opening, closing = passage.among(frozenset("(")), passage.among(frozenset(")"))
    quotes = passage.among(frozenset("\"'«»“”„「」‘"))
    quoted = np.roll(opening, 1) & quotes
    inner = phrases.before(opening | quoted) & phrases.after(closing | (np.roll(closing, -1) & quotes))
    inner_uses = np.flatnonzero(inner)[:MAX_BRACKETS]
    brackets = phrases.begins[inner_uses] - 1 - quoted[phrases.begins[inner_uses] - 1]
    outer_uses = np.flatnonzero(phrases.after(opening))[::-1]  # the shortest first
    places = look_up(brackets, phrases.ends[outer_uses])
    outer_uses, places = outer_uses[places >= 0], places[places >= 0]
    inner_texts, done, votes = phrases.written(inner_uses), set(), Counter[tuple[int, int]]()
    for use, text, place in zip(outer_uses.tolist(), phrases.written(outer_uses), places.tolist(), strict=True):
        (short, short_use), (full, full_use) = sorted(
            [(text, use), (inner_texts[place], inner_uses[place])], key=lambda each: len(each[0])
        )
        brief = len(short) <= LONGEST_ABBREVIATION and " " not in short and not short[1:].islower()
        if brief and place not in done and _abbreviates(letters(short), letters(full)):
            done.add(place)
            votes[int(phrases.terms[short_use]), int(phrases.terms[full_use])] += 1
    return dict(pair for pair, _ in reversed(votes.most_common()))


def linked_entries(found: Found, tally: Tally) -> np.ndarray:
    """For each entry that is an abbreviation, the entry of its full form, or -1. Either language may give the link."""
    links = np.full(len(tally), -1)
    for phrases, terms in ((found.target.phrases, tally.targets), (found.source.phrases, tally.sources)):
        entries = np.full(len(phrases), -1)
        rising = np.argsort(tally.counts * tally.fit, kind="stable")
        entries[terms[rising]] = rising
        short, full = entries[np.array(list(full_forms(phrases).items()), np.int64).reshape(-1, 2).T]
        usable = (short >= 0) & (full >= 0)
        if phrases is found.target.phrases:
            abbreviated = _abbreviations(found.source.phrases)[tally.sources]
            usable &= abbreviated[short] & ~abbreviated[full]
        links[short[usable]] = full[usable]
    return links


def marks_of(found: Found, tally: Tally, links: np.ndarray) -> np.ndarray:
    source, target = found.source.phrases, found.target.phrases
    written = [
        hashes_of(spellings.texts[number].casefold().replace(" ", "").replace("-", "") for number in numbers.tolist())
        for spellings, numbers in (
            (tally.source_spellings, tally.source_texts),
            (tally.target_spellings, tally.target_texts),
        )
    ]
    abbreviation = _abbreviations(source)[tally.sources] | (links >= 0)
    shares = [
        share[terms]
        for phrases, terms in ((source, tally.sources), (target, tally.targets))
        if (share := _capitalised(phrases)) is not None
    ]
    name = (np.min(shares, axis=0) > 0.8) & ~abbreviation if shares else False
    return (
        (written[0] == written[1]) * Mark.SAME.value
        | abbreviation * Mark.ABBREVIATION.value
        | name * Mark.NAME.value
        | (tally.rival_counts > 0) * Mark.SEVERAL.value
    ).astype(np.uint8)
