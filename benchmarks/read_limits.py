"""Give the readers a file past each stated limit, in a process with a memory cap, and time the refusal.

python -m benchmarks read_limits
"""

import argparse
import gzip
import io
import os
import resource
import sqlite3
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

import pypdfium2
from xlsxwriter.utility import xl_rowcol_to_cell

from lexicon.formats import limits
from lexicon.formats.corpus import CorpusFiles
from lexicon.formats.limits import MB
from lexicon.formats.preview import preview
from lexicon.formats.records import ReadOptions
from lexicon.formats.writers.spreadsheet import write_xlsx
from mlcore.errors import InputError

MEMORY_CAP = 1024 * MB
CPU_SECONDS_CAP = 20
UNIT = b'<tu><tuv xml:lang="fr"><seg>%b</seg></tuv><tuv xml:lang="en"><seg>key</seg></tuv></tu>'


def tmx(text: bytes, prolog: bytes = b"") -> bytes:
    return prolog + b"<tmx><body>" + UNIT % text + b"</body></tmx>"


def packed(parts: dict[str, bytes]) -> bytes:
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return stream.getvalue()


def workbook(cells: bytes, strings: bytes = b"<sst></sst>") -> bytes:
    stream = io.BytesIO()
    write_xlsx({"Sheet": []}, stream)
    with zipfile.ZipFile(stream) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    sheet = b"<worksheet><sheetData><row>%b</row></sheetData></worksheet>" % cells
    return packed(parts | {"xl/worksheets/sheet1.xml": sheet, "xl/sharedStrings.xml": strings})


def blank_pdf(pages: int) -> bytes:
    document, stream = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(pages):
        document.new_page(595, 842).close()
    document.save(stream)
    return stream.getvalue()


def trados_memory(side: str) -> bytes:
    database = sqlite3.connect(":memory:")
    database.execute("CREATE TABLE translation_memories (source_language, target_language)")
    database.execute("CREATE TABLE translation_units (id, source_segment, target_segment)")
    database.execute("INSERT INTO translation_units VALUES (1, ?, ?)", (side, side))
    database.commit()
    return database.serialize()


def entities() -> bytes:
    levels = (b'<!ENTITY e%d "%b">' % (level + 1, b"&e%d;" % level * 10) for level in range(10))
    return tmx(b"&e10;", b'<!DOCTYPE tmx [<!ENTITY e0 "a">%b]>' % b"".join(levels))


