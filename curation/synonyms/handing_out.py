"""Handing out sets, and a person's way through them."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from curation.judgments.counting import count_of
from curation.judgments.locks import lock_project, lock_set
from curation.judgments.overlap import judges_wanted, judges_wanted_in_query
from curation.judgments.sharing import judges_at_work, share_of
from curation.models import Answer, Assignment, CandidateSet, Item, ReviewPolicy
from curation.models.work import ABANDONED_AFTER
from curation.synonyms.inference import Standing
from curation.synonyms.questions import Question, next_question, own_standing, show, update_assignment
from lexicon.models import LanguagePair, Project, User
from lexicon.prepared import fetch_one


class Turn(NamedTuple):
    assignment: Assignment
    standing: Standing
    question: Question | None


def assignment_for(candidate_set: CandidateSet, user: User) -> Assignment:
    known = fetch_one(
        lambda pk, user: Assignment.objects.filter(candidate_set=pk, user=user), candidate_set.pk, user.pk
    )
    assignment = known or Assignment.objects.get_or_create(candidate_set=candidate_set, user=user)[0]
    assignment.candidate_set, assignment.user = candidate_set, user
    return assignment


def _needing_a_judge(pair: LanguagePair, user: User) -> QuerySet[CandidateSet]:
    judges = count_of(judges_at_work(pair.project).filter(candidate_set=OuterRef("pk")))
    free = pair.sets.active().filter(~Exists(user.assignments.filter(candidate_set=OuterRef("pk"))))
    wanted = judges_wanted_in_query(ReviewPolicy.of(pair.project))
    return free.alias(judges=judges).filter(judges__lt=wanted).order_by("-usefulness", "pk")


def _unfinished(pair: LanguagePair, user: User) -> QuerySet[Assignment]:
    return user.assignments.filter(
        candidate_set__pair=pair, candidate_set__state=CandidateSet.State.ACTIVE, finished_at=None
    )


def has_work(pair: LanguagePair, user: User) -> bool:
    return _unfinished(pair, user).exists() or _needing_a_judge(pair, user).exists()


def _take_new_set(pair: LanguagePair, user: User) -> Assignment | None:
    # Passing all the finished sets takes a while in a large project, so nobody waits on a lock for that.
    free = _needing_a_judge(pair, user)
    foremost = free.values_list("usefulness", flat=True).first()
    if foremost is None:
        return None
    with transaction.atomic():
        # One person at a time, or two who press Start together would be handed the same set.
        lock_project(pair.project)
        candidate_set = free.filter(usefulness__lte=foremost).first()
        if not candidate_set:
            return None
        unfinished = candidate_set.assignments.filter(finished_at=None)
        unfinished.filter(touched_at__lte=timezone.now() - ABANDONED_AFTER).delete()
        return assignment_for(candidate_set, user)


def next_assignment(pair: LanguagePair, user: User) -> Assignment | None:
    """The person's unfinished set or, failing that, one that needs a judge."""
    own = _unfinished(pair, user).select_related("candidate_set").order_by("-touched_at")
    return own.first() or _take_new_set(pair, user)


@transaction.atomic
def _finish(project: Project, assignment: Assignment, standing: Standing) -> None:
    if judges_wanted(ReviewPolicy.of(project), assignment.candidate_set_id) > 1:
        # A colleague may be answering one more member just now, too soon to recall this person for it.
        lock_set(assignment.candidate_set)
        if (share_of(project, assignment).owed & standing.position.keys()) - standing.answers.keys():
            return
    update_assignment(assignment, finished_at=timezone.now())


def take_turn(project: Project, assignment: Assignment) -> Turn:
    """The next question in this set. When there is none, the person's work on the set is finished."""
    standing = own_standing(project, assignment)
    question = next_question(standing, assignment)
    if question and assignment.finished_at:
        update_assignment(assignment, finished_at=None)
    elif not question and not assignment.finished_at:
        _finish(project, assignment, standing)
    return Turn(assignment, standing, show(assignment, question) if question else None)


def turns_until_a_question(pair: LanguagePair, user: User) -> Iterator[Turn]:
    """A turn in each set that is handed out, until one has a question. Those before it are thereby finished."""
    while assignment := next_assignment(pair, user):
        turn = take_turn(pair.project, assignment)
        yield turn
        if turn.question:
            return


def next_turn(pair: LanguagePair, user: User) -> Turn | None:
    """The next question in any set; None when no set needs this person."""
    return next((turn for turn in turns_until_a_question(pair, user) if turn.question), None)


def split_group(assignment: Assignment, items: list[int]) -> None:
    update_assignment(assignment, split=sorted({*assignment.split, *items}))


def go_on(assignment: Assignment, wanted: bool = True) -> None:
    """Go past the stopping rule, or back to it."""
    update_assignment(assignment, go_on=wanted)


def next_unsure(pair: LanguagePair, user: User) -> Item | None:
    """The member that the person has been unsure of for longest."""
    unsure = user.answers.filter(answer=Answer.UNSURE, item__candidate_set__in=pair.sets.active())
    oldest = unsure.select_related("item").order_by("judgment", "item").first()
    return oldest.item if oldest else None
