"""Every row that belongs to a project, found through the foreign keys, so that no list of tables is kept."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.apps import apps
from django.db import models, transaction
from django.db.models import Exists, OuterRef, QuerySet

from lexicon.models import Project

Table = type[models.Model]
ROWS_AT_ONCE = 500


def foreign_keys() -> list[models.ForeignKey]:
    tables = apps.get_models(include_auto_created=True)
    return [field for table in tables for field in table._meta.local_fields if isinstance(field, models.ForeignKey)]


def _paths_to_project() -> dict[Table, str]:
    """Each table's lookup of its project, after those of the tables that it leads through."""
    paths: dict[Any, str] = {Project: "pk"}
    keys = foreign_keys()
    while onward := [key for key in keys if key.related_model in paths and key.model not in paths]:
        # A key that may be empty would miss rows, so it serves only where there is no other.
        key = min(onward, key=lambda key: (key.null, paths[key.related_model].count("__")))
        paths[key.model] = f"{key.name}__{paths[key.related_model]}"
    del paths[Project]
    return paths


def rows_of(project: Project) -> dict[Table, QuerySet]:
    """By table, in an order in which they can be deleted."""
    paths = reversed(_paths_to_project().items())
    return {table: table._base_manager.filter(**{path: project.pk}) for table, path in paths}


def with_dependents(tables: Iterable[Table]) -> set[Table]:
    """These tables, and all whose rows cannot stand without theirs."""
    found, required = set(tables), [key for key in foreign_keys() if not key.null]
    while more := {key.model for key in required if key.related_model in found} - found:
        found |= more
    return found


def delete_rows(rows: QuerySet) -> None:
    """Past the protection of judgments, and loading nothing. The database checks the references at the commit."""
    rows._raw_delete(rows.db)


def _referrers_first(table: Table, seen: set[Table]) -> Iterator[Table]:
    seen.add(table)
    for key in foreign_keys():
        if key.related_model is table and key.model not in seen:
            yield from _referrers_first(key.model, seen)
    yield table


def thin_out(project: Project) -> Iterator[None]:
    """Delete, a short transaction at each step, the rows that nothing refers to. Only rings and chains are left."""
    owned = rows_of(project)
    for table in filter(owned.__contains__, _referrers_first(Project, set())):
        keys = [key for key in foreign_keys() if key.related_model is table]
        unused = [~Exists(key.model._base_manager.filter(**{key.name: OuterRef("pk")})) for key in keys]
        ids = list(owned[table].order_by("-pk").values_list("pk", flat=True))
        for start in range(0, len(ids), ROWS_AT_ONCE):
            with transaction.atomic():
                delete_rows(table._base_manager.filter(*unused, pk__in=ids[start : start + ROWS_AT_ONCE]))
            yield
