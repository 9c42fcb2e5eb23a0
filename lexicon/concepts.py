"""Keeping a concept's pairs in step with what is published into it."""

from collections.abc import Sequence

from django.db import transaction

from lexicon.models import Concept, ConceptPair, Project, Term
from lexicon.prepared import fetch
from lexicon.termbase.entries import Entry, load_entries, save_entries

PUBLISHED_FIELDS = ("origin", "frequency", "labels", "mistranslation")


def surviving(concept: Concept) -> Concept:
    while concept.merged_into:
        concept = concept.merged_into
    return concept


def _locked_survivor(project: Project, concept_id: int, entries: dict[int, Entry]) -> Entry:
    if concept_id not in entries:
        entries |= load_entries(project, [concept_id])
    onward = entries[concept_id].concept.merged_into_id
    return _locked_survivor(project, onward, entries) if onward else entries[concept_id]


def _respell(pair: ConceptPair, home: Entry, terms: dict[int, Term]) -> None:
    """Where a person or a glossary has a term in another case or width, the pair takes that spelling."""
    for side in ("source", "target"):
        term = terms[getattr(pair, f"{side}_id")]
        if term.pk not in home.terms:
            same = (row for row in home.terms.values() if (row.term.side, row.term.key) == (side, term.key))
            term = next((row.term for row in same if row.edited or row.origin), term)
        setattr(pair, side, term)


def _destination(pair: ConceptPair, home: Entry, entries: dict[int, Entry]) -> Entry:
    """A new pair follows a term that was split off, unless its other term stayed."""
    rows = [row for term_id in (pair.source_id, pair.target_id) if (row := home.terms.get(term_id))]
    moved = [row.moved_to_id for row in rows if row.moved_to_id]
    if moved and all(row.removed for row in rows):
        return _locked_survivor(home.project, moved[0], entries)
    return home


def _holders(publisher: str) -> set[int]:
    return set(
        fetch(lambda name: ConceptPair.objects.filter(publisher=name).values_list("concept", flat=True), publisher)
    )


@transaction.atomic(savepoint=False)
def replace_published(project: Project, concept: Concept, publisher: str, pairs: Sequence[ConceptPair]) -> None:
    """Make `pairs` all that `publisher` attests. What reviewers did to the concept's terms stays as it is."""
    holders = _holders(publisher)
    if not pairs and not holders:
        return
    entries = load_entries(project, holders | {concept.pk})
    home = _locked_survivor(project, concept.pk, entries)
    # A split may have moved some of the pairs while this waited for the lock.
    if unseen := _holders(publisher) - set(entries):
        entries |= load_entries(project, unseen)
    terms = Term.objects.in_bulk({pk for pair in pairs for pk in (pair.source_id, pair.target_id)})
    wanted: dict[tuple[int, int], ConceptPair] = {}
    for pair in pairs:
        _respell(pair, home, terms)
        wanted.setdefault((pair.source_id, pair.target_id), pair)
    for entry in entries.values():
        kept = []
        for stored in entry.pairs:
            if stored.publisher != publisher:
                kept.append(stored)
            elif renewed := wanted.pop((stored.source_id, stored.target_id), None):
                vars(stored).update({name: getattr(renewed, name) for name in PUBLISHED_FIELDS})
                kept.append(stored)
            elif stored.edited:
                kept.append(stored)
        entry.pairs = kept
    for pair in wanted.values():
        pair.publisher, pair.brought_by_id = publisher, None if home.concept == concept else concept.pk
        _destination(pair, home, entries).pairs.append(pair)
    save_entries(entries.values())
