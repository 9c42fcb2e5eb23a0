"""Which answer stands when rulings, roles, seeds and stale pages meet."""

import pytest

from curation.judgments.policy import bring_back, change_team_policy, set_aside
from curation.judgments.undoing import last_undoable, undo
from curation.models import Assignment, Judgment, Referral
from curation.synonyms.handing_out import assignment_for, update_assignment
from curation.synonyms.members import create_set
from curation.synonyms.merging import merge_sets
from curation.synonyms.seeds import discard_set, last_decision, start_set_from_pair, undo_decision
from curation.teams.adjudication import confirm, rule, waiting_count
from curation.teams.agreement import project_agreement
from curation.word_pairs.handing_out import next_word_pair
from lexicon.models import ConceptTerm
from mlcore.errors import InputError
from mlcore.records import Candidate
from tests.fixtures import documents
from tests.fixtures.judging import FOLDER, OTHER, Api, Form, exported, standing
from tests.fixtures.projects import add_person, client_of, judge, member
from tests.fixtures.teams import address, make_set

SEED = ("dossier", "folder")


@pytest.fixture
def folder(empty_project, admin):
    return make_set(empty_project, admin, size=8)


@pytest.fixture
def disputed(folder, admin, annotator):
    judge(folder, admin, *FOLDER, "yes")
    judge(folder, annotator, *FOLDER, "no")
    return member(folder, *FOLDER)


def ruled(item, reviewer, answer):
    return rule(Judgment(project=item.project, user=reviewer, answer=answer), [item])


def test_changing_ones_own_ruling_is_a_ruling(empty_project, folder, disputed, reviewer):
    ruled(disputed, reviewer, "yes")
    agreement = project_agreement(empty_project)
    assert judge(folder, reviewer, *FOLDER, "yes").is_ruling
    assert FOLDER in exported(empty_project) and project_agreement(empty_project) == agreement
    judge(folder, reviewer, *FOLDER, "unsure")
    assert member(folder, *FOLDER).verdict == "disputed"


def test_undo_takes_back_an_overruling_bulk_decision(empty_project, folder, disputed, reviewer):
    judge(folder, reviewer, *OTHER, "no")
    Form(reviewer, empty_project, "bulk", folder.pk, item=disputed.pk, answer="yes").send()
    last = client_of(reviewer).get(address(empty_project, "review")).context["last"]
    Form(reviewer, empty_project, "undo-answer", last.pk).send()
    assert standing(reviewer) == {OTHER: "no"}


def test_one_undo_takes_back_all_that_one_key_confirmed(empty_project, folder, annotator, reviewer):
    change_team_policy(empty_project, rule="reviewer")
    judge(folder, annotator, *FOLDER, "yes")
    judge(folder, annotator, *OTHER, "no")
    confirm(empty_project, reviewer, [member(folder, *FOLDER), member(folder, *OTHER)])
    undo(last_undoable(empty_project, reviewer))
    assert (standing(reviewer), Referral.objects.count()) == ({}, 2)


def test_a_former_reviewer_can_neither_withdraw_nor_change_their_ruling(empty_project, folder, disputed, reviewer):
    earlier, ruling = judge(folder, reviewer, *OTHER, "no"), ruled(disputed, reviewer, "yes")
    reviewer.memberships.update(role="annotator")
    api = Api(reviewer, empty_project)
    assert Form(reviewer, empty_project, "undo-answer", ruling.pk).send(htmx=True).status_code == 422
    assert api.post(f"judgments/{ruling.pk}/undo/").status_code == 400
    assert api.post(f"sets/{folder.pk}/answers/", items=[disputed.pk], answer="no").status_code == 400
    assert FOLDER in exported(empty_project) and last_undoable(empty_project, reviewer) == earlier


@pytest.mark.parametrize("route", ["rule", "bulk", "answer"])
def test_a_stale_page_does_not_overrule_a_colleague(empty_project, folder, disputed, admin, reviewer, route):
    arguments = () if route == "rule" else (folder.pk,)
    if route == "answer":
        ruled(disputed, admin, "no")
    stale = Form(admin, empty_project, route, *arguments, item=disputed.pk, answer="no")
    ruled(disputed, reviewer, "yes")
    assert "reviewer has meanwhile ruled “yes”" in stale.client.get(stale.send().url).text
    assert FOLDER in exported(empty_project)
    Form(admin, empty_project, route, *arguments, item=disputed.pk, answer="no").send(leaving=1)
    assert FOLDER not in exported(empty_project)


def test_a_reviewer_who_is_set_aside_is_told_and_cannot_rule(empty_project, disputed, reviewer):
    assert waiting_count(empty_project, reviewer) == 1
    set_aside(empty_project, reviewer)
    form = Form(reviewer, empty_project, "rule", item=disputed.pk, answer="yes")
    assert "set your judgments aside" in form.client.get(address(empty_project, "adjudication")).text
    assert "would not count" in form.send(htmx=True).text
    assert (reviewer.judgments.count(), waiting_count(empty_project, reviewer)) == (0, 0)


def test_setting_aside_and_bringing_back_leaves_finished_sets_finished(empty_project, folder, admin, annotator):
    change_team_policy(empty_project, judges_required=2)
    for person in (admin, annotator):
        judge(folder, person, *FOLDER, "yes")
    Assignment.objects.update(finished_at=folder.created_at)
    set_aside(empty_project, annotator)
    bring_back(empty_project, annotator)
    assert not Assignment.objects.filter(finished_at=None).exists()


