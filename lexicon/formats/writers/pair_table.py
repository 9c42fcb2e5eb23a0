"""The lexicon as CSV or XLSX, with a row for each pair."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from lexicon.formats.glossaries.concepts import RARE_FLAGS, TERM_FIELDS, TEXT_FIELDS, by_preference, forms, join_items
from lexicon.formats.records import ConceptRecord, PairRecord, TermRecord
from lexicon.formats.writers.outline import Outline
from lexicon.formats.writers.spreadsheet import CELL_CHARACTERS, SHEET_ROWS, used_columns, write_csv, write_xlsx

COLUMNS = (
    "concept", "source", "target", "origin", "frequency", "labels", "source_status", "target_status", *TEXT_FIELDS,
    "source_language", "target_language", "source_terms", "target_terms", "source_definition", "target_definition",
    *(f"{side}_{name}" for side in ("source", "target") for name in TERM_FIELDS),
)  # fmt: skip
RARE_COLUMNS = tuple(f"{side}_{name}" for side in ("source", "target") for name in RARE_FLAGS)
Cells = Sequence[str | int | None]


def write_csv_lexicon(concepts: Iterable[ConceptRecord], stream: BinaryIO, outline: Outline) -> list[str]:
    left_out: Counter[str] = Counter()
    write_csv(_table(concepts, outline, left_out), stream)
    return _in_words(left_out)


def write_xlsx_lexicon(concepts: Iterable[ConceptRecord], stream: BinaryIO, outline: Outline) -> list[str]:
    losses: set[str] = set()
    left_out: Counter[str] = Counter()

    def watched() -> Iterator[Cells]:
        for count, row in enumerate(_table(concepts, outline, left_out)):
            if count == SHEET_ROWS:
                losses.add(
                    "The rows fill more than one sheet, and an import reads only one. Export CSV to keep them together."
                )
            if any(isinstance(cell, str) and len(cell) > CELL_CHARACTERS for cell in row):
                losses.add(f"Text past Excel's limit of {CELL_CHARACTERS:,} characters in a cell was cut off.")
            yield row

    write_xlsx({"Lexicon": watched()}, stream)
    return sorted(losses) + _in_words(left_out)


def _in_words(left_out: Counter[str]) -> list[str]:
    return [f"{what}, which TBX and JSON carry: {count:,}." for what, count in left_out.items() if count]


def _table(concepts: Iterable[ConceptRecord], outline: Outline, left_out: Counter[str]) -> Iterator[Cells]:
    rows = (dict(zip((*COLUMNS, *RARE_COLUMNS), row, strict=True)) for row in _rows(concepts, outline, left_out))
    return used_columns(rows, lambda used: [*COLUMNS, *(name for name in RARE_COLUMNS if name in used)])


def detail_cells(term: TermRecord | None, names: Sequence[str] = TERM_FIELDS) -> list[str]:
    values = (getattr(term, name) if term else "" for name in names)
    return ["yes" if value is True else value or "" for value in values]


def _rows(concepts: Iterable[ConceptRecord], outline: Outline, left_out: Counter[str]) -> Iterator[Cells]:
    for number, concept in enumerate(outline.views(concepts), 1):
        sides = (concept.source_terms, concept.target_terms)
        extras = (concept.extras, concept.source_extras, concept.target_extras, *(t.extras for s in sides for t in s))
        left_out["Terms in other languages"] += sum(len(language.terms) for language in concept.other_languages)
        left_out["Imported fields that have no column"] += sum(map(len, extras))
        if not any(sides):
            continue
        heads = [forms(terms) for terms in sides]
        lists = [
            _term_list(concept.source_terms, [pair.source for pair in concept.pairs]),
            _term_list(concept.target_terms, [pair.target for pair in concept.pairs]),
        ]
        # A concept with no attested pair still needs a row, and its empty origin tells it from a pair.
        leading = [next((term.text for term in by_preference(terms) or terms), "") for terms in sides]
        unshown = [set(terms) for terms in sides]
        for pair in concept.pairs or [PairRecord(leading[0], leading[1], origin="")]:
            ends = heads[0].get(pair.source), heads[1].get(pair.target)
            yield (
                concept.id or number, pair.source, pair.target, pair.origin, pair.frequency, join_items(pair.labels),
                *(term.status if term else None for term in ends),
                *(getattr(concept, name) for name in TEXT_FIELDS), *outline.pair, *lists,
                concept.source_definition, concept.target_definition, *detail_cells(ends[0]), *detail_cells(ends[1]),
                *detail_cells(ends[0], RARE_FLAGS), *detail_cells(ends[1], RARE_FLAGS),
            )  # fmt: skip
            lists = ["", ""]
            for terms, term in zip(unshown, ends, strict=True):
                terms.discard(term)
        left_out["Details of terms that are in no pair"] += sum(any(detail_cells(t)) for s in unshown for t in s)


def _term_list(terms: tuple[TermRecord, ...], paired: list[str]) -> str:
    """`preferred; server; servers | admitted; host`, or empty when the rows already say all of it."""
    if [term.text for term in terms] == list(dict.fromkeys(paired)) and not any(term.inflections for term in terms):
        return ""
    return join_items(join_items([term.status, term.text, *term.inflections], ";") for term in terms)
