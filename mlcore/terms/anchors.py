"""Where in the target sentence to look for each source word's translation."""

from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz, process

from mlcore.corpus.arrays import group, is_first, look_up, pair_codes, ranges
from mlcore.phrases.hashing import hash_pairs
from mlcore.terms.passages import Passage

COGNATE = 0.7
MAX_RIVALS = 12


class Anchors(NamedTuple):
    rows: np.ndarray
    columns: np.ndarray
    """The links between content words, as source and target tokens."""
    codes: np.ndarray
    """For each source token, a target token under a measure of how sure it is; past the last token if there is none."""


def likeness(sources: list[str], targets: list[str]) -> np.ndarray:
    """From 0 to 1, how alike each two words are spelled."""
    return process.cpdist(sources, targets, scorer=fuzz.ratio, dtype=np.float32) / 100


def _expected_places(left: Passage, right: Passage, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """For each source token, the target token that the links around it point to."""
    pointed = np.full(len(left.tokens), -1)
    pointed[left.starts[:-1][np.diff(left.starts) > 0]] = right.starts[:-1][np.diff(left.starts) > 0]
    pointed[rows] = columns
    known = np.maximum.accumulate(np.where(pointed >= 0, np.arange(len(pointed)), 0))
    return pointed[known] + np.arange(len(pointed)) - known


def _guesses(
    left: Passage, right: Passage, rows: np.ndarray, columns: np.ndarray, known: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each unlinked source word with its likeliest unlinked target word, and whether they are cognates or known."""
    own, other = (
        np.flatnonzero(passage.content & (np.bincount(linked, minlength=len(passage.tokens)) == 0))
        for passage, linked in ((left, rows), (right, columns))
    )
    expected = _expected_places(left, right, rows, columns)
    firsts, lasts = (other.searchsorted(right.starts[left.segments[own] + step]) for step in (0, 1))
    firsts = np.maximum(firsts, np.minimum(other.searchsorted(expected[own]) - MAX_RIVALS // 2, lasts - MAX_RIVALS))
    counts = np.minimum(lasts - firsts, MAX_RIVALS)
    own, other = np.repeat(own, counts), other[ranges(firsts, counts)]
    examples, kinds = group(pair_codes(left.tokens[own], right.tokens[other]))
    words = (
        passage.words.keys.take(passage.tokens[tokens[examples]]).to_pylist()
        for passage, tokens in ((left, own), (right, other))
    )
    alike = likeness(*words)[kinds]
    codes = hash_pairs(left.words.stem_hashes[left.tokens[own]], right.words.stem_hashes[right.tokens[other]])
    sure = (alike >= COGNATE) | (look_up(known, codes) >= 0)
    order = np.lexsort((np.abs(other - expected[own]) / 20 - alike - sure, own))
    best = order[is_first(own[order])]
    return own[best], other[best], sure[best]


def find_anchors(left: Passage, right: Passage, links: np.ndarray, known: np.ndarray) -> Anchors:
    """`links` has rows of two tokens, and `known` the sorted hashes of the pairs of terms that people vouch for."""
    rows, columns = links[left.content[links[:, 0]] & right.content[links[:, 1]]].T
    own, other, sure = _guesses(left, right, rows, columns, known)
    rows, columns = np.append(rows, own[sure]), np.append(columns, other[sure])
    stems, other_stems = left.words.stem_numbers[left.tokens], right.words.stem_numbers[right.tokens]
    _, kinds = group(pair_codes(stems[rows], other_stems[columns]))
    uses = np.bincount(stems)[stems[rows]] + np.bincount(other_stems)[other_stems[columns]]
    codes = np.full(len(stems), len(other_stems), np.int64)
    # A word that is linked nowhere would otherwise have no entry, and could not be searched for.
    # In a segment too long to align, a guess would be any word at all.
    never = ~np.isin(stems[own], stems[rows]) & np.isin(left.segments[own], left.segments[links[:, 0]])
    codes[own[never]] = pair_codes(np.ones(never.sum()), other[never])
    np.maximum.at(codes, rows, pair_codes(2 + 2**20 * np.bincount(kinds)[kinds] / (uses + 1), columns))
    return Anchors(rows, columns, codes)
