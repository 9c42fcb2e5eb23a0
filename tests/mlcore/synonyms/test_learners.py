import numpy as np
import pytest
from sklearn.metrics import average_precision_score
from sklearn.svm import SVC

from mlcore.synonyms.fitting import fit_calibration
from mlcore.synonyms.learners import SvmSettings, blend, fit_svm
from mlcore.synonyms.metrics import average_precision
from mlcore.synonyms.model import KNEE, standardise

NAMES = ["a", "b", "c"]


def ring(seed, size=300):
    rows = np.random.default_rng(seed).normal(size=(size, 3)).astype(np.float32)
    return rows, ((rows**2).sum(axis=1) < 2).astype(float), np.ones(size)


@pytest.mark.parametrize("seed", range(3))
def test_the_quadratic_form_is_scikit_learns_machine(seed):
    rows, labels, weights = ring(seed)
    svm = fit_svm(rows, labels, weights, NAMES, SvmSettings(cost=1, gamma=1.5, yes_weight=2))
    scaled = standardise(rows, svm.mean, svm.scale)
    machine = SVC(kernel="poly", degree=2, gamma=0.5, coef0=1, class_weight={1: 2}).fit(scaled, labels)
    assert svm.margin(rows) == pytest.approx(machine.decision_function(scaled), abs=1e-3)


def test_sampling_the_easy_rows_of_a_large_problem_keeps_its_boundary():
    rows, _, weights = ring(0, 8000)
    labels = (rows[:, 0] + 0.3 * rows[:, 1] ** 2 > 1.5).astype(float)
    svm = fit_svm(rows, labels, weights, NAMES, SvmSettings(cost=1, gamma=1, yes_weight=1))
    assert np.mean((svm.margin(rows) > 0) == labels) > 0.98


def test_a_blend_gives_the_weighted_mean_of_the_margins():
    rows, labels, weights = ring(0)
    first = fit_svm(rows, labels, weights, NAMES, SvmSettings())
    second = fit_svm(*ring(1), NAMES, SvmSettings(), like=first)
    expected = 0.75 * first.margin(rows) + 0.25 * second.margin(rows)
    assert blend(first, second, 0.25).margin(rows) == pytest.approx(expected, abs=1e-4)


def test_calibration_recovers_the_true_odds_and_never_turns_the_ranking_over():
    generator = np.random.default_rng(0)
    margins, weights = generator.normal(size=20_000), np.ones(20_000)
    labels = (generator.logistic(size=20_000) < np.where(margins > KNEE, 2, 4) * (margins - KNEE) - 1).astype(float)
    assert fit_calibration(margins, labels, weights) == pytest.approx([2, 4, -1], rel=0.1)
    assert fit_calibration(-margins, labels, weights)[:2].min() > 0


@pytest.mark.parametrize("seed", range(5))
def test_average_precision_agrees_with_scikit_learn_on_ties_and_weights(seed):
    scores, labels, weights = np.random.default_rng(seed).integers(0, [[9], [2], [4]], (3, 60)).astype(float)
    expected = average_precision_score(labels, scores, sample_weight=weights)
    assert average_precision(scores, labels, weights) == pytest.approx(expected)
    assert average_precision(scores, 0 * labels, weights) is None
