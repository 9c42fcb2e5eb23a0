"""Chooses the translation of each use of a term: by how well the links fit a rival, and by how well the two phrases
go together in the whole text."""

import numpy as np

from mlcore.corpus.arrays import group, is_first, look_up, pair_codes
from mlcore.phrases.hashing import hash_pairs
from mlcore.terms.reading import Reading

SHARED_FIT = 0.3
"""What is left of the fit of a phrase that translates the word beside the term as well."""


def choose(reading: Reading, rivals: np.ndarray) -> np.ndarray:
    """The best row for each use, term by term. `rivals` are all those of some source terms, use by use."""
    opens = is_first(rivals["begin"].astype(np.int64) << 8 | rivals["length"])
    uses, starts = np.cumsum(opens) - 1, np.flatnonzero(opens)
    real = np.flatnonzero(rivals["other"] >= 0)
    values = np.zeros(len(rivals))
    values[real] = _values(reading, rivals.take(real), np.sort(rivals["term"][starts]))
    best = np.flatnonzero(values == np.maximum.reduceat(values, starts)[uses]) if len(uses) else uses
    best = best[is_first(uses[best])]
    return rivals.take(best[np.argsort(rivals["term"][best], kind="stable")])


def _values(reading: Reading, rivals: np.ndarray, sighted: np.ndarray) -> np.ndarray:
    """`sighted` has the term of each use, in order."""
    examples, pairs = group(pair_codes(rivals["term"], rivals["other"]))
    terms, others = rivals["term"][examples], rivals["other"][examples]
    (own_examples, own), (other_examples, other) = group(terms), group(others)
    source, target = reading.source.termhood(terms[own_examples]), reading.target.termhood(others[other_examples])
    hashes, other_hashes, frequencies = source.rows["hash"][own], target.rows["hash"][other], target.frequencies[other]
    together = np.bincount(pairs, minlength=len(examples))
    sampled = sighted.searchsorted(terms, "right") - sighted.searchsorted(terms)
    in_all = np.minimum(together * source.frequencies[own] / sampled, frequencies)
    misfit = np.log(target.rows["size"][other] / source.rows["size"][own]) - reading.usual_ratio
    value = (
        np.log(together / sampled)
        # A fragment also stands opposite other terms, but a few uses are too few to show it.
        + together / (together + 1.5) * np.log(in_all / frequencies)
        + 0.3 * np.log(target.wholeness * target.look)[other]
        - misfit**2
        + 2 * (hashes == other_hashes)
        + 3 * (look_up(reading.known, hash_pairs(hashes, other_hashes)) >= 0)
    )
    fits = np.maximum(rivals["fit"], 1e-9) * np.where(rivals["shared"] > 0, SHARED_FIT, 1)
    return value[pairs] + 0.55 * np.log(fits * (np.bincount(pairs, fits, len(examples)) / together)[pairs])
