"""Tells identical pairs, abbreviations and names."""

from collections.abc import Callable, Sequence

import numpy as np

from mlcore.corpus.arrays import look_up
from mlcore.languages import Language
from mlcore.terms.entries import Mark
from mlcore.terms.termhood import Termhood

PARSED_NAMES = 3000


def linked_entries(sides: Sequence[Termhood], strength: np.ndarray) -> np.ndarray:
    """For each entry that is an abbreviation, the entry of its full form, or -1. Either language may give the link."""
    source, links, strongest = sides[0], np.full(len(strength), -1), np.argsort(-strength, kind="stable")
    strongest = strongest[~source.abbreviated[strongest]]
    for side in reversed(sides):
        hashes, firsts = np.unique(side.rows["hash"][strongest], return_index=True)
        full = np.append(strongest[firsts], -1)[look_up(hashes, side.rows["full_form"])]
        links = np.where(source.abbreviated & (full >= 0), full, links)
    return links


def marks_of(*sides: Termhood) -> np.ndarray:
    """Those that need no translation to tell. The source comes first."""
    shares = [side.capitalised for side in sides if side.rows["telling"].any()]
    name = (np.min(shares, axis=0) > 0.8) & ~sides[0].abbreviated if shares else False
    return (sides[0].abbreviated * Mark.ABBREVIATION.value | name * Mark.NAME.value).astype(np.uint8)


def _has_common_head(language: Language, name: str) -> bool:
    words = [token.text for token in language.tokenize(name)]
    head = words[language.grammar.head(words)] if words else ""
    return head != head.lower() and bool(language.grammar.listed(language.lower(head)))


def proper_names(sides: Sequence[Termhood], marks: np.ndarray, spellings: Callable[[int], Sequence[str]]) -> np.ndarray:
    """Which entries name a place, a person or a brand. A body such as the "Court of Justice" is named by a common
    noun, and belongs in a glossary."""
    proper = marks & Mark.NAME.value > 0
    languages, names = [side.passage.language for side in sides], np.flatnonzero(proper)
    for entry in names[np.argsort(-sides[0].frequencies[names], kind="stable")[:PARSED_NAMES]].tolist():
        proper[entry] = not any(map(_has_common_head, languages, spellings(entry)))
    return proper
