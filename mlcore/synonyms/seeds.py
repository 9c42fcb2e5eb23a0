"""Proposes the term pairs that are worth a person's time, each with its candidate set."""

import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from mlcore.build import Build
from mlcore.build.settings import MAX_SET_SIZE
from mlcore.corpus.store import Text
from mlcore.languages import Language, shape
from mlcore.phrases.graph import SIDES
from mlcore.records import Candidate, Side
from mlcore.synonyms.walk import candidate, candidates, followed_edges, walk_pairs

POOL_PER_PROPOSAL = 6
MIN_POOL = 3000
SAMPLED_USES = 200
RIVAL_SHARE, RIVAL_PROBABILITY = 0.03, 0.3
SAME_CONCEPT_SHARE = 0.15
"""A translation with this share of a term's uses is taken to name the same concept."""


class Proposal(NamedTuple):
    seed: Candidate
    members: list[Candidate]
    """The walk from the seed's source term. It includes the seed."""
    usefulness: float
    """Higher is better. It orders the proposals of one build and means nothing beyond that."""


class _Concepts:
    """The concepts that are taken, known by their terms' variant keys."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.taken: dict[Side, set[str]] = {side: set() for side in SIDES}

    def take(self, source: str, target: str) -> None:
        for side, term in zip(SIDES, (source, target), strict=True):
            self.taken[side].add(self.build.language(side).variant_key(term))

    def holds(self, pair: int) -> bool:
        """Whether one of the pair's terms, or a main translation of one, is taken."""
        graph = self.build.graph
        for row, side in enumerate(SIDES):
            other = SIDES[1 - row]
            edges, shares = followed_edges(self.build, graph.pair_terms.item(row, pair), side)
            for term in graph.pair_terms[1 - row, [pair, *edges[shares >= SAME_CONCEPT_SHARE]]].tolist():
                if self.build.language(other).variant_key(graph.terms[other].keys[term]) in self.taken[other]:
                    return True
        return False


def propose_seeds(build: Build, covered: Collection[tuple[str, str]] = ()) -> Iterator[Proposal]:
    """One proposal a concept, most useful first, leaving out the concepts of the `covered` (source, target) keys."""
    settings, concepts = build.settings, _Concepts(build)
    if not settings.max_proposals:
        return
    for source, target in covered:
        concepts.take(source, target)
    pool: list[tuple[float, int]] = []
    for pair, strength in _strong_pairs(build):
        if (form := _form(build, pair)) and not (covered and concepts.holds(pair)):
            pool.append((strength * form * _behaviour(build, pair) * _variety(build, pair), pair))
            if len(pool) >= max(MIN_POOL, POOL_PER_PROPOSAL * settings.max_proposals):
                break
    proposed = 0
    for usefulness, pair in sorted(pool, key=lambda scored: (-scored[0], scored[1])):
        if concepts.holds(pair):
            continue
        pair = _plainest(build, _most_usual(build, pair))
        members = walk_pairs(build, build.graph.pair_terms.item(0, pair), "source", give_up_above=MAX_SET_SIZE)
        if pair not in members or len(members) < settings.min_set_size:
            continue
        found = candidates(build, members)
        seed = found[list(members).index(pair)]
        concepts.take(seed.source, seed.target)
        yield Proposal(seed, found, round(usefulness, 4))
        proposed += 1
        if proposed == settings.max_proposals:
            return


def best_seed(build: Build, term: str, side: Side = "source") -> Candidate | None:
    """A term with its main translation, however rare the pair is; None for a term that the build lacks."""
    graph, row = build.graph, SIDES.index(side)
    number = graph.terms[side].find(term)
    if number is None:
        return None
    pairs = graph.edges(number, side)
    pairs = pairs[np.argsort(-graph.frequencies[row, pairs].astype(np.int64), kind="stable")]
    best = int(pairs[0])
    for pair in pairs[:10].tolist():
        if graph.frequencies[row, pair] * 4 >= graph.frequencies[row, best] and _form(build, pair):
            best = pair
            break
    return candidate(build, _plainest(build, best) if side == "source" else best, step=1)


def _strong_pairs(build: Build) -> Iterator[tuple[int, float]]:
    """Pairs that a walk would follow, the frequent and mutual ones first."""
    graph, settings = build.graph, build.settings
    if build.summary["has_frequencies"]:
        forward = graph.frequencies[0]
        pairs = np.flatnonzero(
            (forward >= (settings.min_frequency or 1)) & (forward <= (settings.max_frequency or np.inf))
        )
        frequencies = graph.frequencies[:, pairs].astype(float)
        uses = np.stack([graph.terms[side].uses[graph.pair_terms[row, pairs]] for row, side in enumerate(SIDES)])
        # A pair seen once or twice may be chance, so it weighs little however good it looks.
        shares, weights = frequencies / np.maximum(uses, 1), np.log(frequencies.max(axis=0) + 0.1)
    else:
        # A term with many listed translations is a frequent one.
        pairs, shares = np.arange(len(graph)), graph.probabilities.astype(float)
        weights = np.log1p(np.minimum(*(np.bincount(terms)[terms] for terms in graph.pair_terms)))
    mutuality = np.sqrt(shares.prod(axis=0))
    # Above one half nothing is gained, so a term that is translated in several ways does not fall behind.
    strengths = weights * np.sqrt(np.minimum(mutuality, 0.5) * 2)
    for index in np.argsort(-strengths, kind="stable")[: np.count_nonzero(mutuality > 0.05)]:
        yield int(pairs[index]), float(strengths[index])


