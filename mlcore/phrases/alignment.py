"""Word alignment: a corpus is divided into chunks, each is linked in both directions, and the two are joined."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from mlcore.corpus.arrays import load, ranges, save, starts_of
from mlcore.corpus.store import Links, Text
from mlcore.phrases.hints import Knowledge, Vocabulary, find_hints

MAX_TOKENS = 200
"""A longer side is not aligned: the cost grows with the product of the two lengths."""
TOKENS_PER_CHUNK = 8_000_000
"""Of both sides together. The sampler's memory grows with the text, so a large corpus is aligned in chunks."""
MIN_TRAINING_SEGMENTS = 20_000
REVERSE = "reverse"


def _alignable(source: Text, target: Text) -> np.ndarray:
    lengths = np.stack([np.diff(source.starts), np.diff(target.starts)])
    return (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_TOKENS)


def plan_chunks(source: Text, target: Text, aligned: np.ndarray, folder: Path) -> None:
    """Divide the segments that have no links into chunks of like size."""
    alignable = _alignable(source, target)
    segments = np.flatnonzero(alignable & ~aligned)
    tokens = starts_of((np.diff(source.starts) + np.diff(target.starts))[segments])
    chunks = -(-int(tokens[-1]) // TOKENS_PER_CHUNK)
    # A few new segments align badly on their own, so segments that came with links join the training.
    company = np.flatnonzero(alignable & aligned)
    wanted = min(len(company), max(0, MIN_TRAINING_SEGMENTS - len(segments)))
    save(
        folder,
        segments=segments,
        chunk_starts=tokens.searchsorted(np.arange(chunks + 1) * tokens[-1] // max(chunks, 1)),
        company=company[np.arange(wanted) * len(company) // max(wanted, 1)],
        too_long=np.flatnonzero(~aligned & (np.maximum(np.diff(source.starts), np.diff(target.starts)) > MAX_TOKENS)),
    )


def chunk_segments(plan: Path, chunk: int) -> np.ndarray:
    return load(plan, "segments")[slice(*load(plan, "chunk_starts")[chunk : chunk + 2])]


def align(
    given: Text,
    linked: Text,
    segments: np.ndarray,
    company: np.ndarray,
    folder: Path,
    report: Callable[[float], None],
    knowledge: Knowledge | None = None,
) -> None:
    """For each token of `linked`, store the place of its word in `given`, counted from 1; 0 for none.

    The links of the other direction go into the subfolder `REVERSE`.
    """
    from mlcore.phrases import sampler  # only a worker that aligns pays for importing numba

    first, second = (Vocabulary(text, np.concatenate([segments, company])) for text in (given, linked))
    found = sampler.sample_links(
        *(sampler.Sentences(side.tokens, side.starts, side.kinds) for side in (first, second)),
        sampler.Hints(*find_hints(first, second, knowledge or Knowledge())),
        report,
    )
    (folder / REVERSE).mkdir()
    for side, places, path in zip((second, first), found, (folder, folder / REVERSE), strict=True):
        starts = side.starts[: len(segments) + 1]
        save(path, segments=segments, starts=starts, places=places[: starts[-1]])


def _directed_links(folders: list[Path], first: int, last: int) -> np.ndarray:
    """Rows of (segment, place in the given side, place in the linked side) for a range of segments."""
    rows = [np.empty((0, 3), np.int64)]
    for folder in folders:
        segments = load(folder, "segments")
        low, high = segments.searchsorted([first, last])
        starts = load(folder, "starts")[low : high + 1]
        given = load(folder, "places")[starts[0] : starts[-1]].astype(np.int64) - 1
        lengths = np.diff(starts)
        links = np.stack([np.repeat(segments[low:high], lengths), given, ranges(lengths * 0, lengths)], axis=1)
        rows.append(links[given >= 0])
    return np.concatenate(rows)


def grow_diag_final_and(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """Moses' usual symmetrisation, for all segments at once. Rows are (segment, source place, target place)."""
    width = MAX_TOKENS + 2  # a margin keeps a link's neighbours within its segment
    both = np.concatenate([forward, backward])
    if not len(both):
        return both
    first = both[:, 0].min()
    codes, seen_at, votes = np.unique(
        ((both[:, 0] - first) * width + both[:, 1]) * width + both[:, 2], return_index=True, return_counts=True
    )
    links, chosen = both[seen_at], votes == 2
    rows, columns = codes // width, (links[:, 0] - first) * width + links[:, 2]
    row_taken, column_taken = np.zeros(rows.max() + 1, bool), np.zeros(columns.max() + 1, bool)

    def take(candidates: np.ndarray) -> None:
        chosen[candidates] = row_taken[rows[candidates]] = column_taken[columns[candidates]] = True

    take(np.flatnonzero(chosen))
    waiting, growing = np.flatnonzero(~chosen), True
    while growing:
        growing = False
        for step in (1, -1, width, -width, width + 1, -width - 1, width - 1, -width + 1):
            waiting = waiting[~(row_taken[rows[waiting]] & column_taken[columns[waiting]])]
            neighbours = np.minimum(codes.searchsorted(codes[waiting] + step), len(codes) - 1)
            adjacent = waiting[(codes[neighbours] == codes[waiting] + step) & chosen[neighbours]]
            take(adjacent)
            growing |= len(adjacent) > 0
    for direction in (seen_at < len(forward), seen_at >= len(forward)):
        free = np.flatnonzero(direction & ~row_taken[rows] & ~column_taken[columns])
        free = free[np.unique(rows[free], return_index=True)[1]]
        take(free[np.unique(columns[free], return_index=True)[1]])
    return links[chosen]


def links_of(first: int, last: int, given: Links, forward: list[Path], backward: list[Path]) -> np.ndarray:
    """Rows of (segment, source place, target place), in segment order: the user's links and the aligner's."""
    starts = given.starts[first : last + 1]
    own = np.column_stack([np.repeat(np.arange(first, last), np.diff(starts)), given.links[starts[0] : starts[-1]]])
    found = grow_diag_final_and(
        _directed_links(forward, first, last), _directed_links(backward, first, last)[:, [0, 2, 1]]
    )
    links = np.concatenate([own, found])
    return links[np.argsort(links[:, 0], kind="stable")]
