import gc
import os
from uuid import uuid4

import pytest
from celery import Celery
from django.db.models import F

from lexicon.jobs import queue
from lexicon.jobs.kinds import JobKind
from lexicon.jobs.liveness import record_worker
from lexicon.jobs.sweep import RESEND_AFTER, sweep
from lexicon.models import Job

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def drain(empty_project, settings, monkeypatch, tmp_path):
    """Empties the real queue of "trial" jobs, which no worker reads, and gives the number of messages it held."""
    app = Celery(broker=os.environ.get("REDIS_URL") or f"sqla+sqlite:///{tmp_path}/broker", set_as_current=False)
    name = uuid4().hex
    monkeypatch.setattr(queue, "trial_app", app, raising=False)
    settings.TERMLOOM_CELERY_APP = "lexicon.jobs.queue.trial_app"
    settings.TERMLOOM_JOB_KINDS = {**settings.TERMLOOM_JOB_KINDS, "trial": JobKind("Trial", "", name)}
    record_worker("somewhere 1 1")

    def drain():
        with app.connection_for_write() as broker:
            return broker.default_channel.queue_purge(name)

    yield drain
    drain()


def sweep_later():
    Job.objects.update(sent_at=F("sent_at") - 2 * RESEND_AFTER)
    sweep()


def test_jobs_that_wait_long_in_a_queue_are_not_sent_twice(drain, empty_project):
    for number in range(3):
        queue.enqueue(empty_project, "trial", {"number": number})
    queue.create_job(empty_project, "trial", {"never": "sent"})
    sweep_later()
    sweep_later()
    assert drain() == 4


def test_a_job_whose_message_was_lost_is_sent_again(drain, empty_project):
    queue.enqueue(empty_project, "trial")
    assert drain() == 1
    sweep()
    assert drain() == 0
    sweep_later()
    assert drain() == 1


def test_asking_the_broker_often_uses_up_no_connections(drain, settings):
    gc.disable()  # a collection would hand lost connections back
    try:
        assert all(queue.queue_is_empty(settings.TERMLOOM_JOB_KINDS["trial"].queue) for _ in range(20))
    finally:
        gc.enable()
