"""Turning stored concepts into the records that the writers and the API take."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from lexicon.formats.concepts import TEXT_FIELDS, forms
from lexicon.formats.records import STATUSES, ConceptRecord, PairRecord, TermRecord
from lexicon.models import Concept, ConceptPair, ConceptTerm, Origin, Project
from mlcore.consistency.inflection import uninflected
from mlcore.records import Side

CONCEPTS_AT_ONCE = 500


class TermRow(NamedTuple):
    id: int
    side: str
    text: str
    status: str
    base: int | None


class PairRow(NamedTuple):
    source: int
    target: int
    origin: str
    frequency: int | None
    labels: list[str]
    mistranslation: bool


def _terms(rows: Sequence[TermRow], side: str) -> tuple[TermRecord, ...]:
    inflections = defaultdict(list)
    for row in rows:
        inflections[row.base].append(row.text)
    heads = [
        TermRecord(row.text, str(row.status), tuple(inflections[row.id]))
        for row in rows
        if row.side == side and row.base is None
    ]
    return tuple(sorted(heads, key=lambda term: STATUSES.index(term.status)))


def assemble_record(concept: Concept, terms: Sequence[TermRow], pairs: Sequence[PairRow]) -> ConceptRecord:
    """Rows come oldest first. A pair attested twice has its first origin and its latest frequency."""
    texts = {row.id: row.text for row in terms}
    found: dict[tuple[int, int], PairRecord] = {}
    for source, target, origin, frequency, labels, mistranslation in pairs:
        if mistranslation or source not in texts or target not in texts:
            continue
        if first := found.get((source, target)):
            origin, labels = first.origin, list(first.labels) or labels
            frequency = first.frequency if frequency is None else frequency
        found[source, target] = PairRecord(texts[source], texts[target], str(origin), frequency, tuple(labels))
    in_order = sorted(found.values(), key=lambda pair: (pair.origin != Origin.SEED, -(pair.frequency or 0)))
    fields = {name: getattr(concept, name) for name in TEXT_FIELDS}
    return ConceptRecord(
        concept.identifier, _terms(terms, "source"), _terms(terms, "target"), tuple(in_order), **fields
    )


def records_of(concepts: Sequence[Concept]) -> list[ConceptRecord]:
    """The records of a page of concepts, in the same order, in two queries."""
    ids = [concept.pk for concept in concepts]
    terms, pairs = defaultdict(list), defaultdict(list)
    term_rows = ConceptTerm.objects.filter(concept__in=ids, removed=False).order_by("pk")
    for row in term_rows.values_list("concept", "term", "term__side", "term__text", "status", "base"):
        terms[row[0]].append(TermRow(*row[1:]))
    for pair in ConceptPair.objects.filter(concept__in=ids).order_by("pk").values_list("concept", *PairRow._fields):
        pairs[pair[0]].append(PairRow(*pair[1:]))
    return [assemble_record(concept, terms[concept.pk], pairs[concept.pk]) for concept in concepts]


def concept_record(concept: Concept) -> ConceptRecord:
    """For more than one, `records_of` saves the queries."""
    return records_of([concept])[0]


def concepts_with_records(project: Project) -> Iterator[tuple[Concept, ConceptRecord]]:
    """The whole lexicon, oldest first."""
    last = 0
    while concepts := list(project.concepts.listed().filter(pk__gt=last).order_by("pk")[:CONCEPTS_AT_ONCE]):
        last = concepts[-1].pk
        yield from zip(concepts, records_of(concepts), strict=True)


def concept_records(project: Project) -> Iterator[ConceptRecord]:
    return (record for _, record in concepts_with_records(project))


def with_inferred(project: Project, record: ConceptRecord, inferred: Sequence[PairRecord]) -> ConceptRecord:
    """The record with the pairs that it lacks. A term that it has already keeps its spelling and status."""
    if not inferred:
        return record
    sides = {"source": list(record.source_terms), "target": list(record.target_terms)}
    pairs = {(pair.source, pair.target): pair for pair in record.pairs}
    for pair in inferred:
        source = _place(project, "source", pair.source, sides["source"])
        target = _place(project, "target", pair.target, sides["target"])
        pairs.setdefault((source, target), replace(pair, source=source, target=target))
    terms = {side: tuple(sorted(found, key=lambda term: STATUSES.index(term.status))) for side, found in sides.items()}
    return replace(record, source_terms=terms["source"], target_terms=terms["target"], pairs=tuple(pairs.values()))


def _place(project: Project, side: Side, text: str, terms: list[TermRecord]) -> str:
    language = project.language(side)
    key, base_form = language.key(text), uninflected(language, text)
    if known := [form for term in terms for form in (term.text, *term.inflections) if language.key(form) == key]:
        return known[0]
    for place, term in enumerate(terms):
        if uninflected(language, term.text) == base_form:
            terms[place] = replace(term, inflections=(*term.inflections, text))
            return text
    terms.append(TermRecord(text))
    return text


def filtered(record: ConceptRecord, origins: Collection[str], statuses: Collection[str]) -> ConceptRecord:
    """Origins choose pairs, with their terms and the deprecated ones. Statuses choose terms. Empty means all."""
    pairs = [pair for pair in record.pairs if not origins or pair.origin in origins]

    def chosen(terms: Sequence[TermRecord], side: str) -> tuple[TermRecord, ...]:
        if origins:
            wanted = {getattr(pair, side) for pair in pairs}
            attested = {getattr(pair, side) for pair in record.pairs}
            terms = [
                replace(term, inflections=tuple(f for f in term.inflections if f in wanted or f not in attested))
                for term in terms
                if wanted.intersection((term.text, *term.inflections))
                or (pairs and term.status == "deprecated" and term.text not in attested)
            ]
        return tuple(term for term in terms if not statuses or term.status in statuses)

    sources, targets = chosen(record.source_terms, "source"), chosen(record.target_terms, "target")
    source_forms, target_forms = forms(sources), forms(targets)
    kept = tuple(pair for pair in pairs if pair.source in source_forms and pair.target in target_forms)
    return replace(record, source_terms=sources, target_terms=targets, pairs=kept)
