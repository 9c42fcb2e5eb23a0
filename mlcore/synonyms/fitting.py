"""The steps from prepared sets to a ranker: the margin, its calibration, the second stage and the bounds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from mlcore.progress import Progress, silent
from mlcore.synonyms.examples import Example, FeatureSet, feature_names, folds, unbiased
from mlcore.synonyms.learners import SvmSettings, blend, fit_logistic, fit_svm
from mlcore.synonyms.matrices import Floats
from mlcore.synonyms.metrics import curve
from mlcore.synonyms.model import KNEE, PRECISIONS, Policy, Ranker, Svm
from mlcore.synonyms.reranking import BEST_CONFIRMED, FLOOR, STEPS_PER_LOG_ODDS, UNTRAINED
from mlcore.synonyms.review import Review
from mlcore.synonyms.scoring import SHORTLIST, SetScores, score_features

FOLDS = 5
SETTINGS = SvmSettings()
PLAIN_CALIBRATION = np.array([2.0, 2.0, -2.5])
PLAIN_POLICY = Policy(UNTRAINED, np.array(PRECISIONS), np.array(PRECISIONS))
EVEN_WITH_PRIOR = 100
"""With this many yeses, and as many noes, a project's own machine counts as much as the one that it leans on."""
HEAVIEST_ANSWER = 10.0
PAIR_BUDGET = 8_000_000
"""The pairs of members that are scored to fit a policy."""
REPLAYED_QUESTIONS = 25
LEAST_REPLAYED = 0.02
SECOND_HAND = 0.25
"""What likeness to a confirmed member is worth in a replay, beside likeness to the seed."""
ALWAYS_NOTED, LEAST_NOTED = 0.01, 0.1
"""A replay notes every member that is this likely, and at least this share of the plain noes."""
SUREST = 0.9999

Scored = tuple[Example, SetScores]


class States(NamedTuple):
    """The unasked members at each moment of a replayed review."""

    rows: Floats
    labels: Floats
    weights: Floats


def fit_margin(
    examples: Sequence[Example], kind: FeatureSet, prior: Ranker | None = None, settings: SvmSettings = SETTINGS
) -> Svm:
    """With a prior, an unasked member counts for each class as far as the prior believes in it.

    Guided review asks about what looks like a synonym. Its answers alone would teach that most members are.
    """
    rows = np.vstack([example.rows(kind) for example in examples])
    labels = np.concatenate([example.labels for example in examples])
    weights = np.minimum(np.concatenate([example.weights for example in examples]), HEAVIEST_ANSWER)
    known = weights > 0
    if prior is None:
        return fit_svm(rows[known], labels[known], weights[known], feature_names(kind), settings)
    is_seed = np.concatenate([np.arange(len(example.labels)) == example.seed for example in examples])
    unknown = rows[~known & ~is_seed]
    belief = expit(prior.log_odds(unknown))
    own = fit_svm(
        np.vstack([rows[known], unknown, unknown]),
        np.concatenate([labels[known], np.ones(len(unknown)), np.zeros(len(unknown))]),
        np.concatenate([np.ones(known.sum()), belief, 1 - belief]),
        prior.svm.features,
        settings,
        like=prior.svm,
    )
    rarer = min(labels.sum(), known.sum() - labels.sum())
    return blend(prior.svm, own, rarer / (rarer + EVEN_WITH_PRIOR))


def has_both_answers(examples: Sequence[Example], least: int = 1) -> bool:
    yes = sum(example.labels.sum() for example in examples)
    return bool(min(yes, sum(len(example.judged.answers) for example in examples) - yes) >= least)


def fit_calibration(margins: Floats, labels: Floats, weights: Floats, prior: Floats = PLAIN_CALIBRATION) -> Floats:
    """Platt scaling with two slopes. It is never let to turn the ranking over."""
    rows = np.column_stack([np.maximum(margins - KNEE, 0), np.minimum(margins - KNEE, 0), np.ones(len(margins))])
    fitted = fit_logistic(rows, labels, weights, prior, pull=2)
    slope_above, slope_below, _ = fitted
    return fitted if min(slope_above, slope_below) > 0 else prior


