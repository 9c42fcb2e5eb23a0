"""A table with columns for each language, and as many rows for a concept as it has synonyms in one."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from lexicon.formats.glossaries.concepts import RARE_FLAGS, TERM_FIELDS, join_items
from lexicon.formats.records import ConceptRecord
from lexicon.formats.writers.outline import Outline
from lexicon.formats.writers.pair_table import detail_cells
from lexicon.formats.writers.spreadsheet import used_columns

CONCEPT_COLUMNS = ("concept", "subject", "definition", "note", "part_of_speech", "example")
DETAILS = (*TERM_FIELDS, *RARE_FLAGS)
LANGUAGE_COLUMNS = ("", "status", "definition", *DETAILS, "inflections")
LEFT_OUT = "A table of languages has no pairs, frequencies or imported fields without a column. TBX and JSON have them."


def _heading(code: str, name: str) -> str:
    return f"{code} {name.replace('_', ' ')}".strip()


def _rows(concept: ConceptRecord, is_plain: bool) -> Iterator[dict[str, str]]:
    about = {_heading("", name): getattr(concept, name) for name in CONCEPT_COLUMNS[1:]}
    for number in range(max(len(language.terms) for language in concept.languages)):
        row = {"concept": concept.id} | ({} if number else about)
        for language in (each for each in concept.languages if number < len(each.terms)):
            term = language.terms[number]
            cells = [term.text, term.status, "" if number else language.definition, *detail_cells(term, DETAILS)]
            cells.append("" if is_plain else join_items(term.inflections))
            row |= {_heading(language.code, name): cell for name, cell in zip(LANGUAGE_COLUMNS, cells, strict=True)}
        yield row


def language_table(concepts: Iterable[ConceptRecord], outline: Outline) -> Iterator[Sequence[Any]]:
    """The header, with only the columns that hold something, and the rows."""
    codes = dict.fromkeys(outline.languages)

    def rows() -> Iterator[dict[str, str]]:
        for concept in concepts:
            codes.update(dict.fromkeys(language.code for language in concept.languages))
            yield from _rows(concept, outline.plain)

    def header(used: Collection[str]) -> list[str]:
        columns = [_heading("", name) for name in CONCEPT_COLUMNS]
        columns += [_heading(code, name) for code in codes for name in LANGUAGE_COLUMNS]
        return [column for column in columns if column in used or column in ("concept", *outline.languages)]

    return used_columns(rows(), header)
