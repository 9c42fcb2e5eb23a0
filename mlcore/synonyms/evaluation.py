"""The paper's protocol on a project's fully judged sets, for its features and for ours, with guided review added."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from scipy.special import logit

from mlcore.errors import InputError
from mlcore.progress import Progress, part_of, silent
from mlcore.synonyms.examples import Example, FeatureSet, families, folds, prepare, supporting
from mlcore.synonyms.fitting import (
    PLAIN_POLICY,
    SETTINGS,
    Scored,
    affordable,
    expansion_bounds,
    expansion_scores,
    fit_calibration,
    fit_margin,
    fit_policy,
    has_both_answers,
    replay,
)
from mlcore.synonyms.learners import SvmSettings
from mlcore.synonyms.levels import Level
from mlcore.synonyms.matrices import Floats
from mlcore.synonyms.metrics import Curve, average_precision, curve
from mlcore.synonyms.model import PRECISIONS, Ranker
from mlcore.synonyms.reranking import STEPS_PER_LOG_ODDS
from mlcore.synonyms.review import Review, transcribe
from mlcore.synonyms.scoring import SetScores, score_features
from mlcore.synonyms.sets import Evidence, JudgedSet

FOLDS = 10
COST_FACTORS = (1.0, 0.3, 3.0)
PAPER_SETTINGS = SvmSettings(cost=1.0, gamma=1.0, yes_weight=1.0)
REQUIREMENTS = (0.8, 0.85, 0.9, 0.95)
LEAST_RECALL = 0.25
"""When tuning for precision: one sure member alone would always win."""
CURVE_POINTS = 100
EFFORT_QUESTIONS, EFFORT_PROBABILITY = 100, 0.005
"""Past this many questions in a set, or below this probability, the effort curve reads on without re-ranking."""


class Tally:
    """One method's decisions, pooled over the test folds."""

    def __init__(self) -> None:
        self.hits = self.accepted = self.asked = self.shown = 0

    def add(self, example: Example, accepted: np.ndarray, asked: int = 0, shown: int | None = None) -> None:
        """`asked` counts questions and `shown` the pairs in them, which is one each unless given."""
        accepted = accepted & (example.weights > 0)
        self.hits += int(example.labels[accepted].sum())
        self.accepted += int(accepted.sum())
        self.asked += asked
        self.shown += asked if shown is None else shown

    def figures(self, members: int, synonyms: int) -> dict[str, float | None]:
        return {
            "precision": self.hits / self.accepted if self.accepted else None,
            "recall": self.hits / synonyms,
            "f": 2 * self.hits / (self.accepted + synonyms),
            "asked": self.asked / members,
            "shown": self.shown / members,
            "questions": self.asked,
            "pairs_shown": self.shown,
        }


def evaluate(sets: Sequence[JudgedSet], evidence: Evidence, progress: Progress = silent) -> dict[str, Any]:
    """Ten folds by seed: eight to train, one to tune and one to test, ten times. Nothing of the starter is used."""
    examples = affordable(prepare([judged for judged in sets if judged.complete], evidence))
    level: Level = Counter(example.level for example in examples).most_common(1)[0][0] if examples else "text"
    examples = supporting(examples, level)
    useful = [example for example in examples if has_both_answers([example])]
    have = len(set(families(useful))) if useful else 0
    if have < FOLDS:
        raise InputError(
            f"Evaluation needs {FOLDS - have} more fully judged set{'s' if FOLDS - have > 1 else ''}. It takes {FOLDS} "
            f"on different concepts, each with a synonym and a member that is not one, and the project has {have}."
        )
    members, synonyms = (int(sum(part.sum() for part in parts)) for parts in zip(
        *((example.weights, example.labels) for example in examples), strict=True
    ))  # fmt: skip
    return {
        "sets": len(examples),
        "members": members,
        "synonyms": synonyms,
        "feature_sets": {
            "paper": _protocol(examples, "paper", members, synonyms, part_of(progress, 0, 0.5)),
            "termloom": _protocol(examples, level, members, synonyms, part_of(progress, 0.5, 1)),
        },
    }


def _protocol(
    examples: Sequence[Example], kind: FeatureSet, members: int, synonyms: int, progress: Progress
) -> dict[str, Any]:
    stage = "Evaluating the paper's features" if kind == "paper" else "Evaluating Termloom's features"
    fold_of = folds(examples, FOLDS)
    tallies: dict[str, Tally] = defaultdict(Tally)
    tested: list[list[Scored]] = []
    for fold in range(FOLDS):
        progress(stage, 0.8 * fold / FOLDS)
        role = (fold_of - fold) % FOLDS
        test, tune, train = (list(compress(examples, part)) for part in (role == 0, role == 1, role > 1))
        tested.append(_rotation(train, tune, test, kind, tallies))

    # One fold is too little to fit the second stage on, so it learns from the held-out scores of the nine others.
    states = [[replay(*scored) for scored in fold] for fold in tested]
    efforts = []
    for fold in range(FOLDS):
        progress(stage, 0.8 + 0.2 * fold / FOLDS)
        others = [other for other in range(FOLDS) if other != fold]
        policy = fit_policy(
            [scored for other in others for scored in tested[other]],
            [state for other in others for state in states[other]],
            PLAIN_POLICY,
        )
        for example, scores in tested[fold]:
            guided = replace(scores, policy=policy)
            outcome = transcribe(guided, example.judged.labels.__getitem__)
            accepted = np.isin(np.arange(len(scores)), list(outcome.accepted))
            tallies["Guided review"].add(example, accepted, len(outcome.questions), outcome.pairs_shown)
            efforts.append(_effort(example, guided))

    ranking = _pooled([(example, scores.log_odds) for fold in tested for example, scores in fold])
    points = curve(*ranking)
    return {
        "average_precision": average_precision(*ranking),
        "rows": [{"method": method, **tally.figures(members, synonyms)} for method, tally in tallies.items()],
        "precision_recall": _thinned(points.recall, points.precision),
        "effort": _effort_curve(efforts, members, synonyms),
    }