def fit_ranker(
    examples: Sequence[Example], kind: FeatureSet, prior: Ranker | None = None, progress: Progress = silent
) -> Ranker:
    """Everything after the margin is fitted on scores from machines that had not seen the set."""
    svm = fit_margin(examples, kind, prior)
    measured = unbiased(examples)
    if prior and not has_both_answers(measured):
        return replace(prior, svm=svm)
    measured = measured or list(examples)

    fold_of = dict(zip(examples, folds(examples, FOLDS).tolist(), strict=True))
    machines = {}
    for fold in sorted({fold_of[example] for example in measured}):
        progress("Training the classifier", 0.5 * fold / FOLDS)
        rest = [example for example in examples if fold_of[example] != fold]
        machines[fold] = fit_margin(rest, kind, prior) if has_both_answers(rest) else svm
    calibration = fit_calibration(
        np.concatenate([machines[fold_of[example]].margin(example.rows(kind)) for example in measured]),
        np.concatenate([example.labels for example in measured]),
        np.concatenate([example.weights for example in measured]),
        prior.calibration if prior else PLAIN_CALIBRATION,
    )

    start = prior.policy if prior else PLAIN_POLICY
    scored = []
    for done, example in enumerate(affordable(measured)):
        progress("Calibrating", 0.5 + 0.4 * done / len(measured))
        held_out = Ranker(machines[fold_of[example]], calibration, start)
        scored.append((example, score_features(held_out, example.features(kind))))
    if not scored:
        return Ranker(svm, calibration, start)
    states = [replay(example, scores) for example, scores in scored]
    return Ranker(svm, calibration, fit_policy(scored, states, start, pull=20 if prior else 2))


def affordable(examples: Sequence[Example]) -> list[Example]:
    """As many sets as the budget of pairs allows, leaving out the largest."""
    by_size = sorted(examples, key=lambda example: len(example.labels))
    spent = np.cumsum([min(len(example.labels), SHORTLIST) ** 2 for example in by_size])
    return by_size[: int((spent <= PAIR_BUDGET).sum())]


def replay(example: Example, scores: SetScores) -> States:
    """Give the set's answers group by group, the likeliest first, noting each time what the others looked like."""
    answers: dict[int, bool] = {}
    known = example.weights > 0
    askable = known & np.array([member not in example.judged.audits for member in range(len(known))])
    rng = np.random.default_rng(len(known))
    parts = []
    for _ in range(REPLAYED_QUESTIONS):
        review = Review(scores, answers)
        left = ~(review.yes | review.no)
        like_a_confirmed = expit(review.features[:, BEST_CONFIRMED])
        promise = np.maximum(review.probability, SECOND_HAND * like_a_confirmed)
        chance = np.clip(promise / ALWAYS_NOTED + example.labels, LEAST_NOTED, 1)
        kept = known & left & (rng.random(len(known)) < chance)
        parts.append((review.features[kept], example.labels[kept], (example.weights / chance)[kept]))
        first = int(np.argmax(promise * (askable & left)))
        if not (askable & left)[first] or promise[first] < LEAST_REPLAYED:
            break
        group = np.flatnonzero(left & (scores.groups == scores.groups[first]))
        answers |= dict.fromkeys(group.tolist(), bool(example.labels[first]))
    rows, labels, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    return States(rows, labels, weights / np.sqrt(len(parts)))


def fit_policy(scored: Sequence[Scored], states: Sequence[States], start: Policy, pull: float = 2) -> Policy:
    rows, labels, weights = (np.concatenate(column) for column in zip(*states, strict=True))
    reranking = fit_logistic(rows, labels, weights, start.reranking, pull)
    inference = curve(expit(rows @ reranking), labels, weights)
    bounds = [min(inference.lowest_bound_for(precision) or SUREST, SUREST) for precision in PRECISIONS]
    return Policy(reranking, np.maximum(bounds, 1 - SUREST), expansion_bounds(scored))


def expansion_scores(example: Example, scores: SetScores) -> Floats:
    """The highest bound at which the paper's procedure takes each member in: as the neighbour of the seed or of a
    synonym, or as a synonym that is asked about because it has a neighbour. As in the paper, a no does not undo it.
    """
    yes = example.labels > 0
    reached = scores.best_tie(yes | (np.arange(len(yes)) == scores.seed))
    return np.where(yes, np.maximum(reached, scores.strongest_tie), reached) / STEPS_PER_LOG_ODDS


def expansion_bounds(scored: Sequence[Scored]) -> Floats:
    points = curve(
        np.concatenate([expansion_scores(example, scores) for example, scores in scored]),
        np.concatenate([example.labels for example, _ in scored]),
        np.concatenate([example.weights for example, _ in scored]),
    )
    bounds = [points.lowest_bound_for(precision) for precision in PRECISIONS]
    beyond_all = points.bounds.max(initial=0) + 1 / STEPS_PER_LOG_ODDS
    return expit(np.maximum([beyond_all if bound is None else bound for bound in bounds], FLOOR + 1))
