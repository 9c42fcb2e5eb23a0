from math import log

import numpy as np
import pytest

from mlcore.languages import get_language
from mlcore.synonyms.features import SetFeatures
from mlcore.synonyms.paper import PAPER_FEATURES, PaperFeatures
from mlcore.synonyms.sets import Evidence
from tests.mlcore.build.samples import build_from, counted
from tests.mlcore.synonyms.made_up import set_of

JAPANESE = Evidence(get_language("ja"), get_language("en"))


def paper_features(candidates, evidence=JAPANESE, level="text", anchor=0):
    rows = PaperFeatures(candidates, evidence, level).matrix(np.array([anchor]), PAPER_FEATURES)
    return dict(zip(PAPER_FEATURES, rows.T.tolist(), strict=True))


def test_the_paper_has_sixteen_features():
    assert {name.split("_")[0] for name in PAPER_FEATURES} == {f"f{number}" for number in range(1, 17)}


def test_the_papers_features_of_spelling():
    found = paper_features(
        set_of("サーバー / file name", "サーバ / file names", "サーバー / file-name", "色 / file name")
    )
    expected = {
        "f4": [3, 4, 1],
        "f5": [2, 2, 2],
        "f7": [0, 1, 0],
        "f8": [0, 0, 1],
        "f9_source": [3 / 4, 1, 0],
        "f9_target": [9 / 10, 8 / 9, 1],
        "f10_source": [3 / 5, 1, 0],
        "f10_target": [9 / 11, 8 / 10, 1],
        "f11_target": [1 / 2, 1, 1],
        "f12": [1, 1, 0],
        "f13": [1, 1, 1],
        "f14": [0, 1, 1],
        "f15": [0, 0, 0],
    }
    for name, values in expected.items():
        assert found[name][1:] == pytest.approx(values), name


def test_the_papers_features_from_the_table_and_the_dictionary(tmp_path):
    counts = {("dossier", "folder"): 9, ("dossier", "case"): 3, ("casse", "case"): 5, ("casse", "damage"): 2}
    build = build_from(tmp_path, counted(counts), dictionary=[("casse", "folder")], min_frequency=1)
    given = set_of(*map(" / ".join, counts)), Evidence(build.source, build.target, build), "graph+corpus+dictionary"
    found = paper_features(*given)
    assert found["f1"] == pytest.approx([log(count) for count in counts.values()])
    assert found["f2"] == pytest.approx([0, log(2), 0, 0])
    assert found["f3"] == pytest.approx([0, log(2), 0, log(2)])
    assert found["f6"] == [1, 1, 2, 3]
    assert found["f15"] == [0, 0, 1, 1]
    assert found["f16"] == [1, 1, 1, 0]
    assert paper_features(*given, anchor=3)["f6"] == [3, 2, 1, 1]


@pytest.mark.parametrize(
    ("seed", "member", "expected"),
    [("garbage collection", "gc", 1), ("bool", "boolean", 1), ("source code", "source", 0), ("directory", "tree", 0)],
)
def test_an_abbreviation_is_told_from_a_part(seed, member, expected):
    features = SetFeatures(set_of(f"語 / {seed}", f"語 / {member}"), JAPANESE, "text")
    assert features.matrix(np.array([0]), ["target_abbreviation"])[1, 0] == expected
