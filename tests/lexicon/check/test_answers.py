"""From a finding to a mended file."""

import io
from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from playwright.sync_api import expect
from python_calamine import CalamineWorkbook

from lexicon.check.jobs import reports, reports_of
from lexicon.jobs.running import follow_job
from lexicon.models import Project
from lexicon.termbase.edits import create_concept
from lexicon.termbase.merge import merge_concepts
from tests.fixtures.browsers import accessibility_violations
from tests.fixtures.concepts import concept_with, terms
from tests.fixtures.deliveries import MEMORY
from tests.fixtures.projects import client_of


def address(name, *arguments):
    return reverse(name, args=["office", *arguments])


class Desk:
    def __init__(self, project, user):
        self.project, self.client = project, client_of(user)

    def check(self, name="job.tmx", content=MEMORY, **choices):
        self.client.post(address("run-consistency"), {"main": SimpleUploadedFile(name, content.encode()), **choices})
        self.job = follow_job(reports(self.project).first())

    def get(self, name="consistency-report", **query):
        return self.client.get(address(name, self.job.pk), {"language": "de"} | query)

    def cards(self, **query):
        return [(card.first.term, card.words, len(card.group.findings)) for card in self.get(**query).context["cards"]]

    def finding(self, used, language=0):
        report = reports_of(self.project, self.job)[language]
        return next(each for each in report.findings(states=["open", "replaced", "dismissed"]) if each.used == used)

    def answer(self, action, about, language="de", **form):
        to = f"{address('answer-findings', self.job.pk)}?language={language}"
        return self.client.post(to, {"action": action, "about": about, **form}, headers={"HX-Request": "true"})

    def rewrite(self, used, translation):
        finding = self.finding(used)
        return self.answer("rewrite", finding.id, translation=translation, seen=finding.mended)

    def mended(self):
        return self.get("mended-file", download="").getvalue().decode()


@pytest.fixture
def desk(office, checker):
    desk = Desk(office, checker)
    desk.check()
    return desk


def test_findings_are_grouped_by_the_words_used_in_every_language(desk):
    assert desk.cards() == [("provider", "Anbieter", 4), ("folder", "Verzeichnis", 1), ("Katalog", "Katalog", 1)]
    assert desk.cards(language="fr") == [("provider", "prestataire", 1)]
    assert desk.get().context["languages"] == [("de", 6), ("fr", 1)]
    desk.check(preferred="on", code="de")
    assert (desk.cards(kind="admitted"), desk.get().context["languages"]) == ([("folder", "Mappe", 1)], [("de", 7)])


def test_an_answer_moves_nothing_on_later_pages(desk, monkeypatch):
    monkeypatch.setattr("lexicon.check.views.findings.GROUPS_LISTED", 1)
    onward = desk.get().context["next"]
    desk.answer("dismiss", desk.finding("Anbieter").group)
    assert desk.cards(**{"from": onward}) == [("folder", "Verzeichnis", 1)]


def test_replacements_in_two_languages_reach_the_file_and_one_across_a_tag_is_left(desk):
    group = desk.finding("Anbieter").group
    for said in "Replaced in 4 segments.", "Replaced in 0 segments.":  # a double click
        assert said in desk.answer("replace", group, used=["Anbieter", "Anbieters"], new=["Provider", "Providers"]).text
    desk.answer("replace", desk.finding("Katalog").group, used="Katalog", new="Ordner")
    desk.answer("replace", desk.finding("prestataire", 1).id, "fr", used="prestataire", new="fournisseur")
    assert desk.mended() == MEMORY.replace("Anbieter", "Provider").replace("prestataire", "fournisseur")
    page = desk.get("mended-file")
    assert (page.context["made"], "would cross a tag" in page.text) == (5, True)
    desk.answer("take-back", group)
    assert desk.mended() == MEMORY.replace("prestataire", "fournisseur")


