"""A workbook with columns for each language, and as many rows for a concept as it has synonyms in one."""

from collections.abc import Iterable, Iterator, Sequence
from typing import BinaryIO

from lexicon.formats.glossaries.concepts import TERM_FIELDS, languages_of, own_part
from lexicon.formats.records import ConceptRecord
from lexicon.formats.writers.pair_table import detail_cells
from lexicon.formats.writers.spreadsheet import write_xlsx

CONCEPT_COLUMNS = ("concept", "subject", "definition", "note")
LANGUAGE_COLUMNS = ("", "status", "definition", *TERM_FIELDS)
Column = tuple[str, str]


def _rows(concept: ConceptRecord, source: str, target: str) -> Iterator[dict[Column, str]]:
    languages, concept = languages_of(concept, source, target), own_part(concept)
    about = {("", name): getattr(concept, name) for name in CONCEPT_COLUMNS[1:]}
    for number in range(max(len(language.terms) for language in languages)):
        row = {("", "concept"): concept.id} | ({} if number else about)
        for language in (each for each in languages if number < len(each.terms)):
            term = language.terms[number]
            cells = [term.text, term.status, "" if number else language.definition, *detail_cells(term)]
            row |= {(language.code, name): cell for name, cell in zip(LANGUAGE_COLUMNS, cells, strict=True)}
        yield {column: cell for column, cell in row.items() if cell}


def write_multilingual_xlsx(
    concepts: Sequence[ConceptRecord], doubts: Iterable[Sequence[str]], stream: BinaryIO, source: str, target: str
) -> list[str]:
    """Only the columns that hold something. `doubts` are the rows of a second sheet, with their header."""
    rows = [row for concept in concepts for row in _rows(concept, source, target)]
    used = dict.fromkeys([("", "concept"), (source, ""), (target, ""), *(column for row in rows for column in row)])
    codes = dict.fromkeys(code for code, _ in used)
    wanted = ((code, name) for code in codes for name in (LANGUAGE_COLUMNS if code else CONCEPT_COLUMNS))
    columns = [column for column in wanted if column in used]
    header = [f"{code} {name.replace('_', ' ')}".strip() for code, name in columns]
    write_xlsx(
        {"Term base": [header, *([row.get(c) for c in columns] for row in rows)], "Doubtful joins": doubts}, stream
    )
    return [
        "A multilingual workbook has no pairs, inflections or imported fields without a column. TBX has the last two."
    ]
