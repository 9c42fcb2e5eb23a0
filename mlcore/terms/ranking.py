"""Scores each entry: does it belong to this text, is it whole, and is its translation sure?"""

import numpy as np

from mlcore.corpus.arrays import ranges
from mlcore.terms.entries import Mark
from mlcore.terms.marks import proper_names
from mlcore.terms.reading import Found
from mlcore.terms.tally import Tally
from mlcore.terms.termhood import spread

Figures = dict[str, np.ndarray]


def _apart_from_compounds(found: Found, tally: Tally) -> np.ndarray:
    """How often each target term stands outside the translations of single words: "liver resection" renders
    "Leberresektion", and says nothing against "resection" for "Resektion"."""
    source, target = found.source.phrases, found.target.phrases
    uses = tally.translating[(tally.choices == 0) & (source.word_counts[source.terms[tally.uses]] == 1)]
    lengths, widths = target.ends[uses] - target.begins[uses], np.zeros(len(target.passage.tokens), np.int32)
    np.maximum.at(widths, ranges(target.begins[uses], lengths), np.repeat(lengths, lengths))
    return target.total(np.minimum(widths[target.begins], widths[target.ends - 1]) <= target.ends - target.begins)


def figures_of(found: Found, tally: Tally, marks: np.ndarray) -> Figures:
    """What the score is made of, and the learner learns from: an array with an item for each entry under each name."""
    frequencies = found.source.phrases.frequencies[tally.sources]
    together = tally.counts * frequencies / tally.sighted
    figures = {
        "frequency": np.log(frequencies),
        "together": np.log(together),
        "forward": (tally.counts + tally.rival_counts / 2) / tally.sighted,
        "backward": together / np.maximum(together, _apart_from_compounds(found, tally)[tally.targets]),
        "proper": proper_names(found, tally, marks),
        "spread": spread(found.source.phrases)[tally.sources],
        "fit": tally.fit,
        "vouched": tally.vouched,
        **{name.lower(): marks & mark.value > 0 for name, mark in Mark.__members__.items()},
    }
    for side, termhood, terms in (("source", found.source, tally.sources), ("target", found.target, tally.targets)):
        figures |= {
            f"{side} keyness": termhood.keyness[terms],
            f"{side} rarity": -np.log10(termhood.general[terms]),
            f"{side} wholeness": termhood.wholeness[terms],
            f"{side} freedom": termhood.freedom[terms],
            f"{side} form": termhood.form[terms],
            f"{side} noun use": termhood.noun_use[terms],
            f"{side} grammar": termhood.grammar[terms],
            f"{side} words": np.minimum(termhood.phrases.word_counts[terms], 5),
            f"{side} size": np.log(termhood.phrases.sizes[terms]),
        }
    return figures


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
    return belongs * whole * np.maximum(sure, 0.8 * figures["vouched"]) * needed * seen / (seen + 5)
