import errno
import subprocess
import sys
import threading
import time
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.urls import reverse
from django.utils import timezone

from lexicon.jobs import running
from lexicon.jobs.kinds import HEAVY, QUICK, JobKind
from lexicon.jobs.liveness import WORKER_SILENCE, process_name, record_worker
from lexicon.jobs.parts import run_parts
from lexicon.jobs.queue import cancel_job, create_job, retry_job
from lexicon.jobs.running import follow_job, run_job
from lexicon.jobs.sweep import JOB_SILENCE, MAX_INTERRUPTIONS, recover_interrupted
from lexicon.models import Job, WorkerHeartbeat
from mlcore.errors import InputError
from tests.fixtures.projects import client_of


@pytest.fixture
def job_doing(empty_project, settings, monkeypatch):
    """Makes a queued job whose handler is the given function."""
    monkeypatch.setattr(running, "BEAT_SECONDS", 0.02)

    def make(handler, kind="trial", *, exclusive=False, **arguments):
        monkeypatch.setattr(running, f"{kind}_handler", handler, raising=False)
        definition = JobKind("Trial", f"lexicon.jobs.running.{kind}_handler", HEAVY if exclusive else QUICK, exclusive)
        settings.TERMLOOM_JOB_KINDS = {**settings.TERMLOOM_JOB_KINDS, kind: definition}
        return create_job(empty_project, kind, arguments)

    return make


def stored(job):
    return Job.objects.get(pk=job.pk)


def raising(*errors):
    """A handler that raises each error in turn, and then succeeds."""
    waiting = list(errors)

    def handler(job, progress):
        if waiting:
            raise waiting.pop(0)
        return {"attempt": job.attempt}

    return handler


def held_by(job, process, silence=timedelta(0)):
    Job.objects.filter(pk=job.pk).update(state="running", process=process, heartbeat_at=timezone.now() - silence)


def dead_process():
    with subprocess.Popen([sys.executable, "-S", "-c", "import sys; sys.stdin.read()"], stdin=subprocess.PIPE) as child:
        return process_name(child.pid)


def test_a_message_that_arrives_twice_runs_the_job_once(job_doing):
    runs = []
    job = job_doing(lambda job, progress: runs.append(job.pk) or {"rows": 3})
    run_job(job.pk)
    run_job(job.pk)
    assert runs == [job.pk]
    assert (stored(job).state, stored(job).result, stored(job).progress) == ("done", {"rows": 3}, 1)


def test_the_same_request_is_not_queued_twice(job_doing):
    assert job_doing(raising(), size=1) == job_doing(raising(), size=1) != job_doing(raising(), size=2)


@pytest.mark.django_db(transaction=True)
def test_progress_shows_while_the_job_runs_and_cancelling_stops_it(job_doing, admin):
    def endless(job, progress):
        for _ in range(3000):
            progress("Counting sheep", 0.25)
            time.sleep(0.01)

    job, client = job_doing(endless), client_of(admin)
    thread = threading.Thread(target=lambda: (run_job(job.pk), connection.close()))
    thread.start()
    while thread.is_alive() and not stored(job).stage:
        time.sleep(0.01)
    page = client.get(reverse("data", args=["sample"])).text
    client.post(reverse("cancel-job", args=["sample", job.pk]))
    thread.join(10)
    assert "Counting sheep" in page and 'value="0.250"' in page
    assert not thread.is_alive() and stored(job).state == "cancelled"


def test_a_cancelled_job_does_not_start_until_it_is_retried(job_doing):
    job = job_doing(raising())
    cancel_job(job)
    with pytest.raises(InputError, match="cancelled"):
        follow_job(job)
    retry_job(job)
    assert follow_job(job).result == {"attempt": 1}


