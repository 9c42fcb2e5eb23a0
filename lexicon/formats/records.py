"""What readers are told, what they report, and the concepts that glossaries and exports carry."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from mlcore.errors import InputError
from mlcore.records import Segment

EXAMPLES_KEPT = 20
LANGUAGES_KEPT = 200
SAMPLE_ROWS = 10
SKIPPED = Segment("", "")
"""Stands for a unit that a reader passed over, so that progress is still reported."""
NOT_TO_TRANSLATE = "marked as not to be translated"
OBSOLETE = "obsolete entry"
UNTRANSLATED = "untranslated entry"
ORIGINS = ("seed", "confirmed", "inferred", "validated", "manual", "imported")
STATUSES = ("preferred", "admitted", "deprecated")
PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb", "other")
TERM_TYPES = ("full form", "abbreviation", "acronym", "short form", "variant", "phrase")
GENDERS = ("masculine", "feminine", "neuter", "other")


class NoRowsError(InputError):
    """The file is sound but holds nothing for this project, so an archive can pass over it."""


class Message(NamedTuple):
    """A source text with one form of its translation into one language, and where that stands."""

    source: str
    target: str
    """Empty where there is no translation."""
    source_language: str
    """Either language is empty where nothing names it."""
    language: str
    file: str
    line: int
    """0 in a format that has no lines."""
    unit: str
    """Its id or key, or else its line."""
    form: str = ""
    """Which plural form it is: a number in gettext and Qt, and otherwise a name such as `few`."""
    extra_form: bool = False
    """A corpus takes one form of each entry, and leaves these out."""
    skipped: str = ""
    """Why it is not a confirmed translation."""


@dataclass(frozen=True)
class ReadOptions:
    """The project's languages, and the user's corrections to what a reader would work out. Empty means automatic."""

    source: str
    target: str
    encoding: str = ""
    delimiter: str = ""
    source_column: int | None = None
    """Counted from 0."""
    target_column: int | None = None
    header: bool | None = None
    source_code: str = ""
    """The code that the file uses for the project's source language."""
    target_code: str = ""
    tokenized: bool = False
    reverse: bool = False
    """The file's first side is the project's target."""
    check_languages: bool = True
    sheet: str = ""
    """The name of the workbook's sheet to read."""
    header_row: int | None = None
    """The line of a table's header, counted from 1. What stands above it is left out."""
    columns: Sequence[str] = ()
    """What a glossary's columns hold, as in `3=de`, `4=de status` or `5=ignore`, counted from 1."""
    other_targets: Sequence[str] = ()
    """The project's further languages, which a glossary may hold too."""

    @property
    def languages(self) -> tuple[str, ...]:
        return tuple(filter(None, dict.fromkeys((self.source, self.target, *self.other_targets))))


@dataclass
class Report:
    """Filled in while a file is read; complete once its rows are exhausted. `dataclasses.asdict` gives JSON."""

    format: str = ""
    encoding: str = ""
    languages: list[str] = field(default_factory=list)
    """Every language code that the file names."""
    columns: list[str] = field(default_factory=list)
    source_column: int | None = None
    target_column: int | None = None
    rows: int = 0
    skipped: int = 0
    skipped_reasons: dict[str, int] = field(default_factory=dict)
    skipped_examples: list[str] = field(default_factory=list)
    sample: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    delimiter: str = ""
    header: bool | None = None
    sheets: list[str] = field(default_factory=list)
    partial: bool = False
    """Reading stopped early, so the counts cover only the start of the file."""
    header_row: int | None = None
    top_rows: list[tuple[int, str]] = field(default_factory=list)
    """The lines of a table that could be its header, with their text."""
    roles: list[str] = field(default_factory=list)
    """What each of a glossary's columns was read as, in the words of `ReadOptions.columns`."""
    examples: list[list[str]] = field(default_factory=list)
    """The first cells of each of those columns."""
    doubts: dict[str, str] = field(default_factory=dict)
    """The question to ask about a column, by its number. A file with any is not read."""

    def keep(self, source: str, target: str) -> None:
        self.rows += 1
        if self.rows <= SAMPLE_ROWS:
            self.sample.append((source, target))

    def note(self, text: str) -> None:
        if len(self.notes) < EXAMPLES_KEPT and text not in self.notes:
            self.notes.append(text)

    def name_language(self, code: str) -> None:
        if code and len(self.languages) < LANGUAGES_KEPT and code not in self.languages:
            self.languages.append(code)

    def add_skipped(self, other: "Report") -> None:
        self.skipped += other.skipped
        self.skipped_examples = (self.skipped_examples + other.skipped_examples)[:EXAMPLES_KEPT]
        for reason, count in other.skipped_reasons.items():
            self.skipped_reasons[reason] = self.skipped_reasons.get(reason, 0) + count

    def no_rows(self, name: str) -> NoRowsError:
        """The error for a file that gave nothing, with the reasons why its rows were skipped."""
        if not self.skipped:
            return NoRowsError(f"{name} holds no entries. Check that it is the right file, and that it is complete.")
        reasons = sorted(self.skipped_reasons.items(), key=lambda item: -item[1])[:3]
        first = self.skipped_examples[0].removesuffix(f": {next(iter(self.skipped_reasons))}")
        causes = "; ".join(f"{reason} ({count:,})" for reason, count in reasons)
        return NoRowsError(
            f"{name} has no usable rows. Skipped: {causes}. The first is at {first}. "
            "Give a file with text in both of the project's languages."
        )

    def skip(self, reason: str, where: str, count: int = 1) -> None:
        self.skipped += count
        self.skipped_reasons[reason] = self.skipped_reasons.get(reason, 0) + count
        if len(self.skipped_examples) < EXAMPLES_KEPT:
            self.skipped_examples.append(f"{where}: {reason}")


