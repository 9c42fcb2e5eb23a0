"""The items that wait for a reviewer, and a reviewer's rulings."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from curation.judgments.cases import answers_on
from curation.judgments.ledger import Ledger
from curation.judgments.recording import append, prepare_rows, record
from curation.judgments.rulings import refuse_if_set_aside
from curation.judgments.standing import DECIDED, REMARKS, remarks_of
from curation.models import CandidateSet, CurrentAnswer, Item, Judgment, Referral
from lexicon.data.concordances import lines_for
from lexicon.models import Project, User
from mlcore.errors import InputError


def referrals(project: Project) -> QuerySet[Referral]:
    closed = project.sets.exclude(state=CandidateSet.State.ACTIVE)
    return project.referrals.filter(Q(item__candidate_set=None) | ~Q(item__candidate_set__in=closed))


def _awaiting(project: Project) -> QuerySet[Referral]:
    return referrals(project).exclude(reason=Referral.Reason.SHORT)


def waiting_count(project: Project, user: User) -> int:
    """The items that wait for this reviewer's ruling. None does for someone whose rulings would not count."""
    return 0 if project.set_aside.filter(user=user).exists() else _awaiting(project).count()


def referral_counts(project: Project) -> dict[str, int]:
    return dict(referrals(project).values_list("reason").annotate(Count("pk")))


def asked_together(item: Item) -> list[Item]:
    """The item, then the variants that everyone answered in the same breath, which one ruling can settle too."""
    given = set(item.answers.values_list("judgment", flat=True))
    if not given or item.answers.exclude(judgment__how=Judgment.How.GROUP).exists():
        return [item]
    others = Item.objects.filter(answers__judgment=min(given), referral__isnull=False).exclude(pk=item.pk)
    variants = others.with_terms().prefetch_related("answers").order_by("pk")
    return [item, *(each for each in variants if {answer.judgment_id for answer in each.answers.all()} == given)]


def _owner(items: Sequence[Item]) -> CandidateSet | None:
    if len({item.candidate_set_id for item in items}) != 1:
        raise InputError("Choose one or more items, all from one set.")
    owner = items[0].candidate_set
    if owner and any(item.pk == owner.seed_id for item in items):
        raise InputError("The seed stands for the concept. To reject it, pick another seed or discard the set.")
    return owner.for_judging() if owner else None


def rule(judgment: Judgment, items: Sequence[Item]) -> Judgment:
    """Record a reviewer's unsaved judgment as the last word on a word pair, or on members of one set."""
    if judgment.answer not in DECIDED:
        raise InputError("A ruling says yes or no. To leave the item open, skip it.")
    refuse_if_set_aside(judgment.project, judgment.user)
    judgment.candidate_set, judgment.is_ruling = _owner(items), True
    judgment.how = Judgment.How.GROUP if len(items) > 1 else Judgment.How.SINGLE
    judgment.with_context = bool(lines_for(items[0].pair, items[0].source.text, items[0].target.text, 1))
    return record(judgment, {item.pk: judgment.answer for item in items})


def unanimous(answers: Sequence[CurrentAnswer]) -> tuple[Any, ...] | None:
    """The answer and remarks, if everyone gave the same yes or no."""
    given = {(answer.answer, *remarks_of(answer.judgment)) for answer in answers}
    return given.pop() if len(given) == 1 and answers[0].answer in DECIDED else None


@transaction.atomic
def confirm(project: Project, reviewer: User, items: Sequence[Item]) -> int:
    """Rule as everyone answered, wherever they still agree and the item is still open. Returns how many."""
    refuse_if_set_aside(project, reviewer)
    owner = _owner(items)
    Ledger(project, owner).lock([item.pk for item in items])
    still_open = Item.objects.filter(pk__in=[item.pk for item in items], referral__isnull=False)
    alike = defaultdict(list)
    for item_id, answers in answers_on(project, still_open).items():
        if agreed := unanimous(answers):
            # A judgment on word pairs covers just one.
            alike[agreed, None if owner else item_id].append(item_id)
    entries = []
    for ((answer, *remarks), _), ids in alike.items():
        judgment = Judgment(project=project, user=reviewer, candidate_set=owner, answer=answer, is_ruling=True)
        vars(judgment).update(zip(REMARKS, remarks, strict=True), how=Judgment.How.BULK)
        entries.append((judgment, prepare_rows(judgment, dict.fromkeys(ids, answer))))
    for judgment, _ in entries:
        judgment.created_at = entries[-1][0].created_at  # so that one undo takes them all back
    append(project, entries)
    return sum(map(len, alike.values()))
