"""Whether a set deserves anyone's time, told from its seed's scores alone."""

import numpy as np
from scipy.special import expit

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
    return float(expit(log_odds[features.groups != features.groups[seed]]).max(initial=0))
