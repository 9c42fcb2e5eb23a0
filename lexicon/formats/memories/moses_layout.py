"""Work out from a phrase table's first rows which generation of Moses wrote it, and with which options."""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

from lexicon.formats.files import InputFile
from lexicon.formats.records import NoRowsError

LABEL = r"\[[^ \[\]]+\]"
PHRASE_PENALTY = 2.718
SAMPLE_ROWS = 400
Numbers = tuple[list[float], list[float]]
"""A row's scores, and its counts: target, source, then perhaps joint."""


@dataclass(frozen=True)
class TableLayout:
    scores_field: int
    counts_field: int
    score_count: int
    forward: int
    backward: int | None
    logarithms: bool
    hierarchical: bool
    factored: tuple[bool, bool]


def find_table_layout(file: InputFile, lines: list[str]) -> TableLayout:
    lines = [line for line in lines if line.count("|||") > 1]
    rows = [[field.strip() for field in line.split("|||")] for line in lines[:: max(1, len(lines) // SAMPLE_ROWS)]]
    if not rows:
        raise NoRowsError(
            f"{file.where(1)}: this is not a phrase table, whose rows read “source ||| target ||| scores”. "
            "Give the text table that Moses wrote, or import the file as a corpus."
        )
    if _most(rows, lambda row: len(row) > 3 and bool(re.fullmatch(LABEL, row[0])) and not _numbers(row[2])):
        raise NoRowsError(
            f"{file.where(1)}: this is a cdec or Joshua grammar, whose rows start with a label such as [X], and not "
            "a Moses phrase table. Give a table with rows of “source ||| target ||| scores”."
        )
    # For a while two fields of links such as `(0) (1,2)` stood before the scores.
    scores_field = 4 if _most(rows, lambda row: len(row) > 4 and row[2].startswith("(")) else 2
    counts_field = 5 if scores_field == 4 else 4
    numbers = [(_numbers(_field(row, scores_field)), _numbers(_field(row, counts_field))) for row in rows]
    score_count = Counter(len(scores) for scores, _ in numbers if scores).most_common(1)
    size = score_count[0][0] if score_count else 4
    numbers = [row for row in numbers if len(row[0]) == size]
    leading = [score for scores, _ in numbers for score in scores[:3:2] if score != PHRASE_PENALTY]
    logarithms = bool(leading) and max(leading) <= 0 and 2 * sum(score < 0 for score in leading) > len(leading) / 5
    if logarithms:
        numbers = [([math.exp(min(score, 1)) for score in scores], counts) for scores, counts in numbers]
    forward, backward = _probability_columns(numbers, size)
    hierarchical = _most(rows, lambda row: all(re.search(rf"(?:^| ){LABEL}$", side) for side in row[:2]))
    factored = (_most(rows, lambda row: _is_factored(row[0])), _most(rows, lambda row: _is_factored(row[1])))
    return TableLayout(scores_field, counts_field, size, forward, backward, logarithms, hierarchical, factored)


def _probability_columns(rows: list[Numbers], size: int) -> tuple[int, int | None]:
    """Where p(target | source) and p(source | target) stand. Counts overrule the usual order, if they clearly can."""
    usual = (2, 0) if size >= 4 else (0, None)
    rows = [row for row in rows if len(row[1]) >= 2 and row[1][0] != row[1][1]]
    if len(rows) < 3:
        return usual

    def fits(forward: int, backward: int | None) -> float:
        def fit(scores: list[float], counts: list[float]) -> bool:
            joints = [*counts[2:3], *([] if backward is None else [scores[backward] * counts[0]])]
            return bool(joints) and all(
                math.isclose(scores[forward] * counts[1], joint, rel_tol=0.01) for joint in joints
            )

        return sum(fit(*row) for row in rows) / len(rows)

    if fits(*usual) >= 0.5:
        return usual
    columns = range(min(size, 12))
    others: list[tuple[int, int | None]] = [(first, second) for first, second in permutations(columns, 2)]
    return next((pair for pair in others if fits(*pair) >= 0.95), usual)


def _is_factored(phrase: str) -> bool:
    words = [token for token in phrase.split() if not token.startswith("[")]
    return all("|" in token[1:] for token in words) and bool(words)


def _most(rows: list[list[str]], holds: Callable[[list[str]], bool]) -> bool:
    return 2 * sum(map(holds, rows)) > len(rows)


def _field(row: list[str], at: int) -> str:
    return row[at] if at < len(row) else ""


def _numbers(field: str) -> list[float]:
    try:
        return [float(word) for word in field.split()]
    except ValueError:
        return []