# What is tried: the kind and name of the file, words that the refusal must hold, and the file's bytes.
CASES: dict[str, tuple[str, str, str, Callable[[], bytes]]] = {
    "gzip of 4 GB": ("corpus", "a.gz", "unpacks to more", lambda: gzip.compress(b"a\tb\n" * MB) * 1024),
    "zip that unpacks 1,000 to 1": ("corpus", "a.zip", "unpacks to more", lambda: packed({"a.tsv": b"a" * 70 * MB})),
    "zip of 20,001 files": (
        "corpus", "a.zip", "20,000 files", lambda: packed({f"{n}": b"" for n in range(limits.ARCHIVE_MEMBERS + 1)})
    ),
    "zip with an 11 MB index": (
        "corpus", "a.zip", "20,000 files", lambda: packed({f"{n:60000}": b"" for n in range(190)})
    ),
    "zip in a zip": ("corpus", "a.zip", "within an archive", lambda: packed({"b.zip": packed({"c.tsv": b"a\tb"})})),
    "gzip in a gzip": ("corpus", "a.gz", "gzipped twice", lambda: gzip.compress(gzip.compress(b"a\tb"))),
    "line of 20 MB": ("corpus", "a.tsv", "line 2: the line is longer", lambda: b"a\tb\n" + b"a " * 10 * MB),
    "table line of 20 MB": (
        "phrase-table", "a", "line 2: the line is longer", lambda: b"a ||| b ||| 1\n" + b"a " * 10 * MB
    ),
    "CSV row of 20 MB": ("corpus", "a.csv", "line 2: the row runs past", lambda: b"fr,en\n" + b'"a\n",' * 4 * MB),
    "row of 20,000 cells": ("corpus", "a.csv", "16,384 cells", lambda: b"a," * 20_000),
    "XML 101 deep": ("corpus", "a.tmx", "100 deep", lambda: tmx(b"<hi>" * 96 + b"</hi>" * 96)),
    "XML a million deep": ("corpus", "a.tmx", "100 deep", lambda: tmx(b"<hi>" * MB)),
    "XML entities that multiply": ("corpus", "a.tmx", "declares XML entities", entities),
    "XML entity for a file": (
        "corpus", "a.tmx", "declares XML entities", lambda: tmx(b"&e;", b'<!DOCTYPE tmx [<!ENTITY e SYSTEM "a.tmx">]>')
    ),
    "XML unit of 101 MB": ("corpus", "a.tmx", "unit or header past", lambda: tmx(b"a" * 101 * MB)),
    "XML unit of 4 million tags": ("corpus", "a.tmx", "unit or header past", lambda: tmx(b"<ph/>" * 4 * MB)),
    "XML unit of 4 million references": (
        "corpus", "a.tmx", "unit or header past", lambda: tmx(b"&e;" * 4 * MB, b'<!DOCTYPE tmx SYSTEM "tmx14.dtd">')
    ),
    "sheet with 5,000 cells on its diagonal": (
        "corpus", "a.xlsx", "spans more",
        lambda: workbook(b"".join(b'<c r="%b"><v>1</v></c>' % xl_rowcol_to_cell(n, n).encode() for n in range(5000))),
    ),
    "sheet that shows 3 GB of text": (
        "corpus", "a.xlsx", "512 MB of text",
        lambda: workbook(b'<c t="s"><v>0</v></c>' * 100_000, b"<sst><si><t>%b</t></si></sst>" % (b"a" * 30_000)),
    ),
    "workbook that claims 10 billion strings": (
        "corpus", "a.xlsx", "spans more", lambda: workbook(b"", b'<sst uniqueCount="10000000000"></sst>')
    ),
    "PO of 65 MB": ("corpus", "a.po", "larger than 64 MB", lambda: b'msgid "a"\n' * (65 * MB // 10)),
    "JSON 100,000 deep": ("glossary", "a.json", "nests too deeply", lambda: b"[" * 100_000),
    "JSON of 12 million values": ("glossary", "a.json", "JSON values", lambda: b"[" + b"{}," * 6_000_000),
    "concept of 1,001 terms": (
        "glossary", "a.csv", "1,000 terms", lambda: b"id,fr,en\n" + b"".join(b"1,a%d,b\n" % n for n in range(1001))
    ),
    "glossary of 2,501 columns": ("glossary", "a.csv", "2,500 columns", lambda: b"Term [fr]," * 2501),
    "MultiTerm concept of 1,001 terms": (
        "glossary", "a.xml", "1,000 terms",
        lambda: b'<mtf><conceptGrp><languageGrp><language lang="FR"/>%b</languageGrp></conceptGrp></mtf>'
        % b"".join(b"<termGrp><term>a%d</term></termGrp>" % n for n in range(1001)),
    ),
    "strings in JSON of 65 MB": ("corpus", "en.json", "larger than 64 MB", lambda: b'{"a":"%b"}' % (b"a " * 33 * MB)),
    "strings in JSON of 3 million values": ("corpus", "en.json", "JSON values", lambda: b"[" + b'"",' * 3 * MB),
    "strings in JSON 21 deep": ("corpus", "en.arb", "20 deep", lambda: b'{"a":' * 21 + b"1" + b"}" * 21),
    "properties of 65 MB": ("corpus", "en.properties", "larger than 64 MB", lambda: b"a=%b\n" % (b"b" * 1021) * 66_560),
    "Android XML of 65 MB": (
        "corpus", "en.xml", "larger than 64 MB",
        lambda: b"<resources>" + b'<string name="a">%b</string>' % (b"b" * 1000) * 66_560 + b"</resources>",
    ),
    "Fluent of 3 MB": ("corpus", "en.ftl", "larger than 2 MB", lambda: b"a = b\n" * (MB // 2)),
    "HTML of 33 MB": ("documents", "a.html", "larger than 32 MB", lambda: b"<p>" * 11 * MB),
    "subtitles of 33 MB": ("documents", "a.srt", "larger than 32 MB", lambda: b"00:01,0 --> 00:02,0\na\n" * 3 * MB),
    "PPTX that unpacks 1,000 to 1": (
        "documents", "a.pptx", "unpacks to more", lambda: packed({"ppt/presentation.xml": b"a" * 70 * MB})
    ),
    "PDF of 5,001 pages": ("documents", "a.pdf", "5,000 pages", lambda: blank_pdf(limits.PDF_PAGES + 1)),
    "Trados unit of 2 MB": ("corpus", "a.sdltm", "limit of 1 MB", lambda: trados_memory("a" * 2 * MB)),
}  # fmt: skip


def is_refused(kind: str, path: Path, cause: str) -> bool:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (CPU_SECONDS_CAP, CPU_SECONDS_CAP))
    translation = path.with_name("b.txt")
    translation.write_text("key")
    try:
        preview(kind, CorpusFiles(path, translation if kind == "documents" else None), ReadOptions("fr", "en"))
    except InputError as error:
        if cause in str(error):
            return True
        print(error, file=sys.stderr)
    return False


def main() -> int:
    argparse.ArgumentParser(description=__doc__).parse_args()
    failures = 0
    for label, (kind, name, cause, make) in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            path.write_bytes(make())
            if not (child := os.fork()):
                refused = False
                try:
                    refused = is_refused(kind, path, cause)
                finally:
                    os._exit(not refused)
            _, status, usage = os.wait4(child, 0)
        failures += status != 0
        cost = f"{usage.ru_utime + usage.ru_stime:.2f} CPU s\t{usage.ru_maxrss / 1024:.0f} MB"
        print(f"{'FAILED' if status else 'refused'}\t{label}\t{cost}", flush=True)
    return int(failures > 0)
