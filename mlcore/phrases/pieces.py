"""What the aligner takes at a time: a segment or, where that is too long, some of its sentences."""

from collections.abc import Iterator
from copy import copy
from pathlib import Path

import numpy as np

from mlcore.corpus.arrays import load, save
from mlcore.corpus.sentences import SENTENCE_ENDS
from mlcore.corpus.store import Text

MAX_TOKENS = 200
"""A longer side is not aligned: the cost grows with the product of the two lengths."""
ENDS_TRIED = 40
MOST_DRIFT = 0.1
"""Two sentence ends match only if they stand at like shares of their sides."""


def _ends(text: Text, tokens: range) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Where sentences begin near the middle of some tokens, also as shares of the tokens and of the sentences."""
    ends = np.flatnonzero(np.isin(text.tokens[tokens.start : tokens.stop - 1], text.word_numbers(SENTENCE_ENDS))) + 1
    shares = ends / len(tokens)
    tried = np.argsort(np.abs(shares - 0.5), kind="stable")[:ENDS_TRIED]
    tried = tried[np.abs(shares[tried] - 0.5) < 0.45]
    return ends[tried] + tokens.start, shares[tried], (tried + 1) / (len(ends) + 1)


def _cuts(source: Text, target: Text, own: range, other: range) -> Iterator[tuple[int, int]]:
    """In order, pairs of positions at which both sides begin a sentence, until the pieces are short enough."""
    if max(len(own), len(other)) <= MAX_TOKENS or not own or not other:
        return
    (ends, shares, ranks), (other_ends, other_shares, other_ranks) = _ends(source, own), _ends(target, other)
    drift = np.abs(shares[:, None] - other_shares)
    if not (drift < MOST_DRIFT).any():
        return
    costs = (drift >= MOST_DRIFT) + drift + np.abs(ranks[:, None] - other_ranks) + np.abs(shares[:, None] - 0.5) / 20
    row, column = np.unravel_index(costs.argmin(), costs.shape)
    cut = int(ends[row]), int(other_ends[column])
    yield from _cuts(source, target, range(own.start, cut[0]), range(other.start, cut[1]))
    yield cut
    yield from _cuts(source, target, range(cut[0], own.stop), range(cut[1], other.stop))


def write_pieces(source: Text, target: Text, aligned: np.ndarray, folder: Path) -> None:
    """A segment that is `aligned` came with its links, and stays whole."""
    starts = np.stack([source.starts, target.starts])
    rows = [
        (segment, *cut)
        for segment in np.flatnonzero(~aligned & (np.diff(starts).max(axis=0) > MAX_TOKENS)).tolist()
        for cut in _cuts(source, target, *(range(*side[segment : segment + 2]) for side in starts))
    ]
    cuts = np.array(rows, np.int64).reshape(-1, 3)
    save(folder, piece_segments=np.insert(np.arange(len(source)), cuts[:, 0] + 1, cuts[:, 0]))
    save(folder, piece_starts=np.insert(starts, cuts[:, 0] + 1, cuts[:, 1:].T, axis=1))


class Pieces:
    """`texts` are the two sides with pieces in place of their segments, and `segments` has each piece's segment."""

    def __init__(self, source: Text, target: Text, folder: Path) -> None:
        self.segments, self._wholes = load(folder, "piece_segments"), (source, target)
        self.texts = copy(source), copy(target)
        self.texts[0].starts, self.texts[1].starts = load(folder, "piece_starts")

    def in_segments(self, links: np.ndarray) -> np.ndarray:
        """Rows of (piece, source place, target place) as rows of the segment and the places in it."""
        pieces, segments = links[:, 0], self.segments[links[:, 0]]
        shifts = [
            text.starts[pieces] - whole.starts[segments] for text, whole in zip(self.texts, self._wholes, strict=True)
        ]
        return np.stack([segments, links[:, 1] + shifts[0], links[:, 2] + shifts[1]], axis=1)
