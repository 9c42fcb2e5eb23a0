"""Narrowing a concept's record for an export, and widening it by pairs that are not stored."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from lexicon.formats.glossaries.concepts import by_preference, forms, implied_pairs
from lexicon.formats.records import STATUSES, ConceptRecord, LanguageRecord, PairRecord, TermRecord
from mlcore.languages import get_language


def _ends(pairs: Sequence[PairRecord], code: str) -> set[str]:
    return {
        text
        for pair in pairs
        for own, text in zip(pair.languages, (pair.source, pair.target), strict=True)
        if own == code
    }


def with_languages(record: ConceptRecord, languages: Sequence[LanguageRecord]) -> ConceptRecord:
    """With these in the place of its own, and only the pairs that they still have."""
    known = {language.code: forms(language.terms) for language in languages}
    pairs = (
        p
        for p in record.pairs
        if p.source in known.get(p.languages[0], ()) and p.target in known.get(p.languages[1], ())
    )
    return replace(record, languages=tuple(languages), pairs=tuple(pairs))


def only_in(record: ConceptRecord, codes: Collection[str]) -> ConceptRecord:
    return with_languages(record, [language for language in record.languages if language.code in codes])


def with_pairs_among(record: ConceptRecord, codes: Collection[str]) -> ConceptRecord:
    """Any other language keeps only its terms."""
    pairs = tuple(pair for pair in record.pairs if pair.languages[0] in codes and pair.languages[1] in codes)
    return record if len(pairs) == len(record.pairs) else replace(record, pairs=pairs)


def with_implied_pairs(record: ConceptRecord, source: str, *, besides: Collection[str] = ()) -> ConceptRecord:
    """A language that has no pair with the source gets all that its terms imply."""
    paired = {code for pair in record.pairs if source in pair.languages for code in pair.languages}
    implied = (
        PairRecord(pair.source, pair.target, languages=(source, language.code))
        for language in record.languages
        if language.code not in (source, *paired, *besides)
        for pair in implied_pairs(record.terms(source), language.terms)
    )
    return replace(record, pairs=(*record.pairs, *implied))


def with_pairs_between(record: ConceptRecord, first: str, second: str) -> ConceptRecord:
    """Only the source's pairs are stored. Between two other languages, the usable terms imply them."""
    origins = {pair.target: pair.origin for pair in reversed(record.pairs) if pair.languages[1] == second}
    implied = implied_pairs(by_preference(record.terms(first)), by_preference(record.terms(second)))
    pairs = (replace(pair, origin=origins.get(pair.target, "manual"), languages=(first, second)) for pair in implied)
    return replace(record, pairs=tuple(pairs))


def _place(code: str, text: str, terms: list[TermRecord]) -> str:
    language = get_language(code)
    key, base_form = language.key(text), language.base_form(text)
    if known := [form for term in terms for form in (term.text, *term.inflections) if language.key(form) == key]:
        return known[0]
    for place, term in enumerate(terms):
        if language.base_form(term.text) == base_form:
            terms[place] = replace(term, inflections=(*term.inflections, text))
            return text
    terms.append(TermRecord(text))
    terms.sort(key=lambda term: STATUSES.index(term.status))
    return text


def with_inferred(record: ConceptRecord, inferred: Sequence[PairRecord]) -> ConceptRecord:
    """The record with the pairs that it lacks. A term that it has already keeps its spelling and status."""
    if not inferred:
        return record
    codes = dict.fromkeys(
        [*(each.code for each in record.languages), *(c for pair in inferred for c in pair.languages)]
    )
    terms = {code: list(record.terms(code)) for code in codes}
    pairs = {(pair.languages, pair.source, pair.target): pair for pair in record.pairs}
    for pair in inferred:
        first, second = pair.languages
        source, target = _place(first, pair.source, terms[first]), _place(second, pair.target, terms[second])
        pairs.setdefault((pair.languages, source, target), replace(pair, source=source, target=target))
    languages = (replace(record.language(code), terms=tuple(found)) for code, found in terms.items())
    return replace(record, languages=tuple(languages), pairs=tuple(pairs.values()))


def _with_statuses(terms: Sequence[TermRecord], statuses: Collection[str]) -> list[TermRecord]:
    """A language's only usable term is its preferred one, whether or not anybody said so."""
    if "preferred" in statuses and "admitted" not in statuses and len(usable := by_preference(terms)) == 1:
        terms = [replace(term, status="preferred") if term is usable[0] else term for term in terms]
    return [term for term in terms if not statuses or term.status in statuses]


def filtered(
    record: ConceptRecord, origins: Collection[str], statuses: Collection[str], languages: Collection[str]
) -> ConceptRecord:
    """Statuses choose terms. Origins choose pairs, with their terms and the deprecated ones. Empty means all.

    Only pairs among `languages` are chosen from. Any other language stays with its concept.
    """
    ours = [pair for pair in record.pairs if all(code in languages for code in pair.languages)]
    pairs = [pair for pair in ours if not origins or pair.origin in origins]

    def chosen(language: LanguageRecord) -> LanguageRecord:
        terms = _with_statuses(language.terms, statuses) if pairs or not origins else []
        if origins and language.code in languages:
            wanted, attested = _ends(pairs, language.code), _ends(ours, language.code)
            terms = [
                replace(term, inflections=tuple(f for f in term.inflections if f in wanted or f not in attested))
                for term in terms
                if wanted.intersection((term.text, *term.inflections))
                or (term.status == "deprecated" and term.text not in attested)
            ]
        return replace(language, terms=tuple(terms))

    left_out = set(ours) - set(pairs)
    narrowed = replace(record, pairs=tuple(pair for pair in record.pairs if pair not in left_out))
    return with_languages(narrowed, [chosen(language) for language in record.languages])
