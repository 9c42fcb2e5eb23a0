"""Sightings: the uses of a source term, each with the words that translate it there."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from mlcore.corpus.concordance import Concordance, Line
from mlcore.languages.forms import Citation
from mlcore.records import Span
from mlcore.terms.entries import Form, Translation

SIGHTING = np.dtype(
    [("segment", "u4"), ("spans", "u2", (2, 2)), ("spellings", "u4", 2), ("choice", "i1"), ("weight", "f4")]
)
"""`spans` and `spellings` are those of the source and of the target. `choice` is the place of the translation among
the term's, or -1."""
MAX_TRANSLATIONS = 8

Weights = Counter[str]
"""Spellings, with the weight of their sightings."""


def apportioned(weights: Sequence[float], total: int) -> list[int]:
    """Whole numbers in proportion to the weights, which add up to `total`."""
    scale = total / (sum(weights) or 1)
    counts = [int(weight * scale + 1e-6) for weight in weights]
    by_remainder = sorted(range(len(weights)), key=lambda n: counts[n] - weights[n] * scale)
    for n in by_remainder[: total - sum(counts)]:
        counts[n] += 1
    return counts


def forms_of(spellings: Weights, total: int) -> list[Form]:
    """The commonest first."""
    texts, weights = zip(*spellings.most_common(), strict=True)
    return [Form(text, max(1, count)) for text, count in zip(texts, apportioned(weights, total), strict=True)]


def translations_of(named: Sequence[tuple[Citation, Weights]], sighted: float, uses: int) -> list[Translation]:
    """`named` has each translation's dictionary form and spellings. `sighted` is the weight of all the sightings,
    which stand for `uses`; a table without counts has none."""
    weights = [float(spellings.total()) for _, spellings in named]
    counts = apportioned([*weights, max(0, sighted - sum(weights))], uses)
    return [
        Translation(text, count, count / uses if uses else weight / sighted, forms_of(spellings, count), not sure)
        for ((text, sure), spellings), weight, count in zip(named, weights, counts, strict=False)
    ]


def lines_of(corpus: Concordance, rows: np.ndarray, limit: int) -> list[Line]:
    """A line for each of the first segments, with all its sightings marked."""
    lines = []
    for segment in list(dict.fromkeys(rows["segment"].tolist()))[: max(limit, 0)]:
        here = rows[rows["segment"] == segment]
        sources, targets = _apart(here["spans"][:, 0]), _apart(here["spans"][here["choice"] >= 0, 1])
        lines.append(corpus.line(segment)._replace(source_spans=sources, target_spans=targets))
    return lines


def _apart(spans: np.ndarray) -> list[Span]:
    """In order, with those that overlap joined."""
    apart: list[Span] = []
    for start, end in sorted(spans.tolist()):
        if apart and start < apart[-1][1]:
            apart[-1] = (apart[-1][0], max(end, apart[-1][1]))
        else:
            apart.append((start, end))
    return apart


def is_sure(first: np.ndarray, second: np.ndarray, sighted: np.ndarray, copied: np.ndarray) -> np.ndarray:
    """Whether each term's first translation can be accepted unread, from the sightings of its first two. `copied`
    says that the first is the very word of the source, which no slip of the links would give."""
    return (first >= np.where(copied, 1, 3)) & (first >= 0.7 * sighted) & (second <= first / 5)
