"""What a term candidate is, as plain data."""

from collections.abc import Collection
from enum import IntFlag
from typing import NamedTuple

Pairs = Collection[tuple[str, str]]


class Mark(IntFlag):
    SAME = 1
    """The same in both languages."""
    ABBREVIATION = 2
    NAME = 4
    SEVERAL = 8
    """Translated in several ways."""


class Form(NamedTuple):
    """An inflection or spelling, as the text has it."""

    text: str
    count: int  # type: ignore[assignment]


class Translation(NamedTuple):
    text: str
    """In dictionary form."""
    count: int  # type: ignore[assignment]
    share: float
    """Of all the term's uses."""
    forms: list[Form]
    as_written: bool = False
    """Whether `text` may be inflected, as nothing proves its dictionary form."""


class Suggestion(NamedTuple):
    """What one language's corpus says of a source term."""

    uses: int
    translations: list[Translation]
    """The best first."""
    sure: bool
    """Whether the first can be accepted unread."""

    @property
    def other(self) -> int:
        """The uses with a stray translation, or with none."""
        return self.uses - sum(each.count for each in self.translations)


class Entry(NamedTuple):
    """`source` and `target` are the proposal, in dictionary form."""

    number: int
    """Its place in this build's ranking, from 0."""
    term: str
    """The commonest spelling in the text, by which any later build finds the entry again."""
    source: str
    target: str
    frequency: int
    score: float
    marks: Mark
    forms: list[Form]
    translations: list[Translation]
    """The proposal first."""
    full_form: str
    abbreviation: str
    source_as_written: bool
