"""What differs between two states of a concept, for its history, for imports and for snapshots."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexicon.formats.glossaries.categories import FLAGS, name_key
from lexicon.formats.glossaries.concepts import RARE_FLAGS, TERM_FIELDS, TEXT_FIELDS
from lexicon.formats.records import ConceptRecord, Extra, TermRecord

NOTHING = ConceptRecord("", ())
OTHER_FIELDS = "other fields"
Place = tuple[str, str, str, str]


class Difference(NamedTuple):
    """`before` is empty for what was added, and `after` for what was removed."""

    what: str
    """term, pair, or the name of a field"""
    source: str
    target: str
    """A term of any language but the source."""
    before: str
    after: str
    language: str
    """Empty for the concept's own fields."""


CHANGE_COLUMNS = ("concept", "change", *Difference._fields)


def field_name(name: str, code: str, source: str) -> str:
    """As a difference calls a field. `code` is given for a field of a language."""
    words = OTHER_FIELDS if name == "extras" else name.replace("_", " ")
    return f"{'source' if code == source else 'target'} {words}" if code and name == "definition" else words


def _in_words(extras: Iterable[Extra]) -> str:
    """Without flags and those that were read into our own fields, whose changes show there."""
    shown = (each for extra in extras for each in (extra, *extra.parts))
    return "; ".join(sorted(f"{e.name}: {e.value}" for e in shown if not e.gives and name_key(e.name) not in FLAGS))


def _details(term: TermRecord, part_of_speech: str) -> Iterator[tuple[str, str]]:
    for name in (*TERM_FIELDS, *RARE_FLAGS):
        if (value := getattr(term, name)) and (name, value) != ("part_of_speech", part_of_speech):
            yield name.replace("_", " "), "yes" if value is True else value
    yield OTHER_FIELDS, _in_words(term.extras)


def _facts(record: ConceptRecord, source: str, with_pairs: bool) -> dict[Place, str]:
    facts: dict[Place, str] = {}
    for language in record.languages:
        code = language.code
        for term in language.terms:
            about = [
                (term.text, "term", term.status),
                *((form, "term", f"form of {term.text}") for form in term.inflections),
            ]
            for text, what, value in (*about, *((term.text, *each) for each in _details(term, record.part_of_speech))):
                facts[(what, text, "", code) if code == source else (what, "", text, code)] = value
        facts[field_name("definition", code, source), "", "", code] = language.definition
        facts[OTHER_FIELDS, "", "", code] = _in_words(language.extras)
    if with_pairs:
        facts |= {("pair", pair.source, pair.target, pair.languages[1]): pair.origin for pair in record.pairs}
    facts |= {(name.replace("_", " "), "", "", ""): getattr(record, name) for name in TEXT_FIELDS}
    return facts | {(OTHER_FIELDS, "", "", ""): _in_words(record.extras)}


def differences(before: ConceptRecord, after: ConceptRecord, source: str, *, with_pairs: bool) -> list[Difference]:
    """A pair is named only where one of its terms came or went: frequencies and origins change with every review."""
    old, new = _facts(before, source, with_pairs), _facts(after, source, with_pairs)
    found = [
        Difference(*key[:3], old.get(key, ""), new.get(key, ""), key[3])
        for key in {**new, **old}
        if old.get(key, "") != new.get(key, "")
    ]
    passing = {(d.language, d.source or d.target) for d in found if d.what == "term" and not (d.before and d.after)}
    return [d for d in found if d.what != "pair" or passing & {(source, d.source), (d.language, d.target)}]
