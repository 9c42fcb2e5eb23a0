"""What a project's data needs from its admin, in words for the home page and the Data screen."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from django.db.models import F
from django.urls import reverse

from lexicon.data.builds import BUILT_FROM, TERM_SOURCES, inputs_from
from lexicon.formats.language_codes import language_names
from lexicon.models import Job, LanguagePair, Project, Reading, Resource
from mlcore.errors import InputError

BUILDING = ("build", "rebuild")


@dataclass(frozen=True)
class DataStatus:
    project: Project
    text: str
    button: str
    page: str = "data"
    arguments: tuple[int, ...] = ()
    is_fault: bool = False

    @property
    def url(self) -> str:
        return reverse(self.page, args=[self.project.slug, *self.arguments])


@dataclass(frozen=True)
class BuildState:
    """Where one language's build stands."""

    pair: LanguagePair
    resources: list[tuple[int, str]]
    """The id and kind of each that a build would take."""
    jobs: list[Job]
    """Its builds, in the order of their ends, with the unfinished ones last."""

    @property
    def can_build(self) -> bool:
        return any(kind in TERM_SOURCES for _, kind in self.resources)

    @cached_property
    def is_due(self) -> bool:
        build, inputs = self.pair.current_build, inputs_from(self.pair, [pk for pk, _ in self.resources])
        return self.can_build and (not build or build.inputs != inputs)

    @property
    def building(self) -> Job | None:
        """The build that is running, or else one that waits."""
        unfinished = (job for job in self.jobs if not job.finished)
        return max(unfinished, key=lambda job: job.state == Job.State.RUNNING, default=None)

    @cached_property
    def is_incomplete(self) -> bool:
        """A build is put to use before what follows from it is made, so its job can stop between the two."""
        if not (made := self.pair.current_build and self.pair.current_build.finished_at):
            return False
        return not any(job.state == Job.State.DONE and job.finished_at and job.finished_at >= made for job in self.jobs)

    @property
    def stopped(self) -> Job | None:
        """The last build, if it failed or was cancelled and is still wanted."""
        last = self.jobs[-1] if self.jobs and self.is_due else None
        return last if last and last.finished and last.state != Job.State.DONE else None

    @property
    def needs_building(self) -> bool:
        return self.can_build and (self.is_due or self.is_incomplete)


def build_states(project: Project) -> list[BuildState]:
    """For every language, in two queries."""
    readings = Reading.objects.ready(*BUILT_FROM).filter(pair__project=project)
    resources = list(readings.values_list("pair", "resource", "resource__kind"))
    jobs = list(project.jobs.filter(kind="build").defer("result").order_by(F("finished_at").asc(nulls_last=True)))
    return [
        BuildState(
            pair,
            [(pk, kind) for owner, pk, kind in resources if owner == pair.pk],
            [job for job in jobs if job.pair_id == pair.pk],
        )
        for pair in project.active_pairs
    ]


def listed_jobs(jobs: Iterable[Job], states: list[BuildState]) -> list[Job]:
    """Sixty builds would fill a page, so with several languages each shows in its own row instead."""
    return [job for job in jobs if job.kind != "build" or len(states) == 1]


def pairs_to_build(project: Project, named: Sequence[str] = ()) -> list[LanguagePair]:
    """Those named, or the only one, or else those whose data changed."""
    if named or len(project.targets) == 1:
        return [project.pair(target) for target in dict.fromkeys(named)] or project.active_pairs
    states = build_states(project)
    if not any(state.can_build for state in states):
        raise InputError(f"“{project}” has nothing to build from. Import a corpus, documents or a phrase table first.")
    return [state.pair for state in states if state.needs_building]


def data_status(project: Project, states: list[BuildState]) -> DataStatus | None:
    """None while the data is being prepared, and when nothing needs doing."""
    if project.jobs.unfinished().filter(kind__in=["import", *BUILDING]).exists():
        return None
    staged = list(project.resources.filter(state=Resource.State.STAGED).select_related("job").order_by("pk"))
    statuses = [*(_staged_status(project, resource) for resource in staged), _build_status(project, states)]
    return max(filter(None, statuses), key=lambda status: status.is_fault, default=None)


def _ending(job: Job) -> str:
    return "failed" if job.state == Job.State.FAILED else "was cancelled"


def _staged_status(project: Project, resource: Resource) -> DataStatus:
    job = resource.job
    text = f"The import of {resource} {_ending(job)}." if job else f"{resource} waits to be imported or discarded."
    return DataStatus(project, text, "Check and import", "resource", (resource.pk,), is_fault=bool(job))


def _build_status(project: Project, states: list[BuildState]) -> DataStatus | None:
    def of(some: list[BuildState]) -> str:
        return f" of {language_names(state.pair.target for state in some)}" if len(states) > 1 else ""

    if incomplete := [state for state in states if state.is_incomplete]:
        text = f"The build{of(incomplete)} in use is incomplete: it was stopped before its proposals were ready."
        return DataStatus(project, text, "Build again", is_fault=True)
    for state in states:
        if job := state.stopped:
            rest = "The one before it is still in use." if state.pair.current_build else "There are no terms yet."
            if any(other.pair.current_build for other in states if other is not state):
                rest = "The other languages are not affected."
            alike = [other for other in states if other.stopped and other.stopped.state == job.state]
            return DataStatus(
                project, f"The last build{of(alike)} {_ending(job)}. {rest}", "Build again", is_fault=True
            )
    due = [state for state in states if state.is_due]
    if changed := [state for state in due if state.pair.current_build]:
        text = f"The data or the settings have changed since the last build{of(changed)}."
        return DataStatus(project, text, "Build again")
    return DataStatus(project, f"The data{of(due)} is imported. A build finds its terms.", "Build") if due else None
