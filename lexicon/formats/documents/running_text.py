"""The running text of one document, in any of the formats that documents come in."""

import re
from collections.abc import Iterable, Iterator, Mapping

from lxml import etree

from lexicon.formats import limits
from lexicon.formats.detection import HTML_START, XML_SUFFIXES, are_subtitles, binary_format, detect_format, wrong_kind
from lexicon.formats.documents.open_document import open_document_paragraphs
from lexicon.formats.documents.slides import slide_paragraphs
from lexicon.formats.documents.word import word_paragraphs
from lexicon.formats.files import InputFile
from lexicon.formats.markup import without_break_hints
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.text import choose_encoding, head_text, read_whole, text_chunks
from mlcore.errors import InputError

MARKDOWN_SUFFIXES = (".md", ".markdown", ".mdx")
HTML_SUFFIXES = (".html", ".htm", ".xhtml")
SUBTITLE_SUFFIXES = (".srt", ".vtt")
DOCUMENT_SUFFIXES = (
    ".txt", ".text", ".rst", ".adoc", ".docx", ".pdf", ".pptx", ".odt", ".odp",
    *SUBTITLE_SUFFIXES, *MARKDOWN_SUFFIXES, *HTML_SUFFIXES,
)  # fmt: skip
DOCUMENT_FORMATS = "DOCX, PDF, PPTX, ODT, HTML, Markdown, subtitles or plain text"
FRONT_MATTER = re.compile(r"\A---[ \t\r]*\n(?=[\w-]+:).{0,10000}?\n---[ \t\r]*\n", re.DOTALL)
CONTROLS = re.compile("[\x01-\x08\x0e-\x1a\x1c-\x1f]")
HIDDEN = frozenset({"script", "style", "template", "noscript", "svg", "rt", "rp", "del"})
BLOCKS = frozenset({
    "address", "article", "aside", "blockquote", "br", "button", "caption", "dd", "details", "div", "dl", "dt",
    "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr", "li", "main", "nav",
    "ol", "option", "p", "pre", "section", "summary", "table", "td", "th", "title", "tr", "ul",
})  # fmt: skip
HIDDEN_BY_STYLE = re.compile(r"display\s*:\s*none|mso-hide\s*:\s*all", re.IGNORECASE)
PARAGRAPH = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
WRAPPED_LINE = 50
"""Plain text is wrapped at some 70 characters, so a much shorter line is a heading or an item of a list."""
WORD = re.compile(r"\w{1,30}")
PACKED_READERS = {"docx": word_paragraphs, "pptx": slide_paragraphs, "odt": open_document_paragraphs}


def document_text(file: InputFile, language: str, encoding: str, report: Report) -> str:
    options = ReadOptions(language, language, encoding=encoding)
    found = detect_format(file, options) if file.suffix in XML_SUFFIXES else binary_format(file)
    # These readers load libraries of their own, so they are imported when a file needs them.
    if found == "pdf":
        from lexicon.formats.documents.pdf import pdf_paragraphs

        text = _as_text(pdf_paragraphs(file, language, report))
    elif found in PACKED_READERS:
        text = _as_text(PACKED_READERS[found](file))
    elif found:
        raise wrong_kind(file, found, "a document")
    else:
        text = _from_text_file(file, options, report)
    if not text or text.isspace():
        raise NoRowsError(f"{file.name} is empty: it has no text. Check that it is the right file, and not a scan.")
    return text


def document_paragraphs(file: InputFile, options: ReadOptions, report: Report) -> Iterator[tuple[int, str]]:
    """Each paragraph or listed string with the line on which it starts, or 0 in a format that has no lines."""
    text = document_text(file, options.source or "en", options.encoding, report)
    raw = "" if binary_format(file) else read_whole(file, options, report, limits.DOCUMENT_BYTES)
    line, at, passed = 1, 0, 0
    for start, paragraph in _paragraphs(text):
        if raw != text:
            # The parsers of markup keep no places, so a paragraph's words are sought in the file, in their order.
            places: list[int] = []
            for word in WORD.findall(paragraph[:10_000]):
                if (found := raw.find(word, passed, passed + (500 if places else 20_000))) >= 0:
                    places.append(found)
                    passed = found + len(word)
            start = places[0] if places else at
        line, at = line + raw.count("\n", at, start), start
        yield line if raw else 0, " ".join(without_break_hints(paragraph).split())


def _paragraphs(text: str) -> Iterator[tuple[int, str]]:
    """With their offsets. A line goes on in the next only where it was wrapped, so a list keeps its items apart."""
    for block in PARAGRAPH.finditer(text):
        start, lines = block.start(), block[0].split("\n")
        first = 0
        for number, line in enumerate(lines, 1):
            following = "".join(lines[number : number + 1]).lstrip()[:1]
            is_cut = following.islower() or line.rstrip()[-1:].isalnum() or line.rstrip().endswith(",")
            if not following or len(line) < WRAPPED_LINE or not is_cut:
                yield start, (paragraph := "\n".join(lines[first:number]))
                start, first = start + len(paragraph) + 1, number


def _as_text(paragraphs: Iterable[str]) -> str:
    return without_break_hints("\n\n".join(filter(None, paragraphs)))


def _from_text_file(file: InputFile, options: ReadOptions, report: Report) -> str:
    encoding = choose_encoding(file, options, report)
    start = head_text(file, encoding).lstrip()[:4096]
    if len(CONTROLS.findall(start)) > len(start) / 20:
        raise InputError(f"{file.name} holds binary data, not text. Give {DOCUMENT_FORMATS}.")
    if are_subtitles(start):
        from lexicon.formats.documents.subtitles import subtitle_paragraphs

        return _as_text(subtitle_paragraphs("".join(text_chunks(file, encoding, limits.MARKUP_DOCUMENT_BYTES))))
    if file.suffix in SUBTITLE_SUFFIXES and start:
        raise NoRowsError(f"{file.name} has no cue times at its start, so it is not SRT or WebVTT. Export it again.")
    is_html = file.suffix in HTML_SUFFIXES or (file.suffix not in DOCUMENT_SUFFIXES and HTML_START.match(start))
    if not is_html and file.suffix not in MARKDOWN_SUFFIXES:
        return "".join(text_chunks(file, encoding, limits.DOCUMENT_BYTES))
    text = "".join(text_chunks(file, encoding, limits.MARKUP_DOCUMENT_BYTES))
    if not is_html:
        from markdown_it import MarkdownIt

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

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if (
            self.hidden
            or tag in HIDDEN
            or "hidden" in attributes
            or HIDDEN_BY_STYLE.search(attributes.get("style", ""))
        ):
            self.hidden += 1
        if tag in BLOCKS:
            self.end_paragraph()

    def end(self, tag: str) -> None:
        self.hidden = max(0, self.hidden - 1)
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
        return _as_text(self.paragraphs)
