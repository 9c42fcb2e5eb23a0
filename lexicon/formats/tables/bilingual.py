"""Bilingual tables, whether CSV, TSV, XLSX or DOCX."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, tee

from lexicon.formats import limits
from lexicon.formats.archives import ZIP_MAGIC
from lexicon.formats.detection import binary_format
from lexicon.formats.documents.word import word_rows
from lexicon.formats.files import InputFile, quoted
from lexicon.formats.language_check import check_languages
from lexicon.formats.language_codes import choose_sides
from lexicon.formats.memories.cat_tools import UNTRANSLATED_COPY, is_untranslated_copy
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.tables.columns import Layout, find_layout, used_width
from lexicon.formats.tables.delimited import Row, delimited_rows
from lexicon.formats.tables.workbooks import sheets
from lexicon.formats.targets import Reports, Translations, first_of, languages_in_name, targets_among
from mlcore.records import Segment

SAMPLE_ROWS = 200
SAMPLE_CELLS = 100_000


@dataclass(frozen=True)
class Table:
    layout: Layout
    rows: Iterator[Row]
    """Those below the header. Blank ones may be missing, except in tokenised text, which other files follow."""


def open_table(file: InputFile, is_workbook: bool, options: ReadOptions, report: Report) -> Table:
    if file.head.startswith(ZIP_MAGIC) and binary_format(file) == "docx":
        table = _table(file, word_rows(file, report), options, report)
    elif is_workbook:
        table = _best_sheet(file, options, report)
    else:
        table = _table(file, delimited_rows(file, options, report), options, report)
    if table.layout.code_columns:
        return Table(table.layout, _by_their_codes(file, table, options, report))
    return table


def _best_sheet(file: InputFile, options: ReadOptions, report: Report) -> Table:
    """The first sheet with a header wins over a cover sheet before it."""
    chosen: tuple[str, Table, Report] | None = None
    failure = None
    for name, rows in sheets(file, options, report):
        found = Report()
        try:
            table = _table(file, rows, options, found)
        except NoRowsError as error:
            if failure is None or found.columns:
                failure, report.columns, report.languages = error, found.columns, found.languages
                report.top_rows = found.top_rows
            continue
        if chosen is None or table.layout.header:
            chosen = name, table, found
        if table.layout.header:
            break
    if chosen is None:
        raise failure or report.no_rows(file.name)
    name, table, found = chosen
    report.columns, report.header, report.languages = found.columns, found.header, found.languages
    report.source_column, report.target_column = found.source_column, found.target_column
    report.header_row, report.top_rows = found.header_row, found.top_rows
    for note in found.notes:
        report.note(note)
    if len(report.sheets) > 1:
        report.note(f"{file.name}: only the sheet {quoted(name)} was read.")
    return table


def read_table_corpus(file: InputFile, is_workbook: bool, options: ReadOptions, report: Report) -> Iterator[Segment]:
    """A segment for every row, with both sides empty where the row is blank or was skipped."""
    table = open_table(file, is_workbook, options, report)
    segments = _segments(file, table, report)
    return segments if table.layout.named_languages else check_languages(segments, file.name, options)


def read_table_languages(file: InputFile, is_workbook: bool, options: ReadOptions, reports: Reports) -> Translations:
    """Every wanted language that has a column, a sheet or rows named for it. Nothing if the table names none."""
    whole, waiting = first_of(reports), list(reports)
    grids: Iterable[tuple[str, Iterator[Row]]]
    if file.head.startswith(ZIP_MAGIC) and binary_format(file) == "docx":
        grids = [("", word_rows(file, whole))]
    else:
        grids = sheets(file, options, whole) if is_workbook else [("", delimited_rows(file, options, whole))]
    for sheet, grid in grids:
        try:
            sample, rows = first_rows(file, grid, keep_blanks=options.tokenized)
        except NoRowsError:
            continue
        named = [target for target in waiting if _names(file.name, sheet, sample, target, options, reports)]
        readers = []
        for target, own_rows in zip(named, tee(rows, len(named)), strict=True):
            own, report = replace(options, target=target), reports[target]
            table, report.format = _table(file, own_rows, own, report), whole.format
            if table.layout.code_columns:
                table = Table(table.layout, _by_their_codes(file, table, own, report))
            readers.append(_segments(file, table, report))
            waiting.remove(target)
        # In step, so that no language makes the rows wait in memory.
        for segments in zip(*readers, strict=True):
            yield from zip(named, segments, strict=True)


def _names(name: str, sheet: str, sample: list[Row], target: str, options: ReadOptions, reports: Reports) -> bool:
    found = Report()
    try:
        layout = find_layout(name, sample, replace(options, target=target), found)
    except NoRowsError:
        return False
    finally:
        codes = found.languages or languages_in_name(sheet, (options.source, *reports))
        for code in codes:
            first_of(reports).name_language(code)
    return bool(layout.code_columns) or target in targets_among(codes, options, reports)


def _segments(file: InputFile, table: Table, report: Report) -> Iterator[Segment]:
    source, target, width, name = table.layout.source, table.layout.target, table.layout.width, file.name
    has_delimiter, header = report.format != "xlsx", table.layout.header
    for line, cells in table.rows:
        if len(cells) < width:
            cells += [""] * (width - len(cells))
        elif len(cells) > width and has_delimiter and used_width(cells) > width:
            report.skip("more cells than the other rows, so the two sides cannot be told apart", file.where(line))
            cells = [""] * width
        elif cells == header:  # at the top of each of a document's tables
            cells = [""] * width
        elif cells[source] == cells[target] != "":
            states = (cell.strip() for at, cell in enumerate(cells) if at not in (source, target))
            if is_untranslated_copy(cells[source], cells[target], states):
                report.skip(UNTRANSLATED_COPY, file.where(line))
                cells = [""] * width
        yield Segment(cells[source], cells[target], name, str(line))


def first_rows(file: InputFile, rows: Iterator[Row], keep_blanks: bool = False) -> tuple[list[Row], Iterator[Row]]:
    """The first rows that are not blank, and all the rows again."""
    sample, cells, last = [], 0, 0
    for last, row in rows:
        if len(row) > limits.COLUMNS:
            raise file.error(
                last, f"the row has more than the limit of {limits.COLUMNS:,} cells. Put one entry on a line."
            )
        if used_width(row):
            sample.append((last, row))
            cells += len(row)
            if len(sample) == SAMPLE_ROWS or cells > SAMPLE_CELLS:
                break
    if not sample:
        raise NoRowsError(f"{file.name} is empty: it has only blank rows. Check that it is the right file.")
    return sample, chain(_with_blanks(sample) if keep_blanks else sample, rows)


def check_row_count(file: InputFile, line: int, count: int) -> None:
    """For rows that are all held in memory."""
    if count > limits.GATHERED_ROWS:
        raise file.error(line, f"the file passes the limit of {limits.GATHERED_ROWS:,} rows for its kind. Split it.")


def _with_blanks(sample: list[Row]) -> Iterator[Row]:
    """Blank rows keep their place, because a file of alignments has a line for each."""
    expected = 1
    for line, cells in sample:
        yield from ((blank, []) for blank in range(expected, line))
        yield line, cells
        expected = line + 1 + sum(cell.count("\n") for cell in cells)


def _table(file: InputFile, rows: Iterator[Row], options: ReadOptions, report: Report) -> Table:
    sample, rows = first_rows(file, rows, keep_blanks=options.tokenized)
    layout = find_layout(file.name, sample, options, report)
    if sample[0][0] < layout.header_line:
        report.note(f"{file.name}: the header is on line {layout.header_line}, and what stands above it was left out.")
    if layout.header_line:
        next(row for row in rows if row[0] == layout.header_line)
    return Table(layout, rows)


def _by_their_codes(file: InputFile, table: Table, options: ReadOptions, report: Report) -> Iterator[Row]:
    """Where rows name their languages, turn those that run the other way, and blank those of another pair."""
    layout = table.layout
    for line, cells in table.rows:
        codes = [cells[at].strip() for at in layout.code_columns or () if at < len(cells)]
        if len(cells) > max(layout.source, layout.target) and len(codes) == 2 and all(codes):
            sides = choose_sides(codes, options)
            if sides == (1, 0):
                cells = list(cells)  # other languages read the same row
                cells[layout.source], cells[layout.target] = cells[layout.target], cells[layout.source]
            elif sides != (0, 1) and options.check_languages:
                report.skip("in other languages", file.where(line))
                cells = []
        yield line, cells
