"""Give each of a glossary's columns of terms its language, in the project's code where it has one."""

from lexicon.formats.glossaries.columns import Column, GlossaryLayout
from lexicon.formats.language_check import LanguageCheck
from lexicon.formats.language_codes import base_language, language_name, project_codes
from lexicon.formats.records import ReadOptions


def name_languages(layout: GlossaryLayout, options: ReadOptions) -> None:
    terms, code_columns = layout.holding("term"), layout.holding("language")
    bare = [term for term in terms if not term.language]
    headed = [term.language for term in terms if term.language]
    layout.codes = list(dict.fromkeys([*headed, *(cell for column in code_columns for cell in column.filled)]))
    layout.is_named = bool(layout.codes)
    labels = project_codes(layout.codes, options)
    by_base = {base_language(code): labels[code] for code in reversed(headed)}
    for column in layout.columns:
        if column.language:
            code = column.language
            column.language = labels.get(code) or by_base.get(base_language(code), code)
    _place_code_columns(bare, code_columns)
    _place_by_role(layout, [term for term in bare if term.language_at is None], options)
    if not code_columns:
        _apply_chosen_sides(layout, options)
    _ask_about_languages_without_terms(layout, options)
    if len(terms := layout.holding("term")) == 1 and not layout.is_named and not options.reverse:
        _ask_about_a_list_in_the_target_language(terms[0], options)


def _place_code_columns(bare: list[Column], code_columns: list[Column]) -> None:
    if len(code_columns) == 1 and len(bare) > 1:
        bare = [term for term in bare if term.side == (code_columns[0].side or "target")] or bare[-1:]
    terms, codes = (sorted(each, key=lambda column: column.side == "target") for each in (bare, code_columns))
    for term, column in zip(terms, codes, strict=False):
        term.language_at = column.at


def _place_by_role(layout: GlossaryLayout, bare: list[Column], options: ReadOptions) -> None:
    """`Source`, `Translation` and a bare `Term` are in whichever of the project's languages has no column."""
    named = [term for term in layout.holding("term") if term not in bare]
    order = [options.target, options.source] if options.reverse and not named else [options.source, options.target]
    taken, sides = {term.language for term in named}, {term.side for term in bare}
    is_source_named = bool(named) and (options.source in taken or not options.source)
    by_heading: dict[str, Column] = {}
    for term in sorted(bare, key=lambda term: ("source", "", "target").index(term.side)):
        free = [code for code in order if code and code not in taken]
        same = term.side or ("term" if term.status else term.key)
        if same in by_heading:
            term.language, term.is_stand_in = by_heading[same].language, by_heading[same].is_stand_in
        elif term.key in ("source", "quelle") and "target" not in sides and (is_source_named or "" in sides):
            term.holds, term.name, term.side = "reference", "source", ""
        elif not term.side and is_source_named and (len(named) > 1 or _mirrors(term, named)):
            alike = [each.language for each in _mirrors(term, named)]
            likeliest = [*(code for code in options.languages if code in alike), *alike]
            term.language, term.is_stand_in = next(iter(likeliest), options.source or named[0].language), True
        elif free:
            term.language = free[-1 if term.side == "target" else 0]
            taken.add(term.language)
        else:
            term.doubt = "Which language are its terms in?"
        if same and term.language:
            by_heading[same] = term


def _mirrors(term: Column, named: list[Column]) -> list[Column]:
    """The columns that are empty or repeat it, as the base language's does in Lokalise and Phrase Strings."""
    return [
        each
        for each in named
        if 2 * sum(theirs in ("", own) for theirs, own in zip(each.cells, term.cells, strict=True)) > len(term.cells)
    ]


def _apply_chosen_sides(layout: GlossaryLayout, options: ReadOptions) -> None:
    for at, language in ((options.source_column, options.source), (options.target_column, options.target)):
        if at is not None and (old := layout.columns[at].language) != language:
            swapped = {language: old, old: language}
            for column in layout.columns:
                column.language = column.language and swapped.get(column.language, column.language)
            layout.columns[at].language, layout.is_named = language, False


def _ask_about_languages_without_terms(layout: GlossaryLayout, options: ReadOptions) -> None:
    """As under "German (old)" and "German (new)"."""
    held = {base_language(term.language) for term in layout.holding("term")}
    lacking = {base_language(code) for code in options.languages} - held
    for column in layout.holding("") if not layout.holding("language") else ():
        if column.language and column.filled and base_language(column.language) in lacking:
            column.ask(f"Does it hold the terms in {language_name(column.language)}?", column.language)


def _ask_about_a_list_in_the_target_language(column: Column, options: ReadOptions) -> None:
    if options.check_languages and options.target and column.language == options.source:
        check = LanguageCheck("", options)
        for cell in column.filled:
            check.see(cell, "")
        if check.swapped:
            column.ask(f"Its terms look like {language_name(options.target)}. Which language is it?", options.target)
