"""Sharing a job's work among all workers."""

import time
from collections.abc import Callable
from typing import Any

from django.db import transaction

from lexicon.jobs.queue import create_job, dispatch
from lexicon.jobs.running import POLL_SECONDS, JobStopped, run_job
from lexicon.jobs.sweep import recover_interrupted
from lexicon.models import Job
from mlcore.errors import InputError


def run_parts(job: Job, kind: str, parts: dict[str, dict[str, Any]], report: Callable[[], None]) -> None:
    """Offer the parts to every worker, and work through them here as well, so that one worker is enough.

    `parts` gives each part's arguments by its name. One that is already waiting or running is not offered again.
    """
    with transaction.atomic():
        job.parts.exclude(state__in=[Job.State.QUEUED, Job.State.RUNNING]).delete()
        offered = set(job.parts.values_list("subject", flat=True))
        for name, arguments in parts.items():
            if name not in offered:
                part = create_job(job.owner, kind, arguments, subject=name, parent=job)
                if len(parts) > 1:
                    dispatch(part)
    while job.parts.unfinished().exists():
        report()
        if waiting := job.parts.filter(state=Job.State.QUEUED).order_by("pk").first():
            run_job(waiting.pk, lambda stage, done: report())
        else:
            recover_interrupted()
            time.sleep(POLL_SECONDS)
        if failed := job.parts.filter(state=Job.State.FAILED).first():
            raise InputError(failed.error)
        if job.parts.filter(state=Job.State.CANCELLED).exists():
            raise JobStopped
