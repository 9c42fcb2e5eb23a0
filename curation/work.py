"""Handing out sets, and a person's way through them."""

from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from curation.models import Answer, Assignment, CandidateSet, Item, ReviewPolicy
from curation.questions import Question, next_question, own_standing, show
from curation.standing import Standing
from lexicon.models import Project, User

ABANDONED_AFTER = timedelta(hours=12)


class Turn(NamedTuple):
    assignment: Assignment
    standing: Standing
    question: Question | None


def assignment_for(candidate_set: CandidateSet, user: User) -> Assignment:
    assignment = Assignment.objects.get_or_create(candidate_set=candidate_set, user=user)[0]
    assignment.candidate_set, assignment.user = candidate_set, user
    return assignment


def _needing_a_judge(project: Project, user: User) -> QuerySet[CandidateSet]:
    live = Q(assignments__finished_at__isnull=False) | Q(assignments__touched_at__gt=timezone.now() - ABANDONED_AFTER)
    free = project.sets.active().exclude(assignments__user=user).alias(judges=Count("assignments", filter=live))
    return free.filter(judges__lt=ReviewPolicy.of(project).judges_required).order_by("-usefulness", "pk")


def _unfinished(project: Project, user: User) -> QuerySet[Assignment]:
    return user.assignments.filter(candidate_set__in=project.sets.active(), finished_at=None)


def has_work(project: Project, user: User) -> bool:
    return _unfinished(project, user).exists() or _needing_a_judge(project, user).exists()


@transaction.atomic
def _take_new_set(project: Project, user: User) -> Assignment | None:
    # One person at a time, or two who press Start together would be handed the same set.
    ReviewPolicy.objects.select_for_update(no_key=True).get(pk=ReviewPolicy.of(project).pk)
    candidate_set = _needing_a_judge(project, user).first()
    return assignment_for(candidate_set, user) if candidate_set else None


def next_assignment(project: Project, user: User) -> Assignment | None:
    """The person's unfinished set or, failing that, one that needs a judge."""
    own = _unfinished(project, user).select_related("candidate_set").order_by("-touched_at")
    return own.first() or _take_new_set(project, user)


def take_turn(project: Project, assignment: Assignment) -> Turn:
    """The next question in this set. When there is none, the person's work on the set is finished."""
    standing = own_standing(project, assignment)
    question = next_question(standing, assignment)
    if bool(question) == bool(assignment.finished_at):
        assignment.finished_at = None if question else timezone.now()
        assignment.save(update_fields=["finished_at"])
    return Turn(assignment, standing, show(assignment, question) if question else None)


def next_turn(project: Project, user: User) -> Turn | None:
    """The next question in any set; None when no set needs this person."""
    while assignment := next_assignment(project, user):
        turn = take_turn(project, assignment)
        if turn.question:
            return turn
    return None


def split_group(assignment: Assignment, items: list[int]) -> None:
    assignment.split = sorted({*assignment.split, *items})
    assignment.save(update_fields=["split"])


def go_on(assignment: Assignment, wanted: bool = True) -> None:
    """Go past the stopping rule, or back to it."""
    assignment.go_on = wanted
    assignment.save(update_fields=["go_on"])


def next_unsure(project: Project, user: User) -> Item | None:
    """The member that the person has been unsure of for longest."""
    unsure = user.answers.filter(answer=Answer.UNSURE, item__candidate_set__in=project.sets.active())
    oldest = unsure.select_related("item").order_by("judgment", "item").first()
    return oldest.item if oldest else None
