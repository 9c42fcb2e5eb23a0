"""Keeping a concept's pairs and terms in step with what is published into it."""

from collections import Counter
from collections.abc import Iterable, Sequence

from lexicon.models import Concept, ConceptPair, ConceptTerm, Origin

Status = ConceptTerm.Status


def surviving(concept: Concept) -> Concept:
    while concept.merged_into:
        concept = concept.merged_into
    return concept


def replace_published(concept: Concept, publisher: str, pairs: Sequence[ConceptPair]) -> None:
    """Make `pairs` all that `publisher` attests. A pair that a reviewer edited, moved or removed stays as it is."""
    concept = surviving(concept)
    wanted = {(pair.source_id, pair.target_id): pair for pair in pairs}
    touched = {concept.pk}
    for stored in ConceptPair.objects.filter(publisher=publisher):
        pair = wanted.pop((stored.source_id, stored.target_id), None)
        if stored.edited:
            continue
        touched.add(stored.concept_id)
        fields = ["origin", "frequency", "labels", "mistranslation"]
        if pair is None:
            stored.delete()
        elif any(getattr(stored, name) != getattr(pair, name) for name in fields):
            pair.pk = stored.pk
            ConceptPair.objects.bulk_update([pair], fields)
    for pair in wanted.values():
        pair.concept, pair.publisher = concept, publisher
    ConceptPair.objects.bulk_create(wanted.values())
    for concept_id in sorted(touched):
        refresh_terms(concept_id)


def _proposed_statuses(pairs: Iterable[tuple[int, ConceptPair]]) -> dict[int, str]:
    """Of one side's terms, the most frequent is preferred, and one seen only in mistranslations is deprecated."""
    weight: Counter[int] = Counter()
    statuses: dict[int, str] = {}
    for term_id, pair in sorted(pairs, key=lambda entry: (entry[1].origin != Origin.SEED, entry[1].pk)):
        statuses[term_id] = Status.DEPRECATED
        if not pair.mistranslation:
            weight[term_id] += pair.frequency or 0
    statuses |= dict.fromkeys(weight, Status.ADMITTED)
    return statuses | {term_id: Status.PREFERRED for term_id, _ in weight.most_common(1)}


def refresh_terms(concept_id: int) -> None:
    """Derive a concept's terms from its pairs, leaving alone those that a person has set."""
    pairs = list(ConceptPair.objects.filter(concept=concept_id, removed=False))
    stored = {row.term_id: row for row in ConceptTerm.objects.filter(concept=concept_id).select_related("term")}
    wanted: dict[int, str] = {}
    for side in ("source", "target"):
        statuses = _proposed_statuses((getattr(pair, f"{side}_id"), pair) for pair in pairs)
        if any(row.edited and row.status == Status.PREFERRED and row.term.side == side for row in stored.values()):
            statuses = {term: Status.ADMITTED if s == Status.PREFERRED else s for term, s in statuses.items()}
        wanted |= statuses
    for term_id, row in stored.items():
        status = wanted.pop(term_id, None)
        if row.edited or status == row.status:
            continue
        if status is None:
            row.delete()
        else:
            row.status = status
            row.save(update_fields=["status"])
    ConceptTerm.objects.bulk_create(
        ConceptTerm(concept_id=concept_id, term_id=term_id, status=status) for term_id, status in wanted.items()
    )
