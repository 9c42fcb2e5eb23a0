"""Who holds a word pair, or one of a set's places. A set has a place for each judge that the policy wants."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import OuterRef, Q, QuerySet
from django.db.models.lookups import GreaterThanOrEqual
from django.utils import timezone

from curation.judgments.counting import count_of
from curation.judgments.overlap import judges_wanted_in_query
from curation.models import Assignment, CandidateSet, Item, ReviewPolicy, SetAside, WordPairClaim
from curation.models.work import ABANDONED_AFTER, UNANSWERED_FOR
from lexicon.models import LanguagePair, Project, Role, User

Stage = Assignment.Stage


def _set_aside(project: Project) -> QuerySet[SetAside, Any]:
    return SetAside.objects.filter(project=project).values("user")


def holding_a_place() -> Q:
    now = timezone.now()
    return (
        Q(finished_at__isnull=False)
        | Q(stage=Stage.BEGUN, touched_at__gt=now - ABANDONED_AFTER)
        | Q(stage=Stage.HANDED, touched_at__gt=now - UNANSWERED_FOR)
    )


def judges_at_work(project: Project) -> QuerySet[Assignment]:
    return Assignment.objects.filter(holding_a_place()).exclude(user__in=_set_aside(project))


def note_full_sets(project: Project, set_ids: Collection[int]) -> None:
    """Store whether enough people have finished each, so that the search for a free set need not pass it again."""
    finished = Assignment.objects.filter(candidate_set=OuterRef("pk"), finished_at__isnull=False)
    judges = count_of(finished.exclude(user__in=_set_aside(project)))
    is_full: GreaterThanOrEqual[int] = GreaterThanOrEqual(judges, judges_wanted_in_query(ReviewPolicy.of(project)))
    CandidateSet.objects.filter(pk__in=set_ids).update(is_full=is_full)


def _judges_of(project: Project, target: str) -> Q:
    members = project.memberships.exclude(role=Role.READER).values_list("user", "languages")
    return Q(user__is_superuser=True) | Q(user__in=[pk for pk, given in members if not given or target in given])


def recall(project: Project, assignments: QuerySet[Assignment]) -> None:
    """Call back those who had finished, since there may be more to ask. Whoever has left gives up the place."""
    done = assignments.filter(finished_at__isnull=False).exclude(user__in=_set_aside(project))
    for target in done.values_list("candidate_set__pair__target", flat=True).distinct():
        theirs = done.filter(candidate_set__pair__target=target)
        CandidateSet.objects.filter(pk__in=theirs.values("candidate_set")).update(is_full=False)
        theirs.filter(_judges_of(project, target)).update(finished_at=None, stage=Stage.BEGUN)
        theirs.update(finished_at=None, stage=Stage.OPENED)


def reopen_work(project: Project, sets: Iterable[CandidateSet]) -> None:
    recall(project, Assignment.objects.filter(candidate_set__in=sets))


def claim_word_pair(pair: LanguagePair, user: User, item: Item, position: int | None = None) -> None:
    """Keep a pair for this person. The search for their next one starts at `position` in the list, or at this pair."""
    WordPairClaim.objects.bulk_create(
        [WordPairClaim(pair=pair, user=user, item=item, position=position)],
        update_conflicts=True,
        unique_fields=["pair", "user"],
        update_fields=["item", "position", "claimed_at"],
    )
