"""Files as other tools write them, each of which was once misread."""

import json
import textwrap
from pathlib import Path

import pytest

from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.documents.pairs import read_document
from lexicon.formats.files import InputFile
from lexicon.formats.memories.line_pairs import are_line_parallel
from lexicon.formats.preview import guess_kind, preview
from tests.lexicon.formats.office_files import odt
from tests.lexicon.formats.support import corpus, export, glossary, options, tmx, tsv, unit, write

CASES = Path(__file__).parents[2] / "fixtures" / "formats" / "cases"


@pytest.mark.parametrize(
    ("name", "target", "kind", "rows"),
    [
        ("crowdin-names.csv", "zh", "glossary", [("file", "文件"), ("screen", "屏幕")]),
        ("crowdin-regions.csv", "pt-BR", "glossary", [("file", "arquivo"), ("screen", "tela")]),
        ("crowdin-regions.csv", "pt-PT", "glossary", [("file", "ficheiro"), ("screen", "ecrã")]),
        ("lokalise-glossary.csv", "de", "glossary", [("invoice", "Rechnung"), ("folder", "Ordner")]),
        ("german-header.csv", "de", "glossary", [("size", "Größe"), ("gasket", "Dichtung")]),
        ("multiterm.xml", "de", "glossary", [("gasket", "Dichtung"), ("pump", "Pumpe")]),
        ("linguist.ts", "de", "corpus", [("Open the folder.", "Öffnen Sie den Ordner.")]),
        ("new-flag.po", "de", "corpus", [("Close the door", "Die Tür schließen")]),
        ("memoq-ch.mqxliff", "de", "corpus", [("Open the safety valve now", "Das Sicherheitsventil jetzt öffnen")]),
    ],
)
def test_the_rows_are_those_that_the_tool_shows(name, target, kind, rows):
    assert guess_kind(CASES / name) == kind
    kinds = (kind, "dictionary") if kind == "glossary" else (kind,)
    for each in (*kinds, *["corpus"] * name.startswith(("crowdin", "german"))):
        assert preview(each, CorpusFiles(CASES / name), options(f"en {target}")).sample == rows


@pytest.mark.parametrize(
    ("name", "lines"),
    [
        ("weblate-flags.tbx", ["folder\tOrdner"]),
        ("iate-rows.csv", ["gasket\tDichtung", "heat pump\tWärmepumpe"]),
        ("phrase-other-language.csv", ["valve\tVentil"]),
        ("memoq-other-language.csv", ["valve\tVentil"]),
    ],
)
def test_a_ban_falls_on_the_term_that_it_names(name, lines):
    assert guess_kind(CASES / name) == "glossary"
    assert export("deepl", glossary(CASES / name, "en de")[0], "en de")[0].decode().splitlines() == lines


def test_flags_may_stand_before_the_terms():
    written = json.loads(export("json", glossary(CASES / "phrase-strings.csv", "en de")[0], "en de")[0])
    assert [each["source_terms"][0].get("do_not_translate") for each in written["concepts"]] == [True, None]


def test_trados_numbers_its_tags_through_the_whole_document():
    source = corpus(CASES / "trados-tags.docx", "en de")[0]
    assert "Close the safety valve with" in str(source)
    assert "14" not in str(source)


@pytest.mark.parametrize(
    ("value", "text"), [("&#xA0;", "a b"), ("\\t", "a b"), ("&#x2011;", "a\u2011b"), ("{n}", "a…b")]
)
def test_memoq_codes_special_characters_in_memories_too(value, text):
    code = f'a<ph>&lt;mq:ch val="{value}" /&gt;</ph>b'
    assert corpus(write("a.tmx", tmx(unit(("fr", code), ("en", "x")))))[0] == [(text, "x")]


@pytest.mark.parametrize(
    ("language", "encoding", "text"),
    [
        ("pl", "iso8859-2", "Źródło światła jest wyłączone. Sprawdź połączenie z siecią."),
        ("pl", "cp1250", "Źródło światła jest wyłączone. Sprawdź połączenie z siecią."),
        ("ru", "koi8-r", "Источник света выключен. Проверьте подключение к сети."),
        ("en", "utf-16-le", "The light is off – check the mains."),
    ],
)
def test_an_encoding_is_told_from_the_text(language, encoding, text):
    assert corpus(write("a.tsv", tsv([("Licht aus.", text)] * 2), encoding), f"de {language}")[0][0][1] == text


def test_iso_8859_2_is_not_windows_1250():
    pairs, report = corpus(CASES / "polish-iso.tsv", "en pl")
    assert "Źródło światła" in str(pairs)
    assert "was read as iso8859-2, which gives “" in report.notes[0]


def test_a_text_box_follows_the_sentence_that_anchors_it():
    first, box = read_document(CASES / "text-box.en.docx", "en").split("\n\n")
    assert first == "Close the safety valve before you start."
    assert box
    frame = "<p>Close the <frame><text-box><p>Danger</p></text-box></frame>valve.</p><p>End.</p>"
    for shape in (frame, frame.replace("frame>", "connector>")):
        assert read_document(write("a.odt", odt(shape)), "en") == "Close the valve.\n\nDanger\n\nEnd."


def test_a_slide_that_its_style_hides_is_left_out():
    assert read_document(CASES / "hidden-slide.odp", "en") == "Shown slide."


def test_webvtt_loses_its_entities_and_keeps_its_voices_apart():
    assert read_document(CASES / "netflix.vtt", "en") == "Open the safety valve."
    cues = (
        "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>Open the\n\n00:02.000 --> 00:03.000\n<v Ann>valve</v><v.loud Bo>No"
    )
    assert read_document(write("a.vtt", cues), "en") == "Open the valve\n\nNo"


ENGLISH = [
    "Warning.",
    "Close the safety valve before you start the pump, and wait a minute.",
    "Done.",
    "Open the lid of the tank.",
]
GERMAN = [
    "Warnung.",
    "Schließen Sie das Ventil, bevor Sie die Pumpe starten, und warten Sie kurz.",
    "Fertig.",
    "Öffnen Sie den Tankdeckel.",
]


@pytest.mark.parametrize(
    ("first", "second", "are_parallel"),
    [
        (ENGLISH, [*GERMAN, ""], True),
        (ENGLISH * 20, GERMAN * 20, True),
        (ENGLISH, GERMAN[:3], False),
        (ENGLISH, [" ".join(GERMAN[:2]), *GERMAN[2:], "Ende."], False),
        (ENGLISH * 20, GERMAN * 5 + (GERMAN * 15)[1:] + GERMAN[:1], False),
        (*(textwrap.wrap(" ".join(side * 9), 60)[:12] for side in (ENGLISH, GERMAN)), False),
    ],
)
def test_two_text_files_are_judged_by_their_lines(first, second, are_parallel):
    files = (InputFile.at(write(name, "\n".join(lines))) for name, lines in (("a.txt", first), ("b.txt", second)))
    assert are_line_parallel(*files) == are_parallel
    if len(first) == len(second):
        notes = corpus(CorpusFiles(Path("a.txt"), Path("b.txt")), "en de")[1].notes
        assert ("import them as documents" in str(notes)) != are_parallel
