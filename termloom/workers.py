"""Keeping a Celery node running for each queue, and doing the periodic sweep and chores beside them."""

import logging
import threading
from collections.abc import Callable
from pathlib import Path

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.utils.module_loading import import_string

from lexicon.jobs.kinds import HEAVY, QUICK
from lexicon.jobs.liveness import forget_worker, process_name, record_worker
from lexicon.jobs.sweep import recover_interrupted, sweep
from termloom.celery import declare_queues
from termloom.children import Children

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
        self.nodes = Children([["termloom.celery_node", QUICK, 1], ["termloom.celery_node", HEAVY, concurrency]])
        self.name, self.alive_file = process_name(), alive_file

    def _round(self) -> None:
        if self.nodes.start_missing():
            record_worker(self.name)
            if self.alive_file:
                self.alive_file.touch()
        sweep()

    def _leave(self) -> None:
        forget_worker(self.name)
        recover_interrupted(on_purpose=True)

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
