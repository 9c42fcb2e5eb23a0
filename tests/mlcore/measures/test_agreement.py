import random
from collections import Counter
from itertools import permutations

import pytest
from sklearn.metrics import cohen_kappa_score

from mlcore.measures.agreement import cohen_kappa, group_tables, krippendorff_alpha, pair_tables


def table(rows):
    return {(str(i), str(j)): count for i, row in enumerate(rows) for j, count in enumerate(row)}


def test_kappa_matches_artstein_and_poesio_2008():
    assert cohen_kappa(table([[20, 20], [10, 50]])) == pytest.approx(0.348, abs=5e-4)  # their table 1
    assert cohen_kappa(table([[46, 0, 0], [6, 32, 6], [0, 0, 10]])) == pytest.approx(0.8013, abs=5e-5)  # table 4


def test_alpha_matches_krippendorff_2011_with_missing_answers():
    observers = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[value for value in unit if value != "."] for unit in zip(*observers, strict=True)]
    assert krippendorff_alpha(units) == pytest.approx(0.743, abs=5e-4)


def test_figures_are_undefined_without_items_or_without_variety():
    assert cohen_kappa({}) is None
    assert cohen_kappa({("yes", "yes"): 9, ("no", "no"): 0}) is None
    assert cohen_kappa({("yes", "no"): 9}) == 0
    assert krippendorff_alpha([]) is None
    assert krippendorff_alpha([["yes", "yes"], ["no"]]) is None
    assert krippendorff_alpha([["yes", "yes"], ["no", "no", "no"]]) == 1


def alpha_by_definition(units):
    units = [unit for unit in units if len(unit) > 1]
    values = [value for unit in units for value in unit]
    observed = sum(sum(a != b for a, b in permutations(unit, 2)) / (len(unit) - 1) for unit in units) / len(values)
    expected = sum(a != b for a, b in permutations(values, 2)) / (len(values) * (len(values) - 1))
    return 1 - observed / expected


@pytest.mark.parametrize("seed", range(10))
def test_random_answers_agree_with_the_definitions(seed):
    rng = random.Random(seed)
    units = [{person: rng.choice("VVPI") for person in rng.sample("abcd", rng.randint(1, 4))} for _ in range(40)]
    answers = [list(unit.values()) for unit in units]
    assert krippendorff_alpha(answers) == pytest.approx(alpha_by_definition(answers))
    for (first, second), counts in pair_tables(units).items():
        shared = [(unit[first], unit[second]) for unit in units if first in unit and second in unit]
        assert cohen_kappa(counts) == pytest.approx(cohen_kappa_score(*zip(*shared, strict=True)))


def test_the_group_is_most_of_the_others_and_outsiders_have_no_vote():
    units = [{"a": "yes", "b": "yes", "c": "no"}, {"a": "no"}]
    assert group_tables(units) == {"c": Counter({("no", "yes"): 1})}
    assert group_tables(units, outsiders={"c"})["a"] == Counter({("yes", "yes"): 1})
