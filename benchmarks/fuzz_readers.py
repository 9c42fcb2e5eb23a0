"""Fuzz every reader with atheris. A finding is any exception but InputError, a hang, or runaway memory.

    pip install atheris
    python -m benchmarks fuzz_readers WORK --seconds 360 [--samples ../shared/formats]

WORK keeps the inputs that reached new code, and each finding, whose first byte says how the rest is read.
"""

import argparse
import io
import sys
import tempfile
import traceback
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["lexicon", "polib"]):
    import polib

    from lexicon.formats.corpus import CorpusFiles
    from lexicon.formats.documents.pairs import read_document
    from lexicon.formats.documents.pdf import paragraphs_from
    from lexicon.formats.documents.pdf_lines import Refusal, read_pages
    from lexicon.formats.files import InputFile
    from lexicon.formats.glossaries.concepts import from_view
    from lexicon.formats.glossaries.reader import read_glossary
    from lexicon.formats.judgment_record import lines
    from lexicon.formats.judgment_record.file import read_record, write_record
    from lexicon.formats.messages import read_messages
    from lexicon.formats.preview import guess_kind, preview
    from lexicon.formats.records import PairRecord, PairView, ReadOptions, Report, TermRecord
    from lexicon.formats.writers.catalogue import FORMATS, write_lexicon
    from lexicon.formats.writers.outline import Outline
    from mlcore.errors import InputError
    from tests.lexicon.formats.office_files import pdf, pptx, sdltm, trados_segment

OPTIONS = ReadOptions("en", "fr")
LONGEST = 4096
TEXTS = {
    "corpus": ["en;fr\nA <b>key</b> %s;Une clé\n", 'sep=,\n"a ""b""",c\n', "a key ||| une clé\n"],
    "phrase-table": ["a key ||| une clé ||| 0.5 0.1 0.25 0.2 ||| 0-0 ||| 2 4 1 ||| |||\n" * 4],
    "judgments": ["seed_source,seed_target,source,target,synonym\nkey,clé,keys,clés,1\n"],
    "alignments": ["0-0 1-1\n0p1 1-0\n"],
    "a.md": ["---\ntitle: a\n---\n# A\n\n- *b* <i>c</i>\n\n|a|b|\n|-|-|\n"],
    "a.html": ['<!doctype html><meta charset="latin1"><p>a<br>b<script>c</script>'],
    "docx": ['<document xmlns="w"><body><p><r><t>a</t><tab/></r><del/></p></body></document>'],
    "docx table": [
        '<document xmlns="w"><tbl>%s</tbl></document>' % ("<tr><tc><p><r><t>en</t></r></p></tc><tc/></tr>" * 2)
    ],
    "pptx": ['<sld show="1"><cSld><sp><ph type="ftr"/></sp><sp><p><r><t>a</t></r><br/></p></sp></cSld></sld>'],
    "odt": [
        '<c><style name="a"><b display="none"/></style><p>a<s/><note><p>b</p></note><span style-name="a"/></p></c>'
    ],
    "a.srt": ["1\n00:00:01,000 --> 00:00:02,000\n- <i>A</i> b-\nc...\n\n", "WEBVTT\n\n00:01.0 --> 00:02.0\n&lt;a\n"],
    "sdltm unit": [
        "<Segment><Elements><Text><Value>a</Value></Text><Tag><Type>Standalone</Type></Tag></Elements></Segment>"
    ],
    "pdf page": ["BT /F 11 Tf 70 800 Td (Page 1) Tj 0 -90 Td (A bro-) Tj 0 -14 Td (ken word.) Tj ET"],
    "zip": ["en,fr\nkey,clé\n"],
    "layout": [
        "ID,en,Status,fr,Status,is,Status,Do not use\n1,key,preferred,clé,forbidden,a,,b\n",
        "E_ID|L_CODE|T_TERM|T_EVALUATION\n1|en|key|\n1|fr|clé|Deprecated\n",
        "Title\nEnglish,,French,\nTerm,Note,Term,Note\nkey,a,clé,b\n",
        "term;description;forbidden;en;fr;fr_description\nkey;a;no;;clé;\n",
        "Source language,Target language,Source,Target,Approved\nen,fr,key,clé|clef,yes|no\n",
        "Entry_ID,English_Def,English,Term_Info,French,Term_Info\n0,,ke|y,NonTerm,clé,\n",
        "en\nkey\n",
    ],
}
KEYED = {
    ".json": ['{"a":{"n_one":"a {{n}}","n_other":"b"},"c":[{"id":"d","message":"e"}]}', '{"fr":{"a":"b"}}'],
    ".arb": ['{"@@locale":"fr","a":"{n, plural, one {# a} other {# b}}","@a":{"description":"c"}}'],
    ".xcstrings": [
        '{"sourceLanguage":"en","strings":{"a":{"shouldTranslate":false},"b":{"localizations":{"fr":{"variations":'
        '{"plural":{"one":{"stringUnit":{"state":"new","value":"%lld c"}}}}}}}}}'
    ],
    ".xml": [
        '<resources><string name="a">"b\\u00e9"<g>c</g></string><plurals name="d"><item quantity="one">e</item>'
        '</plurals><string-array name="f"><item>@string/a</item></string-array></resources>'
    ],
    ".resx": ['<root><data name="a" type="System.String"><value>b</value></data></root>'],
    ".ts": [
        '<TS language="fr"><context><name>a</name><message id="b"><source>c</source><translation type="unfinished">'
        "<numerusform><lengthvariant>d<byte/></lengthvariant></numerusform></translation></message></context></TS>"
    ],
    ".properties": ["# a\nb\\ c : d \\\n e\\u00e9\nf={0,choice,1#g|1<{0} h}\n"],
    ".ftl": ['-a = b\nc = { $n ->\n [one] d { -a }\n *[other] { "\\u00e9" }\n}\n .e = f\n'],
}
MODES = (*TEXTS, *KEYED, "glossary", "xlsx", "record", "pdf")
WRAPPERS = {"pptx": pptx, "sdltm unit": lambda data: sdltm((data.decode(errors="replace"), trados_segment("fr", "a")))}
SHEET = "xl/worksheets/sheet1.xml"


