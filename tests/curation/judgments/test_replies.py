"""A form or a key that comes again."""

import pytest

from curation.judgments.undoing import undo
from curation.models import CandidateSet, Judgment
from curation.synonyms.answers import Reply, answer_question
from curation.synonyms.handing_out import assignment_for
from curation.synonyms.seeds import start_set_from_pair
from tests.fixtures.judging import FOLDER, OTHER, Api, Form, at_once, standing
from tests.fixtures.projects import judge, member
from tests.fixtures.teams import make_set


@pytest.fixture
def folder(empty_project, admin):
    return make_set(empty_project, admin)


@pytest.mark.parametrize(
    ("pressed", "stored"), [("yes yes", 1), ("yes no", 2), ("yes no no", 2), ("yes no yes", 3), ("other-concept no", 2)]
)
def test_a_form_sent_again_counts_once_and_its_last_answer_stands(empty_project, folder, annotator, pressed, stored):
    form = Form(annotator, empty_project, "answer", folder.pk, item=member(folder, *FOLDER).pk)
    for answer in pressed.split():
        form.send(answer=answer)
    assert standing(annotator) == {FOLDER: pressed.split()[-1]}
    assert annotator.judgments.exclude(answer="undo").count() == stored
    assert annotator.judgments.exclude(answer="undo").filter(undone_by=None).count() == 1
    assert not empty_project.sets.filter(origin="queued").exists()


def test_an_answer_that_was_undone_can_be_given_again_from_the_same_form(empty_project, folder, annotator):
    form = Form(annotator, empty_project, "answer", folder.pk, item=member(folder, *FOLDER).pk, answer="yes")
    form.send()
    undo(annotator.judgments.get())
    form.send()
    assert standing(annotator) == {FOLDER: "yes"}


def test_back_and_a_second_bulk_decision_stores_both(empty_project, folder, annotator):
    form = Form(annotator, empty_project, "bulk", folder.pk)
    form.send(item=[member(folder, *FOLDER).pk], answer="yes")
    form.send(item=[member(folder, *OTHER).pk], answer="no")
    assert standing(annotator) == {FOLDER: "yes", OTHER: "no"}


def test_the_api_refuses_a_key_that_was_used_for_something_else(empty_project, folder, annotator):
    api, item = Api(annotator, empty_project), member(folder, *FOLDER).pk
    first = api.post(f"sets/{folder.pk}/answers/", items=[item], answer="yes", key="k").json()
    assert api.post(f"sets/{folder.pk}/answers/", items=[item], answer="yes", key="k").json() == first
    assert api.post(f"sets/{folder.pk}/answers/", items=[item], answer="no", key="k").status_code == 409
    assert api.post(f"sets/{folder.pk}/synonyms/", source="classeur", target="binder", key="k").status_code == 409
    assert not folder.members.filter(source__text="classeur").exists()
    typed = [api.post(f"sets/{folder.pk}/synonyms/", source="classeur", target="binder", key="l") for _ in range(2)]
    assert [each.status_code for each in typed] == [201, 201]
    assert standing(annotator) == {FOLDER: "yes", ("classeur", "binder"): "yes"}


def test_no_key_of_a_client_blocks_an_undo(folder, annotator):
    first = judge(folder, annotator, *FOLDER, "yes")
    judge(folder, annotator, *OTHER, "no", key=f"undo:{first.pk}")
    undo(first)
    assert standing(annotator) == {OTHER: "no"}


def test_half_a_surrogate_pair_is_refused_in_any_field(empty_project, folder, admin):
    api = Api(admin, empty_project)
    refusals = [api.post(f"sets/{folder.pk}/answers/", items=[1], answer="\ud800"), api.post("jobs/", kind="\ud800")]
    assert [(each.status_code, "surrogate" in each.text) for each in refusals] == [(400, True)] * 2


@pytest.mark.django_db(transaction=True)
def test_one_key_sent_to_several_sets_at_once_counts_once(empty_project, admin):
    assignments = [assignment_for(make_set(empty_project, admin, concept, 3), admin) for concept in range(4)]

    def answer(assignment):
        item = assignment.candidate_set.members.filter(seeded=None).first()
        return answer_question(empty_project, assignment, Reply([item.pk], "yes", "k")).pk

    assert set(at_once(answer, assignments)) == {Judgment.objects.get().pk}


@pytest.mark.django_db(transaction=True)
def test_one_pair_started_four_times_at_once_makes_one_set(empty_project, admin):
    make_set(empty_project, admin)
    started = at_once(lambda _: start_set_from_pair(empty_project.pair(), admin, "clé", "key").pk, range(4))
    assert set(started) == {CandidateSet.objects.get(seed__source__text="clé").pk}
    assert empty_project.concepts.count() == 2
