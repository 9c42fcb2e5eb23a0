"""What a program that translates calls: the prompt, the check and proposals."""

import pytest
from django.test import Client

from lexicon.check.answers import dismiss
from lexicon.models import ChangeSet, ConceptTerm, Maker, Role
from lexicon.projects.tokens import issue_token
from tests.fixtures.concepts import concept_with, exported
from tests.fixtures.projects import add_person


@pytest.fixture
def post(office):
    client = Client(headers={"Authorization": f"Bearer {issue_token(add_person(office, 'ci', Role.READER), 'CI')}"})

    def call(path, target="de", status=200, **body):
        reply = client.post(f"/api/v1/projects/office/{path}/?target={target}", body, "application/json")
        assert reply.status_code == status, reply.text
        return reply.json()

    return call


def test_a_prompt_has_just_the_terms_of_the_text(post):
    assert post("prompt", text="Cloudbox folders, more folders, and a provider")["prompt"].splitlines() == [
        "When you translate from English into German, follow this glossary. Inflect each term as its sentence needs.",
        '- "Cloudbox": do not translate.',
        '- "folder": use "Ordner"; also allowed: "Mappe"; never "Katalog".',
        '- "provider": use "Provider". Meaning: Who supplies a service.',
    ]
    assert [(each["concept"], each["use"]) for each in post("prompt", "fr", text="A directory")["terms"]] == [
        ("folder", "dossier")
    ]
    assert post("prompt", text="Nothing here") == {"prompt": "", "terms": []}
    assert "de, fr" in post("prompt", "", 400, text="A folder")["detail"]


def test_findings_say_where_and_what_to_replace(post, office):
    segments = [
        {"source": "The folder", "target": "Die Mappe"},
        {"id": "two", "source": "A folder\n\n😀 The <b>folder</b>", "target": "Ein Ordner\n😀 Das <b>Verzeichnis</b>"},
        {"source": "Start Cloudbox.", "target": "Starte Wolkenkiste."},
        {"source": "A directory"},
    ]
    findings = (checked := post("check", segments=segments))["findings"]
    assert [
        (each["segment"], each["unit"], each["used"], each["replacement"], each["language"]) for each in findings
    ] == [
        (1, "two", "Verzeichnis", "Ordner", "de"),
        (2, "", "Wolkenkiste", "Cloudbox", "de"),
        (3, "", "directory", "folder", "en"),
    ]
    assert (checked["passed"], segments[1]["target"][slice(*findings[0]["target_spans"][0])]) == (False, "Verzeichnis")
    assert post("check", segments=segments[:1], preferred=True)["findings"][0]["kind"] == "admitted"
    dismiss(office.pair("de"), [findings[0]["id"]])
    assert post("check", segments=segments[:2]) == {"passed": True, "findings": []}


def test_limits_are_refused_and_a_word_as_long_as_they_allow_is_checked(post):
    word = "ungen" * 19_990
    assert not post("check", segments=[{"source": f"folder {word}", "target": word}])["passed"]
    assert "in parts" in post("check", status=400, segments=[{"source": word, "target": word}] * 2)["detail"]
    post("check", status=400, segments=[{"source": "a"}] * 1001)
    post("check", status=400, segments=[{"source": "a", "translation": "b"}])
    post("prompt", status=400, text=word * 2)


def test_a_programs_proposals_change_nothing_unless_they_are_asked_for(post, office):
    before, segments = exported(office, format="tbx3"), [{"source": "The folder", "target": "Das Verzeichnis"}]
    assert (
        post("proposals", status=201, terms={"en": "Folder", "de": "Verzeichnis"}, program="Bot")["concept"] == "folder"
    )
    new = post("proposals", status=201, terms={"en": "mouse", "DE": "Maus"}, definition="A pointer.")["concept"]
    post("proposals", status=201, concept="folder", definition="Hält Dateien.", definition_language="de")
    assert exported(office, format="tbx3") == before
    assert [post("check", segments=segments, proposed=asked)["passed"] for asked in (False, True)] == [False, True]
    assert [len(post("prompt", text="A mouse", proposed=asked)["terms"]) for asked in (False, True)] == [0, 1]
    assert set(ConceptTerm.objects.waiting(office).values_list("term__text", "proposed_as")) == {
        (text, Maker.PROGRAM) for text in ("Verzeichnis", "mouse", "Maus")
    }
    for concept in concept_with(office, "folder"), office.concepts.get(identifier=new):
        assert [each["as"] for each in concept.proposed_definitions.values()] == [Maker.PROGRAM]
    assert ChangeSet.objects.filter(name="Bot", user__username="ci").count() == 1


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"terms": {"en": "folder", "fr": "classeur", "de": "Ordner"}}, "already has “Ordner”"),
        ({"terms": {"de": "Maus"}}, "source language"),
        ({"terms": {"en": "mouse", "xx": "Maus"}}, "no language"),
        ({"concept": "absent", "definition": "Text"}, "no concept"),
        ({"concept": "folder"}, "terms or a definition"),
    ],
)
def test_a_refused_proposal_leaves_nothing(post, office, body, message):
    assert message in post("proposals", status=400, **body)["detail"]
    assert not ConceptTerm.objects.waiting(office).exists()
