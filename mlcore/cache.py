"""Files that only save time. Any of them may be deleted, and everything works where none can be written."""

import mmap
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile
from uuid import uuid4

from platformdirs import user_cache_path

CHECKSUM_BYTES = 4


@cache
def cache_folder() -> Path | None:
    """`TERMLOOM_CACHE`, or else the first that can be written of the user's cache folder and one in the data folder."""
    if chosen := os.environ.get("TERMLOOM_CACHE"):
        folders = [Path(chosen)]
    else:
        home = os.environ.get("TERMLOOM_HOME")
        folders = [user_cache_path("termloom", appauthor=False), *([Path(home, "cache")] if home else [])]
    for folder in map(Path.expanduser, folders):
        with suppress(OSError):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()
            return folder.resolve()
    return None


def cache_path(name: str, package: str) -> Path | None:
    folder = cache_folder()
    return folder and folder / f"{package}-{version(package)}" / name


def cached(name: str, package: str, make: Callable[[], bytes]) -> memoryview:
    """What `make` draws from a package, made once for each version of it. A new layout needs a new name."""
    if not (path := cache_path(name, package)):
        return memoryview(make())
    with suppress(OSError, ValueError), path.open("rb") as file:
        stored = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        if _checksum(stored[:-CHECKSUM_BYTES]) == stored[-CHECKSUM_BYTES:]:
            return stored[:-CHECKSUM_BYTES]
    content, draft = make(), path.with_name(uuid4().hex)
    with suppress(OSError):
        try:
            path.parent.mkdir(exist_ok=True)
            draft.write_bytes(content + _checksum(content))
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    return memoryview(content)


def _checksum(content: bytes | memoryview) -> bytes:
    return zlib.crc32(content).to_bytes(CHECKSUM_BYTES)
