"""What the languages and the build say about single terms, looked up once and remembered."""

import math
from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache
from itertools import islice
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

import numpy as np

from mlcore.build import Build
from mlcore.languages import Language, shape
from mlcore.phrases.graph import SIDES
from mlcore.records import Side
from mlcore.synonyms.matrices import Floats, Positions
from mlcore.synonyms.one_offs import SEGMENTS_READ, explained_share, usual_translations
from mlcore.synonyms.sets import Evidence

REMEMBERED_TERMS = 20_000
MAIN_TRANSLATIONS = 30
LONGEST_PIECE = 3
SAMPLED_OCCURRENCES = 200
SEGMENTS_SEARCHED = 30
SPECIALISED = 1e-6
"""Words that are rarer than this in the general language all count alike, since not every list has them."""
NOMINAL_COUNT = 30
"""A table without counts is read as if each term had been seen this often."""
EDGE, ANY_CONTENT_WORD = 0, 2
ENDING_LETTERS = 2
NONE = np.zeros(0, np.intp)


class Form(NamedTuple):
    """How a term is written."""

    variant: str
    words: tuple[str, ...]
    meaningful: tuple[str, ...]
    """The words other than function words."""
    stems: tuple[str, ...]
    """Their variant keys."""


class Usage(NamedTuple):
    """How a term is translated in the build."""

    number: int = -1
    frequency: float = 0
    translations: Positions = NONE
    """The numbers of the other side's terms, the most probable first."""
    frequencies: Floats = np.zeros(0)
    variants: dict[str, float] = {}
    """How often the main translations are used, by their variant key."""

    def rank(self, other: "Usage") -> int | None:
        found = np.flatnonzero(self.translations == other.number)
        return int(found[0]) if len(found) else None


class Surroundings(NamedTuple):
    """The words beside a sample of a term's occurrences."""

    neighbours: Positions = np.zeros((2, 0), np.intp)
    """Rows for before and after. EDGE is the segment's; function words and marks are odd, content words even."""
    stuck: float = 0.0
    """The share with one and the same content word on one side, which is high for a fragment of a longer term."""
    free: float = 0.5
    """The share with no content word on either side."""
    segments: Positions = NONE


def _variant_key(language: Language, opposite: Language) -> Callable[[str], str]:
    """A Japanese or Chinese word serves as noun and verb, so opposite one "validated" is a variant of "validation".
    Between two languages that mark the difference it is another word, and only inflections are variants.
    """
    return language.entry_key if language.spaced and opposite.spaced else language.variant_key


