"""A dropped text is a job, whose files lie in a folder of its own. What people decide about its terms outlives it."""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.db.models import QuerySet

from curation.texts.text import Text, load_text, read_new_text, save_text
from lexicon.formats.records import Report
from lexicon.jobs.queue import cancel_job, enqueue
from lexicon.models import Job, Project, Role, User
from mlcore.errors import InputError
from mlcore.progress import Progress

KIND = "new-text"
MOST_TEXTS = 200
PASTED = "Pasted text.txt"


def texts_of(project: Project) -> QuerySet[Job]:
    """Newest first."""
    return project.jobs.filter(kind=KIND).order_by("-pk")


def _folder(project: Project, name: str) -> Path:
    return project.folder / "texts" / name


def add_text(project: Project, user: User, paths: Sequence[Path], pasted: str = "") -> Job:
    """The files are moved into the text's folder."""
    if not paths and not pasted.strip():
        raise InputError("Choose a file, or paste the text.")
    if texts_of(project).count() >= MOST_TEXTS:
        raise InputError(f"A project keeps {MOST_TEXTS} texts at most. Remove one that is finished.")
    names = [path.name for path in paths] + [PASTED] * bool(pasted.strip())
    folder, files = _folder(project, uuid4().hex), [f"{place}/{name}" for place, name in enumerate(names)]
    for place, file in enumerate(files):
        (folder / file).parent.mkdir(parents=True)
        if place < len(paths):
            shutil.move(paths[place], folder / file)
        else:
            (folder / file).write_text(pasted, "utf-8-sig")
    title = names[0] + (f" and {len(names) - 1:,} more" if names[1:] else "")
    return enqueue(project, KIND, {"folder": folder.name, "files": files}, subject=title, user=user)


def run_reading(job: Job, progress: Progress) -> dict[str, Any]:
    folder, report = _folder(job.project, job.arguments["folder"]), Report()
    text = read_new_text([folder / file for file in job.arguments["files"]], job.project.source, report, progress)
    save_text(text, folder / "text.json.gz")
    size = {"passages": len(text.passages), "characters": sum(len(each.text) for each in text.passages)}
    return {**size, "terms": len(text.terms), "notes": report.notes}


def open_text(project: Project, job: Job) -> Text:
    if job.state != Job.State.DONE:
        raise InputError(job.error or f"“{job.subject}” has not been read yet.")
    try:
        return load_text(_folder(project, job.arguments["folder"]) / "text.json.gz")
    except FileNotFoundError:
        raise InputError(f"The file of “{job.subject}” is gone. Drop it again: its decided terms are safe.") from None


def remove_text(project: Project, user: User, job: Job) -> None:
    role = project.role_of(user)
    if job.created_by_id != user.pk and not (role and role.includes(Role.REVIEWER)):
        raise InputError("Only a reviewer can remove a colleague's text.")
    cancel_job(job)
    job.delete()
    shutil.rmtree(_folder(project, job.arguments["folder"]), ignore_errors=True)
