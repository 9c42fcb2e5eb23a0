import pytest

from curation.judgments.ledger import Ledger
from curation.models import Verdict
from curation.synonyms.merging import merge_sets, tied_sets, unmerge_set
from curation.synonyms.seeds import start_set_from_pair
from tests.fixtures.concepts import concept_records
from tests.fixtures.projects import judge, member


@pytest.fixture
def other(project, candidate_set, admin):
    other = start_set_from_pair(project.pair(), admin, "répertoire", "directory")
    for each in (candidate_set, other):
        judge(each, admin, "répertoire", "folder", "yes")
    return other


def test_a_pair_confirmed_in_two_sets_ties_them(project, candidate_set, other):
    assert [tie.candidate_set for tie in tied_sets(project, candidate_set)] == [other]


def test_answers_carry_across_a_merge_and_are_not_asked_again(project, candidate_set, other, admin):
    judge(other, admin, "annuaire", "directory", "no")
    merge_sets(project, other, candidate_set, admin)
    answers = Ledger(project, candidate_set).answers_of(admin.pk)
    assert answers[member(candidate_set, "annuaire", "directory").pk] == "no"
    assert answers[member(candidate_set, "répertoire", "directory").pk] == "yes"
    assert [len(concept.pairs) for concept in concept_records(project)] == [3]


def test_opposite_answers_are_disputed_after_a_merge(project, candidate_set, other, admin):
    judge(other, admin, "annuaire", "directory", "yes")
    judge(candidate_set, admin, "annuaire", "directory", "no")
    merge_sets(project, other, candidate_set, admin)
    assert member(candidate_set, "annuaire", "directory").verdict == Verdict.DISPUTED


def test_a_merge_can_be_undone(project, candidate_set, other, admin):
    before = concept_records(project)
    merge_sets(project, other, candidate_set, admin)
    unmerge_set(project, other, admin)
    assert concept_records(project) == before
