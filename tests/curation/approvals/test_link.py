"""An approver, by link."""

import re
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from curation.approvals.approvers import require_approval, revoke_link
from curation.models import Approver, Comment
from curation.teams.people import remove_member
from lexicon.models import ChangeSet, ConceptTerm, Role
from lexicon.projects.configuration import create_project
from lexicon.projects.deletion import delete_project
from lexicon.termbase.approval import counts
from lexicon.termbase.edits import add_term, create_concept, revise_concept
from tests.fixtures.approvals import approver_of, standing
from tests.fixtures.projects import add_person, client_of

LAB_WORDS = re.compile(r"annotat|judg|verdict|seed|candidate|corpus|concept|classifier|deprecated|admitted", re.I)


def concept_of(project, text):
    return project.concepts.get(terms__term__text=text)


def test_the_list_has_one_language_in_plain_words(glossary):
    revise_concept(glossary, concept_of(glossary, "folder"), glossary.keeper, {"definition": "Holds <b>files</b>."})
    page = approver_of(glossary, "de")
    assert page.open() == ["Ordner", "Provider", "Drucker"]
    assert "Holds <b>files</b>." in page.text
    assert "dossier" not in page.text
    assert not LAB_WORDS.search(page.text + page.answer("Provider", "change", text="Anbieter"))


def test_approving_changing_and_rejecting(glossary):
    page = approver_of(glossary, "de")
    assert "1 decided, 2 to go" in page.answer("Ordner", "approve")
    assert "Use Anbieter Do not use Provider" in page.answer("Provider", "change", text=" Anbieter ")
    assert "All decided" in page.answer("Drucker", "reject")
    assert standing(glossary, "de") == {
        "Ordner": "preferred",
        "Anbieter": "preferred",
        "Provider": "deprecated",
        "Drucker": "deprecated",
    }
    assert (counts(glossary)["de"].vouched, counts(glossary)["fr"].vouched) == (2, 0)
    assert page.open() == []
    assert page.open(show="decided") == ["Drucker", "Anbieter", "Ordner"]


def test_a_replaced_term_may_stay(glossary):
    approver_of(glossary, "de").answer("Provider", "change", text="Anbieter", may_stay="on")
    assert standing(glossary, "de").items() >= {"Anbieter": "preferred", "Provider": "admitted"}.items()


@pytest.mark.parametrize("action", ["approve", "change", "reject"])
@pytest.mark.parametrize("needs_approval", [False, True])
def test_a_second_click_counts_once_and_undo_brings_the_question_back(glossary, action, needs_approval):
    page = approver_of(glossary, "de")
    require_approval(glossary, needs_approval)
    create_concept(glossary, glossary.keeper, {"en": "cable", "de": "Kabel"})
    before = standing(glossary, "de")
    page.open()
    assert ("Kabel" in before) != needs_approval
    first = page.answer("Kabel", action, text="Leitung", remember=False)
    assert page.answer("Kabel", action, text="Leitung") == first
    assert page.desk.acts().count() == 1
    act = page.field("Kabel", "act")
    for _ in range(2):
        assert "0 decided, 4 to go" in page.answer("Kabel", "undo", act=act)
    assert standing(glossary, "de") == before
    assert "1 decided" in page.answer("Kabel", "approve")


def test_an_answer_never_lands_on_what_the_approver_did_not_see(glossary):
    greta, hans = approver_of(glossary, "de"), approver_of(glossary, "de", name="Hans")
    hans.answer("Ordner", "approve")
    assert "was not saved" in greta.answer("Ordner", "reject")
    row = ConceptTerm.objects.get(term__text="Drucker")
    respelt = {"term": row.pk, "action": "correct", "text": "Printer", "revision": row.concept.revision}
    client_of(glossary.keeper).post(reverse("concept-terms", args=["client", row.concept_id]), respelt)
    assert "was not saved" in greta.answer("Drucker", "approve")
    assert standing(glossary, "de") == dict.fromkeys(["Ordner", "Provider", "Printer"], "preferred")
    assert not greta.desk.acts().exists()
    assert "was not saved" not in greta.answer("Drucker", "approve")


