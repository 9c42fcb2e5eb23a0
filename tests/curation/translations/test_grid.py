"""Filling the term base's languages from the memory, through the screen's requests, the API and the command."""

import csv
import io
from uuid import uuid4

import pytest

from curation.translations import accepting, search
from curation.translations.news import translation_news
from lexicon.jobs.queue import create_job
from lexicon.jobs.running import run_job
from lexicon.models import ConceptTerm, Membership
from lexicon.termbase.edits import create_concept, delete_concept
from termloom.cli.translations import suggest
from tests.fixtures.concepts import concept_with, import_glossary
from tests.fixtures.judging import Api
from tests.fixtures.projects import add_person, client_of
from tests.fixtures.teams import address
from tests.fixtures.terms import decide


class Screen:
    def __init__(self, project, user):
        self.project, self.client = project, client_of(user)

    def page(self, **filters):
        return self.client.post(address(self.project, "translation-rows"), filters, "application/json").json()

    def cells(self, **filters):
        rows = self.page(**{"state": "all"} | filters)["rows"]
        return {(row["source"], code): cell for row in rows for code, cell in row["cells"].items()}

    def states(self, **filters):
        return {name: cell["standing"]["state"] for name, cell in self.cells(**filters).items()}

    def send(self, answer, **decision):
        decision = {"answer": answer, "terms": [], "key": uuid4().hex} | decision
        sent = self.client.post(
            address(self.project, "decide-translations"), {"decisions": [decision]}, "application/json"
        )
        return sent.json()["results"][0] | {"key": decision["key"]}

    def decide(self, answer, source, language, text="", **more):
        cell = {"term": concept_with(self.project, source).pk, "language": language, "translations": {language: text}}
        return self.send(answer, terms=[cell | more])

    def accept_sure(self, **filters):
        return self.send("keep", sure={"most": self.page(**filters)["counts"]["sure"], **filters})


@pytest.fixture
def project(trilingual, admin, tmp_path):
    import_glossary(trilingual, tmp_path, "fr\ntraceur\nserveur\nhôte\nrépertoire\nfusée\n")
    return trilingual


def translations(project):
    rows = ConceptTerm.objects.live(project).exclude(term__language="fr")
    return {(row.term.language, row.term.text): row.example for row in rows}


def work_off(project):
    for job in project.jobs.unfinished():
        run_job(job.pk)


def test_a_cell_has_the_best_translation_its_rivals_and_whether_it_is_sure(project, admin):
    cells = Screen(project, admin).cells()
    assert (cells["serveur", "de"]["target"], cells["serveur", "de"]["sure"]) == ("Server", True)
    rivals = cells["hôte", "en"]
    assert {(each["text"], each["share"]) for each in rivals["translations"]} == {("server", 0.5), ("host", 0.5)}
    assert not rivals["sure"] and cells["fusée", "en"]["standing"]["state"] == "missing"


def test_one_action_accepts_the_sure_cells_with_examples_and_one_undo_takes_them_back(project, admin):
    screen = Screen(project, admin)
    sure = {(code, cell["target"]) for (_, code), cell in screen.cells().items() if cell["sure"]}
    assert translation_news(project, admin).sure == len(sure) > 1
    assert not screen.send("keep", sure={"most": 1})["is_stored"] and not translations(project)
    key = screen.accept_sure()["key"]
    assert screen.send("keep", sure={"most": len(sure)}, key=key)["is_stored"]
    assert set(translations(project)) == sure and all(text in line for (_, text), line in translations(project).items())
    assert screen.page()["counts"]["sure"] == 0
    screen.send("undo", undoes=key)
    assert not translations(project) and screen.page()["counts"]["sure"] == len(sure)


def test_a_worker_searches_and_accepts_what_is_too_much_for_a_request(project, admin, monkeypatch):
    monkeypatch.setattr(search, "SEARCHED_AT_ONCE", 2)
    monkeypatch.setattr(accepting, "CELLS_AT_ONCE", 1)
    decide(project, admin, "keep", "imprimante", translations={})
    screen = Screen(project, admin)
    assert screen.page()["work"] == "searching" and not screen.send("keep", sure={"most": 100})["is_stored"]
    work_off(project)
    sure, key = screen.page()["counts"]["sure"], screen.accept_sure()["key"]
    assert screen.page()["work"] == "accepting" and not screen.send("undo", undoes=key)["is_stored"]
    work_off(project)
    assert len(translations(project)) == sure > 2
    (step,) = screen.client.get(address(project, "translations")).context["start"]["history"]
    assert (step["key"], step["size"]) == (key, sure)
    screen.send("undo", undoes=key)
    work_off(project)
    assert not translations(project)


