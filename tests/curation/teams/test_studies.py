import io
from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.template.loader import render_to_string
from python_calamine import CalamineWorkbook

from curation.judgments.policy import change_review_policy, set_aside
from curation.models import Judgment, Study
from curation.studies.asking import answer_step, next_step
from curation.studies.drawing import Design, close_study, delete_study, draw_study
from curation.studies.reports import study_report
from curation.synonyms.handing_out import assignment_for, update_assignment
from curation.synonyms.inference import verdict_standing
from curation.teams.adjudication import rule
from curation.word_pairs.variants import lexicon_variant
from lexicon.jobs.queue import create_job
from lexicon.jobs.running import follow_job
from mlcore.errors import InputError
from tests.fixtures.projects import client_of, judge
from tests.fixtures.teams import address, is_synonym, make_set, truthful

UNASKED = Design("Missed", [{"kind": "unasked"}], size=8, seed=1)


@pytest.fixture
def folder(empty_project, admin):
    """Finished, with nothing asked and nothing inferred."""
    change_review_policy(empty_project, inferred_precision=1)
    folder = make_set(empty_project, admin, size=25)
    assignment = assignment_for(folder, admin)
    update_assignment(assignment, finished_at=assignment.touched_at)
    return folder


def take_part(study, user, answer=lambda step: {"answer": truthful(step.draw.item)}, most=1000):
    steps = []
    while len(steps) < most and (step := next_step(study, user)[0]):
        answer_step(study, step, Judgment(project=study.project, user=user, **answer(step)))
        steps.append(step)
    return steps


def drawn(study):
    return list(study.draws.order_by("position").values_list("item", flat=True))


def test_a_seed_fixes_the_sample_and_answered_members_are_not_in_it(empty_project, folder, admin):
    answered = judge(folder, admin, "dossiers", "folders", "unsure").rows.get().item_id
    designs = [UNASKED, replace(UNASKED, name="Same"), replace(UNASKED, name="Other", seed=2)]
    first, same, other = (drawn(draw_study(empty_project.pair(), admin, design)) for design in designs)
    assert len(first) == 8 and first == same != other
    everything = draw_study(empty_project.pair(), admin, replace(UNASKED, name="All", size=100))
    assert len(drawn(everything)) == 23 and not {answered, folder.seed_id} & set(drawn(everything))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"populations": []}, "at least one"),
        ({"populations": [{"kind": "inferred"}]}, "is empty"),
        ({"populations": [{"kind": "unasked"}] * 2}, "the same"),
        ({"populations": [{"kind": "word-pairs", "plateau": 2, "filters": []}]}, "no word pairs yet"),
        ({"size": 2001}, "2,000"),
    ],
)
def test_a_design_that_cannot_be_drawn_says_why(empty_project, folder, admin, changes, message):
    with pytest.raises(InputError, match=message):
        draw_study(empty_project.pair(), admin, replace(UNASKED, **changes))
    assert not Study.objects.exists()


def test_the_report_follows_majority_and_rulings_and_leaves_out_those_set_aside(
    empty_project, folder, admin, annotator, reviewer
):
    def figures():
        [population] = study_report(study)["populations"]
        return population["decided"], population["correct"], population["undecided"]

    study = draw_study(empty_project.pair(), admin, UNASKED)
    assert study_report(study)["populations"][0]["precision"] is None
    steps = take_part(study, admin, lambda step: {"answer": "yes" if step.draw.position < 3 else "no"})
    take_part(study, annotator, lambda step: {"answer": "no"})
    assert figures() == (5, 0, 3)
    rule(Judgment(project=empty_project, user=reviewer, answer="yes"), [steps[0].draw.item])
    assert figures() == (6, 1, 2)
    take_part(study, reviewer, lambda step: {"answer": "no"}, most=1)
    assert figures() == (6, 1, 2) and folder.members.get(pk=steps[0].draw.item_id).verdict == "yes"
    set_aside(empty_project, annotator)
    assert figures() == (8, 3, 0)
    [judgment] = reviewer.judgments.filter(how="study")
    assert (judgment.blind, judgment.why, judgment.sampling_probability) == (True, "sampled", pytest.approx(8 / 24))
    with pytest.raises(InputError, match="Close it"):
        delete_study(study)


