"""One person's way through a study."""

from typing import NamedTuple

from django.db.models import Exists, F, Func, OuterRef, Q, QuerySet, Subquery

from curation.judgments.ledger import Ledger
from curation.judgments.recording import prepare_rows, record_once, store_judgments
from curation.judgments.settling import settle
from curation.models import Draw, Judgment, Study, StudyAnswer
from lexicon.models import Project, User
from mlcore.errors import InputError

Context = Study.Context
STRIDE = 6181


class Step(NamedTuple):
    draw: Draw
    with_context: bool


def standing_answers() -> QuerySet[StudyAnswer]:
    return StudyAnswer.objects.filter(judgment__undone_by=None)


def _has_answered(user: User, **conditions: bool) -> Exists:
    return Exists(standing_answers().filter(draw=OuterRef("pk"), judgment__user=user, **conditions))


def waiting_draws(project: Project, user: User) -> QuerySet[Draw]:
    """What the project's open studies have left for this person."""
    others = standing_answers().filter(draw=OuterRef("pk")).exclude(judgment__user__in=project.set_aside.values("user"))
    judges = others.values(count=Func(F("judgment__user"), template="COUNT(DISTINCT %(expressions)s)"))
    draws = Draw.objects.filter(study__project=project, study__closed_at=None)
    draws = draws.filter(study__pair__target__in=project.languages_of(user)).alias(judges=Subquery(judges))
    has_place = Q(study__judges=None) | Q(judges__lt=F("study__judges"))
    half_done = (
        Q(study__context=Context.TWICE) & _has_answered(user) & ~_has_answered(user, judgment__with_context=True)
    )
    return draws.filter((~_has_answered(user) & has_place) | half_done)


def contexts_for(study: Study, draw: Draw, user: User) -> list[bool]:
    """Whether concordances are shown, for each time that the person is asked."""
    if study.context == Context.TWICE:
        return [False, True]
    # The list is in random order, so every other item is a random half.
    return [(draw.position + user.pk) % 2 == 0 if study.context == Context.HALF else study.context == Context.WITH]


def step_for(study: Study, draw: Draw, user: User) -> Step:
    contexts = contexts_for(study, draw, user)
    begun = len(contexts) > 1 and standing_answers().filter(draw=draw, judgment__user=user).exists()
    return Step(draw, contexts[begun])


def next_step(study: Study, user: User) -> tuple[Step | None, int]:
    """The next question, and how many items are left."""
    waiting = list(
        waiting_draws(study.project, user).filter(study=study).order_by("position").values_list("position", flat=True)
    )
    if not waiting:
        return None, 0
    # Where judges share the list out, each starts at another place, so that two are seldom on the same item.
    start = user.pk * STRIDE % 10_000 * study.draws.count() // 10_000 if study.judges else 0
    position = next((each for each in waiting if each >= start), waiting[0])
    draw = study.draws.select_related("item__source", "item__target", "item__candidate_set").get(position=position)
    return step_for(study, draw, user), len(waiting)


def answer_step(study: Study, step: Step, judgment: Judgment) -> Judgment:
    """Record an unsaved judgment. It counts toward the item's verdict too."""
    draw = step.draw
    if step.with_context not in contexts_for(study, draw, judgment.user):
        raise InputError("This study does not ask the item that way. Reload the page.")
    judgment.candidate_set = draw.item.candidate_set
    judgment.how, judgment.why, judgment.sampling_probability = (
        Judgment.How.STUDY,
        Judgment.Why.SAMPLED,
        draw.probability,
    )
    judgment.blind, judgment.with_context, judgment.model = True, step.with_context, study.model

    def write() -> None:
        if Study.objects.filter(pk=study.pk, closed_at__isnull=False).exists():
            raise InputError("The study has been closed, so that answer was not stored.")
        items = store_judgments([(judgment, prepare_rows(judgment, {draw.item_id: judgment.answer}))])
        StudyAnswer.objects.create(judgment=judgment, draw=draw)
        settle(study.project, items)

    return record_once(Ledger(study.project, judgment.candidate_set), judgment, [draw.item_id], write)
