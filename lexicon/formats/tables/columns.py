"""Find a table's header and its source and target columns."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from lexicon.formats.language_codes import TAG, WELL_KNOWN, choose_sides, code_for_label, missing_languages
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.tables.delimited import Row
from lexicon.formats.tables.headings import SOURCE_HEADINGS, TARGET_HEADINGS, TEXT_WORDS, named_languages
from mlcore.errors import InputError
from mlcore.languages.keys import caseless_key

HEADER_WITHIN_ROWS = 20
OTHER_HEADINGS = frozenset({"key", "concept", "definition", "status", "note", "notes", "comment", "context"})
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
NOT_PROSE = re.compile(r"[\W\d_]*|[\w./:#-]*[\d_][\w./:#-]*", re.ASCII)


@dataclass(frozen=True)
class Layout:
    source: int
    target: int
    width: int
    """How many cells a sound row has."""
    header: list[str]
    """Empty when the table has none."""
    header_line: int = 0
    named_languages: bool = False
    code_columns: tuple[int, int] | None = None
    """Those that give the languages of `source` and of `target` on each row."""


def heading_key(cell: str) -> str:
    """Equal however a heading is padded, capitalised or hyphenated."""
    return "_".join(re.findall(r"[^\W_]+", caseless_key(cell[:100])))


def find_layout(name: str, rows: list[Row], options: ReadOptions, report: Report) -> Layout:
    """`rows` are the first that are not blank."""
    wide = header_candidates(name, rows, options, report)
    options = replace(options, header=True) if options.header_row else options
    line, header, found, named = _find_header(wide[:1] if options.header_row else wide, options)
    report.header_row = line or None
    body = [cells for number, cells in wide if number > line]
    code_columns = [] if named else language_columns(body, options)
    width = used_width(header) or Counter(map(used_width, body)).most_common(1)[0][0]
    widest = max(width, *map(used_width, body), 0)
    report.header = bool(header)
    report.columns = [cell.strip() for cell in header[:width]] + [
        f"Column {at + 1}" for at in range(len(header[:width]), widest)
    ]
    codes = list(named_languages(header, options.languages).values())
    for code in codes:
        report.name_language(code)

    chosen = (options.source_column, options.target_column)
    lacks_a_language = not named and (len(codes) > 1 or (found is None and not options.header))
    is_checked = lacks_a_language and chosen == (None, None) and options.check_languages
    if is_checked and (message := missing_languages(name, codes, options)):
        raise NoRowsError(message)
    if found is None:
        among = [at for at in range(width) if at not in code_columns]
        filled = [at for at in among if any("".join(cells[at : at + 1]).strip() for cells in body)]
        prose = next(each for each in (prose_columns(body, among), filled, [0, 1]) if len(each) > 1)
        found = (prose[0], prose[1])
        if len(code_columns) > 1 and None in chosen and any(_is_numbering(body, at) for at in found):
            raise NoRowsError(f"{name} has only one column of text beside its language codes. Give both languages.")
        if len(prose) > 2 and None in chosen:
            report.note(
                f"{name} has {len(prose)} columns of text and no header that names two. Check the columns read."
            )
    if options.reverse and not named:
        found = (found[1], found[0])
    source, target = _with_choices(name, found, chosen, len(report.columns))
    report.source_column, report.target_column = source, target
    # Termloom's own export has more to swap than two cells, and its reader does that.
    if len(code_columns) == 2 and {source, target} == set(found) and "origin" not in map(heading_key, header):
        codes_first = code_columns[source > target], code_columns[source < target]
        return Layout(source, target, max(width, source + 1, target + 1), header, line, True, codes_first)
    return Layout(source, target, max(width, source + 1, target + 1), header, line, named and (source, target) == found)


def header_candidates(name: str, rows: list[Row], options: ReadOptions, report: Report) -> list[Row]:
    """The rows with text in two columns, from the one that was chosen as the header."""
    wide = [row for row in rows if sum(bool(cell.strip()) for cell in row[1]) > 1]
    if not wide:
        raise NoRowsError(
            f"{name}, line {rows[0][0]}: no row has text in two columns. Put the source, a tab and the target on each "
            "line, name the delimiter (--delimiter), or give the translation as a second file."
        )
    report.top_rows = [(number, _excerpt(cells)) for number, cells in wide[:HEADER_WITHIN_ROWS]]
    if options.header_row and options.header_row not in dict(wide):
        raise NoRowsError(
            f"{name}, line {options.header_row}: this is not one of the first rows with text in two columns, so "
            "it cannot be the header. Choose another (--header-row)."
        )
    return [row for row in wide if row[0] >= (options.header_row or 0)]


def used_width(cells: list[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def _excerpt(cells: list[str]) -> str:
    return " · ".join(" ".join(cell[:30].split()) for cell in cells[:50] if cell.strip())[:80]


def language_columns(rows: list[list[str]], options: ReadOptions, least_width: int = 4) -> list[int]:
    """The columns that give each row's languages, as in DeepL's glossaries."""
    known, found = (options.source, options.target, *WELL_KNOWN), []
    for at in range(min(map(len, rows)) if rows and len(rows[0]) >= least_width else 0):
        labels = Counter(cells[at].strip() for cells in rows)
        # Names that do not recur are the entries of a glossary of languages.
        if all(TAG.fullmatch(label.replace("_", "-")) for label in labels) or 2 * len(labels) <= len(rows):
            named = sum(count for label, count in labels.items() if code_for_label(label, known))
            found += [at] if 2 * named > len(rows) else []
    return found


def _find_header(wide: list[Row], options: ReadOptions) -> tuple[int, list[str], tuple[int, int] | None, bool]:
    """Its line and cells, the two columns that it names, and whether it names them by language."""
    if options.header is False:
        return 0, [], None, False
    for at, (line, cells) in enumerate(wide[:HEADER_WITHIN_ROWS]):
        own_codes = {heading_key(code): code for code in (options.source_code, options.target_code) if code}
        named = named_languages(cells, (*options.languages, *own_codes.values()))
        codes = [own_codes.get(heading_key(cell)) or named.get(column, "") for column, cell in enumerate(cells)]
        source, target = choose_sides(codes, options)
        if source is not None and target is not None:
            if wide[at + 1 :] and {source, target} <= set(language_columns([row[1] for row in wide[at:]], options)):
                # The data starts here, so the row above is its header.
                return (*wide[at - 1], None, False) if at and len(wide[at - 1][1]) > 3 else (0, [], None, False)
            return line, cells, (source, target), True
        first, second = role_column(cells, SOURCE_HEADINGS), role_column(cells, TARGET_HEADINGS)
        if first is not None and second is not None and first != second:
            return line, cells, (first, second), False
        if line == wide[0][0]:
            # One side by language and the other by role, as in `English, Translation`.
            by_role = second if first is None else first
            if by_role is not None and by_role not in (source, target) and (source is None) != (target is None):
                return line, cells, (by_role if source is None else source, by_role if target is None else target), True
    line, cells = wide[0]
    names = len(set(named_languages(cells, options.languages).values())) + any(
        heading_key(cell) in OTHER_HEADINGS for cell in cells
    )
    return (line, cells, None, False) if options.header or names > 1 else (0, [], None, False)


def role_column(cells: list[str], headings: tuple[str, ...]) -> int | None:
    keys = [heading_key(CAMEL_HUMP.sub(" ", cell[:100].partition("(")[0])) for cell in cells]
    keys = ["_".join(word for word in key.split("_") if word not in TEXT_WORDS) or key for key in keys]
    return next((keys.index(heading) for heading in headings if heading in keys), None)


def prose_columns(rows: list[list[str]], among: list[int]) -> list[int]:
    """Those that do not hold numbers, ids, or a constant such as a language code."""
    columns = {at: [cells[at].strip() for cells in rows if at < len(cells) and cells[at].strip()] for at in among}
    return [
        at
        for at in among
        if 5 * sum(NOT_PROSE.fullmatch(cell[:100]) is not None and cell.isascii() for cell in columns[at])
        < 4 * len(columns[at])
        and (len(columns[at]) < 3 or len(set(columns[at])) > 1)
    ]


def _is_numbering(rows: list[list[str]], at: int) -> bool:
    return all(cells[at].strip().isdigit() for cells in rows if at < len(cells))


def _with_choices(
    name: str, found: tuple[int, int], chosen: tuple[int | None, int | None], width: int
) -> tuple[int, int]:
    source, target = chosen
    if source is None:
        source = found[0] if found[0] != target else found[1]
    if target is None:
        target = found[1] if found[1] != source else found[0]
    if not (0 <= source < width and 0 <= target < width):
        raise InputError(f"{name} has only {width} columns. Choose the source and target among them.")
    if source == target:
        raise InputError(f"{name}: the source and the target are the same column. Choose two columns.")
    return source, target