def test_a_rewritten_sentence_settles_each_finding_whose_words_changed(desk):
    old, new = "Öffnen Sie das Verzeichnis eines Anbieters.", "Öffnen Sie den Ordner eines Providers."
    stale = desk.finding("Verzeichnis")
    desk.rewrite("Verzeichnis", new)
    assert (desk.mended(), desk.get().context["counts"]["replaced"]) == (MEMORY.replace(old, new), 2)
    refused = desk.answer("rewrite", stale.id, translation="Anders.", seen=stale.mended)
    assert (refused.status_code, new in refused.text) == (422, True)
    desk.answer("take-back", stale.id)
    assert desk.mended() == MEMORY.replace("eines Anbieters", "eines Providers")
    desk.rewrite("Verzeichnis", old)
    assert (desk.mended(), desk.get().context["to_do"]) == (MEMORY, 6)


def test_a_catalogue_is_mended_in_its_plural_and_keeps_its_placeholders(desk):
    catalogue = (Path(__file__).with_name("cases") / "plural-forms.po").read_text("utf-8")
    desk.check("de.po", catalogue)
    assert "stands for a tag" in desk.rewrite("Verzeichnisse", "Ordner wurden … verschoben.").text
    desk.rewrite("Verzeichnisse", "… Ordner sind verschoben.")
    assert desk.mended() == catalogue.replace("Verzeichnisse wurden", "Ordner sind")
    desk.check("a.tsv", "en\tde\nThe folder\tDas Verzeichnis\n")
    assert "Mended file" not in desk.get().text
    assert "XLIFF, PO and TMX files are mended" in desk.get("mended-file").text


def test_answers_hold_in_later_checks_of_their_language_alone(desk):
    provider, folder = desk.finding("Anbieter"), desk.finding("Verzeichnis")
    desk.answer("dismiss-term", provider.id)
    desk.answer("replace", folder.id, used="Verzeichnis", new="Ordner")
    desk.check()
    assert (desk.cards(), len(desk.cards(language="fr"))) == ([("Katalog", "Katalog", 1)], 1)
    assert desk.cards(kind="replaced") == [("folder", "Verzeichnis", 1)]
    desk.answer("reinstate", provider.group)
    assert desk.cards()[0] == ("provider", "Anbieter", 4)


def test_admitted_words_join_the_concept_even_after_a_merge(desk, office, checker):
    desk.answer("admit", desk.finding("Katalog").group)
    group = desk.finding("Anbieter").group
    desk.answer("admit", group, words="Anbieter")
    assert "has these words already" in desk.answer("admit", group, words="Provider").text
    assert terms(concept_with(office, "provider"), "de") == {"Provider": "preferred", "Anbieter": "admitted"}
    assert (desk.cards(), len(desk.cards(kind="accepted"))) == ([("folder", "Verzeichnis", 1)], 2)
    other = create_concept(office, checker, {"en": "binder"})
    merge_concepts(office, concept_with(office, "folder"), other, checker)
    desk.answer("admit", desk.finding("Verzeichnis").group, words="Verzeichnis")
    desk.check()
    assert (desk.cards(), terms(other, "de")["Verzeichnis"]) == ([], "admitted")


def test_where_approval_is_on_the_words_are_only_proposed(desk, office):
    Project.objects.update(needs_approval=True)
    assert "waiting for approval" in desk.answer("admit", desk.finding("Anbieter").group, words="Anbieter").text
    assert "Anbieter" not in terms(concept_with(office, "provider"), "de")
    for choices, first in ({}, "provider"), ({"proposed": "on"}, "folder"):
        desk.check(**choices)
        assert desk.cards()[0][0] == first


