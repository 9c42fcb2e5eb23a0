"""Word alignment: a corpus is divided into chunks, each is linked in both directions, and the two are joined."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from mlcore.corpus.arrays import load, ranges, save, starts_of
from mlcore.corpus.store import Links, Text
from mlcore.phrases.hints import Hinter, Knowledge
from mlcore.phrases.pieces import MAX_TOKENS, Pieces
from mlcore.phrases.symmetry import grow_diag_final_and, join_for_terms
from mlcore.phrases.vocabulary import Vocabulary

TOKENS_PER_CHUNK = 8_000_000
"""Of both sides together. The sampler's memory grows with the text, so a large corpus is aligned in chunks."""
MIN_TRAINING_SEGMENTS = 20_000
REVERSE = "reverse"


def _alignable(source: Text, target: Text) -> np.ndarray:
    lengths = np.stack([np.diff(source.starts), np.diff(target.starts)])
    return (lengths.min(axis=0) > 0) & (lengths.max(axis=0) <= MAX_TOKENS)


def plan_chunks(pieces: Pieces, aligned: np.ndarray, folder: Path) -> None:
    """Divide the pieces that have no links into chunks of like size. From here on, a piece counts as a segment."""
    (source, target), aligned = pieces.texts, aligned[pieces.segments]
    too_long = ~aligned & (np.maximum(np.diff(source.starts), np.diff(target.starts)) > MAX_TOKENS)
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
        too_long=np.unique(pieces.segments[too_long]),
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
    from mlcore.phrases.sampler import sample_links  # only a worker that aligns pays for importing numba

    first, second = (Vocabulary(text, np.concatenate([segments, company])) for text in (given, linked))
    found = sample_links(first, second, Hinter(first, second, knowledge or Knowledge()), report)
    (folder / REVERSE).mkdir()
    for side, (places, certainties), path in zip((second, first), found, (folder, folder / REVERSE), strict=True):
        starts = side.starts[: len(segments) + 1]
        save(path, segments=segments, starts=starts, places=places[: starts[-1]], certainties=certainties[: starts[-1]])


def _directed_links(folders: list[Path], first: int, last: int) -> np.ndarray:
    """Rows of (segment, place in the given side, place in the linked side, certainty) for a range of segments."""
    rows = [np.empty((0, 4), np.int64)]
    for folder in folders:
        segments = load(folder, "segments")
        low, high = segments.searchsorted([first, last])
        starts = load(folder, "starts")[low : high + 1]
        given = load(folder, "places")[starts[0] : starts[-1]].astype(np.int64) - 1
        lengths = np.diff(starts)
        certainties = load(folder, "certainties")[starts[0] : starts[-1]]
        links = np.stack([np.repeat(segments[low:high], lengths), given, ranges(lengths * 0, lengths), certainties], 1)
        rows.append(links[given >= 0])
    return np.concatenate(rows)


def links_of(
    first: int,
    last: int,
    given: Links,
    forward: list[Path],
    backward: list[Path],
    pieces: Pieces,
    *,
    for_terms: bool,
) -> np.ndarray:
    """Rows of (segment, source place, target place), in segment order: the user's links and the aligner's."""
    starts = given.starts[first : last + 1]
    own = np.column_stack([np.repeat(np.arange(first, last), np.diff(starts)), given.links[starts[0] : starts[-1]]])
    first, last = pieces.segments.searchsorted([first, last]).tolist()
    there, back = _directed_links(forward, first, last), _directed_links(backward, first, last)[:, [0, 2, 1, 3]]
    found = join_for_terms(there, back, pieces.texts) if for_terms else grow_diag_final_and(there[:, :3], back[:, :3])
    links = np.concatenate([own, pieces.in_segments(found)])
    return links[np.argsort(links[:, 0], kind="stable")]
