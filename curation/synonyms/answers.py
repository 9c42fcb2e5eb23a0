"""A person's answers on the members of a set. Each takes the set's ledger, if the request goes on to use it."""

from curation.judgments.ledger import Ledger
from curation.judgments.locks import lock_project
from curation.judgments.losses import check_losses
from curation.judgments.placing import move_seed
from curation.judgments.recording import record_once, store_answer, store_once
from curation.judgments.replies import PLAIN_REPLIES, REPLIES, Reply
from curation.judgments.rulings import is_reviewer
from curation.models import Answer, Assignment, CandidateSet, Judgment, Verdict
from curation.synonyms.members import add_member, walk_from
from curation.synonyms.questions import Question, own_standing, question_on, shown
from curation.synonyms.scores import Member, members_among
from curation.synonyms.seeds import set_for_pair
from lexicon.models import Project
from mlcore.errors import InputError

Label = Judgment.Label


def _members(project: Project, candidate_set: CandidateSet, ids: list[int]) -> list[Member]:
    found = members_among(project, candidate_set, ids)
    if not ids or len(found) != len(set(ids)):
        raise InputError("Choose one or more members of this set.")
    return [found[pk] for pk in dict.fromkeys(ids)]


def _note_circumstances(judgment: Judgment, assignment: Assignment, question: Question) -> None:
    judgment.candidate_set, judgment.model = assignment.candidate_set, question.model
    judgment.why, judgment.sampling_probability = question.why, question.sampling_probability
    judgment.blind, judgment.with_context = question.blind, question.with_context


def _scores(question: Question) -> dict[int, float]:
    return {pk: score for pk, score in zip(question.items, question.scores, strict=True) if score is not None}


def _store_correction(
    ledger: Ledger, judgment: Judgment, candidate_set: CandidateSet, item_id: int, scores: dict[int, float]
) -> None:
    """No to the pair as shown, and yes to the corrected one, which takes a corrected seed's place."""
    project, user, is_seed = judgment.project, judgment.user, item_id == candidate_set.seed_id
    if is_seed:
        judgment.is_ruling = is_reviewer(project, user)
        others_worked = (candidate_set.decisions.exclude(user=user), candidate_set.judgments.exclude(user=user))
        if not judgment.is_ruling and any(rows.exists() for rows in others_worked):
            raise InputError("Others work with this seed, so only a reviewer can correct it. You can add a pair.")
        if candidate_set.merged_into_id:
            raise InputError(f"“{candidate_set}” has been merged into another set. Correct the pair there.")
    corrected = add_member(project, candidate_set, judgment.corrected_source, judgment.corrected_target)
    store_answer(ledger, judgment, {item_id: Answer.NO, corrected.pk: Answer.YES}, scores)
    if is_seed and corrected.pk != item_id:
        move_seed(project, candidate_set, user, corrected)


def answer_question(project: Project, assignment: Assignment, reply: Reply, ledger: Ledger | None = None) -> Judgment:
    """Record an answer on a member or on a group of variants. A correction concerns the first member alone."""
    candidate_set, book = assignment.candidate_set, ledger or Ledger(project, assignment.candidate_set)
    first, *others = _members(project, candidate_set, reply.items)
    judgment = reply.judgment(project, assignment.user, REPLIES)
    question = shown(assignment, reply.items) or question_on(own_standing(book, assignment), reply.items)
    _note_circumstances(judgment, assignment, question)
    judgment.how = Judgment.How.GROUP if others and judgment.label != Label.CORRECTED else Judgment.How.SINGLE

    def write() -> None:
        if judgment.label == Label.CORRECTED:
            _store_correction(book, judgment, candidate_set, first.pk, _scores(question))
        elif candidate_set.seed_id in reply.items and judgment.answer != Answer.YES:
            raise InputError("The seed stands for the concept. To reject it, pick another seed or discard the set.")
        else:
            store_answer(book, judgment, dict.fromkeys(reply.items, judgment.answer), _scores(question))

    if judgment.label != Label.OTHER_CONCEPT:
        return record_once(book, judgment, reply.items, write)
    pair = project.pair_of(candidate_set)
    walked = walk_from(pair, first.source)

    def write_and_queue() -> None:
        lock_project(project)
        book.lock()
        write()
        set_for_pair(pair, first.source, first.target, origin=CandidateSet.Origin.QUEUED, walked=walked)

    return store_once(judgment, write_and_queue)


def answer_in_bulk(
    project: Project, assignment: Assignment, reply: Reply, *, may_rule: bool = True, most_leaving: int | None = None
) -> Judgment:
    """One decision on many members. A reviewer who has the verdicts before them rules on each.

    If it takes back more confirmed pairs than `most_leaving`, it raises PairsWouldLeave.
    """
    candidate_set, user = assignment.candidate_set, assignment.user
    judgment, ledger = reply.judgment(project, user, PLAIN_REPLIES), Ledger(project, candidate_set)
    ids = [each.pk for each in _members(project, candidate_set, reply.items) if each.pk != candidate_set.seed_id]
    if not ids:
        raise InputError("Choose one or more members other than the seed.")
    question = question_on(own_standing(ledger, assignment), ids)
    _note_circumstances(judgment, assignment, question)
    judgment.how, judgment.with_context = Judgment.How.BULK, False
    sees_verdicts = may_rule and is_reviewer(project, user)
    if sees_verdicts:
        judgment.blind, judgment.is_ruling = False, judgment.answer != Answer.UNSURE and user.pk not in ledger.ignored

    def confirmed() -> set[int]:
        """As far as the person may know."""
        if sees_verdicts:
            return set(candidate_set.members.filter(verdict=Verdict.YES).values_list("pk", flat=True))
        return {pk for pk, answer in ledger.answers_of(user.pk).items() if answer == Answer.YES}

    def write() -> None:
        before = confirmed()
        store_answer(ledger, judgment, dict.fromkeys(ids, reply.answer), _scores(question))
        check_losses(len(before - confirmed()), most_leaving)

    return record_once(ledger, judgment, ids, write)


def add_synonym(
    project: Project, assignment: Assignment, source: str, target: str, *, key: str = "", comment: str = ""
) -> Judgment:
    """Add a pair that the walk missed, with the person's yes."""
    judgment = Reply([], Answer.YES, key, comment).judgment(project, assignment.user)
    judgment.candidate_set = candidate_set = assignment.candidate_set
    ledger = Ledger(project, candidate_set)

    def write() -> None:
        item = add_member(project, candidate_set, source, target)
        if item.pk == candidate_set.seed_id:
            raise InputError("That pair is the seed itself. Change one of its terms, or both.")
        store_answer(ledger, judgment, {item.pk: Answer.YES})

    return record_once(ledger, judgment, [], write)
