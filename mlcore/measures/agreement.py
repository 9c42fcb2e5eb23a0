"""Agreement between people on nominal answers. A coefficient that is undefined is None."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import combinations

Table = Counter[tuple[str, str]]
"""How often the first person gave one answer and the second another."""
Unit = Mapping[str, str]
"""The answers on one item, by person. Whoever did not answer is absent."""


def cohen_kappa(table: Mapping[tuple[str, str], int]) -> float | None:
    """(observed - expected) / (1 - expected), where chance follows each person's own shares of the answers.

    Undefined without items, and when both always gave one and the same answer.

    >>> cohen_kappa({("y", "y"): 20, ("y", "n"): 5, ("n", "y"): 10, ("n", "n"): 15})
    0.4
    """
    firsts, seconds = Counter[str](), Counter[str]()
    for (first, second), count in table.items():
        firsts[first] += count
        seconds[second] += count
    total = firsts.total()
    observed = total * sum(count for (first, second), count in table.items() if first == second)
    expected = sum(count * seconds[answer] for answer, count in firsts.items())
    return (observed - expected) / (total**2 - expected) if total**2 > expected else None


def krippendorff_alpha(units: Iterable[Collection[str]]) -> float | None:
    """1 - observed disagreement / expected disagreement, for any number of answers on each item.

    An item with one answer tells nothing. Undefined unless the others hold two different answers.
    """
    totals, disagreement = Counter[str](), 0.0
    for answers, times in Counter(tuple(sorted(unit)) for unit in units if len(unit) > 1).items():
        counts = Counter(answers)
        disagreement += times * _unlike_pairs(counts) / (len(answers) - 1)
        totals.update({answer: times * count for answer, count in counts.items()})
    return 1 - (totals.total() - 1) * disagreement / _unlike_pairs(totals) if len(totals) > 1 else None


def _unlike_pairs(counts: Counter[str]) -> int:
    return counts.total() ** 2 - sum(count**2 for count in counts.values())


def _patterns(units: Iterable[Unit]) -> Counter[tuple[tuple[str, str], ...]]:
    """Most items repeat a few patterns of who said what."""
    return Counter(tuple(sorted(unit.items())) for unit in units)


def pair_tables(units: Iterable[Unit]) -> dict[tuple[str, str], Table]:
    """For each two people who share an item, in the order of their names."""
    tables: dict[tuple[str, str], Table] = defaultdict(Counter)
    for pattern, times in _patterns(units).items():
        for (first, first_answer), (second, second_answer) in combinations(pattern, 2):
            tables[first, second][first_answer, second_answer] += times
    return dict(sorted(tables.items()))


def group_tables(units: Iterable[Unit], *, outsiders: Collection[str] = ()) -> dict[str, Table]:
    """Each person against the answer that most of the others gave; an item on which they tie is left out.

    With their own answer in the vote, everyone would seem to agree with the group. `outsiders` never vote.
    """
    tables: dict[str, Table] = defaultdict(Counter)
    for pattern, times in _patterns(units).items():
        votes = Counter(answer for person, answer in pattern if person not in outsiders)
        for person, answer in pattern:
            if (usual := plurality(votes if person in outsiders else votes - Counter([answer]))) is not None:
                tables[person][answer, usual] += times
    return dict(sorted(tables.items()))


def plurality(votes: Counter[str]) -> str | None:
    """The answer given most often, unless it shares first place."""
    leaders = votes.most_common(2)
    return leaders[0][0] if len(leaders) == 1 or (leaders and leaders[0][1] > leaders[1][1]) else None
