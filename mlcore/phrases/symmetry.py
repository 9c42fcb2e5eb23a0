"""Joins the links of the two directions into one alignment."""

import numpy as np
import pyarrow.compute as pc

from mlcore.corpus.arrays import group, starts_of
from mlcore.corpus.store import Text
from mlcore.languages import shape

WIDTH = 256
"""More than any place, so that a link's neighbours stay within its segment."""
LEAST_CERTAINTY = 50
"""In per cent, of a link that only one direction has."""


def _codes(links: np.ndarray) -> np.ndarray:
    """Of rows that begin with segment, source place and target place."""
    return ((links[:, 0] - links[:, 0].min()) * WIDTH + links[:, 1]) * WIDTH + links[:, 2]


def _grown(links: np.ndarray, forward_count: int) -> np.ndarray:
    """The positions of the links that stay. The first `forward_count` are those of the forward direction."""
    if not len(links):
        return np.empty(0, np.int64)
    codes, seen_at, votes = np.unique(_codes(links), return_index=True, return_counts=True)
    chosen, rows, columns = votes == 2, codes // WIDTH, codes // WIDTH**2 * WIDTH + codes % WIDTH
    row_taken, column_taken = np.zeros(rows.max() + 1, bool), np.zeros(columns.max() + 1, bool)

    def take(candidates: np.ndarray) -> None:
        chosen[candidates] = row_taken[rows[candidates]] = column_taken[columns[candidates]] = True

    take(np.flatnonzero(chosen))
    waiting, growing = np.flatnonzero(~chosen), True
    while growing:
        growing = False
        for step in (1, -1, WIDTH, -WIDTH, WIDTH + 1, -WIDTH - 1, WIDTH - 1, -WIDTH + 1):
            waiting = waiting[~(row_taken[rows[waiting]] & column_taken[columns[waiting]])]
            neighbours = np.minimum(codes.searchsorted(codes[waiting] + step), len(codes) - 1)
            adjacent = waiting[(codes[neighbours] == codes[waiting] + step) & chosen[neighbours]]
            take(adjacent)
            growing |= len(adjacent) > 0
    for direction in (seen_at < forward_count, seen_at >= forward_count):
        free = np.flatnonzero(direction & ~row_taken[rows] & ~column_taken[columns])
        free = free[np.unique(rows[free], return_index=True)[1]]
        take(free[np.unique(columns[free], return_index=True)[1]])
    return seen_at[chosen]


def grow_diag_final_and(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """Moses' usual symmetrisation, for all segments at once. Rows are (segment, source place, target place)."""
    both = np.concatenate([forward, backward])
    return both[_grown(both, len(forward))]


def _past_function_words(text: Text, segments: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Whether each token is a content word, and its place if function words are not counted."""
    origin, stop = text.starts[segments.min()], text.starts[segments.max() + 1]
    is_content = text.roles[origin:stop] & (shape.FIRST | shape.LAST) > 0
    is_word = pc.match_substring_regex(text.words.to_arrow(), r"^[\pL\pM'-]+$").to_numpy(zero_copy_only=False)
    before = starts_of(is_content | ~is_word[text.tokens[origin:stop]])
    firsts = text.starts[segments] - origin
    return is_content[firsts + places], before[firsts + places] - before[firsts]


def join_for_terms(forward: np.ndarray, backward: np.ndarray, texts: tuple[Text, Text]) -> np.ndarray:
    """Grow-diag-final-and among content words, so that one compound gets both nouns of "quality of life".

    Rows have a fourth column of certainties. A stray link would cut a term short or lose it, so a doubtful link, or one
    of a function word, stays only if both directions have it.
    """
    both = np.concatenate([forward, backward])
    if not len(both):
        return both[:, :3]
    examples, numbers = group(_codes(both))
    kept = np.bincount(numbers) == 2
    (is_content, places), (is_other_content, other_places) = (
        _past_function_words(text, both[:, 0], both[:, 1 + side]) for side, text in enumerate(texts)
    )
    trusted = np.flatnonzero(is_content & is_other_content & (kept[numbers] | (both[:, 3] >= LEAST_CERTAINTY)))
    squeezed = np.stack([both[trusted, 0], places[trusted], other_places[trusted]], axis=1)
    kept[numbers[trusted[_grown(squeezed, int(trusted.searchsorted(len(forward))))]]] = True
    return both[examples[kept], :3]
