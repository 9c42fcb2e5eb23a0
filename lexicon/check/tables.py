"""A report as rows, for the workbook and the command line."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO

from lexicon.check.findings import COLUMNS, TITLES
from lexicon.check.report import StoredReport
from lexicon.formats.writers.spreadsheet import write_xlsx
from mlcore.consistency.checking import DEPRECATED, MISSING

VARIANT_COLUMNS = (
    "rank",
    "concept",
    "source",
    "target",
    "inconsistency",
    "side",
    "variant",
    "status",
    "segments",
    "share",
    "language",
)
EXAMPLE_COLUMNS = ("concept", "variant", "file", "unit", "source", "target", "language")
EXAMPLES_PER_VARIANT = 10


def variant_rows(report: StoredReport) -> Iterator[Sequence[Any]]:
    for rank, row in enumerate(report.ranking(varied_only=False), 1):
        about = (rank, row["identifier"], row["source"], row["target"], round(row["inconsistency"], 4))
        for side in ("target", "source"):
            for each in row[f"{side}_variants"]:
                yield (
                    *about,
                    side,
                    each["term"],
                    each["status"],
                    each["segments"],
                    round(each["share"], 4),
                    report.pair.target,
                )


def _example_rows(report: StoredReport) -> list[Sequence[Any]]:
    ranks = {concept: rank for rank, concept in enumerate(report.ranking().table["concept"].to_pylist())}
    rows = sorted(report.examples(EXAMPLES_PER_VARIANT), key=lambda row: (ranks[row["concept"]], row["target_term"]))
    place = EXAMPLE_COLUMNS[2:-1]
    return [(row["names"].identifier, row["target_term"], *map(row.get, place), report.pair.target) for row in rows]


def write_workbook(reports: Sequence[StoredReport], stream: BinaryIO) -> None:
    """Dismissed findings are left out."""
    sheets: dict[str, Iterable[Sequence[Any]]] = {
        "Variants": chain([VARIANT_COLUMNS], *map(variant_rows, reports)),
        "Examples": chain([EXAMPLE_COLUMNS], *map(_example_rows, reports)),
    }
    for kind, name in TITLES.items():
        findings = [report.findings([kind]) for report in reports]
        if kind in (DEPRECATED, MISSING) or any(findings):
            sheets[name] = chain([COLUMNS], (finding.row for finding in chain(*findings)))
    write_xlsx(sheets, stream)
