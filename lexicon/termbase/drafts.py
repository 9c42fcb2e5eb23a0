"""Changing concepts: load them under the lock, change them in memory, and store the difference."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from django.db.models import Q
from django.utils import timezone

from lexicon.database.batches import batches
from lexicon.database.inserts import save_rows
from lexicon.models import Concept, ConceptPair, ConceptTerm, Project
from lexicon.termbase.entries import CONCEPT_COLUMNS, PAIR_COLUMNS, TERM_COLUMNS, Entry, read_entries
from lexicon.termbase.revisions import lock_term_base
from lexicon.termbase.rows import DEPRECATED, SPELT, PairRow, TermRow
from lexicon.termbase.spellings import Spelling, spelling_ids

State = dict[str, Any]
"""A row's values, with its `concept`."""
TABLES: dict[str, Any] = {"terms": (ConceptTerm, TERM_COLUMNS), "pairs": (ConceptPair, PAIR_COLUMNS)}


def rows_in(entry: Entry, kind: str) -> Collection[TermRow] | Collection[PairRow]:
    return entry.terms.values() if kind == "terms" else entry.pairs


def state_of(entry: Entry, row: TermRow | PairRow) -> State:
    return vars(row) | {"concept": entry.concept.pk}


def holding(project: Project, terms: Collection[Spelling]) -> Q:
    """The concepts that have or had one of these terms. The text finds one whose stored key is out of date."""
    if not terms:
        return Q(pk__in=())
    own = project.terms.filter(language__in={term.language for term in terms}).values("pk")
    found = own.filter(key__in={term.key for term in terms}).union(own.filter(text__in={term.text for term in terms}))
    return Q(pk__in=ConceptTerm.objects.filter(term__in=found).values("concept"))


