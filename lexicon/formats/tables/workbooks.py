"""Rows of XLSX workbooks."""

import datetime
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any
from zipfile import ZipFile

from lexicon.formats import limits
from lexicon.formats.archives import member, open_archive
from lexicon.formats.files import InputFile, quoted
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.tables.columns import used_width
from lexicon.formats.tables.delimited import Row
from mlcore.errors import InputError

COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,12})\d""")
FAR_ROW = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]{0,12}(\d{4,20})""")
PLACE = re.compile(rb"""r(?<=\sr)\s*=\s*["']([A-Za-z]{0,12})(\d{1,20})["'](?=[^<>]{0,2000}+>)""")
CELL_START = re.compile(rb"<(?:\w+:)?c[\s>/]")
STRING_START = re.compile(rb"<(?:\w+:)?si[\s>/]")
STRING_COUNT = re.compile(rb"""uniqueCount\s*=\s*["'](\d{1,20})""")
STRING_INDEX = re.compile(rb"v>\s*(\d{1,9})\s*<")
LAST_ROW = 2**20
# A sheet whose rectangle is this many times its cells, and not small, is closed up before it is read.
SPARSE_FROM, SMALL_SPAN = 10, 30_000


def sheets(file: InputFile, options: ReadOptions, report: Report) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and rows of each visible sheet, or of the one asked for."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum  # Loaded only for a workbook.

    report.format = "xlsx"
    data, grid = _compact_copy(file)
    with _reading(file):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    report.sheets = list(workbook.sheet_names)
    if options.sheet and options.sheet not in report.sheets:
        raise InputError(f"{file.name} has no sheet {quoted(options.sheet)}. Choose from {', '.join(report.sheets)}.")
    for name in [options.sheet] if options.sheet else visible:
        rows = _rows(file, workbook, name)
        yield name, grid.spread(rows, with_blanks=options.tokenized) if grid else rows


class _Grid:
    """The rows and columns that hold cells, for a workbook that is read with the empty ones closed up."""

    def __init__(self, rows: set[int], columns: set[int]) -> None:
        self.rows, self.columns = sorted(rows), sorted(columns)

    def close_up(self, pieces: list[bytes]) -> bytes:
        """Takes a sheet as `PLACE.split` gives it: text, letters, number, text and so on."""
        rows = {row: b'%d"' % at for at, row in enumerate(self.rows, 1)}
        names = {column: _column_name(at) for at, column in enumerate(self.columns)} | {0: b""}
        columns = {letters: b'r="' + names[_column_number(letters)] for letters in set(pieces[1::3])}
        pieces[1::3], pieces[2::3] = (
            map(columns.__getitem__, pieces[1::3]),
            map(rows.__getitem__, map(int, pieces[2::3])),
        )
        return b"".join(pieces)

    def spread(self, rows: Iterator[Row], *, with_blanks: bool) -> Iterator[Row]:
        last = 0
        for number, (_, cells) in zip(self.rows, rows, strict=False):
            if with_blanks:
                yield from ((blank, []) for blank in range(last + 1, number))
            del cells[used_width(cells) :]
            if cells and self.columns[len(cells) - 1] > len(cells):
                filled = dict(zip(self.columns, cells, strict=False))
                cells = [filled.get(column, "") for column in range(1, max(filled) + 1)]
            yield (last := number), cells


def _rows(file: InputFile, workbook: Any, name: str) -> Iterator[Row]:
    with _reading(file):
        sheet = workbook.get_sheet_by_name(name)
        if sheet.start is None:
            return
        rows, margin = sheet.iter_rows(), [""] * sheet.start[1]
    for number in range(1, sheet.start[0] + sheet.height + 1):
        with _reading(file):
            cells: Sequence[object] = next(rows, [])
        file.share_read = number / (sheet.start[0] + sheet.height)
        yield number, margin + [cell if isinstance(cell, str) else _as_text(cell) for cell in cells]


def _as_text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return f"{value:.15g}"
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


@contextmanager
def _reading(file: InputFile) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        # A panic in the library's Rust code arrives as a BaseException whose class cannot be imported.
        if isinstance(error, InputError) or not (
            isinstance(error, Exception) or type(error).__name__ == "PanicException"
        ):
            raise
        raise InputError(f"{file.name} is a damaged workbook. Open it in a spreadsheet and save it again.") from error


