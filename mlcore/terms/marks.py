"""Tells identical pairs, abbreviations and names."""

import numpy as np

from mlcore.languages import Language
from mlcore.terms.entries import Mark
from mlcore.terms.phrases import Phrases
from mlcore.terms.reading import Found
from mlcore.terms.tally import Tally

PARSED_NAMES = 3000


def _capitalised(phrases: Phrases) -> np.ndarray | None:
    """The share of each term's uses that have a capital where the sentence asks for none.

    None where that tells nothing: in a script without capitals, or a language that gives one to every noun.
    """
    passage = phrases.passage
    inside = passage.content & (passage.places > 0)
    if not phrases.running or not inside.any() or not 0.01 < (passage.capitals[inside] == 1).mean() < 0.4:
        return None
    telling = phrases.in_uses(inside) > 0
    capital = phrases.in_uses(inside & (passage.capitals == 1)) > 0
    capital &= passage.capitals[phrases.begins] > 0
    return phrases.total(capital) / (phrases.total(telling) + 0.1)


def linked_entries(found: Found, tally: Tally) -> np.ndarray:
    """For each entry that is an abbreviation, the entry of its full form, or -1. Either language may give the link."""
    links, abbreviated = np.full(len(tally), -1), found.source.abbreviations.marked[tally.sources]
    rising = np.argsort(tally.counts * tally.fit, kind="stable")
    rising = rising[~abbreviated[rising]]
    for termhood, terms in ((found.target, tally.targets), (found.source, tally.sources)):
        entries = np.full(len(termhood.phrases) + 1, -1)
        entries[terms[rising]] = rising
        full = entries[termhood.abbreviations.full_forms[terms]]
        links = np.where(abbreviated & (full >= 0), full, links)
    return links


def marks_of(found: Found, tally: Tally) -> np.ndarray:
    same = tally.source_spellings.folded.take(tally.source_texts).to_numpy(zero_copy_only=False) == (
        tally.target_spellings.folded.take(tally.target_texts).to_numpy(zero_copy_only=False)
    )
    abbreviation = found.source.abbreviations.marked[tally.sources]
    shares = [
        share[terms]
        for termhood, terms in ((found.source, tally.sources), (found.target, tally.targets))
        if (share := _capitalised(termhood.phrases)) is not None
    ]
    name = (np.min(shares, axis=0) > 0.8) & ~abbreviation if shares else False
    return (
        same * Mark.SAME.value
        | abbreviation * Mark.ABBREVIATION.value
        | name * Mark.NAME.value
        | (tally.rival_counts > 0) * Mark.SEVERAL.value
    ).astype(np.uint8)


def _has_common_head(language: Language, name: str) -> bool:
    words = [token.text for token in language.tokenize(name)]
    head = words[language.grammar.head(words)] if words else ""
    return head != head.lower() and bool(language.grammar.listed(language.lower(head)))


def proper_names(found: Found, tally: Tally, marks: np.ndarray) -> np.ndarray:
    """Which entries name a place, a person or a brand. A body such as the "Court of Justice" is named by a common
    noun, and belongs in a glossary."""
    proper = marks & Mark.NAME.value > 0
    languages, names = (found.source.phrases.language, found.target.phrases.language), np.flatnonzero(proper)
    for entry in names[np.argsort(-tally.counts[names], kind="stable")[:PARSED_NAMES]].tolist():
        texts = (
            tally.source_spellings.texts[tally.source_texts[entry]],
            tally.target_spellings.texts[tally.target_texts[entry]],
        )
        proper[entry] = not any(map(_has_common_head, languages, texts))
    return proper
