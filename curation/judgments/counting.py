"""Counting related rows inside a query."""

from typing import Any

from django.db.models import F, Func, IntegerField, QuerySet, Subquery


def count_of(rows: QuerySet[Any]) -> Subquery:
    """How many `rows` there are, for one outer row at a time: with no GROUP BY, a search can end at its first match."""
    return Subquery(rows.values(count=Func(F("pk"), function="COUNT", output_field=IntegerField())))
