"""How likely each word of a sentence is to translate each word opposite, learnt from the sentences at hand.

Two hidden Markov models, one for each direction, are trained to agree (Liang, Taskar and Klein, "Alignment by
agreement", 2006). A link is judged by the counts of all other sentences, so a rare word cannot explain its whole
sentence. Unlike the build's sampler, it needs no compilation and gives probabilities, so a check can say "unknown".
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

ROUNDS = 6
PRIOR_WEIGHT = 1.0
"""How many sightings of a word its looks are worth."""
UNLINKED = 0.15
FURTHER, BACK, STAY, ANYWHERE = 0.45, 0.6, 0.1, 0.03
"""Beside a step to the next word, the weight of each word further, of going back, of staying, and of any jump."""
LENGTH_STEP = 8
"""Sentences are padded to a multiple of this, and worked on together."""


class Sentence(NamedTuple):
    source: np.ndarray
    """A number for each word."""
    target: np.ndarray
    prior: np.ndarray
    """Source words by target words: how many times likelier than chance their looks make the link."""


def _jumps(length: int) -> np.ndarray:
    """From before the first word and from each word, to each word."""
    steps = np.arange(length)[None, :] - np.arange(-1, length)[:, None]
    weights = np.where(steps > 0, 1, BACK) * FURTHER ** (np.abs(steps) - 1.0)
    return (np.where(steps == 0, STAY, weights) + ANYWHERE).astype(np.float32)


def _posteriors(odds: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`odds` is sentences by emitted words by the words that may explain them, and 0 where it is padded."""
    count, emitted, width = odds.shape
    real = (np.arange(width) < lengths[:, None]).astype(np.float32)
    jumps = _jumps(width)
    totals = real @ jumps.T
    odds = odds * (1 - UNLINKED)
    # An unlinked word leaves the place where it was.
    place = np.zeros((count, width + 1), np.float32)
    place[:, 0] = 1
    linked, scales = np.empty_like(odds), np.empty((emitted, count, 1), np.float32)
    for at in range(emitted):
        linked[:, at] = (place / totals) @ jumps * odds[:, at]
        place *= UNLINKED
        place[:, 1:] += linked[:, at]
        scales[at] = place.sum(axis=1, keepdims=True)
        place /= scales[at]
    onward = np.ones_like(place)
    for at in reversed(range(emitted)):
        linked[:, at] *= onward[:, 1:] / scales[at]
        onward = (UNLINKED * onward + (onward[:, 1:] * odds[:, at]) @ jumps.T / totals) / scales[at]
    return linked


class Links(NamedTuple):
    """Each is source words by target words."""

    of_source: np.ndarray
    """A row adds up to 1 at most."""
    of_target: np.ndarray
    """Likewise a column."""


def link(sentences: Sequence[Sentence]) -> list[Links]:
    """No side of a sentence is empty."""
    shapes = np.array([sentence.prior.shape for sentence in sentences])
    starts = np.r_[0, np.cumsum(shapes.prod(axis=1))]
    sources = np.concatenate([np.repeat(each.source, len(each.target)) for each in sentences])
    targets = np.concatenate([np.tile(each.target, len(each.source)) for each in sentences])
    prior = np.concatenate([each.prior.ravel() for each in sentences])
    pairs = np.unique(sources * (targets.max() + 1) + targets, return_inverse=True)[1]
    uses = [np.bincount(np.concatenate([each[side] for each in sentences])) for side in (0, 1)]
    source_uses, target_uses = uses[0][sources], uses[1][targets]

    groups = []
    padded = -(-shapes.max(axis=1) // LENGTH_STEP)
    for size in np.unique(padded):
        members = np.flatnonzero(padded == size)
        heights, widths = shapes[members].T
        rows, columns = np.arange(heights.max())[None, :, None], np.arange(widths.max())[None, None, :]
        real = (rows < heights[:, None, None]) & (columns < widths[:, None, None])
        groups.append(
            (real, (starts[members, None, None] + rows * widths[:, None, None] + columns)[real], heights, widths)
        )

    agreed: np.ndarray = np.zeros(len(pairs))
    of_source, of_target = np.zeros((2, len(pairs)), np.float32)
    for _ in range(ROUNDS):
        met = np.maximum(np.bincount(pairs, agreed)[pairs] - agreed, 0)
        odds = []
        for own, words, others, total in (
            (source_uses, sources, target_uses, uses[1].sum()),
            (target_uses, targets, source_uses, uses[0].sum()),
        ):
            seen = np.maximum(np.bincount(words, agreed)[words] * (1 - 1 / own), 0)
            chance = np.maximum(others - 1, 1) / total
            odds.append((met / chance + PRIOR_WEIGHT) * prior / (seen + PRIOR_WEIGHT))
        for real, cells, heights, widths in groups:
            block = np.zeros(real.shape, np.float32)
            block[real] = odds[0][cells]
            of_target[cells] = _posteriors(block.transpose(0, 2, 1), heights).transpose(0, 2, 1)[real]
            block[real] = odds[1][cells]
            of_source[cells] = _posteriors(block, widths)[real]
        agreed = of_source * of_target
    return [
        Links(of_source[start:end].reshape(shape), of_target[start:end].reshape(shape))
        for start, end, shape in zip(starts[:-1], starts[1:], shapes, strict=True)
    ]
