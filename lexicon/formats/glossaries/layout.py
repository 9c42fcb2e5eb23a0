"""A glossary table's layout, read as a whole: its languages, and what each column says about which of them."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NoReturn

from lexicon.formats.files import quoted
from lexicon.formats.glossaries.categories import CONCEPT_NAMES, FLAGS, TERM_NAMES, name_key, truth_of
from lexicon.formats.glossaries.concepts import status_of
from lexicon.formats.glossaries.roles import ROLES
from lexicon.formats.language_codes import WELL_KNOWN, base_language, file_tag, project_codes, tag_named
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.tables.columns import HEADER_WITHIN_ROWS, header_candidates, language_columns, prose_columns
from lexicon.formats.tables.delimited import Row
from lexicon.formats.tables.headings import (
    SOURCE_HEADINGS,
    TARGET_HEADINGS,
    TEXT_WORDS,
    heading_words,
    language_splits,
    named_languages,
)
from mlcore.errors import InputError

OWN_HEADINGS = frozenset({"concept", "source", "target", "origin", "frequency"})
FIELDS = {
    **CONCEPT_NAMES,
    **TERM_NAMES,
    **{name: flag[0] for name, flag in FLAGS.items()},
    **dict.fromkeys(("concept", "conceptid", "entry", "entryid", "cid", "eid", "id"), "concept"),
    **dict.fromkeys(("language", "lang", "locale", "languagecode", "lcode", "sprache", "langue", "idioma"), "language"),
    **dict.fromkeys(("terminfo", "flags"), "settings"),
    **dict.fromkeys(("synonym", "synonyms", "synonyme", "synonymes", "sinónimos"), "synonyms"),
    **dict.fromkeys(("forbiddenterm", "forbiddenterms", "deprecatedterms", "avoid", "termstoavoid"), "avoid"),
    **dict.fromkeys(("tid", "termid", "exact", "number", "shorttranslation", "reliability"), "detail"),
    **{name: name for name in ("frequency", "context", "inflections")},
}
"""What a heading can say, less its language. A `detail` is a term's, and is only kept."""
SIDES = {
    word: "target" if word in TARGET_HEADINGS else "source"
    for word in {*SOURCE_HEADINGS, *TARGET_HEADINGS} - TEXT_WORDS
}
COPY_NUMBER = re.compile(r"[_ .]\d{1,2}$")
OWN_FIELDS = ("origin", "labels", "terms")
LEVELS = {"entry": "concept", "concept": "concept", "e": "concept", "term": "term", "t": "term", "is": "term"}
OF_THE_ROW = frozenset({"concept", "subject", "frequency", "origin", "labels"})
AT_EITHER_LEVEL = ("definition", "usage_note", "note", "example", "context", "part_of_speech")
VERDICTS = ("status", "proposed", "settings")
SEPARATED = re.compile(r"[=;\t]|\s[-–—:>]+\s|\S  +\S")


@dataclass(eq=False)
class Column:
    at: int
    name: str
    """Its heading, less its language."""
    holds: str = ""
    """`term`, a value of FIELDS, `ignore`, or empty for a field that is only kept."""
    language: str = ""
    side: str = ""
    """`source` or `target`, where the heading says so."""
    level: str = ""
    owners: list["Column"] = field(default_factory=list)
    """The columns of terms that it describes. With none, it describes the concept."""
    language_at: int | None = None
    """Where each row names this term's language."""
    is_stand_in: bool = False
    """Its terms count only in rows where their language has no other."""


@dataclass
class GlossaryLayout:
    columns: list[Column]
    header_line: int = 0
    is_own: bool = False
    """It is Termloom's own table of pairs."""
    is_named: bool = False
    """It says which languages it is in."""
    row_verdicts: bool = False
    """A status column does not say which of the row's two terms it means."""
    codes: list[str] = field(default_factory=list)
    """The languages as the file names them."""

    def holding(self, *fields: str) -> list[Column]:
        return [column for column in self.columns if column.holds in fields]


