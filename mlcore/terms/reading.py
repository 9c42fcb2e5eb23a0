"""Finds a build's terms and their translations: in its corpus or, without one, in its term graph."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlcore.build import Build
from mlcore.corpus.arrays import distinct, pair_codes, ranges, starts_of
from mlcore.corpus.concordance import Concordance
from mlcore.phrases.graph import SIDES
from mlcore.terms.entries import Pairs
from mlcore.terms.pairing import Pairing, Sightings
from mlcore.terms.passages import Passage
from mlcore.terms.phrases import Phrases
from mlcore.terms.termhood import Termhood

MAX_TOKENS = 6_000_000
"""Of a corpus with more, on both sides together, an even sample is read."""
MAX_TERMS = 200_000
MAX_TABLE_PAIRS = 150_000
USES_OF_A_TERM = 200
LOOKED_UP_IN_DICTIONARY = 30_000


class Found(NamedTuple):
    source: Termhood
    target: Termhood
    sightings: Sightings
    known: np.ndarray
    """The sorted codes of the pairs that the dictionary or people vouch for."""
    segments: np.ndarray | None = None
    """The corpus's number for each segment that was read."""
    scale: float = 1
    """From a count in what was read to one in the whole; 0 when a table has no counts."""


def find_terms(build: Build, general: Pairs, known: Pairs) -> Found:
    everyday = [[pair[row] for pair in general] for row in (0, 1)]
    if build.concordance:
        return _in_corpus(build, build.concordance, everyday, known)
    return _in_graph(build, everyday, known)


def _known_codes(build: Build, source: Phrases, target: Phrases, known: Pairs) -> np.ndarray:
    pairs = list(known)
    if build.dictionary:
        frequent = np.argsort(-source.frequencies, kind="stable")[:LOOKED_UP_IN_DICTIONARY]
        for term in source.written(source.examples[frequent]):
            listed = build.dictionary.translations(term) or build.dictionary.translations(build.source.base_form(term))
            pairs += [(term, translation) for translation in listed]
    sources, targets = source.find([pair[0] for pair in pairs]), target.find([pair[1] for pair in pairs])
    return distinct(pair_codes(sources, targets)[(sources >= 0) & (targets >= 0)])


def _worth_pairing(source: Termhood) -> np.ndarray:
    """Uses of the most promising terms, term by term. Those of a frequent term are spread over the text."""
    phrases, promise = source.phrases, source.promise
    # What is seen once, and is more than a word, must at least stand free.
    promise[(phrases.frequencies < 2) & (phrases.word_counts > 1) & (source.look < 0.08)] = 0
    terms = np.sort(np.argsort(-promise, kind="stable")[: min(MAX_TERMS, np.count_nonzero(promise))])
    counts = np.bincount(phrases.terms, minlength=len(phrases))
    taken = np.minimum(counts[terms], USES_OF_A_TERM)
    steps = ranges(np.zeros(len(terms)), taken) * np.repeat(counts[terms], taken) // np.repeat(taken, taken)
    return np.argsort(phrases.terms, kind="stable")[np.repeat(starts_of(counts)[terms], taken) + steps]


def _in_corpus(build: Build, corpus: Concordance, everyday: Sequence[Sequence[str]], known: Pairs) -> Found:
    tokens = len(corpus.source.tokens) + len(corpus.target.tokens)
    count = min(len(corpus), max(1, len(corpus) * MAX_TOKENS // max(1, tokens)))
    segments = np.arange(count) * len(corpus) // count
    passages = [Passage.of_corpus(corpus.text(side), segments) for side in SIDES]
    source, target = (Termhood(Phrases(passage), texts) for passage, texts in zip(passages, everyday, strict=True))
    lengths = np.diff(corpus.links.starts)[segments]
    links = corpus.links.links[ranges(corpus.links.starts[segments], lengths)].astype(np.int64)
    links += np.repeat(np.stack([passage.starts[:-1] for passage in passages], axis=1), lengths, axis=0)
    codes = _known_codes(build, source.phrases, target.phrases, known)
    sightings = Pairing(source, target, links, codes).sightings(_worth_pairing(source))
    return Found(source, target, sightings, codes, segments, len(corpus) / count)


def _in_graph(build: Build, everyday: Sequence[Sequence[str]], known: Pairs) -> Found:
    """Each of the strongest pairs is read as a segment of its own."""
    graph, counted = build.graph, build.summary["has_frequencies"]
    mutuality = np.sqrt(graph.probabilities[0] * graph.probabilities[1])
    if counted:
        counts = graph.frequencies[0].astype(np.float32)
    else:  # a term with many listed translations is a frequent one
        counts = 2 * mutuality * np.minimum(*(np.bincount(terms)[terms] for terms in graph.pair_terms))
    pairs = np.sort(np.argsort(-counts * mutuality, kind="stable")[:MAX_TABLE_PAIRS])
    sides, wholes = [], np.full((2, len(pairs)), -1)
    for row, side in enumerate(SIDES):
        texts = graph.terms[side].spellings.to_arrow().take(graph.pair_terms[row, pairs]).to_pylist()
        phrases = Phrases(Passage.of_texts(build.language(side), texts), counts[pairs])
        uses = np.flatnonzero(phrases.weights)
        wholes[row, phrases.segments[uses]] = uses
        sides.append(Termhood(phrases, everyday[row]))
    usable = wholes.min(axis=0) >= 0
    sightings = Sightings(wholes[0, usable], wholes[1, usable], np.sqrt(mutuality[pairs][usable]))
    codes = _known_codes(build, sides[0].phrases, sides[1].phrases, known)
    return Found(sides[0], sides[1], sightings, codes, scale=float(counted))
