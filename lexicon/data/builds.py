"""Making builds from shards that any worker can take, opening the current one, and clearing old ones away."""

import shutil
from collections.abc import Iterable
from datetime import timedelta
from itertools import islice
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from lexicon.data import seen_terms
from lexicon.jobs.parts import run_parts
from lexicon.jobs.queue import enqueue
from lexicon.models import Build, ConceptPair, Job, LanguagePair, Reading, Resource
from lexicon.termbase.spellings import recompute_keys
from mlcore import build as core
from mlcore.build.plan import FORMAT_VERSION
from mlcore.corpus.segments import read_segments
from mlcore.errors import InputError
from mlcore.progress import Progress, part_of, silent
from mlcore.terms import SourceTerms, TermCandidates, candidates_of
from mlcore.terms.storage import has_candidates

Kind = Resource.Kind
TERM_SOURCES = (Kind.CORPUS, Kind.DOCUMENTS, Kind.PHRASE_TABLE)
BUILT_FROM = (*TERM_SOURCES, Kind.DICTIONARY, Kind.GENERAL_CORPUS)
MAX_KNOWN_PAIRS = 200_000
MAX_GENERAL_SEGMENTS = 50_000

# Requests that began on the previous build get this long to finish.
RETIREMENT_DELAY = timedelta(minutes=5)

# One for each language pair: the disk space of a deleted build is not freed while a process still maps its files.
_opened: dict[int, core.Build] = {}
opened_candidates: dict[int, TermCandidates] = {}
opened_source_terms: dict[int, SourceTerms] = {}
"""By project."""


def open_build(pair: LanguagePair) -> core.Build | None:
    """The pair's current build, or None before the first. An outdated one serves while it is made again."""
    build = pair.current_build
    if not build:
        return None
    build.pair = pair
    opened = _opened.get(pair.pk)
    if not opened or opened.folder != build.folder or opened.is_outdated:
        renew_build(pair)
    if not opened or opened.folder != build.folder:
        close_build(pair)
        opened = _opened[pair.pk] = core.Build(build.folder)
    return opened


def renew_build(pair: LanguagePair, *, even_if_cancelled: bool = False) -> Job | None:
    """The job that is making an outdated build again, started if need be. One that failed waits for a retry."""
    build = pair.current_build
    if not build or not core.is_outdated(build.folder) or not can_be_made_again(build):
        return None
    arguments = {"build": build.pk, "format": FORMAT_VERSION}
    last = pair.jobs.filter(kind="rebuild", arguments=arguments).order_by("pk").last()
    if last and not (even_if_cancelled and last.state == Job.State.CANCELLED):
        return None if last.finished else last
    is_being_replaced = pair.jobs.filter(kind="build", state=Job.State.RUNNING).exists()
    return None if is_being_replaced else enqueue(pair, "rebuild", arguments)


def close_build(pair: LanguagePair) -> None:
    """Let go of its mapped files, which Windows cannot delete while they are open."""
    _opened.pop(pair.pk, None)
    opened_candidates.pop(pair.pk, None)
    opened_source_terms.pop(pair.project_id, None)


def close_builds() -> None:
    _opened.clear()
    opened_candidates.clear()
    opened_source_terms.clear()


def require_build(pair: LanguagePair) -> core.Build:
    build = open_build(pair)
    if not build:
        raise InputError(f"“{pair}” has not been built yet. Import a corpus or a phrase table, then build.")
    return build


def can_build(pair: LanguagePair) -> bool:
    return pair.readings.ready(*TERM_SOURCES).exists()


def inputs_from(pair: LanguagePair, resources: Iterable[int]) -> dict[str, Any]:
    return {"resources": list(resources), "settings": pair.project.build_settings}


def _inputs(pair: LanguagePair) -> dict[str, Any]:
    return inputs_from(pair, pair.readings.ready(*BUILT_FROM).values_list("resource", flat=True))


def build_is_due(pair: LanguagePair) -> bool:
    """Whether the resources or settings differ from those of the current build."""
    return can_build(pair) and (not pair.current_build or pair.current_build.inputs != _inputs(pair))


def _known_pairs(pair: LanguagePair) -> list[tuple[str, str]]:
    """The term base holds both the glossary's pairs and those that people confirmed."""
    texts = (
        ConceptPair.objects.live(pair.project)
        .filter(target__language=pair.target)
        .order_by("pk")
        .values_list("source__text", "target__text")
    )
    return list(texts[:MAX_KNOWN_PAIRS])


def make_candidates(pair: LanguagePair, build: core.Build, progress: Progress = silent) -> TermCandidates:
    """A build's term candidates, made with what else the project knows unless it has them already."""
    if has_candidates(build):
        return candidates_of(build)
    corpora = pair.readings.ready(Kind.GENERAL_CORPUS)
    segments = ((segment.source, segment.target) for corpus in corpora for segment in read_segments(corpus.table))
    general = list(islice(segments, MAX_GENERAL_SEGMENTS))
    return candidates_of(build, general=general, known=_known_pairs(pair), progress=progress)


