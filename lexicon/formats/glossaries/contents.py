"""What a glossary's columns hold where their headings do not settle it, told from their cells and their places."""

import re
from collections import Counter
from collections.abc import Callable
from statistics import median

from lexicon.formats.glossaries.categories import DENIALS, FLAGS
from lexicon.formats.glossaries.columns import FIELDS, MORE_TERMS, Column, GlossaryLayout
from lexicon.formats.glossaries.vocabulary import is_verdict, status_of, truth_of
from lexicon.formats.language_codes import base_language, file_tag, tag_named
from lexicon.formats.records import NoRowsError, ReadOptions
from lexicon.formats.tables.columns import language_columns, prose_columns
from lexicon.formats.tables.headings import heading_words
from mlcore.errors import InputError

SEPARATED = re.compile(r"[=;\t]|\s[-–—:>]+\s|\S  +\S")
NO_HEADING = "No heading says what it holds."
WORDS_OF_A_DEFINITION = 7


def settle_contents(name: str, layout: GlossaryLayout, body: list[list[str]], options: ReadOptions) -> None:
    for column in layout.columns:
        if not column.is_given and column.filled and not layout.is_own:
            _correct_by_cells(column, options)
    _find_languages_by_place(layout, options)
    free = [column for column in layout.columns if not column.holds and not column.is_given]
    if not layout.holding("language") and len(layout.holding("term")) < 2:
        for at in language_columns(body, options, least_width=3):
            if layout.columns[at] in free:
                layout.columns[at].holds = "language"
    _apply_chosen_sides(name, layout, options)
    _find_terms(layout, body, options)
    _find_concept_ids(layout)
    if len(layout.columns) == 1 and _mostly(layout.columns[0], SEPARATED.search):
        raise NoRowsError(
            f"{name}, line 1: no row has text in two columns. Put a tab between a term and its translation, "
            "or name the delimiter (--delimiter)."
        )
    if not layout.holding("term") and not any(column.doubt for column in layout.columns):
        raise NoRowsError(f"{name} has no column of terms. Check that it is the right file.")


def _mostly(column: Column, test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(cell)) for cell in column.filled) > len(column.filled)


def _is_answer(cell: str) -> bool:
    return all(truth_of(part) is not None or status_of(part) for part in cell.split("|"))


def _correct_by_cells(column: Column, options: ReadOptions) -> None:
    cells = column.filled
    has_words = len(set(cells)) == len(cells) and _mostly(column, lambda c: c[1:2].isalpha() and not _is_answer(c))
    has_verdicts = _mostly(column, status_of) and any(map(is_verdict, cells))
    if len(column.key) == 2 and not any(map(str.isalpha, "".join(cells))):  # as under Nr
        column.holds, column.language = column.holds.removeprefix("term"), ""
    elif column.holds == "language" and column.side:
        names = [[cell] for cell in cells]
        if not language_columns(names * 2, options, least_width=1):  # "Source language" heads the terms themselves
            column.holds = "term"
    elif column.holds == "avoid" and _mostly(column, _is_answer):
        column.holds, column.name = "status", "forbidden"
    elif column.name in FLAGS and column.holds == "status" and column.name not in DENIALS and has_words:
        if FLAGS[column.name][1] == "deprecated":
            column.holds = "avoid"
        else:
            column.ask("Its cells do not say yes or no. Are they terms, and in which language?")
    elif has_verdicts and column.holds in ("", "example", "term_type") and (column.heading or column.at > 1):
        column.holds = column.name = "status"


def _find_languages_by_place(layout: GlossaryLayout, options: ReadOptions) -> None:
    """`id` and `no` are also Indonesian and Norwegian, and any heading may start a language's block of columns."""
    keys, terms = [column.key for column in layout.columns] + [""], layout.holding("term")
    uses = Counter(keys)
    followers = {key for term in terms if uses[key := keys[term.at + 1]] > 1 and key in FIELDS}
    wanted = {base_language(code) for code in options.languages}
    for column, key in zip(layout.columns, keys, strict=False):
        if column.is_given or not key or (column.holds and key != "id") or column.language:
            continue
        follower, has_words = keys[column.at + 1], _mostly(column, lambda cell: not any(map(str.isdigit, cell)))
        # The first column is usually the concept's, unless there is one block more than there are languages.
        starts_block = follower in followers and (column.at > 0 or (has_words and uses[follower] > len(terms)))
        if key in ("id", "no") and (starts_block or (has_words and (key in wanted or (column.at and terms)))):
            column.holds, column.language = "term", key
        elif starts_block and (tag := file_tag(column.heading) or tag_named(heading_words(column.heading))):
            column.holds, column.language = "term", tag
        elif starts_block:
            column.ask("It stands where a language's terms would. Which language is it?")


