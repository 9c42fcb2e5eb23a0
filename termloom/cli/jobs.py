"""Running a job from the command line."""

from typing import Annotated, Any

import typer

from lexicon.data.builds import renew_build
from lexicon.jobs.liveness import worker_is_alive_or_starting
from lexicon.jobs.queue import dispatch
from lexicon.jobs.running import follow_job
from lexicon.models import Job, LanguagePair, Project
from lexicon.projects.lookup import find_project
from mlcore.errors import InputError
from termloom.cli.terminal import progress_bar, say

Queue = Annotated[bool, typer.Option("--queue", help="Hand the work to the running workers, and wait for it.")]


def run(job: Job, *, queue: bool = False) -> dict[str, Any]:
    if queue:
        if not worker_is_alive_or_starting():
            raise InputError("No worker is running, so the job waits. Start `termloom worker`, or leave out --queue.")
        dispatch(job)
    with progress_bar() as progress:
        return follow_job(job, progress, run_here=not queue).result


def find_built_pair(slug: str, target: str) -> LanguagePair:
    """For a command that reads the build: one that another version of Termloom made is first made again."""
    if job := renew_build(find_project(slug).pair(target), even_if_cancelled=True):
        say("The build was made by another version of Termloom, so it is made again. No judgment or set changes.")
        try:
            run(job)
        except InputError as error:
            say(f"That failed, so the old build stays in use. {error}")
    return find_project(slug).pair(target)


def find_renewed_project(slug: str, target: str = "") -> Project:
    """As `find_built_pair`, for a command that reads the builds of all languages unless one is named."""
    for code in [target] if target else find_project(slug).targets:
        project = find_built_pair(slug, code).project
    return project
