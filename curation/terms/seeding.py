"""A kept term is a seed. A job looks for its synonyms, and gives it a set only if there is something to ask."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, Q, QuerySet

from curation.judgments.locks import lock_project, lock_set
from curation.judgments.placing import set_state_and_seed
from curation.models import CandidateSet, CurrentAnswer, DecidedTerm, TermAnswer, TermItem
from curation.synonyms.members import add_members, create_set, walk_from, with_build_figures
from curation.synonyms.scores import is_worth_asking, rescore
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, Project
from mlcore.progress import Progress, part_of
from mlcore.records import Candidate

State = CandidateSet.State
JOB_KIND = "seed-kept-terms"
IS_KEPT = Q(standing__answer=TermAnswer.KEEP)


class Variation(NamedTuple):
    kept: int
    varied: int
    """Those with a set for Review."""
    unexamined: int


def _unexamined() -> QuerySet[TermItem]:
    return TermItem.objects.filter(IS_KEPT, examined_in__lt=F("project__pairs__current_build"))


def varied_terms(project: Project) -> QuerySet[TermItem]:
    return project.term_items.filter(IS_KEPT, candidate_set__state__in=[State.ACTIVE, State.MERGED])


def variation(project: Project) -> Variation:
    kept = project.term_items.filter(IS_KEPT).count()
    return Variation(kept, varied_terms(project).count(), _unexamined().filter(project=project).count())


def seed_when_due(project: Project) -> None:
    """After a failure, or a Cancel, it waits for a Retry or for another decision."""
    last = project.jobs.filter(kind=JOB_KIND).order_by("-pk").first()
    if last and last.state in (Job.State.FAILED, Job.State.CANCELLED):
        if not project.term_decisions.filter(created_at__gt=last.created_at).exists():
            return
    elif last and not last.finished:
        return
    if _unexamined().filter(project=project).exists():
        enqueue(project, JOB_KIND)


def seed_where_due() -> None:
    """A chore, since a job for every key pressed would take the processor from the person who is typing."""
    for project in Project.objects.filter(pk__in=_unexamined().values("project")):
        seed_when_due(project)


def sets_in_use(set_ids: Collection[int | None]) -> set[int]:
    """Those whose withdrawal would take people's answers out of the term base."""
    if not (ids := [pk for pk in set_ids if pk]):
        return set()
    answered = CurrentAnswer.objects.filter(item__candidate_set__in=ids).values("item__candidate_set")
    sets = CandidateSet.objects.filter(pk__in=ids).exclude(state=State.DISCARDED)
    return set(sets.filter(Q(pk__in=answered) | Q(state=State.MERGED) | ~Q(merged=None)).values_list("pk", flat=True))


def release_sets(project: Project, items: Sequence[TermItem]) -> list[TermItem]:
    """Withdraw the sets of terms that are no longer kept as they were. Returns those whose sets must stay."""
    if not items:
        return []
    sets = list(CandidateSet.objects.filter(pk__in=[item.candidate_set_id for item in items]).order_by("pk"))
    for candidate_set in sets:
        lock_set(candidate_set)
    in_use = sets_in_use([each.pk for each in sets])
    for candidate_set in sets:
        if candidate_set.state == State.ACTIVE and candidate_set.pk not in in_use:
            set_state_and_seed(project, candidate_set, State.DISCARDED, candidate_set.seed_item)
    return [item for item in items if item.candidate_set_id in in_use]


def _set_for(project: Project, item: TermItem, seed: Candidate, walked: list[Candidate]) -> CandidateSet:
    """A set with this seed is taken over, unless people have decided on it: then it stays as they left it."""
    candidate_set = project.sets.seeded_by(project.pair(), seed.source, seed.target).first()
    if candidate_set:
        lock_set(candidate_set)
        if candidate_set.state != State.PROPOSED and candidate_set.decisions.exists():
            return candidate_set
        add_members(project, candidate_set, walked, walked=True)
    else:
        candidate_set = create_set(project.pair(), seed, walked, origin=CandidateSet.Origin.TYPED)
    candidate_set.origin, candidate_set.usefulness = CandidateSet.Origin.TYPED, seed.frequency or 0
    candidate_set.concept_id = candidate_set.concept_id or item.concept_id
    candidate_set.save(update_fields=["origin", "usefulness", "concept"])
    set_state_and_seed(project, candidate_set, State.ACTIVE, candidate_set.seed_item)
    return candidate_set


def _examine(project: Project, item: TermItem, row: DecidedTerm) -> int | None:
    """Returns the set that it gave the term, if any. One that has a set already gains members with each build."""
    seed, walked = with_build_figures(project.pair(), row.source, row.target), []
    has_a_set = item.candidate_set and item.candidate_set.state == State.ACTIVE
    if not (has_a_set or row.untranslated):
        walked = walk_from(project.pair(), row.source)
    is_wanted = bool(walked) and is_worth_asking(project.pair(), seed, walked)
    with transaction.atomic():
        lock_project(project)
        still_kept = TermItem.objects.filter(pk=item.pk, standing=row)
        if not still_kept.update(examined_in=project.current_build_id or 0) or not is_wanted:
            return None
        candidate_set = _set_for(project, item, seed, walked)
        still_kept.update(candidate_set=candidate_set)
    return candidate_set.pk


def run_seeding(job: Job, progress: Progress) -> dict[str, Any]:
    project = job.project
    waiting = _unexamined().filter(project=project).select_related("standing", "candidate_set")
    items, made = list(waiting.order_by("standing")), []
    for done, item in enumerate(items):
        progress("Looking for other translations of the kept terms", 0.7 * done / len(items))
        if item.standing and (set_id := _examine(project, item, item.standing)):
            made.append(set_id)
    rescore(project.pair(), part_of(progress, 0.7, 1), made)
    # It runs every minute while people work, and would push all others off the list of recent jobs.
    project.jobs.filter(kind=JOB_KIND, state=Job.State.DONE, pk__lt=job.pk).delete()
    return {"examined": len(items), "sets": len(made)}
