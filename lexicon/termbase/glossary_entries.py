"""Reading a whole glossary, and making its entries fit to store."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from lexicon.data.resources import read_options
from lexicon.formats.glossaries.reader import read_glossary
from lexicon.formats.records import ConceptRecord, LanguageRecord, ReadOptions, Report, TermRecord
from lexicon.formats.targets import standard_tags
from lexicon.models import Origin, Project, Resource
from lexicon.models.concepts import MAX_IDENTIFIER_LENGTH
from lexicon.models.terms import MAX_CODE_LENGTH, MAX_TERM_LENGTH
from lexicon.termbase.filters import with_implied_pairs, with_languages
from lexicon.termbase.search import all_languages
from mlcore.errors import InputError
from mlcore.progress import Progress

MAX_ENTRIES = 1_000_000


def texts_of(terms: Iterable[TermRecord]) -> list[str]:
    return [text for term in terms for text in (term.text, *term.inflections)]


def _holds_null(value: object) -> bool:
    if isinstance(value, str):
        return "\0" in value
    parts = value if isinstance(value, tuple) else getattr(value, "__dict__", {}).values()
    return any(map(_holds_null, filter(None, parts)))


def _fault(record: ConceptRecord) -> str:
    texts = texts_of(term for language in record.languages for term in language.terms)
    if not texts or not all(map(str.strip, texts)):
        return "a term is empty"
    if max(map(len, texts)) > MAX_TERM_LENGTH:
        return f"a term is longer than the limit of {MAX_TERM_LENGTH} characters"
    if len(record.id) > MAX_IDENTIFIER_LENGTH:
        return f"the id is longer than the limit of {MAX_IDENTIFIER_LENGTH} characters"
    if not all(0 < len(language.code) <= MAX_CODE_LENGTH for language in record.languages):
        return f"a language has no code, or one longer than {MAX_CODE_LENGTH} characters"
    return "the entry holds a null character" if _holds_null(record) else ""


def _without_inferred(record: ConceptRecord) -> ConceptRecord:
    """Without the inferred pairs, and the terms that only they have."""
    attested = tuple(pair for pair in record.pairs if pair.origin != Origin.INFERRED)
    every, sound = (
        {end for pair in pairs for end in zip(pair.languages, (pair.source, pair.target), strict=True)}
        for pairs in (record.pairs, attested)
    )

    def kept(language: LanguageRecord) -> LanguageRecord:
        gone = {text for code, text in every - sound if code == language.code}
        terms = (replace(t, inflections=tuple(f for f in t.inflections if f not in gone)) for t in language.terms)
        return replace(language, terms=tuple(term for term in terms if term.text not in gone or term.inflections))

    return with_languages(replace(record, pairs=attested), [kept(language) for language in record.languages])


def _usable(resource: Resource, options: ReadOptions, report: Report, progress: Progress) -> Iterator[ConceptRecord]:
    for number, record in enumerate(read_glossary(resource.path("main"), options, report, progress), 1):
        if number > MAX_ENTRIES:
            raise InputError(f"{resource} has more than the limit of {MAX_ENTRIES:,} entries. Split it.")
        fault = _fault(record)
        if not fault and any(pair.origin == Origin.INFERRED for pair in record.pairs):
            report.note("Inferred pairs were left out, since nobody has confirmed them.")
            record = _without_inferred(record)
            fault = "every pair is inferred" if _fault(record) else ""
        if fault:
            report.rows = max(0, report.rows - 1)
            report.skip(fault, f"{resource}, entry {record.id[:40] or number}")
        else:
            yield record


def _stored_codes(project: Project) -> dict[str, str]:
    """A language that came with an earlier glossary may be stored under that file's code, such as `DE` or `pt_BR`."""
    known = all_languages(project)
    return {tag: code for code in known for tag in standard_tags([code]) if tag not in known}


def _recoded(record: ConceptRecord, codes: Mapping[str, str]) -> ConceptRecord:
    if not codes:
        return record
    languages = tuple(replace(each, code=codes.get(each.code, each.code)) for each in record.languages)
    pairs = tuple(replace(pair, languages=tuple(codes.get(c, c) for c in pair.languages)) for pair in record.pairs)
    return replace(record, languages=languages, pairs=pairs)


def _from_source(record: ConceptRecord, source: str) -> ConceptRecord:
    """Only the pairs with the source language are stored, and with that first."""
    pairs = tuple(
        p if p.languages[0] == source else replace(p, source=p.target, target=p.source, languages=p.languages[::-1])
        for p in record.pairs
        if p.languages.count(source) == 1
    )
    return with_languages(replace(record, pairs=pairs), record.languages)


def read_entries(resource: Resource, report: Report, progress: Progress) -> list[ConceptRecord]:
    """In the term base's own language codes."""
    project, options = resource.project, read_options(resource)
    records = list(_usable(resource, options, report, progress))
    if not records:
        raise report.no_rows(str(resource))
    codes = _stored_codes(project)
    records = [_from_source(_recoded(record, codes), project.source) for record in records]
    return [with_implied_pairs(record, project.source, besides=[options.target]) for record in records]
