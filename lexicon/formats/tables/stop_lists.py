"""A stop list: a term on each line of a text file, or in one column of a table."""

from pathlib import Path

from lexicon.formats.detection import detect_format, wrong_kind
from lexicon.formats.files import InputFile
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.tables.columns import heading_key
from lexicon.formats.tables.delimited import delimited_rows
from lexicon.formats.tables.workbooks import sheets
from lexicon.formats.writers.spreadsheet import unguard
from mlcore.errors import InputError

MOST_ROWS = 50_000
HEADER_WITHIN_ROWS = 5
HEADINGS = {heading_key(name) for name in ("source", "term", "terms", "word", "words", "stop word", "stop words")}


def _has_a_letter(cell: str) -> bool:
    return any(map(str.isalpha, cell))


def read_stop_list(path: Path, options: ReadOptions) -> list[str]:
    """Lines that begin with # are comments. Figures beside a word, such as counts, are passed over."""
    file, report = InputFile.at(path), Report()
    found = detect_format(file, options)
    if found not in ("text", "xlsx"):
        raise wrong_kind(file, found, "a stop list")
    if found == "xlsx":
        read = next((rows for _, rows in sheets(file, options, report)), iter(()))
    else:
        read = delimited_rows(file, options, report, is_csv=".csv" in file.name.lower())
    rows = []
    for line, cells in read:
        if any(map(_has_a_letter, cells)) and not cells[0].startswith("#"):
            rows.append([unguard(cell.strip()) for cell in cells])
        if len(rows) > MOST_ROWS:
            raise file.error(line, f"a stop list can have {MOST_ROWS:,} lines at most.")
    if not rows:
        raise InputError(f"{file.name} holds no words. Put one term on each line.")
    for place, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
        # In a plain list, "word" and "source" are entries like any other unless they come first.
        headed = [column for column, cell in enumerate(row) if heading_key(cell) in HEADINGS]
        if headed and rows[1:] and (not place or len(row) > 1):
            return [cell for below in rows[place + 1 :] for cell in below[headed[0] :][:1] if _has_a_letter(cell)]
    return [cell for row in rows for cell in row if _has_a_letter(cell)]
