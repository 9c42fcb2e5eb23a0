"""From two approvers to a release, a reader's change list and a check, in Chromium."""

from django.urls import reverse
from playwright.sync_api import expect

from lexicon.jobs.running import run_job
from lexicon.models import Role
from tests.fixtures.approvals import approver_of, fill_in_libreoffice, standing
from tests.fixtures.browsers import accessibility_violations
from tests.fixtures.projects import add_person

PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True, "color_scheme": "dark"}


def add_approver(page, name, language):
    page.get_by_label("Name").fill(name)
    page.get_by_role("checkbox", name=language).check()
    page.get_by_role("button", name="Make the link").click()
    expect(page.get_by_label("New link")).to_contain_text(name)
    return page.locator("#new-link").inner_text()


def make_release(page, name):
    page.get_by_role("link", name="Releases").click()
    page.get_by_label("Name of the release").fill(name)
    page.get_by_role("button", name="Make a release").click()
    expect(page.get_by_role("cell", name=name)).to_be_visible()


def is_sound(page):
    fits = page.evaluate("document.documentElement.scrollWidth <= document.documentElement.clientWidth")
    return (fits, accessibility_violations(page)) == (True, [])


def test_two_approvers_a_release_and_a_check(glossary, page_of, new_context, tmp_path):
    keeper = page_of(glossary.keeper, reverse("lexicon", args=["client"]))
    expect(keeper.locator("header")).not_to_contain_text("Approval")
    make_release(keeper, "Spring")
    keeper.get_by_role("link", name="Export").first.click()
    keeper.get_by_role("link", name="Have the client approve the terms").click()
    link = add_approver(keeper, "Greta", "German")
    add_approver(keeper, "Amélie", "French")
    assert is_sound(keeper)

    phone = new_context(**PHONE).new_page()
    phone.goto(link)
    assert is_sound(phone)
    folder, provider, printer = (phone.get_by_role("article", name=name) for name in ("folder", "provider", "printer"))
    folder.get_by_role("button", name="Approve").tap()
    printer.get_by_role("button", name="Reject").tap()
    printer.get_by_role("button", name="Undo").tap()
    printer.get_by_role("button", name="Approve").tap()
    provider.locator("summary", has_text="Change").tap()
    provider.get_by_label("Use this instead").fill("Anbieter")
    provider.get_by_role("button", name="Save the change").tap()
    expect(phone.locator("#progress")).to_contain_text("All decided")
    assert is_sound(phone)

    amelie = keeper.get_by_role("region", name="Amélie")
    with keeper.expect_download() as download:
        amelie.get_by_role("link", name="Download the workbook").click()
    download.value.save_as(sent := tmp_path / "sent.xlsx")
    cells = {"E2": "Change", "F2": "répertoire", "E3": "Approve", "E4": "Reject", "H4": "Nous n'en vendons plus."}
    amelie.get_by_label("Bring the workbook back").set_input_files(fill_in_libreoffice(sent, cells))
    expect(keeper.get_by_text("Saved 3 decisions and 1 comment")).to_be_visible()
    expect(keeper.get_by_role("link", name="Inbox")).to_contain_text("1")
    make_release(keeper, "Summer")

    reader = page_of(add_person(glossary, "rita", Role.READER), reverse("home", args=["client"]))
    reader.set_viewport_size(PHONE["viewport"])
    reader.get_by_role("searchbox").press_sequentially("providers")
    expect(reader.locator(".found")).to_have_count(1)
    expect(reader.locator(".avoid")).to_have_text("Do not use Provider")
    assert is_sound(reader)
    reader.get_by_role("link", name="Releases").click()
    reader.get_by_role("link", name="What it changes").first.click()
    expect(reader.locator("tbody tr")).to_have_text(["Replaced provider Anbieter No longer: Provider"])
    reader.get_by_label("Language").select_option("French")
    expect(reader.locator("tbody tr")).to_have_text(
        ["Replaced folder répertoire No longer: dossier", "Withdrawn printer No longer: imprimante"]
    )
    assert is_sound(reader)

    (delivery := tmp_path / "de.po").write_text(
        'msgid "Call the provider."\nmsgstr "Rufen Sie den Provider an."\n', "utf-8"
    )
    keeper.get_by_role("link", name="Check", exact=True).click()
    keeper.get_by_label("Bilingual file").set_input_files(delivery)
    keeper.get_by_role("button", name="Check the file").click()
    keeper.wait_for_url("**/consistency/*/")
    run_job(glossary.jobs.unfinished().get().pk)
    expect(keeper.locator(".finding")).to_contain_text("Deprecated term used")
    expect(keeper.locator(".finding")).to_contain_text("glossary Anbieter")


def test_keys_typed_ahead_of_slow_replies_store_just_what_was_meant(glossary, page_of):
    page, held = page_of(glossary.keeper, approver_of(glossary, "de").address), []
    page.route("**/approve/*/", lambda route: held.append(route))
    page.keyboard.type("arzcAnbieter\nmare you sure?\na")
    expect(page.locator(".sending")).to_have_count(3)
    assert len(held) == 1
    page.unroute_all(behavior="ignoreErrors")
    expect(page.locator("#progress")).to_contain_text("All decided")
    assert standing(glossary, "de") == {
        "Ordner": "preferred",
        "Anbieter": "preferred",
        "Provider": "deprecated",
        "Drucker": "preferred",
    }
    expect(page.get_by_role("article", name="printer")).to_contain_text("are you sure?")
