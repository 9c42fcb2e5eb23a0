"""Starting, cancelling and retrying jobs."""

import logging
from contextlib import nullcontext
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.module_loading import import_string

from lexicon.jobs.kinds import TASK_NAME
from lexicon.jobs.liveness import worker_is_alive
from lexicon.models import Job, LanguagePair, Project, User
from lexicon.models.jobs import JobQuerySet

logger = logging.getLogger(__name__)


def create_job(
    owner: Project | LanguagePair,
    kind: str,
    arguments: dict[str, Any] | None = None,
    *,
    subject: str = "",
    user: User | None = None,
    parent: Job | None = None,
) -> Job:
    """A queued job that no worker has been told of yet. The same request, still waiting, is not queued twice."""
    project, pair = (owner.project, owner) if isinstance(owner, LanguagePair) else (owner, None)
    job = Job(project=project, pair=pair, kind=kind, arguments=arguments or {}, subject=subject)
    job.created_by, job.parent = user, parent
    waiting = owner.jobs.filter(kind=kind, state=Job.State.QUEUED, parent=parent, arguments=job.arguments).first()
    if waiting:
        return waiting
    job.exclusive = job.definition.exclusive
    job.save()
    return job


def enqueue(
    owner: Project | LanguagePair,
    kind: str,
    arguments: dict[str, Any] | None = None,
    *,
    subject: str = "",
    user: User | None = None,
) -> Job:
    return dispatch(create_job(owner, kind, arguments, subject=subject, user=user))


def dispatch(job: Job) -> Job:
    """Tell the workers, once the job is committed. If none listens or the broker is down, the sweep does it later."""
    transaction.on_commit(lambda: _send(job), robust=True)
    return job


def _send(job: Job) -> None:
    if not worker_is_alive():
        return
    celery = import_string(settings.TERMLOOM_CELERY_APP)
    try:
        with celery.connection_for_write() as broker:
            broker.ensure_connection(max_retries=0)
            celery.send_task(TASK_NAME, args=[job.pk], queue=job.definition.queue, connection=broker, retry=False)
    except Exception as error:
        logger.warning("Job %s waits because the broker cannot be reached: %s", job.pk, error)
        return
    Job.objects.filter(pk=job.pk).update(sent_at=timezone.now())


def queue_is_empty(queue: str) -> bool:
    """False as well while the broker cannot be reached."""
    try:
        with import_string(settings.TERMLOOM_CELERY_APP).connection_for_write() as broker:
            channel = broker.ensure_connection(max_retries=0).default_channel
            # The embedded broker would keep a pooled connection after every count, until none was left.
            with getattr(channel, "session", nullcontext()):
                return not channel.queue_declare(queue).message_count
    except Exception as error:
        logger.warning("The broker cannot be reached: %s", error)
        return False


@transaction.atomic
def end_job(job: Job, rows: JobQuerySet, **outcome: Any) -> bool:
    """Store the outcome in `rows`: the job, if it is still as the caller found it. Returns whether it was."""
    if not rows.update(**outcome, finished_at=timezone.now()):
        return False
    if job.definition.afterwards:
        import_string(job.definition.afterwards)(Job.objects.select_related("project").get(pk=job.pk))
    return True


def cancel_job(job: Job) -> None:
    """A running job stops at its next report of progress."""
    end_job(job, Job.objects.unfinished().filter(Q(pk=job.pk) | Q(parent=job)), state=Job.State.CANCELLED)


def retry_job(job: Job) -> None:
    stopped = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    if stopped.update(
        state=Job.State.QUEUED, error="", stage="", progress=0, interruptions=0, sent_at=None, finished_at=None
    ):
        dispatch(job)
