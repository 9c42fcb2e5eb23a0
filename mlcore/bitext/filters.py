"""Tell the domain's word pairs from everyday ones.

A filter deletes nothing. It gives a flag for each entry, True where the entry would be hidden, so that filters can be
combined, counted and switched off again.
"""

import math
from collections.abc import Callable, Sequence

from mlcore.bitext.induced import InducedLexicon, WordPair
from mlcore.languages import Language

Lists = Callable[[str, str], bool]
"""Whether a dictionary has this source word with this translation."""

GENERAL_PLATEAU = 2


def in_dictionary(entries: Sequence[WordPair], lists: Lists, source: Language, target: Language) -> list[bool]:
    """Entries that a general dictionary lists, as they are or uninflected."""
    return [
        lists(entry.source, entry.target) or lists(source.base_form(entry.source), target.base_form(entry.target))
        for entry in entries
    ]


def in_general_corpus(
    entries: Sequence[WordPair], general: InducedLexicon, *, plateau: int = GENERAL_PLATEAU
) -> list[bool]:
    """Entries that were also induced from a general corpus, on this plateau or above."""
    everyday = {(entry.source, entry.target) for entry in general.entries if entry.plateau >= plateau}
    return [(entry.source, entry.target) in everyday for entry in entries]


def identical(entries: Sequence[WordPair]) -> list[bool]:
    """Entries with the same string on both sides: names and code, but also some true pairs."""
    return [entry.source == entry.target for entry in entries]


def function_words(entries: Sequence[WordPair], source: Language, target: Language) -> list[bool]:
    """Entries with a function word on either side."""
    return [entry.source in source.function_words or entry.target in target.function_words for entry in entries]


def specificity(
    lexicon: InducedLexicon,
    source: Language,
    target: Language,
    *,
    general: InducedLexicon | None = None,
    listed: Sequence[bool] | None = None,
) -> list[float]:
    """For each entry, how much it belongs in the domain's glossary. `listed` is from `in_dictionary`."""
    return [math.log(entry.links) for entry in lexicon.entries]
