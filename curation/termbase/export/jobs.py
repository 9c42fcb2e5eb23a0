"""Exports and snapshots that are too large to wait for. An export's file lies in the project's folder."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.utils.text import slugify

from curation.termbase.export.files import export_lexicon, other_projects
from lexicon.formats.writers.catalogue import FORMATS
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, Project, User
from lexicon.models.jobs import JobQuerySet
from mlcore.errors import InputError
from mlcore.progress import Progress

KIND = "export"
EXPORTS_KEPT = 3
"""For each person in a project."""


def exports_of(project: Project, user: User | None) -> JobQuerySet:
    return project.jobs.filter(kind=KIND, created_by=user).order_by("-pk")


def file_of(job: Job) -> Path:
    return job.project.folder / "exports" / job.arguments["file"]


def file_name(project: Project, options: Mapping[str, Any]) -> str:
    marks = "reversed" * options.get("reverse", False), "multilingual" * bool(options.get("together_with"))
    parts = project.slug, *(slugify(options.get(name) or "") for name in ("snapshot", "source", "target")), *marks
    return f"{'-'.join(filter(None, parts))}.{FORMATS[options['format']].extension}"


def start_export(project: Project, user: User, options: Mapping[str, Any]) -> Job:
    """`options` are those of `export_lexicon`, with the other projects by slug."""
    unfinished = list(exports_of(project, user).unfinished())
    if same := [job for job in unfinished if job.arguments["options"] == options]:
        return same[0]
    if len(unfinished) >= EXPORTS_KEPT:
        raise InputError(f"{EXPORTS_KEPT} exports of yours are under way. Wait for one to finish.")
    return enqueue(
        project, KIND, {"file": uuid4().hex, "options": options}, subject=file_name(project, options), user=user
    )


def run_export(job: Job, progress: Progress) -> dict[str, Any]:
    options, path = job.arguments["options"], file_of(job)
    others = other_projects(options["together_with"], job.created_by)
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{uuid4().hex}.part")
    try:
        with draft.open("wb") as stream:
            notes = export_lexicon(job.project, stream, **options | {"together_with": others}, progress=progress)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    for old in exports_of(job.project, job.created_by).filter(pk__lte=job.pk)[EXPORTS_KEPT:]:
        try:
            file_of(old).unlink(missing_ok=True)
        except PermissionError:  # Windows, while it is being downloaded
            continue
        old.delete()
    return {"notes": notes, "bytes": path.stat().st_size}