def exported(format: str) -> bytes:
    terms = (TermRecord("key", "preferred", ("keys",)), TermRecord("=k")), (TermRecord("clé"),)
    concept, stream = PairView("1", *terms, (PairRecord("keys", "clé", "seed", 3),), note="n"), io.BytesIO()
    write_lexicon(format, [from_view(concept, "en", "fr")], stream, Outline(["en", "fr"]))
    return stream.getvalue()


def recorded() -> bytes:
    """A record with a line of every kind."""
    time = datetime(2020, 1, 1, tzinfo=UTC)
    decisions = lines.Decision("a", time, "keep", "proposed", 1), lines.Decision("a", time, "undo", "active", 1, 0)
    body = [
        lines.Policy(1, 0.5, "agree", False, ""),
        lines.Person("a"),
        lines.Set(1, 1, "active", "typed", time, decisions=decisions, finished=(lines.Event("a", time),)),
        lines.Item(1, "key", "clé", 1),
        lines.Set(2, 2, "merged", "typed", time, merged_into=1),
        lines.Item(2, "key", "clé", 2, merged_into=1),
        lines.Study(1, "s", "a", time, 0, "with", "", (lines.Population("unasked", "t", 1),)),
        lines.Draw(1, 1, 0, 1.0, (0,)),
        lines.Judgment(1, "a", time, "k", "no", (lines.Row(1, "no"),), "study", "sampled", set=1, seed=1, study=1),
        lines.Undo(1, time),
    ]
    return b"".join(write_record(body, "en", "fr"))


