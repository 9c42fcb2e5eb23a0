import random
from collections import Counter

import pytest

from mlcore.synonyms.model import starter_model
from mlcore.synonyms.review import Review, transcribe
from mlcore.synonyms.scoring import score_set
from tests.mlcore.synonyms.made_up import EVIDENCE, given_scores, judged_set, scored


def questions(scores, answer=lambda member: False, **policy):
    answers, asked = {}, []
    while question := Review(scores, answers, **policy).next_question():
        asked.append(question.members)
        answers |= dict.fromkeys(question.members, answer(question.members[0]))
    return asked


def test_guided_review_asks_the_likeliest_first_and_skips_the_sure_and_the_hopeless():
    scores = given_scores([0.3, 0.001, 0.8, 0.99])
    assert questions(scores) == [(3,), (1,)]
    review = Review(scores, {3: True, 1: False})
    assert list(review.inferred()) == [4]
    assert (review.unasked, review.expected_remaining) == (2, pytest.approx(0.001))


def test_long_shots_are_asked_only_while_a_synonym_is_expected_among_them():
    assert questions(given_scores([0.015] * 10)) == []
    assert len(questions(given_scores([0.015] * 70))) == 4


def test_a_person_may_go_on_past_the_stop():
    assert questions(given_scores([0.001, 0.3, 0.99]), go_on=True) == [(2,), (3,), (1,)]


def test_judging_every_member_asks_each_alone():
    scores = given_scores([0.5, 0.4, 0.001, 0.99], groups=[1, 1, 2, 3])
    assert questions(scores, procedure="all") == [(4,), (1,), (2,), (3,)]


@pytest.mark.parametrize(("precision", "inferred"), [(0.8, [1, 2]), (0.95, [2]), (1, [])])
def test_the_required_precision_decides_what_is_inferred(precision, inferred):
    assert list(Review(given_scores([0.85, 0.99]), {}, precision=precision).inferred()) == inferred


def test_a_question_covers_at_most_eight_variants():
    assert [len(members) for members in questions(given_scores([0.5] * 11, groups=[1] * 11))] == [8, 3]


def test_questions_and_the_pairs_that_they_show_are_counted_apart():
    transcript = transcribe(given_scores([0.5] * 4, groups=[1, 1, 1, 2]), lambda member: False)
    assert (len(transcript.questions), transcript.pairs_shown) == (2, 4)


def test_a_split_group_is_asked_one_by_one_before_anything_else():
    scores = given_scores([0.5, 0.001, 0.9], groups=[1, 1, 2])
    assert questions(scores) == [(3,), (1, 2)]
    assert questions(scores, split=[1]) == [(1,), (2,), (3,)]


def test_inflections_share_a_question_and_derivations_do_not():
    terms = "error handler", "error handlers", "error-handler", "error handling"
    groups = scored("routine / routine", *(f"gestionnaire / {term}" for term in terms)).groups
    assert groups[1] == groups[2] == groups[3] != groups[4]


def test_an_unsure_member_is_neither_asked_nor_inferred():
    review = Review(given_scores([0.5, 0.99]), {}, set_aside=[1, 2], go_on=True)
    assert (review.next_question(), review.inferred(), review.unasked) == (None, {}, 0)


def test_the_papers_procedure_asks_members_with_neighbours_and_unites_those_of_the_confirmed():
    scores = given_scores([0.6, 0.5, 0.1, 0.1, 0.1, 0.9], ties=[(0, 5), (1, 3), (2, 4)])
    assert questions(scores, procedure="paper") == [(1,), (2,)]
    review = Review(scores, {1: True, 2: False}, procedure="paper")
    assert review.neighbours(1) == [1, 3]
    assert (review.yes.nonzero()[0].tolist(), review.no.nonzero()[0].tolist()) == ([0, 1], [2])
    assert review.inferred() == {3: 1, 5: 0}


@pytest.mark.parametrize("procedure", ["guided", "paper", "all"])
def test_a_rejection_beats_an_inference(procedure):
    scores = given_scores([0.99], ties=[(0, 1)])
    assert Review(scores, {}, procedure=procedure).inferred() == {1: 0}
    assert Review(scores, {1: False}, procedure=procedure).inferred() == {}


def test_an_answer_moves_the_members_that_share_its_terms():
    scores = scored("dossier / folder", "répertoire / folder", "répertoire / directory", "dossier / directory")
    confirmed, unjudged, rejected = (Review(scores, given).probability[2] for given in ({1: True}, {}, {1: False}))
    assert confirmed > unjudged > rejected


def test_audits_draw_what_would_be_skipped_or_inferred_with_the_chance_that_they_state():
    review, generator = Review(given_scores([0.5, 0.99, 0.01, 0.0001, 0.001]), {5: False}), random.Random(0)
    draws = Counter(
        (q.members, q.sampling_probability) for q in (review.audit_question(generator) for _ in range(2000))
    )
    assert {members for members, _ in draws} == {(2,), (3,), (4,)}
    for (_, chance), count in draws.items():
        assert count / 2000 == pytest.approx(chance, abs=0.02)
    assert Review(given_scores([0.5]), {}).audit_question(generator) is None


@pytest.mark.parametrize(
    ("member", "reason"),
    [
        ("lignes de commande / command line", "same {target} term; spelling variant of the seed"),
        ("terminal / command line", "same {target} term; {source} term is translated like the seed's"),
        ("ligne / line", "{source} term is part of the seed's; {target} term is part of the seed's"),
        ("consoles / shells", "spelling variant of a confirmed synonym"),
        ("console / prompt", "shares its {source} term with a confirmed synonym"),
        ("pomme / fruit", "linked to the seed only through other translations"),
    ],
)
def test_a_member_comes_with_a_reason(member, reason):
    scores = scored("ligne de commande / command line", "console / shell", member)
    assert Review(scores, {1: True}).reason(2) == reason


@pytest.mark.parametrize("policy", [{"procedure": "random"}, {"precision": 0}, {"precision": 95}])
def test_an_impossible_policy_is_refused(policy):
    with pytest.raises(ValueError, match=r"procedure|precision"):
        Review(given_scores([0.5]), {}, **policy)


@pytest.mark.parametrize("procedure", ["guided", "paper", "all"])
@pytest.mark.parametrize("seed", range(6))
def test_a_simulation_sees_an_answer_only_by_asking_and_respects_it(seed, procedure):
    scores, generator, given = (
        score_set(starter_model(), judged_set(seed).candidates, EVIDENCE),
        random.Random(seed),
        {},
    )

    def answer(member):
        assert member not in given
        return given.setdefault(member, generator.random() < 0.5)

    outcome = transcribe(scores, answer, procedure=procedure)
    assert [members[0] for members in outcome.questions] == list(given)
    assert scores.seed not in set(given) | outcome.accepted
    assert all((member in outcome.accepted) == yes for member, yes in given.items())
