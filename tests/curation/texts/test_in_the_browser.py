from playwright.sync_api import expect

from curation.texts.jobs import texts_of
from lexicon.jobs.running import run_job
from tests.curation.texts.test_new_text import DEFINITION, FILES
from tests.fixtures.browsers import accessibility_violations
from tests.fixtures.concepts import concept_with
from tests.fixtures.teams import address


def test_a_pasted_text_gives_a_defined_term_a_marked_document_and_a_glossary(empty_project, admin, page_of):
    page = page_of(admin, address(empty_project, "new-texts"))
    page.get_by_text("Paste the text instead").click()
    page.get_by_role("textbox").fill(FILES["job.txt"])
    with page.expect_navigation():
        page.get_by_role("button", name="Find its terms").click()
    run_job(texts_of(empty_project).get().pk)
    page.get_by_role("gridcell", name="éolienne", exact=True).click()
    expect(page.locator("#lines mark").first).to_be_visible()
    assert not accessibility_violations(page)
    page.keyboard.press("i")
    page.get_by_role("gridcell", name="éolienne", exact=True).click()
    page.keyboard.type("ewind turbine\nx")
    with page.expect_download() as download:
        page.get_by_label("Format").select_option("csv")
        page.get_by_role("link", name="Download the glossary").click()
    assert "éolienne,wind turbine" in download.value.path().read_text("utf-8")
    assert concept_with(empty_project, "éolienne").definition == DEFINITION

    page.get_by_role("link", name="Read the text").click()
    expect(page.locator("rt")).to_have_text(["wind turbine"] * 3)
    assert not accessibility_violations(page)
