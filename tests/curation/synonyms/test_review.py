import pytest
from django.urls import reverse

from curation.judgments.policy import change_review_policy
from curation.models import Judgment
from curation.synonyms.inference import verdict_standing
from curation.synonyms.members import add_member
from curation.synonyms.seeds import start_set_from_pair
from tests.fixtures.judging import Form, Review, exported
from tests.fixtures.projects import judge, member


@pytest.fixture
def screen(project, candidate_set, admin):
    change_review_policy(project, audit_share=0, inferred_precision=1)
    return Review(project, admin)


def test_a_question_comes_with_highlighted_lines(screen):
    assert 0 < len(screen["lines"]) <= 10
    assert f"<mark>{screen['item'].source}</mark>" in screen.response.text
    assert '<bdi class="term" lang="fr" dir="ltr">dossier</bdi>' in screen.response.text


def test_an_answer_is_recorded_as_guided_and_undo_asks_again(screen):
    first = screen["item"]
    screen.answer("yes")
    assert screen["last"].why == Judgment.Why.GUIDED
    assert screen["item"] != first
    screen.post("undo-answer", screen["last"].pk)
    assert (screen["item"], screen["last"]) == (first, None)


def test_a_finished_set_is_reported_and_the_next_one_follows(screen, project, candidate_set, admin):
    following = start_set_from_pair(project.pair(), admin, "imprimante", "printer")
    while screen["set"] == candidate_set:
        screen.answer("no")
    assert (screen["ended"]["set"], screen["set"]) == (candidate_set, following)
    assert "probably none left" in screen.response.text
    screen.post("go-on", candidate_set.pk)
    assert screen["set"] == candidate_set
    screen.post("go-on", candidate_set.pk, stop="")
    assert screen["set"] == following


def test_a_finished_sets_inferred_members_are_confirmed_with_one_key(project, admin):
    change_review_policy(project, audit_share=0, inferred_precision=0.8)
    started = start_set_from_pair(project.pair(), admin, "courriel", "email")
    judge(started, admin, "message électronique", "email", "yes")
    screen = Review(project, admin)
    while screen["question"]:
        screen.answer("yes")
    offered = [item.pk for item in screen["ended"]["inferred"]]
    assert member(started, "courriel", "e-mail").pk in offered
    screen.post("bulk", started.pk, item=offered, answer="yes", inferred="")
    assert not screen["ended"]["inferred"]
    assert member(started, "courriel", "e-mail").verdict == "yes"


def test_a_set_that_has_only_inferred_members_asks_to_confirm_them(project, admin):
    change_review_policy(project, audit_share=0, inferred_precision=0.5)
    started = start_set_from_pair(project.pair(), admin, "courriel", "email")
    standing = verdict_standing(project, started)
    assert standing.inferred() and not standing.review.next_question()
    assert Review(project, admin)["question"].items == list(standing.inferred())


def test_sets_with_nothing_to_ask_are_named_as_they_are_passed(project, admin):
    change_review_policy(project, audit_share=0)
    quiet = start_set_from_pair(project.pair(), admin, "agrafeuse", "stapler")
    project.sets.filter(pk=quiet.pk).update(usefulness=-1)
    asked = start_set_from_pair(project.pair(), admin, "imprimante", "printer")
    screen = Review(project, admin)
    while screen["question"]:
        screen.answer("no")
    assert (screen["ended"]["set"], *map(str, screen["passed_over"])) == (asked, str(quiet))
    assert "Nothing to ask in" in screen.response.text


def test_inferring_less_reopens_finished_sets(project, admin):
    change_review_policy(project, audit_share=0, inferred_precision=0.5)
    started = start_set_from_pair(project.pair(), admin, "courriel", "email")
    judge(started, admin, "message électronique", "email", "yes")
    inferred = [item.pk for item in Review(project, admin)["ended"]["inferred"]]
    change_review_policy(project, inferred_precision=1)
    assert Review(project, admin)["item"].pk in inferred


def test_judging_every_member_leaves_none_unasked(screen, project, candidate_set):
    change_review_policy(project, procedure="all")
    while screen["question"]:
        screen.answer("no")
    assert not candidate_set.members.filter(verdict="pending").exists()


