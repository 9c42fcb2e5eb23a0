"""The walk that collects a candidate set (CBP): translations of a term, their translations back, and so on."""

from typing import NamedTuple

import numpy as np

from mlcore.build import Build
from mlcore.phrases.graph import SIDES
from mlcore.records import Candidate, Side
from mlcore.synonyms.one_offs import is_slip

VARIANTS_LIKELIHOOD = 0.1
"""Rare variants are looked for only from terms this likely: further out they would swell a set for nothing."""
VARIANTS_AMONG = 60
ONE_OFFS_LIKELIHOOD = 0.005
"""A pair that was seen once is followed only from a term this likely..."""
ONE_OFFS_USES = 20
"""...and the walk goes on from its other term only if that has at most this many uses."""


class Reached(NamedTuple):
    step: int
    parent: int | None
    """The number of the pair whose term was expanded."""
    likelihood: float
    """The chance that a random walk, choosing translations as often as the corpus does, takes this path."""


def followed_edges(
    build: Build, term_number: int, side: Side, *, rare_variants: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs that a step from a term follows, and the share of the term's uses that each has."""
    graph, settings, row = build.graph, build.settings, SIDES.index(side)
    pairs = graph.edges(term_number, side)
    if build.summary["has_frequencies"]:
        frequencies = graph.frequencies[row, pairs]
        shares = frequencies / max(1, int(graph.terms[side].uses[term_number]))
        allowed = (frequencies >= (settings.min_frequency or 1)) & (frequencies <= (settings.max_frequency or np.inf))
    else:
        probabilities = graph.probabilities[row, pairs].astype(float)
        shares, allowed = probabilities / (probabilities.sum() or 1), np.ones(len(pairs), bool)
    allowed &= shares >= settings.edge_share
    if rare_variants:
        head = slice(VARIANTS_AMONG)
        rare = shares[head] > 0
        if build.summary["has_frequencies"]:
            rare &= frequencies[head] <= (settings.max_frequency or np.inf)
        allowed[head] |= rare & _are_variants(build, pairs[head], allowed[head], SIDES[1 - row])
    return pairs[allowed], shares[allowed]


def _are_variants(build: Build, pairs: np.ndarray, followed: np.ndarray, side: Side) -> np.ndarray:
    """Which pairs have, on `side`, a spelling or inflection of the term that a followed pair has."""
    if followed.all() or not followed.any():
        return followed
    terms, numbers = build.graph.terms[side], build.graph.pair_terms[SIDES.index(side), pairs].tolist()
    variants = np.array([terms.language.variant_key(terms.keys[number]) for number in numbers])
    return np.isin(variants, variants[followed])


def _is_one_off(build: Build, pair: int) -> bool:
    """An `edge_share` of 0 asks for every edge, and where `min_frequency` is above 1 only variants are so rare."""
    settings = build.settings
    is_guarded = settings.edge_share and (settings.min_frequency or 1) == 1 and build.summary["has_frequencies"]
    return bool(is_guarded and build.graph.frequencies[:, pair].max() <= 1)


def _is_noise(build: Build, pair: int, side: Side, likelihood: float) -> bool:
    return _is_one_off(build, pair) and (likelihood < ONE_OFFS_LIKELIHOOD or is_slip(build, pair, side))


def _leads_on(build: Build, pair: int, row: int) -> bool:
    """One sentence does not make a common term's translations worth collecting."""
    term = build.graph.pair_terms.item(row, pair)
    return not _is_one_off(build, pair) or build.graph.terms[SIDES[row]].uses[term] <= ONE_OFFS_USES


def walk_pairs(build: Build, term_number: int, side: Side, give_up_above: int | None = None) -> dict[int, Reached]:
    """The walk in pair numbers, in the order reached. Empty if the set grows beyond `give_up_above`."""
    settings, row = build.settings, SIDES.index(side)
    members: dict[int, Reached] = {}
    expanded = {(row, term_number)}
    frontier: list[tuple[int, int | None]] = [(term_number, None)]
    for step in range(1, settings.max_steps + 1):
        for term, parent in frontier:
            likelihood = 1.0 if parent is None else members[parent].likelihood
            rare_variants = settings.rare_variants and likelihood >= VARIANTS_LIKELIHOOD
            pairs, shares = followed_edges(build, term, SIDES[row], rare_variants=rare_variants)
            for pair, share in zip(pairs.tolist(), shares.tolist(), strict=True):
                is_main = parent is None and share == shares.max()
                if pair not in members and (is_main or not _is_noise(build, pair, SIDES[row], likelihood)):
                    members[pair] = Reached(step, parent, likelihood * share)
            if give_up_above and not settings.max_members and len(members) > give_up_above:
                return {}
        # No pair is likelier than its parent and the sort is stable, so a pair that stays keeps its parent.
        likeliest = sorted(members, key=lambda pair: -members[pair].likelihood)[: settings.max_members]
        members = {pair: members[pair] for pair in sorted(likeliest, key=lambda pair: members[pair].step)}
        row, frontier = 1 - row, []
        for pair, reached in members.items():
            term = build.graph.pair_terms.item(row, pair)
            if reached.step == step and (row, term) not in expanded and _leads_on(build, pair, row):
                expanded.add((row, term))
                frontier.append((term, pair))
    return members


def candidate(build: Build, pair_number: int, step: int | None = None, parent: int | None = None) -> Candidate:
    pair = build.graph.pair_at(pair_number)
    frequency = pair.frequency if build.summary["has_frequencies"] else None
    return Candidate(
        pair.source, pair.target, step, frequency, pair.forward_probability, pair.backward_probability, parent
    )


def candidates(build: Build, members: dict[int, Reached]) -> list[Candidate]:
    positions: dict[int | None, int] = {pair: position for position, pair in enumerate(members)}
    return [candidate(build, pair, reached.step, positions.get(reached.parent)) for pair, reached in members.items()]


def walk(build: Build, term: str, side: Side = "source") -> list[Candidate]:
    """The set reached from any spelling of a term: step by step, and the likeliest first within a step."""
    number = build.graph.terms[side].find(term)
    return [] if number is None else candidates(build, walk_pairs(build, number, side))
