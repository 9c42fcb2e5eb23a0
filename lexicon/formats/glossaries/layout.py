"""A glossary table's layout, read as a whole: its languages, and what each column says about which of them."""

from lexicon.formats import limits
from lexicon.formats.files import quoted
from lexicon.formats.glossaries.categories import name_key
from lexicon.formats.glossaries.column_languages import name_languages
from lexicon.formats.glossaries.columns import OWN_HEADINGS, GlossaryLayout, read_headings
from lexicon.formats.glossaries.contents import settle_contents
from lexicon.formats.glossaries.header import find_header
from lexicon.formats.glossaries.owners import find_owners
from lexicon.formats.glossaries.roles import give_role, given_roles, questions, role_heading, role_of
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.tables.columns import used_width
from lexicon.formats.tables.delimited import Row
from mlcore.errors import InputError


def find_glossary_layout(name: str, sample: list[Row], options: ReadOptions, report: Report) -> GlossaryLayout:
    """`sample` has the first rows that are not blank. The report tells how each column was read, or is in doubt."""
    if max(used_width(cells) for _, cells in sample) > limits.GLOSSARY_COLUMNS:
        raise InputError(f"{name} has more than a glossary's limit of {limits.GLOSSARY_COLUMNS:,} columns. Split it.")
    line, header = find_header(name, sample, options, report)
    body = [[cell.strip() for cell in cells] for number, cells in sample if number > line]
    width, header_cells = max(map(used_width, body), default=0), len(header)
    width = max(used_width(header), min(width, header_cells)) if header else width
    header, *body = (
        [cell.strip() for cell in cells[:width]] + [""] * (width - len(cells)) for cells in (header, *body)
    )
    report.header = bool(line)
    report.columns = [cell or f"Column {at + 1}" for at, cell in enumerate(header)]

    given, is_own = given_roles(name, options, width), set(map(name_key, header)) >= OWN_HEADINGS
    headings = [role_heading(given[at]) if at in given else cell for at, cell in enumerate(header)]
    columns = read_headings(headings, options, is_own)
    layout = GlossaryLayout(columns, line, header_cells, is_own)
    for column in columns:
        column.cells = [cells[column.at] for cells in body]
        if column.at in given:
            give_role(column, given[column.at], header[column.at])
    report.examples = [[cell[:60] for cell in column.filled[:3]] for column in columns]

    settle_contents(name, layout, body, options)
    if layout.holding("term"):
        name_languages(layout, options)
        find_owners(layout, options)
    _report(name, layout, options, report)
    return layout


def _report(name: str, layout: GlossaryLayout, options: ReadOptions, report: Report) -> None:
    for code in layout.codes:
        report.name_language(code)
    report.roles = [role_of(column) for column in layout.columns]
    report.source_column, report.target_column = (
        next((term.at for term in layout.holding("term") if term.language == code), None)
        for code in (options.source, options.target)
    )
    unknown = [column for column in layout.holding("") if column.filled and not column.is_given]
    if any(column.doubt for column in layout.columns):
        raise questions(name, layout.columns, options, report)
    if names := list(dict.fromkeys(quoted(report.columns[column.at]) for column in unknown)):
        listed = ", ".join(names[:6]) + f" and {len(names) - 6} more" * (len(names) > 6)
        report.note(f"{name}: these columns are not known, and are only kept as they are: {listed}.")
