from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError, InterfaceError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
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


def create_tables(loader: MigrationLoader, migrations: list[tuple[str, str]]) -> None:
    """Give an empty database the tables that those migrations lead to. Replaying them takes ten times as long."""
    recorder = MigrationRecorder(connection)
    with connection.schema_editor() as editor:
        editor.create_model(recorder.Migration)
        for model in loader.project_state(migrations).apps.get_models():
            if model._meta.can_migrate(connection):
                editor.create_model(model)
        record_as_applied(loader, migrations)


def record_as_applied(loader: MigrationLoader, migrations: list[tuple[str, str]]) -> None:
    recorder = MigrationRecorder(connection)
    in_order = dict.fromkeys(step for migration in migrations for step in loader.graph.forwards_plan(migration))
    recorder.migration_qs.bulk_create(recorder.Migration(app=app, name=name) for app, name in in_order)


def migrate_if_needed() -> None:
    """Create or upgrade the database. Of several processes that start together, one does it."""
    with FileLock(settings.TERMLOOM_HOME / "tmp" / "migrate.lock"):
        executor = MigrationExecutor(connection)
        refuse_later_release(executor.loader.applied_migrations, executor.loader, "The database")
        latest = executor.loader.graph.leaf_nodes()
        if not executor.recorder.has_table():
            create_tables(executor.loader, latest)
        elif executor.migration_plan(latest):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
