"""Deleting a project. It is hidden in one step, and then cleared away, again and again until nothing is left."""

import shutil
import time
from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from lexicon.data.builds import close_build
from lexicon.jobs.turns import taking_turns
from lexicon.models import Job, Project
from lexicon.projects.dependents import delete_rows, rows_of, thin_out
from lexicon.projects.guard import begin_epoch, hold_alone
from mlcore.errors import InputError
from mlcore.languages.keys import caseless_key

# A cancelled job may write a few more files before it notices.
JOBS_STOP_WITHIN = timedelta(minutes=5)
SECONDS_IN_A_REQUEST = 3.0


def _as_typed(name: str) -> list[str]:
    return caseless_key(name).split()


def delete_project(project: Project, typed_name: str, *, seconds: float | None = SECONDS_IN_A_REQUEST) -> bool:
    """Delete it with its jobs and files, for good. Returns False if `seconds` left something for a worker to clear."""
    if _as_typed(typed_name) not in (_as_typed(project.name), _as_typed(project.slug)):
        raise InputError(f"Nothing was deleted. To delete the project, give its name, “{project}”.")
    now = timezone.now()
    with transaction.atomic():
        hold_alone(project)
        hide(project)
        was_busy = project.jobs.filter(state=Job.State.CANCELLED, heartbeat_at__gt=now - JOBS_STOP_WITHIN).exists()
    return clear(project, forget=not was_busy, seconds=seconds)


def hide(project: Project) -> None:
    """Under `hold_alone`. The slug is free at once, for a project that takes this one's place."""
    now = timezone.now()
    Project.objects.filter(pk=project.pk).update(deleted_at=now, slug=project.uid.hex)
    project.pairs.update(current_build=None)
    project.jobs.unfinished().update(state=Job.State.CANCELLED, finished_at=now)
    project.memberships.all().delete()
    project.links.all().delete()
    begin_epoch(project)


def clear(project: Project, *, forget: bool, seconds: float | None = None) -> bool:
    """The project's own row is the reminder to try again, so it goes last. Windows keeps a file that is open."""
    for pair in project.all_pairs():
        close_build(pair)
    shutil.rmtree(project.folder, ignore_errors=True)
    started = time.monotonic()
    with taking_turns():
        for _ in thin_out(project):
            if seconds is not None and time.monotonic() - started > seconds:
                return False
    is_gone = not project.folder.exists()
    with transaction.atomic():
        for rows in rows_of(project).values():
            delete_rows(rows)
        if forget and is_gone:
            delete_rows(Project.with_deleted.filter(pk=project.pk))
    return is_gone


def clear_deleted_projects() -> None:
    for project in Project.with_deleted.exclude(deleted_at=None):
        clear(project, forget=bool(project.deleted_at and project.deleted_at < timezone.now() - JOBS_STOP_WITHIN))
