"""Looking up, asking, the inbox, and releases."""

import io

import pytest
from django.urls import reverse
from lxml import html
from python_calamine import CalamineWorkbook

from curation.approvals.approvers import require_approval
from lexicon.models import Maker, Role
from lexicon.termbase.approval import Author, propose_definition
from lexicon.termbase.edits import create_concept, revise_concept
from lexicon.termbase.snapshots import take_snapshot
from tests.fixtures.approvals import DeskPage, approver_of, standing
from tests.fixtures.projects import add_person, client_of


class Reader:
    def __init__(self, project, name="rita"):
        self.project, self.client = project, client_of(add_person(project, name, Role.READER))

    def reads(self, route, *arguments, **query):
        reply = self.client.get(reverse(route, args=[self.project.slug, *arguments]), query)
        assert reply.status_code == 200
        return " ".join(html.fromstring(reply.text).find(".//main").text_content().split())

    def asks(self, source, **fields):
        self.client.post(reverse("requests", args=[self.project.slug]), {"source": source, "in": "de", **fields})

    def asks_to_change(self, source, text):
        concept = self.project.concepts.get(terms__term__text=source)
        self.client.post(reverse("ask-for-change", args=[self.project.slug, concept.pk]), {"in": "de", "text": text})


@pytest.fixture
def reader(glossary):
    return Reader(glossary)


@pytest.fixture
def inbox(glossary):
    return DeskPage(client_of(glossary.keeper), reverse("inbox", args=["client"]))


@pytest.mark.parametrize("text", ["print", "PRINTERS", "Druckern", "imprimantes", "two new printers"])
def test_a_term_is_found_in_any_language_and_inflection(reader, text):
    found = reader.reads("look-up", q=text)
    assert "1 entry" in found
    assert "English printer German Drucker French imprimante" in found


def test_the_look_up_says_what_to_avoid_and_shows_no_id_or_proposal(glossary, reader):
    approver_of(glossary, "de").answer("Provider", "change", text="Anbieter")
    reader.asks_to_change("provider", "Lieferant")
    found = reader.reads("look-up", q="provider", **{"in": "de"})
    assert "German Anbieter Do not use Provider" in found
    assert not any(
        word in found for word in ["Lieferant", "fournisseur", *(c.identifier for c in glossary.concepts.all())]
    )


def test_a_request_is_one_question_in_the_inbox_and_the_asker_sees_the_outcome(glossary, reader, inbox):
    assert "Ask for “cable” to be added" in reader.reads("look-up", q="cable")
    reader.asks("cable", text="Kabel", reason="Chapter 2")
    reader.asks("plug", text="Plug")
    reader.asks_to_change("provider", "Lieferant")
    assert "nothing for" in reader.reads("look-up", q="cable")
    assert sorted(inbox.open()) == ["Kabel", "Lieferant", "Plug"]
    assert "Asked for by rita: Chapter 2" in inbox.text
    assert "Waiting German: Kabel" in reader.reads("requests")
    inbox.answer("Kabel", "approve")
    inbox.answer("Plug", "reject")
    inbox.answer("Lieferant", "comment", text="The client prefers this.")
    inbox.answer("Lieferant", "change", text="Anbieter")
    assert inbox.open() == []
    outcomes = reader.reads("requests")
    assert "Accepted English: cable Accepted German: Kabel" in outcomes
    assert "Declined English: plug Declined German: Plug" in outcomes
    assert "Declined German: Lieferant The term to use is Anbieter." in outcomes
    assert "The client prefers this." in outcomes
    other = Reader(glossary, "otto")
    assert "prefers" not in other.reads("requests") + other.reads("look-up", q="provider")


def test_where_approval_is_needed_a_request_reaches_the_client_only_once_passed_on(glossary, reader, inbox):
    client = approver_of(glossary, "de")
    require_approval(glossary, True)
    reader.asks("cable", text="Kabel")
    propose_definition(glossary, Author(glossary.keeper, kind=Maker.PROGRAM), glossary.concepts.first(), "Holds files.")
    assert client.open() == ["Ordner", "Provider", "Drucker"]
    assert inbox.open() == ["Holds files.", "Kabel"]
    assert "a program of keeper" in inbox.text
    assert inbox.post("Kabel", "change", text="Leitung").status_code == 422
    for asked in ("Holds files.", "Kabel"):
        inbox.answer(asked, "approve")
    assert (inbox.open(), "Kabel" in standing(glossary, "de")) == ([], False)
    assert {"Holds files.", "Kabel"} < set(client.open())
    client.answer("Kabel", "approve")
    assert "Accepted German: Kabel" in reader.reads("requests")


def test_a_release_tells_each_language_just_its_changes(glossary, reader):
    first = take_snapshot(glossary, "Spring")
    client = approver_of(glossary, "de")
    client.answer("Provider", "change", text="Anbieter")
    client.answer("Drucker", "reject")
    client.answer("Ordner", "approve")
    revise_concept(glossary, glossary.concepts.first(), glossary.keeper, {"subject": "Computing"})
    create_concept(glossary, glossary.keeper, {"en": "cable", "de": "=Kabel"})
    reader.asks("plug", text="Stecker")
    second = take_snapshot(glossary, "Summer")
    assert "Summer" in reader.reads("snapshots")
    assert "0 replaced; 0 withdrawn; 3 new." in reader.reads("release", first.pk)
    assert "1 replaced; 1 withdrawn; 1 new." in reader.reads("release", second.pk)
    assert "changes no French term" in reader.reads("release", second.pk, **{"in": "fr"})
    content = reader.client.get(reverse("release-workbook", args=["client", second.pk])).getvalue()
    rows = CalamineWorkbook.from_filelike(io.BytesIO(content)).get_sheet_by_index(0).to_python()
    assert [row[:4] for row in rows] == [
        ["Change", "English", "Use", "Do not use"],
        ["Replaced", "provider", "Anbieter", "Provider"],
        ["Withdrawn", "printer", "", "Drucker"],
        ["New", "cable", "=Kabel", ""],
    ]
