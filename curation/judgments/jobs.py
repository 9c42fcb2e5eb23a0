"""Work that takes a moment in a small project and minutes in a large one."""

from typing import Any

from lexicon.jobs.queue import create_job, dispatch
from lexicon.jobs.running import run_job
from lexicon.models import Job, LanguagePair, Project, User


def run_or_queue(
    owner: Project | LanguagePair,
    kind: str,
    arguments: dict[str, Any],
    *,
    user: User | None,
    is_small: bool,
    subject: str = "",
) -> Job:
    """A small job is done at once, so that it needs no worker. A large one goes to the workers."""
    job = create_job(owner, kind, arguments, user=user, subject=subject)
    if not is_small:
        return dispatch(job)
    run_job(job.pk)
    job.refresh_from_db()
    return job


def has_fewer_judgments(project: Project, limit: int) -> bool:
    return project.judgments.all()[:limit].count() < limit
