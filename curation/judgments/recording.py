"""Appending to the record of judgments. Every way of answering ends here."""

from collections.abc import Callable, Collection, Mapping, Sequence

from django.db import IntegrityError, transaction
from django.utils import timezone

from curation.judgments.locks import lock_work
from curation.judgments.rulings import meet_standing_rulings
from curation.judgments.verdicts import settle
from curation.models import JudgedItem, Judgment
from curation.models.judgments import MAX_COMMENT_LENGTH, MAX_KEY_LENGTH
from lexicon.models import Project, User
from lexicon.prepared import fetch_one
from mlcore.errors import InputError


def already_recorded(project: Project, user: User, key: str) -> Judgment | None:
    earlier = fetch_one(
        lambda project, user, key: Judgment.objects.filter(project=project, user=user, key=key),
        project.pk,
        user.pk,
        key,
    )
    if earlier:
        earlier.is_repeat = True
    return earlier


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


def prepare_rows(
    judgment: Judgment, answers: Mapping[int, str], scores: Mapping[int, float] | None = None
) -> list[JudgedItem]:
    """Under the lock: complete a judgment that is given now, and make its rows."""
    if judgment.candidate_set:
        judgment.seed_id = judgment.seed_id or judgment.candidate_set.seed_id
    judgment.created_at = timezone.now()
    meet_standing_rulings(judgment, answers)
    return [JudgedItem(item_id=pk, answer=answer, score=(scores or {}).get(pk)) for pk, answer in answers.items()]


def store_answer(judgment: Judgment, answers: Mapping[int, str], scores: Mapping[int, float] | None = None) -> None:
    """For the `write` of `record_once`."""
    append(judgment.project, [(judgment, prepare_rows(judgment, answers, scores))])


def record_once(judgment: Judgment, item_ids: Collection[int], write: Callable[[], None]) -> Judgment:
    """Lock, and have `write` store the judgment with all that goes with it. If its key was seen, return that one."""
    if len(judgment.comment) > MAX_COMMENT_LENGTH or len(judgment.key) > MAX_KEY_LENGTH:
        raise InputError(f"A comment can have {MAX_COMMENT_LENGTH:,} characters at most, and a key {MAX_KEY_LENGTH}.")
    try:
        with transaction.atomic():
            lock_work(judgment.candidate_set, item_ids)
            if earlier := already_recorded(judgment.project, judgment.user, judgment.key):
                return earlier
            write()
            return judgment
    except IntegrityError:
        # The same key came at the same moment for other items, and so under another lock.
        if earlier := already_recorded(judgment.project, judgment.user, judgment.key):
            return earlier
        raise


def record(judgment: Judgment, answers: Mapping[int, str], scores: Mapping[int, float] | None = None) -> Judgment:
    """Store an unsaved judgment with its answer for each item id. If its key was seen, return that one instead."""
    return record_once(judgment, list(answers), lambda: store_answer(judgment, answers, scores))