def _compact_copy(file: InputFile) -> tuple[bytes, _Grid | None]:
    """The library allocates a sheet's whole rectangle and copies a shared string into each cell that shows it."""
    with open_archive(file, limits.WORKBOOK_BYTES) as archive:
        parts = {entry.filename: member(file, archive, entry) for entry in archive.infolist()}
        parts = {name: part for name, part in parts.items() if "/media/" not in name.lower()}
        shared = [name for name in parts if name.lower().endswith("sharedstrings.xml")]
        lengths = [length for name in shared for length in _string_lengths(file, parts[name])]
        spans = {name: _span(file, part, lengths) for name, part in parts.items() if name not in shared}
        spans = {name: (span, cells) for name, (span, cells) in spans.items() if cells}
        total = sum(cells for _, cells in spans.values())
        is_sparse = total <= limits.WORKBOOK_CELLS / SPARSE_FROM and any(
            span > SPARSE_FROM * cells + SMALL_SPAN for span, cells in spans.values()
        )
        sheets = {name: PLACE.split(parts[name].read_all(limits.WORKBOOK_BYTES)) for name in spans if is_sparse}
        grid, copy = _grid_of(sheets.values(), total), io.BytesIO()
        sizes = [len(grid.rows) * len(grid.columns)] if grid else [span for span, _ in spans.values()]
        if max(sizes, default=0) > limits.WORKBOOK_CELLS:
            raise _too_many_cells(file)
        if not grid:
            return file.read_all(limits.WORKBOOK_BYTES), None
        with ZipFile(copy, "w") as compact:
            for name, part in parts.items():
                data = grid.close_up(sheets[name]) if name in sheets else part.read_all(limits.WORKBOOK_BYTES)
                compact.writestr(name, data)
        return copy.getvalue(), grid


def _grid_of(sheets: Iterable[list[bytes]], cells: int) -> _Grid | None:
    """None if the sheets cannot be closed up."""
    rows, letters = set[int](), Counter[bytes]()
    for pieces in sheets:
        rows.update(map(int, pieces[2::3]))
        letters.update(pieces[1::3])
    # A cell that does not give its place follows the one before it, wherever that is moved to.
    if letters.total() - letters[b""] < cells:
        return None
    columns = set(map(_column_number, letters.keys() - {b""}))
    return _Grid(rows, columns) if columns and max(rows) <= LAST_ROW and max(columns) <= limits.COLUMNS else None


def _string_lengths(file: InputFile, part: InputFile) -> list[int]:
    starts, size = [], 0
    for text in _whole_tags(part):
        starts += [size + found.start() for found in STRING_START.finditer(text)]
        size += len(text)
        if max([len(starts), *map(int, STRING_COUNT.findall(text))]) > limits.WORKBOOK_CELLS:
            raise _too_many_cells(file)
    return [end - start for start, end in pairwise([*starts, size])]


def _span(file: InputFile, part: InputFile, lengths: list[int]) -> tuple[int, int]:
    """The size of a sheet's rectangle, and the number of cells in it."""
    columns, rows, cells, shown = 1, 1000, 0, 0
    for text in _whole_tags(part):
        columns = max([columns, *map(_column_number, set(COLUMN.findall(text)))])
        rows = max([rows, *map(int, set(FAR_ROW.findall(text)))])
        cells += len(CELL_START.findall(text))
        shown += sum(lengths[at] for at in map(int, STRING_INDEX.findall(text)) if at < len(lengths))
        if cells > limits.WORKBOOK_CELLS:
            raise _too_many_cells(file)
        if shown > limits.WORKBOOK_BYTES:
            raise InputError(
                f"{file.name} has a sheet with more than the limit of {limits.in_words(limits.WORKBOOK_BYTES)} of "
                "text. Split it, or save it as CSV."
            )
    return columns * rows, cells


def _whole_tags(part: InputFile) -> Iterator[bytes]:
    """The part in pieces, cut where no cell's tag or value is split."""
    pending = b""
    for chunk in part.chunks():
        text = pending + chunk
        cut = text.rfind(b"</", -1000)
        cut = len(text) if cut < 0 else cut + 1
        yield text[:cut]
        pending = text[cut:]
    yield pending


def _too_many_cells(file: InputFile) -> InputError:
    return InputError(
        f"{file.name} has a sheet that spans more than the limit of {limits.WORKBOOK_CELLS:,} cells. "
        "Delete its far-off rows and columns, or save it as CSV."
    )


def _column_name(at: int) -> bytes:
    return (_column_name(at // 26 - 1) if at >= 26 else b"") + bytes([ord("A") + at % 26])


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))
