"""Servers and a small disk that belong to one run alone: on free loopback ports, in a folder of its own."""

import errno
import os
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

PATIENCE_SECONDS = 240
# PostgreSQL refuses to run as root.
DATABASE_OWNER = "nobody" if os.geteuid() == 0 else None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_until(condition: Callable[[], Any], what: str, pause: float = 0.2) -> Any:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Waited {PATIENCE_SECONDS} s for {what}.")
        time.sleep(pause)
    return result


def postgres_program(name: str) -> str | None:
    """Debian keeps the server's programs off the PATH."""
    return shutil.which(name) or max(map(str, Path("/usr/lib/postgresql").glob(f"*/bin/{name}")), default=None)


class Service:
    """One process that this run started. It writes to `log`."""

    def __init__(self, command: Sequence[object], log: Path, **options: Any) -> None:
        self.command, self.log, self.options = list(map(str, command)), log, options
        self.start()

    def start(self) -> None:
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, **self.options)

    def descendants(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True) if self.process.poll() is None else []

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.process.send_signal(how)
        self.process.wait()

    def restart(self, how: signal.Signals) -> None:
        self.stop(how)
        self.start()


class Postgres(Service):
    def __init__(self, folder: Path, log: Path, *, user: str, database: str, password: str) -> None:
        self.port, owner = free_port(), {"user": DATABASE_OWNER, "cwd": folder}
        folder.mkdir()
        (folder / "password").write_text(password)
        if DATABASE_OWNER:
            shutil.chown(folder, DATABASE_OWNER)
        create = [postgres_program("initdb"), "--no-sync", "--wal-segsize=1", "-E", "UTF8", "--locale=C", "-U", user]
        subprocess.check_output([*create, "--auth=scram-sha-256", "--pwfile=password", "cluster"], **owner)
        server = [postgres_program("postgres"), "-D", "cluster", "-h", "127.0.0.1", "-p", self.port, "-k", ""]
        super().__init__(server, log, **owner)
        self.reach = ["-h", "127.0.0.1", "-p", str(self.port), "-U", user]
        self.wait_until_ready()
        as_user = os.environ | {"PGPASSWORD": password}
        subprocess.check_output([postgres_program("createdb"), *self.reach, database], env=as_user)

    def wait_until_ready(self) -> None:
        """PostgreSQL shuts down when it cannot write its log, and is then started again, as a server's would be."""

        def is_ready() -> bool:
            if self.process.poll() is not None:
                self.start()
            return not subprocess.call([postgres_program("pg_isready"), "-q", *self.reach])

        wait_until(is_ready, "PostgreSQL")

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        backends = self.descendants() if how == signal.SIGKILL else []
        super().stop(how)
        for backend in backends:
            with suppress(psutil.NoSuchProcess):
                backend.kill()


def redis(log: Path, port: int) -> Service:
    return Service(["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""], log, cwd=log.parent)


def without_termloom_settings(environment: Mapping[str, str]) -> dict[str, str]:
    """So that nothing started here can reach another installation's data."""
    theirs = ("TERMLOOM_", "DJANGO_", "PG", "DATABASE_URL", "REDIS_URL")
    return {name: value for name, value in environment.items() if not name.startswith(theirs)}


@contextmanager
def small_disk(folder: Path, megabytes: int) -> Iterator[bool]:
    """Mount a file system in memory on a new folder. Yields whether that was permitted."""
    folder.mkdir()
    mounted = not subprocess.call(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder])
    try:
        yield mounted
    finally:
        if mounted:
            subprocess.check_call(["umount", "--lazy", folder])


@contextmanager
def filled(disk: Path) -> Iterator[Callable[[], None]]:
    """Yields a function that takes whatever space is free on a small disk. All is given back on leaving."""
    if not disk.is_mount():
        raise ValueError(f"{disk} is not a disk of its own.")

    def fill() -> None:
        try:
            while True:
                ballast.write(bytes(2**20))
        except OSError as error:
            if error.errno != errno.ENOSPC:
                raise

    try:
        with (disk / "ballast").open("wb", buffering=0) as ballast:
            yield fill
    finally:
        (disk / "ballast").unlink()
