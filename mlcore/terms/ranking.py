"""Scores each term: does it belong to this text, is it whole, and is its translation sure?"""

import numpy as np

from mlcore.terms.entries import Mark
from mlcore.terms.termhood import Termhood

Figures = dict[str, np.ndarray]


def figures_of(
    source: Termhood, target: Termhood, tallied: np.ndarray, marks: np.ndarray, proper: np.ndarray, apart: np.ndarray
) -> Figures:
    """What the score is made of, and the learner learns from: an array with an item for each entry under each name.

    `apart` is how often each translation stands outside the translations of single words. New figures go last, since
    an outdated build's are averaged with a new one's.
    """
    together = tallied["count"] * source.frequencies / tallied["sighted"]
    figures = {
        "frequency": np.log(source.frequencies),
        "together": np.log(together),
        "forward": (tallied["count"] + tallied["rival_count"] / 2) / tallied["sighted"],
        "backward": together / np.maximum(together, apart),
        "proper": proper,
        "spread": source.spread,
        "fit": tallied["fit"],
        "vouched": tallied["vouched"],
        **{name.lower(): marks & mark.value > 0 for name, mark in Mark.__members__.items()},
    }
    for side, terms in (("source", source), ("target", target)):
        figures |= {
            f"{side} keyness": terms.keyness,
            f"{side} rarity": -np.log10(terms.rows["general"]),
            f"{side} wholeness": terms.wholeness,
            f"{side} freedom": terms.freedom,
            f"{side} form": terms.form,
            f"{side} noun use": terms.noun_use,
            f"{side} grammar": terms.rows["grammar"],
            f"{side} words": np.minimum(terms.rows["words"], 5),
            f"{side} size": np.log(terms.rows["size"], dtype=np.float32),
        }
    return figures | {
        "weakest word": (source.rows["weakest"].astype(np.float32) + target.rows["weakest"]) / 2,
        "abridged": source.rows["abridged"] | target.rows["abridged"],
        "numbered": (source.numbered + target.numbered) / 2,
        "linked": source.linked & target.linked,
    }


def text_scores(terms: Termhood, proper: np.ndarray) -> np.ndarray:
    """From 0 to 1, where no translation speaks for a term or against it."""
    rows = terms.rows
    # One everyday word makes a free phrase of a term: "rotor selection".
    belongs = np.exp(0.55 * np.minimum(terms.keyness - 3.5, 0) + 0.35 * np.minimum(rows["weakest"] - 2.5, 0))
    whole = terms.wholeness**0.8 * terms.form * (terms.noun_use * rows["grammar"]) ** 0.7
    fixed = np.where(rows["abridged"], 1, 0.5) * np.where(terms.linked, 0.4, np.where(rows["words"] > 1, 1, 0.75))
    seen = np.log1p(terms.frequencies) * np.where(terms.frequencies < 2, 0.25, 1)
    score = belongs * whole * fixed * (1 - 0.8 * terms.numbered) * 0.6**proper * seen
    return score / (score + 0.5)


def scores_of(figures: Figures) -> np.ndarray:
    """From 0 to 1."""

    def both(name: str) -> np.ndarray:
        return np.sqrt(figures[f"source {name}"] * figures[f"target {name}"])

    keyness = (figures["source keyness"] + figures["target keyness"]) / 2
    belongs = (0.3 + 0.7 / (1 + np.exp(-2.5 * (keyness - 1.7)))) * figures["spread"] ** 0.2
    whole = both("wholeness") * both("form") * both("noun use") ** 0.5 * both("grammar") ** 0.7
    sure = figures["forward"] ** 0.55 * figures["backward"] ** 0.4 * (0.5 + 0.5 * figures["fit"])
    # Any phrase that is seen once looks whole and surely translated, so it comes after those that recur.
    seen = np.log1p(np.exp(figures["together"])) * np.where(figures["frequency"] < 0.1, 0.1, 1)
    # A translator needs little help with a place, or with letters that are simply copied.
    needed = 0.5 ** figures["proper"] * np.where(figures["same"], np.where(figures["abbreviation"], 0.75, 0.9), 1)
    needed *= 1 - 0.7 * figures["numbered"] ** 2  # "Appendix 2", "March 2020"
    return belongs * whole * np.maximum(sure, 0.8 * figures["vouched"]) * needed * seen / (seen + 5)