def find_glossary_layout(name: str, sample: list[Row], options: ReadOptions, report: Report) -> GlossaryLayout:
    """`sample` has the first rows that are not blank. The report tells how each column was read, or is in doubt."""
    line, header = _find_header(name, sample, options, report)
    body = [[cell.strip() for cell in cells] for number, cells in sample if number > line]
    width = max(at + 1 for cells in ([header] if header else body) for at, cell in enumerate(cells) if cell.strip())
    header, body = header[:width], [(cells + [""] * width)[:width] for cells in body]
    report.header, report.header_row = bool(header), line or None
    report.columns = [cell.strip() for cell in header] or [f"Column {at + 1}" for at in range(width)]
    report.examples = [[cell[:60] for cell in cells if cell][:3] for cells in zip(*body[:20], strict=True)]
    reading = _Reading(name, header, body, width, options, report)
    reading.layout.header_line = line
    report.roles = [_role(column) for column in reading.layout.columns]
    if report.doubts:
        _ask(name, report)
    return reading.layout


def _find_header(name: str, sample: list[Row], options: ReadOptions, report: Report) -> tuple[int, list[str]]:
    is_wide = any(sum(map(bool, map(str.strip, cells))) > 1 for _, cells in sample)
    rows = header_candidates(name, sample, options, report) if is_wide else sample[:1]
    if options.header is False:
        return 0, []
    for number, (line, cells) in enumerate(rows[: 1 if options.header_row else HEADER_WITHIN_ROWS]):
        columns = _read_headings(cells, options, is_own=False)
        terms = {column.language or column.side for column in columns if column.holds == "term"}
        fields = sum(column.holds not in ("", "term") for column in columns)
        # Rows that name their own languages are data.
        recurring = set(language_columns([cells for _, cells in rows[number:]], options)) if rows[number + 1 :] else ()
        if any(column.at in recurring for column in columns if column.language):
            return rows[number - 1] if number and len(rows[number - 1][1]) > 3 else (0, [])
        is_first = not number and (
            (terms and (fields or len(terms) > 1 or not is_wide)) or (2 * fields >= len(cells) > 2)
        )
        if is_first or len(terms - {""}) > 1:
            return line, cells
    return rows[0] if options.header or options.header_row else (0, [])


def _read_headings(header: list[str], options: ReadOptions, is_own: bool) -> list[Column]:
    """Each heading by itself, but for its language: a code such as `is` counts where others are codes too."""
    known = options.languages
    if any(not language_splits(cell, known)[0][1] and cell.strip() for cell in header):
        known += tuple(
            cell.strip() for cell in header if len(cell.strip()) == 2 and cell.strip().lower() not in ("id", "no")
        )
    named = named_languages(header, known)
    columns = [_read_heading(at, cell, known, is_own) for at, cell in enumerate(header)]
    own_codes = {name_key(code): code for code in (options.source_code, options.target_code) if code}
    for column, cell in zip(columns, header, strict=True):
        if (code := own_codes.get(name_key(cell))) or (not column.holds and (code := named.get(column.at))):
            column.holds, column.language = "term", code
    return columns