def test_the_feedback_has_plain_words_comments_and_corrections_but_nothing_dismissed(desk):
    desk.answer("dismiss", desk.finding("Anbieter").group)
    desk.answer("comment", desk.finding("Katalog").group, comment="=Never this")
    desk.rewrite("Verzeichnis", "Öffnen Sie den Ordner eines Anbieters.")
    book = CalamineWorkbook.from_filelike(io.BytesIO(desk.get("download-consistency", feedback="").getvalue()))
    feedback, listed = (book.get_sheet_by_name(name).to_python() for name in book.sheet_names)
    assert [row[3:7] for row in feedback] == [
        ["German", "What is wrong", "Corrected translation", "Comment"],
        [
            "Öffnen Sie das Verzeichnis eines Anbieters.",
            "“folder” is translated as “Verzeichnis”. Use “Ordner”.",
            "Öffnen Sie den Ordner eines Anbieters.",
            "",
        ],
        ["Ein neuer Katalog", "“Katalog” is deprecated. Use “Ordner”.", "", "=Never this"],
    ]
    assert [row[:4] for row in listed[1:]] == [["folder", "Ordner", "Mappe", "Katalog"]]


@pytest.mark.parametrize(
    ("action", "form", "message"),
    [
        ("replace", {"used": "Anbieter", "new": " "}, "Nothing was changed"),
        ("replace", {"used": "Anbieter", "new": "x" * 5001}, "limit"),
        ("admit", {"words": ""}, "term"),
        ("comment", {}, "Write the comment"),
        ("dismiss", {"language": "fr"}, "does not have those findings"),
        ("other", {}, "cannot be done"),
    ],
)
def test_an_answer_that_makes_no_sense_is_refused(desk, action, form, message):
    refused = desk.answer(action, desk.finding("Anbieter").group, **form)
    assert (refused.status_code, message in refused.text, desk.get().context["to_do"]) == (422, True, 6)


def test_the_command_checks_every_language_and_writes_feedback(office, termloom):
    Path("job.tmx").write_text(MEMORY, "utf-8")
    assert [termloom("check", "office", "job.tmx", *more)[1].count("\n") - 1 for more in ([], ["--target", "fr"])] == [
        7,
        1,
    ]
    assert "Name one of these" in termloom("check", "office", "job.tmx", "--dismiss", "0" * 16)[0]
    termloom("check", "office", "job.tmx", "--feedback", "out.xlsx")
    assert CalamineWorkbook.from_path("out.xlsx").sheet_names == ["Feedback de", "Terms de", "Feedback fr", "Terms fr"]


@pytest.mark.django_db(transaction=True)
def test_a_reviewer_mends_a_delivery_by_keyboard_and_copies_a_prompt(office, checker, page_of):
    page = page_of(checker, address("consistency"))
    page.set_input_files("[name=main]", {"name": "job.tmx", "mimeType": "text/xml", "buffer": MEMORY.encode()})
    page.get_by_role("button", name="Check the file").click()
    page.wait_for_selector(".job")
    follow_job(reports(office).get())
    expect(page.get_by_role("heading", name="provider: Anbieter 4 times, glossary Provider")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("r")
    page.get_by_label("Replace Anbieters").fill("Providers")
    assert not accessibility_violations(page)
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="To do 2")).to_be_visible()
    page.keyboard.press("j")
    page.keyboard.press("e")
    field = page.get_by_label("The translation as it should read")
    expect(field).to_have_value("Öffnen Sie das Ordner eines Providers.")
    expect(field).to_be_focused()
    field.fill("Öffnen Sie den Ordner eines Providers.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="To do 1")).to_be_visible()
    page.keyboard.press("j")
    for key, left in ("d", 0), ("z", 1):
        page.keyboard.press(key)
        expect(page.get_by_role("link", name=f"To do {left}")).to_be_visible()
    page.get_by_role("link", name="Mended file").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the mended file").click()
    wanted = MEMORY.replace("Anbieter", "Provider").replace("das Verzeichnis", "den Ordner")
    assert download.value.path().read_text("utf-8") == wanted

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto(address("prompt"))
    page.get_by_label("The English text").fill("Two folders")
    page.get_by_label("Its translation").fill("Zwei Kataloge")
    expect(page.get_by_text("“Kataloge” is deprecated")).to_be_visible()
    page.get_by_role("button", name="Copy as prompt").click()
    assert '"folder": use "Ordner"' in page.evaluate("navigator.clipboard.readText()")
    assert not accessibility_violations(page)
