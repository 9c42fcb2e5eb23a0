"""A concept with its terms and pairs, in memory."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from django.db.models import Q

from lexicon.database.batches import batches
from lexicon.formats.records import STATUSES
from lexicon.models import Concept, ConceptTerm, Project
from lexicon.termbase.rows import DEPRECATED, PREFERRED, PairRow, TermRow
from lexicon.termbase.spellings import Spelling
from lexicon.termbase.statuses import derive_statuses, pair_frequencies
from mlcore.languages.keys import caseless_key

LARGEST_FREQUENCY = 2**63 - 1
SORT_KEY_LENGTH = 100
CONCEPT_COLUMNS = [field.attname for field in Concept._meta.concrete_fields]
TERM_COLUMNS = [field.name for field in fields(TermRow)]
PAIR_COLUMNS = [field.name for field in fields(PairRow)]


class Entry:
    """`terms` includes the rows that mark a term as removed."""

    def __init__(
        self, project: Project, concept: Concept, terms: Iterable[TermRow] = (), pairs: Iterable[PairRow] = ()
    ) -> None:
        self.project, self.concept = project, concept
        self.terms = {row.term: row for row in terms}
        self.pairs = list(pairs)
        self.waits = project.needs_approval
        """Whether what is done to it now is only proposed."""
        self.other: Entry | None = None
        """The concept that it is being merged with or split from."""
        self._pruned: dict[Spelling, TermRow] = {}

    @property
    def is_listed(self) -> bool:
        return not (self.concept.merged_into_id or self.concept.deleted) and bool(self.rows())

    @property
    def name(self) -> str:
        """The term that it goes by, or went by."""
        leader = self.leading(self.project.source) or next(iter(self.heads() or self.terms.values()), None)
        return leader.term.text if leader else ""

    def rows(self, language: str | None = None) -> list[TermRow]:
        return [row for row in self.terms.values() if not row.removed and language in (None, row.term.language)]

    def heads(self, language: str | None = None) -> list[TermRow]:
        """Without the inflections."""
        return [row for row in self.rows(language) if row.base is None]

    def forms_of(self, head: TermRow) -> list[TermRow]:
        """A term and its inflections."""
        return [head, *(row for row in self.rows() if row.base == head.term)]

    def head_of(self, row: TermRow) -> TermRow:
        return self.terms.get(row.base, row) if row.base else row

    def languages(self) -> list[str]:
        """Those that it has terms in."""
        return list(dict.fromkeys(row.term.language for row in self.rows()))

    def leading(self, language: str) -> TermRow | None:
        return min(self.heads(language), key=lambda row: (not row.approved, STATUSES.index(row.status)), default=None)

    def leading_statuses(self) -> dict[Spelling, str]:
        """Of the approved terms, without their inflections."""
        return {row.term: row.status for row in self.heads() if row.approved}

    def listed_term(self, term: Spelling) -> TermRow | None:
        """The term as written, or else in another case or width."""
        same = (row for row in self.rows(term.language) if row.term.key == term.key)
        return min(same, key=lambda row: (row.term != term, row.status == DEPRECATED), default=None)

    def written(self, term: Spelling) -> Spelling:
        """The term as the concept writes it: in its case and width, and as corrected."""
        same = (row for row in self.terms.values() if row.term.language == term.language and row.term.key == term.key)
        row = self.terms.get(term) or min(same, key=lambda row: (row.removed, row.status == DEPRECATED), default=None)
        # Bounded, since merged concepts may have corrected two spellings into each other.
        for _ in self.terms:
            if not (row and row.removed and row.corrected_to and row.corrected_to in self.terms):
                break
            row = self.terms[row.corrected_to]
        return row.term if row else term

    def has(self, term: Spelling) -> bool:
        row = self.terms.get(self.written(term))
        return bool(row and not row.removed)

    def add_term(self, term: Spelling, **values: Any) -> TermRow:
        pruned = self._pruned.pop(term, None)
        row = self.terms[term] = pruned or TermRow(term, approved=not self.waits)
        vars(row).update(values)
        return row

    def rename(self, row: TermRow, term: Spelling) -> None:
        """Give a row another spelling, in its pairs too. It takes the place of any row that has that spelling."""
        old = row.term
        self.terms = {term if key == old else key: each for key, each in self.terms.items() if key != term}
        holders: list[TermRow | PairRow] = [*self.terms.values(), *self.pairs]
        for each in holders:
            vars(each).update({name: term for name, value in vars(each).items() if value == old})

    def field(self, name: str) -> Any:
        """A field of the concept, or of one language, as `definition:fr` is."""
        name, _, code = name.partition(":")
        if not code:
            return getattr(self.concept, name)
        return self.concept.languages.get(code, {}).get(name, [] if name == "extras" else "")

    def set_field(self, name: str, value: Any) -> None:
        name, _, code = name.partition(":")
        if not code:
            setattr(self.concept, name, value)
            return
        own = {key: each for key, each in (self.concept.languages.get(code, {}) | {name: value}).items() if each}
        self.concept.languages = {key: each for key, each in (self.concept.languages | {code: own}).items() if each}

    def prune(self) -> None:
        """Drop the terms that stood only on pairs that have gone. One that is added again is as it was."""
        attested = {term for pair in self.pairs for term in pair.ends}
        for row in [row for row in self.terms.values() if not (row.edited or row.origin or row.term in attested)]:
            self._pruned[row.term] = self.terms.pop(row.term)

    def derive(self) -> None:
        """Bring all that is derived in step with the pairs and with what people have set."""
        concept = self.concept
        self.prune()
        for pair in self.pairs:
            rows = [self.terms.get(term) or self.add_term(term) for term in pair.ends]
            pair.removed = concept.deleted or any(row.removed for row in rows)
        self.terms = {row.term: row for row in sorted(self.terms.values(), key=lambda row: (not row.pk, row.pk or 0))}
        self.pairs.sort(key=lambda pair: (not pair.pk, pair.pk or 0))
        approved, proposed = [row for row in self.rows() if row.approved], [r for r in self.rows() if not r.approved]
        # A proposal must not move an approved term, so the two are ranked apart.
        derive_statuses(approved, [pair for pair in self.pairs if all(self.terms[t].approved for t in pair.ends)])
        if proposed:
            derive_statuses(proposed, self.pairs, taken=(row.language for row in approved if row.status == PREFERRED))
        leader = self.leading(self.project.source) or next(iter(self.heads()), None)
        concept.sort_key = leader.term.key[:SORT_KEY_LENGTH] if leader else ""
        concept.listed, concept.approved = self.is_listed, bool(approved)
        definitions = concept.definition, *(concept.languages[c].get("definition") for c in sorted(concept.languages))
        concept.searched = "\n".join(caseless_key(text) for text in definitions if text)
        frequencies = pair_frequencies(pair for pair in self.pairs if not pair.removed)
        concept.frequency = min(sum(frequencies.values()), LARGEST_FREQUENCY)


def read_entries(project: Project, where: Q, term_ids: dict[Spelling, int] | None = None) -> dict[int, Entry]:
    """The chosen concepts by row, oldest first, in two queries. `term_ids` gains the spellings that they use."""
    concepts: dict[int, Concept] = {}
    pairs, terms, spellings, width = defaultdict(list), defaultdict(list), {}, len(CONCEPT_COLUMNS)
    joined = Concept.objects.filter(where, project=project).order_by("pk", "pairs__pk")
    for values in joined.values_list(*CONCEPT_COLUMNS, *(f"pairs__{name}" for name in PAIR_COLUMNS)):
        if values[0] not in concepts:
            concepts[values[0]] = Concept.from_db("default", CONCEPT_COLUMNS, values[:width])
        if values[width]:
            pairs[values[0]].append(values[width:])
    for batch in batches(concepts, 5000):
        rows = ConceptTerm.objects.filter(concept__in=batch).order_by("pk")
        for concept_id, language, text, *rest in rows.values_list(
            "concept", "term__language", "term__text", *TERM_COLUMNS
        ):
            spellings[rest[0]] = Spelling(language, text)
            terms[concept_id].append(TermRow(*rest))
    for row in (row for found in terms.values() for row in found):
        vars(row).update(
            {name: spellings.get(getattr(row, name)) for name in ("term", "base", "corrected_to", "replaces")}
        )
    if term_ids is not None:
        term_ids.update({term: pk for pk, term in spellings.items()})

    def pair_rows(pk: int) -> Iterable[PairRow]:
        # Without the lock, a pair's term may have gone between the two queries.
        whole = (each for each in pairs[pk] if each[0] in spellings and (not each[1] or each[1] in spellings))
        return (PairRow(spellings[source], spellings.get(target), *rest) for source, target, *rest in whole)

    return {pk: Entry(project, concept, terms[pk], pair_rows(pk)) for pk, concept in concepts.items()}


def entries_by_id(project: Project, concept_ids: Iterable[int]) -> dict[int, Entry]:
    """For reading. A change starts from a `Draft`."""
    return {pk: e for batch in batches(concept_ids) for pk, e in read_entries(project, Q(pk__in=batch)).items()}
