"""One Celery node: `python -m termloom.celery_node QUEUE CONCURRENCY`. It lives as long as its input is open."""

import os
import sys
import threading

import django
import psutil
from django.db import connection
from django.utils.module_loading import import_string
from kombu.transport.sqlalchemy import Transport

from lexicon.jobs.kinds import TASK_NAME
from termloom.celery import app


@app.task(name=TASK_NAME)
def run_job(job_id: int) -> None:
    try:
        # By path, because models cannot be imported before Django is set up.
        import_string("lexicon.jobs.running.run_job")(job_id)
    finally:
        connection.close()


def _stop_with_supervisor() -> None:
    """Running jobs are cut short; the next sweep finds them and puts them back on the queue."""
    os.read(sys.stdin.fileno(), 1)
    try:
        for child in psutil.Process().children(recursive=True):
            child.kill()
    finally:
        os._exit(0)


def main(queue: str, concurrency: int) -> None:
    django.setup()
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # they would load every view into the worker
    # As a transport option, this would be passed on to SQLAlchemy, which refuses it.
    Transport.polling_interval = 0.2
    if hasattr(os, "nice"):
        os.nice(5)  # an annotator's next question comes before any background work
    threading.Thread(target=_stop_with_supervisor, daemon=True).start()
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
    main(sys.argv[1], int(sys.argv[2]))
