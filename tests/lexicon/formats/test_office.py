"""Presentations, OpenDocument, subtitles, Word tables and Trados memories."""

import gzip

import pytest

from lexicon.formats.documents.pairs import read_document
from lexicon.formats.preview import guess_kind
from mlcore.errors import InputError
from tests.lexicon.formats.office_files import (
    docx,
    odt,
    pptx,
    relationships,
    run,
    sdltm,
    shape,
    slide,
    trados_segment,
    word_table,
)
from tests.lexicon.formats.support import corpus, write, zipped

NOTES = {
    "ppt/slides/_rels/slide1.xml.rels": relationships(("slideLayout", "x.xml"), ("notesSlide", "../notes/1.xml")),
    "ppt/notes/1.xml": slide(shape("Fin.") + shape("3", "sldNum")),
}
ODT = (
    "<t:tracked-changes><t:deletion><t:p>vieille</t:p></t:deletion></t:tracked-changes><t:h>Été.</t:h>"
    '<t:section t:display="none"><t:p>x</t:p></t:section><t:list><t:p>Une<t:s/>\n<t:span t:style-name="H">x</t:span>'
    "<t:note><t:note-citation>1</t:note-citation><t:p>Fin.</t:p></t:note><o:annotation><t:p>x</t:p></o:annotation>"
    "<t:span>cl\xad</t:span>é dort.</t:p></t:list>"
)
SRT = (
    "1\n00:00:01,000 --> 00:00:02,000\n{\\an8}<i>Été.</i>\n\n2\n00:00:02,000 --> 00:00:03,000\n- Une\nclé...\n\n"
    "3\n00:00:03,000 --> 00:00:04,000\n...dort.\n- Fin.\n"
)
VTT = (
    "WEBVTT - titre\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.000 --> 00:02.000 line:0\n"
    "<v Anne>&Eacute;t&#233;.\n\nNOTE à revoir\n\n00:02.000 --> 00:03.000\nUne<00:00:02.500><c> clé</c>\n\n"
    "7\n00:03.000 --> 00:04.000\nUne clé\ndort.\n\n01:00:00.000 --> 01:00:01.000\nFin."
)
HIDING_STYLES = (
    '<w:style w:styleId="B"><w:basedOn w:val="A"/></w:style><w:style w:styleId="A"><w:rPr><w:vanish/></w:rPr></w:style>'
)
DOCUMENTS = {
    "a.pptx": pptx(
        slide(shape("Été.", "title") + shape("ACME", "ftr")),
        slide(shape("x"), 'show="0"'),
        slide("<a:tbl><a:tc><a:p><a:r><a:t>Une clé</a:t></a:r><a:br/><a:r><a:t>dort.</a:t></a:r></a:p></a:tc></a:tbl>"),
        **NOTES,
    ),
    "a.odt": odt(ODT, '<o:style o:name="H"><o:text-properties t:display="none"/></o:style>'),
    "a.srt": SRT.replace("\n", "\r\n").encode("cp1252"),
    "b.srt": SRT.replace("\n\n", "\n").encode("utf-16"),
    "srt.txt": SRT.encode(),
    "a.vtt": VTT.encode("utf-8-sig"),
    "a.docx": docx(
        "<w:p>" + run("Été.", '<w:vanish w:val="0"/>') + run("x", '<w:rStyle w:val="B"/>') + "</w:p>"
        f'<w:p><w:pPr><w:pStyle w:val="A"/></w:pPr>{run("x")}</w:p>'
        f"<w:p>{run('Une clé dort.')}</w:p><w:p>{run('Fin.')}</w:p>",
        HIDING_STYLES,
    ),
    "a.html": '<p>Été.<span hidden><b>x</b>x</span><p style="display: none">x<p>Une <del>x</del>cl&shy;é dort.<p>Fin.',
}


