"""The judgments CSV: `seed_source,seed_target,source,target,synonym[,annotator]`."""

from dataclasses import dataclass
from pathlib import Path

from lexicon.formats.columns import HEADER_WITHIN_ROWS, heading_key, used_width
from lexicon.formats.concepts import bare_word, whole_number
from lexicon.formats.delimited import delimited_rows
from lexicon.formats.detection import detect_format, wrong_kind
from lexicon.formats.files import InputFile, quoted
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.spreadsheet import unguard
from lexicon.formats.tables import check_row_count, first_rows
from lexicon.formats.workbooks import sheets
from mlcore.errors import InputError

TERM_COLUMNS = ("seed_source", "seed_target", "source", "target")
ANSWERS = {
    **dict.fromkeys(("true", "yes", "y", "t", "vrai", "wahr", "verdadero"), True),
    **dict.fromkeys(("false", "no", "n", "f", "faux", "falsch", "falso"), False),
}
NUMERIC_ANSWERS: dict[int | None, bool] = {0: False, 1: True}


@dataclass(frozen=True)
class JudgmentRow:
    seed_source: str
    seed_target: str
    source: str
    target: str
    synonym: bool | None
    annotator: str
    line: int
    cells: list[str]
    """As in the file, one for each column."""


@dataclass(frozen=True)
class JudgmentTable:
    columns: list[str]
    rows: list[JudgmentRow]


def read_judgments(
    path: Path, *, need_answers: bool = True, options: ReadOptions | None = None, report: Report | None = None
) -> JudgmentTable:
    """`options` gives the project's languages, without which the only legacy encoding tried is Windows-1252."""
    file, options, report = InputFile.at(path), options or ReadOptions("en", "en"), report or Report()
    found = detect_format(file, options)
    if found not in ("text", "xlsx"):
        raise wrong_kind(file, found, "judgments")
    if found == "xlsx":
        rows = next((rows for _, rows in sheets(file, options, report)), iter(()))
    else:
        rows = delimited_rows(file, options, report, is_csv=True)
    sample, rows = first_rows(file, rows)
    required = (*TERM_COLUMNS, "synonym") if need_answers else TERM_COLUMNS
    header_line, header = max(
        sample[:HEADER_WITHIN_ROWS], key=lambda row: len(set(required) & set(map(heading_key, row[1])))
    )
    columns = [cell.strip() for cell in header[: used_width(header)]]
    keys = [heading_key(column) for column in columns]
    if missing := [name for name in required if name not in keys]:
        raise file.error(
            header_line, f"the header lacks {', '.join(missing)}. Start the file with {','.join(required)}."
        )
    if repeated := [name for name in (*TERM_COLUMNS, "synonym", "annotator") if keys.count(name) > 1]:
        raise file.error(header_line, f"the header has {repeated[0]} twice. Remove or rename one of them.")
    report.columns, report.header, judgments = columns, True, []
    for line, cells in rows:
        if line > header_line and used_width(cells) and cells != header:
            judgments.append(_row(file, line, cells, keys, need_answers))
            report.keep(judgments[-1].source, judgments[-1].target)
            check_row_count(file, line, len(judgments))
    if not judgments:
        raise InputError(f"{file.name} has a header but no rows. Add a row for each judged pair.")
    return JudgmentTable(columns, judgments)


def _row(file: InputFile, line: int, cells: list[str], keys: list[str], need_answers: bool) -> JudgmentRow:
    if used_width(cells) > len(keys):
        raise file.error(
            line, "the row has more cells than the header. Put quotation marks around a term with a comma."
        )
    cells = (cells + [""] * len(keys))[: len(keys)]
    values = {key: unguard(cell.strip()) for key, cell in zip(keys, cells, strict=True)}
    if empty := [name for name in TERM_COLUMNS if not values[name]]:
        raise file.error(line, f"{empty[0]} is empty. Fill it in, or remove the row.")
    answer = values.get("synonym", "")
    synonym = ANSWERS.get(bare_word(answer), NUMERIC_ANSWERS.get(whole_number(answer)))
    if synonym is None and need_answers:
        raise file.error(
            line, f"synonym is {quoted(answer) if answer else 'empty'}. Write 1 for a synonym and 0 otherwise."
        )
    seed_source, seed_target, source, target = (values[name] for name in TERM_COLUMNS)
    return JudgmentRow(seed_source, seed_target, source, target, synonym, values.get("annotator", ""), line, cells)
