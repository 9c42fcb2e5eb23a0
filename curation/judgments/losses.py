"""How many confirmed pairs a change would take out of the term base, so that it can be said beforehand."""

from collections import defaultdict
from collections.abc import Collection
from copy import copy
from typing import Any

from django.db.models import Q, QuerySet

from curation.judgments.verdicts import decide
from curation.models import CandidateSet, CurrentAnswer, Item, ReviewPolicy, Verdict
from lexicon.database.batches import batches
from lexicon.models import Project, User
from mlcore.errors import InputError

VERDICT_SETTINGS = ("judges_required", "rule")


class PairsWouldLeave(InputError):
    """A change was not made, because more pairs would leave than the person had accepted."""

    def __init__(self, count: int) -> None:
        super().__init__(f"This takes {count:,} confirmed pair{'' if count == 1 else 's'} out of the term base.")
        self.count = count


def check_losses(count: int, accepted: int | None) -> None:
    """None accepts any number."""
    if accepted is not None and count > accepted:
        raise PairsWouldLeave(count)


def _confirmed(project: Project) -> QuerySet[Item]:
    in_use = Q(candidate_set=None) | Q(candidate_set__state=CandidateSet.State.ACTIVE)
    return project.items.filter(in_use, verdict=Verdict.YES, seeded=None)


def _count_leaving(items: QuerySet[Item], policy: ReviewPolicy, ignored: Collection[int]) -> int:
    leaving = 0
    for batch in batches(list(items.values_list("pk", flat=True))):
        answers = CurrentAnswer.objects.filter(item__in=batch).exclude(user__in=ignored).select_related("judgment")
        by_item = defaultdict(list)
        for answer in answers.only("item", "answer", "conflicting", "judgment__is_ruling", "judgment__created_at"):
            by_item[answer.item_id].append(answer)
        leaving += sum(decide(by_item[pk], policy) != Verdict.YES for pk in batch)
    return leaving


def _set_aside(project: Project) -> set[int]:
    return set(project.set_aside.values_list("user", flat=True))


def leaving_with_policy(project: Project, **values: Any) -> int:
    policy = copy(ReviewPolicy.of(project))
    changed = {name: values[name] for name in VERDICT_SETTINGS if name in values and values[name] != vars(policy)[name]}
    vars(policy).update(changed)
    return _count_leaving(_confirmed(project), policy, _set_aside(project)) if changed else 0


def leaving_with_person(project: Project, person: User, *, counts: bool) -> int:
    """If the person's judgments counted, or did not. Bringing someone back can dispute a pair."""
    ignored = _set_aside(project) - {person.pk} if counts else _set_aside(project) | {person.pk}
    return _count_leaving(_confirmed(project).filter(answers__user=person), ReviewPolicy.of(project), ignored)
