"""Seeing to it that every source term of the term base has been looked up in every memory."""

from curation.translations.grid import Grid
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, Project
from mlcore.progress import Progress

JOB_KIND = "search-translations"
SEARCHED_AT_ONCE = 400
"""More terms than this, all languages together, are left to a worker."""


def search_when_due(grid: Grid) -> Job | None:
    """Returns the job that is searching, or the one that failed to: that waits for a Retry."""
    project, waiting = grid.project, sum(map(len, grid.unsearched().values()))
    if waiting <= SEARCHED_AT_ONCE:
        if waiting:
            grid.search()
        return None
    last = project.jobs.filter(kind=JOB_KIND).order_by("-pk").first()
    arguments = {"builds": [pair.current_build_id for pair in project.active_pairs]}
    if last and last.state != Job.State.DONE and (not last.finished or last.arguments == arguments):
        return last
    return enqueue(project, JOB_KIND, arguments)


def run_search(job: Job, progress: Progress) -> None:
    project: Project = job.project
    Grid(project, None, project.targets).search(progress)
    project.jobs.filter(kind=JOB_KIND, pk__lt=job.pk).exclude(pk__in=Job.objects.unfinished()).delete()
