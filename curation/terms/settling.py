"""Which decision on a term stands, and keeping the term base in step with it."""

from collections.abc import Collection, Iterable, Mapping

from django.db.models import QuerySet

from curation.models import DecidedTerm, TermAnswer, TermItem
from curation.terms.seeding import release_sets
from lexicon.models import Origin, Project
from lexicon.termbase.publish import Attested, Publication, publish
from lexicon.termbase.rows import KEPT
from lexicon.termbase.spellings import spelling


def items_with_standing(project: Project) -> QuerySet[TermItem]:
    return project.term_items.select_related("standing__decision__user", "concept")


def kept_pair(row: DecidedTerm | None) -> tuple[str, str] | None:
    return (row.source, row.target) if row and row.answer == TermAnswer.KEEP else None


def _as_kept(project: Project, item: TermItem, row: DecidedTerm) -> Publication:
    pair = Attested(
        spelling(project.source, row.source),
        spelling(project.target, row.target),
        Origin.SEED,
        row.frequency,
        source_details={"example": row.source_example, "do_not_translate": row.untranslated},
        target_details={"example": row.target_example, "do_not_translate": row.untranslated},
    )
    return Publication(
        KEPT + item.publisher, [pair], item.concept_id if item.concept and not item.concept.deleted else None
    )


def settle(project: Project, item_ids: Collection[int]) -> list[TermItem]:
    """The latest decision that is not undone stands. The caller holds the project's lock, and gives one batch.

    Returns the items that are no longer kept as they were, but whose sets stay because people have answered in them.
    """
    rows = DecidedTerm.objects.filter(item__in=item_ids, decision__undone_by=None)
    # Time comes before id, because an imported record may be older than decisions already here.
    latest = {row.item_id: row for row in rows.order_by("decision__created_at", "pk")}
    items = TermItem.objects.filter(pk__in=item_ids).select_related("standing", "concept").order_by("pk")
    return let_stand(project, items, latest)


def let_stand(project: Project, items: Iterable[TermItem], latest: Mapping[int, DecidedTerm]) -> list[TermItem]:
    """As `settle`, for a caller who has the items and, by their ids, the latest rows."""
    changed = [item for item in items if item.standing != latest.get(item.pk)]
    moved = [item for item in changed if kept_pair(item.standing) != kept_pair(latest.get(item.pk))]
    held = release_sets(project, [item for item in moved if kept_pair(item.standing)])
    for item in moved:
        item.examined_in = 0
    if withdrawn := [item.publisher for item in moved if not kept_pair(latest.get(item.pk))]:
        publish(project, [Publication(KEPT + name, []) for name in withdrawn])
    for item in changed:
        item.standing = latest.get(item.pk)
    if kept := [item for item in changed if kept_pair(item.standing)]:
        concepts = publish(project, [_as_kept(project, item, latest[item.pk]) for item in kept])
        for item, concept in zip(kept, concepts, strict=True):
            item.concept_id = concept
    # An upsert is many times faster than bulk_update's CASE expressions.
    TermItem.objects.bulk_create(
        changed, update_conflicts=True, unique_fields=["id"], update_fields=["standing", "concept", "examined_in"]
    )
    return held
