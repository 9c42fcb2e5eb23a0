"""A concept with its terms and pairs, changed in memory and stored in bulk. Every change to one goes through here."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any

from django.db.models import Model, QuerySet
from django.utils import timezone

from lexicon.database.batches import batches
from lexicon.formats.records import PairView
from lexicon.models import Concept, ConceptPair, ConceptTerm, Project, Term
from lexicon.prepared import fetch
from lexicon.termbase.deriving import derive_side, pair_frequencies
from lexicon.termbase.records import TERM_DETAILS, PairRow, TermRow, assemble_record
from lexicon.termbase.spellings import term_ids
from mlcore.records import Side

SIDES: tuple[Side, Side] = ("source", "target")
LARGEST_FREQUENCY = 2**63 - 1
SORT_KEY_LENGTH = 100


@cache
def _columns(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.fields if not field.primary_key]


def _values(row: Model) -> list[Any]:
    return [getattr(row, name) for name in _columns(type(row))]


def details_of(row: ConceptTerm) -> dict[str, Any]:
    return {name: value for name in TERM_DETAILS if (value := getattr(row, name))}


class Entry:
    """`terms` is by term id, and includes the rows that mark a term as removed."""

    def __init__(
        self, project: Project, concept: Concept, terms: Sequence[ConceptTerm] = (), pairs: Sequence[ConceptPair] = ()
    ) -> None:
        self.project, self.concept = project, concept
        self.terms = {row.term_id: row for row in terms}
        self.pairs = list(pairs)
        self.stored = {(type(row), row.pk): _values(row) for row in (concept, *terms, *pairs) if row.pk}

    def rows(self, side: str | None = None) -> list[ConceptTerm]:
        return [row for row in self.terms.values() if not row.removed and side in (None, row.term.side)]

    def forms_of(self, head: ConceptTerm) -> list[ConceptTerm]:
        """A term and its inflections."""
        return [head, *(row for row in self.rows() if row.base_id == head.term_id)]

    def leading(self, side: Side) -> ConceptTerm | None:
        heads = (row for row in self.rows(side) if row.base_id is None)
        return min(heads, key=lambda row: ConceptTerm.Status.values.index(row.status), default=None)

    def spelling(self, term: Term) -> Term:
        """The term as the concept writes it: as a person or a glossary has its case and width, and as corrected."""
        row = self.terms.get(term.pk)
        if not row:
            same = [row for row in self.terms.values() if (row.term.side, row.term.key) == (term.side, term.key)]
            given = (row for row in same if row.edited or row.origin)
            row = min(given, key=lambda row: (row.removed, row.status == ConceptTerm.Status.DEPRECATED), default=None)
        # Bounded, since merged concepts may have corrected two spellings into each other.
        for _ in self.terms:
            if not (row and row.removed and row.corrected_to_id in self.terms):
                break
            row = self.terms[row.corrected_to_id]
        return row.term if row else term

    def add_term(self, term: Term, **values: Any) -> ConceptTerm:
        row = self.terms[term.pk] = ConceptTerm(term=term, **values)
        return row

    def derive(self) -> None:
        """Bring all that is derived in step with the pairs and with what people have set."""
        concept = self.concept
        attested = {term_id for pair in self.pairs for term_id in (pair.source_id, pair.target_id)}
        self.terms = {pk: row for pk, row in self.terms.items() if row.edited or row.origin or pk in attested}
        for pair in self.pairs:
            for term in (pair.source, pair.target):
                if term.pk not in self.terms:
                    self.add_term(term, brought_by_id=pair.brought_by_id)
            pair.removed = concept.deleted or self.terms[pair.source_id].removed or self.terms[pair.target_id].removed
        for side in SIDES:
            derive_side(self.rows(side), self.pairs, self.project.language(side))
        leader = self.leading("source") or self.leading("target")
        concept.sort_key = leader.term.key[:SORT_KEY_LENGTH] if leader else ""
        has_terms = bool(leader or concept.carried.get("other_languages"))
        concept.listed = has_terms and not (concept.merged_into_id or concept.deleted or concept.arriving)
        frequencies = pair_frequencies(pair for pair in self.pairs if not pair.removed)
        concept.frequency = min(sum(frequencies.values()), LARGEST_FREQUENCY)

    def record(self) -> PairView:
        terms = [
            TermRow(row.term_id, row.term.side, row.term.text, row.status, row.base_id, details_of(row))
            for row in self.rows()
        ]
        pairs = [
            PairRow(pair.source_id, pair.target_id, pair.origin, pair.frequency, pair.labels, pair.mistranslation)
            for pair in self.pairs
        ]
        return assemble_record(self.concept, terms, pairs)


def stored_terms(project: Project, side: Side, texts: Iterable[str]) -> dict[str, Term]:
    """The row of each spelling, created if it is new."""
    key = project.language(side).key
    code = getattr(project, side)
    ids = term_ids(project, code, texts)
    return {
        text: Term(pk=pk, project_id=project.pk, side=side, language=code, text=text, key=key(text))
        for text, pk in ids.items()
    }


def _concepts(project_id: int, ids: list[int]) -> QuerySet[Concept]:
    return Concept.objects.filter(project=project_id, pk__in=ids).order_by("pk")


def _locked_concepts(project_id: int, ids: list[int]) -> QuerySet[Concept]:
    return _concepts(project_id, ids).select_for_update(no_key=True)


def _terms_of(ids: list[int]) -> QuerySet[ConceptTerm]:
    return ConceptTerm.objects.filter(concept__in=ids).select_related("term").order_by("pk")


def _pairs_of(ids: list[int]) -> QuerySet[ConceptPair]:
    return ConceptPair.objects.filter(concept__in=ids).select_related("source", "target").order_by("pk")


def load_entries(project: Project, concept_ids: Collection[int], *, lock: bool = True) -> dict[int, Entry]:
    """With `lock`, inside a transaction, nobody else changes the concepts until it ends."""
    ids = list(concept_ids)
    found = fetch(_locked_concepts if lock else _concepts, project.pk, ids)
    terms, pairs = defaultdict(list), defaultdict(list)
    for row in fetch(_terms_of, ids):
        terms[row.concept_id].append(row)
    for pair in fetch(_pairs_of, ids):
        pairs[pair.concept_id].append(pair)
    return {concept.pk: Entry(project, concept, terms[concept.pk], pairs[concept.pk]) for concept in found}


def save_entries(entries: Collection[Entry]) -> None:
    """Derive and store the entries, which cannot be saved again. A pair may have moved from one to another."""
    stored = {key: values for entry in entries for key, values in entry.stored.items()}
    for entry in entries:
        entry.derive()
    Concept.objects.bulk_create([entry.concept for entry in entries if not entry.concept.pk], batch_size=500)
    changed: dict[type[Model], list[Model]] = defaultdict(list)
    present = set()
    for entry in entries:
        concept = entry.concept
        rows: list[ConceptTerm | ConceptPair] = [*entry.terms.values(), *entry.pairs]
        for row in rows:
            row.concept_id = concept.pk
        own = {(type(row), row.pk) for row in (concept, *rows)}
        present |= own
        differing = [row for row in rows if stored.get((type(row), row.pk)) != _values(row)]
        for row in differing:
            changed[type(row)].append(row)
        if entry.stored and (
            differing or own != entry.stored.keys() or stored[Concept, concept.pk] != _values(concept)
        ):
            concept.changed_at = timezone.now()
            changed[Concept].append(concept)
    for model in (ConceptTerm, ConceptPair):
        for gone in batches(pk for kind, pk in stored.keys() - present if kind is model):
            model._default_manager.filter(pk__in=gone).delete()
    for kind, found in changed.items():
        # An upsert is many times faster than bulk_update's CASE expressions.
        kind._default_manager.bulk_create(
            [row for row in found if row.pk],
            500,
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=_columns(kind),
        )
        kind._default_manager.bulk_create([row for row in found if not row.pk], 500)
