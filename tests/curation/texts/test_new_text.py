"""A text that has no translation yet, from the dropped file to the job's glossary."""

import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from lxml import html

from curation.terms.stop_list import add_stop_terms
from curation.texts import jobs
from lexicon.formats.writers.catalogue import FORMATS
from lexicon.jobs.running import run_job
from lexicon.termbase.edits import create_concept
from termloom.cli.texts import prepare
from tests.fixtures.concepts import concept_with
from tests.fixtures.judging import Api
from tests.fixtures.projects import client_of
from tests.fixtures.teams import address
from tests.fixtures.terms import decide

DEFINITION = "Une éolienne est une machine qui transforme le vent en électricité."
LINES = [
    "Les éoliennes tournent près du serveur.",
    DEFINITION,
    "Le serveur surveille chaque éolienne, et le <b>clavier</b> reste au bureau.",
    "Branchez les claviers au serveur. Les mots de passe sont secrets.",
]
UNITS = "".join(
    f'<trans-unit id="{n}"><source>{line.replace("<", "&lt;")}</source></trans-unit>' for n, line in enumerate(LINES)
)
FILES = {
    "job.txt": "\n\n".join(LINES),
    "job.pot": "".join(f'msgid "{line}"\nmsgstr ""\n\n' for line in LINES),
    "job.xlf": f'<xliff version="1.2"><file source-language="fr" original="a"><body>{UNITS}</body></file></xliff>',
    "job.properties": "".join(f"key{n}={line}\n" for n, line in enumerate(LINES)),
}


class Text:
    def __init__(self, project, user, name="job.txt", content=None):
        self.project, self.client = project, client_of(user)
        self.client.post(
            address(project, "add-text"), {"files": SimpleUploadedFile(name, content or FILES[name].encode())}
        )
        self.job = jobs.texts_of(project).first()
        run_job(self.job.pk)

    def get(self, route, **query):
        return self.client.get(address(self.project, route, self.job.pk), query, follow=True)

    def rows(self, **filters):
        page = self.client.post(address(self.project, "text-rows", self.job.pk), filters, "application/json").json()
        return {row["source"]: row for row in page["rows"]}

    def table(self, route, **query):
        return list(csv.DictReader(io.StringIO(self.get(route, format="csv", **query).getvalue().decode("utf-8-sig"))))


@pytest.mark.parametrize("name", FILES)
def test_any_file_gives_its_terms_in_a_project_with_no_data(empty_project, admin, name):
    row = Text(empty_project, admin, name).rows()["éolienne"]
    assert (row["frequency"], row["cells"]["en"]["group"]) == (3, "new")
    assert row["example"] == row["definition"] == DEFINITION
    assert not empty_project.resources.exists()


def test_each_language_has_its_own_three_groups(trilingual, admin):
    create_concept(trilingual, admin, {"fr": "clavier", "de": "Klaviatur"})
    create_concept(trilingual, admin, {"fr": "imprimante", "de": "Drucker"})
    text = Text(trilingual, admin)
    assert list(text.rows(state="glossary", grouped_by="de")) == ["clavier"]
    assert not text.rows(state="glossary", grouped_by="en")
    assert {"clavier", "serveur"} <= set(text.rows(state="memory", grouped_by="en"))
    assert "éolienne" in text.rows(state="new") and "serveur" not in text.rows(state="new")
    lines = text.get("text-lines", term="serveur", **{"in": "de"}).json()["html"]
    assert "surveille chaque" in lines and "<mark>Server</mark>" in lines

    document = text.get("text-document", language="de").text
    assert document.count(">Klaviatur</rt>") == 2 and "&lt;b&gt;" in document


def test_a_longer_new_term_is_marked_around_a_term_of_the_term_base(empty_project, admin):
    create_concept(empty_project, admin, {"fr": "serveur", "en": "server"})
    content = "Le serveur mandataire répond. Un serveur mandataire filtre. Arrêtez ce serveur mandataire."
    page = html.fromstring(Text(empty_project, admin, content=content.encode()).get("text-document").text)
    marks = page.xpath("//article//a[@data-group='new'][.//*[@data-group='glossary']/rt='server']")
    assert len(marks) == 3 and all("mandataire" in mark.text_content() for mark in marks)


