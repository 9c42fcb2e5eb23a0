"""Where a study's answers meet the same people's other answers."""

import pytest

from curation.judgments.undoing import undo
from curation.models import Judgment, Referral, Study
from curation.studies.asking import Step, answer_step
from curation.studies.drawing import close_study
from curation.studies.reports import study_report
from curation.synonyms.learning import judged_sets
from curation.synonyms.merging import merge_sets
from curation.teams.adjudication import rule
from mlcore.errors import InputError
from tests.fixtures.judging import FOLDER, Form, exported, standing
from tests.fixtures.projects import client_of, judge, member
from tests.fixtures.teams import address, make_set, study_of, validate


@pytest.fixture
def folder(empty_project, admin):
    return make_set(empty_project, admin, size=8)


@pytest.fixture
def study(folder, admin):
    return study_of([member(folder, *FOLDER)], admin)


def answer_in(study, user, answer, with_context=True, **remarks):
    judgment = Judgment(project=study.project, user=user, answer=answer, **remarks)
    return answer_step(study, Step(study.draws.get(), with_context), judgment)


def figures(study):
    [population] = study_report(study)["populations"]
    return population["decided"], population["correct"], population["undecided"]


def test_a_study_answer_trains_the_model_as_itself_alone(empty_project, study, annotator):
    answer_in(study, annotator, "yes")
    [judged] = judged_sets(empty_project.pair())
    assert (list(judged.labels.values()), judged.audits) == ([True], {})


@pytest.mark.parametrize("typed_in_the_study", [False, True])
def test_a_blind_answer_keeps_a_completion_unless_it_contradicts_it(empty_project, admin, typed_in_the_study):
    completed = {"label": "I", "corrected_source": "mot de passe"}
    item = validate(empty_project, admin, "passe", "password", "unsure")
    study = study_of([item], admin, context="twice")
    if typed_in_the_study:
        answer_in(study, admin, "yes", with_context=False, **completed)
    else:
        validate(empty_project, admin, "passe", "password", "yes", **completed)
    for answer, label in (("yes", "I"), ("unsure", "")):
        answer_in(study, admin, answer, label=label)
        assert exported(empty_project) == {("mot de passe", "password")}
    answer_in(study, admin, "no")
    assert not exported(empty_project)


def test_a_changed_answer_changes_the_report_while_the_study_is_open(folder, study, annotator):
    answer_in(study, annotator, "yes")
    change = judge(folder, annotator, *FOLDER, "no")
    assert figures(study) == (1, 0, 0)
    undo(change)
    assert figures(study) == (1, 1, 0)
    close_study(study)
    judge(folder, annotator, *FOLDER, "no")
    assert figures(study) == (1, 1, 0)


def test_a_closed_study_takes_no_answer_and_no_undo(empty_project, study, annotator, reviewer):
    given = answer_in(study, annotator, "yes")
    close_study(Study.objects.get())
    with pytest.raises(InputError, match="closed"):
        answer_in(study, reviewer, "no")
    for route, arguments in (("undo-study-answer", [study.pk]), ("undo-answer", [])):
        assert "closed" in Form(annotator, empty_project, route, *arguments, given.pk).send(htmx=True).text
    assert (standing(annotator), standing(reviewer)) == ({FOLDER: "yes"}, {})
    assert "Undo" not in client_of(annotator).get(address(empty_project, "judge-study", study.pk)).text


def test_an_undecided_item_reaches_adjudication_despite_its_verdict_and_a_merge(
    empty_project, folder, study, admin, annotator, reviewer
):
    judge(folder, admin, *FOLDER, "yes")
    answer_in(study, annotator, "unsure")
    survivor = make_set(empty_project, admin, 2, 3)
    merge_sets(empty_project, folder, survivor, admin)
    queue = client_of(reviewer).get(address(empty_project, "adjudication")).context
    assert (queue["reason"], queue["item"].verdict, figures(study)) == ("study", "yes", (0, 0, 1))
    rule(Judgment(project=empty_project, user=reviewer, answer="no"), [queue["item"]])
    assert figures(study) == (1, 0, 0) and not Referral.objects.filter(item=queue["item"]).exists()