class TermFacts:
    """The terms of one side. Every method but `key` and `noun` takes a term key."""

    def __init__(self, evidence: Evidence, side: Side) -> None:
        self.side, self.row, self.build = side, SIDES.index(side), evidence.build
        self.language: Language = getattr(evidence, side)
        remember = lru_cache(REMEMBERED_TERMS)
        self.key = remember(self.language.key)
        other: Language = getattr(evidence, SIDES[1 - self.row])
        self.variant = remember(_variant_key(self.language, other))
        self._has_stems = self.language.spaced and not other.spaced
        self.other_variant = remember(_variant_key(other, self.language))
        self.base = remember(self.language.base_form)
        self.entry = remember(self.language.entry_key)
        self.noun = remember(self.language.noun_phrase)
        self.commonness = remember(self._commonness)
        self.segments_with = remember(self._segments_with)
        self.usual = remember(self._usual)
        self.explained = remember(self._explained)
        self.form = remember(self._form)
        self.pieces = remember(self._pieces)
        self.usage = remember(self._usage)
        self.glosses = remember(self._glosses)
        self.surroundings = remember(self._surroundings)

    def _form(self, key: str) -> Form:
        words = tuple(part for word in self.language.words(key) for part in word.split("-") if part) or (key,)
        meaningful = tuple(word for word in words if word not in self.language.function_words) or words
        return Form(self.variant(key) or key, words, meaningful, tuple(self.variant(w) or w for w in meaningful))

    def ending(self, key: str) -> str:
        """Equal for variants that are inflections, and seldom for those derived from one stem: handler, handling."""
        if not self._has_stems:
            return ""
        return self.base(self.entry(self.form(key).words[-1]) or key)[-ENDING_LETTERS:]

    def _commonness(self, key: str) -> float:
        """Of the term's rarest word in the general language, in powers of ten above the domain's own words."""
        rarest = min(map(self.language.frequency, self.form(key).meaningful))
        return math.log10(max(rarest / SPECIALISED, 1))

    def _usual(self, key: str) -> dict[str, int]:
        number = self.usage(key).number
        return usual_translations(self.build, number, self.side) if self.build and number >= 0 else {}

    def _explained(self, key: str, translation: str, segments: tuple[int, ...]) -> float:
        assert self.build
        usual, variant = self.usual(key), self.other_variant(translation)
        likelier = [
            other
            for other, times in usual.items()
            if times > usual.get(translation, 0) and self.other_variant(other) != variant
        ]
        return explained_share(self.build, self.side, key, translation, likelier, segments)

    def _segments_with(self, key: str, translation: str) -> tuple[int, ...]:
        """A few in which the term stands opposite some text, whether or not the aligner linked the two."""
        assert self.build
        assert self.build.concordance
        text = self.build.concordance.text(SIDES[1 - self.row])
        own = dict.fromkeys(self.surroundings(key).segments[:SEGMENTS_SEARCHED].tolist())
        return tuple(islice((n for n in own if translation in text.language.key(text.texts[n])), SEGMENTS_READ))

    def _pieces(self, key: str) -> tuple[str, ...]:
        """The variant keys of the term and of its short runs of words."""
        form = self.form(key)
        joiner = " " if self.language.spaced else ""
        runs = (
            joiner.join(form.words[start : start + length])
            for length in range(2, LONGEST_PIECE + 1)
            for start in range(len(form.words) - length + 1)
        )
        return tuple(dict.fromkeys([form.variant, *form.stems, *map(self.variant, runs)]))

    def _usage(self, key: str) -> Usage:
        if self.build is None or (number := self.build.graph.terms[self.side].keys.find(key)) is None:
            return Usage()
        graph = self.build.graph
        pairs = graph.edges(number, self.side)
        translations = graph.pair_terms[1 - self.row, pairs]
        if self.build.summary["has_frequencies"]:
            total, frequencies = int(graph.terms[self.side].uses[number]), graph.frequencies[:, pairs].max(axis=0)
        else:
            total, frequencies = NOMINAL_COUNT, NOMINAL_COUNT * graph.probabilities[:, pairs].prod(axis=0) ** 0.5
        main = np.argsort(-frequencies.astype(float), kind="stable")[:MAIN_TRANSLATIONS]
        keys = graph.terms[SIDES[1 - self.row]].keys
        variants: dict[str, float] = defaultdict(float)
        for other, frequency in zip(translations[main].tolist(), frequencies[main].tolist(), strict=True):
            if frequency:
                variants[self.other_variant(keys[other])] += frequency
        return Usage(number, total, translations, frequencies, dict(variants))

    def _glosses(self, key: str) -> tuple[str, ...]:
        """The variant keys of what the dictionary gives for the term or for its uninflected form."""
        if self.build is None or self.build.dictionary is None:
            return ()
        translations = self.build.dictionary.translations
        found = {gloss for spelling in {key, self.base(key)} for gloss in translations(spelling, self.side)}
        return tuple(sorted(set(map(self.other_variant, found))))

    def _surroundings(self, key: str) -> Surroundings:
        if self.build is None or self.build.concordance is None:
            return Surroundings()
        text = self.build.concordance.text(self.side)
        begins, ends = text.occurrences(key, SAMPLED_OCCURRENCES)
        segments = text.segments_at(begins)
        inside = np.array([begins > text.starts[segments], ends < text.starts[segments + 1]])
        places = np.array([begins - 1, ends]) * inside
        content = inside & (text.roles[places] & (shape.FIRST | shape.LAST) > 0)
        neighbours = (2 * text.tokens[places].astype(np.intp) + 1 + content) * inside
        stuck = max(
            np.unique(row[held], return_counts=True)[1].max(initial=0)
            for row, held in zip(neighbours, content, strict=True)
        )
        free = np.count_nonzero(~content.any(axis=0))
        return Surroundings(neighbours, stuck / (len(begins) + 1), (free + 0.5) / (len(begins) + 1), segments)


_facts: WeakKeyDictionary[Build | Evidence, dict[tuple[Language, Language], tuple[TermFacts, TermFacts]]]
_facts = WeakKeyDictionary()


def term_facts(evidence: Evidence, *, with_build: bool = True) -> tuple[TermFacts, TermFacts]:
    """For the source side and the target side. They last as long as the build is open, and do not keep it open."""
    build, languages = evidence.build if with_build else None, (evidence.source, evidence.target)
    known = _facts.setdefault(build or evidence, {})
    if languages not in known:
        used = Evidence(*languages, proxy(build) if build else None)
        known[languages] = TermFacts(used, "source"), TermFacts(used, "target")
    return known[languages]
