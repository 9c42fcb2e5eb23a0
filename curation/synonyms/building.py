"""The build job: a new build, then the sets that follow from it.

The terms can be seen as soon as the build is made. A proposed set is scored only when someone first needs it.
"""

from typing import Any

from django.db import transaction

from curation.judgments.locks import lock_set
from curation.judgments.places import reopen_work
from curation.judgments.publishing import publish
from curation.judgments.term_cases import recompute_term_keys
from curation.models import CandidateSet, Item, Verdict
from curation.synonyms.glossary_sets import propose_for_glossaries
from curation.synonyms.members import add_members, create_sets, drop_unwalked, walk_from
from curation.synonyms.scores import STAGE, rescore, stale_sets
from lexicon.data.builds import make_build, require_build
from lexicon.data.candidates import require_candidates
from lexicon.database.batches import batches
from lexicon.jobs.parts import run_parts
from lexicon.models import Job, LanguagePair
from lexicon.termbase.spellings import recompute_keys
from mlcore.progress import Progress, part_of
from mlcore.synonyms.seeds import Proposal, propose_seeds

State, Origin = CandidateSet.State, CandidateSet.Origin
RANKING, SETS_PER_PART = "build-ranking", 50
MEMBERS_PER_TRANSACTION = 1000


def _extend_sets(pair: LanguagePair, progress: Progress) -> None:
    """Sets that people chose gain what the new build finds, and lose nothing.

    An imported set is a fixed list, often fully judged, so it stays as it is.
    """
    chosen = pair.sets.active() | pair.sets.filter(state=State.PROPOSED).exclude(origin=Origin.PROPOSED)
    sets = list(chosen.exclude(origin=Origin.IMPORTED).with_seed())
    for done, candidate_set in enumerate(sets):
        progress("Updating the sets under review", done / len(sets))
        walked = walk_from(pair, candidate_set.seed_item.source.text)
        with transaction.atomic():
            lock_set(candidate_set)
            before = candidate_set.members.count()
            if len(add_members(pair.project, candidate_set, walked, walked=True)) > before:
                reopen_work(pair.project, [candidate_set])
            publish(pair.project, candidate_set)


def _renew_proposals(pair: LanguagePair, progress: Progress) -> int:
    """Returns how many there are. One that is made again keeps its id, so that a decision in flight finds it."""
    open_proposals = pair.sets.filter(state=State.PROPOSED, origin=Origin.PROPOSED)
    keys = ("source__key", "target__key")
    covered = set(pair.items.filter(verdict=Verdict.YES, candidate_set__isnull=False).values_list(*keys))
    covered |= set(Item.objects.filter(seeded__in=pair.sets.exclude(pk__in=open_proposals)).values_list(*keys))
    earlier = {candidate_set.seed_item.pair_key: candidate_set for candidate_set in open_proposals.with_seed()}
    build, count = require_candidates(pair).build, 0
    new: list[Proposal] = []
    for count, proposal in enumerate(propose_seeds(build, covered), 1):
        progress("Proposing seeds", count / build.settings.max_proposals)
        existing = earlier.pop(pair.pair_key(proposal.seed.source, proposal.seed.target), None)
        if not existing:
            new.append(proposal)
            if sum(len(each.members) for each in new) >= MEMBERS_PER_TRANSACTION:
                create_sets(pair, new, origin=Origin.PROPOSED)
                new.clear()
            continue
        with transaction.atomic():
            lock_set(existing)
            if open_proposals.filter(pk=existing.pk).update(usefulness=proposal.usefulness):
                add_members(pair.project, existing, proposal.members, walked=True)
                drop_unwalked(existing)
    create_sets(pair, new, origin=Origin.PROPOSED)
    for withdrawn in earlier.values():
        with transaction.atomic():
            lock_set(withdrawn)
            open_proposals.filter(pk=withdrawn.pk, decisions=None, judgments=None).delete()
    return count


def _rank_members(job: Job, progress: Progress) -> None:
    stale = stale_sets(job.language_pair).values_list("pk", flat=True)
    parts = {f"sets-{ids[0]}": {"sets": ids} for ids in batches(stale, SETS_PER_PART)}
    finished = job.parts.filter(state=Job.State.DONE)
    run_parts(job, RANKING, parts, lambda: progress(STAGE, finished.count() / max(1, job.parts.count())))
    # A set may have changed after a part had ranked it.
    rescore(job.language_pair, part_of(progress, 1, 1))


def run_build(job: Job, progress: Progress) -> dict[str, Any]:
    make_build(job, part_of(progress, 0, 0.85))
    recompute_keys(job.project)
    recompute_term_keys(job.project)
    _extend_sets(job.language_pair, part_of(progress, 0.85, 0.87))
    proposed = _renew_proposals(job.language_pair, part_of(progress, 0.87, 0.93))
    proposed += propose_for_glossaries(job.language_pair, part_of(progress, 0.93, 0.94))
    _rank_members(job, part_of(progress, 0.94, 1))
    return {**require_build(job.language_pair).summary, "proposals": proposed}
