import json
import random
from dataclasses import replace

import pytest

from mlcore.errors import InputError
from mlcore.synonyms.evaluation import evaluate
from tests.mlcore.synonyms.made_up import EVIDENCE, judged_sets


@pytest.fixture(scope="module")
def result():
    return json.loads(json.dumps(evaluate(judged_sets(10, {"respelled", "longer"}), EVIDENCE), allow_nan=False))


@pytest.mark.parametrize(("count", "needed"), [(0, "10 more fully judged sets"), (9, "1 more fully judged set[.]")])
def test_too_few_sets_are_told_how_many_more_are_needed(count, needed):
    partly_judged = [replace(judged, labels={1: True, 9: False}) for judged in judged_sets(5, first=100)]
    with pytest.raises(InputError, match=needed):
        evaluate(judged_sets(count) + partly_judged, EVIDENCE)


def test_copies_of_one_concept_count_once():
    with pytest.raises(InputError, match="9 more"):
        evaluate(judged_sets(1) * 10, EVIDENCE)


@pytest.mark.parametrize("features", ["paper", "termloom"])
def test_every_method_is_reported_for_both_feature_sets(result, features):
    rows = {row.pop("method"): row for row in map(dict, result["feature_sets"][features]["rows"])}
    assert (result["sets"], result["members"], result["synonyms"]) == (10, 150, 40)
    assert list(rows) == [
        "Either term is identical",
        "SVM tuned for precision",
        "SVM tuned for F",
        *(f"Expansion (XX) at {required}% precision" for required in (80, 85, 90, 95)),
        "Guided review",
    ]
    assert rows["Either term is identical"] == pytest.approx(
        {"precision": 1 / 3, "recall": 1 / 4, "f": 2 / 7, "asked": 0, "shown": 0, "questions": 0, "pairs_shown": 0}
    )
    assert rows["Guided review"]["recall"] > 0.9
    assert all(row["questions"] == row["pairs_shown"] for method, row in rows.items() if "XX" in method)


@pytest.mark.parametrize("curve", ["precision_recall", "effort"])
def test_curves_run_from_left_to_right_within_the_unit_square(result, curve):
    points = result["feature_sets"]["termloom"][curve]
    assert [x for x, _ in points] == sorted(x for x, _ in points)
    assert all(0 <= value <= 1 for point in points for value in point)
    assert points[-1][curve == "effort"] == 1


def test_random_labels_score_at_chance_because_no_set_is_tested_on_what_it_taught():
    generator = random.Random(0)
    sets = [
        replace(judged, labels={at: generator.random() < 0.3 for at in judged.labels}) for judged in judged_sets(12)
    ]
    result = evaluate(sets, EVIDENCE)
    assert result["feature_sets"]["termloom"]["average_precision"] < result["synonyms"] / result["members"] + 0.1
