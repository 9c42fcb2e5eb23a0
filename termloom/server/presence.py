"""Which long-running commands are using the data folder. Each holds a file lock, which ends with its process."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from django.conf import settings
from filelock import FileLock, Timeout

from mlcore.errors import InputError


def _running(folder: Path) -> set[str]:
    commands = set()
    for path in folder.glob("*.lock"):
        try:
            FileLock(path).acquire(blocking=False).lock.release()
            path.unlink(missing_ok=True)
        except Timeout:
            commands.add(path.name.partition(".")[0])
    return commands


@contextmanager
def present_as(command: str, *, not_beside: Collection[str] = ()) -> Iterator[set[str]]:
    """Run as `command`, unless one of `not_beside` is running. Yields the commands that were there first."""
    folder = settings.TERMLOOM_HOME / "tmp" / "running"
    folder.mkdir(exist_ok=True)
    path = folder / f"{command}.{uuid4().hex}.lock"
    own = FileLock(path)
    with FileLock(folder.with_suffix(".lock")):
        others = _running(folder)
        if rivals := sorted(others.intersection(not_beside)):
            raise InputError(
                f"`termloom {rivals[0]}` is already running on {settings.TERMLOOM_HOME}. "
                "Stop it first, or set TERMLOOM_HOME to another data folder."
            )
        own.acquire()
    try:
        yield others
    finally:
        own.release()
        with suppress(OSError):
            path.unlink()
