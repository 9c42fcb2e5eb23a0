"""Turning stored concepts into the records that the writers and the API take."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import Any, NamedTuple

from lexicon.formats.glossaries.categories import current_extras
from lexicon.formats.glossaries.concepts import CONCEPT_FIELDS, TERM_FIELDS, by_preference, changed, forms, inheriting
from lexicon.formats.glossaries.json_lexicon import carried_from, extras_from
from lexicon.formats.records import STATUSES, PairRecord, PairView, TermRecord
from lexicon.models import Concept, ConceptPair, ConceptTerm, Origin, Project
from mlcore.progress import Progress, silent
from mlcore.records import Side

CONCEPTS_AT_ONCE = 500
TERM_DETAILS = (*TERM_FIELDS, "extras")


class TermRow(NamedTuple):
    id: int
    side: str
    text: str
    status: str
    base: int | None
    details: Mapping[str, Any] = MappingProxyType({})
    """Those of TERM_DETAILS that are set."""


class PairRow(NamedTuple):
    source: int
    target: int
    origin: str
    frequency: int | None
    labels: list[str]
    mistranslation: bool


def _term(concept: Concept, row: TermRow, inflections: Sequence[TermRow]) -> TermRecord:
    """What was said of a term before it was folded under another shows on that one."""
    details = {name: value for each in (*inflections, row) for name, value in each.details.items()}
    extras = details.pop("extras", None)
    term = TermRecord(row.text, str(row.status), tuple(each.text for each in inflections), **details)
    if not extras:
        return term
    values = vars(term) | {"part_of_speech": term.part_of_speech or concept.part_of_speech}
    return replace(term, extras=current_extras(extras_from(extras), values))


def _terms(concept: Concept, rows: Sequence[TermRow], side: str) -> tuple[TermRecord, ...]:
    inflections = defaultdict(list)
    for row in rows:
        inflections[row.base].append(row)
    heads = [_term(concept, row, inflections[row.id]) for row in rows if row.side == side and row.base is None]
    return tuple(sorted(heads, key=lambda term: STATUSES.index(term.status)))


def _carried(concept: Concept) -> dict[str, Any]:
    if not concept.carried:
        return {}
    carried = carried_from(concept.carried)
    for name, values in (
        ("extras", {name: getattr(concept, name) for name in CONCEPT_FIELDS}),
        ("source_extras", {"definition": concept.source_definition}),
        ("target_extras", {"definition": concept.target_definition}),
    ):
        carried[name] = current_extras(carried[name], values)
    return carried


def assemble_record(concept: Concept, terms: Sequence[TermRow], pairs: Sequence[PairRow]) -> PairView:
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
    fields = {name: getattr(concept, name) for name in CONCEPT_FIELDS} | _carried(concept)
    sources, targets = _terms(concept, terms, "source"), _terms(concept, terms, "target")
    return inheriting(PairView(concept.identifier, sources, targets, tuple(in_order), **fields))


def records_of(concepts: Sequence[Concept]) -> list[PairView]:
    """The records of a page of concepts, in the same order, in two queries."""
    ids = [concept.pk for concept in concepts]
    terms, pairs = defaultdict(list), defaultdict(list)
    term_rows = ConceptTerm.objects.filter(concept__in=ids, removed=False).order_by("pk")
    columns = ("concept", "term", "term__side", "term__text", "status", "base", *TERM_DETAILS)
    for concept_id, term_id, side, text, status, base, *values in term_rows.values_list(*columns):
        details = {name: value for name, value in zip(TERM_DETAILS, values, strict=True) if value}
        terms[concept_id].append(TermRow(term_id, side, text, status, base, details))
    for pair in ConceptPair.objects.filter(concept__in=ids).order_by("pk").values_list("concept", *PairRow._fields):
        pairs[pair[0]].append(PairRow(*pair[1:]))
    return [assemble_record(concept, terms[concept.pk], pairs[concept.pk]) for concept in concepts]


def concept_record(concept: Concept) -> PairView:
    """For more than one, `records_of` saves the queries."""
    return records_of([concept])[0]


def concepts_with_records(project: Project, progress: Progress = silent) -> Iterator[tuple[Concept, PairView]]:
    """The whole term base, oldest first. Read it within `one_moment`, or a merge meanwhile may hide terms."""
    last, done, total = 0, 0, project.concepts.listed().count()
    while concepts := list(project.concepts.listed().filter(pk__gt=last).order_by("pk")[:CONCEPTS_AT_ONCE]):
        progress("Reading concepts", done / max(total, done + 1))
        last, done = concepts[-1].pk, done + len(concepts)
        yield from zip(concepts, records_of(concepts), strict=True)


def concept_records(project: Project) -> Iterator[PairView]:
    return (record for _, record in concepts_with_records(project))


def with_inferred(project: Project, record: PairView, inferred: Sequence[PairRecord]) -> PairView:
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
    key, base_form = language.key(text), language.base_form(text)
    if known := [form for term in terms for form in (term.text, *term.inflections) if language.key(form) == key]:
        return known[0]
    for place, term in enumerate(terms):
        if language.base_form(term.text) == base_form:
            terms[place] = replace(term, inflections=(*term.inflections, text))
            return text
    terms.append(TermRecord(text))
    return text


def _with_statuses(terms: Sequence[TermRecord], statuses: Collection[str]) -> tuple[TermRecord, ...]:
    """A language's only usable term is its preferred one, whether or not anybody said so."""
    if "preferred" in statuses and "admitted" not in statuses and len(usable := by_preference(terms)) == 1:
        terms = [replace(term, status="preferred") if term is usable[0] else term for term in terms]
    return tuple(term for term in terms if not statuses or term.status in statuses)


def filtered(record: PairView, origins: Collection[str], statuses: Collection[str]) -> PairView:
    """Origins choose pairs, with their terms and the deprecated ones. Statuses choose terms. Empty means all."""
    pairs = [pair for pair in record.pairs if not origins or pair.origin in origins]

    def chosen(terms: Sequence[TermRecord], side: str) -> tuple[TermRecord, ...]:
        terms = _with_statuses(terms, statuses)
        if origins:
            wanted = {getattr(pair, side) for pair in pairs}
            attested = {getattr(pair, side) for pair in record.pairs}
            terms = [
                replace(term, inflections=tuple(f for f in term.inflections if f in wanted or f not in attested))
                for term in terms
                if wanted.intersection((term.text, *term.inflections))
                or (pairs and term.status == "deprecated" and term.text not in attested)
            ]
        return tuple(terms)

    sources, targets = chosen(record.source_terms, "source"), chosen(record.target_terms, "target")
    source_forms, target_forms = forms(sources), forms(targets)
    kept = tuple(pair for pair in pairs if pair.source in source_forms and pair.target in target_forms)
    others = (
        replace(language, terms=_with_statuses(language.terms, statuses))
        for language in record.other_languages
        if not origins or pairs
    )
    other_languages = tuple(language for language in others if language.terms)
    return changed(record, source_terms=sources, target_terms=targets, pairs=kept, other_languages=other_languages)
