import csv
import gzip
import html
import random
import re
import subprocess
import zipfile
from pathlib import Path
from shutil import which

import pytest
from lxml import etree

from lexicon.formats.mending.documents import CROSSES_A_TAG, NOT_IN_ENCODING
from lexicon.formats.mending.package import OTHER_FORMAT, OVERLAPS, mend
from lexicon.formats.messages import read_messages
from lexicon.formats.records import ReadOptions, Report
from mlcore.consistency.replacements import Edit, edited
from mlcore.errors import InputError
from tests.lexicon.formats.support import SAMPLES, needs_samples, tmx, unit, write, zipped

OPTIONS = ReadOptions("en", "de")
HEADER = 'msgid ""\nmsgstr ""\n"Language: de\\n"\n"Content-Type: text/plain; charset={}\\n"\n\n'


def read(path, options=OPTIONS, report=None):
    return [each for each in read_messages([path], options, report or Report()) if each.target and not each.skipped]


def mended(name, content, *changes, encoding="utf-8"):
    """The file after each (old, new) is made wherever it stands, and the reasons for what was left."""

    def edits(message):
        return [Edit(*found.span(), new) for old, new in changes for found in re.finditer(old, message.target)]

    outcomes = mend(write(name, content, encoding), OPTIONS, read, edits, Path("out"))
    return Path("out").read_bytes(), [each.left_because for each in outcomes if each.left_because]


def xliff(target, source="Open the folder."):
    return (
        '<?xml version="1.0"?>\r\n<xliff version="1.2"><file source-language="en" target-language="de"><body>'
        f"<!-- Verzeichnis --><trans-unit id='1'  approved='yes'><source>{source}</source>\r\n"
        f"<target state='final'>{target}</target><note>Verzeichnis</note>"
        "<alt-trans><target>Verzeichnis</target></alt-trans></trans-unit></body></file></xliff>"
    )


@pytest.mark.parametrize(
    ("before", "new", "after"),
    [
        ("Das Verzeichnis <x id='1'/>", "Ordner", "Das Ordner <x id='1'/>"),
        ("<g id='1'>Verzeichnis</g>, Verzeichnis", "Ordner", "<g id='1'>Ordner</g>, Ordner"),
        ("<ph id='1'>Verzeichnis</ph> Verzeichnis", "Ordner", "<ph id='1'>Verzeichnis</ph> Ordner"),
        ("{Verzeichnis} im Verzeichnis", "Ordner", "{Verzeichnis} im Ordner"),
        ("Das Ver&#122;eichnis &#228;", "A < B", "Das A &lt; B &#228;"),
        ("<![CDATA[<b>Verzeichnis</b>]]>", "Ordner", "<![CDATA[<b>Ordner</b>]]>"),
        ("Das Verzeich&amp;nis", "Ordner", "Das Ord&amp;ner"),
        ("Das &amp;Verzeichnis", "Ordner", "Das &amp;Ordner"),
        ("<g id='1'>Ver</g>zeichnis", "Verband", "<g id='1'>Ver</g>band"),
    ],
)
def test_only_the_words_of_the_translation_change(before, new, after):
    assert mended("a.xlf", xliff(before), ("Verzeichnis", new)) == (xliff(after).encode(), [])


def test_a_change_that_would_cross_a_tag_is_left_and_the_others_are_made():
    before = "Das <g id='1'>neue</g> Verzeichnis der Faktura"
    changes = ("neue Verzeichnis", "Ordner"), ("Faktura", "Rechnung"), ("ura", "x")
    assert mended("a.xlf", xliff(before), *changes) == (
        xliff(before.replace("Faktura", "Rechnung")).encode(),
        [CROSSES_A_TAG, OVERLAPS],
    )


@pytest.mark.parametrize(
    ("encoding", "declared"), [("utf-16", "UTF-16"), ("utf-8-sig", "UTF-8"), ("latin-1", "ISO-8859-1")]
)
def test_a_memory_keeps_its_encoding_and_its_source(encoding, declared):
    def memory(target):
        prolog = f'<?xml version="1.0" encoding="{declared}"?>'
        return tmx(unit(("de", target), ("en", "Größe")), prolog=prolog).encode(encoding, "xmlcharrefreplace")

    assert mended("a.tmx", memory("Die Größe"), ("Größe", "Łänge")) == (memory("Die Łänge"), [])


