"""A concept as its page shows it: each term with its forms, and where each came from."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from lexicon.formats.glossaries.categories import FLAGS, name_key
from lexicon.formats.language_codes import language_name
from lexicon.formats.records import STATUSES, ConceptRecord, Extra, TermRecord
from lexicon.models import Origin, Project
from lexicon.termbase.entries import Entry
from lexicon.termbase.records import languages_of
from lexicon.termbase.rows import GLOSSARY, PairRow, TermRow
from lexicon.termbase.spellings import Spelling
from lexicon.termbase.statuses import term_frequencies

TERMS_IN_A_NAME = 2
ORIGINS_IN_ORDER = (Origin.IMPORTED, Origin.SEED, Origin.CONFIRMED, Origin.VALIDATED, Origin.MANUAL, "mistranslation")


@dataclass
class ShownTerm:
    row: TermRow
    inflections: list[TermRow]
    frequency: int
    origin: str
    marks: list[str]
    facts: list[tuple[str, str]]


@dataclass
class ShownLanguage:
    code: str
    name: str
    terms: list[ShownTerm]
    removed: list[TermRow]
    facts: list[tuple[str, str]]


@dataclass
class ShownPair:
    pair: PairRow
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


def leading_terms(record: ConceptRecord, project: Project) -> list[Spelling]:
    """What a concept is called: its source term and, if the project has only one, its translation."""
    found = [Spelling(each.code, each.terms[0].text) for each in record.languages if each.terms]
    return found[: TERMS_IN_A_NAME if len(project.targets) == 1 else 1]


def _marks(term: TermRecord) -> list[str]:
    flags = {
        "case-sensitive": term.case_sensitive,
        "not to be translated": term.do_not_translate,
        "not for machine translation": term.no_machine_translation,
    }
    return [*filter(None, (term.term_type, term.part_of_speech, term.gender)), *(name for name in flags if flags[name])]


def _facts(term: TermRecord) -> list[tuple[str, str]]:
    facts = [("Usage", term.usage_note), ("Example", term.example), ("Source", term.reference)]
    return [fact for fact in facts if fact[1]] + shown_extras(term.extras)


def shown_languages(entry: Entry, record: ConceptRecord) -> list[ShownLanguage]:
    """The project's, and then any other that the concept has. Only the terms of the record are shown."""
    frequencies, origins, shown = term_frequencies(entry.pairs), defaultdict(set), []
    for pair in entry.pairs:
        for end in pair.ends:
            origins[end].add("mistranslation" if pair.mistranslation else pair.origin)
    gone = {row.term: row for row in entry.terms.values() if row.removed}
    for code in dict.fromkeys([*languages_of(entry.project), *(t.language for t in entry.terms)]):
        language, terms = record.language(code), []
        for term in language.terms:
            head, *forms = rows = entry.forms_of(entry.terms[Spelling(code, term.text)])
            found = (name for name in ORIGINS_IN_ORDER for row in rows if name in origins[row.term])
            uses = sum(frequencies[row.term] for row in rows)
            terms.append(ShownTerm(head, forms, uses, next(found, head.origin), _marks(term), _facts(term)))
        terms.sort(key=lambda each: (not each.row.approved, STATUSES.index(each.row.status), -each.frequency))
        removed = [row for row in gone.values() if row.language == code and row.base not in gone]
        facts = [("Definition", language.definition)] * bool(language.definition) + shown_extras(language.extras)
        shown.append(ShownLanguage(code, language_name(code), terms, removed, facts))
    return shown


def shown_pairs(entry: Entry, language: str) -> list[ShownPair]:
    files = {f"{GLOSSARY}{each.pk}": str(each) for each in entry.project.resources.filter(kind="glossary")}
    shown = []
    for pair in sorted(entry.pairs, key=lambda pair: (pair.mistranslation, -(pair.frequency or 0))):
        if pair.target and pair.target.language == language and not any(entry.terms[t].removed for t in pair.ends):
            kind, _, number = pair.publisher.partition(":")
            place = {"": "A reviewer", "word-pair": "Word pairs", "kept": "Terms"}.get(kind)
            place = place or files.get(pair.publisher, "A glossary")
            shown.append(ShownPair(pair, int(number) if kind == "set" else None, place))
    return shown