def _read_heading(at: int, cell: str, known: tuple[str, ...], is_own: bool) -> Column:
    column, cell = Column(at, cell.strip() or f"Column {at + 1}"), COPY_NUMBER.sub("", cell.strip())
    # "Term ID" and "Do not translate" are fields, and "Term [id]" is Indonesian.
    is_field = name_key(cell) in FIELDS and "[" not in cell and ":" not in cell and name_key(cell) not in SIDES
    splits = [("", (name_key(cell),))] if is_field else language_splits(cell, (*known, *WELL_KNOWN))
    # "de do not translate" is not German as the Dominican Republic speaks it.
    column.language, rest = next((each for each in splits[:-1] if "".join(each[1]) in FIELDS), splits[0])
    words = list(rest)
    place = next((place for place in (0, -1) if words and words[place] in SIDES), None)
    # "de source" is where a German term comes from, and "Source (de)" is the term.
    is_detail = (len(words) > 1 and "".join(words) in FIELDS) or cell.casefold().endswith(
        (" source", "_source", " quelle")
    )
    if place is not None and not is_detail:
        column.side = SIDES[words.pop(place)]
    key = "".join(words)
    if is_own and key in OWN_FIELDS:
        column.holds = key
    elif TEXT_WORDS.issuperset(words) and (words or column.language or column.side):
        column.holds = "term"
    elif words:
        first, *others = map(str.casefold, heading_words(cell) if is_field else words)
        column.level = LEVELS.get(first, "") if others else ""
        key = "".join(others) if column.level and key not in FIELDS else key
        column.holds = "term" if key in TEXT_WORDS else FIELDS.get(key, "")
        column.name = key if key in TERM_NAMES or key in FLAGS else column.name
    return column


