import pytest
from django.urls import reverse

from lexicon.check.finding import find_terms
from lexicon.check.jobs import start_corpus_report, start_translation_report
from lexicon.jobs.running import follow_job
from lexicon.termbase.edits import add_term
from tests.fixtures.concepts import concept_with, import_glossary, terms
from tests.lexicon.check.test_report import GLOSSARY


@pytest.fixture
def visit(project, reviewer, client, tmp_path):
    import_glossary(project, tmp_path, GLOSSARY)
    client.force_login(reviewer)

    def get(name, *arguments, **query):
        return client.get(reverse(name, args=[project.slug, *arguments]), query, follow=True)

    return get


def test_an_open_report_leads_to_the_one_that_replaced_it(visit, project, reviewer):
    first, _, last = (follow_job(start_corpus_report(project, reviewer)).pk for _ in range(3))
    page = visit("consistency-findings", first, kind="missing", q="hôte")
    address = reverse("consistency-findings", args=[project.slug, last], query={"kind": "missing", "q": "hôte"})
    assert page.redirect_chain == [(address, 302)]
    assert "checked again meanwhile" in page.text
    assert "attachment" in visit("download-consistency", first)["Content-Disposition"]
    assert visit("consistency-report", last + 1).status_code == 404


def test_a_search_with_no_match_does_not_give_the_all_clear(visit, project, reviewer):
    report = follow_job(start_corpus_report(project, reviewer)).pk
    for kind in "deprecated", "missing", "dismissed":
        text = visit("consistency-findings", report, kind=kind, q="zèbre").text
        assert "Nothing on this tab is about “zèbre”" in text
        assert "No deprecated term is in use" not in text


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
    missing, apart = (visit("consistency-findings", report, kind=kind) for kind in ("missing", "misaligned"))
    assert "is not to be translated" in missing.text
    assert [[row["source_term"] for row in page.context["page"]] for page in (missing, apart)] == [
        ["imprimante"],
        ["clavier"],
    ]


def test_the_terms_in_a_text_follow_the_latest_edit(visit, project, reviewer):
    def found():
        text = "😀 Two keypads, one Phone Book and a server"
        return [(text[each.start : each.end], each.term, each.status) for each in find_terms(project, text, "target")]

    assert found() == [("keypads", "keypad", "deprecated"), ("Phone Book", "phone book", "admitted")]
    add_term(project, concept_with(project, "hôte"), reviewer, "en", "server")
    assert found()[-1] == ("server", "server", "admitted")
