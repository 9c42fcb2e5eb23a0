"""Answering at a desk. An answer counts only for the question as the person saw it."""

from typing import NamedTuple

from django.db import transaction

from curation.approvals.comments import add_comments
from curation.approvals.desks import Desk
from curation.approvals.questions import Question, name_in, questions_named
from curation.models import Comment
from lexicon.termbase.approval import Decision, decide
from lexicon.termbase.changes import Action
from lexicon.termbase.revisions import lock_term_base
from lexicon.termbase.rows import DEPRECATED
from lexicon.termbase.spellings import checked_term
from mlcore.errors import InputError

ACTIONS = (Action.APPROVE, Action.CHANGE, Action.REJECT)


class Answer(NamedTuple):
    action: str
    text: str = ""
    """What a change puts in the place of the term or the definition."""
    may_stay: bool = False

    def is_in_force(self, question: Question) -> bool:
        """Whether the term base already says what this answer would make it say."""
        entry, row = question.entry, question.row
        if not row:
            if self.action == Action.CHANGE:
                return entry.field(f"definition:{question.language}") == self.text.strip()
            return question.proposal["state"] == ("approved" if self.action == Action.APPROVE else "rejected")
        if self.action == Action.CHANGE:
            text = " ".join(self.text.split())
            row = next((each for each in entry.heads(row.language) if each.term.text == text), None)
        if self.action == Action.REJECT:
            return not row or row.removed or row.status == DEPRECATED
        return bool(row and not row.removed and not row.is_waiting and row.status != DEPRECATED)


def find_question(desk: Desk, stamp: str) -> Question | None:
    """Nothing of another project or another language is found."""
    question = questions_named(desk.project, [name := name_in(stamp)]).get(name)
    return question if question and desk.covers(question) else None


def only_approves(desk: Desk, question: Question) -> bool:
    """A term that stays untranslated is the same in every language, so one language's approver cannot rewrite it."""
    return question.is_untranslated and desk.languages is not None and question.language not in desk.languages


def decisions_for(desk: Desk, question: Question, answer: Answer) -> list[Decision]:
    if answer.action not in ACTIONS or (answer.action == Action.CHANGE and desk.passes_on):
        raise InputError("That is not one of the choices. Reload the page.")
    if answer.action != Action.APPROVE and only_approves(desk, question):
        raise InputError(f"“{question.text}” stays as it is in every language. Write a comment if it should not.")
    action = Action.PASS_ON if desk.passes_on and answer.action == Action.APPROVE else answer.action
    entry, row = question.entry, question.row
    if not row:
        return [Decision(action, entry.concept.pk, definition=question.key, text=answer.text)]
    text = checked_term(answer.text) if action == Action.CHANGE else ""
    own = Decision(action, entry.concept.pk, row.pk, text=text, may_stay=answer.may_stay)
    if desk.author.is_approver or action not in (Action.PASS_ON, Action.REJECT) or row.language == desk.project.source:
        return [own]
    # A source term that was asked for along with its translation goes the way of the last translation.
    sources = entry.heads(desk.project.source)
    if action == Action.REJECT and any(each is not row and each not in sources for each in entry.heads()):
        return [own]
    along = (each for each in sources if not each.approved and each.proposed_by == row.proposed_by)
    return [own, *(Decision(action, entry.concept.pk, each.pk) for each in along)]


@transaction.atomic
def answer_question(desk: Desk, stamp: str, answer: Answer) -> bool:
    """False if somebody has changed or decided the question since it was shown, so that this answer does not count."""
    lock_term_base(desk.project)
    if not (question := find_question(desk, stamp)):
        return False
    if not desk.waiting_among([question]):
        return answer.is_in_force(question) or _repeats(desk, question, answer)
    if question.stamp != stamp:
        return False
    decisions = decisions_for(desk, question, answer)
    decide(desk.author.act(desk.project, decisions[0].action), desk.author, decisions)
    return True


def _repeats(desk: Desk, question: Question, answer: Answer) -> bool:
    change = desk.decided_among([question]).get(question.name)
    last = change and change.change_set.action
    return answer.action != Action.CHANGE and answer.action == (Action.APPROVE if last == Action.PASS_ON else last)


def comment_for(desk: Desk, question: Question, text: str) -> Comment:
    """An approver's waits for the team. A reviewer's is a reply to whoever made the request."""
    comment = Comment(concept_id=question.entry.concept.pk, language=question.language, text=text)
    if not desk.author.is_approver:
        comment.to_id, comment.is_open = question.proposer_id, False
    return comment


def comment_on_question(desk: Desk, question: Question, text: str) -> None:
    add_comments(desk.project, desk.user, [comment_for(desk, question, text)])
