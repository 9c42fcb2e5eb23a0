import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect

from lexicon.jobs.running import follow_job
from lexicon.models import Role
from lexicon.termbase import edits
from lexicon.termbase.changes import act
from lexicon.termbase.suggestions import Suggestion, _apply, accept, suggest
from tests.curation.termbase.test_other_tools import THREE
from tests.fixtures.browsers import accessibility_violations
from tests.fixtures.concepts import concept_record, concept_with, exported, import_glossary, terms
from tests.fixtures.projects import add_person, client_of, judge


def address(name, *arguments):
    return reverse(name, args=["sample", *arguments])


def test_the_corpus_fills_in_what_is_accepted_and_then_suggests_nothing_more(project, reviewer, tmp_path):
    import_glossary(project, tmp_path, "id,French,English\n1,imprimante,\n2,clavier,keypad\n2,clavier,keyboard\n")
    ids = list(project.concepts.order_by("pk").values_list("pk", flat=True))
    found = suggest(project.pair(), ids)
    assert (
        accept(
            project.pair(), reviewer, ids, {each.key for each in found if each.kind != "part_of_speech"}
        ).changes.count()
        == 2
    )
    printer, keyboard = concept_with(project, "imprimante"), concept_with(project, "clavier")
    assert terms(printer, "target") == {"printer": "preferred"}
    assert terms(keyboard, "target") == {"keyboard": "preferred", "keypad": "admitted"}
    assert "your printer" in concept_record(printer).target_terms[0].example
    assert {(each.kind, each.texts[0]) for each in suggest(project.pair(), ids)} == {("part_of_speech", "noun")}


def test_a_full_form_is_paired_with_its_like(empty_project, reviewer):
    concept = edits.create_concept(empty_project, reviewer, {"fr": "IRM", "en": "MRI"})
    with edits.editing(act(empty_project, reviewer), concept, None) as entry:
        _apply(entry, ("fr", "en"), Suggestion(concept.pk, "full_form", ("IRM", "MRI"), ("imagerie", "imaging")))
    assert [(pair.source, pair.target) for pair in concept_record(concept).pairs] == [
        ("IRM", "MRI"),
        ("imagerie", "imaging"),
    ]


def test_a_bulk_edit_reaches_the_list_that_was_seen_and_stays_made(empty_project, reviewer, tmp_path):
    content = "id,French,English,subject\n1,clé,key,Old\n2,clef,key,Old\n3,mur,wall,Old\n"
    import_glossary(empty_project, tmp_path, content)
    client, form = client_of(reviewer), {"query": "q=key", "change": "subject", "subject": "Locks"}
    assert "list has changed" in client.post(address("edit-concepts"), form | {"all": 1}, follow=True).text
    assert "Changed 2 concepts" in client.post(address("edit-concepts"), form | {"all": 2}, follow=True).text
    import_glossary(empty_project, tmp_path, content)
    assert [concept.subject for concept in empty_project.concepts.order_by("pk")] == ["Locks", "Locks", "Old"]
    client.post(address("edit-concepts"), {"all": 3, "change": "delete"})
    client.post(address("edit-concepts"), {"all": 1, "query": "only=deleted&q=mur", "change": "restore"})
    client.post(address("edit-concepts"), {"all": 1, "change": "do_not_translate"})
    assert exported(empty_project, format="deepl") == b"mur\tmur\n"


def test_a_reviewer_imports_a_glossary_and_nothing_else(empty_project, reviewer):
    client, upload = client_of(reviewer), SimpleUploadedFile("terms.tbx", THREE.replace('"de"', '"fr"').encode())
    preview = client.post(address("add-glossary"), {"file": upload}).url
    assert client.post(preview, {"kind": "corpus", "import": ""}).status_code == 403
    changes = client.post(preview, {"kind": "glossary", "import": ""}).url
    assert "3 new" in client.get(changes).text
    assert client.post(changes, {"import": ""}).url == preview
    follow_job(empty_project.jobs.get(kind="import"))
    assert "3 new" in client.get(preview).text
    assert "válvula" in client.get(address("concept", concept_with(empty_project, "valve").pk)).text


def test_a_reader_sees_no_judging_and_a_deleted_concept_has_no_controls(project, candidate_set, admin):
    judge(candidate_set, admin, "répertoire", "directory", "yes")
    concept, reader = candidate_set.concept, client_of(add_person(project, "visitor", Role.READER))
    edits.revise_concept(project, concept, admin, {"definition": "Holds files."})
    for path in (address("lexicon"), address("concept", concept.pk)):
        content = reader.get(path).text.partition("<main")[2]
        assert "répertoire" in content and "Holds files." in content
        assert not any(sign in content for sign in ('method="post"', "confirmed", "admin", "/sets/", "study"))
    edits.delete_concept(project, concept, admin)
    assert reader.get(address("concept", concept.pk)).status_code == 404
    content = client_of(admin).get(address("concept", concept.pk)).text.partition("<main")[2]
    assert content.count("<form") == 1 and "Restore the concept" in content


@pytest.mark.django_db(transaction=True)
def test_a_typed_definition_outlasts_other_edits_and_a_selection_is_filled_in(project, reviewer, page_of):
    concept = edits.create_concept(project, reviewer, {"fr": "imprimante", "en": ""})
    page = page_of(reviewer, address("concept", concept.pk))
    page.get_by_label("Definition", exact=True).fill("Prints pages.")
    page.get_by_label("New French term", exact=True).fill("traceur")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="traceur", exact=True).click()
    page.get_by_label("Usage note").fill("For plans")
    page.get_by_role("button", name="Save the term").click()
    expect(page.locator(".concept-facts")).to_contain_text("For plans")
    expect(page.get_by_label("Definition", exact=True)).to_have_value("Prints pages.")
    page.get_by_role("button", name="Save the details").click()
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    expect(page.get_by_text("Not saved yet")).to_have_count(0)

    page.goto(address("lexicon"))
    page.get_by_label("All 1").check()
    page.keyboard.press("f")
    page.get_by_label("Leave out: Example").check()
    assert not accessibility_violations(page)
    page.keyboard.press("a")
    expect(page.locator(".concept-list")).to_contain_text("printer")
    record = concept_record(project.concepts.get(pk=concept.pk))
    assert (record.definition, record.part_of_speech, record.example) == ("Prints pages.", "noun", "")
