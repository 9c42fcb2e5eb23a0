"""The running text of one document: plain text, Markdown, HTML or DOCX."""

import re
from collections.abc import Iterator

from lxml import etree
from markdown_it import MarkdownIt

from lexicon.formats import limits
from lexicon.formats.archives import ZIP_MAGIC, member, open_archive
from lexicon.formats.detection import HTML_START, XML_SUFFIXES, detect_format, refuse_unreadable, wrong_kind
from lexicon.formats.files import InputFile
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.text import choose_encoding, head_text, text_chunks
from lexicon.formats.xml_stream import Element, local_name, read_units
from mlcore.errors import InputError

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
DOCUMENT_SUFFIXES = (".txt", ".text", ".rst", ".adoc", ".docx", *MARKDOWN_SUFFIXES, *HTML_SUFFIXES)
META_CHARSET = re.compile(
    rb"""(?:<meta[^<>]{0,200}charset|<\?xml[^<>]{0,100}encoding)\s*=\s*["']?([\w.-]+)""", re.IGNORECASE
)
FRONT_MATTER = re.compile(r"\A---[ \t\r]*\n(?=[\w-]+:).{0,10000}?\n---[ \t\r]*\n", re.DOTALL)
CONTROLS = re.compile("[\x01-\x08\x0e-\x1a\x1c-\x1f]")
HIDDEN = frozenset({"script", "style", "template", "noscript", "svg", "rt", "rp"})
BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "br", "button", "caption", "dd", "details", "div", "dl", "dt",
    "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "nav",
    "ol", "option", "p", "pre", "section", "summary", "table", "td", "th", "title", "tr", "ul",
})  # fmt: skip
WORD_PARTS = re.compile(r"word/(?:document\d?|footnotes|endnotes)\.xml")
WORD_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, formatting, ruby readings, and the second copy of a text box that is kept for old readers.
WORD_HIDDEN = frozenset({"del", "moveFrom", "pPr", "rPr", "rt", "Fallback"})


def document_text(file: InputFile, language: str, encoding: str, report: Report) -> str:
    options = ReadOptions(language, language, encoding=encoding)
    refuse_unreadable(file)
    if file.head.startswith(ZIP_MAGIC) or file.suffix in XML_SUFFIXES:
        if (found := detect_format(file, options)) != "docx":
            raise wrong_kind(file, found, "a document")
        text = "\n\n".join(_word_paragraphs(file, options))
    else:
        text = _from_text_file(file, options, report)
    if not text or text.isspace():
        raise NoRowsError(f"{file.name} is empty: it has no text. Check that it is the right file, and not a scan.")
    return text


def _from_text_file(file: InputFile, options: ReadOptions, report: Report) -> str:
    declared = META_CHARSET.search(file.head[:4096]) if file.suffix in HTML_SUFFIXES else None
    encoding = choose_encoding(file, options, report, declared[1].decode() if declared else "")
    start = head_text(file, encoding).lstrip()[:4096]
    if file.suffix == ".docx":
        raise InputError(f"{file.name} is not a Word document, as its name says. Save it as DOCX again.")
    if len(CONTROLS.findall(start)) > len(start) / 20:
        raise InputError(f"{file.name} holds binary data, not text. Give plain text, Markdown, HTML or DOCX.")
    is_html = file.suffix in HTML_SUFFIXES or (file.suffix not in DOCUMENT_SUFFIXES and HTML_START.match(start))
    if not is_html and file.suffix not in MARKDOWN_SUFFIXES:
        return "".join(text_chunks(file, encoding, limits.DOCUMENT_BYTES))
    text = "".join(text_chunks(file, encoding, limits.MARKUP_DOCUMENT_BYTES))
    if not is_html:
        # The parser drops whatever lies deeper than its nesting limit.
        markdown = MarkdownIt("commonmark", {"maxNesting": limits.XML_DEPTH}).enable(["table", "strikethrough"])
        text = markdown.render(FRONT_MATTER.sub("", text))
    if not text.strip():
        return ""
    parser = etree.HTMLParser(target=_VisibleText(), encoding="utf-8", no_network=True, huge_tree=True)
    try:
        return etree.fromstring(text.encode(), parser)
    except etree.XMLSyntaxError as error:
        raise InputError(f"{file.name} cannot be read as HTML. Save its text as a plain file.") from error


class _VisibleText:
    """Receives the parser's events, so that no tree is built."""

    def __init__(self) -> None:
        self.paragraphs: list[str] = []
        self.pieces: list[str] = []
        self.hidden = 0

    def start(self, tag: str, attributes: object) -> None:
        self.hidden += tag in HIDDEN
        if tag in BLOCKS:
            self.end_paragraph()

    def end(self, tag: str) -> None:
        self.hidden -= tag in HIDDEN
        if tag in BLOCKS:
            self.end_paragraph()

    def data(self, text: str) -> None:
        if not self.hidden:
            self.pieces.append(text)

    def end_paragraph(self) -> None:
        if paragraph := " ".join("".join(self.pieces).split()):
            self.paragraphs.append(paragraph)
        self.pieces.clear()

    def close(self) -> str:
        self.end_paragraph()
        return "\n\n".join(self.paragraphs)


def _word_paragraphs(file: InputFile, options: ReadOptions) -> Iterator[str]:
    options = ReadOptions(options.source, options.target)
    with open_archive(file, limits.DOCUMENT_ARCHIVE_BYTES) as archive:
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename):
            if WORD_PARTS.fullmatch(entry.filename):
                for paragraph in read_units(member(file, archive, entry), ("p",), options, Report()):
                    if text := "".join(_word_text(paragraph)).strip():
                        yield text


def _word_text(element: Element) -> Iterator[str]:
    for inner in element:
        name = local_name(inner)
        if name == "t":
            yield inner.text or ""
        elif name in WORD_CHARACTERS:
            yield WORD_CHARACTERS[name]
        elif name == "p":
            yield from ("\n", *_word_text(inner), "\n")
        elif name not in WORD_HIDDEN:
            yield from _word_text(inner)
