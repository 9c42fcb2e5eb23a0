"""Inserting many rows, at a fraction of the cost of `bulk_create`."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.db import connection, connections
from django.db.models import BooleanField, CharField, Field, FloatField, IntegerField, JSONField, Model, TextField

from lexicon.database.batches import batches

ROWS_AT_ONCE = 200
Row = Sequence[Any]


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


def save_rows(model: type[Model], columns: Sequence[str], rows: Iterable[tuple[int | None, Row]]) -> list[int]:
    """Each is an id and its values. One statement updates those that have an id and inserts the rest. Gives the ids."""
    by_name = {field.attname: field for field in model._meta.local_concrete_fields}
    fields, quote = [by_name[name] for name in columns], connection.ops.quote_name
    converters, names = [_converter(field) for field in fields], [quote(str(field.column)) for field in fields]
    start = f"INSERT INTO {quote(model._meta.db_table)} (id, {', '.join(names)}) VALUES "
    end = f" ON CONFLICT (id) DO UPDATE SET {', '.join(f'{name} = EXCLUDED.{name}' for name in names)} RETURNING id"
    new_id, blanks, ids = "DEFAULT" if connection.vendor == "postgresql" else "NULL", ", %s" * len(fields), []
    with connection.cursor() as cursor:
        for batch in batches(rows, ROWS_AT_ONCE):
            values = [c(value) if c else value for _, row in batch for c, value in zip(converters, row, strict=True)]
            tuples = ", ".join(f"({int(pk) if pk else new_id}{blanks})" for pk, _ in batch)
            cursor.execute(start + tuples + end, values)
            ids += [pk for (pk,) in cursor.fetchall()]
    return ids


def insert_with_defaults(model: type[Model], rows: Iterable[Mapping[str, Any]]) -> int:
    """Rows give some of their columns by name. Returns how many there were."""
    defaults = {field.attname: field.get_default() for field in model._meta.concrete_fields if not field.primary_key}
    return sum(insert_rows(model, list(defaults), (list({**defaults, **row}.values()) for row in rows)))
