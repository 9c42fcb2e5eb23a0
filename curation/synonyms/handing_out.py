"""Handing out sets, and a person's way through them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import chain, count, pairwise
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from curation.judgments.counting import count_of
from curation.judgments.ledger import Ledger
from curation.judgments.locks import lock_project, lock_sets
from curation.judgments.overlap import judges_wanted, judges_wanted_in_query
from curation.judgments.places import holding_a_place, judges_at_work, note_full_sets
from curation.judgments.sharing import share_of
from curation.models import Answer, Assignment, CandidateSet, Item, ReviewPolicy
from curation.synonyms.inference import Standing
from curation.synonyms.questions import Question, next_question, own_standing
from lexicon.models import LanguagePair, Project, User

Stage = Assignment.Stage
SETS_READ_FIRST, SETS_READ_AT_ONCE = 3, 50
"""One of the first few nearly always has a question. For the answers of many, PostgreSQL reads the whole table."""


class Turn(NamedTuple):
    assignment: Assignment
    standing: Standing
    question: Question | None


def assignment_for(candidate_set: CandidateSet, user: User) -> Assignment:
    """For someone who opens a set themselves. They hold a place in it only once they answer."""
    opened = {"stage": Stage.OPENED}
    assignment = Assignment.objects.get_or_create(candidate_set=candidate_set, user=user, defaults=opened)[0]
    assignment.candidate_set, assignment.user = candidate_set, user
    return assignment


def update_assignment(assignment: Assignment, **values: object) -> None:
    """Unlike `save`, this does not fail if the set went to someone else a moment ago."""
    vars(assignment).update(values)
    Assignment.objects.filter(pk=assignment.pk).update(**values)


def show(assignment: Assignment, question: Question) -> None:
    """Note what is on the person's screen, so that their answer is recorded with what they saw."""
    update_assignment(assignment, question=asdict(question), stage=assignment.stage, touched_at=timezone.now())


def _own(user: User) -> QuerySet[Assignment]:
    return user.assignments.exclude(stage=Stage.OPENED, finished_at=None)


def _needing_a_judge(pair: LanguagePair, user: User) -> QuerySet[CandidateSet]:
    judges = count_of(judges_at_work(pair.project).filter(candidate_set=OuterRef("pk")))
    # Given `is_full=False`, SQLite would not use the index.
    free = pair.sets.to_review().filter(~Exists(_own(user).filter(candidate_set=OuterRef("pk"))), is_full__in=[False])
    wanted = judges_wanted_in_query(ReviewPolicy.of(pair.project))
    return free.alias(judges=judges).filter(judges__lt=wanted).order_by("-usefulness", "pk")


def _unfinished(pair: LanguagePair, user: User) -> QuerySet[Assignment]:
    own = _own(user).filter(finished_at=None)
    return own.filter(Exists(pair.sets.to_review().filter(pk=OuterRef("candidate_set")))).order_by("-touched_at", "pk")


def works_in(pair: LanguagePair, user: User) -> bool:
    return pair.target in pair.project.languages_of(user)


def has_work(pair: LanguagePair, user: User) -> bool:
    return works_in(pair, user) and (_unfinished(pair, user).exists() or _needing_a_judge(pair, user).exists())


def _offered(pair: LanguagePair, user: User) -> Iterator[list[Assignment]]:
    """The person's unfinished sets, then those that need a judge, whose assignments are not stored yet."""
    own = _unfinished(pair, user).select_related("candidate_set__stored_scores")
    lists: list[QuerySet[Any]] = [own, _needing_a_judge(pair, user).select_related("stored_scores")]
    for rows in lists:
        for start, stop in pairwise(chain([0], count(SETS_READ_FIRST, SETS_READ_AT_ONCE))):
            found = list(rows[start:stop])
            yield [
                each if isinstance(each, Assignment) else Assignment(candidate_set=each, user=user, stage=Stage.HANDED)
                for each in found
            ]
            if len(found) < stop - start:
                break


def _turn(ledger: Ledger, assignment: Assignment) -> Turn:
    standing = own_standing(ledger, assignment)
    if len(standing.answers) > 1:
        assignment.stage = Stage.BEGUN
    return Turn(assignment, standing, next_question(ledger, standing, assignment))


