"""Train a model on a project's judgments, and find out whether it deserves to replace the current one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mlcore.errors import InputError
from mlcore.progress import Progress, part_of, silent
from mlcore.synonyms.examples import (
    ENOUGH_AUDITS,
    ENOUGH_COMPLETE_SETS,
    Example,
    families,
    folds,
    prepare,
    supporting,
    unbiased,
)
from mlcore.synonyms.fitting import FOLDS, fit_margin, fit_ranker, has_both_answers
from mlcore.synonyms.levels import LEVELS
from mlcore.synonyms.matrices import Floats
from mlcore.synonyms.metrics import average_precision
from mlcore.synonyms.model import Model, starter_model
from mlcore.synonyms.sets import Evidence, JudgedSet

LEAST_TO_TRAIN = 5
"""Yeses, and as many noes."""
LEAST_TO_COMPARE = 25
LEAST_CONCEPTS_TO_COMPARE = 10
RESAMPLES = 200
CONFIDENCE = 0.95
LEAST_GAIN = 0.003


@dataclass(frozen=True)
class Challenge:
    model: Model | None
    """The challenger, trained on all the judgments; None unless it won."""
    better: bool
    reason: str
    figures: dict[str, Any] = field(default_factory=dict)


def train(
    sets: Sequence[JudgedSet], evidence: Evidence, *, from_scratch: bool = False, progress: Progress = silent
) -> Model:
    """Unless `from_scratch`, the model starts from the starter and moves away as far as the judgments warrant."""
    return fit_model(prepare(sets, evidence), None if from_scratch else starter_model(), progress)


def fit_model(
    examples: Sequence[Example], prior: Model | None, progress: Progress = silent, *, every_level: bool = False
) -> Model:
    """The sets may belong to different language pairs. `every_level` is for a model that other projects will use."""
    if not has_both_answers(examples, LEAST_TO_TRAIN):
        yes, no = _count(examples)
        raise InputError(
            f"Training needs at least {LEAST_TO_TRAIN} members judged synonyms and {LEAST_TO_TRAIN} judged not to be; "
            f"there are {yes} and {no}. Review more sets, or import judgments."
        )
    rankers = dict(prior.rankers) if prior else {}
    levels = [level for level in LEVELS if has_both_answers(supporting(examples, level), LEAST_TO_TRAIN)]
    if not every_level:
        # If a resource is removed, the prior's rankers serve, or else the two that need least.
        wanted = {levels[-1], *(example.level for example in examples), *(() if prior else ("text", "graph"))}
        levels = [level for level in levels if level in wanted]
    for done, level in enumerate(levels):
        stretch = part_of(progress, done / len(levels), (done + 1) / len(levels))
        stretch("Training the classifier", 0)
        rankers[level] = fit_ranker(supporting(examples, level), level, rankers.get(level), stretch)
    seen = frozenset().union(*(example.checksums for example in examples), prior.seen if prior else ())
    return Model(rankers, has_both_answers(unbiased(supporting(examples, levels[-1]))), seen)


def challenge(current: Model, sets: Sequence[JudgedSet], evidence: Evidence, progress: Progress = silent) -> Challenge:
    """Compare a newly trained model with the current one, on seeds that neither has learnt from.

    The seeds that are new to the current model are split into folds, and each is ranked by a challenger trained on
    everything else. The challenger wins when its average precision is higher in nearly all resamples of those seeds.
    """
    starter, examples = starter_model(), prepare(sets, evidence)
    seen = current.seen | starter.seen
    new = [example for example in examples if not example.checksums & seen]
    tested = unbiased(new)
    yes, no = _count(new)
    figures: dict[str, Any] = {"held_out_sets": len(new), "yes": yes, "no": no}
    if min(yes, no) < LEAST_TO_COMPARE or len(set(families(new))) < LEAST_CONCEPTS_TO_COMPARE:
        return Challenge(None, False, (
            f"Too few new judgments to compare models. It takes {LEAST_TO_COMPARE} yeses and {LEAST_TO_COMPARE} noes "
            f"in {LEAST_CONCEPTS_TO_COMPARE} unrelated sets that the current model has not learnt from; so far there "
            f"are {yes} yeses and {no} noes in {len(new)} sets."
        ), figures)  # fmt: skip
    if not has_both_answers(tested, LEAST_TO_COMPARE):
        return Challenge(None, False, (
            f"A fair comparison needs {ENOUGH_AUDITS} audit answers, or {ENOUGH_COMPLETE_SETS} fully judged sets with "
            f"{LEAST_TO_COMPARE} synonyms, that the current model has not learnt from."
        ), figures)  # fmt: skip

    ours = _held_out_log_odds(examples, tested, starter, part_of(progress, 0, 0.3))
    theirs = [_log_odds(current, example) for example in tested]
    figures |= _compare(tested, ours, theirs)
    told = (
        f"average precision {figures['challenger_average_precision']:.3f} against "
        f"{figures['current_average_precision']:.3f} on {len(tested)} held-out sets"
    )
    gain = figures["challenger_average_precision"] - figures["current_average_precision"]
    if gain < LEAST_GAIN or figures["confidence"] < CONFIDENCE:
        return Challenge(None, False, f"The new model is not clearly better: {told}.", figures)
    model = fit_model(examples, starter, part_of(progress, 0.3, 1))
    return Challenge(model, True, f"The new model is better: {told}.", figures)


def _count(examples: Sequence[Example]) -> tuple[int, int]:
    yes = int(sum(example.labels.sum() for example in examples))
    return yes, sum(len(example.judged.answers) for example in examples) - yes


def _log_odds(model: Model, example: Example) -> Floats:
    level = model.level_for(example.level)
    ranker = model.rankers[level]
    return ranker.log_odds(example.features(level).matrix(np.array([example.seed]), ranker.svm.features))


def _held_out_log_odds(
    examples: Sequence[Example], tested: Sequence[Example], starter: Model, progress: Progress
) -> list[Floats]:
    fold_of = dict(zip(examples, folds(examples, FOLDS).tolist(), strict=True))
    found = {}
    for fold, level in sorted({(fold_of[example], starter.level_for(example.level)) for example in tested}):
        progress("Comparing with the current model", fold / FOLDS)
        prior = starter.rankers[level]
        rest = supporting([example for example in examples if fold_of[example] != fold], level)
        svm = fit_margin(rest, level, prior) if has_both_answers(rest) else prior.svm
        for example in tested:
            if (fold_of[example], starter.level_for(example.level)) == (fold, level):
                found[example] = replace(prior, svm=svm).log_odds(example.rows(level))
    return [found[example] for example in tested]


def _compare(tested: Sequence[Example], ours: Sequence[Floats], theirs: Sequence[Floats]) -> dict[str, float]:
    """A paired bootstrap over concepts, since the answers within one are far from independent."""
    weights = np.concatenate([example.weights for example in tested])
    known = weights > 0
    labels = np.concatenate([example.labels for example in tested])[known]
    family = np.repeat(families(tested), [len(example.labels) for example in tested])[known]
    rankings = np.concatenate(ours)[known], np.concatenate(theirs)[known]

    def both(times: np.ndarray) -> list[float]:
        return [average_precision(scores, labels, weights[known] * times[family]) or 0.0 for scores in rankings]

    count = family.max() + 1
    resampled = map(both, np.random.default_rng(0).multinomial(count, [1 / count] * count, RESAMPLES))
    challenger, current = both(np.ones(count))
    return {
        "held_out_sets": len(tested),
        "challenger_average_precision": challenger,
        "current_average_precision": current,
        "confidence": float(np.mean([new > old for new, old in resampled])),
    }
