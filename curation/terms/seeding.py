"""A kept pair is a seed. A job looks for its synonyms, and gives it a set only if there is something to ask."""

from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import F, QuerySet

from curation.judgments.locks import lock_project, lock_set
from curation.judgments.placing import set_state_and_seed
from curation.judgments.term_decisions import decisions
from curation.judgments.term_standing import source_text
from curation.judgments.term_states import kept_translations
from curation.models import CandidateSet, KeptTranslation
from curation.synonyms.members import add_members, create_set, walk_from, with_build_figures
from curation.synonyms.scores import is_worth_asking, rescore
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, LanguagePair, Project
from mlcore.progress import Progress, part_of
from mlcore.records import Candidate

State = CandidateSet.State
JOB_KIND = "seed-kept-terms"


class Variation(NamedTuple):
    kept: int
    varied: int
    """Those with a set for Review."""
    unexamined: int


def _unexamined(translations: QuerySet[KeptTranslation]) -> QuerySet[KeptTranslation]:
    return translations.filter(examined_in__lt=F("pair__current_build"), pair__retired_at=None)


def varied(*pairs: LanguagePair) -> QuerySet[KeptTranslation]:
    kept = kept_translations(pairs[0].project)
    return kept.filter(pair__in=pairs, candidate_set__state__in=[State.ACTIVE, State.MERGED])


def variation(*pairs: LanguagePair) -> Variation:
    kept = kept_translations(pairs[0].project).filter(pair__in=pairs)
    return Variation(kept.count(), varied(*pairs).count(), _unexamined(kept).count())


def seed_when_due(project: Project) -> None:
    """After a failure, or a Cancel, it waits for a Retry or for another decision."""
    last = project.jobs.filter(kind=JOB_KIND).order_by("-pk").first()
    if last and last.state in (Job.State.FAILED, Job.State.CANCELLED):
        if not decisions(project).filter(created_at__gt=last.created_at).exists():
            return
    elif last and not last.finished:
        return
    if _unexamined(kept_translations(project)).exists():
        enqueue(project, JOB_KIND)


def seed_where_due() -> None:
    """A chore, since a job for every key pressed would take the processor from the person who is typing."""
    for project in Project.objects.filter(pk__in=_unexamined(KeptTranslation.objects.all()).values("pair__project")):
        seed_when_due(project)


def _set_for(pair: LanguagePair, seed: Candidate, walked: list[Candidate]) -> CandidateSet:
    """A set with this seed is taken over, unless people have decided on it: then it stays as they left it."""
    candidate_set = pair.sets.seeded_by(pair, seed.source, seed.target).first()
    if candidate_set:
        lock_set(candidate_set)
        if candidate_set.state != State.PROPOSED and candidate_set.decisions.exists():
            return candidate_set
        add_members(pair.project, candidate_set, walked, walked=True)
    else:
        candidate_set = create_set(pair, seed, walked, origin=CandidateSet.Origin.TYPED)
    # With no concept of its own, it joins the one that has its seed.
    candidate_set.origin, candidate_set.concept = CandidateSet.Origin.TYPED, None
    candidate_set.usefulness = seed.frequency or 0
    candidate_set.save(update_fields=["origin", "usefulness", "concept"])
    set_state_and_seed(pair.project, candidate_set, State.ACTIVE, candidate_set.seed_item)
    return candidate_set


def _examine(pair: LanguagePair, kept: KeptTranslation) -> int | None:
    """Returns the set that it gave the pair, if any. One that has a set already gains members with each build."""
    source, walked = source_text(kept.item, kept.item.standing), []
    seed = with_build_figures(pair, source, kept.row.text)
    if not (kept.row.untranslated or (kept.candidate_set and kept.candidate_set.state == State.ACTIVE)):
        walked = walk_from(pair, source)
    is_wanted = bool(walked) and is_worth_asking(pair, seed, walked)
    with transaction.atomic():
        lock_project(pair.project)
        still_kept = kept_translations(pair.project).filter(pk=kept.pk)
        if not still_kept.update(examined_in=pair.current_build_id or 0) or not is_wanted:
            return None
        candidate_set = _set_for(pair, seed, walked)
        still_kept.update(candidate_set=candidate_set)
    return candidate_set.pk


def run_seeding(job: Job, progress: Progress) -> dict[str, Any]:
    project, examined, sets = job.project, 0, 0
    for place, pair in enumerate(pairs := project.active_pairs):
        waiting = _unexamined(kept_translations(project).filter(pair=pair)).order_by("row")
        translations, made = list(waiting.select_related("item__standing", "row", "candidate_set")), list[int]()
        step = part_of(progress, place / len(pairs), (place + 1) / len(pairs))
        for done, kept in enumerate(translations):
            step("Looking for other translations of the kept terms", 0.7 * done / len(translations))
            made += filter(None, [_examine(pair, kept)])
        if made:
            rescore(pair, part_of(step, 0.7, 1), made)
        examined, sets = examined + len(translations), sets + len(made)
    # It runs every minute while people work, and would push all others off the list of recent jobs.
    project.jobs.filter(kind=JOB_KIND, state=Job.State.DONE, pk__lt=job.pk).delete()
    return {"examined": examined, "sets": sets}
