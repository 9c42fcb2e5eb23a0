"""What the standing answers add up to: verdicts, and the items that are left for a reviewer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from django.db import transaction

from curation.judgments.locks import lock_items, lock_set
from curation.judgments.publishing import is_published, publish
from curation.judgments.sharing import recall_judges
from curation.judgments.standing import (
    DECIDED,
    RowsByPerson,
    changes_study_answer,
    remarks_of,
    rows_on,
    ruling_among,
    standing_answer,
    surviving_items,
)
from curation.models import (
    Answer,
    Assignment,
    CandidateSet,
    CurrentAnswer,
    Item,
    Judgment,
    Referral,
    ReviewPolicy,
    SetAside,
    StudyAnswer,
    Verdict,
)
from lexicon.database.batches import batches
from lexicon.models import Project, User
from lexicon.prepared import fetch
from mlcore.measures.agreement import plurality
from mlcore.progress import Progress, silent


def decide(answers: Sequence[CurrentAnswer], policy: ReviewPolicy) -> str:
    """The verdict that an item's standing answers add up to. Only the order of rulings matters."""
    if ruling := ruling_among(answers):
        return ruling.answer
    decided = [answer for answer in answers if answer.answer in DECIDED]
    votes = Counter(answer.answer for answer in decided)
    if any(answer.conflicting for answer in decided):
        return Verdict.DISPUTED
    if policy.rule == ReviewPolicy.Rule.MAJORITY and votes:
        leader, count = votes.most_common(1)[0]
        if count > max(len(decided), policy.judges_required) / 2:
            return leader
        return Verdict.DISPUTED if len(answers) >= policy.judges_required and len(votes) > 1 else Verdict.PENDING
    if len(votes) > 1:
        return Verdict.DISPUTED
    if policy.rule == ReviewPolicy.Rule.AGREE and len(decided) >= policy.judges_required:
        return decided[0].answer
    return Verdict.PENDING


def _backing_remarks(answers: Sequence[CurrentAnswer], verdict: str) -> Counter[tuple[Any, ...]]:
    backing = [answer for answer in answers if answer.answer == verdict]
    ruling = ruling_among(backing)
    return Counter(remarks_of(answer.judgment) for answer in ([ruling] if ruling else backing))


def _reason_to_refer(answers: Sequence[CurrentAnswer], verdict: str, policy: ReviewPolicy) -> str | None:
    if verdict == Verdict.DISPUTED:
        return Referral.Reason.CONFLICT
    if verdict != Verdict.PENDING:
        leaders = [count for _, count in _backing_remarks(answers, verdict).most_common(2)]
        return Referral.Reason.LABELS if len(leaders) == 2 and leaders[0] == leaders[1] else None
    if any(answer.answer == Answer.UNSURE for answer in answers):
        return Referral.Reason.UNSURE
    if not answers:
        return None
    return Referral.Reason.CONFIRM if len(answers) >= policy.judges_required else Referral.Reason.SHORT


def _outcome(answers: Sequence[CurrentAnswer], verdict: str) -> dict[str, Any]:
    """The labels and correction of the ruling, or else those most often given with the winning answer."""
    remarks = _backing_remarks(answers, verdict)
    if not remarks:
        return {}
    # Ties go by content, not by arrival, so that answers given at once settle as they would in sequence.
    chosen = max(remarks, key=lambda remark: (remarks[remark], remark))
    names = ("label", "specific", "general", "source", "target")
    return {name: value for name, value in zip(names, chosen, strict=True) if value}


def _undecided_in_a_study(rows: Mapping[int, RowsByPerson], ignored: Collection[int]) -> set[int]:
    """The items on which the judges of some study are tied, or all unsure."""
    counted = [(pk, own) for pk in rows for person, own in rows[pk].items() if person not in ignored]
    in_studies = [row.judgment_id for _, own in counted for row in own if row.judgment.how == Judgment.How.STUDY]
    asked = StudyAnswer.objects.select_related("draw__study").in_bulk(in_studies)
    votes: dict[tuple[int, int], Counter[str]] = defaultdict(Counter)
    for item_id, own in counted:
        for draw, row in {asked[row.judgment_id].draw: row for row in own if row.judgment_id in asked}.items():
            changes = [later for later in own if changes_study_answer(later.judgment, row.judgment, draw.study)]
            answer = [row, *changes][-1].answer
            votes[item_id, draw.pk].update([answer] if answer in DECIDED else [])
    return {item_id for (item_id, _), tally in votes.items() if plurality(tally) is None}


def settle(project: Project, item_ids: Iterable[int]) -> None:
    """Work out the items' standing answers and verdicts afresh, and publish what changed.

    The caller holds the lock of each item's set, or of the item if it is a word pair.
    """
    # Read again under the lock: an answer must not be settled by a policy that was replaced while it waited.
    policy = ReviewPolicy.as_stored(project)
    ignored = set(fetch(lambda pk: SetAside.objects.filter(project=pk).values_list("user", flat=True), project.pk))
    to_publish: set[CandidateSet | Item] = set()
    for batch in batches(item_ids):
        items = surviving_items(batch)
        rows = rows_on(items)
        answers = {item.pk: [standing_answer(item, own) for own in rows[item.pk].values()] for item in items}
        CurrentAnswer.objects.filter(item__in=items).delete()
        CurrentAnswer.objects.bulk_create(answer for standing in answers.values() for answer in standing)
        changes: dict[tuple[str, tuple[tuple[str, Any], ...]], list[int]] = defaultdict(list)
        counted = {pk: [answer for answer in given if answer.user_id not in ignored] for pk, given in answers.items()}
        undecided, referrals = _undecided_in_a_study(rows, ignored), []
        for item in items:
            owner = item.candidate_set
            is_seed = owner and owner.seed_id == item.pk and owner.state == CandidateSet.State.ACTIVE
            verdict = Verdict.YES if is_seed else decide(counted[item.pk], policy)
            outcome = _outcome(counted[item.pk], verdict)
            reason = _reason_to_refer(counted[item.pk], verdict, policy)
            if item.pk in undecided and reason in (None, Referral.Reason.SHORT) and not ruling_among(counted[item.pk]):
                reason = Referral.Reason.STUDY
            if reason and not is_seed:
                referrals.append(Referral(item=item, project=project, reason=reason))
            if (verdict, outcome) != (item.verdict, item.outcome):
                if is_published(verdict, outcome) or is_published(item.verdict, item.outcome):
                    to_publish.add(owner or item)
                item.verdict, item.outcome = verdict, outcome
                changes[verdict, tuple(outcome.items())].append(item.pk)
        for (verdict, remarks), changed in changes.items():
            Item.objects.filter(pk__in=changed).update(verdict=verdict, outcome=dict(remarks))
        Referral.objects.filter(item__in=items).delete()
        Referral.objects.bulk_create(referrals)
        recall_judges(policy, items, counted)
    for work in sorted(to_publish, key=lambda work: work.pk):
        publish(project, work)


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
