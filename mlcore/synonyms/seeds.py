"""Proposes seeds from the ranked term candidates, each with its candidate set."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from mlcore.build import Build
from mlcore.build.settings import MAX_SET_SIZE
from mlcore.phrases.graph import SIDES
from mlcore.records import Candidate, Side
from mlcore.synonyms.walk import candidate, candidates, walk, walk_pairs
from mlcore.terms import Entry, TermCandidates, candidates_of

POOL_PER_PROPOSAL = 6
MIN_POOL = 3000
SAME_CONCEPT_SHARE = 0.15
"""A translation with this share of a term's uses is taken to name the same concept."""


class Proposal(NamedTuple):
    seed: Candidate
    members: list[Candidate]
    """The walk from the seed's source term. It includes the seed."""
    usefulness: float
    """Higher is better. It orders the proposals of one build and means nothing beyond that."""


class _Concepts:
    """The concepts that are taken, known by their terms' entry keys."""

    def __init__(self, build: Build) -> None:
        self.build = build
        self.taken: set[tuple[Side, str]] = set()

    def _keys(self, source: str, *targets: str) -> set[tuple[Side, str]]:
        keys: set[tuple[Side, str]] = {("target", self.build.target.entry_key(target)) for target in targets}
        return keys | {("source", self.build.source.entry_key(source))}

    def take(self, source: str, target: str) -> None:
        self.taken |= self._keys(source, target)

    def holds(self, entry: Entry) -> bool:
        """Whether the term, or a main translation of it, is taken."""
        main = [each.text for each in entry.translations if each.share >= SAME_CONCEPT_SHARE and each.count > 1]
        return not self.taken.isdisjoint(self._keys(entry.source, entry.target, *main))


def propose_seeds(build: Build, covered: Collection[tuple[str, str]] = ()) -> Iterator[Proposal]:
    """One proposal a concept, most useful first, leaving out the concepts of the `covered` (source, target) keys."""
    settings, concepts, proposed = build.settings, _Concepts(build), 0
    if not settings.max_proposals:
        return
    terms = candidates_of(build)
    for source, target in covered:
        concepts.take(source, target)
    pool = np.arange(len(terms))
    if build.summary["has_frequencies"]:
        pool = pool[terms.frequencies >= (settings.min_frequency or 1)]
    for number in pool[: max(MIN_POOL, POOL_PER_PROPOSAL * settings.max_proposals)].tolist():
        entry = terms.entry(number)
        if concepts.holds(entry) or not (found := _set_of(terms, entry)):
            continue
        seed, members = found
        concepts.take(seed.source, seed.target)
        yield Proposal(seed, members, round(entry.score, 6))
        proposed += 1
        if proposed == settings.max_proposals:
            return


def _set_of(terms: TermCandidates, entry: Entry) -> tuple[Candidate, list[Candidate]] | None:
    """The entry's seed and its set; None if the settings allow no such set."""
    build = terms.build
    start = build.graph.terms["source"].find(_start(terms, entry.source, entry.number))
    walked = [] if start is None else candidates(build, walk_pairs(build, start, "source", give_up_above=MAX_SET_SIZE))
    if len(walked) < build.settings.min_set_size:
        return None
    if not build.settings.term_shaped:  # the paper's sets hold nothing but what the walk reaches, as it is written
        forms = {build.target.key(form.text) for form in entry.translations[0].forms}
        seed = next((each for each in walked if each.step == 1 and build.target.key(each.target) in forms), None)
        return (seed, walked) if seed else None
    keys = build.source.key(entry.source), build.target.key(entry.target)
    for place, member in enumerate(walked):
        if (build.source.key(member.source), build.target.key(member.target)) == keys:
            walked[place] = member._replace(source=entry.source, target=entry.target)
            return walked[place], walked
    seed = _seed(build, entry)
    return seed, [*walked[: (build.settings.max_members or MAX_SET_SIZE) - 1], seed]


def _seed(build: Build, entry: Entry) -> Candidate:
    """The proposal, with the figures of its commonest inflection that the term graph has."""
    proposal = entry.translations[0]
    for source in entry.forms:
        for target in proposal.forms:
            if (pair := build.graph.pair_number(source.text, target.text)) is not None:
                return candidate(build, pair, step=1)._replace(source=entry.source, target=entry.target)
    return Candidate(entry.source, entry.target, 1, proposal.count or None, proposal.share, proposal.share)


def _start(terms: TermCandidates, term: str, number: int | None) -> str:
    """A dictionary form may be rare in the text, or absent. Then its commonest inflection stands in for it."""
    if number is None:
        return term
    usual, frequency = terms.spelling(number), terms.build.graph.term_frequency
    absent = terms.build.graph.terms["source"].find(term) is None
    return usual if absent or (terms.build.settings.term_shaped and 4 * frequency(term) < frequency(usual)) else term


def walk_from_seed(terms: TermCandidates, source: str) -> list[Candidate]:
    """With the term's main translations too: a long one that was seen once or twice may be no edge of the graph."""
    build, number = terms.build, terms.find(source)
    walked = walk(build, _start(terms, source, number))
    if number is None or not build.settings.term_shaped:
        return walked
    entry, reached = terms.entry(number), {build.target.entry_key(member.target) for member in walked}
    main = [each for each in entry.translations if each.share >= SAME_CONCEPT_SHARE and each.count]
    # A translation is the proposal, or was seen again, before it is trusted.
    trusted = [each for each in main if each.text == entry.target or each.count > 1]
    lacking = [each for each in trusted if build.target.entry_key(each.text) not in reached]
    return [*walked, *(Candidate(entry.source, each.text, 1, each.count, each.share, each.share) for each in lacking)]


def best_seed(build: Build, term: str, side: Side = "source") -> Candidate | None:
    """A term with its main translation, however rare the pair is; None for a term that the build lacks."""
    terms = candidates_of(build)
    if build.settings.term_shaped and (number := terms.find(term, side)) is not None:
        return _seed(build, terms.entry(number))
    number = build.graph.terms[side].find(term)
    if number is None:
        return None
    pairs = build.graph.edges(number, side)
    return candidate(build, int(pairs[np.argmax(build.graph.frequencies[SIDES.index(side), pairs])]), step=1)
