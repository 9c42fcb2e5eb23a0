"""The judgments CSV: `seed_source,seed_target,source,target,synonym[,annotator]`."""

from dataclasses import dataclass
from pathlib import Path

from lexicon.formats.files import InputFile, quoted
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.tables.named_columns import NamedRow, NamedTable, yes_or_no
from mlcore.errors import InputError

TERM_COLUMNS = ("seed_source", "seed_target", "source", "target")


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
    options, report = options or ReadOptions("en", "en"), report or Report()
    required = (*TERM_COLUMNS, "synonym") if need_answers else TERM_COLUMNS
    table, judgments = NamedTable(path, "judgments", required, ("synonym", "annotator"), options, report), []
    for row in table:
        judgments.append(_row(table.file, row, need_answers))
        report.keep(judgments[-1].source, judgments[-1].target)
    if not judgments:
        raise InputError(f"{table.file.name} has a header but no rows. Add a row for each judged pair.")
    return JudgmentTable(table.columns, judgments)


def _row(file: InputFile, row: NamedRow, need_answers: bool) -> JudgmentRow:
    line, cells, values = row
    if empty := [name for name in TERM_COLUMNS if not values[name]]:
        raise file.error(line, f"{empty[0]} is empty. Fill it in, or remove the row.")
    answer = values.get("synonym", "")
    synonym = yes_or_no(answer)
    if synonym is None and need_answers:
        raise file.error(
            line, f"synonym is {quoted(answer) if answer else 'empty'}. Write 1 for a synonym and 0 otherwise."
        )
    seed_source, seed_target, source, target = (values[name] for name in TERM_COLUMNS)
    return JudgmentRow(seed_source, seed_target, source, target, synonym, values.get("annotator", ""), line, cells)