@pytest.mark.parametrize("name", DOCUMENTS)
def test_only_what_is_shown_or_said_is_read(name):
    path = write(name, DOCUMENTS[name])
    assert (read_document(path, "fr"), guess_kind(path)) == ("Été.\n\nUne clé dort.\n\nFin.", "documents")


def test_a_locked_open_document_is_refused():
    with pytest.raises(InputError, match="password"):
        read_document(write("a.odt", odt("", **{"META-INF/manifest.xml": "<m><f><encryption-data/></f></m>"})), "fr")


MEMOQ_TAG = '<w:rStyle w:val="mqInternal"/>'
PAIRS = [("Fermez la vanne … maintenant.", "Close the valve … now."), ("Ouvrez le fichier.", "Open the file.")]
TABLES = {
    "trados": word_table(
        ["Segment ID", "Segment status", "Source segment", "Target segment"],
        ["1a5", "Draft (77%)", "Fermez la <1>vanne</1> <2/> maintenant.", "Close the <1>valve</1> <2/> now."],
        ["2b5", "Not Translated (0%)", "Copie", "Copie"],
        ["3c5", "Translated", "Ouvrez le fichier.", f"{run('Open the ')}<w:del>{run('x')}</w:del>{run('file.')}"],
    ),
    "memoq": word_table(
        ["manual.docx. Important! Do not change segment IDs."],
        ["ID", "English (United Kingdom)", "French (France)", "Comment", "Status"],
        ["1", run("Close the [1}valve{2] ") + run("[3]", MEMOQ_TAG) + run(" now."), PAIRS[0][0], "", "Confirmed"],
        ["2", *PAIRS[1][::-1], "A remark", "Edited"],
    ),
    "phrase": word_table(["Job", "manual.docx"])
    + word_table(["ID", "ICU", "#", "Source (en-gb)", "Target (fr)", "", "Comment"])
    + word_table(["a:0", "", "1", "Close the {1>valve<1} {2} now.", "Fermez la {1>vanne<1} {2} maintenant.", "99", ""])
    + word_table(["a:1", "", "2", *PAIRS[1][::-1], "MT", ""]),
    "by hand": f"<w:p>{run('Manuel')}</w:p>" + "".join(word_table(["Français", "English"], pair) for pair in PAIRS),
}


@pytest.mark.parametrize("tool", TABLES)
def test_a_word_table_is_a_corpus(tool):
    path = write("a.docx", docx(TABLES[tool]))
    assert (corpus(path)[0], guess_kind(path)) == (PAIRS, "corpus")


def test_a_document_that_merely_holds_a_table_is_no_corpus():
    path = write("a.docx", docx(f"<w:p>{run('Du texte. ' * 200)}</w:p>" + word_table(["Source", "Cible"], ["a", "b"])))
    assert guess_kind(path) == "documents"
    with pytest.raises(InputError, match="Import it as documents"):
        corpus(path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda data: zipped({"tm/a.sdltm": data})])
def test_a_trados_memory_gives_its_units(pack):
    start, end, lone = (f"<Type>{kind}</Type><TagID>1</TagID>" for kind in ("Start", "End", "Standalone"))
    english = trados_segment("en-GB", "Close the ", start, "val", end, "ve ", lone, " now.&#x1F;")
    data = sdltm((english, trados_segment("fr-FR", PAIRS[0][0])), ("<Segment>", None))
    pairs, report = corpus(write("my memory #1.dat", pack(data)))
    assert (pairs, report.skipped) == (PAIRS[:1], 1)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (sdltm((trados_segment("de-DE", "a"), trados_segment("en-US", "b"))), "no text in French"),
        (sdltm().replace(b"translation_units", b"translation_other"), "not a Trados memory"),
        (sdltm(*[("a" * 400, "b")] * 9)[:1500], "damaged"),
    ],
    ids=range(3),
)
def test_a_bad_trados_memory_names_its_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        corpus(write("a.sdltm", data))