class _Reading:
    """The steps from headings to a layout. What a step cannot settle, it puts among the report's doubts."""

    def __init__(
        self, name: str, header: list[str], body: list[list[str]], width: int, options: ReadOptions, report: Report
    ) -> None:
        self.name, self.body, self.options, self.report = name, body, options, report
        self.keys = [name_key(COPY_NUMBER.sub("", cell.strip())) for cell in header] or [""] * width
        self.given = _given_roles(name, options, width)
        is_own = set(self.keys) >= OWN_HEADINGS
        headings = [self.given.get(at, header[at] if header else "") for at in range(width)]
        self.columns = _read_headings(headings, options, is_own)
        self.layout = GlossaryLayout(self.columns, is_own=is_own)
        self.apply_given(header)
        self.find_languages_by_place(header)
        self.find_terms(bool(header))
        self.name_languages()
        self.find_owners()

    def cells(self, column: Column) -> list[str]:
        return [cells[column.at] for cells in self.body if cells[column.at]]

    def doubt(self, column: Column, question: str) -> None:
        if column.at not in self.given:
            self.report.doubts[str(column.at + 1)] = question

    def apply_given(self, header: list[str]) -> None:
        for at, role in self.given.items():
            column = self.columns[at]
            if role in ("ignore", "other"):
                column.holds, column.language = role.removeprefix("other"), ""
                column.name = (header[at].strip() if header else "") or f"Column {at + 1}"
            elif tag := file_tag(role) if role not in ("pos", "def") else "":
                column.holds, column.language = "term", tag
            elif not column.holds:
                raise InputError(
                    f"{quoted(role)} is not something that a column can hold. Give a language such as de, a field such "
                    "as definition or “de status”, or one of concept, term, language, other and ignore."
                )

    def find_languages_by_place(self, header: list[str]) -> None:
        """`id` and `no` are also Indonesian and Norwegian, and any heading may start a language's block of columns."""
        uses, terms = Counter(self.keys), self.layout.holding("term")
        followers = {self.keys[term.at + 1] for term in terms if term.at + 1 < len(self.keys)}
        followers = {key for key in followers if uses[key] > 1 and key in FIELDS}
        wanted = {base_language(code) for code in self.options.languages}
        for column, key in zip(self.columns, self.keys, strict=True):
            cells = self.cells(column)
            if len(key) == 2 and column.at not in self.given and cells and not any(map(str.isalpha, "".join(cells))):
                column.holds, column.language = column.holds.removeprefix("term"), ""  # as under Nr
            if column.at in self.given or not key or (column.holds and key != "id") or column.language:
                continue
            starts_block = column.at > 0 and "".join(self.keys[column.at + 1 : column.at + 2]) in followers
            has_words = 2 * sum(not any(map(str.isdigit, cell)) for cell in cells) > len(cells)
            if key in ("id", "no") and (starts_block or (has_words and (key in wanted or (column.at and terms)))):
                column.holds, column.language = "term", key
            elif starts_block and (
                tag := file_tag(header[column.at].strip()) or tag_named(heading_words(header[column.at]))
            ):
                column.holds, column.language = "term", tag
            elif starts_block and key != "id":
                self.doubt(column, "It stands where a language's terms would. Which language is it?")

    def find_terms(self, has_header: bool) -> None:
        layout, options = self.layout, self.options
        free = [column for column in self.columns if not column.holds and column.at not in self.given]
        for at in language_columns(self.body, options, least_width=3) if not layout.holding("language") else ():
            if self.columns[at] in free and (not has_header or len(layout.holding("term")) < 2):
                self.columns[at].holds = "language"
        for side, at in (("source", options.source_column), ("target", options.target_column)):
            if at is not None and not 0 <= at < len(self.columns):
                raise InputError(f"{self.name} has only {len(self.columns)} columns. Choose the {side} among them.")
            if at is not None and options.source_column == options.target_column:
                raise InputError(f"{self.name}: the source and the target are the same column. Choose two columns.")
            if at is not None and self.columns[at].holds != "term":
                self.columns[at] = Column(at, self.columns[at].name, "term", side=side if not options.reverse else "")
        terms, languages = layout.holding("term"), layout.holding("language")
        by_term = len(languages) == 1 and len(set(self.cells(languages[0]))) > 1
        is_chosen = options.source_column is not None or options.target_column is not None
        if has_header and terms and not (is_chosen and len(terms) < 2):
            return
        free = [column for column in free if not self.columns[column.at].holds and self.cells(column)]
        prose = [self.columns[at] for at in prose_columns(self.body, [column.at for column in free])]
        prose = prose if len(prose) + len(terms) >= 2 - by_term else free
        taken, rest = prose[: max(0, 2 - by_term - len(terms))], prose[max(0, 2 - by_term - len(terms)) :]
        for column in taken:
            column.holds = "term"
        if by_term and not has_header and not layout.holding("concept"):
            for column in [column for column in free if column not in prose][:1]:
                column.holds = "concept"
        # OmegaT's glossaries have a comment after the two terms.
        if not has_header and len(self.columns) == 3 and not self.columns[2].holds and 2 not in self.given:
            self.columns[2].holds = "note"
        elif (rest and not terms) or (has_header and not terms and not options.header and not options.header_row):
            for column in taken + rest:
                self.doubt(column, "No heading says what it holds.")
        if len(self.columns) == 1 and 2 * sum(bool(SEPARATED.search(cells[0])) for cells in self.body) > len(self.body):
            raise NoRowsError(
                f"{self.name}, line 1: no row has text in two columns. Put a tab between a term and its translation, "
                "or name the delimiter (--delimiter)."
            )
        if not layout.holding("term") and not self.report.doubts:
            raise NoRowsError(f"{self.name} has no column of terms. Check that it is the right file.")

    def name_languages(self) -> None:
        """Give each column of terms its language, in the project's code where it has one."""
        layout, options = self.layout, self.options
        terms, code_columns = layout.holding("term"), layout.holding("language")
        bare = [term for term in terms if not term.language]
        codes = [term.language for term in terms if term.language]
        layout.codes = list(dict.fromkeys([*codes, *(cell for each in code_columns for cell in self.cells(each))]))
        for code in layout.codes:
            self.report.name_language(code)
        labels = project_codes(layout.codes, options)
        for column in self.columns:
            column.language = labels.get(column.language) or next(
                (labels[code] for code in codes if base_language(code) == base_language(column.language or "-")),
                column.language,
            )
        self.place_code_columns(bare, code_columns)
        self.place_by_role([term for term in bare if term.language_at is None])
        layout.is_named = bool(layout.codes)
        for at, language in ((options.source_column, options.source), (options.target_column, options.target)):
            if at is not None and (old := self.columns[at].language) != language and not code_columns:
                swapped = {language: old, old: language}
                for column in self.columns:
                    column.language = swapped.get(column.language, column.language) if column.language else ""
                self.columns[at].language, layout.is_named = language, False
        terms = layout.holding("term")
        self.report.source_column, self.report.target_column = (
            next((term.at for term in terms if term.language == code), None)
            for code in (options.source, options.target)
        )

    def place_code_columns(self, bare: list[Column], code_columns: list[Column]) -> None:
        if len(code_columns) == 1 and len(bare) > 1:
            wanted = code_columns[0].side or "target"
            bare = [term for term in bare if term.side == wanted] or bare[-1:]
        by_side = sorted(code_columns, key=lambda column: column.side == "target")
        for term, column in zip(sorted(bare, key=lambda term: term.side == "target"), by_side, strict=False):
            term.language_at = column.at
        terms = self.layout.holding("term")
        if (
            len(terms) == 1
            and code_columns
            and len(set(self.cells(code_columns[0]))) > 1
            and not self.layout.holding("concept")
        ):
            self.doubt(
                code_columns[0], "Each row has one term. Say which column has the id that joins a concept's rows."
            )

    def place_by_role(self, bare: list[Column]) -> None:
        """`Source`, `Translation` and a bare `Term` are in whichever of the project's languages has no column."""
        options, terms = self.options, self.layout.holding("term")
        named = [term for term in terms if term.language or term.language_at is not None]
        order = [options.target, options.source] if options.reverse and not named else [options.source, options.target]
        taken = {term.language for term in named}
        by_heading: dict[str, str] = {}
        is_source_named, sides = (
            bool(named) and (options.source in taken or not options.source),
            {term.side for term in bare},
        )
        for term in sorted(bare, key=lambda term: ("source", "", "target").index(term.side)):
            key, free = self.keys[term.at], [code for code in order if code and code not in taken]
            if key and key in by_heading:
                term.language = by_heading[key]
            elif key in ("source", "quelle") and "target" not in sides and (is_source_named or "" in sides):
                term.holds, term.name, term.side = "reference", "source", ""
            elif not term.side and is_source_named and (len(named) > 1 or self.mirrors(term, named)):
                self.stand_in(term, named)
            elif free:
                term.language = by_heading[key] = free[-1 if term.side == "target" else 0]
                taken.add(term.language)
            else:
                self.doubt(term, "Which language are its terms in?")

    def mirrors(self, term: Column, named: list[Column]) -> list[Column]:
        """The columns that are empty or repeat it, as the base language's does in Lokalise and Phrase Strings."""
        return [
            each
            for each in named
            if 2 * sum(cells[each.at] in ("", cells[term.at]) for cells in self.body) > len(self.body)
        ]

    def stand_in(self, term: Column, named: list[Column]) -> None:
        alike = self.mirrors(term, named)
        languages = {each.language for each in alike}
        term.is_stand_in = True
        likeliest = [code for code in self.options.languages if code in languages] + [each.language for each in alike]
        term.language = next(iter(likeliest), self.options.source or named[0].language)

    def find_owners(self) -> None:
        """A column that names no language describes the terms before it, or after it if that is the table's habit."""
        layout, uses = self.layout, Counter(self.keys)
        terms = layout.holding("term")
        languages = {term.language or term.at for term in terms}
        for column in self.columns:
            if column.holds in ("term", "language", "ignore") or (column.holds in OF_THE_ROW and not column.language):
                continue
            key = self.keys[column.at]
            before = [term for term in terms if term.at < column.at][-1:]
            after = [term for term in terms if term.at > column.at][:1]
            if column.language or (column.side and column.holds):
                self.own_by_name(column, terms, before, after)
            elif column.level == "concept" or (not column.holds and (uses[key] < 2 or not key or not before)):
                continue
            elif key and uses[key] > 1 and column.at not in self.given:
                leads = self.keys.index(self.keys[column.at]) < terms[0].at and uses[key] <= len(terms)
                column.owners = after if leads and not any(k == key for k in self.keys[terms[-1].at :]) else before
            elif len(terms) == 1 and terms[0].language_at is not None:
                column.owners = terms
            elif column.holds in ("definition", "note", "context") or (
                column.holds in AT_EITHER_LEVEL and not (before and after)
            ):
                continue
            elif before and after and column.at not in self.given:
                column.owners = [
                    term
                    for term in terms
                    if term is before[0] or (before[0].is_stand_in and term.language == before[0].language)
                ]
            else:
                self.own_by_row(column, terms, before, len(languages))
        for column in self.columns:
            if not column.owners and column.holds == "usage_note":
                column.holds = "note"

    def own_by_name(self, column: Column, terms: list[Column], before: list[Column], after: list[Column]) -> None:
        by_side = [term for term in terms if column.side and term.side == column.side]
        language = column.language or getattr(self.options, column.side)
        owners = (by_side if not column.language else []) or [term for term in terms if term.language == language]
        # Where synonyms repeat a language's columns, each has its own details.
        is_repeated = self.keys.count(self.keys[column.at]) > 1
        column.owners = [term for term in before + after if term in owners][:1] if is_repeated else owners
        if not column.owners or column.holds in OF_THE_ROW:
            column.name, column.holds = self.report.columns[column.at], ""

    def own_by_row(self, column: Column, terms: list[Column], before: list[Column], languages: int) -> None:
        """A term's detail that stands alone before or after all the languages."""
        cells = self.cells(column)
        if column.holds not in VERDICTS or column.at in self.given or languages == 1:
            is_the_rows = column.holds not in ("gender", "term_type", "detail", "synonyms", "avoid", "inflections")
            column.owners = terms if is_the_rows or not before else before
        elif languages == 2:
            column.owners = before or [term for term in terms if term.language == self.options.target] or terms[-1:]
            self.layout.row_verdicts = True
        else:
            column.owners = terms
            is_flag = column.name in FLAGS
            if any(
                truth_of(cell) is (column.holds == "status") if is_flag else status_of(cell) != "admitted"
                for cell in cells
            ):
                self.doubt(column, "Does it speak of one language's terms, or of all in the row?")


