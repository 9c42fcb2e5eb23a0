import gc

import pytest
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from lexicon.check.project_terms import _remembered
from termloom.database import record_as_applied

pytest_plugins = [
    "tests.fixtures.projects",
    "tests.fixtures.browsers",
    "tests.fixtures.documents",
    "tests.fixtures.deliveries",
    "tests.fixtures.approvals",
]


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        loader = MigrationLoader(None)
        MigrationRecorder(connection).ensure_schema()
        record_as_applied(loader, loader.graph.leaf_nodes())
    yield
    # Playwright's event loop keeps a connection of its own, which would stop the test database from being dropped.
    if connection.vendor == "postgresql":
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s AND pid <> pg_backend_pid()",
                [connection.settings_dict["NAME"]],
            )


@pytest.fixture(autouse=True)
def no_terms_remembered():
    """Tests share projects, and take the same revision of a term base to different ends."""
    _remembered.cache_clear()


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The slowest folder goes first, so that parallel runs end together."""
    items.sort(key=lambda item: not item.nodeid.startswith("tests/termloom/"))
    gc.freeze()  # the modules loaded so far would be scanned over and over
