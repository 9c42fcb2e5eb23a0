"""Ranking figures on weighted labels. An undefined figure is None."""

from typing import NamedTuple

import numpy as np

from mlcore.synonyms.matrices import Floats


class Curve(NamedTuple):
    """What accepting everything from each bound up would give, the highest bound first."""

    bounds: Floats
    precision: Floats
    recall: Floats

    @property
    def f(self) -> Floats:
        return 2 * self.precision * self.recall / np.maximum(self.precision + self.recall, 1e-12)

    def lowest_bound_for(self, precision: float) -> float | None:
        reached = np.flatnonzero(self.precision >= precision)
        return float(self.bounds[reached[-1]]) if len(reached) else None


def curve(scores: Floats, labels: Floats, weights: Floats | None = None) -> Curve:
    weights = np.ones(len(scores)) if weights is None else weights
    order = np.flatnonzero(weights > 0)
    order = order[np.argsort(-scores[order], kind="stable")]
    ranked = scores[order]
    last_of_tie = np.flatnonzero(np.append(ranked[1:] != ranked[:-1], len(ranked) > 0))
    hits, seen = np.cumsum((weights * labels)[order])[last_of_tie], np.cumsum(weights[order])[last_of_tie]
    return Curve(ranked[last_of_tie], hits / seen, hits / max(hits.max(initial=0), 1e-12))


def average_precision(scores: Floats, labels: Floats, weights: Floats | None = None) -> float | None:
    points = curve(scores, labels, weights)
    if not points.recall.any():
        return None
    return float(np.diff(points.recall, prepend=0) @ points.precision)
