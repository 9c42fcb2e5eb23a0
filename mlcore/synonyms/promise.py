"""Whether a set deserves anyone's time, told from its seed's scores alone."""

import numpy as np
from scipy.special import expit

from mlcore.languages import Language
from mlcore.synonyms.features import SetFeatures
from mlcore.synonyms.levels import level_of
from mlcore.synonyms.model import Model
from mlcore.synonyms.sets import CandidateSet, Evidence

PROMISING = 0.3
"""A set is worth opening for a member with this probability."""


def best_chance(model: Model, candidates: CandidateSet, evidence: Evidence) -> float:
    """That the likeliest member is a synonym. The seed's own spellings and inflections are no news, and left out."""
    if len(candidates.members) == 1:
        return 0.0
    level, seed = model.level_for(level_of(candidates, evidence)), candidates.seed
    ranker, features = model.rankers[level], SetFeatures(candidates, evidence, level)
    log_odds = ranker.log_odds(features.matrix(np.array([seed]), ranker.svm.features))
    for member in np.argsort(-log_odds).tolist():
        if features.groups[member] != features.groups[seed] and _is_news(candidates, member, evidence):
            return float(expit(log_odds[member]))
    return 0.0


def _is_news(candidates: CandidateSet, position: int, evidence: Evidence) -> bool:
    """A pair that was seen once, and is the seed with more words beside it, is the aligner's overreach."""
    seed, member = candidates.members[candidates.seed], candidates.members[position]
    added = _added(evidence.source, seed.source, member.source), _added(evidence.target, seed.target, member.target)
    return None in added or (any(added) and member.frequency != 1)


def _added(language: Language, term: str, longer: str) -> int | None:
    """How many words `longer` has beside those of the term in any inflection; None if it lacks them."""
    own, other = ([language.lemmas(word) for word in language.words(text)] for text in (term, longer))
    starts = range(len(other) - len(own) + 1)
    is_held = any(all(a & b for a, b in zip(own, other[start:], strict=False)) for start in starts)
    return len(other) - len(own) if is_held else None