def test_changing_an_approved_term_opens_it_again(glossary):
    page = approver_of(glossary, "de")
    page.answer("Ordner", "approve")
    add_term(glossary, concept_of(glossary, "folder"), glossary.keeper, "de", "Mappe", "preferred")
    assert page.open()[:2] == ["Mappe", "Ordner"]
    assert "may be used as well as “Mappe”" in page.text


def test_where_approval_is_needed_nothing_is_in_force_before_it(glossary):
    page = approver_of(glossary, "de")
    require_approval(glossary, True)
    create_concept(glossary, glossary.keeper, {"en": "cable", "de": "Kabel", "fr": "câble"})
    revise_concept(glossary, concept_of(glossary, "folder"), glossary.keeper, {"definition": "Holds files."})
    page.open()
    assert "cable" not in standing(glossary, "en")
    page.answer("Kabel", "approve")
    assert ("cable" in standing(glossary, "en"), "câble" in standing(glossary, "fr")) == (True, False)
    assert "Approved Holds documents." in page.answer("Holds files.", "change", text="Holds documents.")
    assert concept_of(glossary, "folder").definition == "Holds documents."
    page.undo("Holds files.")
    assert concept_of(glossary, "folder").definition == ""
    assert "Holds files." in page.open()


def test_a_comment_reaches_the_inbox_and_the_answer_comes_back(glossary):
    page, keeper = approver_of(glossary, "de"), client_of(glossary.keeper)
    for _ in range(2):
        page.answer("Ordner", "comment", text="Or Mappe?")
    keeper.post(
        reverse("comment-on-concept", args=["client", concept_of(glossary, "folder").pk]), {"text": "Between us."}
    )
    assert "Greta" in keeper.get(reverse("inbox", args=["client"])).text
    keeper.post(reverse("answer-comment", args=["client", Comment.objects.get(is_open=True).pk]), {"text": "Too old."})
    assert "Or Mappe?" not in keeper.get(reverse("inbox", args=["client"])).text.partition("To decide")[0]
    page.open()
    assert "Too old." in page.text
    assert "Between us." not in page.text


def test_a_long_list_comes_in_pages_that_skip_nothing(glossary, monkeypatch):
    monkeypatch.setattr("curation.approvals.views.desk.CARDS_AT_ONCE", 2)
    page = approver_of(glossary, "de")
    after = page.client.get(page.address).context["after"]
    page.answer("Ordner", "approve")
    assert page.open(after=after) == ["Drucker"]


def test_a_link_opens_no_other_language_project_or_decision(glossary):
    other = create_project("other", "en", "de")
    other.keeper = glossary.keeper
    create_concept(other, other.keeper, {"en": "secret", "de": "Geheimnis"})
    german, french, foreign = approver_of(glossary, "de"), approver_of(glossary, "fr"), approver_of(other, "de")
    french.answer("imprimante", "approve")
    acts = ChangeSet.objects.count()
    german.cards |= french.cards | foreign.cards
    for term in ("dossier", "Geheimnis"):
        for action in ("approve", "change", "reject", "comment"):
            assert german.post(term, action, text="x").status_code == 404
    for act in ChangeSet.objects.all():
        assert german.post("Ordner", "undo", act=act.pk).status_code == 404
    assert (ChangeSet.objects.count(), Comment.objects.count()) == (acts, 0)
    assert german.client.get(reverse("look-up", args=["client"])).status_code == 302


def lose_the_admin(project, approver):
    remove_member(project.memberships.get(user=project.keeper), add_person(project, "next", Role.ADMIN))


def renew(project, approver):
    client_of(project.keeper).post(reverse("approver-link", args=["client", approver.pk]), {"action": "renew"})


@pytest.mark.parametrize(
    "end",
    [
        lambda project, approver: revoke_link(approver),
        lambda project, approver: Approver.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda project, approver: delete_project(project, "client"),
        lose_the_admin,
        renew,
    ],
)
def test_a_link_that_has_ended_gets_nothing(glossary, end):
    page = approver_of(glossary, "de")
    end(glossary, page.approver)
    workbook = page.address + "workbook/"
    replies = [
        page.post("Ordner", "approve"),
        page.client.post(workbook),
        *map(page.client.get, (page.address, workbook)),
    ]
    assert [reply.status_code for reply in replies] == [410] * 4
    assert not any("Acme" in reply.text or "Ordner" in reply.text for reply in replies)
    assert not ConceptTerm.objects.filter(vouched=True).exists()
