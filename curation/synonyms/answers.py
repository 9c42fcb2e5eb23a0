"""A person's answers on the members of a set."""

from dataclasses import dataclass

from django.db import transaction

from curation.judgments.recording import already_recorded, record, undo
from curation.judgments.verdicts import lock_set
from curation.models import Answer, Assignment, CandidateSet, CurrentAnswer, Item, Judgment, ReviewPolicy
from curation.models.judgments import new_key
from curation.synonyms.members import add_member, members_by_id, note_change, withdrawn
from curation.synonyms.questions import Question, own_standing, question_on, shown
from curation.synonyms.seeds import set_for_pair, sets_seeded_by
from lexicon.models import Project, Role
from lexicon.terms import checked_term
from mlcore.errors import InputError

Label = Judgment.Label


@dataclass(frozen=True)
class Reply:
    items: list[int]
    answer: str
    """yes, no or unsure; or corrected, deprecated or other-concept, each of which says no to the pair as shown."""
    key: str = ""
    """The same key sent twice counts once."""
    comment: str = ""
    source: str = ""
    """The corrected pair."""
    target: str = ""


REPLIES = (Answer.YES, Answer.NO, Answer.UNSURE, Label.CORRECTED, Label.DEPRECATED, Label.OTHER_CONCEPT)


def _members(candidate_set: CandidateSet, ids: list[int]) -> list[Item]:
    found = members_by_id(candidate_set, ids)
    if not ids or len(found) != len(set(ids)):
        raise InputError("Choose one or more members of this set.")
    return [found[pk] for pk in dict.fromkeys(ids)]


def _judgment(project: Project, assignment: Assignment, reply: Reply, question: Question) -> Judgment:
    if reply.answer not in REPLIES:
        raise InputError(f"The answer must be one of: {', '.join(REPLIES)}.")
    labelled = reply.answer in Label.values
    return Judgment(
        project=project,
        user=assignment.user,
        key=reply.key or new_key(),
        candidate_set=assignment.candidate_set,
        answer=Answer.NO if labelled else reply.answer,
        label=reply.answer if labelled else "",
        comment=reply.comment,
        how=Judgment.How.GROUP if len(reply.items) > 1 else Judgment.How.SINGLE,
        why=question.why,
        sampling_probability=question.sampling_probability,
        blind=question.blind,
        with_context=question.with_context,
        model=question.model,
    )


def _scores(question: Question) -> dict[int, float]:
    return {pk: score for pk, score in zip(question.items, question.scores, strict=True) if score is not None}


def answer_question(project: Project, assignment: Assignment, reply: Reply) -> Judgment:
    """Record an answer on a member or on a group of variants. A correction concerns the first member alone."""
    candidate_set = assignment.candidate_set
    items = _members(candidate_set, reply.items)
    question = shown(assignment, reply.items) or question_on(own_standing(project, assignment), reply.items)
    judgment = _judgment(project, assignment, reply, question)
    answers = {item.pk: judgment.answer for item in items}
    if candidate_set.seed_id in answers and reply.answer not in (Answer.YES, Label.CORRECTED):
        raise InputError("The seed stands for the concept. To reject it, pick another seed or discard the set.")
    if reply.answer not in (Label.CORRECTED, Label.OTHER_CONCEPT):
        return record(judgment, answers, _scores(question))
    with transaction.atomic():
        lock_set(candidate_set)
        if earlier := already_recorded(project, assignment.user, judgment.key):
            return earlier
        if reply.answer == Label.CORRECTED:
            judgment.corrected_source, judgment.corrected_target = (
                checked_term(reply.source),
                checked_term(reply.target),
            )
            judgment.how, judgment.answer = Judgment.How.SINGLE, Answer.YES
            corrected = add_member(project, candidate_set, reply.source, reply.target)
            answers = {items[0].pk: Answer.NO, corrected.pk: Answer.YES}
        record(judgment, answers, _scores(question))
        if reply.answer == Label.OTHER_CONCEPT:
            set_for_pair(project, items[0].source.text, items[0].target.text, origin=CandidateSet.Origin.QUEUED)
    return judgment


def answer_in_bulk(project: Project, assignment: Assignment, reply: Reply) -> Judgment:
    """One decision on many members. A reviewer sees the verdicts, so theirs overrules what others have said."""
    candidate_set, user = assignment.candidate_set, assignment.user
    if reply.answer not in (Answer.YES, Answer.NO, Answer.UNSURE):
        raise InputError("The answer must be yes, no or unsure.")
    ids = [item.pk for item in _members(candidate_set, reply.items) if item.pk != candidate_set.seed_id]
    if not ids:
        raise InputError("Choose one or more members other than the seed.")
    question = question_on(own_standing(project, assignment), ids)
    judgment = _judgment(project, assignment, reply, question)
    judgment.how, judgment.with_context = Judgment.How.BULK, False
    role = project.role_of(user)
    if role and role.includes(Role.REVIEWER):
        judgment.blind = False
        overrules = CurrentAnswer.objects.filter(item__in=ids).exclude(user=user).exists()
        judgment.is_ruling = overrules or ReviewPolicy.of(project).rule == ReviewPolicy.Rule.REVIEWER
    return record(judgment, dict.fromkeys(ids, reply.answer), _scores(question))


@transaction.atomic
def add_synonym(project: Project, assignment: Assignment, source: str, target: str, *, key: str = "") -> Judgment:
    """Add a pair that the walk missed, with the person's yes."""
    candidate_set = assignment.candidate_set
    lock_set(candidate_set)
    item = add_member(project, candidate_set, source, target)
    if item.pk == candidate_set.seed_id:
        raise InputError("That pair is the seed itself. Change one of its terms, or both.")
    judgment = Judgment(
        project=project, user=assignment.user, key=key or new_key(), candidate_set=candidate_set, answer=Answer.YES
    )
    return record(judgment, {item.pk: Answer.YES})


@transaction.atomic
def undo_answer(project: Project, judgment: Judgment) -> None:
    """Withdraw an answer, any pair typed with it, and the seed that it queued if nobody has decided on that yet."""
    undo(judgment)
    if (
        judgment.candidate_set
        and withdrawn(judgment.candidate_set).filter(pk__in=judgment.rows.values("item")).exists()
    ):
        note_change(judgment.candidate_set)
    if judgment.label == Label.OTHER_CONCEPT:
        item = judgment.rows.earliest("pk").item
        queued = sets_seeded_by(project, item.source.text, item.target.text).filter(origin=CandidateSet.Origin.QUEUED)
        queued.filter(decisions=None, judgments=None).delete()
