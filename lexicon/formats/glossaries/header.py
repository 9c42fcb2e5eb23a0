"""Find a glossary table's header, under any titles. It may take two rows."""

from collections import Counter
from itertools import zip_longest

from lexicon.formats.glossaries.categories import name_key
from lexicon.formats.glossaries.columns import Column, read_headings
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.tables.columns import HEADER_WITHIN_ROWS, header_candidates, language_columns
from lexicon.formats.tables.delimited import Row

TITLES_ABOVE_A_LIST = 3


def find_header(name: str, sample: list[Row], options: ReadOptions, report: Report) -> Row:
    """Its last line and its headings, or 0 and none."""
    is_wide = any(sum(map(bool, map(str.strip, cells))) > 1 for _, cells in sample)
    if is_wide:
        rows = header_candidates(name, sample, options, report)
    else:
        rows = [row for row in sample if row[0] >= (options.header_row or 0)][: 1 + TITLES_ABOVE_A_LIST]
    at = None if options.header is False else _header_among(rows, options, is_wide)
    if at is None:
        return 0, []
    report.header_row = rows[at][0]
    if rows[at + 1 :] and (joined := _joined(rows[at][1], rows[at + 1][1], options)):
        return rows[at + 1][0], joined
    return rows[at]


def _header_among(rows: list[Row], options: ReadOptions, is_wide: bool) -> int | None:
    for at, (_, cells) in enumerate(rows[: 1 if options.header_row else HEADER_WITHIN_ROWS]):
        columns = [column for column in read_headings(cells, options) if column.heading]
        named = [column.at for column in columns if column.language]
        below = [cells for _, cells in rows[at:]]
        # Rows that name their own languages are data.
        if named and below[1:] and set(named) & set(language_columns(below, options, least_width=3)):
            return at - 1 if at and len(rows[at - 1][1]) > 2 else None
        if _are_headings(columns, options, is_first=not at) if is_wide else _heads_a_list(columns[0], options, at):
            return at
    return 0 if rows and (options.header or options.header_row) else None


def _are_headings(columns: list[Column], options: ReadOptions, is_first: bool) -> bool:
    """A glossary may hold the terms "source" and "note", so a row below the first has to say more."""
    terms = {column.language or column.side for column in columns if column.holds == "term"}
    fields = {(column.holds, column.side) for column in columns if column.holds not in ("", "term")}
    if len(terms - {""}) > 1 or (terms and len(fields) > 1 and 2 * len(terms | fields) > len(columns)):
        return True
    if not is_first:
        return False
    if len(terms) == 1 and not fields:  # as in `English, Ours` or `en, German (old)`, but not `English, Englisch`
        named = [column for column in columns if column.holds == "term"]
        is_clear = len(named[0].key) > 2 or len({column.language for column in columns} - {""}) > 1
        return len(named) < len(columns) and named[0].language in options.languages and is_clear
    are_sides = {side for _, side in fields} >= {"source", "target"}
    return bool(terms) or are_sides or 2 * sum(bool(column.holds) for column in columns) >= len(columns) > 2


def _heads_a_list(column: Column, options: ReadOptions, titles: int) -> bool:
    return column.holds == "term" and (not titles or column.language in options.languages)


def _joined(upper: list[str], lower: list[str], options: ReadOptions) -> list[str]:
    """One header from languages in merged cells, with "Term" and "Status" under each."""
    below = [column for column in read_headings(lower, options) if column.heading]
    repeats = Counter(column.key for column in below)
    is_header = any(column.holds == "term" and repeats[column.key] > 1 for column in below)
    if not is_header or any(column.language for column in below) or not any(column.holds != "term" for column in below):
        return []
    joined, group = [], ""
    for above, cell in zip_longest(map(str.strip, upper), map(str.strip, lower), fillvalue=""):
        group = above or (group if repeats[name_key(cell)] > 1 else "")
        joined.append(f"{group}: {cell}" if group and cell else cell or above)
    return joined
