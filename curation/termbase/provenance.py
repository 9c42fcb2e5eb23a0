"""A concept as its page shows it: each term with its forms, and where each came from."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from lexicon.formats.glossaries.categories import FLAGS, name_key
from lexicon.formats.language_codes import language_name
from lexicon.formats.records import Extra, LanguageRecord, TermRecord
from lexicon.models import ConceptPair, ConceptTerm, Origin
from lexicon.termbase.deriving import pair_frequencies
from lexicon.termbase.entries import Entry

ORIGINS_IN_ORDER = (Origin.IMPORTED, Origin.SEED, Origin.CONFIRMED, Origin.VALIDATED, Origin.MANUAL, "mistranslation")


@dataclass
class Described:
    term: TermRecord
    marks: list[str]
    facts: list[tuple[str, str]]


@dataclass
class ShownLanguage:
    code: str
    name: str
    terms: list[Described]
    facts: list[tuple[str, str]]


@dataclass
class ShownTerm:
    row: ConceptTerm
    inflections: list[ConceptTerm]
    frequency: int
    origin: str
    about: Described | None = None


@dataclass
class ShownPair:
    pair: ConceptPair
    set_id: int | None
    place: str


def _label(name: str) -> str:
    return re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda found: f" {found[0].lower()}", name)


def shown_extras(extras: Iterable[Extra]) -> list[tuple[str, str]]:
    """Without those that our own fields show."""
    shown = []
    for extra in extras:
        if extra.gives:
            shown += [
                (f"{_label(part.name)} of the {extra.gives.replace('_', ' ')}", part.value) for part in extra.parts
            ]
        elif name_key(extra.name) not in FLAGS:
            texts = (extra.value, extra.target, *(f"{_label(part.name)}: {part.value}" for part in extra.parts))
            shown.append((_label(extra.name), " · ".join(filter(None, texts))))
    return list(dict.fromkeys(shown))


def _described(term: TermRecord) -> Described:
    flags = "case-sensitive" * term.case_sensitive, "not to be translated" * term.do_not_translate
    facts = [("Usage", term.usage_note), ("Example", term.example), ("Source", term.reference)]
    marks = [mark for mark in (term.term_type, term.part_of_speech, term.gender, *flags) if mark]
    return Described(term, marks, [fact for fact in facts if fact[1]] + shown_extras(term.extras))


def shown_language(language: LanguageRecord) -> ShownLanguage:
    facts = [("Definition", language.definition)] * bool(language.definition) + shown_extras(language.extras)
    return ShownLanguage(language.code, language_name(language.code), list(map(_described, language.terms)), facts)


def shown_terms(entry: Entry, side: str) -> list[ShownTerm]:
    frequencies: Counter[int] = Counter()
    for term_ids, frequency in pair_frequencies(entry.pairs).items():
        frequencies.update(dict.fromkeys(term_ids, frequency))
    origins: dict[int, set[str]] = defaultdict(set)
    for pair in entry.pairs:
        for term_id in (pair.source_id, pair.target_id):
            origins[term_id].add("mistranslation" if pair.mistranslation else pair.origin)
    forms: dict[int, list[ConceptTerm]] = defaultdict(list)
    for row in sorted(entry.rows(side), key=lambda row: row.base_id is not None):
        forms[row.base_id or row.term_id].append(row)
    records = {term.text: term for term in getattr(entry.record(), f"{side}_terms")}
    shown = [
        ShownTerm(
            rows[0],
            rows[1:],
            sum(frequencies[row.term_id] for row in rows),
            next((name for name in ORIGINS_IN_ORDER for row in rows if name in origins[row.term_id]), rows[0].origin),
            _described(records[rows[0].term.text]),
        )
        for rows in forms.values()
    ]
    return sorted(shown, key=lambda term: (ConceptTerm.Status.values.index(term.row.status), -term.frequency))


def shown_pairs(entry: Entry) -> list[ShownPair]:
    files = {f"glossary:{each.pk}": str(each) for each in entry.project.resources.filter(kind="glossary")}
    shown = []
    for pair in sorted(entry.pairs, key=lambda pair: (pair.mistranslation, -(pair.frequency or 0))):
        if not (entry.terms[pair.source_id].removed or entry.terms[pair.target_id].removed):
            kind, _, number = pair.publisher.partition(":")
            place = {"": "A reviewer", "word-pair": "Word pairs", "kept": "Terms"}.get(kind) or files.get(
                pair.publisher, "A glossary"
            )
            shown.append(ShownPair(pair, int(number) if kind == "set" else None, place))
    return shown
