"""A glossary table's columns, and what each one's heading says about it."""

import re
from collections import Counter
from dataclasses import dataclass, field

from lexicon.formats.glossaries.categories import CONCEPT_NAMES, FLAGS, TERM_NAMES, name_key
from lexicon.formats.glossaries.vocabulary import by_word, status_of
from lexicon.formats.language_codes import WELL_KNOWN
from lexicon.formats.records import ReadOptions
from lexicon.formats.tables.headings import (
    SOURCE_HEADINGS,
    TARGET_HEADINGS,
    TEXT_WORDS,
    heading_words,
    language_splits,
    named_languages,
)

FIELDS = {
    **CONCEPT_NAMES,
    **TERM_NAMES,
    **{name: flag[0] for name, flag in FLAGS.items()},
    **by_word(
        concept="concept conceptid entry entryid entrynumber cid eid id eintrag eintragsnummer fiche",
        language="language lang locale languagecode lcode sprache langue idioma lingua taal язык 言語 语言",
        settings="terminfo flags",
        synonyms="synonym synonyms synonyme synonymes sinónimos sinonimi синонимы 同義語 同义词 alternatives variants",
        abbreviation="abbreviation abbreviations abbr acronym abkürzung abréviation sigle abreviatura 略語",
        avoid="avoid termstoavoid",
        detail="tid termid exact number shorttranslation reliability",
    ),
    **{name: name for name in ("frequency", "context", "inflections")},
}
"""What a heading can say, less its language. A `detail` is a term's, and is only kept."""
MORE_TERMS = ("synonyms", "abbreviation", "avoid")
"""Such a column lists further terms of the language that it describes."""
SIDES = {
    word: "target" if word in TARGET_HEADINGS else "source"
    for word in {*SOURCE_HEADINGS, *TARGET_HEADINGS} - TEXT_WORDS
}
SIDE_LANGUAGES = {"ausgangssprache": "source", "quellsprache": "source", "zielsprache": "target"}
OWN_HEADINGS = frozenset({"concept", "source", "target", "origin", "frequency"})
OWN_FIELDS = ("origin", "labels", "terms")
LEVELS = {"entry": "concept", "concept": "concept", "e": "concept", "term": "term", "t": "term", "is": "term"}
COPY_NUMBER = re.compile(r"(?:[_ .]|(?<=[^\W\d]{3}))\d{1,2}$")


@dataclass(eq=False)
class Column:
    at: int
    heading: str
    name: str
    """The field that it gives a term or concept."""
    holds: str = ""
    """`term`, a value of FIELDS, `ignore`, or empty for a field that is only kept."""
    language: str = ""
    side: str = ""
    """`source` or `target`, where the heading says so."""
    level: str = ""
    status: str = ""
    """That of all its terms, as under "Preferred term"."""
    cells: list[str] = field(default_factory=list)
    """One for each of the table's first rows."""
    owners: list["Column"] = field(default_factory=list)
    """The columns of terms that it describes. With none, it describes the concept."""
    language_at: int | None = None
    """Where each row names this term's language."""
    is_stand_in: bool = False
    """Its terms count only in rows where their language has no other."""
    is_given: bool = False
    """A person said what it holds."""
    doubt: str = ""
    likely: str = ""
    """An answer to its doubt, to show how one is given."""

    @property
    def key(self) -> str:
        """Equal for the headings that a table repeats."""
        return name_key(COPY_NUMBER.sub("", self.heading))

    @property
    def filled(self) -> list[str]:
        return list(filter(None, self.cells))

    def ask(self, question: str, likely: str = "") -> None:
        self.doubt, self.likely = "" if self.is_given else question, likely


