"""A concept's terms and pairs in memory. They mirror `ConceptTerm` and `ConceptPair`, with spellings for keys."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from lexicon.formats.glossaries.concepts import TERM_FIELDS
from lexicon.models import Origin
from lexicon.termbase.spellings import Spelling

PREFERRED, ADMITTED, DEPRECATED = "preferred", "admitted", "deprecated"
KEPT = "kept:"
"""Starts the publisher of what a person kept as a term."""
GLOSSARY = "glossary:"
DETAILS = (*TERM_FIELDS, "no_machine_translation")
STANDING = (
    "status", "base", "origin", "edited", "removed", "moved_to", "corrected_to",
    "approved", "vouched", "proposed_status", "replaces", "proposed_by", "proposed_as", "reason",
)  # fmt: skip
"""The fields that together say how a term stands in its concept."""
SPELT = frozenset({"term", "base", "corrected_to", "replaces", "source", "target"})
"""The fields that hold a spelling."""


@dataclass(eq=False)
class TermRow:
    """Its lists are replaced and never changed, so that a shallow copy keeps an earlier state."""

    term: Spelling
    pk: int | None = None
    status: str = ADMITTED
    base: Spelling | None = None
    origin: str = ""
    edited: bool = False
    removed: bool = False
    moved_to: int | None = None
    corrected_to: Spelling | None = None
    approved: bool = True
    vouched: bool = False
    proposed_status: str = ""
    replaces: Spelling | None = None
    proposed_by: int | None = None
    proposed_as: str = ""
    reason: str = ""
    term_type: str = ""
    part_of_speech: str = ""
    gender: str = ""
    usage_note: str = ""
    reference: str = ""
    example: str = ""
    case_sensitive: bool = False
    do_not_translate: bool = False
    no_machine_translation: bool = False
    extras: list[dict[str, Any]] = field(default_factory=list)
    edited_fields: list[str] = field(default_factory=list)

    @property
    def language(self) -> str:
        return self.term.language

    @property
    def is_fixed(self) -> bool:
        """Whether a person or a glossary gave its status and base form. Otherwise they follow from the pairs."""
        return self.edited or self.origin == Origin.IMPORTED

    @property
    def is_waiting(self) -> bool:
        return not self.approved or bool(self.proposed_status)

    def is_chosen(self, pairs: Iterable["PairRow"]) -> bool:
        """Whether a person kept it as a term, or as a translation."""
        return any(pair.publisher.startswith(KEPT) and self.term in pair.ends for pair in pairs)

    def details(self) -> dict[str, Any]:
        return {name: value for name in (*DETAILS, "extras") if (value := getattr(self, name))}


@dataclass(eq=False)
class PairRow:
    source: Spelling
    target: Spelling | None
    origin: str
    pk: int | None = None
    frequency: int | None = None
    labels: list[str] = field(default_factory=list)
    mistranslation: bool = False
    publisher: str = ""
    offers: dict[str, dict[str, Any]] = field(default_factory=dict)
    edited: bool = False
    removed: bool = False

    @property
    def ends(self) -> tuple[Spelling, ...]:
        return (self.source, self.target) if self.target else (self.source,)

    @property
    def identity(self) -> tuple[tuple[str, str], ...]:
        return tuple(term.identity for term in self.ends)

    @property
    def is_sound(self) -> bool:
        return bool(self.target) and not (self.removed or self.mistranslation)

    @property
    def is_judged(self) -> bool:
        """Whether people's answers attest it, and not an edit or a file."""
        return bool(self.publisher) and not self.publisher.startswith(GLOSSARY)
