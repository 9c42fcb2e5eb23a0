import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from lexicon.check.jobs import reports, start_corpus_report, start_translation_report
from lexicon.check.project_terms import find_terms
from lexicon.jobs.running import follow_job, run_job
from lexicon.termbase.edits import add_term, create_concept, delete_concept
from lexicon.termbase.merge import merge_concepts
from tests.fixtures.concepts import concept_with, import_glossary, terms
from tests.fixtures.projects import client_of
from tests.lexicon.check.test_report import GLOSSARY


def address(name, *arguments):
    return reverse(name, args=["sample", *arguments])


@pytest.fixture
def visit(project, reviewer, client, tmp_path):
    import_glossary(project, tmp_path, GLOSSARY)
    client.force_login(reviewer)

    def get(name, *arguments, **query):
        return client.get(reverse(name, args=[project.slug, *arguments]), query, follow=True)

    return get


def test_an_open_report_leads_to_the_one_that_replaced_it(visit, project, reviewer):
    first, _, last = (follow_job(start_corpus_report(project, reviewer)).pk for _ in range(3))
    page = visit("consistency-report", first, kind="missing", q="hôte")
    address = reverse("consistency-report", args=[project.slug, last], query={"kind": "missing", "q": "hôte"})
    assert page.redirect_chain == [(address, 302)]
    assert "checked again meanwhile" in page.text
    assert "attachment" in visit("download-consistency", first)["Content-Disposition"]
    assert visit("consistency-report", last + 1).status_code == 404


def test_a_search_with_no_match_does_not_give_the_all_clear(visit, project, reviewer):
    report = follow_job(start_corpus_report(project, reviewer)).pk
    for kind in "", "deprecated", "missing", "dismissed":
        text = visit("consistency-report", report, kind=kind, q="zèbre").text
        assert "Nothing on this tab is about “zèbre”" in text
        assert "Nothing was found" not in text


def test_one_action_prefers_a_variant_and_deprecates_the_others(visit, project, reviewer, client):
    concept, report = concept_with(project, "annuaire"), follow_job(start_corpus_report(project, reviewer)).pk
    shown = visit("consistency-concept", report, concept.pk).context
    form = {"side": "target", "variant": shown["sides"][0][2], "revision": shown["revision"]}
    for term in "phone book", "directory":  # the second comes from a page that is stale by then
        client.post(reverse("prefer-variant", args=[project.slug, concept.pk]), form | {"term": term})
        assert terms(concept, "target") == {"phone book": "preferred", "directory": "deprecated"}
    variants = visit("consistency-concept", report, concept.pk).context["concept"]["target_variants"]
    assert {row["term"]: row["status"] for row in variants} == terms(concept, "target")


def test_misaligned_and_untranslatable_show_as_such(visit, project, reviewer, tmp_path):
    concept_with(project, "imprimante").terms.filter(term__language="fr").update(do_not_translate=True)
    long = "Après avoir ouvert la boîte et retiré tous les câbles, posez le clavier sur la table."
    (file := tmp_path / "new.tsv").write_text(f"Mon imprimante\tMy printer\n{long}\tAfter you\n", "utf-8")
    report = follow_job(start_translation_report(project, reviewer, {"main": file}, {})).pk
    missing, apart = (visit("consistency-report", report, kind=kind) for kind in ("missing", "misaligned"))
    assert "is not to be translated" in missing.text
    assert [[card.first.term for card in page.context["cards"]] for page in (missing, apart)] == [
        ["imprimante"],
        ["clavier"],
    ]


def test_the_terms_in_a_text_follow_the_latest_edit(visit, project, reviewer):
    def found():
        text = "😀 Two keypads, one Phone Book and a server"
        return [(text[each.start : each.end], each.term, each.status) for each in find_terms(project, text, "en")]

    assert found() == [("keypads", "keypad", "deprecated"), ("Phone Book", "phone book", "admitted")]
    add_term(project, concept_with(project, "hôte"), reviewer, "en", "server")
    assert found()[-1] == ("server", "server", "admitted")
    delete_concept(project, concept_with(project, "clavier"), reviewer)
    merge_concepts(project, concept_with(project, "annuaire"), host := concept_with(project, "hôte"), reviewer)
    assert [each.concept for each in find_terms(project, "A keypad, a phone book, a server", "en")] == [host.pk] * 2


def test_an_uploaded_translation_is_checked_and_not_imported(empty_project, reviewer):
    client = client_of(reviewer)
    create_concept(empty_project, reviewer, {"fr": "clé", "en": "key"})
    upload = SimpleUploadedFile("new.tsv", "fr\ten\nTournez la clé.\tTurn the <handle & wait.\n".encode())
    client.post(address("run-consistency"), {"main": upload})
    job = follow_job(reports(empty_project).get())
    shown = client.get(address("consistency-report", job.pk), {"kind": "missing"}).text
    assert all(text in shown for text in ("new.tsv</bdi>, <bdi>2", "<mark>clé</mark>", "&lt;handle"))
    assert not empty_project.resources.exists()


def test_a_translation_that_cannot_be_read_names_a_field_that_mends_it(empty_project, reviewer):
    client = client_of(reviewer)
    create_concept(empty_project, reviewer, {"fr": "clé", "en": "key"})

    def check(**choices):
        upload = SimpleUploadedFile("new.tsv", "fr\ten\nLa clé de la façade.\tThe handle.\n".encode("mac_roman"))
        onward = client.post(address("run-consistency"), {"main": upload, **choices}).url
        run_job(reports(empty_project).first().pk)
        return client.get(onward).text

    assert "(“Encoding”)" in check(encoding="utf-8")
    assert 'name="encoding"' in client.get(address("consistency")).text
    check(encoding="mac_roman")
    findings = client.get(address("consistency-report", reports(empty_project).first().pk), {"kind": "missing"})
    assert "<mark>clé</mark> de la façade" in findings.text


def test_a_report_with_nothing_in_it_opens_and_downloads(empty_project, reviewer):
    client = client_of(reviewer)
    create_concept(empty_project, reviewer, {"fr": "clé", "en": "key"})
    client.post(address("run-consistency"), {"main": SimpleUploadedFile("new.tsv", b"fr\ten\nBonjour.\tHello.\n")})
    job = follow_job(reports(empty_project).get())
    assert "No concept is translated in several ways" in client.get(address("consistency-variants", job.pk)).text
    query = {"order": "likeliest"}
    assert "No term of the term base occurs" in client.get(address("consistency-report", job.pk), query).text
    assert client.get(address("download-consistency", job.pk)).getvalue().startswith(b"PK")
