from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def migrate_if_needed() -> None:
    """Create or upgrade the database. Of several processes that start together, one does it."""
    with FileLock(settings.TERMLOOM_HOME / "tmp" / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