def test_a_kept_term_awaits_its_translation_and_the_downloads_hold_only_this_job(trilingual, admin):
    create_concept(trilingual, admin, {"fr": "clavier", "en": "keyboard", "de": "Tastatur"})
    create_concept(trilingual, admin, {"fr": "imprimante", "en": "printer"})
    text = Text(trilingual, admin)
    decide(trilingual, admin, "keep", "éolienne", translations={}, example=DEFINITION, definition=DEFINITION)
    decide(trilingual, admin, "reject", "vent")
    assert concept_with(trilingual, "éolienne").definition == DEFINITION

    glossary = text.table("text-glossary", grouped_by="de")
    assert {(row["source"], row["target"]) for row in glossary} - {("éolienne", "")} == {("clavier", "Tastatur")}
    for name in FORMATS:
        assert text.get("text-glossary", format=name).has_header("Content-Disposition"), name
    research = text.table("text-research", grouped_by="de")
    assert research[0]["source"] == "éolienne" and not {"clavier", "vent"} & {row["source"] for row in research}

    research[0] |= {"keep": "yes", "target": "Windrad"}
    writer = csv.DictWriter(marked := io.StringIO(), list(research[0]))
    writer.writeheader()
    writer.writerows(research)
    text.client.post(
        address(trilingual, "upload-terms"), {"file": SimpleUploadedFile("r.csv", marked.getvalue().encode())}
    )
    assert text.rows(state="glossary", grouped_by="de")["éolienne"]["cells"]["de"]["listed"] == "Windrad"
    assert concept_with(trilingual, "éolienne").definition == DEFINITION


def test_a_research_sheet_comes_back_in_a_project_with_no_data(empty_project, admin):
    text = Text(empty_project, admin)
    marked = SimpleUploadedFile("r.csv", "keep,source,target,language\nyes,éolienne,wind turbine,en\n".encode())
    text.client.post(address(empty_project, "upload-terms"), {"file": marked})
    assert list(text.rows(state="glossary")) == ["éolienne"]


def test_what_cannot_be_read_says_why_and_a_removed_text_leaves_its_decisions(empty_project, admin, annotator):
    assert "has nothing to read" in Text(empty_project, admin, "figures.txt", b"1 2 3").get("text").text
    text = Text(empty_project, admin)
    decide(empty_project, admin, "keep", "éolienne", translations={})
    remove = address(empty_project, "remove-text", text.job.pk)
    assert "Only a reviewer" in client_of(annotator).post(remove, follow=True).text
    text.client.post(remove)
    assert len(list((empty_project.folder / "texts").iterdir())) == 1 and concept_with(empty_project, "éolienne")


def test_the_command_and_the_api_agree(trilingual, admin, tmp_path, capsysbinary):
    create_concept(trilingual, admin, {"fr": "clavier", "de": "Klaviatur"})
    add_stop_terms(trilingual, admin, ["bur*"])
    (tmp_path / "job.txt").write_text(FILES["job.txt"], "utf-8")
    prepare("sample", [tmp_path / "job.txt"])
    printed = csv.DictReader(io.StringIO(capsysbinary.readouterr().out.decode()))
    assert printed.fieldnames[:7] == ["rank", "source", "frequency", "language", "state", "target", "example"]
    rows = [(row["source"], row["language"], row["state"], row["target"]) for row in printed]
    expected = {
        ("clavier", "de", "glossary", "Klaviatur"),
        ("clavier", "en", "memory", "keyboard"),
        ("éolienne", "de", "new", ""),
    }
    assert expected <= set(rows) and not any(row[0].startswith("bur") for row in rows) and not jobs.texts_of(trilingual)

    api = Api(admin, trilingual)
    run_job(number := api.post("texts/", text=FILES["job.txt"]).json()["id"])
    terms = api.get(f"texts/{number}/terms/")["results"]
    assert rows == [
        (t["source"], code, each["state"], each["target"]) for t in terms for code, each in t["languages"].items()
    ]
