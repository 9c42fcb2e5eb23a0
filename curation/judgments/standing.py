"""Which answer stands: of one person's on an item, of several rulings, and of a person's in a study."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from functools import reduce
from typing import Any

from curation.judgments.cases import Case
from curation.models import Answer, CurrentAnswer, JudgedItem, Judgment, Study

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


def _has_typed_terms(row: JudgedItem) -> bool:
    return bool(row.judgment.corrected_source or row.judgment.corrected_target)


def _prevailing(earlier: JudgedItem, later: JudgedItem) -> JudgedItem:
    """The later answer, unless it was given blind in a study: that one must contradict the earlier, or add to it."""
    if later.judgment.how != Judgment.How.STUDY:
        return later
    if earlier.judgment.is_ruling:
        return earlier
    if earlier.judgment.how == Judgment.How.STUDY and not _has_typed_terms(earlier):
        return later
    is_news = later.answer in DECIDED and (later.answer != earlier.answer or _has_typed_terms(later))
    return later if is_news else earlier


def _standing_answer(case: Case, rows: Sequence[JudgedItem]) -> CurrentAnswer:
    """One person's answer on an item, from their rows on it and on its twins in sets merged into its own."""
    merged_at = max(filter(None, (case.twins[row.item_id].merged_at for row in rows)), default=None)
    apart: dict[int, list[JudgedItem]] = defaultdict(list)
    together: list[JudgedItem] = []
    for row in rows:
        (apart[row.item_id] if merged_at and row.judgment.created_at < merged_at else together).append(row)
    in_each_set = [reduce(_prevailing, own) for own in apart.values()]
    in_each_set.sort(key=lambda row: (row.answer in DECIDED, row.judgment.is_ruling, when(row.judgment)))
    carried = in_each_set[-1:]
    last = reduce(_prevailing, carried + together)
    both_ways = {row.answer for row in in_each_set}.issuperset(DECIDED)
    judgment: Judgment = last.judgment
    return CurrentAnswer(
        item=case.item,
        user_id=judgment.user_id,
        judgment=judgment,
        answer=last.answer,
        conflicting=both_ways and last in carried,
    )


def _by_person(case: Case, changed_corrections: set[int]) -> list[CurrentAnswer]:
    rows = defaultdict(list)
    for row in sorted(case.rows, key=lambda row: when(row.judgment)):
        if row.answer != Answer.YES or row.judgment_id not in changed_corrections:
            rows[row.judgment.user_id].append(row)
    return [_standing_answer(case, own) for own in rows.values()]


def standing_answers(cases: Sequence[Case]) -> dict[int, list[CurrentAnswer]]:
    """By item. A correction says yes to what was typed only until its giver answers again on the pair shown."""
    answers, changed = {case.item.pk: _by_person(case, set()) for case in cases}, set[int]()
    for case in cases:
        noes = (row.judgment for row in case.rows if row.answer == Answer.NO)
        stands = {answer.user_id: answer.judgment for answer in answers[case.item.pk]}
        changed |= {no.pk for no in noes if no.label == Judgment.Label.CORRECTED and _changes(stands[no.user_id], no)}
    return {case.item.pk: _by_person(case, changed) for case in cases} if changed else answers


def _changes(later: Judgment, correction: Judgment) -> bool:
    """Rejecting many at once, the pair shown among them, only says again what the correction said of it."""
    return later != correction and not (later.how == Judgment.How.BULK and later.answer == Answer.NO)


def changes_study_answer(later: Judgment, answer: Judgment, study: Study) -> bool:
    """Whether what the same person said outside a study takes the place of their answer in it."""
    is_a_change = later.how not in (Judgment.How.STUDY, Judgment.How.IMPORT) and not later.is_ruling
    return is_a_change and when(later) > when(answer) and not (study.closed_at and later.created_at > study.closed_at)
