import subprocess
import sys
from pathlib import Path

import pytest

from lexicon.formats.messages import read_messages, read_text
from lexicon.formats.records import ReadOptions, Report
from mlcore.errors import InputError
from tests.lexicon.formats.support import tmx, unit, workbook, write, zipped

TEXTS = ["Open the valve, then wait.", "Close the lid."]
XLIFF = """<xliff version="1.2"><file source-language="{}" target-language="de"><body>
<trans-unit id="a"><source>Open the <g id="1">valve</g>, then wait.</source></trans-unit>
<trans-unit id="b" translate="no"><source>Acme</source></trans-unit>
<trans-unit id="c"><source>Close the lid.</source>
<target>Deckel zu.</target></trans-unit></body></file></xliff>"""
PLURALS = """msgid ""
msgstr "Plural-Forms: nplurals=2; plural=(n != 1);\\n"

msgid "%d folder"
msgid_plural "%d folders"
msgstr[0] "%d Ordner"
msgstr[1] "%d Verzeichnisse"
"""
NEW_TEXTS = {
    "a.txt": "\n".join(TEXTS),
    "a.md": f"# {TEXTS[0]}\n\n- Close the *lid*.\n",
    "a.xlf": XLIFF.format("en-GB"),
    "a.pot": "".join(f'msgid "{text}"\nmsgstr ""\n\n' for text in TEXTS) + '#~ msgid "Old"\n#~ msgstr ""\n',
    "a.tmx": tmx(unit(("de", "Auf"), ("en", TEXTS[0]), ("fr", "Ouvrir")), unit(("en", TEXTS[1])), unit(("de", "Zu"))),
    "strings.json": '{"a": "Open the valve, then wait.", "b": {"c": "Close the lid."}, "n": "{0}"}',
    "a.csv": f'key,English,German\nopen,"{TEXTS[0]}",\nclose,{TEXTS[1]},\n',
    "list.csv": "\n".join(TEXTS),
    "a.xlsx": workbook(One=[["Text", "Limit"], [TEXTS[0], 30]], Two=[[TEXTS[1]]]),
    "a.zip": zipped({"1.txt": TEXTS[0], "en/2.html": f"<p>{TEXTS[1]}", "de/2.html": "<p>Zu", "logo.png": b"\x89PNG"}),
}


def messages(*paths, source="", target=""):
    return list(read_messages(map(Path, paths), ReadOptions(source, target), Report()))


@pytest.mark.parametrize("name", NEW_TEXTS)
def test_the_source_text_of_any_file(name):
    assert [
        passage.text for passage in read_text(write(name, NEW_TEXTS[name]), ReadOptions("en", ""), Report())
    ] == TEXTS


def test_a_new_text_in_another_language_is_refused():
    with pytest.raises(InputError, match="its text is in fr, not en"):
        list(read_text(write("a.xlf", XLIFF.format("fr")), ReadOptions("en", ""), Report()))


def test_every_plural_form_comes_with_its_entrys_line_and_the_language_of_its_path():
    write("locale/de/LC_MESSAGES/app.po", PLURALS)
    found = [(*each[:2], each.language, each.line, each.form, each.extra_form) for each in messages("locale")]
    assert found == [
        ("… folder", "… Ordner", "de", 4, "0", False),
        ("… folders", "… Verzeichnisse", "de", 4, "1", True),
    ]


def test_a_translation_has_its_line_and_is_turned_to_the_source_language():
    write("a.xlf", XLIFF.format("en"))
    assert messages("a.xlf")[-1][:7] == (TEXTS[1], "Deckel zu.", "en", "de", "a.xlf", 5, "c")
    assert messages("a.xlf", source="de")[-1][:4] == ("Deckel zu.", TEXTS[1], "de", "en")
    write("a.tsv", "en\tde\tfr\nlid\tDeckel\tcouvercle\n")
    assert [each[1:4] for each in messages("a.tsv")] == [("Deckel", "en", "de"), ("couvercle", "en", "fr")]


def test_a_documents_paragraphs_have_their_lines():
    wrapped = "A paragraph that was wrapped at the margin of a narrow page goes\non in its next line."
    write("a.txt", f"Title\n\n{wrapped}\n")
    write("a.md", f"# Title\n\n\n{wrapped}\n\n- A page\n")
    assert [(each.line, each.source) for each in messages("a.txt")] == [(1, "Title"), (3, wrapped.replace("\n", " "))]
    assert [each.line for each in messages("a.md")] == [1, 4, 7]


def test_importing_the_readers_loads_no_library_that_only_one_format_needs():
    code = "import sys, lexicon.formats.messages, lexicon.formats.glossaries.reader; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"xlsxwriter", "python_calamine", "markdown_it", "pypdfium2", "fluent", "pyarrow", "django"} & {*loaded}
