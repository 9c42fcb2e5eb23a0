"""The main job in Chromium, against `termloom serve` and a real Celery worker."""

import csv
import os
from contextlib import ExitStack

import pytest
from lxml import etree
from playwright.sync_api import expect

from tests.fixtures.browsers import accessibility_violations, press, printed_link, running
from tests.fixtures.projects import PASSWORD
from tests.fixtures.sample import write_sample_tmx

SYNONYMS = {("répertoire", "folder"), ("répertoire", "directory")}
PATIENCE_MS = 400_000


@pytest.fixture
def set_up_link(transactional_db, browser, tmp_path):
    with ExitStack() as processes:
        link = printed_link(processes.enter_context(running(tmp_path / "home", "serve", "--port", "0")))
        if os.environ.get("REDIS_URL"):
            processes.enter_context(running(tmp_path / "home", "worker"))
        yield link


def asked_pair(page):
    return tuple(page.locator(".asked .term").all_inner_texts()[:2])


def tab_to(page, locator):
    locator.wait_for(timeout=PATIENCE_MS)
    for _ in range(60):
        if locator.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The Tab key never reaches {locator}.")


def fill_in(page, *fields):
    for locator, text in fields:
        tab_to(page, locator)
        page.keyboard.type(text)
    page.keyboard.press("Enter")


def open_by_keyboard(page, role, name):
    tab_to(page, page.get_by_role(role, name=name, exact=True))
    page.keyboard.press("Enter")


def from_a_tmx_to_a_tbx_by_keyboard_alone(page, folder):
    # Playwright does not wait until it intercepts file choosers, so a key could overtake a listener added just before.
    page.on("filechooser", lambda _: None)
    passwords = page.locator("[type=password]").all()
    fill_in(page, (page.get_by_label("Username"), "terminologist"), *((field, PASSWORD) for field in passwords))
    project = {"Name": "Manuals", "Source language": "French", "Target language": "en"}
    page.get_by_label("Source language").wait_for()
    fill_in(page, *((page.get_by_label(label), text) for label, text in project.items()))
    tab_to(page, page.get_by_label("Drop files here"))
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Space")
    chooser.value.set_files(write_sample_tmx(folder / "manuals.tmx"))
    open_by_keyboard(page, "button", "Import")
    open_by_keyboard(page, "link", "Choose terms")

    expect(page.locator("#lines mark").first).to_be_visible(timeout=PATIENCE_MS)
    keys = {"imprimante": "y", "clavier": "2y", "serveur": "eback end\n", "courriel": "nzy", "traceur": "d"}
    while keys:
        page.keyboard.type(keys.pop(term := page.locator("#evidence h2 .source").inner_text(), "u"))
        assert page.locator("#refusals").is_hidden(), term
    page.keyboard.press("x")
    tab_to(page, page.locator("[name=format]:checked"))
    while not page.locator("[name=format][value=tbx3]").is_checked():
        page.keyboard.press("ArrowDown")
    with page.expect_download(timeout=PATIENCE_MS) as download:
        open_by_keyboard(page, "button", "Download")
    entries = etree.parse(download.value.path()).findall(".//{*}conceptEntry")
    assert {tuple(term.text for term in entry.iter("{*}term")) for entry in entries} == {
        ("imprimante", "printer"), ("clavier", "keypad"), ("serveur", "back end"), ("courriel", "email"),
        ("traceur", "traceur"),
    }  # fmt: skip
    assert all("votre " in "".join(entry.itertext()) for entry in entries), "Each has an example sentence."


def from_a_seed_to_a_curated_csv(page):
    page.get_by_role("link", name="Synonyms").click()
    expect(page.get_by_text("of your 5 terms")).to_be_visible(timeout=PATIENCE_MS)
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
    page.get_by_role("link", name="Sets", exact=True).click()
    page.get_by_role("row", name="dossier / folder").get_by_role("link", name="Review").click()

    page.wait_for_url("**/review/**")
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
    (concept,) = {row["concept"] for row in rows if row["source"] == "dossier"}
    assert {(row["source"], row["target"], row["origin"]) for row in rows if row["concept"] == concept} == {
        ("dossier", "folder", "seed"),
        *((*pair, "confirmed") for pair in SYNONYMS),
    }


def test_from_a_dropped_memory_to_a_term_base_with_synonyms(set_up_link, page, tmp_path):
    page.goto(set_up_link, timeout=PATIENCE_MS)
    from_a_tmx_to_a_tbx_by_keyboard_alone(page, tmp_path)
    from_a_seed_to_a_curated_csv(page)
