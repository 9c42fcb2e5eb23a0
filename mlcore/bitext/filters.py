"""Tell the domain's word pairs from everyday ones.

A filter deletes nothing. It gives a flag for each entry, True where the entry would be hidden, so that filters can be
combined, counted and switched off again.
"""

import math
from collections.abc import Callable, Sequence

from mlcore.bitext.induced import InducedLexicon, WordPair
from mlcore.bitext.tokens import width_of
from mlcore.languages import Language

Lists = Callable[[str, str], bool]
"""Whether a dictionary has this source word with this translation."""

GENERAL_PLATEAU = 2
EVERYDAY_PENALTY = 1.5
UNFIT_PENALTY = 6.0
"""For function words and identical strings, which are often the most frequent entries of all."""
BREVITY_PENALTY = 2.0
LONG_WORD = 8
"""Everyday words are short. From this many letters on, length says no more."""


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
    """For each entry, how much it belongs in the domain's glossary; higher is more. `listed` is from `in_dictionary`.

    It is the log of the entry's links over the links that everyday text of the same length would give it, less a
    penalty for each other sign of an everyday word.
    """
    entries = lexicon.entries
    expected = everyday_links(lexicon, general) if general else [0.0] * len(entries)
    unfit = map(max, function_words(entries, source, target), identical(entries))
    return [
        math.log(entry.links / (1 + everyday))
        + math.log(min(width_of(entry.source), width_of(entry.target), LONG_WORD) / LONG_WORD) * BREVITY_PENALTY
        - EVERYDAY_PENALTY
        * (is_listed + (entry.source in source.general_words or entry.target in target.general_words))
        - UNFIT_PENALTY * is_unfit
        for entry, everyday, is_listed, is_unfit in zip(
            entries, expected, listed or [False] * len(entries), unfit, strict=True
        )
    ]


def everyday_links(lexicon: InducedLexicon, general: InducedLexicon) -> list[float]:
    """Halfway between the pair's own links in the general corpus and the frequency there of its rarer word."""
    links = {(entry.source, entry.target): entry.links for entry in general.entries}
    sources = {entry.source: entry.source_frequency for entry in general.entries}
    targets = {entry.target: entry.target_frequency for entry in general.entries}
    scale = lexicon.source_tokens / max(general.source_tokens, 1) / 2
    return [
        scale * (links.get((source, target), 0) + min(sources.get(source, 0), targets.get(target, 0)))
        for source, target, *_ in lexicon.entries
    ]
