"""A CSV or XLSX table of people's answers, whose columns are known by their headings."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from lexicon.formats.detection import detect_format, wrong_kind
from lexicon.formats.files import InputFile
from lexicon.formats.glossaries.concepts import whole_number
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.tables.bilingual import check_row_count, first_rows
from lexicon.formats.tables.columns import HEADER_WITHIN_ROWS, heading_key, used_width
from lexicon.formats.tables.delimited import delimited_rows
from lexicon.formats.tables.workbooks import sheets
from lexicon.formats.writers.spreadsheet import unguard
from mlcore.languages.keys import letters_key

ANSWERS = {
    **dict.fromkeys(("true", "yes", "y", "t", "vrai", "wahr", "verdadero"), True),
    **dict.fromkeys(("false", "no", "n", "f", "faux", "falsch", "falso"), False),
}
NUMERIC_ANSWERS: dict[int | None, bool] = {0: False, 1: True}


def yes_or_no(cell: str) -> bool | None:
    return ANSWERS.get(letters_key(cell), NUMERIC_ANSWERS.get(whole_number(cell)))


class NamedRow(NamedTuple):
    line: int
    cells: list[str]
    """As in the file, one for each column."""
    values: dict[str, str]
    """By heading key."""


class NamedTable:
    """Iterate once for the rows below the header, less blank ones. `kind` says in messages what the file is for."""

    def __init__(
        self,
        path: Path,
        kind: str,
        required: Sequence[str],
        optional: Sequence[str],
        options: ReadOptions,
        report: Report,
    ) -> None:
        self.file = file = InputFile.at(path)
        found = detect_format(file, options)
        if found not in ("text", "xlsx"):
            raise wrong_kind(file, found, kind)
        if found == "xlsx":
            rows = next((rows for _, rows in sheets(file, options, report)), iter(()))
        else:
            rows = delimited_rows(file, options, report, is_csv=True)
        sample, self._rows = first_rows(file, rows)
        self._header_line, self._header = max(
            sample[:HEADER_WITHIN_ROWS], key=lambda row: len(set(required) & set(map(heading_key, row[1])))
        )
        self.columns = [cell.strip() for cell in self._header[: used_width(self._header)]]
        self._keys = [heading_key(column) for column in self.columns]
        if missing := [name for name in required if name not in self._keys]:
            raise file.error(
                self._header_line, f"the header lacks {', '.join(missing)}. Start the file with {','.join(required)}."
            )
        if repeated := [name for name in (*required, *optional) if self._keys.count(name) > 1]:
            raise file.error(self._header_line, f"the header has {repeated[0]} twice. Remove or rename one of them.")
        report.columns, report.header = self.columns, True

    def __iter__(self) -> Iterator[NamedRow]:
        keys, count = self._keys, 0
        for line, cells in self._rows:
            if line <= self._header_line or not used_width(cells) or cells == self._header:
                continue
            if used_width(cells) > len(keys):
                raise self.file.error(
                    line, "the row has more cells than the header. Put quotation marks around a term with a comma."
                )
            count += 1
            check_row_count(self.file, line, count)
            cells = (cells + [""] * len(keys))[: len(keys)]
            yield NamedRow(line, cells, {key: unguard(cell.strip()) for key, cell in zip(keys, cells, strict=True)})
