import re

from curation.models import Judgment
from curation.word_pairs.ranked import require_selection
from lexicon.jobs.running import run_job
from lexicon.models import ConceptPair, Job
from tests.fixtures.browsers import accessibility_violations, press
from tests.fixtures.documents import write_documents


def test_from_two_dropped_documents_to_validated_terms_by_keyboard(empty_project, admin, page_of, tmp_path):
    page = page_of(admin, "/p/sample/data/")
    page.set_input_files("#files", write_documents(tmp_path / "guide.fr.txt", tmp_path / "guide.en.txt"))
    page.get_by_role("button", name="Import").click()
    page.wait_for_url("**/data/")
    while job := Job.objects.filter(state="queued", parent=None).order_by("pk").first():
        run_job(job.pk)

    page.goto("/p/sample/")
    page.keyboard.press("Enter")
    page.wait_for_url("**/validate/")
    assert page.locator(".concordance li").count() == 10
    first = page.inner_text(".asked")
    page.keyboard.press("s")
    assert not Judgment.objects.exists()
    press(page, "n")
    press(page, "z")
    assert page.inner_text(".asked") == first
    page.keyboard.press("v")
    press(page, "g")

    page.goto("/p/sample/word-pairs/?q=password")
    page.locator("td a", has_text=re.compile(r"^(mot|passe)\W+password$")).first.click()
    page.wait_for_url("**/validate/?*")
    page.keyboard.type("i1")
    assert not accessibility_violations(page)
    press(page, "s")
    assert [(pair.labels, pair.origin) for pair in ConceptPair.objects.order_by("pk")] == [
        (["V", "general"], "validated"),
        (["I", "specific"], "validated"),
    ]
    assert str(ConceptPair.objects.latest("pk")) == "mot de passe / password"

    page.goto("/p/sample/word-pairs/")
    assert not accessibility_violations(page)
    with page.expect_navigation():
        page.click('.plot a[href="#plateau-5"]')
    assert require_selection(empty_project.pair()).settings.plateau == 5
