"""Finding the project that a command names."""

from lexicon.models import Project
from mlcore.errors import InputError


def find_project(slug: str) -> Project:
    project = Project.objects.filter(slug=slug).first()
    if not project:
        known = ", ".join(Project.objects.order_by("slug").values_list("slug", flat=True)) or "none yet"
        raise InputError(f"There is no project “{slug}” (projects: {known}). Make one with `termloom create`.")
    return project
