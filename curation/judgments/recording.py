"""Appending to the record of judgments. Every way of answering ends here."""

from collections.abc import Callable, Collection, Mapping, Sequence

from django.db import IntegrityError, transaction
from django.utils import timezone

from curation.judgments.ledger import Ledger
from curation.judgments.publishing import publish
from curation.judgments.rulings import meet_standing_rulings
from curation.judgments.settling import settle, settle_cases
from curation.models import JudgedItem, Judgment
from curation.models.judgments import MAX_COMMENT_LENGTH, MAX_KEY_LENGTH
from lexicon.models import Project
from mlcore.errors import InputError

Entries = Sequence[tuple[Judgment, Sequence[JudgedItem]]]


def store_once(judgment: Judgment, write: Callable[[], None]) -> Judgment:
    """Have `write` store the judgment with all that goes with it, or nothing. If its key was seen, return that one.

    A key is seldom seen twice, so it is looked up only once the database or a rule has refused the judgment.
    """
    if len(judgment.comment) > MAX_COMMENT_LENGTH or len(judgment.key) > MAX_KEY_LENGTH:
        raise InputError(f"A comment can have {MAX_COMMENT_LENGTH:,} characters at most, and a key {MAX_KEY_LENGTH}.")
    try:
        with transaction.atomic():
            write()
    except (IntegrityError, InputError):
        earlier = judgment.project.judgments.filter(user=judgment.user_id, key=judgment.key).first()
        if not earlier:
            raise
        earlier.is_repeat = True
        return earlier
    return judgment


def record_once(ledger: Ledger, judgment: Judgment, item_ids: Collection[int], write: Callable[[], None]) -> Judgment:
    """`store_once`, under the lock of the set or of the word pairs."""

    def under_the_lock() -> None:
        ledger.lock(item_ids)
        write()

    stored = store_once(judgment, under_the_lock)
    if stored.is_repeat and ledger.candidate_set:
        ledger.forget()
        ledger.candidate_set.refresh_from_db()
    return stored


def store_judgments(entries: Entries) -> list[int]:
    """Returns the items, which the caller must settle."""
    Judgment.objects.bulk_create([judgment for judgment, _ in entries], batch_size=500)
    for judgment, rows in entries:
        for row in rows:
            row.judgment = judgment
    all_rows = JudgedItem.objects.bulk_create([row for _, rows in entries for row in rows], batch_size=500)
    return sorted({row.item_id for row in all_rows})


def append(project: Project, entries: Entries) -> None:
    """Store judgments with their rows, and settle the items. The caller holds the locks that `settle` needs."""
    settle(project, store_judgments(entries))


def prepare_rows(
    judgment: Judgment, answers: Mapping[int, str], scores: Mapping[int, float] | None = None
) -> list[JudgedItem]:
    """Under the lock: complete a judgment that is given now, and make its rows."""
    if judgment.candidate_set:
        judgment.seed_id = judgment.seed_id or judgment.candidate_set.seed_id
    judgment.created_at = timezone.now()
    return [JudgedItem(item_id=pk, answer=answer, score=(scores or {}).get(pk)) for pk, answer in answers.items()]


def store_answer(
    ledger: Ledger, judgment: Judgment, answers: Mapping[int, str], scores: Mapping[int, float] | None = None
) -> None:
    """For the `write` of `record_once`."""
    cases, rows = ledger.cases(answers), prepare_rows(judgment, answers, scores)
    meet_standing_rulings(judgment, answers, cases, ledger.ignored)
    store_judgments([(judgment, rows)])
    case_of = {pk: case for case in cases for pk in case.twins}
    for row in rows:
        case_of[row.item_id].rows.append(row)
    publish(ledger.project, *settle_cases(ledger, cases))


def record(judgment: Judgment, answers: Mapping[int, str]) -> Judgment:
    """Store an unsaved judgment with its answer for each item id. If its key was seen, return that one instead."""
    ledger = Ledger(judgment.project, judgment.candidate_set)
    return record_once(ledger, judgment, list(answers), lambda: store_answer(ledger, judgment, answers))