@pytest.mark.parametrize(
    ("error", "reason"),
    [
        (InputError("Line 3 has no tab."), "Line 3 has no tab."),
        (InputError("It holds \0 and \udc80."), "It holds  and ?."),
        (OSError(errno.ENOSPC, "whatever the locale says"), "is full"),
        (OSError("4096 requested and 12 written"), "is full"),
        (OperationalError("database or disk is full"), "is full"),
        (MemoryError(), "out of memory"),
        (KeyError("bug"), "failed unexpectedly (KeyError"),
    ],
)
def test_a_failure_gives_its_reason_and_can_be_retried(job_doing, admin, error, reason):
    job = job_doing(raising(error))
    run_job(job.pk)
    assert stored(job).state == "failed" and reason in stored(job).error
    client_of(admin).post(reverse("retry-job", args=["sample", job.pk]))
    assert (follow_job(job).result, job.error) == ({"attempt": 2}, "")


def test_a_result_that_cannot_be_stored_fails_the_job(job_doing):
    with pytest.raises(InputError, match="failed unexpectedly"):
        follow_job(job_doing(lambda job, progress: {"score": float("nan")}))


def test_a_job_that_loses_the_database_runs_again(job_doing):
    job = follow_job(job_doing(raising(OperationalError("server closed the connection"))))
    assert (job.result, job.interruptions) == ({"attempt": 2}, 1)


@pytest.mark.django_db(transaction=True)
def test_a_claim_that_was_stored_but_not_confirmed_still_runs_the_job(job_doing, monkeypatch):
    job, commit, losses = job_doing(raising()), connection.commit, [OperationalError("connection lost")]

    def commit_then_lose_the_reply():
        commit()
        if losses:
            raise losses.pop()

    monkeypatch.setattr(connection, "commit", commit_then_lose_the_reply)
    monkeypatch.setattr(running.time, "sleep", lambda seconds: None)
    run_job(job.pk)
    assert not losses and stored(job).result == {"attempt": 1}


def test_a_job_whose_process_died_is_requeued_up_to_a_cap(job_doing):
    job, process, states = job_doing(raising()), dead_process(), []
    for _ in range(MAX_INTERRUPTIONS + 1):
        held_by(job, process)
        recover_interrupted()
        states.append(stored(job).state)
    assert states == ["queued"] * MAX_INTERRUPTIONS + ["failed"]
    assert "4 times" in stored(job).error


def test_stopping_a_worker_on_purpose_never_fails_its_job(job_doing):
    job, process = job_doing(raising()), dead_process()
    for _ in range(MAX_INTERRUPTIONS + 2):
        held_by(job, process)
        recover_interrupted(on_purpose=True)
    assert (stored(job).state, stored(job).interruptions) == ("queued", 0)


@pytest.mark.parametrize(
    ("is_here", "silence", "state"),
    [(False, JOB_SILENCE / 2, "running"), (False, 2 * JOB_SILENCE, "queued"), (True, 2 * JOB_SILENCE, "running")],
)
def test_a_silent_job_is_requeued_unless_its_process_is_seen_to_live(job_doing, is_here, silence, state):
    job = job_doing(raising())
    held_by(job, process_name() if is_here else "another-host 7 100", silence)
    recover_interrupted()
    assert stored(job).state == state


def test_a_runner_that_lost_its_job_cannot_end_it(job_doing):
    job = job_doing(lambda job, progress: {"rows": Job.objects.filter(pk=job.pk).update(attempt=job.attempt + 1)})
    run_job(job.pk)
    assert (stored(job).state, stored(job).result) == ("running", {})


def test_exclusive_jobs_run_one_at_a_time(job_doing):
    first, second = (job_doing(raising(), exclusive=True, number=number) for number in (1, 2))
    held_by(first, process_name())
    run_job(second.pk)
    assert stored(second).state == "queued"


def test_a_part_that_fails_fails_the_whole_with_its_reason(job_doing):
    job_doing(raising(InputError("Shard a is damaged.")), "part")
    whole = job_doing(lambda job, progress: run_parts(job, "part", {"a": {"n": 1}, "b": {"n": 2}}, lambda: None))
    with pytest.raises(InputError, match="Shard a is damaged"):
        follow_job(whole)
    assert not whole.parts.exists()


def test_pages_warn_while_no_worker_is_alive(admin):
    def warns():
        return "No worker is running" in client_of(admin).get(reverse("home", args=["sample"])).text

    assert warns()
    record_worker("somewhere 1 1")
    assert not warns()
    WorkerHeartbeat.objects.update(seen_at=timezone.now() - 2 * WORKER_SILENCE)
    assert warns()
