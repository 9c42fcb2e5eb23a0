"""The candidates as a spreadsheet to mark, and the decisions in one that comes back."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from curation.models import TermAnswer
from curation.terms.choices import Choice, example_for
from curation.terms.deciding import MOST_IN_A_DECISION, How, decide_terms
from curation.terms.listing import MARKS, STATES, Filters, Listed, Listing
from curation.terms.presenting import describe
from lexicon.formats.records import ReadOptions
from lexicon.formats.tables.term_decisions import read_term_decisions
from lexicon.formats.writers.spreadsheet import write_csv, write_xlsx
from lexicon.models import Project, User
from mlcore.errors import InputError

DOWNLOAD_SIZES = (500, 1000, 2000)
"""The first is the default. Making dictionary forms takes some milliseconds a term."""
COLUMNS = (
    "keep", "source", "target", "frequency", "other_translations", "marks", "source_example", "target_example",
    "state", "candidate", "version",
)  # fmt: skip


def _decided_as(listed: Listed) -> tuple[Any, ...]:
    standing = describe(listed)["standing"]
    kept = (standing["source"], standing["target"], standing["untranslated"]) if listed.state == "kept" else ()
    return (listed.state, *kept) if listed.state in ("kept", "rejected") else ()


def _version(listed: Listed) -> str:
    """Changes when the term is decided otherwise. The letter keeps a spreadsheet from reading it as a number."""
    decided = _decided_as(listed)
    return f"v{hashlib.sha256(repr(decided).encode()).hexdigest()[:8]}" if decided else ""


def _cells(project: Project, listed: Listed) -> list[Any]:
    row = describe(listed)
    pair = row["standing"] if listed.state == "kept" else row
    others = [f"{each['text']} ({each['share']:.0%})" for each in row["translations"] if each["text"] != pair["target"]]
    example = example_for(project, listed.entry, pair["source"], pair["target"])
    return [
        *(None, pair["source"], pair["target"], row["frequency"], "; ".join(others)),
        ", ".join(MARKS[mark] for mark in row["marks"]),
        *((example.source, example.target) if example else ("", "")),
        *(STATES[listed.state].lower(), listed.term, _version(listed)),
    ]


def write_candidates(project: Project, filters: Filters, stream: BinaryIO, format: str, limit: int) -> None:
    if format not in ("xlsx", "csv"):
        raise InputError("The format must be xlsx or csv.")
    if limit > max(DOWNLOAD_SIZES):
        raise InputError(f"A download has {max(DOWNLOAD_SIZES):,} terms at most. `termloom terms` prints them all.")

    def rows() -> Iterator[Any]:
        yield COLUMNS
        yield from (_cells(project, listed) for listed in Listing(project).select(filters)[:limit])

    if format == "csv":
        write_csv(rows(), stream)
    else:
        write_xlsx({"Terms": rows()}, stream)


def decide_from_file(project: Project, user: User, path: Path) -> tuple[Counter[str], list[str]]:
    """Returns how often each answer was stored, and what was not. `candidate` ties a corrected row to its term."""
    rows = read_term_decisions(path, ReadOptions(project.source, project.target))
    if not rows:
        raise InputError(f"No row of {path.name} is marked. Write yes or no in the column “keep”, and save the file.")
    if len(rows) > MOST_IN_A_DECISION:
        raise InputError(f"{path.name} marks {len(rows):,} rows, and the limit is {MOST_IN_A_DECISION:,}. Split it.")
    choices, notices = [], []
    for row, listed in zip(rows, Listing(project).rows_of([row.candidate or row.source for row in rows]), strict=True):
        now = _decided_as(listed)
        if now[:3] == (("kept", row.source, row.target) if row.keep else ("rejected",)):
            continue
        if now and row.version != _version(listed):
            notices.append(f"“{row.source}” was not changed: it has been {listed.state} since the file was made.")
            continue
        untranslated = listed.state == "kept" and now[3] and row.target in (row.source, now[2])
        answer = TermAnswer.KEEP if row.keep else TermAnswer.REJECT
        choices.append(Choice(row.candidate or row.source, answer, row.source, row.target, untranslated))
    if not choices:
        return Counter(), notices
    decision, refusals, _ = decide_terms(project, user, choices, how=How.IMPORT)
    return Counter(decision.rows.values_list("answer", flat=True)), notices + refusals
