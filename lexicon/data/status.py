"""What a project's data needs from its admin, in words for the home page and the Data screen."""

from dataclasses import dataclass

from django.urls import reverse

from lexicon.data.builds import build_is_due
from lexicon.models import Job, Project, Resource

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


def build_is_incomplete(project: Project) -> bool:
    """A build is put to use before what follows from it is made, so its job can stop between the two."""
    if not project.current_build:
        return False
    later = project.jobs.filter(kind="build", finished_at__gte=project.current_build.finished_at)
    return not later.filter(state=Job.State.DONE).exists()


def data_status(project: Project) -> DataStatus | None:
    """None while the data is being prepared, and when nothing needs doing."""
    if project.jobs.unfinished().filter(kind__in=["import", *BUILDING]).exists():
        return None
    staged = list(project.resources.filter(state=Resource.State.STAGED).select_related("job").order_by("pk"))
    statuses = [*(_staged_status(project, resource) for resource in staged), _build_status(project)]
    return max(filter(None, statuses), key=lambda status: status.is_fault, default=None)


def _ending(job: Job) -> str:
    return "failed" if job.state == Job.State.FAILED else "was cancelled"


def _staged_status(project: Project, resource: Resource) -> DataStatus:
    job = resource.job
    text = f"The import of {resource} {_ending(job)}." if job else f"{resource} waits to be imported or discarded."
    return DataStatus(project, text, "Check and import", "resource", (resource.pk,), is_fault=bool(job))


def _build_status(project: Project) -> DataStatus | None:
    if build_is_incomplete(project):
        text = "The build in use is incomplete: it was stopped before its proposals were ready."
        return DataStatus(project, text, "Build again", is_fault=True)
    if not build_is_due(project.pair()):
        return None
    last = project.jobs.filter(kind="build").order_by("-finished_at").first()
    if last and last.state != Job.State.DONE:
        rest = "The one before it is still in use." if project.current_build else "There are no terms yet."
        return DataStatus(project, f"The last build {_ending(last)}. {rest}", "Build again", is_fault=True)
    if project.current_build:
        return DataStatus(project, "The data or the settings have changed since the last build.", "Build again")
    return DataStatus(project, "The data is imported. A build finds its terms.", "Build")
