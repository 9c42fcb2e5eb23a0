"""Any model's rows as JSON lines that mean the same to SQLite and PostgreSQL, and back."""

import base64
import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from lexicon.database.batches import batches
from lexicon.database.inserts import ROWS_AT_ONCE, Row

# Who is signed in, who mistyped a password and which workers were alive: none of it should outlast a restore.
PASSING_APPS = {"sessions", "axes"}
PASSING_MODELS = {"lexicon.workerheartbeat"}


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
