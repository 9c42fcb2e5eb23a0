"""Read a glossary as concepts, or the same files as a general dictionary's flat pairs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lexicon.formats.detection import detect_format, wrong_kind
from lexicon.formats.files import InputFile
from lexicon.formats.glossaries.concepts import from_view, implied_pairs, relabelled
from lexicon.formats.glossaries.json_lexicon import read_json
from lexicon.formats.glossaries.multiterm import multiterm_entries
from lexicon.formats.glossaries.row_concepts import gather_concepts
from lexicon.formats.glossaries.rows import GlossaryRow
from lexicon.formats.glossaries.table import read_rows
from lexicon.formats.glossaries.tbx import read_tbx
from lexicon.formats.language_codes import (
    OTHER_SCRIPT,
    closeness,
    file_tag,
    language_name,
    missing_languages,
    project_codes,
)
from lexicon.formats.records import ConceptRecord, NoRowsError, ReadOptions, Report
from lexicon.formats.xml_stream import read_units
from mlcore.progress import Progress, silent
from mlcore.records import Segment

TABLES = ("text", "xlsx", "docx")
OWN_LANGUAGES = re.compile(rb'"source":\s*"([\w-]+)",\s*"target":\s*"([\w-]+)"')
PROGRESS_EVERY = 2000


def read_glossary(
    path: Path, options: ReadOptions, report: Report, progress: Progress = silent
) -> Iterator[ConceptRecord]:
    """In all its languages, one of them the project's. `report.rows` counts a table's rows, or else concepts."""
    file, found, options = _open(path, options)
    if found in TABLES:
        layout, rows = read_rows(file, found, options, report)
        yield from gather_concepts(file, layout, _counted(file, rows, options, report, progress), report)
    else:
        yield from _concepts(file, found, options, report, progress, whole=True)


def read_glossary_rows(
    path: Path, options: ReadOptions, report: Report, progress: Progress = silent
) -> Iterator[object]:
    """What `read_glossary` counts, without waiting for the last row."""
    file, found, options = _open(path, options)
    if found in TABLES:
        return _counted(file, read_rows(file, found, options, report)[1], options, report, progress)
    return _concepts(file, found, options, report, progress, whole=True)


def read_dictionary(path: Path, options: ReadOptions, report: Report, progress: Progress = silent) -> Iterator[Segment]:
    """A row or concept with synonyms gives several pairs, and counts once in `report.rows`."""
    file, found, options = _open(path, options)
    if found not in TABLES:
        concepts: Iterable[ConceptRecord] = _concepts(file, found, options, report, progress, whole=False)
    else:
        layout, rows = read_rows(file, found, options, report)
        has_pairs = len(layout.holding("term")) > 1 or not layout.holding("language")
        rows = _counted(file, rows, options, report, progress, needs_both=has_pairs)
        concepts = () if has_pairs else gather_concepts(file, layout, rows, report)
        for row in rows if has_pairs else ():
            if len(row.terms[options.source]) == 1 == len(row.terms[options.target]):
                yield Segment(row.source, row.target, file.name, str(row.line))
                continue
            for pair in implied_pairs(row.terms[options.source], row.terms[options.target]):
                yield Segment(pair.source, pair.target, file.name, str(row.line))
    for concept in concepts:
        for pair in implied_pairs(concept.terms(options.source), concept.terms(options.target)):
            yield Segment(pair.source, pair.target, file.name, concept.id)


def _open(path: Path, options: ReadOptions) -> tuple[InputFile, str, ReadOptions]:
    file = InputFile.at(path)
    found = detect_format(file, options)
    found = "json" if found == "keyed" and file.suffix == ".json" else found
    if found not in (*TABLES, "tbx", "multiterm", "json"):
        raise wrong_kind(file, found, "a dictionary or glossary")
    if found == "json" and not options.target and (own := OWN_LANGUAGES.search(file.head)):
        codes = [own[1].decode(), own[2].decode()]
        source = options.source or codes[0]
        options = replace(options, source=source, target=min(codes, key=lambda code: closeness(code, source)))
    if options.source and options.source == options.target:  # Terms are held by language, so the two must differ.
        options = replace(options, target=f"{options.target}-x-target")
    return file, found, options


def _concepts(
    file: InputFile, found: str, options: ReadOptions, report: Report, progress: Progress, whole: bool
) -> Iterator[ConceptRecord]:
    report.format = found
    if found == "json":
        views = read_json(file, options, report)
    else:
        is_tbx = found == "tbx"
        entries = (
            read_units(file, ("termEntry", "conceptEntry"), options, report)
            if is_tbx
            else multiterm_entries(file, options, report)
        )
        views = read_tbx(file, entries, options, report, whole=whole)
    labels, ours = dict[str, str](), dict[str, str]()
    for count, view in enumerate(views):
        if count % PROGRESS_EVERY == 0:
            progress(f"Reading {file.name}", file.share_read)
        if view:
            if any(each.code not in labels for each in view.other_languages):
                others = ReadOptions(
                    "", "", other_targets=tuple(set(options.languages) - {options.source, options.target})
                )
                labels = project_codes([*labels, *(each.code for each in view.other_languages)], others)
                ours = {code: label for code, label in labels.items() if label in others.languages and label != code}
            report.keep(*(terms[0].text if terms else "" for terms in (view.source_terms, view.target_terms)))
            yield relabelled(from_view(view, options.source, options.target), ours)
    _check_languages(file, options, report, needs_both=not whole and not report.rows)
    if not report.rows:
        raise report.no_rows(file.name)


def _counted(
    file: InputFile,
    rows: Iterator[GlossaryRow],
    options: ReadOptions,
    report: Report,
    progress: Progress,
    needs_both: bool = False,
) -> Iterator[GlossaryRow]:
    _check_languages(file, options, report, needs_both)
    # With no header, a row of one cell among pairs is more likely a title or a slip than a term.
    needs_both = needs_both or (not report.header and sum(role in options.languages for role in report.roles) > 1)
    for count, row in enumerate(rows):
        if count % PROGRESS_EVERY == 0:
            progress(f"Reading {file.name}", file.share_read)
        if (row.source and row.target) if needs_both else (row.terms or row.listed):
            report.keep(row.source, row.target)
            yield row
        elif row.terms:
            reason = (
                "the target is empty" if row.source else "the source is empty" if row.target else "in other languages"
            )
            report.skip(reason, file.where(row.line))
    if not report.rows:
        raise report.no_rows(file.name)


def _check_languages(file: InputFile, options: ReadOptions, report: Report, needs_both: bool = False) -> None:
    """A file with none of the project's languages is probably the wrong file."""
    labels = project_codes(report.languages, options)
    found = {*labels.values(), *report.roles} & set(options.languages)
    if options.languages and labels and options.check_languages and len(found) < 1 + needs_both:
        raise NoRowsError(missing_languages(file.name, report.languages, options))
    for code, label in labels.items():
        tag = file_tag(code)
        has_rivals = sum(bool(closeness(other, label)) for other in labels) > 1
        is_other_variety = "-" in tag and ("-" in label or has_rivals or closeness(tag, label) == OTHER_SCRIPT)
        if label in found and tag != label and is_other_variety:
            report.note(f"{file.name}: its terms in {language_name(tag)} were read as {language_name(label)}.")
