"""Restoring a backup of this release or of any earlier one.

The tables are made in the shape that they had, filled, and then migrated as in any upgrade. Until all of the backup
has been read and checked, what was there before is untouched.
"""

import io
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.color import no_style
from django.db import DatabaseError, DataError, IntegrityError, connection, transaction
from django.db.migrations.loader import MigrationLoader

from lexicon.database.inserts import insert_rows
from lexicon.formats.limits import in_words
from lexicon.jobs.queue import create_job
from lexicon.models import Build, Job, LanguagePair, Project, User
from mlcore import build as core
from mlcore.errors import InputError
from mlcore.progress import Progress, part_of, silent
from termloom.backup import tables
from termloom.backup.archive import FILES, Manifest, opened, place_of, read_manifest, table_member
from termloom.database import create_tables, migrate_if_needed, refuse_later_release
from termloom.server.presence import present_as


def _holds_work(folders: set[str]) -> bool:
    if any(any((settings.TERMLOOM_HOME / folder).glob("*")) for folder in folders):
        return True
    try:
        present = connection.introspection.table_names()
        return any(model._meta.db_table in present and model.objects.exists() for model in (Project, User))
    except DatabaseError:
        if connection.vendor != "sqlite":
            raise
        return True  # a damaged file may still hold something worth saving


def _unpack_files(archive: ZipFile, staging: Path, progress: Progress) -> None:
    needed, free = sum(member.file_size for member in archive.infolist()), shutil.disk_usage(staging).free
    if needed > free:
        raise InputError(f"The backup unpacks to {in_words(needed)}, but the data folder has {in_words(free)} free.")
    done = 0
    for member in archive.infolist():
        if member.filename.startswith(FILES) and not member.is_dir():
            progress("Restoring the files", done / max(1, needed))
            path = staging / place_of(member.filename)
            path.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, path.open("wb") as file:
                shutil.copyfileobj(packed, file, 2**20)
                file.flush()
                os.fsync(file.fileno())
            done += member.file_size


@contextmanager
def _new_sqlite_database(draft: Path) -> Iterator[None]:
    """Another file stands in for the database, and takes its place if all goes well."""
    real = Path(connection.settings_dict["NAME"])
    connection.close()
    connection.settings_dict["NAME"] = str(draft)
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = str(real)
    for journal in ("-wal", "-shm"):
        real.with_name(real.name + journal).unlink(missing_ok=True)
    try:
        draft.replace(real)
    except OSError:  # the database is on another disk than the data folder
        shutil.move(draft, real)


def _own_tables() -> list[str]:
    ours = ("django_", *(f"{app.label}_" for app in apps.get_app_configs()))
    return [table for table in connection.introspection.table_names() if table.startswith(ours)]


@contextmanager
def _emptied_postgresql_database() -> Iterator[None]:
    """Termloom's tables are dropped in a transaction, so they are still there if anything fails."""
    with transaction.atomic(), connection.cursor() as cursor:
        for table in _own_tables():
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
        yield


@contextmanager
def _references_checked_at_the_end() -> Iterator[None]:
    """So that tables load in any order. PostgreSQL checks a new constraint many times faster than each row."""
    if connection.vendor == "sqlite":
        yield
        connection.check_constraints()
        return
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
        cursor.execute(
            "SELECT conrelid::regclass::text, quote_ident(conname), pg_get_constraintdef(oid) FROM pg_constraint "
            "WHERE contype = 'f' AND conrelid::regclass::text = ANY(%s)",
            [_own_tables()],
        )
        references = cursor.fetchall()
        for table, name, _ in references:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
        yield
        for table, name, definition in references:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {name} {definition}")
        cursor.execute("ANALYZE")  # or the first pages would be planned as for empty tables


def _load_tables(archive: ZipFile, manifest: Manifest, progress: Progress) -> None:
    loader = MigrationLoader(None)
    not_saved = [leaf for leaf in loader.graph.leaf_nodes() if leaf[0] in tables.PASSING_APPS]
    create_tables(loader, [*manifest.migrations, *not_saved])
    models = tables.models_after(manifest.migrations)
    if models.keys() != manifest.tables.keys():
        raise ValueError("its tables do not match its migrations")
    done, total = 0, sum(table.rows for table in manifest.tables.values())
    with transaction.atomic(), _references_checked_at_the_end(), connection.cursor() as cursor:
        for label, table in manifest.tables.items():
            expected = done + table.rows
            with io.BufferedReader(archive.open(table_member(label))) as lines:  # type: ignore[type-var]
                for count in insert_rows(models[label], table.columns, tables.parsed_rows(lines)):
                    done += count
                    progress("Restoring the database", done / total)
            if done != expected:
                raise ValueError(f"rows of {label} are missing")
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
        progress("Checking the database", 1)


def _replace_database(archive: ZipFile, manifest: Manifest, scratch: Path, progress: Progress) -> None:
    is_sqlite = connection.vendor == "sqlite"
    try:
        with _new_sqlite_database(scratch / "database") if is_sqlite else _emptied_postgresql_database():
            _load_tables(archive, manifest, progress)
    except (DataError, IntegrityError, ValidationError) as error:
        raise InputError(f"The backup holds a row that the database refuses: {' '.join(str(error).split())}") from error


def _replace_folders(folders: set[str], scratch: Path) -> None:
    for name in folders:
        if (present := settings.TERMLOOM_HOME / name).exists():
            present.rename(scratch / f"replaced-{name}")
        if (restored := scratch / "files" / name).exists():
            restored.rename(present)


@transaction.atomic
def _resume_work() -> list[Job]:
    """Queue again what was running, and every build whose files are absent or of another format."""
    Job.objects.exclude(parent=None).delete()
    Job.objects.unfinished().update(state=Job.State.QUEUED, sent_at=None)
    for build in Build.objects.filter(
        pk__in=LanguagePair.objects.filter(project__deleted_at=None).values("current_build")
    ):
        try:
            core.Build(build.folder)
        except InputError:
            shutil.rmtree(build.folder, ignore_errors=True)
            create_job(build.pair, "rebuild", {"build": build.pk})
            LanguagePair.objects.filter(pk=build.pair_id).update(current_build=None)
    return list(Job.objects.unfinished().filter(kind="rebuild").order_by("pk"))


def restore_backup(path: Path, *, overwrite: bool = False, progress: Progress = silent) -> tuple[Manifest, list[Job]]:
    """Returns the manifest, and the queued jobs that make the builds again."""
    with (
        present_as("restore", not_beside=["serve", "worker", "restore"]),
        tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as name,
    ):
        scratch = Path(name)
        with opened(path) as archive:
            manifest = read_manifest(archive)
            refuse_later_release(manifest.migrations, MigrationLoader(None), "The backup")
            places = [place_of(name) for name in archive.namelist() if name.startswith(FILES) and name[-1] != "/"]
            folders = {"projects", *(place.parts[0] for place in places)}
            if not overwrite and _holds_work(folders):
                raise InputError(
                    f"The installation at {settings.TERMLOOM_HOME} already has projects or accounts. "
                    "Add --force to replace them all with the backup, or set TERMLOOM_HOME to a new folder."
                )
            (scratch / "files").mkdir()
            _unpack_files(archive, scratch / "files", part_of(progress, 0, 0.3))
            _replace_database(archive, manifest, scratch, part_of(progress, 0.3, 1))
        _replace_folders(folders, scratch)
        migrate_if_needed()
        return manifest, _resume_work()
