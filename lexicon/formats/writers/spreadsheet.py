"""CSV and XLSX files that a spreadsheet opens with the text intact, and never as a formula."""

import codecs
import csv
import json
import math
import re
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

# Apostrophes already there are guarded too, so that taking one off always restores the text.
FORMULA_START = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
SHEET_ROWS = 1_048_576
CELL_CHARACTERS = 32_767
SHEET_NAME_CHARACTERS = 31


def guard(text: str) -> str:
    return "'" + text if FORMULA_START.match(text) else text


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and FORMULA_START.match(text) else text


def used_columns(
    rows: Iterable[Mapping[str, Any]], header_for: Callable[[Collection[str]], Sequence[str]]
) -> Iterator[Sequence[Any]]:
    """A header that depends on which columns hold something, and then the rows, which wait in a file meanwhile."""
    used: dict[str, Any] = {}
    with tempfile.TemporaryFile("w+", encoding="utf-8") as waiting:
        for row in rows:
            used |= (cells := {name: cell for name, cell in row.items() if cell not in ("", None)})
            waiting.write(json.dumps(cells) + "\n")
        yield (header := header_for(used.keys()))
        waiting.seek(0)
        yield from (list(map(json.loads(line).get, header)) for line in waiting)


def guarded_row(row: Sequence[Any]) -> list[Any]:
    return [cell if cell is None or isinstance(cell, int | float) else guard(str(cell)) for cell in row]


def write_csv(rows: Iterable[Sequence[Any]], stream: BinaryIO) -> None:
    """UTF-8 with a byte-order mark, which Excel needs. Numbers stay numbers, and None is an empty cell."""
    stream.write(codecs.BOM_UTF8)
    csv.writer(codecs.getwriter("utf-8")(stream)).writerows(map(guarded_row, rows))


def write_xlsx(sheets: dict[str, Iterable[Sequence[Any]]], stream: BinaryIO) -> None:
    """Each sheet's first row is its header. A sheet with more rows than Excel allows continues on another."""
    from xlsxwriter import Workbook  # Readers import this module too, for `unguard`.

    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        with Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as workbook:
            for name, rows in sheets.items():
                remaining = iter(rows)
                header = next(remaining, ())
                sheet, at = add_sheet(workbook, name, header), 0
                for row in remaining:
                    if at == SHEET_ROWS - 1:
                        sheet, at = add_sheet(workbook, name, header), 0
                    at += 1
                    write_row(sheet, at, row)
        file.seek(0)
        shutil.copyfileobj(file, stream)


class FormColumn(NamedTuple):
    heading: str
    width: int
    """0 hides it."""
    prompt: str = ""
    """Only a column with a prompt can be filled in."""
    choices: tuple[str, ...] = ()


def write_form(name: str, columns: Sequence[FormColumn], rows: Iterable[Sequence[Any]], stream: BinaryIO) -> None:
    """A sheet for someone to fill in. It has no password, so it guards against slips and no more."""
    from xlsxwriter import Workbook

    with Workbook(stream, {"in_memory": True}) as workbook:
        sheet, last = add_sheet(workbook, name, [column.heading for column in columns]), 0
        look = {"text_wrap": True, "valign": "top", "num_format": "@"}
        fixed = workbook.add_format(look)
        open_ = workbook.add_format(
            look | {"locked": False, "bg_color": "#FFF8DC", "border": 1, "border_color": "#D0D0D0"}
        )
        for last, row in enumerate(rows, 1):
            write_row(sheet, last, row)
        for at, column in enumerate(columns):
            sheet.set_column(at, at, column.width, open_ if column.prompt else fixed, {"hidden": not column.width})
            if column.prompt and last:
                kind = {"validate": "list", "source": list(column.choices)} if column.choices else {"validate": "any"}
                sheet.data_validation(1, at, last, at, kind | {"input_message": column.prompt})
        sheet.autofilter(0, 0, last, len(columns) - 1)
        sheet.protect(options={"autofilter": True, "format_rows": True, "format_columns": True})


def add_sheet(workbook: "Workbook", name: str, header: Sequence[Any]) -> "Worksheet":
    name = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name)[:SHEET_NAME_CHARACTERS].strip("' ") or "Sheet"
    taken = {sheet.name.lower() for sheet in workbook.worksheets()}
    sheet = workbook.add_worksheet(f"{name[:25]} ({len(taken) + 1})" if name.lower() in taken else name)
    if header:
        sheet.set_column(0, len(header) - 1, 22)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, 0, len(header) - 1)
        write_row(sheet, 0, header, workbook.add_format({"bold": True}))
    return sheet


def write_row(sheet: "Worksheet", at: int, row: Sequence[Any], style: Any = None) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, bool):
            sheet.write_boolean(at, column, cell, style)
        elif isinstance(cell, int | float) and math.isfinite(cell):
            sheet.write_number(at, column, cell, style)
        elif cell is not None and (text := str(cell)[:CELL_CHARACTERS]):
            if text.startswith("<r>") and text.endswith("</r>"):
                # The library would take this for its own rich text, and copy it into the XML unescaped.
                sheet.write_rich_string(at, column, text[:1], text[1:2], text[2:])
            else:
                sheet.write_string(at, column, text, style)
