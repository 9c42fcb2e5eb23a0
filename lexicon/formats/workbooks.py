"""Rows of XLSX workbooks."""

import datetime
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from lexicon.formats import limits
from lexicon.formats.archives import member, open_archive
from lexicon.formats.delimited import Row
from lexicon.formats.files import InputFile, quoted
from lexicon.formats.records import ReadOptions, Report
from mlcore.errors import InputError

COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{1,12})\d""")
FAR_ROW = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]{0,12}(\d{4,20})""")
CELL_START = re.compile(rb"<(?:\w+:)?c[\s>/]")
STRING_START = re.compile(rb"<(?:\w+:)?si[\s>/]")
STRING_COUNT = re.compile(rb"""uniqueCount\s*=\s*["'](\d{1,20})""")
STRING_INDEX = re.compile(rb"v>\s*(\d{1,9})\s*<")


def sheets(file: InputFile, options: ReadOptions, report: Report) -> Iterator[tuple[str, Iterator[Row]]]:
    """The name and rows of each visible sheet, or of the one asked for."""
    report.format = "xlsx"
    _check_size(file)
    with _reading(file):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.read_all(limits.WORKBOOK_BYTES)))
        visible = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
    report.sheets = list(workbook.sheet_names)
    if options.sheet and options.sheet not in report.sheets:
        raise InputError(f"{file.name} has no sheet {quoted(options.sheet)}. Choose from {', '.join(report.sheets)}.")
    for name in [options.sheet] if options.sheet else visible:
        yield name, _rows(file, workbook, name)


def _rows(file: InputFile, workbook: CalamineWorkbook, name: str) -> Iterator[Row]:
    with _reading(file):
        sheet = workbook.get_sheet_by_name(name)
        if sheet.start is None:
            return
        rows, margin = sheet.iter_rows(), [""] * sheet.start[1]
    for number in range(1, sheet.start[0] + sheet.height + 1):
        with _reading(file):
            cells = next(rows, [])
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


def _check_size(file: InputFile) -> None:
    """The library allocates a sheet's whole rectangle and copies a shared string into each cell that shows it."""
    with open_archive(file, limits.WORKBOOK_BYTES) as archive:
        parts = {entry.filename.lower(): member(file, archive, entry) for entry in archive.infolist()}
        shared = [parts.pop(name) for name in list(parts) if name.endswith("sharedstrings.xml")]
        lengths = [length for part in shared for length in _string_lengths(file, part)]
        for name, part in parts.items():
            if "/media/" not in name:
                _check_sheet(file, part, lengths)


def _string_lengths(file: InputFile, part: InputFile) -> list[int]:
    starts, size = [], 0
    for text in _whole_tags(part):
        starts += [size + found.start() for found in STRING_START.finditer(text)]
        size += len(text)
        if max([len(starts), *map(int, STRING_COUNT.findall(text))]) > limits.WORKBOOK_CELLS:
            raise _too_many_cells(file)
    return [end - start for start, end in pairwise([*starts, size])]


def _check_sheet(file: InputFile, part: InputFile, lengths: list[int]) -> None:
    columns, rows, cells, shown = 1, 1000, 0, 0
    for text in _whole_tags(part):
        columns = max([columns, *map(_column_number, set(COLUMN.findall(text)))])
        rows = max([rows, *map(int, set(FAR_ROW.findall(text)))])
        cells += len(CELL_START.findall(text))
        shown += sum(lengths[at] for at in map(int, STRING_INDEX.findall(text)) if at < len(lengths))
        if max(columns * rows, cells) > limits.WORKBOOK_CELLS:
            raise _too_many_cells(file)
        if shown > limits.WORKBOOK_BYTES:
            raise InputError(
                f"{file.name} has a sheet with more than the limit of {limits.in_words(limits.WORKBOOK_BYTES)} of "
                "text. Split it, or save it as CSV."
            )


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


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters.upper())))
