"""Decisions on term candidates: `source,target,keep`."""

from pathlib import Path
from typing import NamedTuple

from lexicon.formats.files import quoted
from lexicon.formats.named_columns import NamedTable, yes_or_no
from lexicon.formats.records import ReadOptions, Report


class DecisionRow(NamedTuple):
    source: str
    target: str
    keep: bool
    line: int


def read_term_decisions(path: Path, options: ReadOptions) -> list[DecisionRow]:
    """A row whose `keep` is empty is undecided, and is passed over."""
    table, decisions = NamedTable(path, "term decisions", ("source", "target", "keep"), (), options, Report()), []
    for line, _, values in table:
        if not values["keep"]:
            continue
        if not values["source"]:
            raise table.file.error(line, "source is empty. Fill it in, or remove the row.")
        if (keep := yes_or_no(values["keep"])) is None:
            raise table.file.error(
                line, f"keep is {quoted(values['keep'])}. Write 1 to keep a term and 0 to reject it."
            )
        decisions.append(DecisionRow(values["source"], values["target"], keep, line))
    return decisions
