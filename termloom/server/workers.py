"""Keeping a Celery node running for each queue, and doing the periodic sweep and chores beside them."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.utils.module_loading import import_string

from lexicon.jobs.kinds import HEAVY, QUICK
from lexicon.jobs.liveness import forget_worker, is_running_here, process_name, record_worker
from lexicon.jobs.sweep import recover_interrupted, sweep
from lexicon.models import Job
from termloom.celery import declare_queues
from termloom.server.children import Children
from termloom.server.pulses import Pulse

logger = logging.getLogger(__name__)

ROUND_SECONDS = 2
CHORE_SECONDS = 60


def _attempt(step: Callable[[], object]) -> None:
    """The database may be restarting or the disk full; the next round tries again."""
    try:
        step()
    except (OperationalError, InterfaceError, OSError) as error:
        logger.warning("A periodic step failed: %s", " ".join(str(error).split()))
        connection.close()
    except Exception:
        logger.exception("A periodic step failed")
        connection.close()


def _do_chores(stopping: threading.Event) -> None:
    while not stopping.wait(CHORE_SECONDS):
        for chore in settings.TERMLOOM_CHORES:
            _attempt(import_string(chore))
        connection.close()


class Workers:
    """The sweep runs here and not in a node, because a node forks, and a database connection must not be forked."""

    def __init__(self, concurrency: int, alive_file: Path | None = None) -> None:
        queues = {QUICK: 1, HEAVY: concurrency}
        self.pulses = [Pulse(settings.FILE_UPLOAD_TEMP_DIR / f"tmp-pulse-{uuid4().hex}") for _ in queues]
        nodes = zip(queues.items(), self.pulses, strict=True)
        self.nodes = Children([["termloom.server.celery_node", *queue, pulse.file] for queue, pulse in nodes])
        self.name, self.alive_file = process_name(), alive_file

    def _holds_a_job(self, node: int) -> bool:
        """Where jobs run in threads, native code can hold up a node's loop for minutes."""
        pids = {self.nodes.processes[node].pid, *(process.pid for process in self.nodes.descendants(node))}
        holders = Job.objects.filter(state=Job.State.RUNNING).values_list("process", flat=True)
        return any(is_running_here(name) and int(name.split()[-2]) in pids for name in holders)

    def _report(self) -> None:
        for pulse in self.pulses:
            pulse.look()
        idle = [pulse for node, pulse in enumerate(self.pulses) if not (pulse.is_beating or self._holds_a_job(node))]
        if all(pulse.is_awaited for pulse in idle):
            record_worker(self.name, is_ready=not idle)
        else:
            forget_worker(self.name)
        if self.alive_file and not idle:
            self.alive_file.touch()

    def _round(self) -> None:
        self.nodes.start_missing()
        self._report()
        sweep()

    def _leave(self) -> None:
        forget_worker(self.name)
        recover_interrupted(on_purpose=True)
        for pulse in self.pulses:
            pulse.file.unlink(missing_ok=True)

    def run(self, stopping: threading.Event) -> None:
        # Deleting an old build can take longer than a worker may be silent.
        threading.Thread(target=_do_chores, args=[stopping], daemon=True).start()
        try:
            _attempt(declare_queues)
            while not stopping.is_set():
                _attempt(self._round)
                stopping.wait(ROUND_SECONDS)
        finally:
            self.nodes.stop()
            _attempt(self._leave)
