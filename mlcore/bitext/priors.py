"""What the two words of a pair say about it before any counting."""

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cpdist

from mlcore.bitext.arrays import Flags, Floats, Ints
from mlcore.bitext.matching import MIN_LCSR, SHORTEST_COGNATE, fold
from mlcore.bitext.tokens import Vocabulary

BATCH_PAIRS = 1 << 20


def likeness(source: Vocabulary, target: Vocabulary, sources: Ints, targets: Ints) -> Floats:
    """For pairs of types, from 0 for spellings no more alike than chance makes them to 1 for clear cognates."""
    left, right = (np.array([fold(word) for word in side.words], dtype=object) for side in (source, target))
    long_enough = [np.array([len(word) >= SHORTEST_COGNATE for word in side]) for side in (left, right)]
    ratios = np.zeros(len(sources), dtype=np.float32)
    for start in range(0, len(sources), BATCH_PAIRS):
        batch = slice(start, start + BATCH_PAIRS)
        ratios[batch] = cpdist(left[sources[batch]], right[targets[batch]], scorer=LCSseq.normalized_similarity)
    return np.clip((ratios - 0.5) / (MIN_LCSR + 0.1 - 0.5), 0, 1) * long_enough[0][sources] * long_enough[1][targets]


def links_of_relatives(source: Vocabulary, target: Vocabulary, sources: Ints, targets: Ints, links: Ints) -> Floats:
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
