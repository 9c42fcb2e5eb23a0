"""Keeping a concept's pairs in step with what is published into it."""

from collections.abc import Iterable, Sequence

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


def place_pairs(
    entries: dict[int, Entry], holders: Iterable[int], concept: Concept, publisher: str, pairs: Sequence[ConceptPair]
) -> None:
    """`replace_published` in memory. `entries` are locked, and gain any concept that a merge or a split leads to."""
    home = _locked_survivor(entries[concept.pk].project, concept.pk, entries)
    wanted: dict[tuple[int, int], ConceptPair] = {}
    for pair in pairs:
        pair.source, pair.target = home.spelling(pair.source), home.spelling(pair.target)
        if (onward := _destination(pair, home, entries)) is not home:
            pair.source, pair.target = onward.spelling(pair.source), onward.spelling(pair.target)
        wanted.setdefault((pair.source_id, pair.target_id), pair)
    for entry in (entries[pk] for pk in holders):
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
        destination = _destination(pair, home, entries)
        is_brought = destination is home and home.concept != concept
        pair.publisher, pair.brought_by_id = publisher, concept.pk if is_brought else None
        destination.pairs.append(pair)


@transaction.atomic(savepoint=False)
def replace_published(project: Project, concept: Concept, publisher: str, pairs: Sequence[ConceptPair]) -> None:
    """Make `pairs` all that `publisher` attests. What reviewers did to the concept's terms stays as it is."""
    holders = _holders(publisher)
    if not pairs and not holders:
        return
    entries = load_entries(project, holders | {concept.pk})
    _locked_survivor(project, concept.pk, entries)
    # A split may have moved some of the pairs while this waited for the lock.
    if unseen := _holders(publisher) - set(entries):
        entries |= load_entries(project, unseen)
    terms = Term.objects.in_bulk({pk for pair in pairs for pk in (pair.source_id, pair.target_id)})
    for pair in pairs:
        pair.source, pair.target = terms[pair.source_id], terms[pair.target_id]
    place_pairs(entries, list(entries), concept, publisher, pairs)
    save_entries(entries.values())
