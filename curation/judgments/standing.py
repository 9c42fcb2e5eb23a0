"""Which answer stands: of one person's on an item, of several rulings, and of a person's in a study."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from functools import reduce
from typing import Any

from django.db.models import QuerySet

from curation.models import Answer, CurrentAnswer, Item, JudgedItem, Judgment, Study
from lexicon.models import Project
from lexicon.prepared import fetch

DECIDED = (Answer.YES, Answer.NO)
REMARKS = ("label", "specific", "general", "corrected_source", "corrected_target")
RowsByPerson = Mapping[int, Sequence[JudgedItem]]
"""Each person's rows that are not withdrawn, oldest first."""


def when(judgment: Judgment) -> tuple[datetime, int]:
    """Time comes before id, because an imported record may be older than judgments already here."""
    return judgment.created_at, judgment.pk


def remarks_of(judgment: Judgment) -> tuple[Any, ...]:
    return tuple(getattr(judgment, name) for name in REMARKS)


def ruling_among(answers: Sequence[CurrentAnswer]) -> CurrentAnswer | None:
    rulings = [each for each in answers if each.judgment.is_ruling and each.answer in DECIDED and not each.conflicting]
    return max(rulings, key=lambda answer: when(answer.judgment), default=None)


def _has_typed_terms(row: JudgedItem) -> bool:
    return bool(row.judgment.corrected_source or row.judgment.corrected_target)


def _prevailing(earlier: JudgedItem, later: JudgedItem) -> JudgedItem:
    """The later answer, unless it was given blind in a study: that one must contradict the earlier, or add to it."""
    if later.judgment.how != Judgment.How.STUDY:
        return later
    if earlier.judgment.is_ruling:
        return earlier
    if earlier.judgment.how == Judgment.How.STUDY and not _has_typed_terms(earlier):
        return later
    is_news = later.answer in DECIDED and (later.answer != earlier.answer or _has_typed_terms(later))
    return later if is_news else earlier


def standing_answer(item: Item, rows: Sequence[JudgedItem]) -> CurrentAnswer:
    """One person's answer on an item, from their rows on it and on its twins in sets merged into its own."""
    merged_at = max((row.item.merged_at for row in rows if row.item.merged_at), default=None)
    apart: dict[int, list[JudgedItem]] = defaultdict(list)
    together: list[JudgedItem] = []
    for row in rows:
        (apart[row.item_id] if merged_at and row.judgment.created_at < merged_at else together).append(row)
    in_each_set = [reduce(_prevailing, own) for own in apart.values()]
    in_each_set.sort(key=lambda row: (row.answer in DECIDED, row.judgment.is_ruling, when(row.judgment)))
    carried = in_each_set[-1:]
    last = reduce(_prevailing, carried + together)
    both_ways = {row.answer for row in in_each_set}.issuperset(DECIDED)
    judgment: Judgment = last.judgment
    return CurrentAnswer(
        item=item,
        user_id=judgment.user_id,
        judgment=judgment,
        answer=last.answer,
        conflicting=both_ways and last in carried,
    )


def changes_study_answer(later: Judgment, answer: Judgment, study: Study) -> bool:
    """Whether what the same person said outside a study takes the place of their answer in it."""
    is_a_change = later.how not in (Judgment.How.STUDY, Judgment.How.IMPORT) and not later.is_ruling
    return is_a_change and when(later) > when(answer) and not (study.closed_at and later.created_at > study.closed_at)


def _rows_not_undone(item_ids: list[int]) -> QuerySet[JudgedItem]:
    rows = JudgedItem.objects.filter(item__in=item_ids, judgment__undone_by=None).exclude(answer=Answer.UNDO)
    return rows.select_related("judgment").order_by("judgment__created_at", "pk")


def rows_on(items: Sequence[Item]) -> dict[int, RowsByPerson]:
    """For each item, with the rows on its twins in sets since merged."""
    origins = {item.pk: item for item in items}
    root = {pk: pk for pk in origins}
    frontier = list(origins)
    while twins := fetch(lambda ids: Item.objects.filter(merged_into__in=ids), frontier):
        origins |= {twin.pk: twin for twin in twins}
        root |= {twin.pk: root[twin.merged_into_id or 0] for twin in twins}
        frontier = [twin.pk for twin in twins]
    found: dict[int, dict[int, list[JudgedItem]]] = {item.pk: {} for item in items}
    for row in fetch(_rows_not_undone, list(origins)):
        row.item = origins[row.item_id]
        found[root[row.item_id]].setdefault(row.judgment.user_id, []).append(row)
    return dict(found)


def surviving_item(item: Item) -> Item:
    while item.merged_into:
        item = item.merged_into
    return item


def surviving_items(item_ids: Collection[int]) -> list[Item]:
    items = fetch(lambda ids: Item.objects.filter(pk__in=ids).select_related("candidate_set"), list(item_ids))
    if onward := {item.merged_into_id for item in items if item.merged_into_id}:
        return surviving_items(onward | {item.pk for item in items if not item.merged_into_id})
    return items


def answers_on(project: Project, items: Iterable[Item]) -> dict[int, list[CurrentAnswer]]:
    """The standing answers that count, in the order given."""
    answers = CurrentAnswer.objects.filter(item__in=items).exclude(user__in=project.set_aside.values("user"))
    by_item = defaultdict(list)
    for answer in answers.select_related("judgment", "user").order_by("judgment__created_at", "pk"):
        by_item[answer.item_id].append(answer)
    return by_item
