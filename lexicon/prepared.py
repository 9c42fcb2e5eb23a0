"""Queries that are written and planned once. Each of those takes several times longer than running a simple one.

Worth its while only for those that every answer makes. It reaches into Django's compiler, so import-linter keeps new
callers out, and TERMLOOM_PREPARED_QUERIES=0 turns it off.
"""

import copy
import hashlib
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from itertools import count
from types import CodeType
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from django.conf import settings
from django.db import connection, connections
from django.db.models import QuerySet
from psycopg2.extensions import AsIs

Row = TypeVar("Row")
Value = int | str | datetime | list[int] | None

LONGEST_LIST = 64  # each length has SQL of its own
FIRST_STAND_IN = 2**31 - 100_000  # fits every integer column, and is no constant of a real query


def _parameters(values: Sequence[Value]) -> list[Any]:
    flat = (part for value in values for part in (value if isinstance(value, list) else [value]))
    return [connection.ops.adapt_datetimefield_value(part) if isinstance(part, datetime) else part for part in flat]


def _stand_in(value: Value, numbers: "count[int]") -> Value:
    if isinstance(value, list):
        return [next(numbers) for _ in value]
    if isinstance(value, datetime):
        return datetime.fromtimestamp(next(numbers), UTC)
    return str(next(numbers)) if isinstance(value, str) else next(numbers)


class _Prepared:
    """The query is built once, on stand-ins, and the places where they end up are noted."""

    def __init__(self, query: Callable[..., QuerySet], example: Sequence[Value]) -> None:
        numbers = count(FIRST_STAND_IN)
        stand_ins = [_stand_in(value, numbers) for value in example]
        self.queryset = query(*stand_ins)
        self.compiler = self.queryset.query.get_compiler("default")
        self.sql, constants = self.compiler.as_sql()
        place_of = {stand_in: place for place, stand_in in enumerate(_parameters(stand_ins))}
        self.sources = [(place_of.get(constant), constant) for constant in constants]
        self.name = "query_" + hashlib.sha256(repr((self.sql, self.sources)).encode()).hexdigest()[:32]
        if query.__closure__ or place_of.keys() - set(constants):
            raise TypeError("A prepared query must take every variable as an argument, and pass it on unchanged.")

    def _by_name(self, count: int) -> str:
        """SQL that runs the plan kept by this PostgreSQL connection."""
        with connection.cursor() as cursor, connection.wrap_database_errors:
            planned = _planned.setdefault(connection.connection, set())
            if self.name not in planned:
                values = [constant if place is None else AsIs(f"${place + 1}") for place, constant in self.sources]
                cursor.cursor.execute(f"PREPARE {self.name} AS {self.sql}", values)
                planned.add(self.name)
        return f"EXECUTE {self.name}({', '.join(['%s'] * count)})"

    def rows(self, given: list[Any]) -> list[Any]:
        if connection.vendor == "postgresql":
            statement = self._by_name(len(given)), given
        else:
            statement = self.sql, [constant if place is None else given[place] for place, constant in self.sources]
        # Copies, because threads share this object, and each has a connection of its own.
        compiler, queryset = copy.copy(self.compiler), object.__new__(type(self.queryset))
        vars(compiler).update(connection=connections["default"], as_sql=lambda: statement)
        vars(queryset).update(vars(self.queryset), _query=copy.copy(self.queryset.query))
        vars(queryset.query).update(get_compiler=lambda *_, **__: compiler)
        return list(queryset)


_prepared: dict[tuple[CodeType, tuple[type | int, ...]], _Prepared] = {}
_planned: WeakKeyDictionary[object, set[str]] = WeakKeyDictionary()


def _changes_the_sql(value: Value) -> bool:
    if isinstance(value, list):
        return not 0 < len(value) <= LONGEST_LIST or any(map(_changes_the_sql, value))
    return value is None or (isinstance(value, int) and not 0 <= value < 2**63)


def fetch(query: Callable[..., QuerySet[Any, Row]], *values: Value) -> list[Row]:
    """`list(query(*values))`, for a query that depends on nothing but its values: not on the clock, for instance."""
    if not settings.TERMLOOM_PREPARED_QUERIES or any(map(_changes_the_sql, values)):
        return list(query(*values))
    key = query.__code__, tuple(len(value) if isinstance(value, list) else type(value) for value in values)
    if key not in _prepared:
        _prepared[key] = _Prepared(query, values)
    return _prepared[key].rows(_parameters(values))


def fetch_one(query: Callable[..., QuerySet[Any, Row]], *values: Value) -> Row | None:
    return next(iter(fetch(query, *values)), None)
