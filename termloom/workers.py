"""Keeping a Celery node running for each queue, and doing the periodic sweep and chores beside them."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Callable

from django.conf import settings
from django.db import connection
from django.utils.module_loading import import_string

from lexicon.jobs.kinds import HEAVY, QUICK
from lexicon.jobs.liveness import forget_worker, process_name, record_worker
from lexicon.jobs.sweep import sweep
from termloom.celery import declare_queues

logger = logging.getLogger(__name__)

ROUND_SECONDS = 2
CHORE_SECONDS = 60


def _attempt(step: Callable[[], object]) -> None:
    """The database may be restarting or the disk full; the next round tries again."""
    try:
        step()
    except Exception:
        logger.exception("A periodic step failed")
        connection.close()


class Workers:
    """The sweep runs here and not in a node, because a node forks, and a database connection must not be forked."""

    def __init__(self, concurrency: int) -> None:
        self.concurrency = {QUICK: 1, HEAVY: concurrency}
        self.name = process_name()
        self.nodes: dict[str, subprocess.Popen[bytes]] = {}
        self.stopping = threading.Event()

    def _start_missing_nodes(self) -> bool:
        """Returns whether none had died."""
        died = [queue for queue, node in self.nodes.items() if node.poll() is not None]
        for queue, concurrency in self.concurrency.items():
            if queue in died or queue not in self.nodes:
                command = [sys.executable, "-m", "termloom.celery_node", queue, str(concurrency)]
                self.nodes[queue] = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
        return not died

    def run(self) -> None:
        chores_due = time.monotonic() + CHORE_SECONDS
        try:
            _attempt(declare_queues)
            while not self.stopping.is_set():
                if self._start_missing_nodes():
                    _attempt(lambda: record_worker(self.name))
                _attempt(sweep)
                if time.monotonic() > chores_due:
                    chores_due = time.monotonic() + CHORE_SECONDS
                    for chore in settings.TERMLOOM_CHORES:
                        _attempt(import_string(chore))
                self.stopping.wait(ROUND_SECONDS)
        finally:
            for node in self.nodes.values():
                node.communicate()  # closes its input, which is its cue to stop
            _attempt(lambda: forget_worker(self.name))
