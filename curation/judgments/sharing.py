"""How the judges of one set share its questions. It goes by what colleagues were asked, never by what they said."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, Q, QuerySet
from django.utils import timezone

from curation.judgments.counting import count_of
from curation.judgments.overlap import judges_wanted, judges_wanted_in_query
from curation.models import (
    Assignment,
    CandidateSet,
    CurrentAnswer,
    Item,
    Judgment,
    ReviewPolicy,
    SetAside,
    WordPairClaim,
)
from curation.models.work import ABANDONED_AFTER
from lexicon.models import LanguagePair, Project, User
from lexicon.prepared import fetch


class Vote(NamedTuple):
    how: str
    is_ruling: bool


class Share(NamedTuple):
    """One person's part in a set."""

    owed: frozenset[int] = frozenset()
    """Members that a colleague has answered and that need this person's answer too."""
    taken: frozenset[int] = frozenset()
    """Members that have all the answers that they need."""
    follows: bool = False
    """An earlier judge has seen the procedure through, so this person is asked only what is owed."""


def _set_aside(project_id: int) -> QuerySet[SetAside, Any]:
    return SetAside.objects.filter(project=project_id).values("user")


def _at_work(project_id: int, since: datetime) -> QuerySet[Assignment]:
    live = Q(finished_at__isnull=False) | Q(touched_at__gt=since)
    return Assignment.objects.filter(live).exclude(user__in=_set_aside(project_id))


def _earlier_finishes(project_id: int, set_id: int, assignment_id: int, since: datetime) -> QuerySet[Assignment, Any]:
    earlier = _at_work(project_id, since).filter(candidate_set=set_id, pk__lt=assignment_id)
    return earlier.values_list("finished_at", flat=True)


def _others_votes(project_id: int, set_id: int, seed_id: int, user_id: int) -> QuerySet[CurrentAnswer, Any]:
    answers = CurrentAnswer.objects.filter(item__candidate_set=set_id).exclude(item=seed_id)
    answers = answers.exclude(user=user_id).exclude(user__in=_set_aside(project_id))
    return answers.values_list("item", "judgment__how", "judgment__is_ruling")


def judges_at_work(project: Project) -> QuerySet[Assignment]:
    """Assignments that fill one of a set's places: finished or recently touched, and not set aside."""
    return _at_work(project.pk, timezone.now() - ABANDONED_AFTER)


def _has_enough(votes: Sequence[Vote], wanted: int) -> bool:
    return len(votes) >= wanted or any(vote.is_ruling for vote in votes)


def _needs_another(votes: Sequence[Vote], wanted: int, policy: ReviewPolicy) -> bool:
    """A study has its own judges. A bulk decision is asked again only where its verdict depends on that."""
    passed_on = {Judgment.How.SINGLE, Judgment.How.GROUP, Judgment.How.IMPORT}
    if policy.judges_required > 1:
        passed_on.add(Judgment.How.BULK)
    return not _has_enough(votes, wanted) and any(vote.how in passed_on for vote in votes)


def share_of(project: Project, assignment: Assignment) -> Share:
    policy, candidate_set = ReviewPolicy.of(project), assignment.candidate_set
    wanted = judges_wanted(policy, candidate_set.pk)
    finished = fetch(_earlier_finishes, project.pk, candidate_set.pk, assignment.pk, timezone.now() - ABANDONED_AFTER)
    if len(finished) >= wanted:
        return Share()  # they opened a set that did not need them, so they review it as if alone
    answers = fetch(_others_votes, project.pk, candidate_set.pk, candidate_set.seed_id, assignment.user_id)
    votes: dict[int, list[Vote]] = defaultdict(list)
    for item_id, how, is_ruling in answers:
        votes[item_id].append(Vote(how, is_ruling))
    return Share(
        owed=frozenset(pk for pk in votes if _needs_another(votes[pk], wanted, policy)),
        taken=frozenset(pk for pk in votes if _has_enough(votes[pk], wanted)),
        follows=any(finished),
    )


def without_judges_to_come(project: Project, members: QuerySet[Item]) -> QuerySet[Item]:
    """Of members that have a verdict, those that nobody is yet to be asked about."""
    policy = ReviewPolicy.of(project)
    if policy.judges_required == 1 and not policy.overlap_share:
        return members
    given = count_of(CurrentAnswer.objects.filter(item=OuterRef("pk")))
    has_enough = Q(given__gte=judges_wanted_in_query(policy, "candidate_set_id"))
    return members.alias(given=given).filter(has_enough | Q(candidate_set__seed=F("pk")))


def recall_judges(policy: ReviewPolicy, items: Iterable[Item], answers: Mapping[int, Sequence[CurrentAnswer]]) -> None:
    """Reopen the work of those who finished a set, where one of these members still needs their answer."""
    answered_all: dict[int, set[int]] = {}
    for item in items:
        if not item.candidate_set or item.pk == item.candidate_set.seed_id:
            continue
        votes = [Vote(answer.judgment.how, answer.judgment.is_ruling) for answer in answers[item.pk]]
        if _needs_another(votes, judges_wanted(policy, item.candidate_set.pk), policy):
            people = {answer.user_id for answer in answers[item.pk]}
            answered_all[item.candidate_set.pk] = answered_all.get(item.candidate_set.pk, people) & people
    for set_id, people in answered_all.items():
        done = Assignment.objects.filter(candidate_set=set_id, finished_at__isnull=False)
        done.exclude(user__in=people).exclude(user__in=_set_aside(policy.project_id)).update(finished_at=None)


def reopen_work(project: Project, sets: Iterable[CandidateSet]) -> None:
    """For sets in which there may now be more to ask. Those who are set aside are not called back."""
    done = Assignment.objects.filter(candidate_set__in=sets, finished_at__isnull=False)
    done.exclude(user__in=_set_aside(project.pk)).update(finished_at=None)


def claim_word_pair(pair: LanguagePair, user: User, item: Item, position: int | None = None) -> None:
    """Keep a pair for this person. The search for their next one starts at `position` in the list, or at this pair."""
    WordPairClaim.objects.bulk_create(
        [WordPairClaim(pair=pair, user=user, item=item, position=position)],
        update_conflicts=True,
        unique_fields=["pair", "user"],
        update_fields=["item", "position", "claimed_at"],
    )
