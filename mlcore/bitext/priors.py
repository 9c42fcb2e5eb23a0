"""What the two words of a pair say about it before any counting."""

from itertools import product

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from mlcore.bitext.arrays import Flags, Floats, Ints
from mlcore.bitext.matching import MIN_LCSR, SHORTEST_COGNATE
from mlcore.bitext.tokens import Vocabulary
from mlcore.languages.keys import sound_key

BATCH_PAIRS = 1 << 20
MOST_PARTS = 5
USUAL = 0.25
"""The share of a word's links that makes a translation one of its usual ones."""


def likeness(source: Vocabulary, target: Vocabulary, sources: Ints, targets: Ints) -> Floats:
    """For pairs of types, from 0 for spellings no more alike than chance makes them to 1 for clear cognates."""
    left, right = (np.array([sound_key(word) for word in side.words], dtype=object) for side in (source, target))
    long_enough = [np.array([len(word) >= SHORTEST_COGNATE for word in side]) for side in (left, right)]
    ratios = np.zeros(len(sources), dtype=np.float32)
    for start in range(0, len(sources), BATCH_PAIRS):
        batch = slice(start, start + BATCH_PAIRS)
        ratios[batch] = cpdist(left[sources[batch]], right[targets[batch]], scorer=LCSseq.normalized_similarity)
    return np.clip((ratios - 0.5) / (MIN_LCSR + 0.1 - 0.5), 0, 1) * long_enough[0][sources] * long_enough[1][targets]


def links_of_relatives(source: Vocabulary, target: Vocabulary, sources: Ints, targets: Ints, links: Ints) -> Ints:
    """The links between other forms of each pair's two words."""
    left, right = (stem_numbers(side) for side in (source, target))
    _, family = np.unique((left[sources] << 32) + right[targets], return_inverse=True)
    return np.bincount(family, links)[family] - links


def stem_numbers(vocabulary: Vocabulary) -> Ints:
    numbers: dict[str, int] = {}
    return np.array(
        [numbers.setdefault(stem, len(numbers)) for stem in map(vocabulary.language.stem, vocabulary.words)]
    )


def of_unlike_class(source: Vocabulary, target: Vocabulary, sources: Ints, targets: Ints) -> Flags:
    """Whether just one of the two is a function word. Never, unless both languages list theirs."""
    if not source.language.function_words or not target.language.function_words:
        return np.zeros(len(sources), dtype=bool)
    left, right = (np.array([word in side.language.function_words for word in side.words]) for side in (source, target))
    return left[sources] != right[targets]


def links_inside_compounds(source: Vocabulary, target: Vocabulary, sources: Ints, targets: Ints, links: Ints) -> Ints:
    """The links that a pair's words got as parts of hyphenated ones.

    haut with high-level speaks for haut with high. mot-clé with keyword does not speak for mot with keyword, since
    mot alone mostly means something else.
    """
    left, right = content_parts(source), content_parts(target)
    usual_for_source, usual_for_target = (
        links >= USUAL * np.bincount(side, links)[side] for side in (sources, targets)
    )
    place = {pair: n for n, pair in enumerate(zip(sources.tolist(), targets.tolist(), strict=True))}
    inside = np.zeros_like(links)
    for (i, j), n in place.items():
        if i in left or j in right:
            for pair in product(left.get(i, [i]), right.get(j, [j])):
                m = place.get(pair)
                if m is not None and (i not in left or usual_for_source[m]) and (j not in right or usual_for_target[m]):
                    inside[m] += links[n]
    return inside


def content_parts(vocabulary: Vocabulary) -> dict[int, list[int]]:
    """For each hyphenated type, those of its parts that also occur alone."""
    ids, stop_list = vocabulary.ids, vocabulary.language.function_words
    return {
        i: [ids[part] for part in word.split("-")[:MOST_PARTS] if part in ids and part not in stop_list]
        for word, i in ids.items()
        if "-" in word
    }