def _apply_chosen_sides(name: str, layout: GlossaryLayout, options: ReadOptions) -> None:
    for side, at in (("source", options.source_column), ("target", options.target_column)):
        if at is None:
            continue
        if not 0 <= at < len(layout.columns):
            raise InputError(f"{name} has only {len(layout.columns)} columns. Choose the {side} among them.")
        if options.source_column == options.target_column:
            raise InputError(f"{name}: the source and the target are the same column. Choose two columns.")
        column = layout.columns[at]
        if column.holds != "term":
            column.holds, column.language, column.side = "term", "", "" if options.reverse else side
        column.is_given, column.doubt = True, ""


def _find_terms(layout: GlossaryLayout, body: list[list[str]], options: ReadOptions) -> None:
    columns, languages = layout.columns, layout.holding("language")
    _let_lists_stand_alone(layout)
    terms = layout.holding("term")
    lacking = max(0, (1 if _has_one_term_a_row(layout) else 2) - len(terms))
    free = [column for column in columns if not column.holds and not column.is_given and column.filled]
    prose = [columns[at] for at in prose_columns(body, [column.at for column in free])]
    is_chosen = options.source_column is not None or options.target_column is not None
    if layout.header_line and terms and not (is_chosen and len(terms) < 2):
        # A list of one language's terms is a glossary too, unless another column looks like their translations.
        for column in prose if lacking and not languages else ():
            if not _is_sentences(column) and len(set(column.filled)) == len(column.filled) > len(body) / 2:
                column.ask("Does it hold terms, and in which language?")
        return
    prose = prose if len(prose) >= lacking else free
    taken, rest = prose[:lacking], prose[lacking:]
    for column in taken:
        column.holds = "term"
    is_header_guessed = layout.header_line and not options.header and not options.header_row
    # OmegaT's glossaries have a comment after the two terms.
    if not layout.header_line and len(columns) == 3 and not columns[2].holds and not columns[2].is_given:
        columns[2].holds = "note"
    elif not terms and (rest or is_header_guessed):
        for column in taken + rest:
            column.ask(NO_HEADING)
    if len(taken) == 2 and _is_sentences(taken[1]) and 4 * _length(taken[0]) < _length(taken[1]):
        taken[1].ask("Does it hold translations, or definitions?", "definition")


def _let_lists_stand_alone(layout: GlossaryLayout) -> None:
    """A language may have nothing but terms to avoid."""
    held = {base_language(term.language) for term in layout.holding("term")}
    for column in layout.holding(*MORE_TERMS) if "" not in held else ():
        if column.language and base_language(column.language) not in held:
            column.holds, column.status = "term", "deprecated" * (column.holds == "avoid")


def _length(column: Column) -> float:
    return median(map(len, column.filled))


def _is_sentences(column: Column) -> bool:
    return _mostly(column, lambda cell: len(cell.split()) >= WORDS_OF_A_DEFINITION)


def _has_one_term_a_row(layout: GlossaryLayout) -> bool:
    languages = layout.holding("language")
    return len(languages) == 1 and len(set(languages[0].filled)) > 1


def _find_concept_ids(layout: GlossaryLayout) -> None:
    """Of several ids, the concept's is the one that rows share. With one term a row there has to be one."""

    def joins_rows(column: Column) -> bool:
        return 0 < len(set(column.filled)) < len(column.cells)

    ids = layout.holding("concept")
    chosen = max(ids, key=lambda column: (column.is_given, joins_rows(column), column.key != "id"), default=None)
    for column in ids:
        column.holds = "concept" if column is chosen else ""
    if not _has_one_term_a_row(layout) or len(layout.holding("term")) != 1:
        return
    first = layout.columns[0]
    if not chosen and not layout.header_line and not first.holds and not first.is_given and joins_rows(first):
        first.holds = "concept"
    elif not chosen or not (chosen.is_given or joins_rows(chosen)):
        others = [column for column in layout.columns if not column.holds and joins_rows(column)]
        for column in others[:1] or ([] if chosen else layout.holding("language")):
            column.ask("Each row has one term. Which column has the id that joins a concept's rows?", "concept")
