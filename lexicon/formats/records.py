"""What readers are told, what they report, and the concepts that glossaries and exports carry."""

from dataclasses import dataclass, field

EXAMPLES_KEPT = 20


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

    def skip(self, reason: str, where: str) -> None:
        self.skipped += 1
        self.skipped_reasons[reason] = self.skipped_reasons.get(reason, 0) + 1
        if len(self.skipped_examples) < EXAMPLES_KEPT:
            self.skipped_examples.append(f"{where}: {reason}")


@dataclass(frozen=True)
class TermRecord:
    text: str
    status: str = "admitted"
    """preferred, admitted or deprecated"""
    inflections: tuple[str, ...] = ()


@dataclass(frozen=True)
class PairRecord:
    source: str
    target: str
    origin: str = "imported"
    """seed, confirmed, inferred, validated, manual or imported"""
    frequency: int | None = None
    labels: tuple[str, ...] = ()
    """From word-pair validation: V, P or I, then specific and general."""


@dataclass(frozen=True)
class ConceptRecord:
    """A concept outside the database. Each side of a pair is the text or an inflection of one of its terms."""

    id: str
    source_terms: tuple[TermRecord, ...]
    target_terms: tuple[TermRecord, ...]
    pairs: tuple[PairRecord, ...] = ()
    definition: str = ""
    subject: str = ""
    part_of_speech: str = ""
    """noun, verb, adjective, adverb, other or empty"""
    note: str = ""
    example: str = ""
