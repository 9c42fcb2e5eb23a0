"""Taking an answer back, from whatever screen it was given on."""

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet

from curation.judgments.locks import lock_items, lock_set
from curation.judgments.places import claim_word_pair, recall
from curation.judgments.placing import move_seed
from curation.judgments.recording import append
from curation.judgments.rulings import IMPLIED, is_reviewer
from curation.models import Answer, CandidateSet, Item, JudgedItem, Judgment, Study
from lexicon.models import Project, User
from mlcore.errors import InputError

How, Subject = Judgment.How, Judgment.Subject


def undoable(project: Project, user: User, subject: str = Subject.PAIRS) -> QuerySet[Judgment]:
    """The answers that a person gave here and has not withdrawn, newest first."""
    # Given `undone_by=None`, PostgreSQL expects almost no row, and reads all of the person's judgments to find one.
    stands = ~Exists(Judgment.objects.filter(undoes=OuterRef("pk")))
    own = Judgment.objects.filter(stands, ~IMPLIED, project=project, user=user, subject=subject)
    return own.exclude(answer=Answer.UNDO).exclude(how=How.IMPORT, subject=Subject.PAIRS).order_by("-pk")


def last_undoable(project: Project, user: User, *, word_pairs: bool = False) -> Judgment | None:
    """The person's latest answer on members of sets, or on word pairs, that they can take back. Studies aside."""
    own = undoable(project, user).exclude(how=How.STUDY).filter(candidate_set__isnull=word_pairs)
    return (own if is_reviewer(project, user) else own.filter(is_ruling=False)).first()


def obstacle_to_undo(judgment: Judgment) -> str:
    """Why it cannot be withdrawn; empty if it can."""
    if judgment.answer == Answer.UNDO:
        return "An undo cannot be undone. Give the answer again."
    if judgment.is_ruling and not is_reviewer(judgment.project, judgment.user):
        return "That was a ruling, and only a reviewer can withdraw one."
    if judgment.is_ruling and Judgment.objects.filter(IMPLIED, pk=judgment.pk).exists():
        return "That ruling came with a merge or a new seed. Undo the merge, or rule on the pair."
    if judgment.how == How.STUDY and Study.objects.filter(draws__answers=judgment.pk, closed_at__isnull=False).exists():
        return "The study is closed, so its answers stay as they are."
    return ""


def withdrawal_of(judgment: Judgment) -> Judgment:
    """It needs no particular key: a judgment has one withdrawal at most."""
    return Judgment(
        project_id=judgment.project_id,
        user_id=judgment.user_id,
        candidate_set_id=judgment.candidate_set_id,
        subject=judgment.subject,
        answer=Answer.UNDO,
        undoes=judgment,
    )


def _given_together(judgment: Judgment) -> list[Judgment]:
    """Confirming many items with one key stores a ruling for each kind of answer, all at one moment."""
    if not (judgment.is_ruling and judgment.how == How.BULK):
        return [judgment]
    same_moment = {"project": judgment.project_id, "user": judgment.user_id, "created_at": judgment.created_at}
    return list(Judgment.objects.filter(**same_moment, how=How.BULK, candidate_set=judgment.candidate_set_id))


def _take_back_in_set(judgment: Judgment, candidate_set: CandidateSet, items: list[Item]) -> None:
    """What came with the answer: a new seed, or a queued seed on which nobody has decided yet."""
    project, shown = judgment.project, items[0]
    corrected_the_seed = judgment.label == Judgment.Label.CORRECTED and shown.pk == judgment.seed_id
    if corrected_the_seed and candidate_set.seed_id == items[-1].pk != shown.pk:
        move_seed(project, candidate_set, judgment.user, shown)
    if candidate_set.members.filter(rank=None, frequency=None, answers__user=judgment.user_id).exists():
        candidate_set.note_change()  # an earlier correction may stand again
    if judgment.label == Judgment.Label.OTHER_CONCEPT:
        queued = project.sets.seeded_by(project.pair_of(candidate_set), shown.source.text, shown.target.text)
        queued.filter(origin=CandidateSet.Origin.QUEUED, decisions=None, judgments=None).delete()


@transaction.atomic
def undo(judgment: Judgment) -> Judgment:
    """Withdraw a judgment by adding one that says so. The person's earlier answers stand again, or they are asked."""
    together, project, candidate_set = _given_together(judgment), judgment.project, judgment.candidate_set
    rows = list(JudgedItem.objects.filter(judgment__in=together).select_related("item").order_by("pk"))
    survivor = lock_set(candidate_set) if candidate_set else None
    if not survivor:
        lock_items([row.item_id for row in rows])
    withdrawals = {each.undoes_id: each for each in Judgment.objects.filter(undoes__in=together)}
    if judgment.pk in withdrawals:
        return withdrawals[judgment.pk]
    if obstacle := obstacle_to_undo(judgment):
        raise InputError(obstacle)
    entries = {each.pk: (withdrawal_of(each), list[JudgedItem]()) for each in together if each.pk not in withdrawals}
    for row in rows:
        if row.judgment_id in entries:
            withdrawal, own_rows = entries[row.judgment_id]
            withdrawal.seed_id = candidate_set.seed_id if candidate_set else None
            own_rows.append(JudgedItem(item_id=row.item_id, answer=Answer.UNDO))
    append(project, list(entries.values()))
    if candidate_set:
        _take_back_in_set(judgment, candidate_set, [row.item for row in rows])
    if not judgment.is_ruling and judgment.how != How.STUDY:
        if survivor:
            recall(project, survivor.assignments.filter(user=judgment.user_id))
        else:
            claim_word_pair(project.pair_of(rows[0].item), judgment.user, rows[0].item)
    return entries[judgment.pk][0]