def _plan(build: Build) -> core.BuildPlan:
    pair = build.pair

    def readings(*kinds: str) -> Iterable[Reading]:
        return pair.readings.ready(*kinds).filter(resource__in=build.inputs["resources"])

    return core.BuildPlan(
        source=pair.source,
        target=pair.target,
        settings=core.BuildSettings.from_dict(build.inputs["settings"]),
        corpora=[core.CorpusInput(r.resource_id, r.table) for r in readings(Kind.CORPUS, Kind.DOCUMENTS)],
        phrase_tables=[
            core.TableInput(r.table, r.resource.options.get("reverse", False), r.resource_id)
            for r in readings(Kind.PHRASE_TABLE)
        ],
        dictionaries=[r.table for r in readings(Kind.DICTIONARY)],
        known_pairs=_known_pairs(pair),
    )


def _prepared(build: Build) -> Build:
    build.folder.parent.mkdir(parents=True, exist_ok=True)
    core.prepare_build(build.folder, _plan(build))
    return build


def _start_or_resume(pair: LanguagePair, inputs: dict[str, Any]) -> Build:
    """An unfinished build of the same inputs is carried on, so that no finished shard is done again."""
    begun = (build for build in pair.builds.filter(finished_at=None) if build.inputs == inputs)
    resumable = (build for build in begun if build.folder.exists() and not core.is_outdated(build.folder))
    build = _prepared(next(resumable, Build(pair=pair, inputs=inputs)))
    if not build.pk:
        build.save()
    return build


def _run_shards(job: Job, build: Build, progress: Progress) -> TermCandidates:
    sharing = part_of(progress, 0, 0.85)
    while shards := core.pending_shards(build.folder):
        parts = {shard: {"build": build.pk, "shard": shard} for shard in shards}
        run_parts(job, "build-shard", parts, lambda: sharing(*core.build_progress(build.folder)))
    candidates = make_candidates(build.pair, core.Build(build.folder), part_of(progress, 0.85, 1))
    progress("Finishing the build", 1)
    return candidates


def _remember_terms(build: Build, candidates: TermCandidates) -> None:
    pair, delivery = build.pair, seen_terms.delivery_of(build)
    if pair.current_build and not seen_terms.is_remembered(pair):  # it was made by an earlier release
        try:
            seen_terms.remember(pair, make_candidates(pair, core.Build(pair.current_build.folder)).hashes)
        except InputError:
            delivery = seen_terms.FROM_THE_START
    seen_terms.remember(pair, candidates.hashes, delivery)


def make_build(job: Job, progress: Progress) -> None:
    """Build from the project's resources and make the result current. A failure leaves the last build serving."""
    pair = job.language_pair
    if not can_build(pair):
        raise InputError(f"“{pair}” has nothing to build from. Import a corpus, documents or a phrase table first.")
    build = _start_or_resume(pair, _inputs(pair))
    _remember_terms(build, _run_shards(job, build, progress))
    build.summary, build.finished_at = core.Build(build.folder).summary, timezone.now()
    pair.current_build = build
    with transaction.atomic():
        build.save()
        pair.save(update_fields=["current_build"])


def can_be_made_again(build: Build) -> bool:
    """Not once a resource that it was made from has been removed."""
    wanted = build.inputs["resources"]
    return build.pair.project.resources.ready().filter(pk__in=wanted).count() == len(wanted)


def run_rebuild(job: Job, progress: Progress) -> None:
    """Make a build's files again from what it was made from. Unlike a new build, this changes no set."""
    pair, pk = job.language_pair, job.arguments["build"]
    if pair.current_build_id not in (None, pk):
        return
    build = pair.builds.filter(pk=pk).first()
    if not build or not can_be_made_again(build):
        raise InputError(f"The data of “{pair}” has changed since its last build. Start a new build.")
    # Outdated files are in use, so their successors get a folder of their own.
    made = _start_or_resume(pair, build.inputs) if core.is_outdated(build.folder) else _prepared(build)
    seen_terms.remember(pair, _run_shards(job, made, progress).hashes)
    recompute_keys(job.project)
    summary = core.Build(made.folder).summary
    with transaction.atomic():
        pair.builds.filter(pk=made.pk, finished_at=None).update(summary=summary, finished_at=build.finished_at)
        job.project.pairs.filter(Q(current_build=None) | Q(current_build=build), pk=pair.pk).update(current_build=made)


def run_build_shard(job: Job, progress: Progress) -> None:
    core.run_shard(job.language_pair.builds.get(pk=job.arguments["build"]).folder, job.arguments["shard"], progress)


def clear_old_builds() -> None:
    """Once the current build has served for a while, delete all others but unfinished ones begun after it."""
    lately = timezone.now() - RETIREMENT_DELAY
    building = Job.objects.unfinished().filter(kind__in=["build", "rebuild"])
    unsettled = building | Job.objects.filter(kind="rebuild", finished_at__gte=lately)
    for pair in LanguagePair.objects.filter(current_build__finished_at__lt=lately).exclude(jobs__in=unsettled):
        resumable = Q(finished_at=None, pk__gt=pair.current_build_id)
        for build in pair.builds.exclude(resumable | Q(pk=pair.current_build_id)):
            close_build(pair)
            shutil.rmtree(build.folder, ignore_errors=True)
            # Windows keeps a file that another process has mapped, and the row is the reminder to try again.
            if not build.folder.exists():
                build.delete()
