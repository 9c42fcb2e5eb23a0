"""A report as rows, for the workbook and the command line."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any, BinaryIO

from lexicon.check.reading import Row, StoredReport
from lexicon.formats.writers.spreadsheet import write_xlsx
from mlcore.consistency.checking import DEPRECATED, MISALIGNED, MISSING

FINDING_COLUMNS = ("kind", "file", "unit", "term", "expected", "source", "target", "concept", "id", "rule")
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
)
EXAMPLE_COLUMNS = ("concept", "variant", "file", "unit", "source", "target")
EXAMPLES_PER_VARIANT = 10


def finding_rows(findings: Iterable[Row]) -> Iterator[Sequence[Any]]:
    for row in findings:
        leading, term = row["leading"], row["source_term"] or row["target_term"]
        expected = leading["source" if row["kind"] == DEPRECATED and row["source_term"] else "target"]
        if row["kind"] == DEPRECATED and expected == term:
            expected = ""
        elif row["kind"] != DEPRECATED and row["untranslatable"]:
            expected = term
        place = row["kind"], row["file"], row["unit"]
        yield *place, term, expected, row["source"], row["target"], leading["identifier"], row["id"], row["rule"]


def variant_rows(report: StoredReport) -> Iterator[Sequence[Any]]:
    for rank, row in enumerate(report.ranking(varied_only=False), 1):
        about = (rank, row["identifier"], row["source"], row["target"], round(row["inconsistency"], 4))
        for side in ("target", "source"):
            for each in row[f"{side}_variants"]:
                yield *about, side, each["term"], each["status"], each["segments"], round(each["share"], 4)


def _example_rows(report: StoredReport) -> list[Sequence[Any]]:
    ranks = {concept: rank for rank, concept in enumerate(report.ranking().table["concept"].to_pylist())}
    rows = sorted(report.examples(EXAMPLES_PER_VARIANT), key=lambda row: (ranks[row["concept"]], row["target_term"]))
    return [(row["leading"]["identifier"], row["target_term"], *map(row.get, EXAMPLE_COLUMNS[2:])) for row in rows]


def write_workbook(report: StoredReport, stream: BinaryIO) -> None:
    """Dismissed findings are left out."""
    sheets: dict[str, Iterable[Sequence[Any]]] = {
        "Variants": chain([VARIANT_COLUMNS], variant_rows(report)),
        "Examples": chain([EXAMPLE_COLUMNS], _example_rows(report)),
        "Deprecated terms": chain([FINDING_COLUMNS], finding_rows(report.findings(DEPRECATED))),
        "Missing translations": chain([FINDING_COLUMNS], finding_rows(report.findings(MISSING))),
    }
    if misaligned := report.findings(MISALIGNED):
        sheets["Misaligned"] = chain([FINDING_COLUMNS], finding_rows(misaligned))
    write_xlsx(sheets, stream)
