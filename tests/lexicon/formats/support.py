"""Small files written on the spot, and the readers called as an import calls them."""

import io
import os
import zipfile
from pathlib import Path

import pytest

from lexicon.formats.corpus import CorpusFiles, read_corpus
from lexicon.formats.glossaries.concepts import from_view, pair_view
from lexicon.formats.glossaries.reader import read_glossary
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.writers.catalogue import write_lexicon
from lexicon.formats.writers.outline import Outline
from lexicon.formats.writers.spreadsheet import write_xlsx

SAMPLES = Path(__file__).parents[4] / "shared" / "formats"
# In CI their absence is a failure, or nothing would be held to the formats' schemas.
HAS_SAMPLES = SAMPLES.is_dir() or "CI" in os.environ
needs_samples = pytest.mark.skipif(not HAS_SAMPLES, reason="../shared/formats is absent")
JAPANESE = [("環境変数を表示する。", "Show the variable."), ("設定, 保存", 'Save the "settings", then quit')]
FRENCH = [("Ouvrez le fichier, puis éditez-le.", "Open the file; edit it."), ("L’état coûte 5 €.", 'It is "5".')]


def write(name, content, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def workbook(**sheets):
    stream = io.BytesIO()
    write_xlsx(sheets, stream)
    return stream.getvalue()


def workbook_with(rows, strings=""):
    """A workbook whose sheet and shared strings are given as XML."""
    with zipfile.ZipFile(io.BytesIO(workbook(Sheet=[]))) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["xl/worksheets/sheet1.xml"] = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
    return zipped(parts | {"xl/sharedStrings.xml": strings or "<sst></sst>"})


def tsv(pairs):
    return "".join("\t".join(pair) + "\n" for pair in pairs)


def unit(*variants):
    return "<tu>" + "".join(f'<tuv xml:lang="{code}"><seg>{text}</seg></tuv>' for code, text in variants) + "</tu>"


def tmx(*units, prolog='<?xml version="1.0"?>'):
    return f'{prolog}\n<tmx version="1.4"><header srclang="de"/><body>\n{"".join(units)}\n</body></tmx>'


def options(languages="fr en", **corrections):
    return ReadOptions(*languages.split(), **corrections)


def corpus(path, languages="fr en", **corrections):
    """The pairs read, and the report."""
    report, files = Report(), path if isinstance(path, CorpusFiles) else CorpusFiles(path)
    return [segment[:2] for segment in read_corpus(files, options(languages, **corrections), report)], report


def glossary(path, languages="fr en", **corrections):
    """The concepts as seen from the first language to the second, and the report."""
    report = Report()
    found = read_glossary(path, options(languages, **corrections), report)
    return [pair_view(concept, *languages.split()) for concept in found], report


def export(format, concepts, languages="fr en"):
    """The file's bytes, and what it could not carry."""
    stream, outline = io.BytesIO(), Outline(languages.split(), "A & <B>")
    losses = write_lexicon(format, [from_view(each, *outline.pair) for each in concepts], stream, outline)
    return stream.getvalue(), losses
