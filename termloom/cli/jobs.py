"""Running a job from the command line."""

from typing import Annotated, Any

import typer

from lexicon.jobs.liveness import worker_is_alive_or_starting
from lexicon.jobs.queue import dispatch
from lexicon.jobs.running import follow_job
from lexicon.models import Job
from mlcore.errors import InputError
from termloom.cli.terminal import progress_bar

Queue = Annotated[bool, typer.Option("--queue", help="Hand the work to the running workers, and wait for it.")]


def run(job: Job, *, queue: bool = False) -> dict[str, Any]:
    if queue:
        if not worker_is_alive_or_starting():
            raise InputError("No worker is running, so the job waits. Start `termloom worker`, or leave out --queue.")
        dispatch(job)
    with progress_bar() as progress:
        return follow_job(job, progress, run_here=not queue).result
