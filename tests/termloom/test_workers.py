"""When a worker counts as alive. Its nodes are real processes that never take a job; a test beats for them."""

import os
import sys
from itertools import count

import pytest
from django.utils import timezone

from lexicon.jobs.liveness import WORKER_SILENCE, process_name, worker_is_alive, worker_is_alive_or_starting
from lexicon.jobs.queue import create_job
from lexicon.models import Job, WorkerHeartbeat
from termloom.server.pulses import LOOKS_TO_FALL_SILENT, LOOKS_TO_START
from termloom.server.workers import Workers

moments = count(1)


@pytest.fixture
def workers(db, tmp_path):
    workers = Workers(1, alive_file=tmp_path / "alive")
    workers.nodes.commands = [[sys.executable, "-S", "-c", "import time; time.sleep(600)"]] * 2
    yield workers
    workers.nodes.stop()


def state_after(workers, rounds, *, beating=()):
    for _ in range(rounds):
        for pulse in beating:
            pulse.file.touch()
            os.utime(pulse.file, (next(moments),) * 2)
        workers._round()
    return "alive" if worker_is_alive() else "starting" if worker_is_alive_or_starting() else "absent"


def test_a_worker_with_a_node_that_never_listens_is_never_alive(workers):
    assert state_after(workers, 2, beating=workers.pulses[:1]) == "starting"
    assert state_after(workers, LOOKS_TO_START, beating=workers.pulses[:1]) == "absent"
    assert not workers.alive_file.exists()


def test_a_worker_is_alive_while_each_node_listens_or_holds_a_job(workers, empty_project):
    assert state_after(workers, 1, beating=workers.pulses) == "alive"
    assert workers.alive_file.exists()
    job = Job.objects.filter(pk=create_job(empty_project.pair(), "build").pk)
    job.update(state="running", process=process_name(workers.nodes.processes[1].pid))
    assert state_after(workers, LOOKS_TO_FALL_SILENT, beating=workers.pulses[:1]) == "alive"
    job.update(process=process_name())
    assert state_after(workers, 1, beating=workers.pulses[:1]) == "absent"
    assert state_after(workers, 1, beating=workers.pulses) == "alive"


def test_a_heartbeat_that_a_busy_database_holds_up_is_no_absence(workers):
    state_after(workers, 1, beating=workers.pulses)
    WorkerHeartbeat.objects.update(seen_at=timezone.now() - 10 * WORKER_SILENCE)
    assert worker_is_alive()
    WorkerHeartbeat.objects.update(name=f"{workers.name}1")  # an earlier process with the same number
    assert not worker_is_alive()
