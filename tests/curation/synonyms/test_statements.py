"""What an answer costs, counted from the session's look-up to the last write."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from curation.judgments.policy import change_review_policy
from curation.synonyms.members import create_set
from curation.synonyms.scores import scores_for
from curation.synonyms.seeds import keep_set
from mlcore.records import Candidate
from tests.fixtures.judging import Review
from tests.fixtures.teams import make_set


def statements(screen, answer):
    with CaptureQueriesContext(connection) as made:
        screen.answer(answer)
    assert screen["last"].answer == answer
    return [query["sql"] for query in made]


@pytest.mark.parametrize(("answer", "most"), [("no", 14), ("yes", 22)])
def test_an_answer_and_the_next_question_take_few_statements(project, candidate_set, annotator, answer, most):
    change_review_policy(project, procedure="all")
    screen = Review(project, annotator)
    for _ in range(3):
        made = statements(screen, answer)
        assert len(made) <= most and screen["set"] == candidate_set, "\n".join(made)


def test_the_end_of_a_set_costs_the_same_however_many_sets_are_passed_over(empty_project, admin, annotator):
    project, passed_over, costs = empty_project, [0, 4, 24], []
    change_review_policy(project, procedure="all")
    for concept in range(4):
        scores_for(project, make_set(project, admin, concept, size=2))
        for number in range(passed_over[concept % 3]):
            seed = Candidate(f"mot {number}", f"word {number}")
            quiet = create_set(project.pair(), seed, [], origin="imported", usefulness=-concept - 0.5)
            keep_set(project, quiet, admin)
            scores_for(project, quiet)
    screen = Review(project, annotator)
    for count in passed_over:
        costs.append(len(statements(screen, "no")))
        assert screen["question"] and len(screen["passed_over"]) == count
    assert costs[0] <= 32 and costs[1] == costs[2] <= 36
    assert project.sets.filter(is_full=True).count() == 31
