"""The layout of a backup: a zip file with a manifest, a file of JSON lines for each table, and the data folder's files.

Every later release reads this layout, so add to it and never change it.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from mlcore.errors import InputError

FORMAT = 1
MANIFEST = "termloom-backup.json"
LARGEST_MANIFEST = 2**20
FILES = "files/"

# Folders of the data folder that a backup neither holds nor replaces.
LEFT_ALONE = {"tmp", "backups", "lost+found"}
SIGNS_OF_DAMAGE = (BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, AttributeError, RuntimeError)


class Table(NamedTuple):
    columns: list[str]
    rows: int


class Manifest(NamedTuple):
    format: int
    release: str
    made_at: str
    migrations: list[tuple[str, str]]
    """Those that had been applied: they say what shape the tables have."""
    tables: dict[str, Table]
    """By model label."""


def table_member(label: str) -> str:
    return f"tables/{label}.jsonl"


def read_manifest(archive: ZipFile) -> Manifest:
    with archive.open(MANIFEST) as file:
        given = json.loads(file.read(LARGEST_MANIFEST))
    if given["format"] > FORMAT:
        raise InputError(f"The backup is from a later release of Termloom ({given['release']}). Upgrade first.")
    migrations = [(app, name) for app, name in given["migrations"]]
    tables = {label: Table(**table) for label, table in given["tables"].items()}
    return Manifest(given["format"], given["release"], given["made_at"], migrations, tables)


def write_manifest(archive: ZipFile, manifest: Manifest) -> None:
    tables = {label: table._asdict() for label, table in manifest.tables.items()}
    archive.writestr(MANIFEST, json.dumps(manifest._asdict() | {"tables": tables}, indent=1))


def place_of(member: str) -> PurePosixPath:
    """Where in the data folder a member under FILES belongs. Raises ValueError for anywhere it must not go."""
    parts = member.removeprefix(FILES).split("/")
    if len(parts) < 2 or parts[0] in LEFT_ALONE or any(Path(part).parts != (part,) or part == ".." for part in parts):
        raise ValueError(f"it holds a file for {member!r}")
    return PurePosixPath(*parts)


@contextmanager
def opened(path: Path) -> Iterator[ZipFile]:
    """Damage that shows only as a member is read is reported in the same way."""
    try:
        with ZipFile(path) as archive:
            yield archive
    except SIGNS_OF_DAMAGE as error:
        reason = str(error.args[0] if error.args else "it ends early").rstrip(".")
        raise InputError(f"{path} is not a Termloom backup, or it is damaged ({reason}).") from error


def is_backup(path: Path) -> bool:
    try:
        with opened(path) as archive:
            return MANIFEST in archive.namelist()
    except InputError:
        return False
