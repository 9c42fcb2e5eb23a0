"""The main job in Chromium, against `termloom serve` and a real Celery worker."""

import csv
import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.fixtures.browsers import accessibility_violations, press, printed_link, running
from tests.fixtures.projects import PASSWORD
from tests.fixtures.sample import write_sample

SYNONYMS = {("répertoire", "folder"), ("répertoire", "directory")}
PATIENCE_MS = 120_000


@pytest.fixture
def set_up_link(transactional_db, browser, tmp_path):
    with ExitStack() as processes:
        link = printed_link(processes.enter_context(running(tmp_path / "home", "serve", "--port", "0")))
        if os.environ.get("REDIS_URL"):
            processes.enter_context(running(tmp_path / "home", "worker"))
        yield link


def asked_pair(page):
    return tuple(page.locator(".asked .term").all_inner_texts()[:2])


def test_from_an_upload_to_a_curated_csv(set_up_link, page, tmp_path):
    page.goto(set_up_link)
    page.get_by_label("Username").fill("terminologist")
    for field in page.locator("[type=password]").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Create the account").click()
    for label, text in (("Name", "Manuals"), ("Source language", "French"), ("Target language", "en")):
        page.get_by_label(label).fill(text)
    page.get_by_role("button", name="Create the project").click()

    page.wait_for_url("**/data/")
    page.get_by_label("Drop files here").set_input_files(write_sample(tmp_path / "manuals.tsv"))
    page.get_by_role("button", name="Import", exact=True).click()
    page.get_by_role("link", name="Choose terms").click(timeout=PATIENCE_MS)
    page.get_by_role("link", name="Synonyms").click()
    page.get_by_role("link", name="Seeds").click()

    page.wait_for_url("**/seeds/")
    first = asked_pair(page)
    press(page, "n")
    press(page, "z")
    assert asked_pair(page) == first
    for _ in range(20):
        if asked_pair(page) != ("dossier", "folder"):
            press(page, "u")
    assert not accessibility_violations(page)
    press(page, "y")
    page.keyboard.press("r")

    page.wait_for_url("**/review/")
    page.evaluate("window.sameDocument = true")
    expect(page.locator(".concordance mark").first).to_be_visible()
    assert not accessibility_violations(page)
    first = asked_pair(page)
    page.keyboard.press("c")
    page.keyboard.type("yes and no are only letters here\n")
    press(page, "u")
    press(page, "z")
    assert asked_pair(page) == first
    for _ in range(2):
        while page.locator("#question").count():
            press(page, "y" if asked_pair(page) in SYNONYMS else "n")
        if page.get_by_role("button", name="Ask me more").count():
            press(page, "m")
    expect(page.get_by_text("every member is judged").first).to_be_visible()
    assert page.evaluate("window.sameDocument")

    page.get_by_role("link", name="Term base", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download CSV").click()
    content = download.value.path().read_text("utf-8")
    assert content.startswith("\ufeff")
    rows = list(csv.DictReader(content[1:].splitlines()))
    assert {(row["source"], row["target"], row["origin"]) for row in rows} == {
        ("dossier", "folder", "seed"),
        *((*pair, "confirmed") for pair in SYNONYMS),
    }
    assert len({row["concept"] for row in rows}) == 1
