"""The term base's revision, which every change raises, and the lock that raising it takes."""

from django.db import connection

from lexicon.models import Project, TermBase


def lock_term_base(project: Project) -> int:
    """Nobody else changes the project's concepts until this transaction ends. Returns its revision."""
    table = TermBase._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} (project_id, revision) VALUES (%s, 1) "
            f"ON CONFLICT (project_id) DO UPDATE SET revision = {table}.revision + 1 RETURNING revision",
            [project.pk],
        )
        return cursor.fetchall()[0][0]


def revision_of(project: Project) -> int:
    """Revisions are stored in their order, so none below this one is still to come."""
    return TermBase.objects.filter(project=project).values_list("revision", flat=True).first() or 0


def changed_since(project: Project, revision: int) -> list[int]:
    """The concepts that a later revision changed, also those that it took out of the list."""
    return list(project.concepts.filter(changed_in__gt=revision).values_list("pk", flat=True))
