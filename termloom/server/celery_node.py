"""One Celery node: `python -m termloom.server.celery_node QUEUE CONCURRENCY [PULSE_FILE]`. It ends with its parent."""

import logging
import os
import sys
import warnings
from pathlib import Path

import billiard.util
import django
from celery.exceptions import CPendingDeprecationWarning, SecurityWarning
from celery.signals import setup_logging, worker_ready
from django.db import connection
from django.utils.module_loading import import_string
from kombu.transport.sqlalchemy import Transport

from lexicon.jobs.kinds import TASK_NAME
from termloom.celery import app
from termloom.server.children import end_with_parent
from termloom.server.pulses import keep_beating


@app.task(name=TASK_NAME)
def run_job(job_id: int) -> None:
    try:
        # By path, because models cannot be imported before Django is set up.
        import_string("lexicon.jobs.running.run_job")(job_id)
    finally:
        connection.close()
        # An idle worker must not keep old builds from being deleted.
        import_string("lexicon.data.builds.close_builds")()


@setup_logging.connect
def _keep_djangos_logging(**_: object) -> None:
    """While this signal has a receiver, Celery leaves the loggers as the settings made them."""
    logging.captureWarnings(True)
    billiard.util.get_logger().propagate = True  # the pool, which reports a child that was killed


def main(queue: str, concurrency: int, pulse_file: str | None = None) -> None:
    end_with_parent()  # running jobs are cut short, and the next sweep puts them back on the queue
    django.setup()
    # Celery warns a superuser because messages might be pickles. Here they are JSON, and hold only a job's id.
    warnings.simplefilter("ignore", SecurityWarning)
    warnings.simplefilter("ignore", CPendingDeprecationWarning)
    # As a transport option, this would be passed on to SQLAlchemy, which refuses it.
    Transport.polling_interval = 0.2
    if hasattr(os, "nice"):
        os.nice(5)  # an annotator's next question comes before any background work
    if pulse_file:
        worker_ready.connect(lambda sender, **_: keep_beating(sender, Path(pulse_file)), weak=False)
    app.Worker(
        hostname=f"{queue}-{os.getpid()}@termloom",
        queues=[queue],
        concurrency=concurrency,
        pool_cls="threads" if sys.platform == "win32" else "prefork",
        quiet=True,
        loglevel="WARNING",
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), *sys.argv[3:])
