"""The rows of a glossary table, each read by the table's layout."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from lexicon.formats.files import InputFile, quoted
from lexicon.formats.glossaries.categories import (
    FLAGS,
    PICKLISTS,
    TERM_NAMES,
    interpret,
    is_understood,
    name_key,
    without_stem_marks,
)
from lexicon.formats.glossaries.columns import MORE_TERMS, Column, GlossaryLayout
from lexicon.formats.glossaries.concepts import (
    check_term_count,
    split_items,
    whole_number,
)
from lexicon.formats.glossaries.roles import questions, role_of
from lexicon.formats.glossaries.vocabulary import part_of_speech_of, status_of
from lexicon.formats.language_codes import project_codes
from lexicon.formats.markup import without_break_hints
from lexicon.formats.records import STATUSES, Extra, ReadOptions, Report, TermRecord
from lexicon.formats.tables.columns import used_width
from lexicon.formats.tables.delimited import Row
from lexicon.formats.writers.spreadsheet import unguard

SETTINGS = {"nonterm": "forbidden", "forbidden": "forbidden", "casesense": "case", "readonly": "untranslatable"}
"""Words in memoQ's Term_Info and Weblate's flags."""
USUAL_SETTINGS = frozenset({"", "casepermissive", "halfprefix", "terminology"})
RULE = re.compile(r"(?::?-{3,}:?)+")
"""The line under the header of a table in Markdown."""


@dataclass
class GlossaryRow:
    line: int
    terms: dict[str, list[TermRecord]]
    """By language. A term that the row gives no status has none."""
    sides: tuple[str, str]
    """The languages of the pair that the row attests."""
    source: str = ""
    target: str = ""
    """Its first terms in the project's two languages."""
    fields: dict[str, str] = field(default_factory=dict)
    definitions: dict[str, str] = field(default_factory=dict)
    listed: dict[str, list[TermRecord]] = field(default_factory=dict)
    """From the lists of terms in Termloom's own table."""
    extras: list[Extra] = field(default_factory=list)


def read_by_layout(
    file: InputFile, layout: GlossaryLayout, rows: Iterator[Row], options: ReadOptions, report: Report
) -> Iterator[GlossaryRow]:
    @lru_cache(maxsize=1024)
    def label(code: str) -> str:
        report.name_language(code)
        return project_codes([*layout.codes, code], options)[code]

    width, header = len(layout.columns), report.columns if layout.header_line else None
    is_guarded = report.format != "xlsx" and (
        layout.is_own or (layout.holding("concept") and report.columns[0] == "concept")
    )
    reader = _RowReader(file, layout, label, options, report)
    ids, last_id = layout.holding("concept") if layout.holding("language") and not reader.terms[1:] else [], ""
    for line, cells in rows:
        if header and report.format != "xlsx" and used_width(cells) > layout.header_cells:
            report.skip("more cells than the header, so the columns cannot be told apart", file.where(line))
            cells = []
        cells = [cell.strip() if layout.is_own else without_break_hints(cell).strip() for cell in cells[:width]]
        if cells == header or (report.delimiter == "|" and RULE.fullmatch("".join(cells))):
            cells = []
        cells = list(map(unguard, cells)) if is_guarded else cells
        row = reader.row(line, cells + [""] * (width - len(cells)))
        # With one term a row, a merged cell gives the id only on a concept's first.
        if ids and row.terms and (last_id := row.fields.get("concept", last_id)):
            row.fields["concept"] = last_id
        yield row


