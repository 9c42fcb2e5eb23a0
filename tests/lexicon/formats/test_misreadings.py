"""Ordinary files that are easy to misread in silence, each with its twins in other formats."""

from pathlib import Path

import polib
import pytest

from lexicon.formats import files
from lexicon.formats.corpus import CorpusFiles, read_corpus
from lexicon.formats.documents.pairs import read_document, read_documents
from lexicon.formats.markup import plain_text
from lexicon.formats.preview import preview
from lexicon.formats.records import Report
from mlcore.errors import InputError
from tests.lexicon.formats.office_files import docx, word_table
from tests.lexicon.formats.support import corpus, glossary, options, tmx, unit, workbook_with, write

FILES = Path(__file__).parents[2] / "fixtures" / "formats"
OPEN, VALVE = ("Open the file", "Ouvrez le fichier"), ("Close the valve.", "Schließen Sie das Ventil.")
CASES = {
    "memoq-tracked.mqxliff": ("en fr", [("Open the folder.", "Ouvrez le dossier.")]),
    "placeholders.xlf": ("en fr", [("Delete user … account", "Supprimer le compte … utilisateur")] * 3),
    "untranslated-copy.xlf": ("en fr", [("Save the file.", "Enregistrez le fichier.")]),
    "soft-hyphen.tmx": ("en fr", [("The database server.", "Le serveur de données.")]),
    "percent.tmx": ("en fr", [("The steel holds 10 mass%Ni and 3 mol%Fe.", "L’acier contient du nickel et du fer.")]),
    "tight.po": ("en fr", [OPEN]),
    "tight-flag.po": ("en fr", [OPEN]),
    "escapes.po": ("en fr", [("The file was created", "Le fichier est créé"), ("Close the tab", "Fermez l'onglet")]),
    "plural.po": ("en ar", [("One file", "ملف واحد")]),
    "surrogate.tmx": (
        "en de",
        [
            VALVE,
            ("Replace the gasket.", "Ersetzen Sie die Dichtung."),
            ("📖 Read the manual.", "📖 Lesen Sie die Anleitung."),
        ],
    ),
    "memory.sdltm": ("en de", [VALVE]),
    "code-columns.csv": (
        "en ru",
        [("safety valve", "предохранительный клапан"), ("gasket", "прокладка"), ("pump", "насос")],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_file_gives_what_its_author_meant(name):
    languages, rows = CASES[name]
    for kind in ("corpus", "glossary") if name.endswith(".csv") else ("corpus",):
        assert preview(kind, CorpusFiles(FILES / name), options(languages)).sample == rows


def test_an_unknown_entity_is_named_with_its_line():
    with pytest.raises(InputError, match=r"line 5.*nbsp"):
        corpus(FILES / "nbsp.tmx", "en de")


def test_hidden_runs_are_not_text_and_a_positional_tab_parts_words():
    text = read_document(FILES / "hidden-text.docx", "fr")
    assert text.split("\n\n") == ["Ouvrez le fichier.", "Chapitre premier", "Voir figure 1", "漢字"]


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("un <ph>{0}</ph> deux", "un … deux"),
        ('un<ph x="1"/><ph x="2"/>deux', "un…deux"),
        ("un <ut>%s</ut> deux", "un … deux"),
        ("Bonjour <ph/>", "Bonjour …"),
        ("un &lt;x1/&gt; deux", "un … deux"),
        ("un<ph>&lt;br/&gt;</ph>deux", "un deux"),
        ('un<ph type="lb"/>deux', "un deux"),
        ("un<ph>&amp;nbsp;</ph>deux", "un deux"),
        ("ser<ph>&amp;shy;</ph>veur", "serveur"),
        ("porte<ph>&lt;w:noBreakHyphen/&gt;</ph>clé", "porte-clé"),
        ("<ph>&lt;b&gt;</ph>cl<ph>&lt;/b&gt;</ph>é", "clé"),
    ],
)
def test_an_inline_code_leaves_what_it_stood_for(code, text):
    assert corpus(write("a.tmx", tmx(unit(("fr", code), ("en", "key")))))[0] == [(text, "key")]


SIDES = "<source>Stop</source><target>Stop</target>"


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        (f'<unit><segment state="initial">{SIDES}</segment></unit>', 1),
        (f'<trans-unit xmlns:mq="m" mq:status="NotStarted">{SIDES}</trans-unit>', 1),
        (f'<trans-unit xmlns:m="m" m:confirmed="0">{SIDES}</trans-unit>', 1),
        (f"<trans-unit>{SIDES}</trans-unit>", 2),
        (f'<unit><segment state="final">{SIDES}</segment></unit>', 2),
    ],
)
def test_a_copied_source_is_a_translation_unless_its_state_denies_it(body, rows):
    draft = '<trans-unit><source>clé</source><target state="new">key</target></trans-unit>'
    path = write("a.xlf", f'<xliff srcLang="fr" trgLang="en"><file>{draft}{body}</file></xliff>')
    assert corpus(path)[1].rows == rows


