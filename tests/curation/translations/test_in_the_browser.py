"""Many languages in Chromium: the whole job, and the grid when replies are late or a colleague is quicker."""

import pytest
from lxml import etree
from playwright.sync_api import expect

from curation.translations.accepting import CellChoice, decide_cells
from lexicon.formats.xml_stream import XML_LANG
from lexicon.jobs.running import run_job
from lexicon.models import Job, User
from tests.curation.termbase.test_multilingual_tbx import SCHEMAS, validator
from tests.fixtures.browsers import accessibility_violations
from tests.fixtures.concepts import concept_with, import_glossary
from tests.fixtures.decisions import term_base
from tests.fixtures.teams import address
from tests.lexicon.formats.support import HAS_SAMPLES

LANGUAGES = ("en", "de", "es", "fr", "it")
NOUNS = [
    ("the printer", "den Drucker", "la impresora", "cette imprimante", "la stampante"),
    ("the keyboard", "die Tastatur", "el teclado", "le clavier", "la tastiera"),
    ("the folder", "den Ordner", "la carpeta", "le dossier", "la cartella"),
    ("the folder", "den Ordner", "la carpeta", "le répertoire", "la cartella"),
]
VERBS = [
    ("Choose", "Wähle", "Elija", "Choisissez", "Scegli"), ("Open", "Öffne", "Abra", "Ouvrez", "Apri"),
    ("Check", "Prüfe", "Compruebe", "Vérifiez", "Controlla"), ("Find", "Finde", "Busque", "Trouvez", "Trova"),
]  # fmt: skip
MOMENTS = [
    ("now", "jetzt", "ahora", "maintenant", "adesso"), ("again", "wieder", "también", "encore", "ancora"),
    ("here", "hier", "aquí", "ici", "qui"), ("often", "oft", "siempre", "souvent", "spesso"),
]  # fmt: skip


def write_memory(path):
    variant, units = '<tuv xml:lang="{}"><seg>{} {} {}.</seg></tuv>'.format, []
    for words in ((verb, noun, moment) for noun in NOUNS for verb in VERBS for moment in MOMENTS):
        units.append(f"<tu>{''.join(map(variant, LANGUAGES, *words))}</tu>")
    path.write_text(f'<tmx version="1.4"><header srclang="en"/><body>{"".join(units)}</body></tmx>', "utf-8")
    return path


def work_off():
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
        run_job(job.pk)


def saved(page):
    expect(page.locator("#saving")).to_have_text("Saved")
    expect(page.locator("#pane")).not_to_have_attribute("aria-busy", "true")


def heading(page):
    return tuple(page.locator("#evidence h2 bdi").all_inner_texts())


def test_from_one_dropped_tmx_to_a_tbx_in_five_languages(transactional_db, page_of, tmp_path):
    page = page_of(User.objects.create_superuser("owner"), "/")
    page.get_by_label("Drop a translation memory").set_input_files(write_memory(tmp_path / "manuals.tmx"))
    with page.expect_navigation():
        page.get_by_role("button", name="Import").click()
    work_off()
    page.get_by_role("link", name="Choose terms").click()

    expect(page.locator("thead .target")).to_have_count(4)
    for _ in range(page.locator("tbody tr").count()):
        page.keyboard.press("y" if heading(page)[0] in ("printer", "keyboard", "folder") else "n")
    page.keyboard.press("t")
    expect(page.locator("#accept-sure")).to_contain_text("Accept 11 sure")
    assert not accessibility_violations(page)
    page.keyboard.press("b")
    saved(page)
    assert heading(page)[0] == "folder"
    page.keyboard.press(page.locator("#translations button", has_text="répertoire").get_attribute("data-key"))
    page.keyboard.type("yx")
    page.locator("[name=format][value=tbx3]").check()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()

    document = etree.parse(download.value.path())
    for name in SCHEMAS["tbx3"] if HAS_SAMPLES else ():
        validator(name).assertValid(document)
    entries = [
        {each.get(XML_LANG): each for each in entry.iter("{*}langSec")} for entry in document.iter("{*}conceptEntry")
    ]
    assert {tuple(entry[code].findtext(".//{*}term") for code in LANGUAGES) for entry in entries} == {
        tuple(each.split()[1] for each in NOUNS[n]) for n in (0, 1, 3)
    }
    for section in (section for entry in entries for section in entry.values()):
        assert section.findtext(".//{*}term") in section.findtext(".//*[@type='context']")


@pytest.fixture
def project(trilingual, admin, tmp_path):
    import_glossary(trilingual, tmp_path, "fr\nhôte\nserveur\ntraceur\nfusée\n")
    return trilingual


def test_keys_typed_ahead_a_quicker_colleague_and_undo_after_a_reload(project, admin, reviewer, page_of):
    page, held = page_of(admin, address(project, "translations")), []
    decide_cells(project, reviewer, [CellChoice(concept_with(project, "hôte").pk, "de", "keep", "Wirt")])
    page.route("**/decide/*", lambda route: held.append(route), times=1)
    page.keyboard.type("ehost\nyn")
    assert heading(page) == ("serveur", "Server")
    expect(page.locator("#saving")).to_have_text("Saving…")
    page.keyboard.type("bb")
    held[0].continue_()
    expect(page.locator("#refusals")).to_contain_text("reviewer has accepted “Wirt” meanwhile")
    expect(page.locator("#saving")).to_have_text("Not saved")
    expect(page.locator("#pane")).to_have_attribute("aria-busy", "false")
    assert {("hôte", "host"), ("hôte", "Wirt"), ("serveur", "Server")} <= term_base(project)
    assert ("serveur", "server") not in term_base(project)

    page.reload()
    saved(page)
    for _ in range(3):
        page.keyboard.press("z")
        saved(page)
    assert {pair for pair in term_base(project) if pair[1]} == {("hôte", "Wirt")}
    expect(page.locator("tbody tr").first).to_contain_text("hôte")
