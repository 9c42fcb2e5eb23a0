"""What a person says about a source term, or about its translation in one language."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from curation.models import Answer

ANSWERS = {"keep": Answer.YES, "reject": Answer.NO, "skip": Answer.UNSURE}
WORDS = {str(answer): word for word, answer in ANSWERS.items()}


class Translation(NamedTuple):
    text: str
    example: str = ""
    frequency: int | None = None


class TermChoice(NamedTuple):
    term: str
    """The candidate, in any inflection. No build need have it."""
    answer: str
    """Keep, reject or skip."""
    source: str = ""
    """As it is to stand in the term base."""
    translations: Mapping[str, Translation] = MappingProxyType({})
    """By language. Other languages stay as they are."""
    example: str = ""
    definition: str = ""
    frequency: int | None = None
    untranslated: bool | None = None
    """None leaves it as it stands."""
    seen: int | None = None
    """The decision that the person saw standing. A reviewer changes a colleague's only knowingly."""
    spelling: str = ""
    """The build's own spelling of the candidate."""


class TranslationChoice(NamedTuple):
    concept: int
    language: str
    answer: str
    """Keep or reject."""
    text: str = ""
    """A rejection turns this one down or, if it is empty, empties the cell."""
    example: str = ""
    source_example: str = ""
    frequency: int | None = None
    seen: int | None = None
