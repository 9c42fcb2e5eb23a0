"""A person's answers on the members of a set."""

from curation.judgments.placing import move_seed
from curation.judgments.recording import record, record_once, store_answer
from curation.judgments.replies import PLAIN_REPLIES, REPLIES, Reply
from curation.judgments.rulings import is_reviewer
from curation.judgments.undoing import undo
from curation.models import Answer, Assignment, CandidateSet, CurrentAnswer, Item, Judgment, ReviewPolicy
from curation.synonyms.members import add_member, members_by_id, walk_from
from curation.synonyms.questions import Question, own_standing, question_on, shown
from curation.synonyms.seeds import set_for_pair
from lexicon.models import Project
from mlcore.errors import InputError

Label = Judgment.Label


def _members(candidate_set: CandidateSet, ids: list[int]) -> list[Item]:
    found = members_by_id(candidate_set, ids)
    if not ids or len(found) != len(set(ids)):
        raise InputError("Choose one or more members of this set.")
    return [found[pk] for pk in dict.fromkeys(ids)]


def _note_circumstances(judgment: Judgment, assignment: Assignment, question: Question) -> None:
    judgment.candidate_set, judgment.model = assignment.candidate_set, question.model
    judgment.why, judgment.sampling_probability = question.why, question.sampling_probability
    judgment.blind, judgment.with_context = question.blind, question.with_context


def _scores(question: Question) -> dict[int, float]:
    return {pk: score for pk, score in zip(question.items, question.scores, strict=True) if score is not None}


def _store_correction(judgment: Judgment, candidate_set: CandidateSet, item: Item, scores: dict[int, float]) -> None:
    """No to the pair as shown, and yes to the corrected one, which takes a corrected seed's place."""
    project, user, is_seed = judgment.project, judgment.user, item.pk == candidate_set.seed_id
    if is_seed:
        judgment.is_ruling = is_reviewer(project, user)
        others_worked = (candidate_set.decisions.exclude(user=user), candidate_set.judgments.exclude(user=user))
        if not judgment.is_ruling and any(rows.exists() for rows in others_worked):
            raise InputError("Others work with this seed, so only a reviewer can correct it. You can add a pair.")
        if candidate_set.merged_into_id:
            raise InputError(f"“{candidate_set}” has been merged into another set. Correct the pair there.")
    corrected = add_member(project, candidate_set, judgment.corrected_source, judgment.corrected_target)
    store_answer(judgment, {item.pk: Answer.NO, corrected.pk: Answer.YES}, scores)
    if is_seed and corrected != item:
        move_seed(project, candidate_set, user, corrected)


def answer_question(project: Project, assignment: Assignment, reply: Reply) -> Judgment:
    """Record an answer on a member or on a group of variants. A correction concerns the first member alone."""
    candidate_set = assignment.candidate_set
    items = _members(candidate_set, reply.items)
    judgment = reply.judgment(project, assignment.user, REPLIES)
    question = shown(assignment, reply.items) or question_on(own_standing(project, assignment), reply.items)
    _note_circumstances(judgment, assignment, question)
    first, is_correction = items[0], judgment.label == Label.CORRECTED
    judgment.how = Judgment.How.GROUP if len(items) > 1 and not is_correction else Judgment.How.SINGLE
    walked = (
        walk_from(project.pair_of(assignment.candidate_set), first.source.text)
        if judgment.label == Label.OTHER_CONCEPT
        else None
    )

    def write() -> None:
        if is_correction:
            _store_correction(judgment, candidate_set, first, _scores(question))
            return
        if candidate_set.seed_id in reply.items and judgment.answer != Answer.YES:
            raise InputError("The seed stands for the concept. To reject it, pick another seed or discard the set.")
        store_answer(judgment, {item.pk: judgment.answer for item in items}, _scores(question))
        if walked is not None:
            origin = CandidateSet.Origin.QUEUED
            set_for_pair(
                project.pair_of(assignment.candidate_set),
                first.source.text,
                first.target.text,
                origin=origin,
                walked=walked,
            )

    return record_once(judgment, reply.items, write)


def answer_in_bulk(project: Project, assignment: Assignment, reply: Reply) -> Judgment:
    """One decision on many members. A reviewer sees the verdicts, so theirs overrules what others have said."""
    candidate_set, user = assignment.candidate_set, assignment.user
    judgment = reply.judgment(project, user, PLAIN_REPLIES)
    ids = [item.pk for item in _members(candidate_set, reply.items) if item.pk != candidate_set.seed_id]
    if not ids:
        raise InputError("Choose one or more members other than the seed.")
    question = question_on(own_standing(project, assignment), ids)
    _note_circumstances(judgment, assignment, question)
    judgment.how, judgment.with_context = Judgment.How.BULK, False
    if is_reviewer(project, user):
        overrules = CurrentAnswer.objects.filter(item__in=ids).exclude(user=user).exists()
        decides = overrules or ReviewPolicy.of(project).rule == ReviewPolicy.Rule.REVIEWER
        judgment.blind, judgment.is_ruling = False, decides and judgment.answer != Answer.UNSURE
    return record(judgment, dict.fromkeys(ids, reply.answer), _scores(question))


def add_synonym(
    project: Project, assignment: Assignment, source: str, target: str, *, key: str = "", comment: str = ""
) -> Judgment:
    """Add a pair that the walk missed, with the person's yes."""
    judgment = Reply([], Answer.YES, key, comment).judgment(project, assignment.user)
    judgment.candidate_set = candidate_set = assignment.candidate_set

    def write() -> None:
        item = add_member(project, candidate_set, source, target)
        if item.pk == candidate_set.seed_id:
            raise InputError("That pair is the seed itself. Change one of its terms, or both.")
        store_answer(judgment, {item.pk: Answer.YES})

    return record_once(judgment, [], write)


def undo_answer(project: Project, judgment: Judgment) -> None:
    """`undo`, under its released name."""
    undo(judgment)
