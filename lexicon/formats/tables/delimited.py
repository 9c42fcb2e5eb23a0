"""Rows of CSV and TSV files."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from lexicon.formats import limits
from lexicon.formats.files import InputFile, quoted
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.text import choose_encoding, head_lines, read_lines
from mlcore.errors import InputError

Row = tuple[int, list[str]]
"""A line number and the cells that start on that line."""

DELIMITERS = ("\t", ";", ",", "|")
DELIMITER_NAMES = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
EXCEL_HINT = re.compile(r'"?sep=([^"\r])"?[,;\t]*', re.IGNORECASE)
CELL = r'(?:"(?:[^"]|"")*+"|[^"\t\n]*+)'
QUOTED_ROW = re.compile(rf"{CELL}(?:\t{CELL})*+\n")
QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')
HEADING = re.compile(r"[\w ()-]{1,40}")
SAMPLE_LINES = 300

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))


def delimited_rows(file: InputFile, options: ReadOptions, report: Report, is_csv: bool = False) -> Iterator[Row]:
    """Every row, blank ones too, with its cells unstripped."""
    encoding = choose_encoding(file, options, report)
    sample = head_lines(file, encoding)
    lines = read_lines(file, encoding)
    hint = EXCEL_HINT.fullmatch(sample[0])
    if hint:
        next(lines)
        del sample[0]
    delimiter = _given_delimiter(options.delimiter) or (
        hint[1] if hint else _likeliest_delimiter(sample, is_csv or file.suffix == ".csv")
    )
    report.delimiter = delimiter
    report.format = "tsv" if delimiter == "\t" else "csv"
    start = 2 if hint else 1
    if delimiter == "\t" and not _is_quoted(sample):
        return ((number, line.rstrip("\r").split("\t")) for number, line in enumerate(lines, start))
    return _quoted_rows(file, lines, delimiter, start)


def _quoted_rows(file: InputFile, lines: Iterator[str], delimiter: str, start: int) -> Iterator[Row]:
    number, size = start, 0

    def within_limit() -> Iterator[str]:
        nonlocal size
        for line in lines:
            size += len(line) + 1
            if size > limits.LINE_CHARACTERS + 1:
                raise file.error(
                    number,
                    f"the row runs past the limit of {limits.LINE_CHARACTERS:,} characters. Close its quoted cell.",
                )
            yield line + "\n"

    reader = csv.reader(within_limit(), delimiter=delimiter, skipinitialspace=delimiter != " ", strict=True)
    try:
        for cells in reader:
            yield number, cells
            number, size = start + reader.line_num, 0
    except csv.Error as error:
        if "new-line" in str(error):
            raise file.error(number, "a carriage return stands inside a cell. Remove it, or quote the cell.") from error
        raise file.error(
            number,
            "a quoted cell is not closed properly. Put a quotation mark at each end of the cell, and double those "
            "inside it.",
        ) from error


def _given_delimiter(given: str) -> str:
    delimiter = DELIMITER_NAMES.get(given.lower(), given)
    if len(delimiter) > 1 or delimiter in ('"', "\n", "\r", "\0"):
        raise InputError(f"{quoted(given)} cannot be the delimiter. Give one character, or tab, comma or semicolon.")
    return delimiter


def _likeliest_delimiter(lines: list[str], is_csv: bool) -> str:
    """The one that cuts most rows into the same number of cells. Commas in running text are not that regular."""
    lines = [line for line in lines if line.strip()][:SAMPLE_LINES]
    lines = [line for line in lines if not line.startswith("# ")] or lines
    if not is_csv and 2 * sum("\t" in line for line in lines) >= len(lines):
        return "\t"
    regularity = {delimiter: _regularity(lines, delimiter) for delimiter in DELIMITERS}
    best = max(DELIMITERS, key=lambda delimiter: regularity[delimiter])
    if is_csv:
        return best if regularity[best] else ","
    return best if regularity[best] >= (1 if any("\t" in line for line in lines) else 0.8) else "\t"


def _regularity(lines: list[str], delimiter: str) -> float:
    try:
        rows = list(csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return 0.0
    # A title or two may stand above the table.
    while len(rows) > max(2, len(lines) - 4) and len(rows[0]) < 2:
        del rows[0]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        return 0.0
    stray_quotes = sum(any(cell.count('"') % 2 or cell.endswith('"') for cell in row) for row in rows)
    prose = sum(f"{delimiter} " in line for line in lines)
    width, regular = widths.most_common(1)[0]
    has_header = any(len(row) == width and all(map(HEADING.fullmatch, row)) for row in rows[:5])
    return (regular - 0.1 * stray_quotes) / len(rows) - 0.05 * prose / len(lines) + 0.1 * has_header


def _is_quoted(lines: list[str]) -> bool:
    """Whether a spreadsheet quoted this tab-separated text. Otherwise quotation marks are part of the sentences."""
    text = "\n".join(lines) + "\n"
    if '"' not in text:
        return False
    end = 0
    while row := QUOTED_ROW.match(text, end):
        end = row.end()
    # Only the last cell may be left open, by the end of the sample.
    if end < len(text) and (end < 0.9 * len(text) or len(text) < 100_000):
        return False
    cells = QUOTED_CELL.findall(text, 0, end)
    bare = QUOTED_CELL.sub("", text[:end])
    if any('""' in cell for cell in cells) or not re.search(r"[^\s\d.]", bare):
        return True
    if any("\n" in cell or "\t" in cell for cell in cells):
        return len({line.count("\t") for line in lines if line.strip()}) > 1
    return all("," in cell or ";" in cell for cell in cells) and "," not in bare
