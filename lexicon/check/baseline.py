"""A file in a repository that lists the findings which are not to fail a build."""

import csv
import io
from collections.abc import Container, Iterable
from pathlib import Path

from lexicon.check.findings import Finding
from lexicon.formats.writers.spreadsheet import guarded_row, unguard
from mlcore.errors import InputError

COLUMNS = ("language", "term", "used", "id")
"""No file or line, so that moving a string changes nothing. The term and the words are there for whoever reviews it."""


class Baseline:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise InputError(f"{path} is not there. To make it from today's findings, add --update-baseline.")
        try:
            lines = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
            rows = [tuple(map(unguard, cells)) for cells in lines if cells] or [COLUMNS]
        except (UnicodeError, csv.Error):
            rows = [()]
        if rows[0] != COLUMNS:
            raise InputError(
                f"{path} is not a baseline, which is CSV with the columns {','.join(COLUMNS)}. "
                "Name another file, or delete this one and add --update-baseline."
            )
        self.rows = {(row[0], row[-1]): row for row in rows[1:]}

    def __contains__(self, finding: Finding) -> bool:
        """A rule in the column `id` covers every finding of its kind about its term."""
        return any((finding.language, each) in self.rows for each in (finding.id, finding.rule))


def write_baseline(path: Path, findings: Iterable[Finding], checked: Container[str]) -> None:
    """Rows of languages that were not `checked` stay. So do rules that someone put in, while they cover a finding."""
    old = Baseline(path).rows if path.exists() else {}
    rows = {row for (language, _), row in old.items() if language not in checked} | {
        (each.language, each.term, "", each.rule)
        if (each.language, each.rule) in old
        else (each.language, each.term, each.used, each.id)
        for each in findings
    }
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(map(guarded_row, [COLUMNS, *sorted(rows)]))
