"""Who is alive: workers, and the processes that hold jobs."""

import socket
from datetime import timedelta

import psutil
from django.utils import timezone

from lexicon.models import WorkerHeartbeat

WORKER_SILENCE = timedelta(seconds=20)


def process_name(pid: int | None = None) -> str:
    """Names a process for good; the start time tells it from a later one with the same number."""
    process = psutil.Process(pid)
    # Counted from boot, because the clock may be set while the process runs.
    return f"{socket.gethostname()} {process.pid} {round(process.create_time() - psutil.boot_time())}"


def is_running_here(name: str) -> bool | None:
    """Whether the named process lives, or None if it belongs to another host."""
    host, pid, started = name.rsplit(" ", 2)
    if host != socket.gethostname():
        return None
    try:
        same = abs(int(process_name(int(pid)).rsplit(" ", 1)[1]) - int(started)) <= 1
        return same and psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False


def record_worker(name: str) -> None:
    WorkerHeartbeat.objects.update_or_create(name=name, defaults={"seen_at": timezone.now()})


def forget_worker(name: str) -> None:
    WorkerHeartbeat.objects.filter(name=name).delete()


def worker_is_alive() -> bool:
    return WorkerHeartbeat.objects.filter(seen_at__gte=timezone.now() - WORKER_SILENCE).exists()