class _RowReader:
    def __init__(
        self, file: InputFile, layout: GlossaryLayout, label: Callable[[str], str], options: ReadOptions, report: Report
    ) -> None:
        self.file, self.layout, self.label, self.options, self.report = file, layout, label, options, report
        self.terms = sorted(layout.holding("term"), key=lambda term: term.is_stand_in)
        self.details: dict[Column | None, list[Column]] = defaultdict(list)
        for column in layout.columns:
            if column.holds not in ("term", "language", "ignore"):
                owners: Sequence[Column | None] = column.owners or (None,)
                for owner in owners:
                    self.details[owner].append(column)
        # memoQ and Phrase mark where a term's stem ends.
        self.has_stem_marks = any(name_key(heading) in ("terminfo", "cid") for heading in report.columns)

    def row(self, line: int, cells: list[str]) -> GlossaryRow:
        row, named = GlossaryRow(line, {}, (self.options.source, self.options.target)), []
        for column in self.terms:
            code = cells[column.language_at] if column.language_at is not None else ""
            language = self.label(code) if code else column.language or self.language_by_side(column)
            named += [language] * bool(code)
            if not language and cells[column.at]:
                self.report.skip("the row does not name its language", self.file.where(line))
            elif language and not (column.is_stand_in and language in row.terms):
                self.add_terms(row, column, language, cells)
        if len(named) == 2 and set(named) != set(row.sides):
            row.sides = (named[0], named[1])
        self.ask_about_verdicts(row, cells)
        for column in self.details[None]:
            if (text := cells[column.at]) and (not column.holds or row.fields.setdefault(column.holds, text) != text):
                row.extras.append(Extra(self.report.columns[column.at] or column.name, text, ""))
        if (frequency := row.fields.get("frequency")) and whole_number(frequency) is None:
            self.report.note(
                f"{self.file.where(line)}: the frequency {quoted(frequency)} is no count, and was left out."
            )
        row.source, row.target = (
            row.terms[code][0].text if code in row.terms else "" for code in (self.options.source, self.options.target)
        )
        return row

    def ask_about_verdicts(self, row: GlossaryRow, cells: list[str]) -> None:
        """However far down the first one stands."""
        for column in self.layout.open_verdicts if len(row.terms) > 1 else ():
            said = self.term("", "", [(column, cells[column.at])], 0)
            if said.status not in ("", "admitted") or said.proposed:
                column.ask(
                    "Does it speak of one language's terms, or of all in the row?",
                    f"{[*row.terms][-1]} {role_of(column)}",
                )
                raise questions(self.file.name, self.layout.columns, self.options, self.report)

    def language_by_side(self, column: Column) -> str:
        """For a row that leaves its languages blank."""
        return (self.options.source, self.options.target)[self.terms.index(column) > 0] if self.terms[1:] else ""

    def add_terms(self, row: GlossaryRow, column: Column, language: str, cells: list[str]) -> None:
        texts, about, more = self.texts(cells[column.at]), [], []
        if len(texts) > 1:
            check_term_count(len(texts), self.file.where(row.line))
        for detail in self.details[column]:
            if not (text := cells[detail.at]):
                continue
            if detail.holds == "definition":
                row.definitions.setdefault(language, text)
            elif detail.holds == "terms":
                row.listed[language] = list(_listed_terms(self.file, row.line, text))
            elif detail.holds in MORE_TERMS:
                status = "deprecated" if detail.holds == "avoid" else ""
                kind = "abbreviation" if detail.holds == "abbreviation" else ""
                more += [TermRecord(each, status, term_type=kind) for each in self.texts(text.replace(";", "|"))]
            else:
                about.append((detail, text))
        terms = [self.term(text, column.status, about, number) for number, text in enumerate(texts)]
        if terms or more:
            row.terms.setdefault(language, []).extend(terms + more)

    def texts(self, cell: str) -> list[str]:
        """Synonyms joined by a bar. A bar with nothing on one side, as in `||`, is part of the term."""
        if self.layout.is_own or self.report.columns[0] == "concept":
            return [cell] if cell else []
        cell = " ".join((without_stem_marks(cell) if self.has_stem_marks else cell).split())
        terms = [term.strip() for term in cell.split("|")] if self.layout.header_line else [cell]
        return terms if all(terms) else [cell] if cell else []

    def term(self, text: str, status: str, about: list[tuple[Column, str]], number: int) -> TermRecord:
        """The `number`th in its cell. A list of statuses has one for each."""
        if not about:
            return TermRecord(text, status)
        fields, values = [], dict[str, Any]()
        for column, said in about:
            if column.holds == "status" and "|" in said:
                said = "".join(said.split("|")[number : number + 1]).strip()
            if column.holds == "settings":
                fields += _settings(column.name, said)
            elif column.holds == "inflections":
                values["inflections"] = tuple(filter(None, split_items(said)))
            elif said:
                is_word = column.holds == "status" and status_of(said)  # as in "Not approved" under Approved
                fields.append(Extra("status" if is_word else column.name, said, ""))
        found, extras = interpret(fields, TERM_NAMES)
        has_status = any(
            TERM_NAMES.get(extra.name) == "status" and PICKLISTS["status"](extra.value) for extra in fields
        )
        kept = tuple(replace(extra, gives="") for extra in extras if not is_understood(extra))
        for extra in kept:
            if extra.name in FLAGS:
                self.report.note(
                    f"{self.file.name}: {quoted(extra.value)} under {extra.name} is neither true nor false, "
                    "and was ignored."
                )
            elif TERM_NAMES.get(extra.name) == "status":
                self.report.note(
                    f"{self.file.name}: the status {quoted(extra.value)} is not known, and was read as admitted."
                )
        return TermRecord(text, **{"status": status or "admitted" * has_status, **values, **found, "extras": kept})


def _settings(name: str, cell: str) -> list[Extra]:
    found, unknown = [], []
    for word in cell.replace(",", ";").split(";"):
        if (key := name_key(word)) in SETTINGS:
            found.append(Extra(SETTINGS[key], "true", ""))
        elif part_of_speech_of(word) not in ("", "other"):
            found.append(Extra("pos", word, ""))
        elif PICKLISTS["gender"](word):
            found.append(Extra("gender", word, ""))
        elif key not in USUAL_SETTINGS:
            unknown.append(word.strip())
    return found + [Extra(name, ";".join(unknown), "")] * bool(unknown)


def _listed_terms(file: InputFile, line: int, cell: str) -> Iterator[TermRecord]:
    for item in split_items(cell):
        parts = split_items(item, ";")
        if len(parts) < 2 or parts[0].lower() not in STATUSES or not all(parts):
            raise file.error(
                line, f"{quoted(item)} is not a term of a list. Write it as in “preferred; server; servers”."
            )
        yield TermRecord(parts[1], parts[0].lower(), tuple(parts[2:]))
