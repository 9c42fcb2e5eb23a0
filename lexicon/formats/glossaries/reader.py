"""Read a glossary as concepts, or the same files as a general dictionary's flat pairs."""

from collections.abc import Iterator
from pathlib import Path

from lexicon.formats.detection import detect_format, wrong_kind
from lexicon.formats.files import InputFile
from lexicon.formats.glossaries.concepts import from_view, implied_pairs
from lexicon.formats.glossaries.json_lexicon import read_json
from lexicon.formats.glossaries.table import Entry, gather_concepts, read_entries
from lexicon.formats.glossaries.tbx import read_tbx
from lexicon.formats.records import ConceptRecord, PairView, ReadOptions, Report, TermRecord
from mlcore.progress import Progress, silent
from mlcore.records import Segment

CONCEPT_READERS = ("tbx", "json")
PROGRESS_EVERY = 2000


def read_glossary(
    path: Path, options: ReadOptions, report: Report, progress: Progress = silent
) -> Iterator[ConceptRecord]:
    """`report.rows` counts what the file has: a table's rows, or the concepts of TBX and JSON."""
    file, found = _open(path, options)
    if found in CONCEPT_READERS:
        views = _concepts(file, found, options, report, progress, whole=True)
    else:
        views = gather_concepts(file, _entries(file, found, options, report, progress, whole=True))
    yield from (from_view(view, options.source, options.target) for view in views)


def read_glossary_rows(
    path: Path, options: ReadOptions, report: Report, progress: Progress = silent
) -> Iterator[object]:
    """What `read_glossary` counts, without waiting for the last row."""
    file, found = _open(path, options)
    return (_concepts if found in CONCEPT_READERS else _entries)(file, found, options, report, progress, whole=True)


def read_dictionary(path: Path, options: ReadOptions, report: Report, progress: Progress = silent) -> Iterator[Segment]:
    """A row or concept with synonyms gives several pairs, and counts once in `report.rows`."""
    file, found = _open(path, options)
    if found in CONCEPT_READERS:
        for concept in _concepts(file, found, options, report, progress):
            for pair in implied_pairs(concept.source_terms, concept.target_terms):
                yield Segment(pair.source, pair.target, file.name, concept.id)
        return
    for entry in _entries(file, found, options, report, progress):
        if len(entry.sources) == 1 == len(entry.targets):
            yield Segment(entry.source, entry.target, file.name, str(entry.line))
        else:
            for pair in implied_pairs(list(map(TermRecord, entry.sources)), list(map(TermRecord, entry.targets))):
                yield Segment(pair.source, pair.target, file.name, str(entry.line))


def _open(path: Path, options: ReadOptions) -> tuple[InputFile, str]:
    file = InputFile.at(path)
    found = detect_format(file, options)
    found = "json" if found == "keyed" and file.suffix == ".json" else found
    if found not in ("text", "xlsx", "docx", *CONCEPT_READERS):
        raise wrong_kind(file, found, "a dictionary or glossary")
    return file, found


def _concepts(
    file: InputFile, found: str, options: ReadOptions, report: Report, progress: Progress, whole: bool = False
) -> Iterator[PairView]:
    report.format = found
    concepts = read_tbx(file, options, report, whole=whole) if found == "tbx" else read_json(file, options, report)
    for count, concept in enumerate(concepts):
        if count % PROGRESS_EVERY == 0:
            progress(f"Reading {file.name}", file.share_read)
        if concept:
            report.keep(*(terms[0].text if terms else "" for terms in (concept.source_terms, concept.target_terms)))
            yield concept
    if not report.rows:
        raise report.no_rows(file.name)


def _entries(
    file: InputFile, found: str, options: ReadOptions, report: Report, progress: Progress, whole: bool = False
) -> Iterator[Entry]:
    for count, entry in enumerate(read_entries(file, found != "text", options, report, whole=whole)):
        if count % PROGRESS_EVERY == 0:
            progress(f"Reading {file.name}", file.share_read)
        if entry.source or entry.target or entry.details:
            report.keep(entry.source, entry.target)
            yield entry
    if not report.rows:
        raise report.no_rows(file.name)
