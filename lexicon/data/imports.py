"""The import job: reads a staged resource into its table, all or nothing."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.db.models import Max, Q
from django.utils.module_loading import import_string

from lexicon.data.builds import BUILT_FROM, build_is_due
from lexicon.data.resources import corpus_files, read_options
from lexicon.formats.corpus import read_corpus
from lexicon.formats.glossaries.reader import read_dictionary
from lexicon.formats.memories.moses import convert_phrase_table
from lexicon.formats.records import Report
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, Project, Resource, User
from mlcore.corpus.segments import write_segments
from mlcore.errors import InputError
from mlcore.progress import Progress

Importer = Callable[[Resource, Path, Report, Progress], None]
"""Reads a resource, fills in the report, and writes the resource's table to the given path."""

# By path, so that importing a corpus does not load the bitext mapper.
IMPORTERS = {
    "corpus": "lexicon.data.imports.import_corpus",
    "general-corpus": "lexicon.data.imports.import_corpus",
    "phrase-table": "lexicon.data.imports.import_phrase_table",
    "dictionary": "lexicon.data.imports.import_dictionary",
    "documents": "lexicon.data.documents.import_documents",
    "glossary": "lexicon.termbase.glossaries.import_glossary",
}


def import_corpus(resource: Resource, table: Path, report: Report, progress: Progress) -> None:
    write_segments(read_corpus(corpus_files(resource), read_options(resource), report, progress), table)


def import_phrase_table(resource: Resource, table: Path, report: Report, progress: Progress) -> None:
    convert_phrase_table(resource.path("main"), table, read_options(resource), report, progress)


def import_dictionary(resource: Resource, table: Path, report: Report, progress: Progress) -> None:
    write_segments(read_dictionary(resource.path("main"), read_options(resource), report, progress), table)


def read_table(resource: Resource, progress: Progress) -> Report:
    """Make the resource's table from its uploads. The table appears whole or not at all."""
    importer: Importer = import_string(IMPORTERS[resource.kind])
    report, draft = Report(), resource.folder / f"table.{uuid4().hex}.part"
    try:
        importer(resource, draft, report, progress)
        progress("Storing", 1)
        draft.replace(resource.table)
    finally:
        draft.unlink(missing_ok=True)
    return report


def _is_being_built(project: Project) -> bool:
    """Whether a build that takes in every import so far is waiting or running."""
    builds = project.jobs.unfinished().filter(kind="build")
    if last := project.resources.ready().filter(kind__in=BUILT_FROM).aggregate(last=Max("job__finished_at"))["last"]:
        builds = builds.filter(Q(state=Job.State.QUEUED) | Q(created_at__gte=last))
    return builds.exists()


def follow_imports(project: Project, user: User | None, *, data_changed: bool = False) -> None:
    """Build once no file is left to check or to import, whichever of them came last."""
    waiting = Q(job=None) | Q(job__in=project.jobs.unfinished())
    if project.resources.filter(waiting, state=Resource.State.STAGED).exists():
        return
    is_due = build_is_due(project.pair())
    if not data_changed and (not is_due or _is_being_built(project)):
        return
    # A project with raw documents gets word pairs unasked. Others get them when an admin asks.
    if project.resources.ready().filter(kind=Resource.Kind.DOCUMENTS).exists():
        enqueue(project.pair(), "induce", user=user)
    if is_due:
        enqueue(project.pair(), "build", user=user)


def run_import(job: Job, progress: Progress) -> dict[str, Any]:
    resource = job.project.resources.get(pk=job.arguments["resource"])
    if resource.state == Resource.State.REMOVED:
        raise InputError(f"{resource} was removed. Add it again.")
    if resource.state == Resource.State.STAGED:
        resource.report = asdict(read_table(resource, progress))
        Resource.objects.filter(pk=resource.pk, state=Resource.State.STAGED).update(
            state=Resource.State.READY, report=resource.report
        )
    return {"rows": resource.report["rows"], "skipped": resource.report["skipped"]}


def after_import(job: Job) -> None:
    """The files before it are built even if the last one fails or is cancelled."""
    if job.arguments["then_build"]:
        # Two imports that end together would each leave the build to the other.
        list(Project.objects.filter(pk=job.project_id).select_for_update(no_key=True))
        imported = job.project.resources.ready().filter(pk=job.arguments["resource"])
        follow_imports(job.project, job.created_by, data_changed=imported.exclude(kind=Resource.Kind.GLOSSARY).exists())
