"""A checked file with the replacements that people made in its report."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from lexicon.check.delivery import read_delivery
from lexicon.check.findings import REPLACED, TITLES
from lexicon.check.jobs import delivery_of, reports_of
from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.mending.package import OTHER_FORMAT, Outcome, can_be_mended, mend
from lexicon.formats.records import Message, ReadOptions, Report
from lexicon.models import Job, Project
from mlcore.errors import InputError


def is_mendable(project: Project, job: Job) -> bool:
    try:
        files, options = delivery_of(project, job) if job.subject else (None, None)
    except InputError:  # its file or its language is gone
        return False
    return bool(files and options and not files.target and can_be_mended(files.main, options))


def write_mended(project: Project, job: Job, stream: BinaryIO) -> list[Outcome]:
    if not is_mendable(project, job):
        raise InputError(f"{OTHER_FORMAT} Send the feedback workbook, which has the changes, or make them by hand.")
    files, options = delivery_of(project, job)
    edits = {
        (report.pair.target, finding.source, finding.target): finding.edits
        for report in reports_of(project, job)
        for finding in report.findings(TITLES, [REPLACED])
    }

    def read(path: Path, how: ReadOptions) -> Iterator[Message]:
        return read_delivery(CorpusFiles(path), how, project.targets, Report())

    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "mended")
        outcomes = mend(files.main, options, read, lambda m: edits.get((m.language, m.source, m.target), ()), output)
        with output.open("rb") as file:
            shutil.copyfileobj(file, stream)
    return outcomes
