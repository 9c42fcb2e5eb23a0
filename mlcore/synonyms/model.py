"""A trained classifier as plain numbers. Nothing here needs scikit-learn."""

import json
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Self

import numpy as np

from mlcore.errors import InputError
from mlcore.synonyms.features import FEATURES
from mlcore.synonyms.levels import Level, within
from mlcore.synonyms.matrices import Floats
from mlcore.synonyms.reranking import ANSWER_FEATURES

MODEL_FORMAT = 1
PRECISIONS = (0.5, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99)
"""The requirements that bounds are stored for; others are interpolated."""
WIDEST = 4.0
"""Standard deviations. A quadratic form is wild outside the range that it was fitted on."""
KNEE = -0.75
"""The odds fall faster among the plain noes than they rise above them. With one slope, a yes would seem too sure."""


def standardise(rows: Floats, mean: Floats, scale: Floats) -> Floats:
    scaled = rows - mean.astype(np.float32)
    scaled /= scale.astype(np.float32)
    return np.clip(scaled, -WIDEST, WIDEST, out=scaled)


@dataclass(frozen=True, eq=False)
class Svm:
    """A degree-2 support vector machine, written out as the quadratic form that it is."""

    features: tuple[str, ...]
    mean: Floats
    scale: Floats
    quadratic: Floats
    linear: Floats
    bias: float

    def margin(self, rows: Floats) -> Floats:
        scaled = standardise(rows, self.mean, self.scale).T
        inner = self.quadratic.astype(np.float32) @ scaled
        inner += self.linear.astype(np.float32)[:, None]
        return np.einsum("fr,fr->r", inner, scaled) + np.float32(self.bias)


@dataclass(frozen=True, eq=False)
class Policy:
    """What review needs of a model, beside its scores."""

    reranking: Floats
    """The weights of ANSWER_FEATURES."""
    inference_bounds: Floats
    """For each of PRECISIONS, the re-ranked probability from which guided review infers a member."""
    expansion_bounds: Floats
    """For each of PRECISIONS, the probability from which a member is another's neighbour in the paper's procedure."""


@dataclass(frozen=True, eq=False)
class Ranker:
    """The classifier for one level of evidence."""

    svm: Svm
    calibration: Floats
    """From the margin to the log odds: the slopes above and below KNEE, and the value there."""
    policy: Policy

    def log_odds(self, rows: Floats) -> Floats:
        above, below, at_knee = self.calibration.astype(np.float32)
        past = self.svm.margin(rows) - KNEE
        return np.where(past > 0, above, below) * past + at_knee


@dataclass(frozen=True, eq=False)
class Model:
    rankers: dict[Level, Ranker]
    """Always one for text alone; richer ones when the training sets had that evidence."""
    precision_measured: bool = False
    """Whether the bounds rest on this project's audits or fully judged sets."""
    seen: frozenset[int] = frozenset()
    """Checksums of the seeds and synonyms that it learnt from, so that it is never tested on them."""

    def level_for(self, available: Level) -> Level:
        return within(available, self.rankers)[-1]

    def to_json(self) -> dict[str, Any]:
        return {
            "format": MODEL_FORMAT,
            "answer_features": list(ANSWER_FEATURES),
            "precisions": list(PRECISIONS),
            "precision_measured": self.precision_measured,
            "rankers": {level: _plain(ranker) for level, ranker in self.rankers.items()},
            "seen": sorted(self.seen),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        try:
            stated = data["format"], tuple(data["answer_features"]), tuple(data["precisions"])
            if stated != (MODEL_FORMAT, ANSWER_FEATURES, PRECISIONS):
                raise InputError("This model comes from another version of Termloom. Train the classifier again.")
            levels: list[Any] = ["text", *data["rankers"]]
            rankers = {level: _ranker(data["rankers"][level], level) for level in dict.fromkeys(levels)}
            return cls(rankers, bool(data["precision_measured"]), frozenset(map(int, data["seen"])))
        except (KeyError, TypeError, ValueError) as error:
            raise InputError("This model is damaged. Roll back to an earlier one, or train again.") from error


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    return np.asarray(value).tolist()


def _numbers(values: Any, *shape: int) -> Floats:
    array = np.array(values)
    if array.dtype.kind not in "if" or array.shape != shape or not np.isfinite(array).all():
        raise ValueError(f"Expected finite numbers in the shape {shape}.")
    return array.astype(float)


def _ranker(data: dict[str, Any], level: Level) -> Ranker:
    svm, policy = data["svm"], data["policy"]
    names = tuple(svm["features"])
    if unknown := [name for name in names if name not in FEATURES[level]]:
        raise InputError(f"This model uses a feature that this version lacks ({unknown[0]}). Train it again.")
    size = len(names)
    mean, scale, linear = (_numbers(svm[part], size) for part in ("mean", "scale", "linear"))
    if (scale <= 0).any():
        raise ValueError("Scales must be positive.")
    return Ranker(
        Svm(names, mean, scale, _numbers(svm["quadratic"], size, size), linear, float(_numbers(svm["bias"]))),
        _numbers(data["calibration"], 3),
        Policy(
            _numbers(policy["reranking"], len(ANSWER_FEATURES)),
            _numbers(policy["inference_bounds"], len(PRECISIONS)),
            _numbers(policy["expansion_bounds"], len(PRECISIONS)),
        ),
    )


@cache
def starter_model() -> Model:
    """The model that ranks a project's sets until it has a better one of its own."""
    return Model.from_json(json.loads(files(__package__).joinpath("starter.json").read_text("utf-8")))
