"""From the record of judgments to standing answers and verdicts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import transaction

from curation.models import Answer, CandidateSet, CurrentAnswer, Item, JudgedItem, Judgment, ReviewPolicy, Verdict
from curation.publishing import is_published, publish
from lexicon.batches import batches
from lexicon.models import Project

DECIDED = (Answer.YES, Answer.NO)


def decide(answers: Sequence[CurrentAnswer], policy: ReviewPolicy) -> str:
    """The verdict that an item's standing answers add up to. Only the order of rulings matters."""
    decided = [answer for answer in answers if answer.answer in DECIDED]
    if rulings := [answer for answer in decided if answer.judgment.is_ruling and not answer.conflicting]:
        return max(rulings, key=lambda answer: answer.judgment_id).answer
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


def _outcome(answers: Sequence[CurrentAnswer], verdict: str) -> dict[str, Any]:
    """The labels and correction of the ruling, or else those most often given with the winning answer."""
    backing = sorted((a.judgment for a in answers if a.answer == verdict), key=lambda judgment: judgment.pk)
    backing = [judgment for judgment in backing if judgment.is_ruling][-1:] or backing
    remarks = Counter((j.label, j.specific, j.general, j.corrected_source, j.corrected_target) for j in backing)
    if not remarks:
        return {}
    # Ties go by content, not by arrival, so that answers given at once settle as they would in sequence.
    chosen = max(remarks, key=lambda remark: (remarks[remark], remark))
    names = ("label", "specific", "general", "source", "target")
    return {name: value for name, value in zip(names, chosen, strict=True) if value}


def _standing(item: Item, rows: Sequence[JudgedItem], origins: dict[int, Item]) -> CurrentAnswer:
    """One person's answer on an item, from their rows on it and on its twins in sets merged into its own."""
    latest = list({row.item_id: row for row in rows}.values())
    last = rows[-1]
    merges = [merged_at for row in latest if (merged_at := origins[row.item_id].merged_at)]
    conflicting = False
    if merges and last.judgment.created_at < max(merges):
        decided = [row for row in latest if row.answer in DECIDED]
        conflicting = len({row.answer for row in decided}) > 1
        last = max(decided, key=lambda row: row.pk, default=last)
    judgment: Judgment = last.judgment
    return CurrentAnswer(
        item=item, user_id=judgment.user_id, judgment=judgment, answer=last.answer, conflicting=conflicting
    )


def _replay(items: Sequence[Item]) -> dict[int, list[CurrentAnswer]]:
    origins = {item.pk: item for item in items}
    root = dict(origins)
    frontier = list(origins)
    while twins := list(Item.objects.filter(merged_into__in=frontier)):
        origins |= {twin.pk: twin for twin in twins}
        root |= {twin.pk: root[twin.merged_into_id or 0] for twin in twins}
        frontier = [twin.pk for twin in twins]
    rows = JudgedItem.objects.filter(item__in=origins, judgment__undone_by=None).exclude(answer=Answer.UNDO)
    by_person: dict[tuple[int, int], list[JudgedItem]] = defaultdict(list)
    for row in rows.select_related("judgment").order_by("pk"):
        by_person[root[row.item_id].pk, row.judgment.user_id].append(row)
    answers: dict[int, list[CurrentAnswer]] = {item.pk: [] for item in items}
    for (item_id, _), own_rows in by_person.items():
        answers[item_id].append(_standing(origins[item_id], own_rows, origins))
    return answers


def _surviving_items(item_ids: Collection[int]) -> list[Item]:
    items = list(Item.objects.filter(pk__in=item_ids).select_related("candidate_set"))
    if onward := {item.merged_into_id for item in items if item.merged_into_id}:
        return _surviving_items(onward | {item.pk for item in items if not item.merged_into_id})
    return items


def settle(project: Project, item_ids: Iterable[int]) -> None:
    """Work out the items' standing answers and verdicts afresh, and publish what changed.

    The caller holds the lock of each item's set, or of the item if it is a word pair.
    """
    policy = ReviewPolicy.of(project)
    ignored = set(project.set_aside.values_list("user", flat=True))
    to_publish: set[CandidateSet | Item] = set()
    for batch in batches(item_ids):
        items = _surviving_items(batch)
        answers = _replay(items)
        CurrentAnswer.objects.filter(item__in=items).delete()
        CurrentAnswer.objects.bulk_create(answer for standing in answers.values() for answer in standing)
        changes: dict[tuple[str, tuple[tuple[str, Any], ...]], list[int]] = defaultdict(list)
        for item in items:
            counted = [answer for answer in answers[item.pk] if answer.user_id not in ignored]
            owner = item.candidate_set
            is_seed = owner and owner.seed_id == item.pk and owner.state == CandidateSet.State.ACTIVE
            verdict = Verdict.YES if is_seed else decide(counted, policy)
            outcome = _outcome(counted, verdict)
            if (verdict, outcome) != (item.verdict, item.outcome):
                if is_published(verdict, outcome) or is_published(item.verdict, item.outcome):
                    to_publish.add(owner or item)
                item.verdict, item.outcome = verdict, outcome
                changes[verdict, tuple(outcome.items())].append(item.pk)
        for (verdict, remarks), changed in changes.items():
            Item.objects.filter(pk__in=changed).update(verdict=verdict, outcome=dict(remarks))
    for work in sorted(to_publish, key=lambda work: work.pk):
        publish(project, work)


def lock_set(candidate_set: CandidateSet) -> CandidateSet:
    """Inside a transaction: lock the set, refresh it, and return it or, if merged, the locked set that it went into."""
    candidate_set.refresh_from_db(from_queryset=CandidateSet.objects.select_for_update(no_key=True))
    return lock_set(candidate_set.merged_into) if candidate_set.merged_into else candidate_set


def lock_items(item_ids: Collection[int]) -> None:
    list(Item.objects.filter(pk__in=item_ids).select_for_update(no_key=True).order_by("pk").values_list("pk"))


def settle_project(project: Project) -> None:
    """After a change of policy. It goes a set at a time, so that people can go on judging."""
    for candidate_set in project.sets.filter(merged_into=None, judgments__isnull=False).distinct():
        with transaction.atomic():
            settle(project, lock_set(candidate_set).members.values_list("pk", flat=True))
    for batch in batches(list(project.items.filter(candidate_set=None).values_list("pk", flat=True))):
        with transaction.atomic():
            lock_items(batch)
            settle(project, batch)