def test_an_undo_by_the_api_hands_the_work_back(induced, admin, annotator):
    item, api = next_word_pair(induced.pair(), annotator), Api(annotator, induced)
    answer = documents.validate(induced, annotator, *item.pair_key, "invalid")
    assert next_word_pair(induced.pair(), annotator) != item
    api.post(f"judgments/{answer.pk}/undo/")
    assert (next_word_pair(induced.pair(), admin) != item, next_word_pair(induced.pair(), annotator)) == (True, item)

    folder = make_set(induced, admin, size=4)
    answer = judge(folder, annotator, *FOLDER, "no")
    update_assignment(assignment_for(folder, annotator), finished_at=answer.created_at)
    api.post(f"judgments/{answer.pk}/undo/")
    assert assignment_for(folder, annotator).finished_at is None


def test_only_a_reviewer_brings_back_what_someone_else_discarded(empty_project, annotator, reviewer):
    kept = start_set_from_pair(empty_project.pair(), annotator, *SEED)
    keep = last_decision(empty_project.pair(), annotator)
    discard_set(empty_project, kept, reviewer)
    with pytest.raises(InputError, match="Only a reviewer"):
        start_set_from_pair(empty_project.pair(), annotator, *SEED)
    with pytest.raises(InputError, match="decided on again"):
        undo_decision(empty_project, keep)
    assert (exported(empty_project), last_decision(empty_project.pair(), annotator)) == (set(), None)
    assert start_set_from_pair(empty_project.pair(), reviewer, *SEED).state == "active"


def test_a_second_decision_on_a_seed_replaces_ones_own_but_not_a_colleagues(empty_project, annotator, reviewer):
    proposal = create_set(empty_project.pair(), Candidate(*SEED), [], origin="proposed")
    for decision in ("keep", "discard"):
        Form(annotator, empty_project, "decide-seed", proposal.pk, decision=decision).send()
    late = Form(reviewer, empty_project, "decide-seed", proposal.pk, decision="keep").send(htmx=True)
    assert "was discarded before your decision came" in late.text
    assert empty_project.sets.get().state == "discarded"


def test_correcting_the_seed_replaces_it_until_that_is_undone(empty_project, folder, admin, annotator):
    def preferred():
        return set(ConceptTerm.objects.filter(status="preferred").values_list("term__text", flat=True))

    right = {"source": "dossier système", "target": "system folder"}
    with pytest.raises(InputError, match="only a reviewer can correct"):
        judge(folder, annotator, *SEED, "corrected", **right)
    correction = judge(folder, admin, *SEED, "corrected", **right)
    assert (exported(empty_project), preferred()) == ({tuple(right.values())}, set(right.values()))
    assert str(empty_project.sets.get()) == "dossier système / system folder"
    assert last_undoable(empty_project, admin) == correction
    undo(correction)
    assert (exported(empty_project), preferred()) == ({SEED}, set(SEED))


def test_the_ruling_that_a_merge_implies_goes_only_with_the_merge(empty_project, folder, admin):
    merge_sets(empty_project, make_set(empty_project, admin, 2, 3), folder, admin)
    assert last_undoable(empty_project, admin) is None
    assert Api(admin, empty_project).post(f"judgments/{admin.judgments.get().pk}/undo/").status_code == 400


@pytest.mark.parametrize("change", ["policy", "set-aside", "bring-back", "merge", "discard"])
def test_a_change_says_how_many_pairs_will_leave_before_it_is_made(empty_project, folder, admin, annotator, change):
    for pair in (FOLDER, OTHER):
        judge(folder, annotator, *pair, "yes")
    critic, other = add_person(empty_project, "critic"), make_set(empty_project, admin, 2, 25)
    set_aside(empty_project, critic)
    judge(folder, critic, *FOLDER, "no")
    judge(other, admin, *OTHER, "no")
    route, argument, fields, leaving = {
        "policy": ("team-policy", [], {"judges_required": 2, "overlap_percent": 0, "rule": "agree"}, 2),
        "set-aside": ("set-aside", [annotator.pk], {}, 2),
        "bring-back": ("set-aside", [critic.pk], {"back": ""}, 1),
        "merge": ("merge", [other.pk], {"into": folder.pk}, 1),
        "discard": ("set-state", [folder.pk], {"action": "discard"}, 3),
    }[change]
    form, before = Form(admin, empty_project, route, *argument, **fields), exported(empty_project)
    asked = form.send()
    assert f"{leaving} confirmed pair" in asked.text and exported(empty_project) == before
    form.client.post(form.address, dict(asked.context["fields"]) | {"leaving": leaving})
    assert len(before - exported(empty_project)) == leaving


def test_the_overview_shows_what_people_said_to_those_who_may_see_it(empty_project, folder, admin, annotator, reviewer):
    judge(folder, annotator, *FOLDER, "deprecated", comment="Dated")
    judge(folder, annotator, *OTHER, "other-concept")
    judge(folder, annotator, "dossiers", "folders", "corrected", source="classeurs", target="binders")
    for person, sees in ((annotator, True), (reviewer, True), (add_person(empty_project, "bystander"), False)):
        page = client_of(person).get(address(empty_project, "set", folder.pk)).text
        assert [text in page for text in ("mistranslation", "another concept", "corrected to", "Dated")] == [sees] * 4
        assert 'data-text="répertoire / folder"' in page
    rows = {row["item"]["id"]: row for row in Api(admin, empty_project).get(f"sets/{folder.pk}/members/")["results"]}
    said = rows[member(folder, *FOLDER).pk]
    assert (said["rejected_as"], said["comments"]) == ("deprecated", [{"by": "annotator", "text": "Dated"}])
    change = client_of(annotator).get(address(empty_project, "review-set", folder.pk), {"item": said["item"]["id"]})
    assert 'name="comment" value="Dated"' in change.text
