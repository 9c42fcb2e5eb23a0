import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from playwright.sync_api import expect

from curation.synonyms.seeds import proposals
from lexicon.termbase import edits
from lexicon.termbase.snapshots import take_snapshot
from tests.fixtures.browsers import accessibility_violations
from tests.fixtures.concepts import import_glossary
from tests.fixtures.projects import client_of


def address(name, *arguments):
    return reverse(name, args=["sample", *arguments])


@pytest.mark.django_db(transaction=True)
def test_from_a_new_concept_to_a_deprecated_term(project, reviewer, page_of):
    page = page_of(reviewer, address("concordance") + "?q=plotter")
    page.get_by_role("button", name="Propose", exact=True).first.click()
    page.get_by_role("button", name="Propose the pair").click()
    expect(page.get_by_text("“traceur / plotter” is now first of the proposed seeds")).to_be_visible()

    page.goto(address("lexicon"))
    page.keyboard.press("a")
    page.get_by_label("French").fill("clavier")
    page.get_by_label("English").fill("keyboard")
    page.get_by_role("button", name="Add the concept").click()
    page.get_by_label("New English term", exact=True).fill("keypad")
    page.keyboard.press("Enter")
    page.get_by_role("form", name="Status of keypad").get_by_role("button", name="deprecated").click()
    expect(page.locator(".differences").first).to_contain_text("admitted → deprecated")
    assert not accessibility_violations(page)


def test_a_conflict_keeps_what_was_typed_and_the_colleagues_other_fields(empty_project, reviewer, admin):
    concept = edits.create_concept(empty_project, admin, {"fr": "clé", "en": "key"})
    edits.revise_concept(empty_project, concept, admin, {"definition": "Theirs", "note": "Their note"})
    form = {"revision": 1, "definition": "<b>Mine", "seen_definition": "", "note": "", "seen_note": ""}
    response = client_of(reviewer).post(address("concept", concept.pk), form)
    assert (response.status_code, empty_project.concepts.get().definition) == (409, "Theirs")
    assert all(text in response.text for text in ("&lt;b&gt;Mine", "Theirs", "Their note</textarea>"))


def test_pages_take_the_same_queries_however_many_concepts(empty_project, reviewer, tmp_path):
    client, snapshot, counts = client_of(reviewer), take_snapshot(empty_project, "Empty"), []
    for size in (2, 40):
        rows = "".join(f"{n},mot {n},word {n}\n1,terme {n},word {n}\n" for n in range(1, size + 1))
        import_glossary(empty_project, tmp_path, "id,French,English\n" + rows)
        concept = empty_project.concepts.get(identifier="1")
        with CaptureQueriesContext(connection) as queries:
            for path in (address("lexicon"), address("concept", concept.pk), address("snapshot", snapshot.pk)):
                assert client.get(path).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_export_screen_says_what_a_format_leaves_out(empty_project, reviewer):
    client, concept = client_of(reviewer), edits.create_concept(empty_project, reviewer, {"fr": "clé", "en": "key"})
    edits.add_term(empty_project, concept, reviewer, "en", "wrench")
    assert "wrench" in client.get(address("export-losses"), {"format": "deepl"}).text
    download = client.get(address("download-lexicon"), {"format": "deepl", "reverse": "1"})
    assert download.getvalue().decode() == "key\tclé\nwrench\tclé\n"
    assert client.get(address("download-lexicon"), {"format": "doc"}).status_code == 422


def test_the_concordance_finds_either_language_a_translation_and_part_of_a_word(project, annotator):
    client = client_of(annotator)

    def counts(**query):
        return tuple(client.get(address("concordance"), query).context["counts"].values())

    assert (counts(q="Annuaire"), counts(q="phone book")) == ((16, 0), (0, 8))
    assert (counts(q="annuaire", translation="directory"), counts(q="NNUAIR")) == ((8, 0), (16, 0))
    client.post(address("propose-pair"), {"source": "annuaire", "target": "phone book"})
    assert str(proposals(project.pair()).first()) == "annuaire / phone book"
