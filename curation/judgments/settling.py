"""Storing what the rules make of some items: only what differs from what is stored is written."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.db import transaction
from django.db.models import Q

from curation.judgments.cases import Case, Vote, load_cases
from curation.judgments.ledger import Ledger
from curation.judgments.locks import lock_items, lock_set
from curation.judgments.overlap import judges_wanted
from curation.judgments.places import note_full_sets, recall
from curation.judgments.publishing import is_published, publish
from curation.judgments.sharing import needs_another
from curation.judgments.standing import standing_answers
from curation.judgments.verdicts import is_undecided_in_a_study, result_of
from curation.models import Assignment, CandidateSet, CurrentAnswer, Item, Judgment, Referral, ReviewPolicy, StudyAnswer
from lexicon.database.batches import batches
from lexicon.models import Project, User
from mlcore.progress import Progress, silent

Answers = Mapping[int, Sequence[CurrentAnswer]]


def _store_answers(ledger: Ledger, cases: Sequence[Case], answers: Answers) -> None:
    changed, gone = list[CurrentAnswer](), defaultdict(list)
    for case in cases:
        item, given = case.item, answers[case.item.pk]
        votes = {answer.user_id: Vote.of(answer) for answer in given}
        changed += [answer for answer in given if case.votes.get(answer.user_id) != votes[answer.user_id]]
        for user_id in case.votes.keys() - votes.keys():
            gone[user_id].append(item.pk)
        if case.votes and not votes and item.candidate_set and item.rank is None and item.frequency is None:
            item.candidate_set.note_change()  # a typed pair that nobody stands by is no longer a member
        if ledger.candidate_set and item.candidate_set_id == ledger.candidate_set.pk:
            ledger.votes.pop(item.pk, None)
            ledger.votes.update({item.pk: votes} if votes else {})
    for user_id, item_ids in gone.items():
        CurrentAnswer.objects.filter(user=user_id, item__in=item_ids).delete()
    CurrentAnswer.objects.bulk_create(
        changed,
        update_conflicts=True,
        unique_fields=["item", "user"],
        update_fields=["judgment", "answer", "conflicting"],
    )


def _store_verdicts(ledger: Ledger, cases: Sequence[Case], counted: Answers) -> set[CandidateSet | Item]:
    """Returns the sets and word pairs that have other things to publish than before."""
    in_studies = [row.judgment_id for case in cases for row in case.rows if row.judgment.how == Judgment.How.STUDY]
    asked = StudyAnswer.objects.select_related("draw__study").in_bulk(in_studies) if in_studies else {}
    verdicts: dict[tuple[str, tuple[tuple[str, Any], ...]], list[int]] = defaultdict(list)
    referred: dict[int, str | None] = {}
    to_publish: set[CandidateSet | Item] = set()
    for case in cases:
        item, is_undecided = case.item, is_undecided_in_a_study(case.rows, asked, ledger.ignored)
        verdict, outcome, reason = result_of(item, counted[item.pk], ledger.policy, is_undecided=is_undecided)
        if reason != case.referral:
            referred[item.pk] = reason
        if (verdict, outcome) != (item.verdict, item.outcome):
            if is_published(verdict, outcome) or is_published(item.verdict, item.outcome):
                to_publish.add(item.candidate_set or item)
            item.verdict, item.outcome = verdict, outcome
            verdicts[verdict, tuple(outcome.items())].append(item.pk)
    for (verdict, remarks), item_ids in verdicts.items():
        Item.objects.filter(pk__in=item_ids).update(verdict=verdict, outcome=dict(remarks))
    if settled := [pk for pk, reason in referred.items() if not reason]:
        Referral.objects.filter(pk__in=settled).delete()
    waiting = [Referral(item_id=pk, project=ledger.project, reason=reason) for pk, reason in referred.items() if reason]
    Referral.objects.bulk_create(waiting, update_conflicts=True, unique_fields=["item"], update_fields=["reason"])
    return to_publish


def _recall_judges(ledger: Ledger, cases: Sequence[Case], counted: Answers) -> None:
    """Those who finished a set, where one of these members still needs their answer."""
    answered_all: dict[int, set[int]] = {}
    for item in (case.item for case in cases):
        owner, votes = item.candidate_set, list(map(Vote.of, counted[item.pk]))
        if (
            owner
            and item.pk != owner.seed_id
            and needs_another(votes, judges_wanted(ledger.policy, owner.pk), ledger.policy)
        ):
            people = {answer.user_id for answer in counted[item.pk]}
            answered_all[owner.pk] = answered_all.get(owner.pk, people) & people
    for set_id, people in answered_all.items():
        is_own = ledger.candidate_set and ledger.candidate_set.pk == set_id
        if not is_own or any(judge.has_finished for judge in ledger.judges):
            recall(ledger.project, Assignment.objects.filter(~Q(user__in=people), candidate_set=set_id))
            vars(ledger).pop("judges", None)


def settle_cases(ledger: Ledger, cases: Sequence[Case]) -> set[CandidateSet | Item]:
    """Returns what the caller must publish."""
    answers = standing_answers(cases)
    counted = {pk: [each for each in given if each.user_id not in ledger.ignored] for pk, given in answers.items()}
    _store_answers(ledger, cases, answers)
    _recall_judges(ledger, cases, counted)
    return _store_verdicts(ledger, cases, counted)


def settle(project: Project, item_ids: Iterable[int]) -> None:
    """Work out the items' standing answers and verdicts afresh, and publish what changed.

    The caller holds the lock of each item's set, or of the item if it is a word pair.
    """
    # Read again under the lock: an answer must not be settled by a policy that was replaced while it waited.
    project.policy = ReviewPolicy.as_stored(project)
    ledger = Ledger(project)
    publish(project, *set().union(*(settle_cases(ledger, load_cases(batch)) for batch in batches(item_ids))))


def settle_items(project: Project, set_ids: Sequence[int], word_pair_ids: Sequence[int], progress: Progress) -> None:
    """Whole sets, and word pairs. It goes a set at a time, so that people can go on judging."""
    steps: list[int | list[int]] = [*set_ids, *batches(word_pair_ids, 100)]
    for done, step in enumerate(steps):
        progress("Working out the verdicts", done / len(steps))
        with transaction.atomic():
            if isinstance(step, list):
                lock_items(step)
                settle(project, step)
            elif candidate_set := project.sets.filter(pk=step).first():
                settle(project, list(lock_set(candidate_set).members.values_list("pk", flat=True)))
                note_full_sets(project, [step])


def settle_project(project: Project, progress: Progress = silent, *, judged_by: User | None = None) -> None:
    """After a change of policy, or of whether one person's judgments count."""
    whose = {"user": judged_by} if judged_by else {}
    answered = CurrentAnswer.objects.filter(item__project=project, **whose)
    sets = set(answered.exclude(item__candidate_set=None).values_list("item__candidate_set", flat=True).distinct())
    # A set's first answer may be on its way, to be settled the old way.
    sets |= set(
        Assignment.objects.filter(candidate_set__project=project, **whose).values_list("candidate_set", flat=True)
    )
    word_pairs = answered.filter(item__candidate_set=None).values_list("item", flat=True).distinct()
    settle_items(project, sorted(sets), sorted(word_pairs), progress)
