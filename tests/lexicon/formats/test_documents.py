from pathlib import Path

import pytest

from lexicon.formats.documents.pairs import pair_documents, read_document, read_documents
from lexicon.formats.records import Report
from mlcore.errors import InputError
from tests.lexicon.formats.support import options, tmx, write, zipped

WORD = (
    '<w:document xmlns:w="w"><w:body><w:p><w:r><w:t>Été</w:t></w:r></w:p><w:p><w:r><w:t>Une </w:t></w:r>'
    "<w:del><w:r><w:t>vieille </w:t></w:r></w:del><w:r><w:t>clé</w:t></w:r></w:p></w:body></w:document>"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Été\n\nUne clé".encode("cp1252")),
        ("a.md", "---\ntitle: x\n---\n# Été\n\nUne\n[*clé*](b.html)\n"),
        ("a.html", "<meta charset=macintosh><style>p{}</style><h1>Été</h1>Une <b>cl</b>&eacute;".encode("mac-roman")),
        ("a.docx", zipped({"[Content_Types].xml": "", "word/document.xml": WORD})),
    ],
    ids=range(4),
)
def test_every_format_gives_its_visible_paragraphs(name, content):
    assert read_document(write(name, content), "fr") == "Été\n\nUne clé"


def test_plain_text_keeps_every_offset():
    assert read_document(write("a.txt", " 設定\r\n\r\n表 ", "utf-16"), "ja") == " 設定\r\n\r\n表 "


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", " \n", "is empty"),
        ("a.txt", bytes(range(256)), "binary data"),
        ("a.pdf", "%PDF-1.7", "is a damaged PDF"),
        ("a.docx", "text", "not a Word document"),
        ("a.tmx", tmx(), "Import it as corpus"),
    ],
    ids=range(5),
)
def test_what_is_not_a_document_is_refused(name, content, cause):
    with pytest.raises(InputError, match=cause):
        read_document(write(name, content), "fr")


def test_a_folder_and_an_archive_pair_by_name_across_language_tags():
    for name in ("guide/Intro_fr-FR.md", "faq.txt", "seul.txt", "vide.txt", ".hidden"):
        write(f"fr/{name}", "" if name == "vide.txt" else "clé")
    archive = write("en.zip", zipped({f"en/{name}": "key" for name in ("guide/intro.en.html", "faq.txt", "vide.txt")}))
    pairing = pair_documents(Path("fr"), archive, options())
    assert [(pair.source_name, pair.target_name) for pair in pairing.pairs[:2]] == [
        ("faq.txt", "en/faq.txt"),
        ("guide/Intro_fr-FR.md", "en/guide/intro.en.html"),
    ]
    assert pairing.unpaired == ["fr/seul.txt"]
    report = Report()
    assert [texts[1:] for texts in read_documents(Path("fr"), archive, options(), report)] == [("clé", "key")] * 2
    assert report.skipped == 2


def test_swapped_documents_are_caught():
    english, japanese = write("a.txt", "Open the file. " * 40), write("b.txt", "ファイルを開く。" * 40)
    with pytest.raises(InputError, match="look swapped"):
        list(read_documents(english, japanese, options("ja en"), Report()))
