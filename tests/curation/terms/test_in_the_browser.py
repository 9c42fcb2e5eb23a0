"""The Terms screen in Chromium, with replies that are late or lost."""

import pytest
from playwright.sync_api import expect

from curation.judgments.term_decisions import decisions
from curation.terms.listing import Filters, Listing
from tests.fixtures.browsers import accessibility_violations
from tests.fixtures.decisions import term_base
from tests.fixtures.teams import address
from tests.fixtures.terms import decide, standing


def shown(page):
    return page.locator("tbody .source").all_inner_texts()


def offered(project):
    return [row.entry.source for row in Listing(project, None).select(Filters())[:]]


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")


def search(page, text):
    page.keyboard.press("/")
    page.keyboard.type(f"{text}\n")
    expect(page.locator("#pane")).to_have_attribute("aria-busy", "false")


def test_keys_typed_ahead_of_late_and_lost_replies_store_just_what_was_meant(project, annotator, page_of):
    page, held = page_of(annotator, address(project, "terms")), []
    page.route("**/decide/*", lambda route: held.append(route))
    before = shown(page)
    a, b, c, d, e = before[:5]
    page.keyboard.type("ynzu")
    page.keyboard.type("eyes, no or undo\n")
    page.keyboard.type("dn")
    expect(page.locator("tbody .state").nth(4)).to_have_text("rejected")
    assert not standing(project) and len(held) == 1

    held[0].fetch()
    held[0].abort()  # stored, but the reply is lost
    expect(page.locator("#saving")).to_contain_text("7 decisions not saved yet")
    assert shown(page)[: len(before)] == before
    page.on("dialog", lambda dialog: dialog.accept())
    page.unroute_all(behavior="ignoreErrors")
    page.reload()
    expect(page.locator("#last")).to_have_text(f"Rejected {e}")
    assert standing(project) == {a: "keep", b: "skip", c: "keep", d: "keep", e: "reject"}
    assert {(c, "yes, no or undo"), (d, d)} < term_base(project) and decisions(project).count() == 7

    expect(page.locator("#pane")).not_to_have_attribute("aria-busy", "true")
    page.keyboard.type("zy")
    saved(page)
    assert standing(project)[e] == "keep" and shown(page)[0] == e


def test_decisions_rank_anew_only_what_is_not_on_screen(project, annotator, page_of):
    page = page_of(annotator, "about:blank")
    page.set_viewport_size({"width": 1280, "height": 480})
    page.goto(address(project, "terms"))
    first, before = shown(page), offered(project)
    with page.expect_response(lambda reply: reply.url.endswith("/rows/") and reply.json()["counts"]["rejected"] == 3):
        page.keyboard.type("nnn")
    saved(page)
    page.keyboard.press("PageDown")
    page.keyboard.press("PageDown")
    after = shown(page)
    assert after == (first + [source for source in offered(project) if source not in first])[: len(after)]
    assert after != before[: len(after)]


def test_a_reload_and_back_keep_the_place_and_a_ticks_only_what_is_on_screen(project, annotator, page_of):
    page = page_of(annotator, "about:blank")
    page.set_viewport_size({"width": 1280, "height": 480})
    page.goto(address(project, "terms"))
    page.keyboard.press("PageDown")
    page.keyboard.press("n")
    saved(page)
    cursor = page.locator("tr[aria-selected] .source")
    term, height = cursor.inner_text(), cursor.bounding_box()["y"]
    page.reload()
    expect(cursor).to_have_text(term)
    page.goto(address(project, "stop-list"))
    page.go_back()
    expect(cursor).to_have_text(term)
    assert cursor.bounding_box()["y"] == pytest.approx(height, abs=2)

    page.keyboard.press("a")
    ticked = page.locator("tbody tr:has(:checked)").all()
    assert 5 < len(ticked) < len(shown(page))
    for row in (ticked[0], ticked[-1]):
        expect(row).to_be_in_viewport(ratio=0.4)


def test_correcting_ticking_and_meeting_a_colleague(project, annotator, reviewer, page_of):
    page = page_of(annotator, address(project, "terms"))
    expect(page.locator("#lines mark").first).to_be_visible()
    assert not accessibility_violations(page)
    page.keyboard.type("/clavier\ny")
    expect(page.locator("#refusals")).to_contain_text("still loading")
    expect(page.locator("#pane")).to_have_attribute("aria-busy", "false")
    page.keyboard.type("2y")
    search(page, "serveur")
    sentence = page.locator("#lines [data-side=en]").first
    expect(sentence).to_contain_text("server")
    first_word = sentence.inner_text().split()[0].lower()
    sentence.dblclick(position={"x": 5, "y": 8})
    expect(page.locator("tbody .target").first).to_have_text(first_word, ignore_case=True)
    page.keyboard.press("y")
    saved(page)
    assert {(s, t.lower()) for s, t in term_base(project)} == {("clavier", "keypad"), ("serveur", first_word)}

    page.goto(address(project, "terms"))
    a, b, c = shown(page)[:3]
    decide(project, reviewer, "reject", b)
    for key in ("Shift+ArrowDown", "Shift+ArrowDown", "y"):
        page.keyboard.press(key)
    expect(page.locator("#refusals")).to_contain_text("a colleague has decided on it")
    assert page.locator("tbody .state").all_inner_texts()[:3] == ["kept", "by others", "kept"]
    expect(page.locator("#saving")).to_have_text("Not saved")
    page.keyboard.press("Escape")
    page.keyboard.press("z")
    saved(page)
    assert [standing(project).get(term) for term in (a, b, c)] == [None, "reject", None]
    assert page.locator("tbody .state").all_inner_texts()[:3] == ["", "by others", ""]


def test_no_table_hides_anything_beyond_the_edge_of_a_phone(project, admin, annotator, page_of):
    page = page_of(admin, "about:blank")
    page.set_viewport_size({"width": 360, "height": 700})
    for name in ("terms", "team", "data"):
        page.goto(address(project, name))
        edges = page.locator("table :is(a, button, select)").evaluate_all(
            "all => all.map(e => e.getBoundingClientRect().right)"
        )
        assert 0 < max(edges) <= 360 == page.evaluate("document.documentElement.scrollWidth"), name
