from typing import Annotated

import typer

from lexicon.data.status import pairs_to_build
from lexicon.formats.language_codes import language_name, language_names
from lexicon.jobs.liveness import worker_is_alive_or_starting
from lexicon.jobs.queue import cancel_job, create_job, dispatch
from lexicon.projects.lookup import find_project
from mlcore.errors import InputError
from termloom.cli.jobs import Queue, run
from termloom.cli.terminal import Slug, say

app = typer.Typer()


@app.command()
def build(
    slug: Slug,
    queue: Queue = False,
    targets: Annotated[
        list[str] | None, typer.Option("--target", help="Build this language, even if its data has not changed.")
    ] = None,
) -> None:
    """For each language whose data changed: align if need be, build the term graph and find the terms."""
    project = find_project(slug)
    pairs = pairs_to_build(project, targets or ())
    if not pairs:
        say("Every language is built from its current data. To build one again, name it with --target.")
    jobs, failed = [create_job(pair, "build") for pair in pairs], []
    if queue and worker_is_alive_or_starting():
        for job in jobs[1:]:
            dispatch(job)  # so that idle workers take them while the first is followed
    try:
        for pair, job in zip(pairs, jobs, strict=True):
            name = f"{language_name(pair.target)}: " if len(project.targets) > 1 else ""
            try:
                result = run(job, queue=queue)
            except InputError as error:
                if len(jobs) == 1:
                    raise
                say(f"{name}{error}")
                failed.append(pair.target)
                continue
            say(
                f"{name}Built {result['term_pairs']:,} term pairs from {result['segments']:,} segments, "
                f"and proposed {result['proposals']:,} sets."
            )
            for note in result["notes"]:
                say(f"  {note}")
    except KeyboardInterrupt:
        for job in jobs if not queue else ():
            cancel_job(job)
        raise
    if failed:
        raise InputError(f"{language_names(failed)} could not be built.")