def _until_a_question(pair: LanguagePair, user: User, besides: Sequence[Turn]) -> Iterator[Turn]:
    seen = {turn.assignment.candidate_set_id for turn in besides}
    for batch in _offered(pair, user) if works_in(pair, user) else ():
        assignments = [each for each in batch if each.candidate_set_id not in seen]
        seen.update(each.candidate_set_id for each in assignments)
        ledgers = Ledger.of_sets(pair.project, [each.candidate_set for each in assignments])
        for assignment in assignments:
            assignment.user = user
            yield (turn := _turn(ledgers[assignment.candidate_set_id], assignment))
            if turn.question:
                return


def _owes_an_answer(project: Project, finished: Sequence[Turn]) -> bool:
    """A colleague may have answered one more member just now, too soon to recall this person for it."""
    policy = ReviewPolicy.of(project)
    shared = [turn for turn in finished if judges_wanted(policy, turn.assignment.candidate_set_id) > 1]
    ledgers = Ledger.of_sets(project, [turn.assignment.candidate_set for turn in shared])
    return any(
        (share_of(ledgers[assignment.candidate_set_id], assignment).owed & standing.position.keys())
        - standing.answers.keys()
        for assignment, standing, _ in shared
    )


@transaction.atomic
def _store_places(pair: LanguagePair, turns: Sequence[Turn]) -> bool:
    """Take the new sets, and finish those without a question. False if a colleague's work has overtaken the turns."""
    project, user, now = pair.project, turns[0].assignment.user, timezone.now()
    set_ids = [turn.assignment.candidate_set_id for turn in turns]
    new = {turn.assignment.candidate_set_id: turn.assignment for turn in turns if not turn.assignment.pk}
    # One person at a time, or two who press Start together would be handed the same set.
    lock_project(project)
    lock_sets(set_ids)
    is_taken = new and _needing_a_judge(pair, user).filter(pk__in=new).count() < len(new)
    if is_taken or _owes_an_answer(project, [turn for turn in turns if not turn.question]):
        return False
    for assignment, _, question in turns:
        assignment.finished_at = None if question else now
    finished = [turn.assignment.pk for turn in turns if turn.assignment.pk and not turn.question]
    Assignment.objects.filter(pk__in=finished).update(finished_at=now)
    Assignment.objects.filter(pk__in=[turn.assignment.pk for turn in turns if turn.question]).update(finished_at=None)
    Assignment.objects.filter(candidate_set__in=new).exclude(holding_a_place()).delete()
    Assignment.objects.bulk_create(new.values())
    note_full_sets(project, set_ids)
    return True


def take_turns(
    pair: LanguagePair, user: User, first: Assignment | None = None, ledger: Ledger | None = None, *, stay: bool = False
) -> list[Turn]:
    """A turn in `first`, then in each set that is handed out, until one has a question. The others are finished.

    `ledger` is that of `first`, if the request has read it. With `stay`, no other set is handed out.
    """
    while True:
        turns = [_turn(ledger or Ledger(pair.project, first.candidate_set), first)] if first else []
        if not stay and not (turns and turns[0].question):
            turns += _until_a_question(pair, user, list(turns))
        changed = [
            turn for turn in turns if not turn.assignment.pk or bool(turn.question) == bool(turn.assignment.finished_at)
        ]
        if not changed or _store_places(pair, changed):
            break
        ledger = None
    if turns and (question := turns[-1].question):
        show(turns[-1].assignment, question)
    return turns


def take_turn(project: Project, assignment: Assignment) -> Turn:
    """The next question in this set. When there is none, the person's work on the set is finished."""
    return take_turns(project.pair_of(assignment.candidate_set), assignment.user, assignment, stay=True)[0]


def next_turn(pair: LanguagePair, user: User) -> Turn | None:
    """The next question in any set; None when no set needs this person."""
    return next((turn for turn in take_turns(pair, user) if turn.question), None)


def split_group(assignment: Assignment, items: list[int]) -> None:
    update_assignment(assignment, split=sorted({*assignment.split, *items}))


def go_on(assignment: Assignment, wanted: bool = True) -> None:
    """Go past the stopping rule, or back to it."""
    update_assignment(assignment, go_on=wanted)


def next_unsure(pair: LanguagePair, user: User) -> Item | None:
    """The member that the person has been unsure of for longest."""
    unsure = user.answers.filter(answer=Answer.UNSURE, item__candidate_set__in=pair.sets.to_review())
    oldest = unsure.select_related("item").order_by("judgment", "item").first()
    return oldest.item if oldest else None