@dataclass
class GlossaryLayout:
    columns: list[Column]
    header_line: int = 0
    """The last line of the header."""
    header_cells: int = 0
    is_own: bool = False
    """It is Termloom's own table of pairs."""
    is_named: bool = False
    """It says which languages it is in."""
    row_verdicts: bool = False
    """A status column does not say which of the row's two terms it means."""
    open_verdicts: list[Column] = field(default_factory=list)
    """Status columns that could mean any of more than two languages. That matters only once a cell says something."""
    codes: list[str] = field(default_factory=list)
    """The languages as the file names them."""

    def holding(self, *fields: str) -> list[Column]:
        return [column for column in self.columns if column.holds in fields]


def read_headings(header: list[str], options: ReadOptions, is_own: bool = False) -> list[Column]:
    header = [cell.strip() for cell in header]
    known = (*options.languages, *_codes_among(header, options))
    named = named_languages(header, known)
    columns = [_read_heading(at, cell, (*known, *WELL_KNOWN), is_own) for at, cell in enumerate(header)]
    own_codes = {name_key(code): code for code in (options.source_code, options.target_code) if code}
    for column in columns:
        if (code := own_codes.get(name_key(column.heading))) or (not column.holds and (code := named.get(column.at))):
            column.holds, column.language = "term", code
    return columns


def _codes_among(header: list[str], options: ReadOptions) -> list[str]:
    """A word such as `is` is a code where it stands as other codes do: alone, or as in `translation_is`."""
    splits = [language_splits(cell, (*options.languages, *WELL_KNOWN))[0] for cell in header]
    patterns = Counter(rest for code, rest in splits if code)
    found = []
    for words in (tuple(map(str.casefold, heading_words(cell))) for cell in header):
        for code, rest in ((words[0], words[1:]), (words[-1], words[:-1])) if words else ():
            is_field = "".join(words) in FIELDS or words == ("no",)
            found += [code] if len(code) == 2 and rest in patterns and not is_field else []
    return list(dict.fromkeys(found))


def _read_heading(at: int, heading: str, known: tuple[str, ...], is_own: bool) -> Column:
    column, cell = Column(at, heading, heading or f"Column {at + 1}"), COPY_NUMBER.sub("", heading)
    if name_key(cell) in SIDE_LANGUAGES:
        column.holds, column.side = "language", SIDE_LANGUAGES[name_key(cell)]
        return column
    # "Term ID" and "Do not translate" are fields, and "Term [id]" is Indonesian.
    is_field = name_key(cell) in FIELDS and name_key(cell) not in SIDES and not re.search(r"[\[:(]", cell)
    splits = [("", (name_key(cell),))] if is_field else language_splits(cell, known)
    # "de do not translate" is not German as the Dominican Republic speaks it.
    column.language, rest = next((each for each in splits[:-1] if "".join(each[1]) in FIELDS), splits[0])
    words = list(rest)
    place = next((place for place in (0, -1) if words and words[place] in SIDES), None)
    # "de source" is where a German term comes from, and "Source (de)" is the term.
    is_reference = cell.casefold().endswith((" source", "_source", " quelle"))
    if place is not None and not is_reference and not (len(words) > 1 and "".join(words) in FIELDS):
        column.side = SIDES[words.pop(place)]
    key = "".join(words)
    if is_own and key in OWN_FIELDS:
        column.holds = key
    elif TEXT_WORDS.issuperset(words) and (words or column.language or column.side):
        column.holds = "term"
    elif status := _status_of_terms(words, has_noun=bool(column.side) and place == -1):
        column.holds, column.status = ("avoid", "") if status == "deprecated" else ("term", status)
    elif words:
        first, *others = map(str.casefold, heading_words(cell) if is_field else words)
        column.level = LEVELS.get(first, "") if others else ""
        key = "".join(others) if column.level and key not in FIELDS else key
        column.holds = "term" if key in TEXT_WORDS else FIELDS.get(key, "")
        column.name = key if key in TERM_NAMES or key in FLAGS else column.name
    return column


def _status_of_terms(words: list[str], has_noun: bool) -> str:
    """As in "Preferred term" or "Forbidden translation"."""
    others = [word for word in words if word not in TEXT_WORDS]
    return status_of("".join(others)) if has_noun or others != words else ""