def test_a_catalogue_keeps_its_comments_wrapping_and_other_forms():
    def catalogue(plural):
        entry = f'# Verzeichnisse\nmsgid "folder"\nmsgid_plural "folders"\nmsgstr[0] "Ordner"\nmsgstr[1] ""\n{plural}\n'
        return (HEADER.format("ISO-8859-1") + entry).replace("\n", "\r\n").encode("latin-1")

    before = catalogue('"%d Verzeich"\n"nisse\\n"')
    assert mended("de.po", before, ("Verzeichnisse", 'Ö "x"')) == (catalogue('"%d Ö \\"x\\""\n"\\n"'), [])
    assert mended("de.po", before, ("Verzeichnisse", "Папки")) == (before, [NOT_IN_ENCODING])


def test_an_archive_keeps_its_other_files_and_a_packed_file_is_unpacked():
    files = {"de/a.xlf": xliff("Verzeichnis"), "b.tsv": "en\tde\nfolder\tVerzeichnis\n", "logo.png": b"\x89PNG"}
    _, left = mended("job.zip", zipped(files), ("Verzeichnis", "Ordner"))
    with zipfile.ZipFile("out") as archive:
        assert [archive.read(name) for name in files] == [xliff("Ordner").encode(), files["b.tsv"].encode(), b"\x89PNG"]
    assert left == [OTHER_FORMAT]
    packed = gzip.compress(xliff("Verzeichnis").encode())
    assert mended("a.xlf.gz", packed, ("Verzeichnis", "Ordner"))[0] == xliff("Ordner").encode()
    with pytest.raises(InputError, match=OTHER_FORMAT):
        mended("b.tsv", files["b.tsv"])


def samples():
    if not SAMPLES.is_dir():
        return [pytest.param({}, marks=needs_samples)]
    with (SAMPLES / "expected.tsv").open(encoding="utf-8") as file:
        rows = [
            row for row in csv.DictReader(file, delimiter="\t") if row["path"].startswith(("tmx/", "xliff/", "po/"))
        ]
    return [pytest.param(row, id=row["path"]) for row in rows]


def faults(path):
    """What the format's own tools say of a file."""
    if path.suffix == ".po":
        return (
            subprocess.run(["msgfmt", "-c", "-o", "-", path], capture_output=True).returncode if which("msgfmt") else 0
        )
    tree = etree.parse(path)
    dtd = SAMPLES / "schemas" / f"tmx{tree.getroot().get('version', '').replace('.', '')}.dtd"
    shape = [(each.tag, each.items()) for each in tree.iter(etree.Element)]
    return hash(str(shape)), path.suffix == ".tmx" and dtd.exists() and etree.DTD(dtd).validate(tree)


@pytest.mark.parametrize("sample", samples())
def test_a_real_file_is_still_valid_and_no_other_byte_changes(sample):
    original, report = SAMPLES / sample["path"], Report()
    options = ReadOptions(*(sample[side].replace("(absent)", "") for side in ("source", "target")))
    before, new = read(original, options, report), "Q<7&Q"

    def edits(message):
        words = list(re.finditer(r"(?<![%\w])[^\W\d_Q]{2,12}", message.target))
        return [Edit(*random.Random(message.target).choice(words).span(), new)] if words else []

    outcomes = mend(original, options, read, edits, output := Path(original.name))
    made = [each for each in outcomes if not each.left_because]
    assert len(made) >= 0.8 * sum(len(edits(each)) for each in before)
    assert faults(output) == faults(original)
    wanted = {(each.message.language, each.message.target): edited(each.message.target, [each.edit]) for each in made}
    for old, now in zip(before, read(output, options), strict=True):
        assert now.source == old.source
        assert now.target in (old.target, wanted.get((old.language, old.target)))

    # Between the new words lie the old bytes, and under them nothing but the old words.
    encoding = {"utf-16": "utf-16-le", "utf-8-sig": "utf-8"}.get(report.encoding, report.encoding)
    old, now = (path.read_bytes().decode(encoding) for path in (original, output))
    if output.suffix == ".po":  # a word may be wrapped
        assert len(old.splitlines()) == len(now.splitlines())
        old, now = (re.sub(r'"\r?\n"', "", text) for text in (old, now))
    first, *kept = re.split("(?:&|&amp;)?Q(?:<7&|&lt;7&amp;)Q", now)
    words, at = {each.message.target[each.edit.start : each.edit.end] for each in made}, len(first)
    is_kept = old.startswith(first)
    for piece in kept:
        end = old.index(piece, at + 1)
        assert re.sub("[&_~]", "", html.unescape(old[at:end])) in words
        at = end + len(piece)
    assert (is_kept, len(kept), at) == (True, len(made), len(old))
