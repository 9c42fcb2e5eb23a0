"""Pairing like with like: a full form with a full form, and a singular with a singular."""

import re
from collections.abc import Sequence
from functools import lru_cache

from lexicon.formats.glossaries.concepts import by_preference
from lexicon.formats.records import PairView, TermRecord
from mlcore.errors import InputError
from mlcore.languages import get_language

SHORT_TYPES = ("abbreviation", "acronym", "short form")
ABBREVIATION_LETTERS = 7
DOTTED = re.compile(r"(?:[^\W\d_]{1,4}\.\s?){1,4}")


def is_short(text: str, term_type: str = "") -> bool:
    """By its type or else by its shape, as `MRI`, `mRNA`, `SARS-CoV-2` and `z. B.` are."""
    if term_type:
        return term_type in SHORT_TYPES
    letters, capitals = sum(map(str.isalpha, text)), sum(map(str.isupper, text))
    is_initials = " " not in text and letters <= ABBREVIATION_LETTERS and capitals >= max(2, letters / 2)
    return is_initials or bool(DOTTED.fullmatch(text))


@lru_cache(maxsize=4096)
def _number(code: str, text: str) -> str:
    try:
        return get_language(code).number(text)
    except InputError:  # An export does not need the language's extra to be installed.
        return ""


def _forms(term: TermRecord) -> tuple[str, ...]:
    return term.text, *term.inflections


def _agreeing(source: TermRecord, target: TermRecord, codes: Sequence[str]) -> tuple[str, str] | None:
    """The first forms of the two whose numbers do not differ."""
    for first in _forms(source):
        for second in _forms(target):
            if {_number(codes[0], first), _number(codes[1], second)} != {"singular", "plural"}:
                return first, second
    return None


def like_pairs(concept: PairView, source: TermRecord, codes: Sequence[str]) -> list[tuple[str, str, TermRecord | None]]:
    """A form of `source`, a form of a translation, and that translation's term; the best first.

    Unlike ones are given only where there is nothing else. A term that is not to be translated stands for itself.
    """
    if source.do_not_translate:
        return [(source.text, source.text, next((t for t in concept.target_terms if t.text == source.text), None))]
    usable = by_preference(concept.target_terms)
    if len(usable) == 1 and not (source.inflections or usable[0].inflections):
        return [(source.text, usable[0].text, usable[0])]
    is_abbreviated = is_short(source.text, source.term_type)
    alike = [term for term in usable if is_short(term.text, term.term_type) == is_abbreviated] or usable
    if alike and alike[0].status != "preferred":
        attested = {pair.target for pair in concept.pairs if pair.source in _forms(source)}
        alike = sorted(alike, key=lambda term: attested.isdisjoint(_forms(term)))
    agreeing = [(*found, term) for term in alike if (found := _agreeing(source, term, codes))]
    return list(agreeing or [(source.text, term.text, term) for term in alike])
