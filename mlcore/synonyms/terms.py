"""What the languages and the build say about single terms, looked up once and remembered."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from mlcore.records import Side
from mlcore.synonyms.sets import Evidence

SIDES: tuple[Side, Side] = ("source", "target")
OTHER: dict[Side, Side] = {"source": "target", "target": "source"}
REMEMBERED_TERMS = 50_000
MAIN_TRANSLATIONS = 30
LONGEST_PIECE = 3
NOMINAL_COUNT = 10
"""A table without counts is read as if each term had been seen this often."""


class Form(NamedTuple):
    """How a term is written."""

    variant: str
    base: str
    words: tuple[str, ...]
    meaningful: tuple[str, ...]
    """The words other than function words."""
    stems: tuple[str, ...]
    """Their variant keys."""


class Link(NamedTuple):
    """A term pair, seen from one of its terms."""

    frequency: float
    probability: float
    """Of the other term, given this one."""


class Usage(NamedTuple):
    """How a term is translated in the build."""

    frequency: int
    links: dict[str, Link]
    """By the other term's key."""
    variants: dict[str, float]
    """Frequencies of the main translations, by their variant key."""


class TermFacts:
    """The terms of one side. Every method takes a term key."""

    def __init__(self, evidence: Evidence, side: Side) -> None:
        self.side = side
        self.language = getattr(evidence, side)
        self.build = evidence.build
        remember = lru_cache(REMEMBERED_TERMS)
        self.key = remember(self.language.key)
        self.variant = remember(self.language.variant_key)
        self.other_variant = remember(getattr(evidence, OTHER[side]).variant_key)
        self.form = remember(self._form)
        self.pieces = remember(self._pieces)
        self.usage = remember(self._usage)
        self.glosses = remember(self._glosses)

    def _form(self, key: str) -> Form:
        words = tuple(part for word in self.language.words(key) for part in word.split("-") if part) or (key,)
        meaningful = tuple(word for word in words if word not in self.language.function_words) or words
        stems = tuple(self.variant(word) or word for word in meaningful)
        return Form(self.variant(key) or key, self.language.base_form(key), words, meaningful, stems)

    def _pieces(self, key: str) -> frozenset[str]:
        """The variant keys of the term and of its short runs of words."""
        form = self.form(key)
        joiner = " " if self.language.spaced else ""
        runs = (
            joiner.join(form.words[start : start + length])
            for length in range(2, LONGEST_PIECE + 1)
            for start in range(len(form.words) - length + 1)
        )
        return frozenset([form.variant, *form.stems, *map(self.variant, runs)])

    def _usage(self, key: str) -> Usage:
        if self.build is None:
            return Usage(0, {}, {})
        links = {}
        for pair in self.build.graph.translations(key, self.side):
            probability = (pair.forward_probability if self.side == "source" else pair.backward_probability) or 0.0
            links[getattr(pair, OTHER[self.side])] = Link(pair.frequency or NOMINAL_COUNT * probability, probability)
        variants: Counter[str] = Counter()
        for other in sorted(links, key=lambda other: (-links[other].frequency, other))[:MAIN_TRANSLATIONS]:
            variants[self.other_variant(other)] += links[other].frequency  # type: ignore[assignment]
        return Usage(self.build.graph.term_frequency(key, self.side) or 0, links, dict(variants))

    def _glosses(self, key: str) -> frozenset[str]:
        """The variant keys of what the dictionary gives for the term or for its uninflected form."""
        if self.build is None or self.build.dictionary is None:
            return frozenset()
        spellings: Iterable[str] = {key, self.form(key).base}
        found = (gloss for spelling in spellings for gloss in self.build.dictionary.translations(spelling, self.side))
        return frozenset(map(self.other_variant, found))


_facts: WeakKeyDictionary[Evidence, dict[bool, dict[Side, TermFacts]]] = WeakKeyDictionary()


def term_facts(evidence: Evidence, *, with_build: bool = True) -> dict[Side, TermFacts]:
    known = _facts.setdefault(evidence, {})
    if with_build not in known:
        used = evidence if with_build else Evidence(evidence.source, evidence.target)
        known[with_build] = {side: TermFacts(used, side) for side in SIDES}
    return known[with_build]
