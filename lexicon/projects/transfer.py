"""Handing one project's rows and files to another. The tables are found through their keys, as for a deletion."""

import shutil
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from lexicon.database.batches import batches
from lexicon.models import Project
from lexicon.projects.dependents import Table, foreign_keys

Twins = Mapping[int, int]
"""For each row that is left behind, the one that stands for it from now on."""


def twins_among(left: QuerySet, kept: QuerySet, *fields: str) -> Twins:
    """The rows that agree in these fields."""
    standing = {tuple(values): pk for pk, *values in kept.values_list("pk", *fields).iterator()}
    rows = ((pk, standing.get(tuple(values))) for pk, *values in left.values_list("pk", *fields).iterator())
    return {pk: twin for pk, twin in rows if twin}


def redirect_references(table: Table, twins: Twins) -> None:
    """Make every row that refers to one of the twins refer to its counterpart."""
    quoted = connection.ops.quote_name
    for key in (key for key in foreign_keys() if key.related_model is table):
        name, column = quoted(key.model._meta.db_table), quoted(str(key.column))
        for batch in batches(twins.items(), 300):
            cases, places = "WHEN %s THEN %s " * len(batch), ", ".join(["%s"] * len(batch))
            with connection.cursor() as cursor:
                cursor.execute(
                    f"UPDATE {name} SET {column} = CASE {column} {cases} END WHERE {column} IN ({places})",
                    [*(pk for both in batch for pk in both), *(old for old, _ in batch)],
                )


def rename_taken(rows: QuerySet, others: QuerySet, field: str, suffix: str) -> None:
    """Give the suffix to each of `rows` whose name one of `others` has."""
    names, taken = dict(rows.values_list("pk", field)), set(others.values_list(field, flat=True))
    used, longest = {*names.values(), *taken}, rows.model._meta.get_field(field).max_length
    for pk, name in ((pk, name) for pk, name in names.items() if name in taken):
        endings = (suffix if number == 1 else f"{suffix}{number}" for number in count(1))
        free = next(new for ending in endings if (new := name[: longest - len(ending)] + ending) not in used)
        used.add(free)
        rows.model._base_manager.filter(pk=pk).update(**{field: free})


def unique_within_a_project() -> dict[Table, list[str]]:
    """The tables in which two projects' rows can collide, with the other fields that they would share."""
    found: dict[Table, list[str]] = {}
    for key in (key for key in foreign_keys() if key.related_model is Project):
        constraints: Any = key.model._meta.constraints
        unique = [each.fields for each in constraints if key.name in getattr(each, "fields", ()) and not each.condition]
        if unique or key.unique:
            found[key.model] = [name for fields in unique[:1] for name in fields if name != key.name]
    return found


def move_rows(other: Project, into: Project) -> None:
    """All but those that the project has already, which go when the other is deleted."""
    unique = unique_within_a_project()
    for key in (key for key in foreign_keys() if key.related_model is Project):
        every = key.model._base_manager
        rows = every.filter(**{key.name: other})
        if key.model in unique:
            same = {name: OuterRef(name) for name in unique[key.model]}
            rows = rows.filter(~Exists(every.filter(**{key.name: into}, **same)))
        rows.update(**{key.name: into})


def _share(source: str, destination: str) -> None:
    if not Path(destination).exists():
        try:
            Path(destination).hardlink_to(source)
        except OSError:  # some file systems have no hard links
            shutil.copyfile(source, destination)


def share_files(other: Project, into: Project) -> None:
    """Both projects have them until the other is deleted, so that a fold which fails half way loses none."""
    if other.folder.exists():
        locks = shutil.ignore_patterns("*.lock")
        shutil.copytree(other.folder, into.folder, ignore=locks, copy_function=_share, dirs_exist_ok=True)