def test_judges_share_a_list_out_and_a_closed_study_asks_nobody(empty_project, folder, admin, annotator, reviewer):
    study = draw_study(empty_project.pair(), admin, replace(UNASKED, judges=1))
    steps = take_part(study, admin, most=3) + take_part(study, annotator, most=4)
    assert len({step.draw for step in steps}) == 7 and next_step(study, reviewer)[1] == 1
    close_study(study)
    assert next_step(study, reviewer) == (None, 0)


@pytest.mark.parametrize(("mode", "questions"), [("twice", 16), ("half", 8)])
def test_the_effect_of_context_is_measured(empty_project, folder, admin, mode, questions):
    study = draw_study(empty_project.pair(), admin, replace(UNASKED, context=mode, judges=1))
    steps = take_part(study, admin, lambda step: {"answer": "yes" if step.with_context else "no"})
    assert (len(steps), sum(step.with_context for step in steps)) == (questions, questions / 2)
    effect = study_report(study)["context"]
    assert (effect["without"]["value"], effect["with"]["value"], effect["change"]["value"]) == (0, 1, 1)
    assert effect["change"]["low"] > 0 and effect["changed"] == (8 if mode == "twice" else 0)
    assert "+100.0 points" in client_of(admin).get(address(empty_project, "study", study.pk)).text


def test_the_lexicon_states_what_a_study_found(empty_project, folder, admin):
    def estimates():
        context = {"project": empty_project, "request": SimpleNamespace(user=admin)}
        return " ".join(render_to_string("teams/estimates.html", context).split())

    change_review_policy(empty_project, inferred_precision=0.5)
    inferred = verdict_standing(empty_project, folder).inferred()
    design = replace(UNASKED, populations=[{"kind": "inferred"}, {"kind": "unasked"}], size=100)
    study = draw_study(empty_project.pair(), admin, design)
    assert inferred and not estimates()
    take_part(study, admin)
    right = [is_synonym(item) for item in folder.members.filter(pk__in=inferred)]
    assert f"about <strong>{sum(right) / len(right):.0%} right" in estimates()
    assert f"About <strong>{5 - sum(right)} synonym" in estimates()


def test_lexicon_variants_are_interleaved_judged_blind_and_reported(project, admin, annotator):
    follow_job(create_job(project.pair(), "induce"))
    client, judge_client = client_of(admin), client_of(annotator)
    form = {"name": "=Pilot", "size": 6, "seed": 5, "context": "without", "plateau_1": 1, "plateau_2": 3}
    assert "Give a plateau" in client.post(address(project, "new-study"), form | {"filters_3": "identical"}).text
    client.post(address(project, "new-study"), form | {"filters_2": ["identical", "function-words"]})
    study = Study.objects.get()
    sizes = [
        len(lexicon_variant(project.pair(), 1)),
        len(lexicon_variant(project.pair(), 3, ["identical", "function-words"])),
    ]
    order = list(study.draws.order_by("position").values_list("populations", flat=True))
    assert len(order) == 12 and order not in (sorted(order), sorted(order, reverse=True))

    screen = address(project, "judge-study", study.pk)
    assert "Judge the sample" in judge_client.get(address(project, "home")).text
    while step := (page := judge_client.get(screen)).context["step"]:
        assert not any(word in page.text for word in ("plateau", "<mark>", "Paired"))
        answer = {"draw": step.draw.pk, "key": page.context["key"], "label": "P", "reply": "both"}
        assert (
            judge_client.post(screen, answer | {"with_context": 1}, headers={"HX-Request": "true"}).status_code == 422
        )
        judge_client.post(screen, answer), judge_client.post(screen, answer)
    assert annotator.judgments.count() == study.draws.count()
    undone = judge_client.post(address(project, "undo-study-answer", study.pk, page.context["last"].pk), follow=True)
    judge_client.post(screen, {"draw": undone.context["step"].draw.pk, "label": "P", "reply": "both"})

    download = address(project, "download-study", study.pk)
    report = b"".join(client.get(download, {"format": "json"})).decode()
    assert all(f'"size": {size}' in report for size in sizes) and report.count('"P": 1.0') == 2
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(b"".join(client.get(download))))
    assert len(workbook.get_sheet_by_name("Answers").to_python()) == 1 + study.draws.count()
    assert b"plateau 3, filters: identical" in b"".join(client.get(download, {"format": "csv"}))
    assert "Kinds of word pair" in client.get(address(project, "study", study.pk)).text
