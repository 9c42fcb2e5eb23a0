"""From the record of judgments to standing answers and verdicts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from curation.judgments.publishing import is_published, publish
from curation.judgments.sharing import recall_judges
from curation.models import (
    Answer,
    Assignment,
    CandidateSet,
    CurrentAnswer,
    Item,
    JudgedItem,
    Judgment,
    Referral,
    ReviewPolicy,
    SetAside,
    Verdict,
)
from lexicon.batches import batches
from lexicon.models import Project, User
from lexicon.prepared import fetch
from mlcore.progress import Progress, silent

DECIDED = (Answer.YES, Answer.NO)
REMARKS = ("label", "specific", "general", "corrected_source", "corrected_target")


def when(judgment: Judgment) -> tuple[datetime, int]:
    """Time comes before id, because an imported record may be older than judgments already here."""
    return judgment.created_at, judgment.pk


def remarks_of(judgment: Judgment) -> tuple[Any, ...]:
    return tuple(getattr(judgment, name) for name in REMARKS)


def ruling_among(answers: Sequence[CurrentAnswer]) -> CurrentAnswer | None:
    rulings = [each for each in answers if each.judgment.is_ruling and each.answer in DECIDED and not each.conflicting]
    return max(rulings, key=lambda answer: when(answer.judgment), default=None)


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


def _standing(item: Item, rows: Sequence[JudgedItem], origins: dict[int, Item]) -> CurrentAnswer:
    """One person's answer on an item, from their rows on it and on its twins in sets merged into its own."""
    if any(row.judgment.is_ruling for row in rows):
        # A blind answer in a study is no reason to reopen what the same person has ruled on.
        rows = [row for row in rows if row.judgment.how != Judgment.How.STUDY] or rows
    latest = list({row.item_id: row for row in rows}.values())
    last = rows[-1]
    merges = [merged_at for row in latest if (merged_at := origins[row.item_id].merged_at)]
    conflicting = False
    if merges and last.judgment.created_at < max(merges):
        decided = [row for row in latest if row.answer in DECIDED]
        conflicting = len({row.answer for row in decided}) > 1
        last = max(decided, key=lambda row: when(row.judgment), default=last)
    judgment: Judgment = last.judgment
    return CurrentAnswer(
        item=item, user_id=judgment.user_id, judgment=judgment, answer=last.answer, conflicting=conflicting
    )


def _rows_not_undone(item_ids: list[int]) -> QuerySet[JudgedItem]:
    rows = JudgedItem.objects.filter(item__in=item_ids, judgment__undone_by=None).exclude(answer=Answer.UNDO)
    return rows.select_related("judgment").order_by("judgment__created_at", "pk")


def _replay(items: Sequence[Item]) -> dict[int, list[CurrentAnswer]]:
    origins = {item.pk: item for item in items}
    root = dict(origins)
    frontier = list(origins)
    while twins := fetch(lambda ids: Item.objects.filter(merged_into__in=ids), frontier):
        origins |= {twin.pk: twin for twin in twins}
        root |= {twin.pk: root[twin.merged_into_id or 0] for twin in twins}
        frontier = [twin.pk for twin in twins]
    by_person: dict[tuple[int, int], list[JudgedItem]] = defaultdict(list)
    for row in fetch(_rows_not_undone, list(origins)):
        by_person[root[row.item_id].pk, row.judgment.user_id].append(row)
    answers: dict[int, list[CurrentAnswer]] = {item.pk: [] for item in items}
    for (item_id, _), own_rows in by_person.items():
        answers[item_id].append(_standing(origins[item_id], own_rows, origins))
    return answers


def _surviving_items(item_ids: Collection[int]) -> list[Item]:
    items = fetch(lambda ids: Item.objects.filter(pk__in=ids).select_related("candidate_set"), list(item_ids))
    if onward := {item.merged_into_id for item in items if item.merged_into_id}:
        return _surviving_items(onward | {item.pk for item in items if not item.merged_into_id})
    return items


def settle(project: Project, item_ids: Iterable[int]) -> None:
    """Work out the items' standing answers and verdicts afresh, and publish what changed.

    The caller holds the lock of each item's set, or of the item if it is a word pair.
    """
    # Read again under the lock: an answer must not be settled by a policy that was replaced while it waited.
    policy = ReviewPolicy.as_stored(project)
    ignored = set(fetch(lambda pk: SetAside.objects.filter(project=pk).values_list("user", flat=True), project.pk))
    to_publish: set[CandidateSet | Item] = set()
    for batch in batches(item_ids):
        items = _surviving_items(batch)
        answers = _replay(items)
        CurrentAnswer.objects.filter(item__in=items).delete()
        CurrentAnswer.objects.bulk_create(answer for standing in answers.values() for answer in standing)
        changes: dict[tuple[str, tuple[tuple[str, Any], ...]], list[int]] = defaultdict(list)
        counted = {pk: [answer for answer in given if answer.user_id not in ignored] for pk, given in answers.items()}
        referrals = []
        for item in items:
            owner = item.candidate_set
            is_seed = owner and owner.seed_id == item.pk and owner.state == CandidateSet.State.ACTIVE
            verdict = Verdict.YES if is_seed else decide(counted[item.pk], policy)
            outcome = _outcome(counted[item.pk], verdict)
            if not is_seed and (reason := _reason_to_refer(counted[item.pk], verdict, policy)):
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


def lock_set(candidate_set: CandidateSet) -> CandidateSet:
    """Inside a transaction: lock the set, refresh it, and return it or, if merged, the locked set that it went into."""
    candidate_set.refresh_from_db(from_queryset=CandidateSet.objects.select_for_update(no_key=True))
    return lock_set(candidate_set.merged_into) if candidate_set.merged_into else candidate_set


def lock_items(item_ids: Collection[int]) -> None:
    list(Item.objects.filter(pk__in=item_ids).select_for_update(no_key=True).order_by("pk").values_list("pk"))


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