def _keys(build: Build, pair: int) -> list[str]:
    return [build.graph.terms[side].keys[build.graph.pair_terms.item(row, pair)] for row, side in enumerate(SIDES)]


def _form(build: Build, pair: int) -> float:
    """From the words alone, how much the pair looks like a specialised term: 0 to 1."""
    keys, languages = _keys(build, pair), (build.source, build.target)
    if keys[0].replace(" ", "") == keys[1].replace(" ", ""):
        return 0.0
    form, compounds = 1.0, 0.0
    for language, key in zip(languages, keys, strict=True):
        if len(key) < 2 or not language.is_term(key):
            return 0.0
        words = language.words(key)
        form *= 0.6 if language.loose_words.intersection(words) else 1
        words = [word for word in words if word not in language.linking_words] or [key]
        form *= 0.4 if language.general_words.intersection((words[0], words[-1])) else 1
        form *= 0.5 if any(map(str.isdigit, key)) or (not language.spaced and key.isascii()) else 1
        form *= 0.8 ** max(0, len(words) - 3)
        compounds += _compoundness(language, key, words) / 2
    return form * (0.35 + 0.65 * compounds) * (0.8 if _holds_name(build, pair) else 1)


def _holds_name(build: Build, pair: int) -> bool:
    """A capitalised word that is the same on both sides, as in "serveur MySQL", is a name."""
    found = build.graph.pair_at(pair)
    return any(word in found.source and not word.islower() for word in found.target.split())


def _rivals(build: Build, pair: int) -> list[int]:
    """The other pairs that share a term with this one and matter to both of their own terms."""
    graph, rivals = build.graph, []
    for row, side in enumerate(SIDES):
        edges, shares = followed_edges(build, graph.pair_terms.item(row, pair), side)
        mutual = (shares >= RIVAL_SHARE) & (graph.probabilities[1 - row, edges] >= RIVAL_PROBABILITY)
        rivals += edges[mutual & (edges != pair)].tolist()
    return rivals


def _variety(build: Build, pair: int) -> float:
    """A concept that is translated in several ways needs a person more."""
    return 1 + 0.06 * min(len(_rivals(build, pair)), 4)


def _most_usual(build: Build, pair: int) -> int:
    """The concept's most frequent pair, of those that look nearly as much like a term as this one."""
    least_form = 0.65 * _form(build, pair)
    rivals = [rival for rival in _rivals(build, pair) if _form(build, rival) >= least_form]
    return max([pair, *rivals], key=lambda each: build.graph.frequencies[:, each].min())


def _compoundness(language: Language, key: str, words: list[str]) -> float:
    """Several words, or one long one, seldom belong to the general language."""
    if len(words) > 1 and (language.spaced or len(key) > 2):
        return 1.0
    return float(np.clip((len(key) - 6) / 10 if language.spaced else (len(key) - 2) / 8, 0, 0.8))


def _behaviour(build: Build, pair: int) -> float:
    """From the corpus, how much both terms behave like whole, fixed noun phrases: 0 to 1."""
    if build.concordance is None:
        return 1.0
    texts = build.concordance.source, build.concordance.target
    return math.sqrt(math.prod(_term_behaviour(text, key) for text, key in zip(texts, _keys(build, pair), strict=True)))


def _term_behaviour(text: Text, key: str) -> float:
    begins, ends = text.occurrences(key, SAMPLED_USES)
    if not len(begins):
        return 0.5
    segments = text.segments_at(begins)
    opens, closes = begins == text.starts[segments], ends == text.starts[segments + 1]
    before, after = begins - 1, np.minimum(ends, len(text.tokens) - 1)
    preceded = ~opens & (text.roles[before] & shape.FIRST > 0)
    free = ~preceded & (closes | (text.roles[after] & shape.LAST == 0))
    # A term may stand in many longer ones; a fragment is nearly always continued by the same word.
    neighbours = before[preceded], after[~closes & (text.roles[after] & shape.INSIDE > 0)]
    bound = max(np.unique(text.tokens[side], return_counts=True)[1].max(initial=0) for side in neighbours)
    behaviour = min(1.0, 2 - 2 * bound / (len(free) + 0.5)) * min(1.0, 0.5 + 1.25 * free.mean())

    language = text.language
    if language.noun_markers_before or language.noun_markers_after:
        marked = opens & closes
        marked |= ~opens & np.isin(text.tokens[before], text.word_numbers(language.noun_markers_before))
        marked |= ~closes & np.isin(text.tokens[after], text.word_numbers(language.noun_markers_after))
        behaviour *= min(1.0, (marked[free].sum() + 0.25) / (free.sum() + 1) / 0.45)
    # What an article follows has an object, as in "string containing the name".
    articles = text.word_numbers(language.noun_markers_before - language.linking_words)
    governs = ~closes & np.isin(text.tokens[after], articles) & language.spaced
    return float(behaviour * np.clip(1.2 - 2 * governs.mean(), 0.2, 1))


def _plainest(build: Build, pair: int) -> int:
    """The same pair with its target in the base form, such as the singular, if the walk reaches that too."""
    graph, target = build.graph, _keys(build, pair)[1]
    number = graph.terms["target"].keys.find(build.target.base_form(target))
    edges, _ = followed_edges(build, graph.pair_terms.item(0, pair), "source")
    plain = edges[graph.pair_terms[1, edges] == number]
    return int(plain[0]) if len(plain) and graph.frequencies[0, plain[0]] * 5 >= graph.frequencies[0, pair] else pair
