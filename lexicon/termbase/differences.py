"""What differs between two states of a concept, for its history and for snapshots."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from lexicon.formats.glossaries.categories import FLAGS, name_key
from lexicon.formats.glossaries.concepts import CONCEPT_FIELDS, TERM_FIELDS, own_part
from lexicon.formats.records import Extra, PairView, TermRecord

NOTHING = PairView("", (), ())


class Difference(NamedTuple):
    """`before` is empty for what was added, and `after` for what was removed."""

    what: str
    """term, pair, or the name of a field"""
    source: str
    target: str
    before: str
    after: str


def _in_words(extras: Iterable[Extra]) -> str:
    """Without flags and those that were read into our own fields, whose changes show there."""
    shown = (each for extra in extras for each in (extra, *extra.parts))
    return "; ".join(f"{e.name}: {e.value}" for e in shown if not e.gives and name_key(e.name) not in FLAGS)


def _details(term: TermRecord) -> dict[str, str]:
    values = {name.replace("_", " "): getattr(term, name) for name in TERM_FIELDS}
    values["other fields"] = _in_words(term.extras)
    return {name: "yes" if value is True else value for name, value in values.items() if value}


def _facts(record: PairView, with_pairs: bool) -> Mapping[tuple[str, str, str], str]:
    facts, record = {}, own_part(record)
    for terms, is_source in ((record.source_terms, True), (record.target_terms, False)):
        for term in terms:
            for text, state in ((term.text, term.status), *((f, f"form of {term.text}") for f in term.inflections)):
                facts["term", text if is_source else "", "" if is_source else text] = state
            for name, text in _details(term).items():
                facts[name, term.text if is_source else "", "" if is_source else term.text] = text
    if with_pairs:
        facts |= {("pair", pair.source, pair.target): pair.origin for pair in record.pairs}
    fields = {name.replace("_", " "): getattr(record, name) for name in CONCEPT_FIELDS}
    fields["other fields"] = _in_words(record.extras + record.source_extras + record.target_extras)
    for language in record.other_languages:
        terms_in_words = (
            f"{term.text} ({', '.join([term.status, *term.inflections, *_details(term).values()])})"
            for term in language.terms
        )
        about = (*terms_in_words, language.definition, _in_words(language.extras))
        fields[f"language {language.code}"] = "; ".join(filter(None, about))
    return facts | {(name, "", ""): text for name, text in fields.items()}


def differences(before: PairView, after: PairView, *, with_pairs: bool = True) -> list[Difference]:
    """Frequencies are left out, since every build changes them."""
    old, new = _facts(before, with_pairs), _facts(after, with_pairs)
    return [
        Difference(*key, old.get(key, ""), new.get(key, ""))
        for key in {**new, **old}
        if old.get(key, "") != new.get(key, "")
    ]
