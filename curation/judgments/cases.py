"""Reading all that was said of some items."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db.models import F, Q, QuerySet

from curation.models import Answer, CurrentAnswer, Item, JudgedItem, Judgment
from lexicon.models import Project


class Vote(NamedTuple):
    """A stored `CurrentAnswer`, in brief."""

    judgment: int
    answer: str
    conflicting: bool
    how: str
    is_ruling: bool

    @classmethod
    def of(cls, given: CurrentAnswer) -> "Vote":
        return cls(given.judgment_id, given.answer, given.conflicting, given.judgment.how, given.judgment.is_ruling)


Votes = dict[int, dict[int, Vote]]
"""By item, then by person."""
VOTE_COLUMNS = ("judgment", "answer", "conflicting", "judgment__how", "judgment__is_ruling")


@dataclass
class Case:
    """An item with all that its verdict depends on, and what is stored of that verdict."""

    item: Item
    twins: dict[int, Item] = field(default_factory=dict)
    """Itself, and the same pair in sets since merged into its own."""
    rows: list[JudgedItem] = field(default_factory=list)
    """Those on any of them that are not withdrawn, oldest first."""
    votes: Mapping[int, Vote] = field(default_factory=dict)
    referral: str | None = None


def read_votes(answers: QuerySet[CurrentAnswer]) -> Votes:
    votes: Votes = defaultdict(dict)
    for item_id, user_id, *vote in answers.values_list("item", "user", *VOTE_COLUMNS):
        votes[item_id][user_id] = Vote._make(vote)
    return dict(votes)


def _with_twins(item_ids: Collection[int]) -> dict[int, Item]:
    items, asked, wanted = dict[int, Item](), set[int](), set(item_ids)
    while wanted:
        found = Item.objects.filter(Q(pk__in=wanted) | Q(merged_into__in=wanted)).select_related("candidate_set")
        items |= {item.pk: item for item in found.annotate(referred=F("referral__reason"))}
        asked |= wanted
        wanted = {pk for item in items.values() for pk in (item.pk, item.merged_into_id) if pk} - asked
    return items


def _corrected_with(rows: Iterable[JudgedItem]) -> set[int]:
    corrections = {row.judgment_id for row in rows if row.judgment.label == Judgment.Label.CORRECTED}
    return set(JudgedItem.objects.filter(judgment__in=corrections).values_list("item", flat=True))


def load_cases(item_ids: Collection[int], votes: Votes | None = None) -> list[Case]:
    """Of the items that these were merged into, if they were, and of any that a correction ties to them."""
    items = _with_twins(item_ids)
    said = JudgedItem.objects.filter(item__in=list(items), judgment__undone_by=None).exclude(answer=Answer.UNDO)
    rows = list(said.select_related("judgment").order_by("judgment__created_at", "pk"))
    if tied := _corrected_with(rows) - items.keys():
        return load_cases({*items, *tied}, votes)
    survivors = [item for item in items.values() if not item.merged_into_id]
    votes = read_votes(CurrentAnswer.objects.filter(item__in=survivors)) if votes is None else votes
    cases = {item.pk: Case(item, votes=votes.get(item.pk, {}), referral=vars(item)["referred"]) for item in survivors}
    for item in items.values():
        survivor = item
        while survivor.merged_into_id:
            survivor = items[survivor.merged_into_id]
        cases[survivor.pk].twins[item.pk] = item
    case_of = {pk: case for case in cases.values() for pk in case.twins}
    for row in rows:
        case_of[row.item_id].rows.append(row)
    return list(cases.values())


def surviving_item(item: Item) -> Item:
    while item.merged_into:
        item = item.merged_into
    return item


def answers_on(project: Project, items: Iterable[Item | int]) -> dict[int, list[CurrentAnswer]]:
    """The standing answers that count, in the order given."""
    answers = CurrentAnswer.objects.filter(item__in=items).exclude(user__in=project.set_aside.values("user"))
    by_item = defaultdict(list)
    for answer in answers.select_related("judgment", "user").order_by("judgment__created_at", "pk"):
        by_item[answer.item_id].append(answer)
    return by_item
