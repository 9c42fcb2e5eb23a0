"""The import job: reads a staged resource into a table for each of its languages, all or nothing."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

import pyarrow as pa
import pyarrow.parquet as pq
from django.db import transaction
from django.db.models import Max, Q
from django.utils.module_loading import import_string

from lexicon.data.builds import BUILT_FROM, build_is_due
from lexicon.data.resources import chosen_targets, corpus_files, read_options, report_on
from lexicon.formats.corpus import read_by_language
from lexicon.formats.glossaries.reader import read_dictionary
from lexicon.formats.language_codes import base_language
from lexicon.formats.memories.moses import convert_phrase_table
from lexicon.formats.preview import CORPORA, targets_in
from lexicon.formats.records import NoRowsError, Report
from lexicon.formats.targets import Reports, Translations
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, LanguagePair, Project, Reading, Resource, User
from mlcore.corpus.segments import BATCH_ROWS, SCHEMA, write_segments
from mlcore.errors import InputError
from mlcore.progress import Progress, part_of
from mlcore.records import Segment

Kind = Resource.Kind
Importer = Callable[[Reading, Path, Report, Progress], None]
"""Reads a resource for one language, fills in the report, and writes the table to the given path."""

# By path, so that importing a corpus loads neither the bitext mapper nor the term base.
IMPORTERS = {
    "phrase-table": "lexicon.data.imports.import_phrase_table",
    "dictionary": "lexicon.data.imports.import_dictionary",
    "documents": "lexicon.data.documents.import_documents",
}
GLOSSARY_IMPORTER = "lexicon.termbase.imports.import_glossary"


def import_phrase_table(reading: Reading, table: Path, report: Report, progress: Progress) -> None:
    options = read_options(reading.resource, reading.pair.target)
    convert_phrase_table(reading.resource.path("main"), table, options, report, progress)


def import_dictionary(reading: Reading, table: Path, report: Report, progress: Progress) -> None:
    options = read_options(reading.resource, reading.pair.target)
    write_segments(read_dictionary(reading.resource.path("main"), options, report, progress), table)


def _write_by_language(translations: Translations, tables: Mapping[str, Path]) -> None:
    waiting: dict[str, list[Segment]] = defaultdict(list)
    with ExitStack() as stack:
        writers = {
            target: stack.enter_context(pq.ParquetWriter(path, SCHEMA, compression="zstd"))
            for target, path in tables.items()
        }

        def flush(target: str) -> None:
            writers[target].write_batch(pa.record_batch(list(zip(*waiting.pop(target), strict=True)), schema=SCHEMA))

        for target, segment in translations:
            waiting[target].append(segment)
            if len(waiting[target]) == BATCH_ROWS:
                flush(target)
        for target in list(waiting):
            flush(target)


@contextmanager
def _draft(resource: Resource) -> Iterator[Path]:
    """A table appears whole or not at all."""
    draft = resource.folder / f"table.{uuid4().hex}.part"
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _read_languages(
    resource: Resource, wanted: Sequence[LanguagePair], reports: Reports, progress: Progress
) -> list[Reading]:
    """Make a table for each wanted language that the files hold."""
    files, options = corpus_files(resource), read_options(resource)
    if resource.state == Resource.State.READY:
        options = replace(options, target="")  # what names no language has gone to its own already
    readings = {pair.target: Reading(resource=resource, pair=pair, place=f"pair-{pair.pk}") for pair in wanted}
    with ExitStack() as stack:
        drafts = {target: stack.enter_context(_draft(resource)) for target in readings}
        if resource.kind in CORPORA:
            read = read_by_language(files, options, reports, progress)
            _write_by_language((each for each in read if each[0] in drafts), drafts)
        else:
            importer: Importer = import_string(IMPORTERS[resource.kind])
            targets = [target for target in targets_in(resource.kind, files, options, reports) if target in drafts]
            for done, target in enumerate(targets):
                share = part_of(progress, done / len(targets), (done + 1) / len(targets))
                importer(readings[target], drafts[target], reports[target], share)
        progress("Storing", 1)
        filled = [reading for target, reading in readings.items() if reports[target].rows]
        for reading in filled:
            reading.folder.mkdir(exist_ok=True)
            drafts[reading.pair.target].replace(reading.table)
    return filled


def _import_staged(resource: Resource, progress: Progress) -> None:
    readings = []
    if resource.kind == Kind.GLOSSARY:
        report = Report()
        import_string(GLOSSARY_IMPORTER)(resource, report, progress)
        resource.report = asdict(report)
    else:
        pairs = [resource.project.pair(target) for target in chosen_targets(resource)]
        reports = {pair.target: Report() for pair in pairs}
        readings = _read_languages(resource, pairs, reports, progress)
        resource.report = report_on(reports)
    with transaction.atomic():
        staged = Resource.objects.filter(pk=resource.pk, state=Resource.State.STAGED)
        if staged.update(state=Resource.State.READY, report=resource.report):
            Reading.objects.bulk_create(readings)


def _import_further(resource: Resource, targets: Sequence[str], progress: Progress) -> None:
    """Read an imported resource for languages that were added since. What it gave the others stays as it is."""
    project, read = resource.project, list(resource.readings.values_list("pair__target", flat=True))
    wanted = [pair for pair in project.active_pairs if pair.target in targets and pair.target not in read]
    # Another variety of the same language keeps the text that is its own.
    bases = {base_language(pair.target) for pair in wanted}
    reports = {target: Report() for target in project.targets if base_language(target) in bases}
    try:
        readings = _read_languages(resource, wanted, reports, progress) if wanted else []
    except NoRowsError:
        return
    with transaction.atomic():
        resource.refresh_from_db(fields=["report"], from_queryset=Resource.objects.select_for_update(no_key=True))
        parts = resource.report.get("targets") or dict.fromkeys(read, resource.report)
        earlier = {target: Report(**parts[target]) for target in read}
        resource.report = report_on(earlier | {each.pair.target: reports[each.pair.target] for each in readings})
        resource.save(update_fields=["report"])
        Reading.objects.bulk_create(readings, ignore_conflicts=True)


def run_import(job: Job, progress: Progress) -> dict[str, Any]:
    resource = job.project.resources.get(pk=job.arguments["resource"])
    if resource.state == Resource.State.REMOVED:
        raise InputError(f"{resource} was removed. Add it again.")
    if resource.state == Resource.State.STAGED:
        _import_staged(resource, progress)
    elif targets := job.arguments.get("targets"):
        _import_further(resource, targets, progress)
        return {"rows": sum(resource.rows_by_language.get(target, 0) for target in targets)}
    return {"rows": resource.report["rows"], "skipped": resource.report["skipped"]}


def _is_being_built(pair: LanguagePair) -> bool:
    """Whether a build that takes in every import so far is waiting or running."""
    builds = pair.jobs.unfinished().filter(kind="build")
    if last := pair.readings.ready(*BUILT_FROM).aggregate(last=Max("resource__job__finished_at"))["last"]:
        builds = builds.filter(Q(state=Job.State.QUEUED) | Q(created_at__gte=last))
    return builds.exists()


def follow_imports(project: Project, user: User | None) -> None:
    """Build each language whose data changed, once no file is left to check or to import."""
    is_unchecked = project.resources.filter(job=None, state=Resource.State.STAGED).exists()
    if is_unchecked or project.jobs.unfinished().filter(kind="import").exists():
        return
    for pair in project.active_pairs:
        if build_is_due(pair) and not _is_being_built(pair):
            # Raw documents get word pairs unasked. Other data gets them when an admin asks.
            if pair.readings.ready(Kind.DOCUMENTS).exists():
                enqueue(pair, "induce", user=user)
            enqueue(pair, "build", user=user)


def after_import(job: Job) -> None:
    """The files before it are built even if the last one fails or is cancelled."""
    if job.arguments["then_build"]:
        # Two imports that end together would each leave the build to the other.
        list(Project.objects.filter(pk=job.project_id).select_for_update(no_key=True))
        follow_imports(job.project, job.created_by)
