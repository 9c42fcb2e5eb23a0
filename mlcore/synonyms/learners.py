"""The two learners: the support vector machine, and logistic regression for what is built on its margin."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit
from sklearn.svm import SVC

from mlcore.synonyms.features import mirrored
from mlcore.synonyms.matrices import Floats, Positions
from mlcore.synonyms.model import Svm, standardise

MOST_ROWS = 5_000
LEAST_SCALE = 0.15
"""A feature that hardly varies in training must not be blown up where it does."""


class SvmSettings(NamedTuple):
    cost: float = 0.1
    """The penalty C."""
    gamma: float = 1.0
    """Divided by the number of features."""
    yes_weight: float = 1.5


def fit_logistic(rows: Floats, labels: Floats, weights: Floats, prior: Floats, pull: float) -> Floats:
    """Weights drawn toward `prior`, so that little data moves them little. scikit-learn can only draw toward zero."""
    rows = rows.astype(float)

    def loss(point: Floats) -> float:
        log_odds = rows @ point
        return float(
            weights @ (np.logaddexp(0, log_odds) - labels * log_odds) + pull / 2 * np.sum((point - prior) ** 2)
        )

    point, current = prior.astype(float), loss(prior)
    for _ in range(40):
        probability = expit(rows @ point)
        gradient = rows.T @ (weights * (probability - labels)) + pull * (point - prior)
        hessian = (rows.T * (weights * probability * (1 - probability))) @ rows + pull * np.eye(len(point))
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 1e-4:
            break
        while (lowered := loss(point - step)) > current:
            step /= 2
        point, current = point - step, lowered
    return point


def fit_svm(
    rows: Floats, labels: Floats, weights: Floats, names: Sequence[str], settings: SvmSettings, like: Svm | None = None
) -> Svm:
    """`like` lends its scaling, so that the two quadratic forms can be blended.

    The machine is averaged with its mirror image: it has less to learn, and serves a language pair either way round.
    """
    mirror = mirrored(names)
    mean, scale = (like.mean, like.scale) if like else _scaling(rows, labels, weights, mirror)
    scaled = standardise(rows, mean, scale).astype(float)
    weights = weights * np.where(labels, settings.yes_weight, 1)
    kept, weights = _thin(scaled, labels, weights)
    gamma = settings.gamma / len(names)
    machine = SVC(C=settings.cost, kernel="poly", degree=2, gamma=gamma, coef0=1)
    machine.fit(scaled[kept], labels[kept], sample_weight=weights)
    vectors, duals = machine.support_vectors_, machine.dual_coef_[0]
    quadratic, linear = gamma**2 * (vectors.T * duals) @ vectors, 2 * gamma * duals @ vectors
    quadratic, linear = (quadratic + quadratic[np.ix_(mirror, mirror)]) / 2, (linear + linear[mirror]) / 2
    return Svm(tuple(names), mean, scale, quadratic, linear, float(duals.sum() + machine.intercept_[0]))


def blend(first: Svm, second: Svm, share_of_second: float) -> Svm:
    """A weighted mean of two margins with the same scaling, which is again a degree-2 machine."""
    a, b = 1 - share_of_second, share_of_second
    quadratic, linear = a * first.quadratic + b * second.quadratic, a * first.linear + b * second.linear
    return Svm(first.features, first.mean, first.scale, quadratic, linear, a * first.bias + b * second.bias)


def _scaling(rows: Floats, labels: Floats, weights: Floats, mirror: Positions) -> tuple[Floats, Floats]:
    """Both classes count alike, which centres the kernel between them and not on the mass of plain noes."""
    balanced = weights / np.where(labels, weights @ labels, weights @ (1 - labels))
    mean = np.average(rows, axis=0, weights=balanced)
    mean = (mean + mean[mirror]) / 2
    variance = np.average((rows - mean) ** 2, axis=0, weights=balanced)
    return mean, np.maximum(np.sqrt((variance + variance[mirror]) / 2), LEAST_SCALE)


def _thin(rows: Floats, labels: Floats, weights: Floats) -> tuple[np.ndarray, Floats]:
    """Sample the rows that a linear model finds easy, and weight them up. Few of them would be support vectors."""
    if len(rows) <= MOST_ROWS // 5:
        return np.arange(len(rows)), weights
    design = np.column_stack([rows, np.ones(len(rows))])
    error = np.abs(labels - expit(design @ fit_logistic(design, labels, weights, np.zeros(design.shape[1]), 10)))
    chance = np.clip(50 * error * weights, 0.05, 1)
    chance *= min(1, MOST_ROWS / chance.sum())
    for label in 0, 1:
        chance[np.argmax(np.where(labels == label, error, -1))] = 1
    kept = np.flatnonzero(np.random.default_rng(0).random(len(rows)) < chance)
    return kept, weights[kept] / chance[kept]
