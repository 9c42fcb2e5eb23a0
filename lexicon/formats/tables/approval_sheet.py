"""The workbook in which a client approves terms, on its way out and back."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.tables.named_columns import NamedTable, yes_or_no
from lexicon.formats.writers.spreadsheet import FormColumn, write_form
from mlcore.languages.keys import letters_key

APPROVE, CHANGE, REJECT = "approve", "change", "reject"
DECISIONS = {
    **dict.fromkeys((APPROVE, "approved", "ok"), APPROVE),
    **dict.fromkeys((CHANGE, "changed"), CHANGE),
    **dict.fromkeys((REJECT, "rejected"), REJECT),
}
COLUMNS = [
    FormColumn("id", 0),
    FormColumn("Language", 12),
    FormColumn("Term", 24),
    FormColumn("Translation", 26),
    FormColumn(
        "Decision", 12, "Choose Approve, Change or Reject, or leave it for later.", ("Approve", "Change", "Reject")
    ),
    FormColumn("Change to", 26, "The translation that should be used instead."),
    FormColumn(
        "Old one may stay", 11, "Choose Yes if the translation that you replace may still be used.", ("Yes", "No")
    ),
    FormColumn("Comment", 30, "Anything that the translators should know."),
    FormColumn("Note", 24),
    FormColumn("Definition", 40),
    FormColumn("Example", 60),
    FormColumn("Also used in your translations", 30),
]


class AskedRow(NamedTuple):
    id: str
    language: str
    term: str
    translation: str
    note: str
    definition: str
    example: str
    rivals: str


class AnsweredRow(NamedTuple):
    line: int
    id: str
    translation: str
    """As it came back: some people type their correction over it."""
    decision: str
    change_to: str
    may_stay: bool
    comment: str


def write_approval_sheet(rows: Iterable[AskedRow], stream: BinaryIO) -> None:
    write_form("Terms to approve", COLUMNS, ([*row[:4], "", "", "", "", *row[4:]] for row in rows), stream)


def read_approval_sheet(path: Path) -> Iterator[AnsweredRow]:
    optional = ("translation", "change_to", "old_one_may_stay", "comment")
    table = NamedTable(path, "an approval workbook", ("id", "decision"), optional, ReadOptions("", ""), Report())
    for line, _, values in table:
        said, (translation, change_to, may_stay, comment) = values["decision"], (values.get(n, "") for n in optional)
        decision = DECISIONS.get(letters_key(said)) or {True: APPROVE, False: REJECT, None: ""}[yes_or_no(said)]
        if said and not decision:
            raise table.file.error(line, f"“{said[:40]}” is no decision. Choose Approve, Change or Reject.")
        if may_stay and yes_or_no(may_stay) is None:
            raise table.file.error(line, f"“Old one may stay” takes Yes or No, not “{may_stay[:40]}”.")
        yield AnsweredRow(line, values["id"], translation, decision, change_to, bool(yes_or_no(may_stay)), comment)
