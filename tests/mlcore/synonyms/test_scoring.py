import gc
import json
import random
import weakref

import numpy as np
import pytest

from mlcore.errors import InputError
from mlcore.languages import get_language
from mlcore.records import Candidate
from mlcore.synonyms import scoring
from mlcore.synonyms.features import FEATURES
from mlcore.synonyms.levels import level_of
from mlcore.synonyms.model import Model, starter_model
from mlcore.synonyms.promise import PROMISING, best_chance
from mlcore.synonyms.review import Review, transcribe
from mlcore.synonyms.scoring import MOST_MEMBERS, SetScores, score_set
from mlcore.synonyms.sets import CandidateSet, Evidence
from mlcore.synonyms.terms import term_facts
from tests.mlcore.build.samples import build_from, counted
from tests.mlcore.synonyms.made_up import EVIDENCE, judged_set, scored, set_of

COUNTS = {
    ("dossier", "folder"): 30, ("dossiers", "folders"): 9, ("répertoire", "folder"): 20, ("dossier", "case"): 2,
    ("casse", "case"): 40,
}  # fmt: skip
FOLDERS = set_of(*map(" / ".join, COUNTS))
TABLE = [(*pair, count / 50, count / 50, count) for pair, count in COUNTS.items()]
DICTIONARY = [("dossier", "folder"), ("répertoire", "folder")]


def test_the_starter_has_the_present_features_at_every_level_and_claims_no_measured_precision():
    assert {level: ranker.svm.features for level, ranker in starter_model().rankers.items()} == FEATURES
    assert not starter_model().precision_measured


@pytest.mark.parametrize(
    ("source", "seed", "variant", "stranger"),
    [
        ("ja", "サーバー名", "サーバ名", "色"),
        ("fr", "nom de serveur", "noms de serveur", "couleur"),
        ("ru", "имя сервера", "имена сервера", "цвет"),
    ],
)
def test_the_starter_tells_a_variant_from_a_stranger_by_the_text_alone(source, seed, variant, stranger):
    scores = scored(f"{seed} / server name", f"{variant} / server names", f"{stranger} / colour", source=source)
    assert scores.probability[0] == 1
    assert scores.probability[1] > 0.5 > 0.05 > scores.probability[2]


@pytest.mark.parametrize(
    ("level", "corpora", "options"),
    [
        ("graph", [], {"tables": [TABLE]}),
        ("graph", [], {"tables": [[(*row[:4], None) for row in TABLE]]}),
        ("graph+dictionary", [], {"tables": [TABLE], "dictionary": DICTIONARY}),
        ("graph+corpus", [counted(COUNTS)], {}),
        ("graph+corpus+dictionary", [counted(COUNTS)], {"dictionary": DICTIONARY}),
    ],
)
def test_whatever_a_build_holds_is_used(tmp_path, level, corpora, options):
    build = build_from(tmp_path, *corpora, **options)
    evidence = Evidence(build.source, build.target, build)
    assert level_of(FOLDERS, evidence) == level
    probability = score_set(starter_model(), FOLDERS, evidence).probability
    assert min(probability[1:3]) > max(probability[3:])
    assert level_of(set_of("pomme / apple", "pommes / apples"), evidence) == "text"


@pytest.mark.parametrize(
    ("left_out", "promising"), [([], True), ([("répertoire", "folder"), ("dossier", "case")], False)]
)
def test_a_set_is_promising_only_for_a_synonym_that_is_no_inflection(tmp_path, left_out, promising):
    counts = {pair: count for pair, count in COUNTS.items() if pair not in left_out}
    build = build_from(tmp_path, counted(counts))
    chance = best_chance(starter_model(), set_of(*map(" / ".join, counts)), Evidence(build.source, build.target, build))
    assert (chance >= PROMISING) == promising


def test_look_ups_are_remembered_with_a_build_and_let_it_close(tmp_path):
    build = build_from(tmp_path, counted(COUNTS))
    score_set(starter_model(), FOLDERS, Evidence(build.source, build.target, build))
    assert term_facts(Evidence(build.source, build.target, build))[0].usage.cache_info().currsize >= 4
    still_open = weakref.ref(build)
    del build
    gc.collect()
    assert still_open() is None


@pytest.mark.parametrize("seed", range(4))
def test_scores_depend_neither_on_the_members_order_nor_on_the_direction(seed):
    members = judged_set(seed).candidates.members
    expected = score_set(starter_model(), CandidateSet(members, 0), EVIDENCE).log_odds
    order = random.Random(seed).sample(range(len(members)), len(members))
    turned = CandidateSet([Candidate(members[at].target, members[at].source) for at in order], order.index(0))
    found = score_set(starter_model(), turned, Evidence(EVIDENCE.target, EVIDENCE.source)).log_odds
    assert found == pytest.approx(expected[order], abs=0.01)


