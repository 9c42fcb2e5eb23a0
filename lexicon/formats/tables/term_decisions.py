"""Decisions on term candidates: `source,target,keep`."""

from pathlib import Path
from typing import NamedTuple

from lexicon.formats.files import quoted
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.tables.named_columns import NamedTable, yes_or_no

TICKS = ("x", "✓", "✔", "keep")
MADE_FOR = ("candidate", "version", "language")


class DecisionRow(NamedTuple):
    source: str
    target: str
    keep: bool
    line: int
    candidate: str = ""
    """In a downloaded list, the term that the row was made for."""
    version: str = ""
    """In a downloaded list, how the term was decided at the time."""
    language: str = ""
    """That of `target`."""


def read_term_decisions(path: Path, options: ReadOptions) -> list[DecisionRow]:
    """A row whose `keep` is empty is undecided, and is passed over."""
    table, decisions = (
        NamedTable(path, "term decisions", ("source", "target", "keep"), MADE_FOR, options, Report()),
        [],
    )
    for line, _, values in table:
        if not values["keep"]:
            continue
        if not values["source"]:
            raise table.file.error(line, "source is empty. Fill it in, or remove the row.")
        if (keep := values["keep"].lower() in TICKS or yes_or_no(values["keep"])) is None:
            raise table.file.error(
                line, f"keep is {quoted(values['keep'])}. Write yes or 1 to keep, no or 0 to reject."
            )
        made_for = (values.get(name, "") for name in MADE_FOR)
        decisions.append(DecisionRow(values["source"], values["target"], keep, line, *made_for))
    return decisions
