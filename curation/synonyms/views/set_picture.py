"""Geometry for sets/picture.html: a set as a two-sided graph."""

import math
import unicodedata
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from curation.synonyms.overview import MemberRow

EDGES_DRAWN = 24
ROW_HEIGHT = 24
LABEL_WIDTH = 20


def _label(text: str) -> str:
    """Cut to fit its column, in which a CJK character takes two places."""
    widths = accumulate(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
    fitting = sum(width <= LABEL_WIDTH for width in widths)
    return text if fitting == len(text) else text[: fitting - 1] + "…"


def two_sided_graph(rows: Sequence[MemberRow]) -> dict[str, Any]:
    """The first rows as edges. Terms stand in order of first use, which keeps the concept's own together on top."""
    drawn = rows[:EDGES_DRAWN]
    sources = list(dict.fromkeys(row.item.source.text for row in drawn))
    targets = list(dict.fromkeys(row.item.target.text for row in drawn))

    def height_of(place: int) -> int:
        return ROW_HEIGHT * place + ROW_HEIGHT // 2

    return {
        "height": ROW_HEIGHT * max(len(sources), len(targets)),
        "sources": [(_label(text), height_of(place)) for place, text in enumerate(sources)],
        "targets": [(_label(text), height_of(place)) for place, text in enumerate(targets)],
        "edges": [
            {
                "row": row,
                "left": height_of(sources.index(row.item.source.text)),
                "right": height_of(targets.index(row.item.target.text)),
                "width": round(1 + math.log10(row.item.frequency or 1), 1),
            }
            for row in reversed(drawn)
        ],
    }
