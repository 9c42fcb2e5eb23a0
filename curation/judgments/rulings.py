"""Who may rule, and what a new answer means for the rulings that stand."""

from collections.abc import Collection, Mapping, Sequence

from django.db.models import OuterRef, Q
from django.db.models.lookups import GreaterThan

from curation.judgments.cases import Case
from curation.judgments.counting import count_of
from curation.judgments.standing import DECIDED, remarks_of, ruling_among, standing_answers
from curation.models import CurrentAnswer, JudgedItem, Judgment
from lexicon.models import Project, Role, User
from mlcore.errors import InputError

_ROWS_ON_THE_SEED = JudgedItem.objects.filter(judgment=OuterRef("pk"), item=OuterRef("seed"))
# Counted because, given EXISTS, PostgreSQL first reads every judged item into a hash table.
IMPLIED = Q(is_ruling=True, label="") & Q(GreaterThan(count_of(_ROWS_ON_THE_SEED), 0))
"""The rulings that a merge or a new seed implies, which are about the seed of the time."""


class Overtaken(InputError):
    """A ruling was not stored, because it would overturn one that its reviewer has not seen."""

    def __init__(self, ruling: CurrentAnswer) -> None:
        super().__init__(
            f"{ruling.user} has meanwhile ruled “{ruling.answer}” on “{ruling.item}”, so your answer was not stored. "
            "To overrule that, rule again in Adjudication."
        )
        self.item_id = ruling.item_id


def is_reviewer(project: Project, user: User) -> bool:
    role = project.role_of(user)
    return bool(role and role.includes(Role.REVIEWER))


def refuse_if_set_aside(project: Project, reviewer: User) -> None:
    if project.set_aside.filter(user=reviewer).exists():
        raise InputError("Your judgments are set aside, so a ruling would not count. An admin can bring them back.")


def meet_standing_rulings(
    judgment: Judgment, answers: Mapping[int, str], cases: Sequence[Case], ignored: Collection[int]
) -> None:
    """Before an answer is stored, under its lock. To change one's own ruling is to rule again."""
    if not any(vote.is_ruling for case in cases for vote in case.votes.values()):
        return
    said = {case.item.pk: answers[pk] for case in cases for pk in case.twins.keys() & answers.keys()}
    standing, seen = standing_answers(cases), judgment.seen
    rulings = {pk: [each for each in standing[pk] if each.judgment.is_ruling and each.answer in DECIDED] for pk in said}
    own = [ruling for given in rulings.values() for ruling in given if ruling.user_id == judgment.user_id]
    if own and not judgment.is_ruling:
        if not is_reviewer(judgment.project, judgment.user):
            raise InputError(f"You ruled on “{own[0].item}” as a reviewer, and only a reviewer can change that.")
        judgment.is_ruling, judgment.blind = judgment.answer in DECIDED, False
        seen = seen or min(ruling.judgment.created_at for ruling in own)
    for pk, given in rulings.items():
        last = ruling_among([ruling for ruling in given if ruling.user_id not in ignored])
        if judgment.is_ruling and seen and last and last.user_id != judgment.user_id:
            differs = (said[pk], remarks_of(judgment)) != (last.answer, remarks_of(last.judgment))
            if differs and last.judgment.created_at > seen:
                raise Overtaken(last)