class Draft:
    """Within a transaction. One without the `lock` shows what a change would do, and is never stored."""

    def __init__(self, project: Project, *, lock: bool = True) -> None:
        self.project, self.revision = project, lock_term_base(project) if lock else 0
        self.entries: list[Entry] = []
        self.by_id: dict[int, Entry] = {}
        self.term_ids: dict[Spelling, int] = {}
        self.stored: dict[str, dict[int, State]] = {"concepts": {}, "terms": {}, "pairs": {}}
        self._holders: dict[tuple[str, str], dict[Entry, None]] = defaultdict(dict)

    def load(self, where: Q) -> None:
        """Those that are here already stay as they have been changed."""
        for pk, entry in read_entries(self.project, where, self.term_ids).items():
            if pk not in self.by_id:
                self.entries.append(entry)
                self.by_id[pk] = entry
                self.stored["concepts"][pk] = {name: getattr(entry.concept, name) for name in CONCEPT_COLUMNS}
                for kind in TABLES:
                    self.stored[kind] |= {row.pk or 0: state_of(entry, row) for row in rows_in(entry, kind)}
                self.index(entry, entry.terms)

    def load_ids(self, concept_ids: Iterable[int]) -> None:
        for batch in batches(sorted(set(concept_ids) - self.by_id.keys())):
            self.load(Q(pk__in=batch))

    def entry(self, concept_id: int) -> Entry:
        self.load_ids([concept_id])
        return self.by_id[concept_id]

    def survivor(self, concept_id: int) -> Entry:
        """The concept or, after a merge, the one that it went into."""
        while onward := self.entry(concept_id).concept.merged_into_id:
            concept_id = onward
        return self.by_id[concept_id]

    def create(self, **values: Any) -> Entry:
        self.entries.append(Entry(self.project, Concept(project_id=self.project.pk, **values)))
        return self.entries[-1]

    def index(self, entry: Entry, terms: Iterable[Spelling]) -> None:
        """Let `holders` know that the entry has these."""
        for term in terms:
            self._holders[term.identity][entry] = None

    def holders(self, term: Spelling) -> list[Entry]:
        """Of the concepts here, those that have or had the term."""
        return [entry for entry in self._holders.get(term.identity, ()) if not entry.concept.merged_into_id]

    def home_of(self, terms: Collection[Spelling], *likely: Entry | None) -> Entry | None:
        """The listed concept that has a pair, or a term alone: the one place where that is decided.

        One that attests it comes before one that only has the terms, and then the `likely` ones before the oldest.
        """

        def rank(entry: Entry) -> tuple[bool, bool, bool, int]:
            own = tuple(map(entry.written, terms))
            is_attested = len(own) == 1 or any(pair.ends == own and not pair.mistranslation for pair in entry.pairs)
            is_banned = any(entry.terms[term].status == DEPRECATED for term in own)
            return not is_attested, entry not in likely, is_banned, entry.concept.pk or 2**63

        found = (e for e in self.holders(next(iter(terms))) if e.is_listed and all(map(e.has, terms)))
        return min(found, key=rank, default=None)

    def awaiting(self, source: Spelling, language: str) -> Entry | None:
        """A listed concept that has the term, and nothing yet in the language."""
        return next((e for e in self.holders(source) if e.is_listed and e.has(source) and not e.rows(language)), None)

    def as_stored(self) -> dict[int, Entry]:
        """The loaded concepts as they were."""
        found = {pk: Entry(self.project, Concept(**values)) for pk, values in self.stored["concepts"].items()}
        for state in self.stored["terms"].values():
            found[state["concept"]].terms[state["term"]] = TermRow(*(state[name] for name in TERM_COLUMNS))
        for state in self.stored["pairs"].values():
            found[state["concept"]].pairs.append(PairRow(*(state[name] for name in PAIR_COLUMNS)))
        return found

    def changed(self) -> list[Entry]:
        """Those that differ from what is stored."""
        own: dict[int, set[tuple[str, int]]] = defaultdict(set)
        for kind in TABLES:
            for pk, state in self.stored[kind].items():
                own[state["concept"]].add((kind, pk))

        def differs(entry: Entry) -> bool:
            if not (before := self.stored["concepts"].get(entry.concept.pk)):
                return True
            rows = [(kind, row) for kind in TABLES for row in rows_in(entry, kind)]
            return (
                len(rows) != len(own[entry.concept.pk])
                or any(self.stored[kind].get(row.pk or 0) != state_of(entry, row) for kind, row in rows)
                or any(getattr(entry.concept, name) != value for name, value in before.items())
            )

        return [entry for entry in self.entries if differs(entry)]

    def derive(self) -> list[Entry]:
        """Returns those that differ even so."""
        for entry in self.changed():
            entry.derive()
        return self.changed()

    def store(self, changed: Collection[Entry]) -> None:
        """Write the entries that `derive` gave, which ends the draft."""
        now, columns = timezone.now(), CONCEPT_COLUMNS[1:]
        for entry in changed:
            entry.concept.changed_at, entry.concept.changed_in = now, self.revision
        concepts = [entry.concept for entry in changed]
        values = ((concept.pk, [getattr(concept, name) for name in columns]) for concept in concepts)
        for concept, pk in zip(concepts, save_rows(Concept, columns, values), strict=True):
            concept.pk, concept._state.adding = pk, False
        unknown = {term for entry in changed for row in entry.terms.values() for term in _spellings(row)}
        self.term_ids |= spelling_ids(self.project, unknown - self.term_ids.keys())
        for kind in TABLES:
            self._store_rows(kind, changed)

    def _store_rows(self, kind: str, changed: Collection[Entry]) -> None:
        (model, names), stored = TABLES[kind], self.stored[kind]
        present = {row.pk for entry in self.entries for row in rows_in(entry, kind)}
        for gone in batches(stored.keys() - present):
            model.objects.filter(pk__in=gone).delete()
        states = [(row, state_of(entry, row)) for entry in changed for row in rows_in(entry, kind)]
        # A stored row may vacate the place that a new one takes.
        states = sorted(
            (each for each in states if stored.get(each[0].pk or 0) != each[1]),
            key=lambda each: each[0].pk not in stored,
        )
        names = [name for name in ("concept", *names) if name != "pk"]
        values = (
            (row.pk, [self.term_ids.get(state[name]) if name in SPELT else state[name] for name in names])
            for row, state in states
        )
        ids = save_rows(model, [model._meta.get_field(name).attname for name in names], values)
        for (row, _), pk in zip(states, ids, strict=True):
            row.pk = pk


def _spellings(row: TermRow) -> Iterator[Spelling]:
    return filter(None, (row.term, row.base, row.corrected_to, row.replaces))
