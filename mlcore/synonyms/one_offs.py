"""Telling a rare translation from a slip of the aligner.

Where "Resektion" was aligned with "Owing", the same sentence has "resection" too, with nothing else to translate.
"""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from rapidfuzz.distance import Prefix

from mlcore.build import Build
from mlcore.languages import Language
from mlcore.phrases.graph import SIDES
from mlcore.records import Side

USUAL_TRANSLATIONS = 3
SEGMENTS_READ = 3
SHORTEST_ROOT = 4
NO_NOUN = 0.3
"""A translation that is this much less like a noun phrase than its term is another part of the sentence."""


@lru_cache(maxsize=2**14)
def _roots(language: Language, key: str) -> tuple[str, ...]:
    """What a text has wherever it has the term, in any inflection or compound."""
    words = [word for word in language.words(key) if word not in language.function_words] if language.spaced else []
    return tuple(word[: max(Prefix.similarity(word, language.stem(word)), SHORTEST_ROOT)] for word in words) or (key,)


def _times_in(text: str, language: Language, key: str) -> int:
    is_short = language.spaced and len(key) < SHORTEST_ROOT
    return language.words(text).count(key) if is_short else min(map(text.count, _roots(language, key)))


def usual_translations(build: Build, term_number: int, side: Side) -> dict[str, int]:
    """The keys of a term's main translations that were seen more than once, with their frequencies."""
    graph, row = build.graph, SIDES.index(side)
    pairs = graph.edges(term_number, side)
    frequencies = graph.frequencies[row, pairs].astype(np.int64)
    main = [at for at in np.argsort(-frequencies, kind="stable")[:USUAL_TRANSLATIONS] if frequencies[at] > 1]
    keys = graph.terms[SIDES[1 - row]].keys
    return {keys[graph.pair_terms.item(1 - row, pairs[at])]: int(frequencies[at]) for at in main}


def explained_share(
    build: Build, side: Side, term: str, translation: str, usual: Iterable[str], segments: Iterable[int]
) -> float:
    """The share of a pair's segments in which, apart from `translation`, a usual one stands for each use of `term`."""
    if build.concordance is None:
        return 0.0
    other = SIDES[1 - SIDES.index(side)]
    own_text, other_text = build.concordance.text(side), build.concordance.text(other)
    language, usual, verdicts = other_text.language, list(usual), []
    for segment in segments if usual else ():
        uses = _times_in(own_text.language.key(own_text.texts[segment]), own_text.language, term)
        rest = language.key(other_text.texts[segment]).replace(translation, " ", 1)
        verdicts.append(max(_times_in(rest, language, each) for each in usual) >= max(uses, 1))
    return sum(verdicts) / len(verdicts) if verdicts else 0.0


def is_slip(build: Build, pair_number: int, side: Side) -> bool:
    """Whether a pair that was seen once, and is reached from its term on `side`, is better put down to the aligner."""
    graph, row = build.graph, SIDES.index(side)
    numbers = graph.pair_terms[:, pair_number].tolist()
    spellings = [graph.terms[each].spellings[number] for each, number in zip(SIDES, numbers, strict=True)]
    nouns = [_noun(build.language(each), spelling) for each, spelling in zip(SIDES, spellings, strict=True)]
    if nouns[1 - row] < NO_NOUN * nouns[row]:
        return True
    keys = [graph.terms[each].keys[number] for each, number in zip(SIDES, numbers, strict=True)]
    segments = graph.evidence(*keys)[:1].tolist()
    for own, each in enumerate(SIDES):
        entry = build.language(SIDES[1 - own]).entry_key
        usual = [key for key in usual_translations(build, numbers[own], each) if entry(key) != entry(keys[1 - own])]
        if explained_share(build, each, keys[own], keys[1 - own], usual, segments):
            return True
    return False


@lru_cache(maxsize=2**14)
def _noun(language: Language, spelling: str) -> float:
    return language.noun_phrase(spelling)
