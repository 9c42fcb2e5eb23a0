"""Which format a file is in, told by its content. Names mislead: TBX comes as .xml, and phrase tables as anything."""

import re

from lexicon.formats.archives import ZIP_MAGIC, member, open_archive
from lexicon.formats.files import InputFile
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.text import choose_encoding, head_text
from lexicon.formats.xml_stream import root_name
from mlcore.errors import InputError

MO_MAGIC = (b"\xde\x12\x04\x95", b"\x95\x04\x12\xde")
PDF_START = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,1000}%PDF-")
DATABASE_MAGIC = b"SQLite format 3\0"
UNREADABLE = {
    b"{\\rtf": "an RTF document. Save it as DOCX or plain text",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as XLSX, DOCX or PPTX, with no password",
    b"BZh91AY": "packed with bzip2. Unpack it, or pack it with gzip",
    b"\xfd7zXZ": "packed with xz. Unpack it, or pack it with gzip",
    b"\x28\xb5\x2f\xfd": "packed with zstd. Unpack it, or pack it with gzip",
    b"7z\xbc\xaf": "a 7z archive. Unpack it, or pack it as zip",
    b"Rar!\x1a": "a RAR archive. Unpack it, or pack it as zip",
    b"\x1f\x8b": "gzipped twice. Unpack it once",
}
XML_ROOTS = {"tmx": "tmx", "xliff": "xliff", "tbx": "tbx", "martif": "tbx", "mtf": "multiterm", "html": "html"}
XML_START = re.compile(r"<(?:\?xml|!--|!doctype|(?:\w+:)?(?:tmx|xliff|tbx|martif|mtf)[\s>])", re.IGNORECASE)
HTML_START = re.compile(r"<(?:!doctype\s+html|html[\s>])", re.IGNORECASE)
XML_SUFFIXES = (".tmx", ".tbx", ".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")
PO_ENTRY = re.compile(r'^[ \t]*(?:#~ )?msgid[ \t]*"', re.MULTILINE)
JSON_START = re.compile(r'\{\s*"[^"\n]*"\s*:|\[\s*\{\s*"')
OWN_JSON = re.compile(r'"format"\s*:\s*"termloom-')
KEYED_BY_SUFFIX = {".arb": "json", ".xcstrings": "xcstrings", ".properties": "properties", ".ftl": "fluent"}
KEYED_ROOTS = {"resources": "android", "TS": "qt"}
KEYED_SUFFIXES = (*KEYED_BY_SUFFIX, ".json", ".xml", ".ts", ".resx", ".resw")
CUE_TIME = r"(?:(\d{1,4}):)?(\d{1,2}):(\d{1,2})(?:[.,:]\d{1,3})?"
CUE_TIMING = re.compile(rf"[ \t]*{CUE_TIME}[ \t]*-->[ \t]*{CUE_TIME}", re.ASCII)
DECLARED_SOURCE = re.compile(rb"""[\s"](?:srclang|source-?language)"?\s*[=:]\s*["']([\w-]+)""", re.IGNORECASE)
LINK_LINE = re.compile(r"(?:\d+[-p?]\d+(?:\s+|$))+")
DESCRIPTIONS = {
    "tmx": "a TMX translation memory", "xliff": "an XLIFF file", "tbx": "a TBX glossary", "html": "a web page",
    "xml": "XML of a kind that is not known", "po": "a gettext catalogue", "mo": "a gettext catalogue",
    "zip": "a zip archive", "xlsx": "a workbook", "docx": "a Word document", "json": "a JSON file",
    "moses": "a Moses phrase table", "fast_align": "fast_align text", "pharaoh": "a file of word alignments",
    "text": "plain text", "pdf": "a PDF", "pptx": "a presentation", "odt": "an OpenDocument file",
    "subtitles": "a file of subtitles", "sdltm": "a database, such as a Trados memory",
    "keyed": "a file of software strings", "multiterm": "a MultiTerm term base",
}  # fmt: skip
KINDS = {
    "tmx": "corpus", "xliff": "corpus", "po": "corpus", "mo": "corpus", "fast_align": "corpus", "tbx": "glossary",
    "json": "glossary", "moses": "phrase-table", "pharaoh": "alignments", "html": "documents", "docx": "documents",
    "pdf": "documents", "pptx": "documents", "odt": "documents", "subtitles": "documents", "sdltm": "corpus",
    "keyed": "corpus", "multiterm": "glossary",
}  # fmt: skip