@dataclass(frozen=True)
class Extra:
    """An imported field as its file had it, so that it can be written out again."""

    name: str
    value: str
    element: str = "descrip"
    """The TBX element that holds it."""
    target: str = ""
    """What a link points at."""
    parts: tuple["Extra", ...] = ()
    """What was grouped with it, such as a definition's source."""
    gives: str = ""
    """The field of ours that it was read into. It holds only while that field is unchanged."""


@dataclass(frozen=True)
class TermRecord:
    text: str
    status: str = "admitted"
    """preferred, admitted or deprecated"""
    inflections: tuple[str, ...] = ()
    term_type: str = ""
    """One of TERM_TYPES, or empty."""
    part_of_speech: str = ""
    """Empty where the concept's holds."""
    gender: str = ""
    usage_note: str = ""
    reference: str = ""
    """Its source, such as a standard."""
    example: str = ""
    case_sensitive: bool = False
    do_not_translate: bool = False
    no_machine_translation: bool = False
    """It is kept out of glossaries for machine translation."""
    proposed: bool = False
    """It waits for approval."""
    extras: tuple[Extra, ...] = field(default=(), compare=False)
    """A term is the same term in whatever words a file describes it."""


@dataclass(frozen=True)
class LanguageRecord:
    """What a concept has in one language."""

    code: str
    terms: tuple[TermRecord, ...]
    definition: str = ""
    extras: tuple[Extra, ...] = ()


@dataclass(frozen=True)
class PairRecord:
    source: str
    target: str
    origin: str = "imported"
    """seed, confirmed, inferred, validated, manual or imported"""
    frequency: int | None = None
    labels: tuple[str, ...] = ()
    """From word-pair validation: V, P or I, then specific and general."""
    languages: tuple[str, ...] = ()
    """The codes of its two sides. Empty among the pairs of a `PairView`, which has only two."""


class Clash(NamedTuple):
    """The texts that a concept's rows give one field."""

    name: str
    language: str
    """Empty for a field of the concept."""
    texts: tuple[str, ...]


@dataclass(frozen=True)
class ConceptRecord:
    """A concept outside the database. Each side of a pair is the text or an inflection of one of its terms."""

    id: str
    languages: tuple[LanguageRecord, ...]
    pairs: tuple[PairRecord, ...] = ()
    definition: str = ""
    subject: str = ""
    part_of_speech: str = ""
    """noun, verb, adjective, adverb, other or empty"""
    note: str = ""
    example: str = ""
    extras: tuple[Extra, ...] = ()
    clashes: tuple[Clash, ...] = field(default=(), compare=False)

    def language(self, code: str) -> LanguageRecord:
        return next((each for each in self.languages if each.code == code), None) or LanguageRecord(code, ())

    def terms(self, code: str) -> tuple[TermRecord, ...]:
        return self.language(code).terms


@dataclass(frozen=True)
class PairView:
    """A concept as seen from one language to another, which is how pair formats, JSON and the API show it.

    One with no definition, part of speech, note or example of its own shows that of its languages or terms.
    """

    id: str
    source_terms: tuple[TermRecord, ...]
    target_terms: tuple[TermRecord, ...]
    pairs: tuple[PairRecord, ...] = ()
    definition: str = ""
    subject: str = ""
    part_of_speech: str = ""
    note: str = ""
    example: str = ""
    source_definition: str = ""
    target_definition: str = ""
    extras: tuple[Extra, ...] = ()
    source_extras: tuple[Extra, ...] = ()
    target_extras: tuple[Extra, ...] = ()
    other_languages: tuple[LanguageRecord, ...] = ()
    other_pairs: tuple[PairRecord, ...] = ()
    """Those of other languages, unless their terms imply them."""
