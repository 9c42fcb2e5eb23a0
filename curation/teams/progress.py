"""How far each person has come, and how fast they answer."""

import operator
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import reduce
from itertools import pairwise

from django.db.models import BigIntegerField, Count, Q, Subquery
from django.db.models.functions import Coalesce

from curation.models import Answer, Assignment, Judgment
from lexicon.database.batches import batches
from lexicon.models import Project, User

RECENT_JUDGMENTS = 200
LONGEST_PAUSE = timedelta(minutes=3)
FEWEST_GAPS = 5


@dataclass(frozen=True)
class Person:
    user: User
    role: str
    """Empty for someone who has judgments here but is not a member."""
    languages: list[str]
    """Empty means all."""
    is_set_aside: bool
    answers: int
    sets: int
    pace: int | None
    """Answers an hour."""
    last_active: datetime | None


def pace(times: Sequence[datetime]) -> int | None:
    """Answers an hour while at work: a longer pause is a break, and is left out."""
    gaps = [gap for earlier, later in pairwise(sorted(times)) if (gap := later - earlier) <= LONGEST_PAUSE]
    worked = sum(gaps, timedelta())
    return round(timedelta(hours=len(gaps)) / worked) if len(gaps) >= FEWEST_GAPS and worked else None


def _recent(project: Project, user_id: int) -> Q:
    """A range of the index: given several lists of ids, PostgreSQL would test every judgment against each."""
    own = Q(project=project, user=user_id)
    before = Judgment.objects.filter(own).order_by("-pk").values("pk")[RECENT_JUDGMENTS : RECENT_JUDGMENTS + 1]
    return own & Q(pk__gt=Coalesce(Subquery(before), 0, output_field=BigIntegerField()))


def _recent_times(project: Project, people: Collection[int]) -> dict[int, list[datetime]]:
    times = defaultdict(list)
    for batch in batches(people, 100):
        recent = Judgment.objects.filter(reduce(operator.or_, (_recent(project, pk) for pk in batch)))
        given = recent.exclude(how=Judgment.How.IMPORT).exclude(answer=Answer.UNDO)
        for user_id, created_at in given.values_list("user", "created_at"):
            times[user_id].append(created_at)
    return times


def people_of(project: Project) -> list[Person]:
    """The members, then everyone else who has judgments here."""
    members = {each.user_id: each for each in project.memberships.all()}
    # Both counts are read from indexes, without visiting every judgment.
    recorded = dict(project.judgments.values_list("user").annotate(Count("pk")))
    undone = Counter(Judgment.objects.filter(undoes__gt=0).values_list("project", "user"))
    finished = Assignment.objects.filter(candidate_set__project=project, finished_at__isnull=False)
    sets = dict(finished.values_list("user").annotate(Count("pk")))
    aside, times = set(project.set_aside.values_list("user", flat=True)), _recent_times(project, recorded)
    people = [
        Person(
            user,
            role=members[user.pk].role if user.pk in members else "",
            languages=members[user.pk].languages if user.pk in members else [],
            is_set_aside=user.pk in aside,
            answers=recorded.get(user.pk, 0) - 2 * undone[project.pk, user.pk],
            sets=sets.get(user.pk, 0),
            pace=pace(times[user.pk]),
            last_active=max(times[user.pk], default=None),
        )
        for user in User.objects.in_bulk({*members, *recorded}).values()
    ]
    return sorted(people, key=lambda person: (not person.role, person.user.username.casefold()))
