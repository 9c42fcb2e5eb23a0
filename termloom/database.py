from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import InterfaceError, OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from mlcore.errors import InputError


@contextmanager
def errors_in_words() -> Iterator[None]:
    try:
        yield
    except (OperationalError, InterfaceError) as error:
        raise InputError(f"the database cannot be used: {' '.join(str(error).split())}") from error


def migrate_if_needed() -> None:
    """Create or upgrade the database. Of several processes that start together, one does it."""
    with FileLock(settings.TERMLOOM_HOME / "tmp" / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
