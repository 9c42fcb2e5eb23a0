"""A report is a job, whose files lie in a folder of its own."""

import shutil
import tempfile
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

from django.db.models import QuerySet

from lexicon.check.report import StoredReport
from lexicon.check.report_writer import check_corpus, check_translation
from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.records import ReadOptions
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, Project, User
from mlcore.errors import InputError
from mlcore.progress import Progress

KIND = "consistency"
TRANSLATIONS_KEPT = 20
ADDRESSES_KEPT = 1000


class Asked(NamedTuple):
    target: str = ""
    """Empty for every language that the text has."""
    preferred: bool = False
    proposed: bool = False

    @classmethod
    def of(cls, job: Job) -> "Asked":
        return cls(**{name: job.arguments[name] for name in cls._fields if name in job.arguments})


AS_USUAL = Asked()


def reports(project: Project) -> QuerySet[Job]:
    """Newest first. A report on the corpus has no subject."""
    return project.jobs.filter(kind=KIND).order_by("-pk")


def _folder(project: Project, name: str) -> Path:
    return project.folder / "reports" / name


def open_reports(
    project: Project, folder: Path, result: dict[str, Any], made_at: datetime | None = None
) -> list[StoredReport]:
    """One for each language that was checked, in the project's order."""
    checked = [pair for pair in project.active_pairs if str(pair.pk) in result["pairs"]]
    is_flat = (folder / "concepts.parquet").exists()  # made by a release whose projects had one target
    return [StoredReport(pair, folder if is_flat else folder / str(pair.pk), made_at) for pair in checked]


def reports_of(project: Project, job: Job) -> list[StoredReport]:
    folder = _folder(project, job.arguments["folder"]) / job.result["tables"]
    if not (found := open_reports(project, folder, job.result, job.created_at)):
        raise InputError("The languages of this report are no longer the project's. Run the check again.")
    return found


def start_corpus_report(project: Project, user: User, asked: Asked = AS_USUAL) -> Job:
    queued = reports(project).filter(subject="", state=Job.State.QUEUED)
    waiting = next((job for job in queued if Asked.of(job) == asked), None)
    return waiting or enqueue(project, KIND, {"folder": uuid4().hex, **asked._asdict()}, user=user)


def start_translation_report(
    project: Project, user: User, files: Mapping[str, Path], options: dict[str, Any], asked: Asked = AS_USUAL
) -> Job:
    """`files` are by part, as in `CorpusFiles`, and are copied into the report's folder."""
    name, kept = uuid4().hex, {part: f"{part}/{path.name}" for part, path in files.items()}
    for part, path in files.items():
        (_folder(project, name) / part).mkdir(parents=True)
        shutil.copyfile(path, _folder(project, name) / kept[part])
    arguments = {"folder": name, "files": kept, "options": options, **asked._asdict()}
    return enqueue(project, KIND, arguments, subject=" + ".join(path.name for path in files.values()), user=user)


def start_again(project: Project, user: User, job: Job, asked: Asked) -> Job:
    if not job.subject:
        return start_corpus_report(project, user, asked)
    return start_translation_report(project, user, _files(project, job), job.arguments["options"], asked)


def _files(project: Project, job: Job) -> dict[str, Path]:
    folder = _folder(project, job.arguments["folder"])
    files = {part: folder / name for part, name in job.arguments["files"].items()}
    if not all(path.is_file() for path in files.values()):
        raise InputError(f"{job.subject} is no longer kept. Upload it again.")
    return files


def delivery_of(project: Project, job: Job) -> tuple[CorpusFiles, ReadOptions]:
    """The uploaded translation, and how it is read."""
    return CorpusFiles(**_files(project, job)), reading(project, Asked.of(job).target, job.arguments["options"])


def reading(project: Project, target: str, options: Mapping[str, Any]) -> ReadOptions:
    """With several targets and none named, the file has to name its own."""
    return ReadOptions(
        project.source, project.pair(target).target if target or not project.targets[1:] else "", **options
    )


def successor(project: Project, job_id: int) -> Job | None:
    """The report for which one that is gone was cleared away."""
    return next((job for job in reports(project) if job_id in job.arguments.get("cleared", ())), None)


def _clear_older(job: Job) -> None:
    older = reports(job.project).filter(pk__lt=job.pk).exclude(pk__in=Job.objects.unfinished())
    if job.subject:
        gone = list(older.exclude(subject="")[TRANSLATIONS_KEPT - 1 :])
    else:
        gone = [old for old in older.filter(subject="") if Asked.of(job).target in ("", Asked.of(old).target)]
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
        target, preferred, proposed = Asked.of(job)
        if job.subject:
            files, options = delivery_of(project, job)
            summary = check_translation(
                project, files, options, tables, progress, preferred=preferred, proposed=proposed
            )
        else:
            summary = check_corpus(project, target, tables, progress, preferred=preferred, proposed=proposed)
    except BaseException:
        shutil.rmtree(tables, ignore_errors=True)
        raise
    _clear_older(job)
    return summary | {"tables": tables.name}