@pytest.mark.parametrize(
    "text", ["0.5 wt%C", "2 Gew.-%Si", "10質量%Cr", "60 %RH", "5 %w/v", "5%PEG", "21 vol %O2", "the %Mn is low"]
)
def test_a_unit_keeps_its_percent_sign(text):
    assert plain_text(text) == text


@pytest.mark.parametrize("text", ["at %s", "format%s", "1 %d", "file%s", "2 %PRODUCTNAME", "size %zu"])
def test_a_placeholder_is_still_one(text):
    assert plain_text(text) == text.partition("%")[0] + "…"


def test_soft_hyphens_go_from_tables_and_plain_documents():
    assert corpus(write("a.tsv", "ser\xadveur\tser&shy;ver\n"))[0] == [("serveur", "server")]
    documents = read_documents(write("a.txt", "ser\xadveur"), write("b.txt", "server"), options(), Report())
    assert next(documents)[1] == "serveur"


def test_a_compiled_catalogue_finds_the_singular_too():
    path = write("a.mo", polib.pofile(str(FILES / "plural.po")).to_binary())
    assert corpus(path, "en ar")[0] == CASES["plural.po"][1]


def test_numbered_escapes_are_in_the_declared_charset():
    text = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=ISO-8859-1\\n"\nmsgid "k" "ey"\nmsgstr "cl\\351"\n'
    assert corpus(write("a.po", text), "en fr")[0] == [("key", "clé")]


@pytest.mark.parametrize("shift", [3, 8, 12])
def test_a_pair_of_references_may_span_two_chunks(shift):
    text = tmx(unit(("fr", "@&#xD83D;&#xDCD6;"), ("en", "key")))
    padding = "a" * (files.CHUNK_BYTES - shift - text.index("@"))
    assert corpus(write("a.tmx", text.replace("@", padding)))[0][0][0].endswith("a📖")


def test_rows_that_name_their_languages_are_turned_or_left_out():
    path = write("a.csv", "clé,key,fr,en\nvalve,vanne,en,fr\nVentil,valve,de,en\npompe,pump,FR,EN-GB\n")
    pairs, report = corpus(path)
    assert (pairs, report.skipped) == ([("clé", "key"), ("vanne", "valve"), ("pompe", "pump")], 1)


@pytest.mark.parametrize("place", ["T999999", "XFD1048576"])
def test_a_stray_cell_changes_nothing(place):
    cell = '<c r="{}" t="inlineStr"><is><t>{}</t></is></c>'.format
    rows = f'<row r="2">{cell("B2", "clé")}{cell("D2", "key")}</row>'
    rows += f'<row r="7">{cell("B7", "eau")}{cell("D7", "water")}</row>'
    path = write("a.xlsx", workbook_with(f'{rows}<row r="{place.lstrip("TXFD")}">{cell(place, "x")}</row>'))
    report = Report()
    segments = [segment[:4] for segment in read_corpus(CorpusFiles(path), options(), report)]
    assert segments == [("clé", "key", "a.xlsx", "2"), ("eau", "water", "a.xlsx", "7")]
    assert (report.source_column, report.target_column) == (1, 3)


@pytest.mark.parametrize("heading", ["English_United_States", "English_United_Kingdom", "English"])
def test_memoq_headings_name_their_languages(heading):
    path = write("a.csv", f"Entry_ID,{heading}_Def,{heading},Chinese_PRC_Def,Chinese_PRC\n1,Opens.,key,开。,钥匙\n")
    assert corpus(path, "zh en")[0] == [("钥匙", "key")]


@pytest.mark.parametrize(
    "content",
    [
        "fr,en\nser\xadveur,server\n",
        docx(word_table(["French", "English"], ["ser\xadveur", "server"])),
        '<martif><text><body><termEntry><langSet xml:lang="fr"><tig><term>ser\xadveur</term></tig></langSet>'
        '<langSet xml:lang="en"><tig><term>server</term></tig></langSet></termEntry></body></text></martif>',
    ],
    ids=["csv", "docx", "tbx"],
)
def test_soft_hyphens_go_from_glossaries(content):
    assert glossary(write("a.dat", content))[0][0].source_terms[0].text == "serveur"


def test_row_numbers_are_not_taken_for_the_missing_language():
    with pytest.raises(InputError, match="only one column of text"):
        corpus(write("a.csv", "1,fr,en,key\n2,fr,en,pump\n"))


@pytest.mark.parametrize("row", ["{},English,French,{},{}", "{0},fr,{2},en,{1},de,das {1}"])
def test_no_row_of_languages_and_text_is_taken_for_the_header(row):
    rows = [(1, "key", "clé"), (2, "pump", "pompe"), (3, "valve", "vanne")]
    path = write("a.csv", "".join(row.format(*cells) + "\n" for cells in rows))
    assert corpus(path)[0] == [("clé", "key"), ("pompe", "pump"), ("vanne", "valve")]
