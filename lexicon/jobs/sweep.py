"""Putting back on the queue what a crash or a lost message left behind."""

import logging
from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from lexicon.jobs.liveness import is_running_here
from lexicon.jobs.queue import dispatch, end_job, queue_is_empty
from lexicon.models import Job

logger = logging.getLogger(__name__)

JOB_SILENCE = timedelta(seconds=60)
RESEND_AFTER = timedelta(seconds=30)
MAX_INTERRUPTIONS = 3


def requeue(job: Job, *, counts: bool = True) -> None:
    """Give an interrupted job another go, up to a cap, since the job itself may be what kills its worker."""
    interrupted = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempt=job.attempt)
    if counts and job.interruptions >= MAX_INTERRUPTIONS:
        end_job(
            job,
            interrupted,
            state=Job.State.FAILED,
            error=f"The worker stopped or lost the database {job.interruptions + 1} times during this job. "
            "It may be running out of memory or disk space: check its log, then retry.",
        )
    elif interrupted.update(state=Job.State.QUEUED, interruptions=F("interruptions") + int(counts), sent_at=None):
        logger.info("job requeued", extra={"fields": {"job": job.pk, "kind": job.kind}})
        dispatch(job)


def recover_interrupted(*, on_purpose: bool = False) -> None:
    """A worker that was stopped on purpose does not hold that against its jobs."""
    for job in Job.objects.filter(state=Job.State.RUNNING):
        alive = is_running_here(job.process)
        silence = timezone.now() - (job.heartbeat_at or job.created_at)
        if alive is False or (alive is None and silence > JOB_SILENCE):
            requeue(job, counts=not on_purpose)
        elif alive and silence > JOB_SILENCE / 4:
            # Native code can hold the interpreter for minutes, so a job's own host vouches for it to the others.
            Job.objects.filter(pk=job.pk, attempt=job.attempt).update(heartbeat_at=timezone.now())


def sweep() -> None:
    recover_interrupted()
    unheard = Q(sent_at=None) | Q(sent_at__lt=timezone.now() - RESEND_AFTER)
    jobs = list(Job.objects.filter(unheard, state=Job.State.QUEUED).order_by("pk"))
    # While a queue holds messages, a job's own may be among them, and copies would pile up ahead of new work.
    drained = set(filter(queue_is_empty, {job.definition.queue for job in jobs if job.sent_at}))
    for job in jobs:
        if not job.sent_at or job.definition.queue in drained:
            dispatch(job)
