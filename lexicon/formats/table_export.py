"""The lexicon as CSV or XLSX, with a row for each pair."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from lexicon.formats.concepts import TEXT_FIELDS, by_preference, forms, join_items
from lexicon.formats.records import ConceptRecord, PairRecord, TermRecord
from lexicon.formats.spreadsheet import CELL_CHARACTERS, SHEET_ROWS, write_csv, write_xlsx

COLUMNS = (
    "concept", "source", "target", "origin", "frequency", "labels", "source_status", "target_status", *TEXT_FIELDS,
    "source_language", "target_language", "source_terms", "target_terms",
)  # fmt: skip
Cells = Sequence[str | int | None]


def write_csv_lexicon(
    concepts: Iterable[ConceptRecord], stream: BinaryIO, source: str, target: str, title: str
) -> list[str]:
    write_csv(_rows(concepts, source, target), stream)
    return []


def write_xlsx_lexicon(
    concepts: Iterable[ConceptRecord], stream: BinaryIO, source: str, target: str, title: str
) -> list[str]:
    losses: set[str] = set()

    def watched() -> Iterator[Cells]:
        for count, row in enumerate(_rows(concepts, source, target)):
            if count == SHEET_ROWS:
                losses.add(
                    "The rows fill more than one sheet, and an import reads only one. Export CSV to keep them together."
                )
            if any(isinstance(cell, str) and len(cell) > CELL_CHARACTERS for cell in row):
                losses.add(f"Text past Excel's limit of {CELL_CHARACTERS:,} characters in a cell was cut off.")
            yield row

    write_xlsx({"Lexicon": watched()}, stream)
    return sorted(losses)


def _rows(concepts: Iterable[ConceptRecord], source: str, target: str) -> Iterator[Cells]:
    yield COLUMNS
    for number, concept in enumerate(concepts, 1):
        sides = (concept.source_terms, concept.target_terms)
        if not any(sides):
            continue
        statuses = [{form: term.status for form, term in forms(terms).items()} for terms in sides]
        lists = [
            _term_list(concept.source_terms, [pair.source for pair in concept.pairs]),
            _term_list(concept.target_terms, [pair.target for pair in concept.pairs]),
        ]
        # A concept with no attested pair still needs a row, and its empty origin tells it from a pair.
        leading = [next((term.text for term in by_preference(terms) or terms), "") for terms in sides]
        for pair in concept.pairs or [PairRecord(leading[0], leading[1], origin="")]:
            yield (
                concept.id or number, pair.source, pair.target, pair.origin, pair.frequency, join_items(pair.labels),
                statuses[0].get(pair.source), statuses[1].get(pair.target),
                *(getattr(concept, name) for name in TEXT_FIELDS), source, target, *lists,
            )  # fmt: skip
            lists = ["", ""]


def _term_list(terms: tuple[TermRecord, ...], paired: list[str]) -> str:
    """`preferred; server; servers | admitted; host`, or empty when the rows already say all of it."""
    if [term.text for term in terms] == list(dict.fromkeys(paired)) and not any(term.inflections for term in terms):
        return ""
    return join_items(join_items([term.status, term.text, *term.inflections], ";") for term in terms)
