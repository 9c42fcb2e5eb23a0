"""What a term candidate is, as plain data."""

from enum import IntFlag
from typing import NamedTuple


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
    """Of the term's uses in which a translation was found."""
    forms: list[Form]


class File(NamedTuple):
    resource: int
    name: str


class Entry(NamedTuple):
    """`source` and `target` are the proposal, in dictionary form."""

    number: int
    """Its place in this build's ranking, from 0."""
    key: str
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
    example: int | None
    """A segment that shows the proposal well."""