def _pooled(scored: Sequence[tuple[Example, Floats]]) -> tuple[Floats, Floats, Floats]:
    columns = zip(*((scores, example.labels, example.weights) for example, scores in scored), strict=True)
    scores, labels, weights = map(np.concatenate, columns)
    return scores, labels, weights


def _rotation(
    train: list[Example], tune: list[Example], test: list[Example], kind: FeatureSet, tallies: dict[str, Tally]
) -> list[Scored]:
    """Train, choose C and the bounds on the tuning fold, and tally the test fold."""
    settings = PAPER_SETTINGS if kind == "paper" else SETTINGS
    machines = [fit_margin(train, kind, None, settings._replace(cost=settings.cost * by)) for by in COST_FACTORS]
    tunings = [_pooled([(example, svm.margin(example.rows(kind))) for example in tune]) for svm in machines]
    best = int(np.argmax([average_precision(*tuning) or 0 for tuning in tunings]))
    ranker = Ranker(machines[best], fit_calibration(*tunings[best]), PLAIN_POLICY)
    tuning = [(example, score_features(ranker, example.features(kind))) for example in tune]
    points = curve(*_pooled([(example, scores.log_odds) for example, scores in tuning]))
    neighbour_bounds = dict(zip(PRECISIONS, logit(expansion_bounds(tuning)), strict=True))

    scored = [(example, score_features(ranker, example.features(kind))) for example in test]
    for example, scores in scored:
        tallies["Either term is identical"].add(example, (scores.terms == scores.terms[:, [scores.seed]]).any(axis=0))
        tallies["SVM tuned for precision"].add(example, scores.log_odds >= _most_precise(points))
        tallies["SVM tuned for F"].add(example, scores.log_odds >= points.bounds[np.argmax(points.f)])
        taken_from, asked_from = expansion_scores(example, scores), scores.strongest_tie / STEPS_PER_LOG_ODDS
        for required in REQUIREMENTS:
            bound = neighbour_bounds[required] - 1e-6
            asked = int(example.weights[asked_from >= bound].sum())
            tallies[f"Expansion (XX) at {required:.0%} precision"].add(example, taken_from >= bound, asked)
    return scored


def _most_precise(points: Curve) -> float:
    precision = np.where(points.recall >= LEAST_RECALL, points.precision, -1)
    return float(points.bounds[np.flatnonzero(precision == precision.max())[-1]])


def _effort(example: Example, scores: SetScores) -> Floats:
    """Rows of (priority, questions, synonyms found) for a review that never stops and infers nothing.

    A question's priority is the lowest probability met so far, so that merging sets by it keeps each one's order.
    """
    answers: dict[int, bool] = {}
    steps: list[tuple[float, int, float]] = []
    priority = 1.0
    review = Review(scores, answers, precision=1, go_on=True)
    while len(steps) < EFFORT_QUESTIONS and priority > EFFORT_PROBABILITY and (question := review.next_question()):
        priority = min(priority, question.probability)
        answer = bool(example.labels[question.members[0]])
        steps.append((priority, 1, answer * example.labels[list(question.members)].sum()))
        answers |= dict.fromkeys(question.members, answer)
        review = Review(scores, answers, precision=1, go_on=True)
    left = np.flatnonzero(~(review.yes | review.no))
    steps += [(min(priority, review.probability[member]), 1, example.labels[member]) for member in left]
    return np.array(steps, float)


def _effort_curve(efforts: Sequence[Floats], members: int, synonyms: int) -> list[list[float]]:
    before_any_question = [np.inf, 0, 0]
    priority, *steps = np.vstack([before_any_question, *efforts]).T
    asked, found = (np.cumsum(step[np.argsort(-priority, kind="stable")]) for step in steps)
    return _thinned(asked / members, found / synonyms)


def _thinned(across: Floats, up: Floats) -> list[list[float]]:
    """Points evenly spaced along the curve's length, its ends among them."""
    length = np.cumsum(np.hypot(np.diff(across, prepend=across[0]), np.diff(up, prepend=up[0])))
    kept = np.unique(np.searchsorted(length, np.linspace(0, length[-1], CURVE_POINTS)).clip(max=len(across) - 1))
    return np.column_stack([across[kept], up[kept]]).round(4).tolist()
