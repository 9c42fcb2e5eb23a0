"""Finds the phrase pairs that are consistent with the word links, in Moses' sense."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from mlcore.corpus.arrays import group, starts_of
from mlcore.corpus.store import Text
from mlcore.languages import shape
from mlcore.phrases.buckets import save_buckets
from mlcore.phrases.hashing import MIXER, RunHasher, key_hasher

MAX_PHRASE_TOKENS = 7
"""As in Moses."""
MAX_TERM_TOKENS = 14
"""A phrase with the shape of a term may be this long, as the names of laws and institutions are."""
MAX_UNLINKED = 2
"""Of the content words on either side of a term pair."""
INSTANCE = np.dtype(
    [
        ("own", "u8"), ("other", "u8"), ("segment", "u4"), ("spelling", "u4"),
        ("place", "u2"), ("other_place", "u2"), ("length", "u1"), ("other_length", "u1"),
    ]
)  # fmt: skip
"""One occurrence of a phrase pair, as one side sees it. `spelling` is a hash of the own phrase as written."""


class Stretch:
    """One side of a range of segments, with token positions counted from the range's start."""

    def __init__(self, text: Text, first: int, last: int, term_shaped: bool) -> None:
        self.text, self.first, self.last = text, first, last
        self.term_shaped = term_shaped
        self.window = slice(text.starts[first], text.starts[last])
        self.starts = text.starts[first : last + 1] - text.starts[first]
        self.segments = np.repeat(np.arange(last - first), np.diff(self.starts))
        self.roles = text.roles[self.window] if term_shaped else np.full(len(self.segments), shape.ANYWHERE, np.uint8)

    def key_hashes(self, begins: np.ndarray, ends: np.ndarray) -> np.ndarray:
        tokens = self.text.tokens[self.window]
        examples, numbers = group(tokens)
        words = self.text.words.to_arrow().take(tokens[examples])
        return key_hasher(words, numbers, self.text.language.spaced)(begins, ends)

    def spelling_hashes(self, begins: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Among phrases with one key, the first, second and last character of each token tell spellings apart."""
        texts = self.text.texts.to_arrow()[self.first : self.last].to_pylist()
        characters = np.frombuffer(("".join(texts) + "  ").encode("utf-32-le"), np.uint32)
        spans = self.text.spans[self.window] + starts_of([len(text) for text in texts])[self.segments, None]
        start, last = spans[:, 0], np.maximum(spans[:, 1] - 1, spans[:, 0])
        marks = characters[start].astype(np.uint64)
        for position in (np.minimum(start + 1, last), last):
            marks = marks * MIXER + characters[position]
        hasher = RunHasher(marks * MIXER, np.ones(len(marks), np.int64), np.zeros(len(marks), bool))
        return (hasher(begins, ends) >> np.uint64(32)).astype(np.uint32)


def _cores(source: Stretch, target: Stretch, rows: np.ndarray, columns: np.ndarray, most: int) -> Iterator[np.ndarray]:
    """Source phrases with the tightest target span that holds all their links and no others, as rows of
    (source begin, source end, target begin, target end)."""
    size = len(source.roles)
    lowest, highest = np.full(size, len(target.roles)), np.full(size, -1)
    np.minimum.at(lowest, rows, columns)
    np.maximum.at(highest, rows, columns)
    source_links = starts_of(np.bincount(rows, minlength=size))
    target_links = starts_of(np.bincount(columns, minlength=len(target.roles)))
    outsiders = starts_of(target.roles & shape.INSIDE == 0)

    begin = np.flatnonzero(source.roles & shape.FIRST)
    limit, low, high = source.starts[source.segments[begin] + 1], lowest[begin], highest[begin]
    for length in range(1, most + 1):
        last = np.minimum(begin + length, limit) - 1
        low, high = np.minimum(low, lowest[last]), np.maximum(high, highest[last])
        alive = (begin + length <= limit) & (source.roles[last] & shape.INSIDE > 0) & (high - low < most)
        begin, limit, low, high = begin[alive], limit[alive], low[alive], high[alive]
        whole = (high >= 0) & (source.roles[begin + length - 1] & shape.LAST > 0)
        a, b, c, d = begin[whole], begin[whole] + length, low[whole], high[whole] + 1
        closed = source_links[b] - source_links[a] == target_links[d] - target_links[c]
        yield np.stack([a, b, c, d], axis=1)[closed & (outsiders[c] == outsiders[d])]


def _widened(pairs: np.ndarray, target: Stretch, loose: np.ndarray, most: int, leftwards: bool) -> np.ndarray:
    """The pairs, and each with one or more of the unlinked target words beside it."""
    found = [pairs]
    while len(pairs):
        bound = target.starts[target.segments[pairs[:, 2]] + (not leftwards)]
        pairs = pairs[(pairs[:, 2 if leftwards else 3] != bound) & (pairs[:, 3] - pairs[:, 2] < most)]
        pairs = pairs[loose[pairs[:, 2] - 1 if leftwards else pairs[:, 3]]]
        pairs = pairs + np.array([0, 0, -1, 0] if leftwards else [0, 0, 0, 1])
        found.append(pairs)
    return np.concatenate(found)


def phrase_pairs(source: Stretch, target: Stretch, links: np.ndarray, most: int = MAX_PHRASE_TOKENS) -> np.ndarray:
    """Rows of (source begin, source end, target begin, target end), from rows of (segment, place, place)."""
    segments = links[:, 0] - source.first
    rows, columns = source.starts[segments] + links[:, 1], target.starts[segments] + links[:, 2]
    loose = target.roles & shape.INSIDE > 0
    loose[columns] = False
    pairs = _widened(
        np.concatenate(list(_cores(source, target, rows, columns, most))), target, loose, most, leftwards=True
    )
    pairs = _widened(pairs[target.roles[pairs[:, 2]] & shape.FIRST > 0], target, loose, most, leftwards=False)
    return pairs[target.roles[pairs[:, 3] - 1] & shape.LAST > 0]


def term_pairs(source: Stretch, target: Stretch, links: np.ndarray) -> np.ndarray:
    """As `phrase_pairs`, but longer, deaf to links between function words, and with few words left untranslated."""
    sides = source, target
    tokens = [side.starts[links[:, 0] - side.first] + links[:, 1 + n] for n, side in enumerate(sides)]
    has_content = (source.roles[tokens[0]] | target.roles[tokens[1]]) & (shape.FIRST | shape.LAST) > 0
    pairs = phrase_pairs(source, target, links[has_content], MAX_TERM_TOKENS)
    for n, side in enumerate(sides):
        unlinked = side.roles & shape.FIRST > 0
        unlinked[tokens[n]] = False
        before = starts_of(unlinked)
        pairs = pairs[before[pairs[:, 2 * n + 1]] - before[pairs[:, 2 * n]] <= MAX_UNLINKED]
    return pairs


def write_instances(source: Stretch, target: Stretch, links: np.ndarray, folder: Path) -> None:
    pairs = (term_pairs if source.term_shaped else phrase_pairs)(source, target, links)
    segments = source.segments[pairs[:, 0]]
    sides = {}
    for side, stretch, (begins, ends) in (("source", source, pairs.T[:2]), ("target", target, pairs.T[2:])):
        sides[side] = {
            "own": stretch.key_hashes(begins, ends),
            "place": (begins - stretch.starts[segments]).astype(np.uint16),
            "length": (ends - begins).astype(np.uint8),
            "spelling": stretch.spelling_hashes(begins, ends),
        }
    for side, other in (("source", sides["target"]), ("target", sides["source"])):
        save_buckets(
            folder,
            side,
            INSTANCE,
            **sides[side],
            segment=segments + source.first,
            other=other["own"],
            other_place=other["place"],
            other_length=other["length"],
        )
