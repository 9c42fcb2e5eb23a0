"""Appending to the record of judgments. Every way of answering ends here."""

from collections.abc import Mapping, Sequence

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from curation.judgments.verdicts import lock_items, lock_set, settle
from curation.models import Answer, JudgedItem, Judgment
from curation.models.judgments import MAX_COMMENT_LENGTH, MAX_KEY_LENGTH
from lexicon.models import Project, User
from lexicon.prepared import fetch_one
from mlcore.errors import InputError


def already_recorded(project: Project, user: User, key: str) -> Judgment | None:
    return fetch_one(
        lambda project, user, key: Judgment.objects.filter(project=project, user=user, key=key),
        project.pk,
        user.pk,
        key,
    )


def store_judgments(entries: Sequence[tuple[Judgment, Sequence[JudgedItem]]]) -> list[int]:
    """Returns the items, which the caller must settle."""
    Judgment.objects.bulk_create([judgment for judgment, _ in entries], batch_size=500)
    for judgment, rows in entries:
        for row in rows:
            row.judgment = judgment
    all_rows = JudgedItem.objects.bulk_create([row for _, rows in entries for row in rows], batch_size=500)
    return sorted({row.item_id for row in all_rows})


def append(project: Project, entries: Sequence[tuple[Judgment, Sequence[JudgedItem]]]) -> None:
    """Store judgments with their rows, and settle the items. The caller holds the locks that `settle` needs."""
    settle(project, store_judgments(entries))


@transaction.atomic
def record(judgment: Judgment, answers: Mapping[int, str], scores: Mapping[int, float] | None = None) -> Judgment:
    """Store an unsaved judgment with its answer for each item id. If its key was seen, return that one instead."""
    if len(judgment.comment) > MAX_COMMENT_LENGTH or len(judgment.key) > MAX_KEY_LENGTH:
        raise InputError(f"A comment can have {MAX_COMMENT_LENGTH:,} characters at most, and a key {MAX_KEY_LENGTH}.")
    if judgment.candidate_set:
        lock_set(judgment.candidate_set)
        judgment.seed_id = judgment.seed_id or judgment.candidate_set.seed_id
    else:
        lock_items(list(answers))
    if earlier := already_recorded(judgment.project, judgment.user, judgment.key):
        return earlier
    judgment.created_at = timezone.now()
    rows = [JudgedItem(item_id=pk, answer=answer, score=(scores or {}).get(pk)) for pk, answer in answers.items()]
    append(judgment.project, [(judgment, rows)])
    return judgment


def withdrawal_of(judgment: Judgment) -> Judgment:
    return Judgment(
        project_id=judgment.project_id,
        user_id=judgment.user_id,
        key=f"undo:{judgment.pk}",
        candidate_set_id=judgment.candidate_set_id,
        answer=Answer.UNDO,
        undoes=judgment,
    )


def undo(judgment: Judgment) -> Judgment:
    """Withdraw a judgment by adding one that says so. The person's earlier answers stand again."""
    return record(withdrawal_of(judgment), dict.fromkeys(judgment.rows.values_list("item", flat=True), Answer.UNDO))


def _undoable(project_id: int, user_id: int) -> QuerySet[Judgment]:
    # Given `undone_by=None`, PostgreSQL expects almost no row, and reads all of the person's judgments to find one.
    stands = ~Exists(Judgment.objects.filter(undoes=OuterRef("pk")))
    own = Judgment.objects.filter(stands, project=project_id, user=user_id, is_ruling=False)
    return own.exclude(answer=Answer.UNDO).exclude(how__in=[Judgment.How.IMPORT, Judgment.How.STUDY]).order_by("-pk")


def last_undoable(project: Project, user: User, *, word_pairs: bool = False) -> Judgment | None:
    """The person's latest answer that still stands, among those given on the Review or the validation screens."""
    if word_pairs:
        return _undoable(project.pk, user.pk).filter(candidate_set=None).first()
    return fetch_one(lambda *whose: _undoable(*whose).exclude(candidate_set=None)[:1], project.pk, user.pk)
