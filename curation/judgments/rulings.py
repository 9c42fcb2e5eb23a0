"""Who may rule, and what a new answer means for the rulings that stand."""

from collections import defaultdict
from collections.abc import Mapping

from django.db.models import OuterRef, Q
from django.db.models.lookups import GreaterThan

from curation.judgments.counting import count_of
from curation.judgments.standing import DECIDED, remarks_of, ruling_among, surviving_items
from curation.models import CurrentAnswer, JudgedItem, Judgment
from lexicon.database.batches import batches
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


def _standing_rulings(judgment: Judgment, item_ids: list[int]) -> list[CurrentAnswer]:
    found: list[CurrentAnswer] = []
    for batch in batches(item_ids):
        is_merged = judgment.candidate_set and judgment.candidate_set.merged_into_id
        rulings = CurrentAnswer.objects.filter(item__in=surviving_items(batch) if is_merged else batch)
        found += rulings.filter(judgment__is_ruling=True, answer__in=DECIDED).select_related("judgment")
    return found


def meet_standing_rulings(judgment: Judgment, answers: Mapping[int, str]) -> None:
    """Before an answer is stored, under its lock. To change one's own ruling is to rule again."""
    if judgment.how in (Judgment.How.STUDY, Judgment.How.IMPORT):
        return
    project, seen, rulings = judgment.project, judgment.seen, _standing_rulings(judgment, list(answers))
    own = [ruling for ruling in rulings if ruling.user_id == judgment.user_id]
    if own and not judgment.is_ruling:
        if not is_reviewer(project, judgment.user):
            raise InputError(f"You ruled on “{own[0].item}” as a reviewer, and only a reviewer can change that.")
        judgment.is_ruling, judgment.blind = judgment.answer in DECIDED, False
        seen = seen or min(ruling.judgment.created_at for ruling in own)
    if not (judgment.is_ruling and seen and rulings):
        return
    ignored, by_item = set(project.set_aside.values_list("user", flat=True)), defaultdict(list)
    for ruling in rulings:
        if ruling.user_id not in ignored:
            by_item[ruling.item_id].append(ruling)
    for last in filter(None, map(ruling_among, by_item.values())):
        said = answers.get(last.item_id, judgment.answer), remarks_of(judgment)
        is_unseen = last.user_id != judgment.user_id and last.judgment.created_at > seen
        if is_unseen and said != (last.answer, remarks_of(last.judgment)):
            raise Overtaken(last)
