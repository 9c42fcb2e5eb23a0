"""Keeping a request from writing into a project that was deleted, folded or given other languages meanwhile."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction

from lexicon.models import Project
from mlcore.errors import InputError

EPOCH = "SELECT epoch FROM lexicon_project WHERE id = %s"
WRITES_OR_LOCKS = re.compile(r"\s*(?:INSERT|UPDATE|DELETE)\b|.* FOR (?:NO KEY )?UPDATE\b", re.DOTALL)


class ProjectChangedError(InputError):
    def __init__(self) -> None:
        super().__init__("The project has just been deleted, or its languages have changed. Reload the page.")


def _epoch(project: Project, lock: str = "") -> int | None:
    """SQLite needs no lock, as a transaction there keeps out every other writer."""
    with connection.cursor() as cursor:
        cursor.execute(f"{EPOCH} {lock if connection.features.has_select_for_update else ''}", [project.pk])
        row = cursor.fetchone()
    return row[0] if row else None


class _Guard:
    """Before a transaction first writes or locks, it holds the project, and checks that it is as the request saw it."""

    def __init__(self, project: Project) -> None:
        self.project, self.depth = project, len(connection.atomic_blocks)

    def __call__(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        is_unheld = len(connection.atomic_blocks) > self.depth and not self._is_held()
        if is_unheld and not sql.startswith(EPOCH) and WRITES_OR_LOCKS.match(sql):
            # The shared lock lets decisions run side by side, and makes `hold_alone` wait for them.
            if _epoch(self.project, "FOR KEY SHARE") != self.project.epoch:
                raise ProjectChangedError
            transaction.on_commit(self._mark)
        return execute(sql, *arguments)

    def _mark(self) -> None:
        """Django forgets it when the transaction ends, either way, which is when the lock goes."""

    def _is_held(self) -> bool:
        return any(entry[1] == self._mark for entry in connection.run_on_commit)


def explained(project: Project, error: Exception) -> Exception:
    """Rows and files vanish under a request when its project changes. That is the cause to report, if so."""
    if isinstance(error, InputError) or connection.needs_rollback or _epoch(project) == project.epoch:
        return error
    return ProjectChangedError()


@contextmanager
def guarding(project: Project) -> Iterator[None]:
    try:
        with connection.execute_wrapper(_Guard(project)):
            yield
    except Exception as error:
        if (cause := explained(project, error)) is error:
            raise
        raise cause from error


def hold_alone(project: Project) -> None:
    """Inside a transaction: wait for the writes in flight, keep out new ones, and read the project afresh."""
    _epoch(project, "FOR UPDATE")
    if not Project.objects.filter(pk=project.pk).exists():
        raise ProjectChangedError
    project.refresh_from_db()


def begin_epoch(project: Project) -> None:
    """As the last step under `hold_alone`: requests that began before it may no longer write."""
    Project.with_deleted.filter(pk=project.pk).update(epoch=project.epoch + 1)
    project.epoch += 1
