"""A report is a job, whose files lie in a folder of its own."""

import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.db.models import QuerySet

from lexicon.check.reading import StoredReport
from lexicon.check.writing import check_corpus, check_translation
from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.records import ReadOptions
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, Project, User
from mlcore.progress import Progress

KIND = "consistency"
TRANSLATIONS_KEPT = 20
ADDRESSES_KEPT = 1000


def reports(project: Project) -> QuerySet[Job]:
    """Newest first. A report on the corpus has no subject."""
    return project.jobs.filter(kind=KIND).order_by("-pk")


def _folder(project: Project, name: str) -> Path:
    return project.folder / "reports" / name


def open_report(project: Project, job: Job) -> StoredReport:
    return StoredReport(project, _folder(project, job.arguments["folder"]) / job.result["tables"])


def start_corpus_report(project: Project, user: User) -> Job:
    waiting = reports(project).filter(subject="", state=Job.State.QUEUED).first()
    return waiting or enqueue(project, KIND, {"folder": uuid4().hex}, user=user)


def start_translation_report(project: Project, user: User, files: Mapping[str, Path], options: dict[str, Any]) -> Job:
    """`files` are by part, as in `CorpusFiles`, and are moved into the report's folder."""
    name, kept = uuid4().hex, {part: f"{part}/{path.name}" for part, path in files.items()}
    for part, path in files.items():
        (_folder(project, name) / part).mkdir(parents=True)
        shutil.move(path, _folder(project, name) / kept[part])
    arguments = {"folder": name, "files": kept, "options": options}
    return enqueue(project, KIND, arguments, subject=" + ".join(path.name for path in files.values()), user=user)


def successor(project: Project, job_id: int) -> Job | None:
    """The report for which one that is gone was cleared away."""
    return next((job for job in reports(project) if job_id in job.arguments.get("cleared", ())), None)


def _clear_older(job: Job) -> None:
    older = reports(job.project).filter(pk__lt=job.pk).exclude(pk__in=Job.objects.unfinished())
    gone = list(older.exclude(subject="")[TRANSLATIONS_KEPT - 1 :] if job.subject else older.filter(subject=""))
    # Somebody may have one of them open, so first note where its addresses are to lead.
    cleared = {old.pk for old in gone}.union(*(each.arguments.get("cleared", ()) for each in (job, *gone)))
    job.arguments["cleared"] = sorted(cleared)[-ADDRESSES_KEPT:]
    reports(job.project).filter(pk=job.pk).update(arguments=job.arguments)
    for old in gone:
        folder = _folder(job.project, old.arguments["folder"])
        old.delete()
        shutil.rmtree(folder, ignore_errors=True)


def run_report(job: Job, progress: Progress) -> dict[str, Any]:
    project, folder = job.project, _folder(job.project, job.arguments["folder"])
    folder.mkdir(parents=True, exist_ok=True)
    # Each attempt has its own tables, so one that is thought dead cannot write into those of the next.
    tables = Path(tempfile.mkdtemp(prefix="tables-", dir=folder))
    try:
        if job.subject:
            files = CorpusFiles(**{part: folder / name for part, name in job.arguments["files"].items()})
            options = ReadOptions(project.source, project.target, **job.arguments["options"])
            summary = check_translation(project, files, options, tables, progress)
        else:
            summary = check_corpus(project, tables, progress)
    except BaseException:
        shutil.rmtree(tables, ignore_errors=True)
        raise
    _clear_older(job)
    return summary | {"tables": tables.name}
