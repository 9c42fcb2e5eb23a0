from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, InterfaceError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from mlcore.errors import InputError

OWN_APPS = ("lexicon", "curation")


@contextmanager
def errors_in_words() -> Iterator[None]:
    try:
        yield
    except (DatabaseError, InterfaceError) as error:
        raise InputError(f"the database cannot be used: {' '.join(str(error).split())}") from error


def refuse_later_release(applied: Iterable[tuple[str, str]], loader: MigrationLoader, what: str) -> None:
    """This release's code would misread or damage tables that a later one has changed."""
    for app, name in applied:
        if app in OWN_APPS and (app, name) not in loader.disk_migrations:
            raise InputError(f"{what} is from a later release of Termloom (it has {app}.{name}). Upgrade first.")


def migrate_if_needed() -> None:
    """Create or upgrade the database. Of several processes that start together, one does it."""
    with FileLock(settings.TERMLOOM_HOME / "tmp" / "migrate.lock"):
        executor = MigrationExecutor(connection)
        refuse_later_release(executor.loader.applied_migrations, executor.loader, "The database")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
