"""Creating and configuring projects."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.text import slugify

from lexicon.models import Membership, Project, Role, User
from lexicon.projects.languages import checked_languages
from mlcore.build import PRESETS, BuildSettings
from mlcore.errors import InputError


def _checked_settings(preset: str, changes: Mapping[str, Any]) -> dict[str, Any]:
    """Only what differs from the defaults is stored, so that a project follows defaults that improve."""
    if preset not in PRESETS:
        raise InputError(f"There is no preset “{preset}”. Choose from: {', '.join(PRESETS)}.")
    defaults = BuildSettings().as_dict()
    chosen = BuildSettings.from_dict({**PRESETS[preset], **changes}).as_dict()
    return {name: value for name, value in chosen.items() if value != defaults[name]}


def free_slug(name: str, fallback: str = "") -> str:
    """The fallback serves for a name without Latin letters or digits."""
    stem = (slugify(name) or slugify(fallback))[:40].strip("-") or "project"
    taken = set(Project.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    return next(slug for number in count(1) if (slug := f"{stem}-{number}" if number > 1 else stem) not in taken)


def create_project(
    slug: str,
    source: str,
    *targets: str,
    name: str = "",
    preset: str = "default",
    build_settings: Mapping[str, Any] | None = None,
    admin: User | None = None,
) -> Project:
    source, tags = checked_languages(source, targets)
    project = Project(
        slug=slug,
        name=name or slug,
        source=source,
        build_settings=_checked_settings(preset, build_settings or {}),
    )
    try:
        project.full_clean(validate_unique=False)
    except ValidationError as error:
        raise InputError(f"Cannot create “{slug}”: {' '.join(error.messages)}") from error
    try:
        with transaction.atomic():
            project.save()
            for target in tags:
                project.pairs.create(target=target)
            if admin:
                Membership.objects.create(project=project, user=admin, role=Role.ADMIN)
    except IntegrityError:
        raise InputError(f"A project “{slug}” already exists. Choose another name.") from None
    return project


def project_named(name: str, source: str, targets: Sequence[str], admin: User) -> tuple[Project, bool]:
    """The project of this name and these languages, and whether it is new. A form sent twice makes one."""
    # Chosen first, so that a twin which the next query misses takes the same slug, and one of the two fails.
    slug = free_slug(name, "-".join([source, *targets[:1]]))
    source, targets = checked_languages(source, targets)
    same = Project.objects.filter(name=name, source=source, pairs__target=targets[0])
    if not same.exists():
        try:
            return create_project(slug, source, *targets, name=name, admin=admin), True
        except InputError:
            if not same.exists():
                raise
    return same.earliest("pk"), False


def change_build_settings(project: Project, values: Mapping[str, Any], *, preset: str = "default") -> None:
    """Replace the settings with a preset and `values`. They take effect with the next build."""
    project.build_settings = _checked_settings(preset, values)
    project.save(update_fields=["build_settings"])


def rename_project(project: Project, name: str) -> None:
    project.name = name
    project.save(update_fields=["name"])
