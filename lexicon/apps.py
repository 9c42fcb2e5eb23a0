from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created


def _turn_off_jit(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """PostgreSQL's just-in-time compiler can take several times longer than the page's query that it compiles.

    A statement, because poolers refuse this setting as an option of the connection.
    """
    if connection.vendor == "postgresql":
        with connection.wrap_database_errors, connection.connection.cursor() as cursor:
            cursor.execute("SET jit = off")


class LexiconConfig(AppConfig):
    name = "lexicon"

    def ready(self) -> None:
        connection_created.connect(_turn_off_jit)