def test_scoring_in_blocks_changes_nothing(monkeypatch):
    candidates = CandidateSet(judged_set(0).candidates.members, 5)
    whole = score_set(starter_model(), candidates, EVIDENCE)
    monkeypatch.setattr(scoring, "PAIRS_AT_ONCE", 50)
    blocks = score_set(starter_model(), candidates, EVIDENCE)
    assert blocks.log_odds == pytest.approx(whole.log_odds, abs=1e-4)
    assert np.abs(blocks.pairs - whole.pairs).max() <= 1


@pytest.mark.parametrize("procedure", ["guided", "paper"])
def test_a_large_set_compares_only_its_likeliest_members_and_is_reviewed_alike(monkeypatch, procedure):
    judged = judged_set(0, strangers=60)
    candidates, labels = CandidateSet(judged.candidates.members[::-1], 67), [*judged.labels.values()][::-1]
    whole = score_set(starter_model(), candidates, EVIDENCE)
    monkeypatch.setattr(scoring, "SHORTLIST", 10)
    short = SetScores.from_bytes(score_set(starter_model(), candidates, EVIDENCE).to_bytes())
    assert short.pairs.shape == (10, 10)
    assert short.log_odds == pytest.approx(whole.log_odds, abs=1e-4)
    found, expected = (transcribe(each, labels.__getitem__, procedure=procedure).accepted for each in (short, whole))
    assert found == expected >= {65, 66}
    outsider = min(set(range(67)) - set(short.compared))
    review = Review(short, {outsider: True}, procedure=procedure, precision=0.8)
    assert review.neighbours(outsider) == [outsider]
    assert set(review.inferred().values()) == {67}


@pytest.mark.parametrize("source", ["ja", "fr", "zh", "th", "ar"])
def test_any_text_gets_a_probability(source):
    generator = random.Random(source)
    pieces = [
        "-",
        "'",
        " ",
        "of",
        "de",
        "ー",
        "・",
        "語",
        "%s",
        "😀",
        "é",
        "9",
        "ß",
        "files",
        "{x}",
        "\u200d",
        "a b " * 9,
    ]
    evidence = Evidence(get_language(source), get_language("en"))
    for size in 1, 2, 30, 30:
        terms = ["".join(generator.choices(pieces, k=generator.randint(1, 3))) for _ in range(2 * size)]
        scores = score_set(starter_model(), CandidateSet(list(map(Candidate, terms[::2], terms[1::2])), 0), evidence)
        probability = Review(scores, {}).probability
        assert ((probability >= 0) & (probability <= 1)).all()


def test_a_set_too_large_to_review_is_refused():
    with pytest.raises(InputError, match="too large"):
        score_set(starter_model(), CandidateSet([Candidate("a", "b")] * (MOST_MEMBERS + 1), 0), EVIDENCE)


def test_stored_scores_give_the_same_review():
    scores = score_set(starter_model(), judged_set(0).candidates, EVIDENCE)
    first, second = (Review(each, {3: True, 4: False}) for each in (scores, SetScores.from_bytes(scores.to_bytes())))
    assert first.probability.tolist() == second.probability.tolist()
    assert (first.next_question(), first.inferred()) == (second.next_question(), second.inferred())


@pytest.mark.parametrize("damage", [lambda data: data[:5], lambda data: data[:-5], lambda data: b"\xff" + data[1:]])
def test_damaged_or_outdated_scores_are_refused(damage):
    with pytest.raises(ValueError, match="These scores"):
        SetScores.from_bytes(damage(scored("a / b", "c / d").to_bytes()))


def test_a_model_from_before_a_feature_was_added_still_scores():
    numbers = starter_model().to_json()
    svm = numbers["rankers"]["text"]["svm"]
    kept = [at for at, name in enumerate(svm["features"]) if "noun" not in name]
    svm |= {part: np.array(svm[part])[kept].tolist() for part in ("features", "mean", "scale", "linear")}
    svm["quadratic"] = np.array(svm["quadratic"])[np.ix_(kept, kept)].tolist()
    probability = score_set(Model.from_json(numbers), judged_set(0).candidates, EVIDENCE).probability
    assert probability[1] > 0.5 > probability[-1]


def test_a_model_survives_json():
    numbers = starter_model().to_json()
    assert Model.from_json(json.loads(json.dumps(numbers))).to_json() == numbers


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda model: model.update(format=0), "another version"),
        (lambda model: model["rankers"].pop("text"), "damaged"),
        (lambda model: model["rankers"]["text"]["svm"]["linear"].pop(), "damaged"),
        (lambda model: model["rankers"]["text"]["svm"].update(bias=float("nan")), "damaged"),
        (lambda model: model["rankers"]["text"]["svm"]["features"].append("colour"), "lacks"),
    ],
)
def test_a_damaged_or_outdated_model_is_refused(damage, message):
    numbers = starter_model().to_json()
    damage(numbers)
    with pytest.raises(InputError, match=message):
        Model.from_json(numbers)
