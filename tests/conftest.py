import gc

import pytest
from django.db import connection

pytest_plugins = ["tests.fixtures.projects", "tests.fixtures.browsers", "tests.fixtures.documents"]


@pytest.fixture(scope="session")
def django_db_setup(django_db_setup, django_db_blocker):
    """Playwright's event loop keeps a connection of its own, which would stop the test database from being dropped."""
    yield
    if connection.vendor == "postgresql":
        with django_db_blocker.unblock(), connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = %s AND pid <> pg_backend_pid()",
                [connection.settings_dict["NAME"]],
            )


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The slowest folder goes first, so that parallel runs end together."""
    items.sort(key=lambda item: not item.nodeid.startswith("tests/termloom/"))
    gc.freeze()  # the modules loaded so far would be scanned over and over
