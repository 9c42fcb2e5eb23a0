"""The one wrapper that claims a job, reports its progress and records how it ended."""

import json
import logging
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

from django.db import DatabaseError, IntegrityError, InterfaceError, OperationalError, connection, transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.module_loading import import_string

from lexicon.jobs.failures import expected_cause
from lexicon.jobs.liveness import process_name
from lexicon.jobs.queue import cancel_job, dispatch, end_job
from lexicon.jobs.sweep import recover_interrupted, requeue
from lexicon.jobs.turns import taking_turns
from lexicon.models import Job
from lexicon.models.jobs import JobQuerySet
from mlcore.errors import InputError
from mlcore.progress import Progress, silent

logger = logging.getLogger(__name__)

BEAT_SECONDS = 1.0
POLL_SECONDS = 0.3

T = TypeVar("T")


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


def _patiently(step: Callable[[], T]) -> T:
    """Wait out a database that is restarting or full. To give up would leave the job held by a living process."""
    has_warned = False
    while True:
        try:
            return step()
        except (OperationalError, InterfaceError) as error:
            if connection.in_atomic_block:
                raise
            if not has_warned:
                logger.warning("Waiting for the database: %s", " ".join(str(error).split()))
            has_warned = True
            connection.close()
            time.sleep(1)


def _claim(job_id: int) -> Job | None:
    job = _patiently(Job.objects.select_related("project").filter(pk=job_id, state=Job.State.QUEUED).first)
    if not job:
        return None
    claim = {
        "state": Job.State.RUNNING,
        "attempt": job.attempt + 1,
        "process": process_name(),
        "heartbeat_at": timezone.now(),
    }
    # The claim may already stand, if the database stored it and went away before saying so.
    claimable = Job.objects.filter(Q(state=Job.State.QUEUED, attempt=job.attempt) | Q(**claim), pk=job_id)
    try:
        # The row count picks the winner when several workers hold the same message.
        won = _patiently(transaction.atomic(lambda: claimable.update(**claim)))
    except IntegrityError:
        return None  # another job of this kind is running, and wakes this one when it ends
    job.attempt += 1
    return job if won else None


def _failure(error: Exception, job: Job) -> dict[str, Any] | None:
    """None if the database went away or was busy, which is no reason to give the job up."""
    cause = expected_cause(error)
    if not cause:
        logger.error("Job %s was cut short", job.pk, exc_info=error)
        if isinstance(error, OperationalError | InterfaceError):
            return None
        cause = f"Termloom failed unexpectedly ({type(error).__name__}: {error}). Retry; the log has the details."
    # The message may quote a file, and PostgreSQL stores neither null characters nor stray surrogates.
    return {"state": Job.State.FAILED, "error": cause.replace("\0", "").encode(errors="replace").decode()}


def _record_end(job: Job, outcome: dict[str, Any] | None) -> None:
    """Store the outcome, or requeue the job if there is none."""
    with transaction.atomic():
        if outcome is None:
            requeue(job)
        elif end_job(job, _claimed(job), **outcome):
            job.parts.all().delete()
    waiting = job.project.jobs.filter(kind=job.kind, pair=job.pair_id, state=Job.State.QUEUED, exclusive=True).order_by(
        "pk"
    )
    for follower in waiting[:1]:
        dispatch(follower)


def run_job(job_id: int, watcher: Progress = silent) -> None:
    """Run the job if it is still there to be claimed."""
    job = _claim(job_id)
    if not job:
        return
    heart, started = Heart(job, watcher), time.monotonic()
    # Inside a caller's transaction, no other connection could see the job.
    if not connection.in_atomic_block:
        heart.start()
    outcome: dict[str, Any] | None = None
    try:
        with taking_turns():
            result = import_string(job.definition.handler)(job, heart.report) or {}
        json.dumps(result, allow_nan=False)  # a result that cannot be stored must fail the job, not strand it
        outcome = {"state": Job.State.DONE, "progress": 1, "stage": "", "result": result}
    except JobStopped:
        pass
    except KeyboardInterrupt:
        cancel_job(job)
        raise
    except Exception as error:
        # A job that was cancelled may have had its files and rows deleted under it.
        if connection.in_atomic_block or _patiently(_claimed(job).exists):
            outcome = _failure(error, job)
    finally:
        heart.over.set()
        if heart.is_alive():
            heart.join()
    _patiently(lambda: _record_end(job, outcome))
    ending = outcome or {"state": "stopped"}
    fields = {"job": job.pk, "kind": job.kind, "project": job.project.slug, "state": ending["state"]}
    fields |= {"error": ending.get("error"), "seconds": round(time.monotonic() - started, 1)}
    logger.info("job ended", extra={"fields": fields})


def follow_job(job: Job, watcher: Progress = silent, *, run_here: bool = True) -> Job:
    """See a job to its end, in this process unless a worker has it. Raises InputError unless it succeeds."""
    while True:
        if run_here:
            run_job(job.pk, watcher)
        try:
            job.refresh_from_db()
        except Job.DoesNotExist:
            raise InputError(f"{job} was stopped, because its project was deleted or changed.") from None
        if job.finished:
            break
        watcher(job.stage or "Waiting for another job or a worker", job.progress)
        recover_interrupted()
        time.sleep(POLL_SECONDS)
    if job.state != Job.State.DONE:
        raise InputError(job.error or f"{job} was cancelled.")
    return job