def test_the_grid_says_which_language_is_being_built(project, admin):
    create_job(project.pair("de"), "build")
    assert Screen(project, admin).page()["outlook"]["text"].startswith("German is being built.")
    assert not Screen(project, admin).page(languages="en")["work"]


def test_a_rival_a_typed_translation_and_a_refusal(project, admin):
    screen = Screen(project, admin)
    screen.decide("keep", "hôte", "de", "Rechner")
    screen.decide("keep", "fusée", "en", "rocket")
    screen.decide("reject", "serveur", "de")
    assert "Rechner" in translations(project)["de", "Rechner"] and translations(project)["en", "rocket"] == ""
    assert not screen.decide("keep", "fusée", "de")["is_stored"]
    screen.accept_sure(languages="de")
    assert screen.states()["serveur", "de"] == "rejected" and screen.states()["serveur", "en"] == "open"
    assert [row["source"] for row in screen.page(state="rejected")["rows"]] == ["serveur"]


def test_the_counts_follow_edits_of_the_term_base_and_show_drift(project, admin):
    screen = Screen(project, admin)
    before = screen.page()["counts"]
    delete_concept(project, concept_with(project, "fusée"), admin)
    create_concept(project, admin, {"fr": "mot de passe", "en": "password"})
    create_concept(project, admin, {"fr": "pavé numérique", "en": "number pad"})
    counts = screen.page()["counts"]
    assert (counts["missing"], counts["kept"], counts["drifted"]) == (before["missing"] - 2, 2, 1)
    assert screen.cells(state="drifted")["pavé numérique", "en"]["target"] == "keypad"
    screen.decide("reject", "pavé numérique", "en")
    assert screen.page()["counts"]["drifted"] == 0 and ("en", "number pad") in translations(project)


def test_a_decision_that_is_sent_again_is_stored_once_whatever_it_did_to_its_cell(project, admin):
    screen = Screen(project, admin)
    create_concept(project, admin, {"fr": "pavé numérique", "en": "pad"})
    drifted = {"term": concept_with(project, "pavé numérique").pk, "language": "en", "translations": {"en": "pad"}}
    cell = {"term": concept_with(project, "serveur").pk, "language": "de"}
    for number, (answer, sent) in enumerate([("keep", cell), ("reject", cell), ("keep", drifted)]):
        first, again = (screen.send(answer, terms=[sent], key=str(number)) for _ in range(2))
        assert first == again and first["is_stored"]
    assert set(translations(project)) == {("en", "pad")} and screen.page()["counts"]["drifted"] == 0


def test_a_member_sees_and_decides_only_their_languages(project, annotator):
    Membership.objects.filter(user=annotator).update(languages=["de"])
    screen = Screen(project, annotator)
    assert {code for _, code in screen.cells(languages="en,de")} == {"de"}
    assert not screen.decide("keep", "serveur", "en")["is_stored"]
    screen.accept_sure(languages="en")
    assert {code for code, _ in translations(project)} == {"de"}


def test_an_annotator_cannot_tell_what_a_colleague_decided(project, annotator):
    colleague, seen = Screen(project, add_person(project, "colleague")), []
    for answer in ("keep", "reject"):
        key = colleague.decide(answer, "hôte", "en", "host")["key"]
        seen.append(
            [
                Screen(project, annotator).page(state=state, q=q)
                for state in ("all", "kept", "settled")
                for q in ("", "host")
            ]
        )
        colleague.send("undo", undoes=key)
    assert seen[0] == seen[1] and "colleague" not in str(seen)


def test_the_command_and_the_api_give_the_same_suggestions(project, admin, capsysbinary):
    api = Api(admin, project)
    identifier = concept_with(project, "serveur").identifier
    api.post("translation-decisions/", answer="keep", cells=[{"concept": identifier, "language": "de"}])
    suggest("sample")
    printed = list(csv.DictReader(io.StringIO(capsysbinary.readouterr().out.decode())))
    (left,) = [",".join(row.values()) for row in printed if row["source"] == "serveur"]
    assert left == f"{identifier},serveur,en,server,24,1.00,1"
    page = api.get("suggestions/")
    cells = [(row["source"], *each) for row in page["results"] for each in row["languages"].items()]
    offered = [
        (source, code, t["text"]) for source, code, cell in cells if not cell["terms"] for t in cell["translations"]
    ]
    assert page["complete"] and offered == [(row["source"], row["language"], row["target"]) for row in printed]