def test_a_group_is_split_into_single_questions(project, admin):
    change_review_policy(project, audit_share=0, inferred_precision=1)
    started = start_set_from_pair(project.pair(), admin, "message électronique", "email")
    add_member(project, started, "courriels", "emails")
    screen = Review(project, admin)
    while len(screen["group"]) == 1:
        screen.answer("yes")
    group = screen["question"].items
    screen.post("split", screen["set"].pk, item=group, comment="Only the plural")
    assert 'value="Only the plural"' in screen.response.text
    for _ in group:
        assert len(screen["group"]) == 1
        assert screen["item"].pk in group
        screen.answer("yes")


def test_unsure_members_wait_in_a_list_that_can_be_gone_through(screen, project, candidate_set, admin):
    for pair in (("annuaire", "directory"), ("répertoire", "folder")):
        judge(candidate_set, admin, *pair, "unsure")
    listing = screen.client.get(reverse("answers", args=[project.slug]), {"answer": "unsure"})
    assert len(listing.context["page"]) == 2
    screen.post("answer", candidate_set.pk, item=listing.context["first_unsure"].pk, answer="no", then="unsure")
    assert screen["item"].pk == member(candidate_set, "répertoire", "folder").pk


def test_a_refusal_is_plain_text_and_stores_nothing(screen, project):
    screen.answer("corrected", source=" ", target="folder")
    assert (screen.response.status_code, screen.response.text) == (422, "A term cannot be empty.")
    assert not project.judgments.exists()


def test_typed_terms_stay_text(screen, candidate_set):
    screen.post("add-pair", candidate_set.pk, source="<script>x</script>", target='"><b>')
    assert "&lt;script&gt;x&lt;/script&gt;" in screen.response.text
    assert "<b>" not in screen.response.text


def test_undo_shows_the_withdrawn_question_even_in_a_finished_set(screen, candidate_set):
    while screen["question"]:
        screen.answer("no")
    screen.post("go-on", candidate_set.pk)
    asked = screen["question"].items
    screen.answer("no")
    screen.post("go-on", candidate_set.pk, stop="")
    screen.post("undo-answer", screen["last"].pk)
    assert screen["question"].items == asked


def test_staying_unsure_of_the_last_unsure_member_moves_on(screen, candidate_set):
    item = screen["item"]
    screen.post("answer", candidate_set.pk, item=item.pk, answer="unsure", then="unsure")
    assert screen["item"] != item


def test_the_seed_cannot_be_added_as_its_own_synonym(screen, project, candidate_set):
    screen.post("add-pair", candidate_set.pk, source=screen["seed"].source, target=screen["seed"].target)
    assert screen.response.status_code == 422
    assert not project.judgments.exists()


def test_a_pair_added_in_the_overview_leads_back_to_it(screen, project, candidate_set):
    pair = {"source": "classeur", "target": "binder"}
    response = screen.client.post(reverse("add-pair", args=[project.slug, candidate_set.pk]), pair)
    assert response.url == reverse("set", args=[project.slug, candidate_set.pk])


def test_the_overview_asks_before_confirmed_pairs_leave(project, candidate_set, admin):
    synonym = member(candidate_set, "répertoire", "folder")
    new_seed = Form(admin, project, "set-state", candidate_set.pk, action="seed", item=synonym.pk)
    assert new_seed.send().context["leaving"] == 1 and exported(project) == {("dossier", "folder")}
    judge(candidate_set, admin, "répertoire", "folder", "yes")
    everyone = list(candidate_set.members.values_list("pk", flat=True))
    reject = Form(admin, project, "bulk", candidate_set.pk, answer="no", item=everyone)
    assert reject.send().context["leaving"] == 1 and len(exported(project)) == 2
    assert reject.send(leaving=1).status_code == 302 and exported(project) == {("dossier", "folder")}


def test_enter_on_a_ticked_member_records_nothing(page_of, project, candidate_set, admin):
    page = page_of(admin, reverse("set", args=[project.slug, candidate_set.pk]))
    page.get_by_label("répertoire / folder").check()
    page.keyboard.press("Enter")
    page.keyboard.press("n")
    page.locator(".badge.rejected").first.wait_for()
    assert list(project.judgments.values_list("answer", flat=True)) == ["no"]
