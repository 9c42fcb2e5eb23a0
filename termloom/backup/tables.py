"""Any model's rows as JSON lines that mean the same to SQLite and PostgreSQL, and back."""

import base64
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from django.db import connection, connections
from django.db.migrations.loader import MigrationLoader
from django.db.models import BooleanField, CharField, Field, FloatField, IntegerField, JSONField, Model, TextField

from lexicon.batches import batches

# Who is signed in, who mistyped a password and which workers were alive: none of it should outlast a restore.
PASSING_APPS = {"sessions", "axes"}
PASSING_MODELS = {"lexicon.workerheartbeat"}

ROWS_AT_ONCE = 200
Row = Sequence[Any]


def models_after(migrations: list[tuple[str, str]]) -> dict[str, type[Model]]:
    """The models to keep, by label, in the shape that those migrations gave them."""
    apps = MigrationLoader(None).project_state(migrations).apps
    models = {model._meta.label_lower: model for model in apps.get_models(include_auto_created=True)}
    return {
        label: model
        for label, model in sorted(models.items())
        if model._meta.managed and not model._meta.proxy and label not in PASSING_MODELS
    }


def columns_of(model: type[Model]) -> list[str]:
    return [field.attname for field in model._meta.local_concrete_fields if not field.generated]


def _as_text(value: object) -> str:
    """What JSON has no type for, as the field's `to_python` reads it."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def dumped_lines(model: type[Model]) -> Iterator[list[str]]:
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":"), check_circular=False).encode
    rows = model._base_manager.order_by("pk").values_list(*columns_of(model)).iterator(ROWS_AT_ONCE)
    for batch in batches(rows, ROWS_AT_ONCE):
        yield [encode(row) + "\n" for row in batch]


def _without_nulls(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\0", "\N{REPLACEMENT CHARACTER}")
    if isinstance(value, dict):
        return {_without_nulls(name): _without_nulls(part) for name, part in value.items()}
    return [_without_nulls(part) for part in value] if isinstance(value, list) else value


def parsed_rows(lines: Iterable[bytes]) -> Iterator[Row]:
    """SQLite stores null characters, which an import's report may quote from a file, but PostgreSQL refuses them."""
    refuses_nulls = connection.vendor == "postgresql"
    for line in lines:
        row = json.loads(line.decode())
        yield _without_nulls(row) if refuses_nulls and b"\\u0000" in line else row


def _converter(field: Field) -> Callable[[Any], Any] | None:
    """None where the value goes to the database as it is, which is most columns and saves most of the time."""
    database, stored = connections["default"], getattr(field, "target_field", field)
    if isinstance(stored, BooleanField | CharField | FloatField | IntegerField | TextField):
        return None
    if isinstance(field, JSONField) and not field.null:
        return lambda value: field.get_db_prep_value(value, database)  # None is JSON's own null here
    return lambda value: field.get_db_prep_save(field.to_python(value), database)


def insert_rows(model: type[Model], columns: Sequence[str], rows: Iterable[Row]) -> Iterator[int]:
    """Insert rows exactly as given, which the ORM would not: it stamps times anew. Yields each batch's size."""
    by_name = {field.attname: field for field in model._meta.local_concrete_fields}
    fields, quote = [by_name[name] for name in columns], connection.ops.quote_name
    converters = [(place, convert) for place, field in enumerate(fields) if (convert := _converter(field))]
    start = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(quote(str(f.column)) for f in fields)}) VALUES "
    blanks = f"({', '.join(['%s'] * len(fields))})"
    with connection.cursor() as cursor:
        for batch in batches(rows, ROWS_AT_ONCE):
            values: list[Any] = []
            for row in batch:
                first = len(values)
                values += row
                if len(values) != first + len(fields):
                    raise ValueError(f"a row of {model._meta.label_lower} has the wrong number of columns")
                for place, convert in converters:
                    values[first + place] = convert(values[first + place])
            cursor.execute(start + ", ".join([blanks] * len(batch)), values)
            yield len(batch)
