"""Open a glossary that is a table: CSV, TSV, XLSX, DOCX and OmegaT files."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile

from lexicon.formats.documents.word import word_rows
from lexicon.formats.files import InputFile, quoted
from lexicon.formats.glossaries.columns import GlossaryLayout
from lexicon.formats.glossaries.layout import find_glossary_layout
from lexicon.formats.glossaries.rows import GlossaryRow, read_by_layout
from lexicon.formats.language_check import check_languages
from lexicon.formats.language_codes import project_codes
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.tables.bilingual import first_rows
from lexicon.formats.tables.columns import used_width
from lexicon.formats.tables.delimited import Row, delimited_rows
from lexicon.formats.tables.workbooks import sheets
from mlcore.errors import InputError

OMEGAT_SUFFIXES = (".txt", ".utf8", ".tab")


def read_rows(
    file: InputFile, found: str, options: ReadOptions, report: Report
) -> tuple[GlossaryLayout, Iterator[GlossaryRow]]:
    """A row for each of the table's, with no terms where it is blank or was skipped."""
    if found == "xlsx":
        layout, rows = _best_sheet(file, options, report)
    elif found == "docx":
        layout, rows = _laid_out(file, word_rows(file, report), options, report)
    else:
        lines = _without_comments(file, delimited_rows(file, options, report), report)
        layout, rows = _laid_out(file, lines, options, report)
    read = read_by_layout(file, layout, rows, options, report)
    return layout, read if layout.is_named else check_languages(read, file.name, options)


def _laid_out(
    file: InputFile, rows: Iterator[Row], options: ReadOptions, report: Report
) -> tuple[GlossaryLayout, Iterator[Row]]:
    sample, rows = first_rows(file, rows)
    layout = find_glossary_layout(file.name, sample, options, report)
    if sample[0][0] < (report.header_row or 0):
        report.note(f"{file.name}: the header is on line {report.header_row}, and what stands above it was left out.")
    return layout, dropwhile(lambda row: row[0] <= layout.header_line, rows)


def _best_sheet(file: InputFile, options: ReadOptions, report: Report) -> tuple[GlossaryLayout, Iterator[Row]]:
    """A sheet with a header wins over a cover sheet, and then the one with most of the project's languages."""
    best: tuple[tuple[int, ...], str, list[Row], Iterator[Row]] | None = None
    for name, grid in sheets(file, options, report):
        try:
            sample, rows = first_rows(file, grid)
        except NoRowsError:
            continue
        glance = Report()
        with suppress(InputError):
            find_glossary_layout(file.name, sample, options, glance)
        held = {*glance.roles, *project_codes(glance.languages, options).values()}
        rank = (bool(glance.header), len(held & set(options.languages)), len(glance.columns) > 1)
        best = best if best and best[0] >= rank else (rank, name, sample, rows)
        if all(rank) and held >= set(options.languages):
            break
    if best is None:
        raise NoRowsError(f"{file.name} is empty: it has only blank rows. Check that it is the right file.")
    if len(report.sheets) > 1:
        report.note(f"{file.name}: only the sheet {quoted(best[1])} was read.")
    return _laid_out(file, best[3], options, report)


def _without_comments(file: InputFile, rows: Iterator[Row], report: Report) -> Iterator[Row]:
    """OmegaT takes every line that starts with # for a comment. Elsewhere `#define` is a term."""
    for line, cells in rows:
        if used_width(cells) == 1 and cells[0].startswith("```"):  # around a table that was copied from a chat
            continue
        if cells and cells[0].startswith("#"):
            is_pair = used_width(cells) > 1
            if not is_pair or (report.format == "tsv" and file.suffix in OMEGAT_SUFFIXES):
                if is_pair:
                    report.skip("starts with #, which marks a comment in an OmegaT glossary", file.where(line))
                continue
        yield line, cells
