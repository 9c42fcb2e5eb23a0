"""Candidate sets of made-up words, with labels that follow a known rule."""

import random

import numpy as np
from scipy.special import logit

from mlcore.languages import get_language
from mlcore.records import Candidate
from mlcore.synonyms.fitting import PLAIN_POLICY
from mlcore.synonyms.model import starter_model
from mlcore.synonyms.reranking import FLOOR, STEPS_PER_LOG_ODDS
from mlcore.synonyms.scoring import SetScores, score_set
from mlcore.synonyms.sets import CandidateSet, Evidence, JudgedSet

EVIDENCE = Evidence(get_language("sv"), get_language("en"))
USUAL = {"variant", "respelled"}
UNUSUAL = {"variant", "longer"}
"""A rule that the starter model gets partly wrong."""


def word(generator):
    return "".join(generator.choice("bdfgklmnprt") + generator.choice("aou") for _ in range(3)) + "k"


def judged_set(number, synonyms=USUAL, strangers=8):
    generator = random.Random(number)
    first, second, third, fourth = (word(generator) for _ in range(4))
    source, target = f"{first} {second}", f"{third} {fourth}"
    kinds = [
        ("variant", f"{first}{second}", target),
        ("variant", source, f"{third}-{fourth}"),
        ("respelled", f"{source}h", target),
        *(("longer", f"{source} {word(generator)}", f"{target} {word(generator)}") for _ in range(3)),
        ("shorter", first, third),
        *(("stranger", word(generator), word(generator)) for _ in range(strangers)),
    ]
    members = [Candidate(source, target), *(Candidate(*terms) for _, *terms in kinds)]
    return JudgedSet(CandidateSet(members, 0), {at: kind in synonyms for at, (kind, *_) in enumerate(kinds, 1)})


def judged_sets(count, synonyms=USUAL, first=0):
    return [judged_set(number, synonyms) for number in range(first, first + count)]


def set_of(*pairs):
    """The first pair is the seed."""
    return CandidateSet([Candidate(*pair.split(" / ")) for pair in pairs], 0)


def scored(*pairs, source="fr"):
    return score_set(starter_model(), set_of(*pairs), Evidence(get_language(source), get_language("en")))


def given_scores(probabilities, ties=(), groups=None):
    """Scores that no answer re-ranks. Member 0 is the seed; `ties` are (u, v) with v surely a synonym of u."""
    size = len(probabilities) + 1
    pairs = np.full((size, size), FLOOR * STEPS_PER_LOG_ODDS, np.int8)
    for tie in ties:
        pairs[tie] = 100
    own = np.arange(size)
    groups = own if groups is None else np.array([0, *groups])
    log_odds = logit([0.99, *probabilities])
    return SetScores(
        0, log_odds, pairs, np.array([own, own]), np.array([groups, groups]), groups, 0 * own, PLAIN_POLICY
    )
