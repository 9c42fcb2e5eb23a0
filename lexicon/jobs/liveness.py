"""Who is alive: workers, and the processes that hold jobs."""

import socket
from datetime import timedelta

import psutil
from django.db.models import QuerySet
from django.utils import timezone

from lexicon.models import WorkerHeartbeat

WORKER_SILENCE = timedelta(seconds=20)


def process_name(pid: int | None = None) -> str:
    """Names a process for good, and tells it from a later one with the same number."""
    process = psutil.Process(pid)
    # psutil's hash covers the start time in a form that setting the clock does not move, which differs by system.
    return f"{socket.gethostname()} {process.pid} {hash(process)}"


def is_running_here(name: str) -> bool | None:
    """Whether the named process lives, or None if it belongs to another host."""
    host, pid, _ = name.rsplit(" ", 2)
    if host != socket.gethostname():
        return None
    try:
        return process_name(int(pid)) == name and psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def record_worker(name: str, *, is_ready: bool = True) -> None:
    WorkerHeartbeat.objects.update_or_create(name=name, defaults={"seen_at": timezone.now(), "is_ready": is_ready})


def forget_worker(name: str) -> None:
    WorkerHeartbeat.objects.filter(name=name).delete()


def _any_present(workers: QuerySet[WorkerHeartbeat]) -> bool:
    """A busy database or a laptop's sleep holds up heartbeats, so a worker on this host counts while it runs."""
    recently = timezone.now() - WORKER_SILENCE
    return any(seen_at >= recently or is_running_here(name) for name, seen_at in workers.values_list("name", "seen_at"))


def worker_is_alive() -> bool:
    """Whether a job would be taken."""
    return _any_present(WorkerHeartbeat.objects.filter(is_ready=True))


def worker_is_alive_or_starting() -> bool:
    return _any_present(WorkerHeartbeat.objects.all())
