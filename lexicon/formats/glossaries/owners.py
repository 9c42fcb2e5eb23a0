"""Which terms each of a glossary's other columns describes."""

from collections import Counter

from lexicon.formats.glossaries.columns import MORE_TERMS, Column, GlossaryLayout
from lexicon.formats.records import ReadOptions

OF_THE_ROW = frozenset({"concept", "subject", "frequency", "origin", "labels"})
OF_THE_CONCEPT = ("definition", "note", "context")
AT_EITHER_LEVEL = ("usage_note", "example", "part_of_speech")
OF_ONE_TERM = ("gender", "term_type", "detail", "inflections", *MORE_TERMS)
VERDICTS = ("status", "proposed", "settings")


def find_owners(layout: GlossaryLayout, options: ReadOptions) -> None:
    """A column that names no language describes the terms before it, or after it if that is the table's habit."""
    keys, terms = [column.key for column in layout.columns], layout.holding("term")
    uses, after_the_terms = Counter(keys), set(keys[terms[-1].at :])
    leading = {key for key in keys[: terms[0].at] if uses[key] <= len(terms)} - after_the_terms
    for column, key in zip(layout.columns, keys, strict=True):
        if column.holds in ("term", "language", "ignore") or (column.holds in OF_THE_ROW and not column.language):
            continue
        before = [term for term in terms if term.at < column.at][-1:]
        after = [term for term in terms if term.at > column.at][:1]
        is_repeated = bool(key) and uses[key] > 1 and not column.is_given
        if column.language or (column.side and column.holds):
            _own_by_name(column, terms, before + after if is_repeated else [], options)
        elif column.level == "concept" or (not column.holds and not (is_repeated and before)):
            continue
        elif is_repeated:
            column.owners = after if key in leading else before
        elif len(terms) == 1 and terms[0].language_at is not None:
            column.owners = terms
        elif column.holds in OF_THE_CONCEPT or (column.holds in AT_EITHER_LEVEL and not (before and after)):
            continue
        elif before and after and not column.is_given:
            is_stand_in, language = before[0].is_stand_in, before[0].language
            column.owners = [term for term in terms if term.language == language] if is_stand_in else before
        else:
            _own_by_row(layout, column, before, options)
    for column in layout.holding("usage_note"):
        column.holds = "usage_note" if column.owners else "note"


def _own_by_name(column: Column, terms: list[Column], neighbours: list[Column], options: ReadOptions) -> None:
    """Where synonyms repeat a language's columns, each has its own details, which `neighbours` tell apart."""
    language = column.language or getattr(options, column.side)
    by_side = [term for term in terms if term.side == column.side and not column.language]
    owners = by_side or [term for term in terms if term.language == language]
    column.owners = [term for term in neighbours if term in owners][:1] or owners
    if column.holds in MORE_TERMS:
        column.owners = column.owners[-1:]
    if not column.owners or column.holds in OF_THE_ROW:
        column.name, column.holds = column.heading, ""


def _own_by_row(layout: GlossaryLayout, column: Column, before: list[Column], options: ReadOptions) -> None:
    """A term's detail that stands alone before or after all the languages."""
    terms = layout.holding("term")
    languages = len({term.language or term.at for term in terms})
    if column.holds in MORE_TERMS and languages > 2 and column.filled:
        column.ask("Which language are its terms in?")
    if column.holds not in VERDICTS or column.is_given or languages == 1:
        column.owners = before if before and column.holds in OF_ONE_TERM else terms
    elif languages == 2:
        column.owners = before or [term for term in terms if term.language == options.target] or terms[-1:]
        layout.row_verdicts = True
    else:
        column.owners = terms
        layout.open_verdicts.append(column)
