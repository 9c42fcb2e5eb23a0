from typing import Any

from django.db import models


class SparseJSONField(models.JSONField):
    """For a column that is empty in most rows. Decoding those took half the time of reading a concept."""

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return [] if value == "[]" else {} if value == "{}" else super().from_db_value(value, expression, connection)

    def deconstruct(self) -> Any:
        name, _, arguments, options = super().deconstruct()
        return name, "django.db.models.JSONField", arguments, options