def packed(parts: dict[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return stream.getvalue()


with zipfile.ZipFile(io.BytesIO(exported("xlsx"))) as workbook:
    WORKBOOK = {name: workbook.read(name) for name in workbook.namelist() if "theme" not in name}


def seeds(samples: Path | None) -> Iterator[tuple[str, bytes]]:
    yield from ((mode, text.encode()) for mode, texts in (TEXTS | KEYED).items() for text in texts)
    yield from (("glossary", exported(format)) for format in FORMATS if format != "xlsx")
    yield "xlsx", WORKBOOK[SHEET]
    yield "pdf", pdf(TEXTS["pdf page"][0].encode())
    yield "corpus", sdltm((trados_segment("en", "key"), trados_segment("fr", "clé")))
    yield "record", recorded()
    yield "corpus", packed({"a.en": b"key\n", "a.fr": b"cle\n", "b.csv": b"en,fr\na,b\n"})
    catalogue = polib.pofile('msgid ""\nmsgstr "Language: fr\\n"\n\nmsgid "key"\nmsgstr "cle"\n')
    yield from (("corpus", data) for data in (str(catalogue).encode(), catalogue.to_binary()))
    modes = {"tbx": "glossary", "glossary": "glossary", "moses": "phrase-table"}
    for path in sorted(samples.glob("*/*")) if samples else ():
        if path.parent.name != "schemas":
            yield modes.get(path.parent.name, "corpus"), path.read_bytes()[:LONGEST]


def read(mode: str, data: bytes, folder: Path) -> None:
    """Parts of archives are packed here, since a mutation would only break their checksums."""
    parts = {
        "zip": {"a.txt": data},
        "xlsx": WORKBOOK | {SHEET: data},
        "docx": {"[Content_Types].xml": b"", "word/document.xml": data},
        "odt": {"mimetype": b"application/vnd.oasis.opendocument.text", "content.xml": data},
    }
    parts["docx table"] = parts["docx"]
    if mode in ("pdf", "pdf page"):
        # In this process, so that the fuzzer sees which lines an input reaches.
        with suppress(Refusal):
            pages = read_pages(data if mode == "pdf" else pdf(data, data))
            "".join(paragraphs_from("a.pdf", pages, "xx", Report())).encode()
        return
    if mode in KEYED:
        paths = [folder / f"{code}{mode}" for code in ("en", "fr")]
        for path in paths:
            path.write_bytes(data)
        for message in read_messages(paths, OPTIONS, Report()):
            (message.source + message.target + message.unit).encode()
        preview("corpus", CorpusFiles(*paths), OPTIONS)
        return
    if mode in WRAPPERS:
        data = WRAPPERS[mode](data)
    path = folder / (mode if "." in mode else "input")
    path.write_bytes(packed(parts[mode]) if mode in parts else data)
    if mode in ("a.md", "a.html", "a.srt", "docx", "odt", "pptx"):
        read_document(path, "fr").encode()
    elif mode == "record":
        list(read_record(InputFile(path.name, len(data), lambda: io.BytesIO(data)), "en", "fr"))
    elif mode == "alignments":
        (folder / "tokens").write_text("a key ||| une cle\nthe key ||| la cle\n")
        preview("corpus", CorpusFiles(folder / "tokens", alignments=path), OPTIONS)
    elif mode in ("glossary", "xlsx", "layout"):
        guess_kind(path)
        concepts = list(read_glossary(path, OPTIONS, Report()))
        for format in FORMATS.keys() - {"xlsx"}:
            write_lexicon(format, concepts, io.BytesIO(), Outline(["en", "fr"]))
    else:
        guess_kind(path)
        for source, target in preview(
            mode if mode in ("phrase-table", "judgments") else "corpus", CorpusFiles(path), OPTIONS
        ).sample:
            (source + target).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--samples", type=Path, help="a folder with a folder of real files for each format")
    parser.add_argument("--only", choices=MODES, nargs="+", help="read every input in one of these ways")
    arguments = parser.parse_args()
    inputs = arguments.work / "inputs"
    inputs.mkdir(parents=True, exist_ok=True)
    for number, (mode, data) in enumerate(seeds(arguments.samples)):
        if mode in (arguments.only or MODES):
            (inputs / f"seed-{number}").write_bytes(bytes([MODES.index(mode)]) + data)
    folder = Path(tempfile.mkdtemp(dir=arguments.work))

    def run(data: bytes) -> None:
        """One run carries on past a finding, and keeps the first input that fails at each place."""
        if arguments.only and not (data and MODES[data[0] % len(MODES)] in arguments.only):
            data = bytes([MODES.index(arguments.only[len(data) % len(arguments.only)])]) + data[1:]
        try:
            with suppress(InputError):
                read(MODES[data[0] % len(MODES)] if data else "corpus", data[1:], folder)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            finding = arguments.work / f"finding-{Path(place.filename).stem}-{place.lineno}"
            if not finding.exists():
                finding.write_bytes(data)
                traceback.print_exc()

    limits = [f"-max_total_time={arguments.seconds}", f"-max_len={LONGEST}", "-timeout=20", "-rss_limit_mb=1500"]
    atheris.Setup([sys.argv[0], str(inputs), f"-artifact_prefix={arguments.work}/finding-", *limits], run)
    atheris.Fuzz()