def _given_roles(name: str, options: ReadOptions, width: int) -> dict[int, str]:
    given = {}
    for choice in options.columns:
        number, _, role = (part.strip() for part in choice.partition("="))
        if not number.isdecimal() or len(number) > 6 or not 0 < int(number) <= width or not role:
            raise InputError(
                f"{quoted(choice)} does not name a column of {name}, which has {width}. Give its number and what it "
                "holds, as in 2=de."
            )
        given[int(number) - 1] = role
    return given


def _role(column: Column) -> str:
    """In the words of `ReadOptions.columns`."""
    if column.holds == "term":
        return column.language or "term"
    languages = {owner.language for owner in column.owners}
    flags = {name_key(role): role for role in ROLES}
    name = flags.get(column.name) if column.name in FLAGS else {"usage_note": "note"}.get(column.holds)
    role = name or column.holds.replace("_", " ")
    return f"{languages.pop() if len(languages) == 1 else ''} {role}".strip() if role else "other"


def _ask(name: str, report: Report) -> NoReturn:
    first, questions = next(iter(report.doubts)), []
    for number, question in list(report.doubts.items())[:8]:
        at = int(number) - 1
        shown = report.columns[at] if report.header else ", ".join(report.examples[at])
        questions.append(f"Column {number} ({quoted(shown)}): {question}")
    raise InputError(
        f"{name}: the layout is not clear. {' '.join(questions)} Say what each holds, as in --column {first}=de, "
        f'--column "{first}=de status" or --column {first}=ignore.'
    )
