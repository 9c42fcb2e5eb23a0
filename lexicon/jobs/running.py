"""The one wrapper that claims a job, reports its progress and records how it ended."""

import errno
import logging
import threading
import time
from typing import Any

from django.db import DatabaseError, IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.utils import timezone
from django.utils.module_loading import import_string

from lexicon.jobs.liveness import process_name
from lexicon.jobs.queue import cancel_job, dispatch
from lexicon.jobs.sweep import recover_interrupted, requeue
from lexicon.models import Job
from lexicon.models.jobs import JobQuerySet
from mlcore.errors import InputError
from mlcore.progress import Progress, silent

logger = logging.getLogger(__name__)

BEAT_SECONDS = 1.0
POLL_SECONDS = 0.3
DATABASE_PATIENCE_SECONDS = 120


class JobStopped(Exception):
    """The job was cancelled, or given to another runner."""


def _claimed(job: Job) -> JobQuerySet:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt)


class Heart(threading.Thread):
    """Stores progress from a connection of its own, so it is seen even while the job is inside a transaction."""

    def __init__(self, job: Job, watcher: Progress) -> None:
        super().__init__(daemon=True)
        self.job, self.watcher = job, watcher
        self.stage, self.done = "", 0.0
        self.lost = False
        self.over = threading.Event()

    def report(self, stage: str, done: float) -> None:
        if self.lost:
            raise JobStopped
        self.stage, self.done = stage[:200], done
        self.watcher(stage, done)

    def run(self) -> None:
        while not self.over.wait(BEAT_SECONDS):
            try:
                self.lost = not _claimed(self.job).update(
                    stage=self.stage, progress=self.done, heartbeat_at=timezone.now()
                )
            except (DatabaseError, InterfaceError):
                connection.close()
        connection.close()


def _claim(job_id: int) -> Job | None:
    job = Job.objects.select_related("project").filter(pk=job_id, state=Job.State.QUEUED).first()
    if not job:
        return None
    try:
        with transaction.atomic():
            # The row count picks the winner when several workers hold the same message.
            won = Job.objects.filter(pk=job_id, state=Job.State.QUEUED, attempt=job.attempt).update(
                state=Job.State.RUNNING, attempt=job.attempt + 1, process=process_name(), heartbeat_at=timezone.now()
            )
    except IntegrityError:
        return None  # another job of this kind is running, and wakes this one when it ends
    job.attempt += 1
    return job if won else None


def _explain(error: Exception, job: Job) -> str:
    if isinstance(error, InputError):
        return str(error)
    if getattr(error, "errno", None) == errno.ENOSPC or any(
        sign in str(error) for sign in ("No space left", "disk is full")
    ):
        return "The disk that holds the data folder is full. Free some space, then retry."
    if isinstance(error, MemoryError):
        return "The worker ran out of memory. Close other programs or use a larger machine, then retry."
    logger.error("Job %s failed", job.pk, exc_info=error)
    return f"Termloom failed unexpectedly ({type(error).__name__}: {error}). Retry; the log has the details."


def _record_end(job: Job, outcome: dict[str, Any] | None) -> None:
    """Store the outcome, or requeue the job if there is none, waiting for a database that is restarting."""
    deadline = time.monotonic() + DATABASE_PATIENCE_SECONDS
    while True:
        try:
            if outcome is None:
                requeue(job)
            elif _claimed(job).update(**outcome, finished_at=timezone.now()):
                job.parts.all().delete()
            waiting = job.project.jobs.filter(kind=job.kind, state=Job.State.QUEUED, exclusive=True).order_by("pk")
            for follower in waiting[:1]:
                dispatch(follower)
            return
        except (OperationalError, InterfaceError):
            if time.monotonic() > deadline:
                raise
            connection.close()
            time.sleep(1)


def run_job(job_id: int, watcher: Progress = silent) -> None:
    """Run the job if it is still there to be claimed."""
    job = _claim(job_id)
    if not job:
        return
    heart = Heart(job, watcher)
    # Inside a caller's transaction, no other connection could see the job.
    if not connection.in_atomic_block:
        heart.start()
    outcome: dict[str, Any] | None = None
    try:
        result = import_string(job.definition.handler)(job, heart.report)
        outcome = {"state": Job.State.DONE, "progress": 1, "stage": "", "result": result or {}}
    except JobStopped:
        pass
    except KeyboardInterrupt:
        cancel_job(job)
        raise
    except Exception as error:
        database_went_away = isinstance(error, OperationalError | InterfaceError) and not connection.is_usable()
        if not database_went_away:
            outcome = {"state": Job.State.FAILED, "error": _explain(error, job)}
    finally:
        heart.over.set()
        if heart.is_alive():
            heart.join()
    _record_end(job, outcome)


def follow_job(job: Job, watcher: Progress = silent, *, run_here: bool = True) -> Job:
    """See a job to its end, in this process unless a worker has it. Raises InputError unless it succeeds."""
    while True:
        if run_here:
            run_job(job.pk, watcher)
        job.refresh_from_db()
        if job.finished:
            break
        watcher(job.stage or "Waiting for another job or a worker", job.progress)
        recover_interrupted()
        time.sleep(POLL_SECONDS)
    if job.state != Job.State.DONE:
        raise InputError(job.error or f"{job} was cancelled.")
    return job
