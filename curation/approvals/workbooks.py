"""An approver's round trip by workbook."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from django.db import transaction

from curation.approvals.answers import Answer, comment_for, decisions_for
from curation.approvals.cards import definition_of, evidence_for, note_on
from curation.approvals.comments import LONGEST_COMMENT, add_comments
from curation.approvals.desks import Desk
from curation.approvals.questions import Question, name_in, questions_named
from lexicon.formats.language_codes import language_name
from lexicon.formats.tables.approval_sheet import AnsweredRow, AskedRow, read_approval_sheet, write_approval_sheet
from lexicon.models import ChangeSet
from lexicon.termbase.approval import decide
from lexicon.termbase.changes import Action
from lexicon.termbase.revisions import lock_term_base
from mlcore.errors import InputError

MOST_ROWS = 2000
LARGEST_WORKBOOK = 20 * 2**20
Answered = tuple[AnsweredRow, Question, Answer]


@dataclass
class Receipt:
    taken: int = 0
    known: int = 0
    """Decisions that the term base had already."""
    comments: int = 0
    problems: list[str] = field(default_factory=list)


def _asked(question: Question) -> AskedRow:
    sentences, rivals = evidence_for(question)
    return AskedRow(
        question.stamp,
        language_name(question.language) if question.language else "",
        question.entry.name,
        question.text,
        note_on(question),
        definition_of(question),
        "\n".join(sentence.text for sentence in sentences),
        ", ".join(f"{rival.text} ({rival.share:.0%})" for rival in rivals),
    )


def write_workbook(desk: Desk, stream: BinaryIO) -> None:
    """The commonest terms first. The next workbook has those that did not fit."""
    names = [place.name for place in desk.waiting()[:MOST_ROWS]]
    write_approval_sheet(map(_asked, questions_named(desk.project, names).values()), stream)


def _answer_in(row: AnsweredRow, question: Question) -> Answer | None:
    """People also fill in a correction without choosing Change, or type it over the translation."""
    is_retyped = question.stamp == row.id and row.translation.split() not in ([], question.text.split())
    text = row.change_to or (row.translation if is_retyped else "")
    if text and text.split() != question.text.split():
        if row.decision == Action.APPROVE and row.change_to:
            raise InputError(f"It says Approve, and also to change it to “{text}”.")
        return Answer(Action.CHANGE, text, row.may_stay)
    if row.decision == Action.CHANGE and not text:
        raise InputError("It says Change, but not to what.")
    return Answer(Action.APPROVE if row.decision == Action.CHANGE else row.decision) if row.decision else None


def _said(row: AnsweredRow) -> str:
    """The approver's word in full, for the inbox."""
    wanted = f", change to “{row.change_to}”" if row.change_to else ""
    return f"In the workbook, for “{row.translation}”: {row.decision or 'no decision'}{wanted}."


def _decide_each(desk: Desk, change_set: ChangeSet, answered: Sequence[Answered]) -> list[tuple[Answered, str]]:
    """All at once if the term base takes them. Otherwise by halves, to find the rows that it refuses."""
    try:
        decisions = [each for _, question, answer in answered for each in decisions_for(desk, question, answer)]
        decide(change_set, desk.author, decisions)
    except InputError as error:
        if (half := len(answered) // 2) == 0:
            return [(answered[0], str(error))]
        return _decide_each(desk, change_set, answered[:half]) + _decide_each(desk, change_set, answered[half:])
    return []


def _filled_rows(path: Path) -> list[AnsweredRow]:
    if path.stat().st_size > LARGEST_WORKBOOK:
        raise InputError(f"{path.name} is larger than an approval workbook can be, {LARGEST_WORKBOOK // 2**20} MB.")
    rows = []
    for row in read_approval_sheet(path):
        rows.append(row)
        if len(rows) > 2 * MOST_ROWS:
            raise InputError(f"{path.name} has more than {2 * MOST_ROWS:,} rows. Send each workbook back by itself.")
        if len(row.comment) > LONGEST_COMMENT:
            raise InputError(f"{path.name}, row {row.line}: a comment can have {LONGEST_COMMENT:,} characters at most.")
    return rows


def take_workbook(desk: Desk, path: Path) -> Receipt:
    """One change set. A decision that cannot be carried out goes to the inbox as a comment, so that it is not lost."""
    rows, receipt = _filled_rows(path), Receipt()
    with transaction.atomic():
        lock_term_base(desk.project)
        found = questions_named(desk.project, [name_in(row.id) for row in rows])
        questions = {name: question for name, question in found.items() if desk.covers(question)}
        if not questions:
            raise InputError(f"{path.name} holds none of the terms that {desk.author.name} was asked about here.")
        is_open = desk.waiting_among(questions.values()) | desk.decided_among(questions.values()).keys()
        answered: dict[str, Answered] = {}
        refused: list[tuple[AnsweredRow, Question, str]] = []
        comments = []
        for row in rows:
            if not (question := questions.get(name_in(row.id))):
                if row.decision or row.change_to or row.comment:
                    receipt.problems.append(f"Row {row.line}: “{row.translation}” is not among the terms asked about.")
                continue
            comments += [comment_for(desk, question, row.comment)] if row.comment else []
            try:
                if not (answer := _answer_in(row, question)):
                    continue
                if question.name in answered and answered[question.name][2] != answer:
                    raise InputError(f"Row {answered[question.name][0].line} says otherwise about the same term.")
                is_current = question.name in is_open and question.stamp == row.id
                if is_current and not (question.row and question.row.removed):
                    answered[question.name] = row, question, answer
                elif answer.is_in_force(question):
                    receipt.known += 1
                else:
                    raise InputError("The term was changed or decided after the workbook was made.")
            except InputError as error:
                refused.append((row, question, str(error)))
        change_set = desk.author.act(desk.project, Action.APPROVE)
        change_set.file = path.name
        failures = _decide_each(desk, change_set, list(answered.values()))
        refused += [(row, question, why) for (row, question, _), why in failures]
        receipt.taken = len(answered) - len(failures)
        if not change_set.pk:
            receipt.taken, receipt.known = 0, receipt.known + receipt.taken
        receipt.comments = add_comments(desk.project, desk.user, comments)
        left = [comment_for(desk, question, f"{_said(row)} {why}"[:LONGEST_COMMENT]) for row, question, why in refused]
        add_comments(desk.project, desk.user, left)
    receipt.problems += [f"Row {row.line}, “{q.text}”: {why} The team will see it." for row, q, why in refused]
    return receipt