def detect_format(file: InputFile, options: ReadOptions) -> str:
    """One of the keys of DESCRIPTIONS."""
    if found := binary_format(file):
        return found
    text = head_text(file, choose_encoding(file, options, Report())).lstrip()
    if not text:
        return "text"
    if _keyed_format(file, text):
        return "keyed"
    if are_subtitles(text):
        return "subtitles"
    if HTML_START.match(text):
        return "html"
    if XML_START.match(text) or (text.startswith("<") and file.suffix in XML_SUFFIXES):
        root = root_name(file, text)
        if root or text.startswith("<?xml") or file.suffix in XML_SUFFIXES:
            return XML_ROOTS.get(root.lower(), "xml")
    if file.suffix in XML_SUFFIXES:
        raise InputError(f"{file.name} is not XML, as its name says. Export it again, or give it the right extension.")
    if file.suffix in (".po", ".pot") or (text.startswith(("#", "msg")) and PO_ENTRY.search(text)):
        return "po"
    if file.suffix == ".json" or (JSON_START.match(text) and file.suffix not in (".tsv", ".csv")):
        return "json"
    return _line_format([line for line in text[:100_000].splitlines()[:200] if line.strip()])


def keyed_format(file: InputFile, options: ReadOptions) -> str:
    """Which kind of keyed file it is; empty for any other."""
    if file.suffix not in KEYED_SUFFIXES or not file.head or file.head.startswith(ZIP_MAGIC):
        return ""
    return _keyed_format(file, head_text(file, choose_encoding(file, options, Report())).lstrip())


def _keyed_format(file: InputFile, text: str) -> str:
    if file.suffix == ".json":
        return "" if OWN_JSON.search(text) else "json"
    if file.suffix in (".xml", ".ts", ".resx", ".resw") and text.startswith("<"):
        root = root_name(file, text)
        return "resx" if root == "root" and file.suffix.startswith(".res") else KEYED_ROOTS.get(root, "")
    return KEYED_BY_SUFFIX.get(file.suffix, "")


def declared_source(file: InputFile) -> str:
    """The language that the start of a file says it was translated from."""
    declared = DECLARED_SOURCE.search(file.head[:4000].replace(b"\0", b""))
    return declared[1].decode() if declared else ""


def are_subtitles(head: str) -> bool:
    return head.startswith("WEBVTT") or any(map(CUE_TIMING.match, head[:2000].splitlines()[:6]))


def binary_format(file: InputFile) -> str:
    """Empty for a file that may be text."""
    if file.head.startswith(MO_MAGIC):
        return "mo"
    if file.head.startswith(ZIP_MAGIC):
        return _zip_format(file)
    if file.head.startswith(DATABASE_MAGIC):
        return "sdltm"
    if PDF_START.match(file.head):
        return "pdf"
    refuse_unreadable(file)
    if file.suffix in (".docx", ".pptx", ".odt", ".odp", ".pdf", ".sdltm") and file.head:
        kind = {".docx": "Word document", ".sdltm": "Trados memory"}.get(file.suffix, f"{file.suffix[1:].upper()} file")
        raise NoRowsError(f"{file.name} is not a {kind}, as its name says. Save it again, or correct its extension.")
    return ""


def refuse_unreadable(file: InputFile) -> None:
    for magic, description in UNREADABLE.items():
        if file.head.startswith(magic):
            raise NoRowsError(f"{file.name} is {description}.")
    if file.head[257:263] in (b"ustar\0", b"ustar "):
        raise NoRowsError(f"{file.name} is a tar archive. Unpack it, or pack it as zip.")


def wrong_kind(file: InputFile, found: str, wanted: str) -> NoRowsError:
    remedy = f"Import it as {KINDS[found]}" if found in KINDS else "Give a file of that kind"
    return NoRowsError(f"{file.name} is {DESCRIPTIONS[found]}, which cannot be read as {wanted}. {remedy}.")


def _zip_format(file: InputFile) -> str:
    with open_archive(file) as archive:
        names = set(archive.namelist())
        declared = member(file, archive, archive.getinfo("mimetype")).head if "mimetype" in names else b""
    if declared.startswith(b"application/vnd.oasis.opendocument."):
        if b".text" in declared or b".presentation" in declared:
            return "odt"
        raise NoRowsError(f"{file.name} is an OpenDocument file, but no text or presentation. Save it as XLSX or DOCX.")
    if "ppt/presentation.xml" in names:
        return "pptx"
    if "xl/workbook.xml" in names:
        return "xlsx"
    return "docx" if "[Content_Types].xml" in names and any(name.startswith("word/") for name in names) else "zip"


def _line_format(lines: list[str]) -> str:
    bars = [line.count("|||") for line in lines if "|||" in line]
    if bars and 2 * len(bars) >= len(lines):
        return "moses" if 2 * bars.count(1) < len(bars) else "fast_align"
    if 2 * sum(LINK_LINE.fullmatch(line.strip()) is not None for line in lines) > len(lines):
        return "pharaoh"
    return "text"
