"""Making a backup while people work: the database as of one moment, and the files that it then referred to."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from lexicon.data.builds import can_be_made_again
from lexicon.database.moments import one_moment
from lexicon.models import Build, LanguagePair
from mlcore.errors import InputError
from mlcore.progress import Progress, part_of, silent
from termloom.backup import tables
from termloom.backup.archive import FILES, FORMAT, LEFT_ALONE, Manifest, Table, is_backup, table_member, write_manifest

PACKED_ALREADY = {".gz", ".zip", ".parquet", ".xlsx", ".docx", ".npy"}


def _files_under(top: Path) -> Iterator[Path]:
    """Without builds and exports, which can be made again, and drafts."""
    for name, folders, files in os.walk(top):
        folder = Path(name)
        if folder.parent == settings.TERMLOOM_HOME / "projects":
            folders[:] = [each for each in folders if each not in ("builds", "exports")]
        yield from (folder / file for file in sorted(files) if "uploads" in folder.parts or not file.endswith(".part"))


def _kept_files() -> Iterator[Path]:
    for top in sorted(settings.TERMLOOM_HOME.iterdir()):
        if top.name not in LEFT_ALONE:
            yield from _files_under(top)


def _pin(paths: Iterable[Path], pins: Path) -> dict[str, Path]:
    """Where to read each file from, by member name. A hard link keeps it, should someone remove it meanwhile."""
    pinned, folder = {}, Path(tempfile.mkdtemp(dir=pins))
    for number, path in enumerate(paths):
        member = FILES + path.relative_to(settings.TERMLOOM_HOME).as_posix()
        with suppress(FileNotFoundError):
            try:
                (folder / str(number)).hardlink_to(path.resolve(strict=True))
                pinned[member] = folder / str(number)
            except OSError:  # some file systems have no hard links
                pinned[member] = path.resolve(strict=True)
    return pinned


def _build_files(*, every_project: bool) -> Iterator[Path]:
    for build in Build.objects.filter(pk__in=LanguagePair.objects.values("current_build")):
        if every_project or not can_be_made_again(build):
            yield from _files_under(build.folder)


def _write_tables(archive: ZipFile, migrations: list[tuple[str, str]], progress: Progress) -> dict[str, Table]:
    models = tables.models_after(migrations)
    counts = {label: model._base_manager.count() for label, model in models.items()}
    done, total = 0, sum(counts.values())
    for label, model in models.items():
        with archive.open(table_member(label), "w", force_zip64=True) as file:
            for lines in tables.dumped_lines(model):
                file.write("".join(lines).encode())
                done += len(lines)
                progress("Saving the database", done / total)
    return {label: Table(tables.columns_of(model), counts[label]) for label, model in models.items()}


def _write_files(archive: ZipFile, files: dict[str, Path], progress: Progress) -> None:
    sizes = {member: path.stat().st_size for member, path in files.items()}
    done, total = 0, max(1, sum(sizes.values()))
    for member, path in files.items():
        progress("Saving the files", done / total)
        archive.write(path, member, ZIP_STORED if Path(member).suffix.lower() in PACKED_ALREADY else ZIP_DEFLATED)
        done += sizes[member]


def _fill(archive: ZipFile, *, with_builds: bool, progress: Progress) -> Manifest:
    # Windows cannot delete a link to a file that the server has mapped. A chore clears it away later.
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR, ignore_cleanup_errors=True) as pins:
        # A file that the database names at its moment was there either just before it or just after.
        files = _pin(_kept_files(), Path(pins))
        with one_moment():
            loader, moment = MigrationLoader(connection), timezone.now().isoformat(timespec="seconds")
            files |= _pin([*_kept_files(), *_build_files(every_project=with_builds)], Path(pins))
            applied = loader.applied_migrations.keys() & loader.graph.nodes.keys()
            migrations = sorted(key for key in applied if key[0] not in tables.PASSING_APPS)
            written = _write_tables(archive, migrations, part_of(progress, 0, 0.5))
        _write_files(archive, files, part_of(progress, 0.5, 1))
    manifest = Manifest(FORMAT, metadata.version("termloom"), moment, migrations, written)
    write_manifest(archive, manifest)
    return manifest


def _check_destination(path: Path) -> None:
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_backup(path))):
        raise InputError(f"{path} exists and is not a Termloom backup. Give the name of a new file.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder {path.parent}. Create it first.")
    if (folder := path.parent.resolve()).is_relative_to(settings.TERMLOOM_HOME):
        inside = folder.relative_to(settings.TERMLOOM_HOME).parts
        if inside and inside[0] not in LEFT_ALONE:
            raise InputError(
                f"{path} would itself be part of each later backup. Choose a place outside the data folder."
            )


def write_backup(path: Path, *, with_builds: bool = False, progress: Progress = silent) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it. It may replace an earlier backup."""
    _check_destination(path)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=".termloom-", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                manifest = _fill(archive, with_builds=with_builds, progress=progress)
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return manifest
