"""A table's text in every language that it has, or a list of strings in one."""

from collections.abc import Iterator
from dataclasses import replace

from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import closeness
from lexicon.formats.markup import plain_text
from lexicon.formats.records import Message, NoRowsError, ReadOptions, Report
from lexicon.formats.tables.bilingual import first_rows, read_table_corpus
from lexicon.formats.tables.columns import (
    HEADER_WITHIN_ROWS,
    heading_key,
    role_column,
)
from lexicon.formats.tables.delimited import Row, delimited_rows
from lexicon.formats.tables.headings import SOURCE_HEADINGS, TEXT_WORDS, named_languages
from lexicon.formats.tables.workbooks import sheets


def table_messages(file: InputFile, is_workbook: bool, options: ReadOptions, report: Report) -> Iterator[Message]:
    """The languages that its header names or, failing that, those of the options."""
    for rows in _tables(file, is_workbook, options, replace(report, languages=[])):
        sample, rows = first_rows(file, rows)
        header_line, languages = _language_header(sample, options, least=2)
        source = max(languages, key=lambda at: closeness(languages[at], options.source), default=None)
        if source is None or (options.source and not closeness(languages[source], options.source)):
            break
        code = languages.pop(source)
        for line, cells in rows:
            if line > header_line and (text := plain_text("".join(cells[source : source + 1]))):
                for at, language in languages.items():
                    target = plain_text("".join(cells[at : at + 1]))
                    yield Message(text, target, code, language, file.name, line, str(line))
        return
    if not options.source or not options.target:
        raise NoRowsError(f"{file.name} has no header that names its languages. Name them (--source, --target).")
    for pair in read_table_corpus(file, is_workbook, options, report):
        if text := plain_text(pair.source):
            yield Message(
                text, plain_text(pair.target), options.source, options.target, file.name, int(pair.unit), pair.unit
            )


def table_strings(file: InputFile, is_workbook: bool, options: ReadOptions, report: Report) -> Iterator[Message]:
    """The column that is headed by the source language or as the source, or else every cell of text."""
    for number, rows in enumerate(_tables(file, is_workbook, options, report)):
        try:
            sample, rows = first_rows(file, rows)
        except NoRowsError:
            continue
        header_line, languages = _language_header(sample, options, least=1)
        column = max(languages, key=lambda at: closeness(languages[at], options.source), default=None)
        if column is None or not closeness(languages[column], options.source):
            header_line, cells = sample[0]
            plain = (at for at, cell in enumerate(cells) if heading_key(cell) in TEXT_WORDS)
            column = next(plain, None) if (by_role := role_column(cells, SOURCE_HEADINGS)) is None else by_role
        if column is None and len(languages) > 1:
            raise NoRowsError(f"{file.name} has no column in {options.source}, only {', '.join(languages.values())}.")
        for line, cells in rows:
            if column is None or line > header_line:
                # A sentence on each line is cut at its commas when it is read as a table.
                text = ", ".join(filter(str.strip, cells)) if column is None else "".join(cells[column : column + 1])
                place = f"{number + 1}:{line}" if number else str(line)
                yield Message(plain_text(text), "", options.source, "", file.name, line, place)


def _tables(file: InputFile, is_workbook: bool, options: ReadOptions, report: Report) -> Iterator[Iterator[Row]]:
    if is_workbook:
        return (rows for _, rows in sheets(file, options, report))
    return iter([delimited_rows(file, options, report)])


def _language_header(sample: list[Row], options: ReadOptions, least: int) -> tuple[int, dict[int, str]]:
    for line, cells in sample[: HEADER_WITHIN_ROWS if least > 1 else 3]:
        if len(languages := named_languages(cells, options.languages)) >= least:
            return line, languages
    return 0, {}
