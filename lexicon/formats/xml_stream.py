"""XML read one unit at a time. No DTD is loaded, and entity declarations are refused."""

import html
import re
from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeAlias

from lxml import etree

from lexicon.formats import limits
from lexicon.formats.files import InputFile
from lexicon.formats.markup import join_references
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.text import choose_encoding, head_text, text_chunks
from mlcore.errors import InputError

Element: TypeAlias = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
# XML forbids these, yet translation tools copy them from Word documents.
CONTROL_REFERENCE = re.compile(rb"&#(?:x0{0,4}(?:[0-8bcefBCEF]|1[0-9a-fA-F])|0{0,4}(?:[0-8]|1[124-9]|2[0-9]|3[01]));")
CONTROLS_TO_SPACES = bytes(byte if byte >= 32 or byte in b"\t\n\r" else 32 for byte in range(256))
ENTITY_REFERENCE = re.compile(rb"&(?!lt;|gt;|amp;|quot;|apos;|#)")
TOO_DEEP = "boolean(" + "/*" * (limits.XML_DEPTH + 1) + ")"
PIECE_BYTES = 2**16


def root_name(file: InputFile, head: str) -> str:
    """The local name of the root element; empty when the text does not start as XML."""
    parser = _parser(("start",), None)
    data = head.lstrip().encode().translate(CONTROLS_TO_SPACES)
    for start in range(0, len(data), 256):
        try:
            parser.feed(data[start : start + 256])
        except etree.XMLSyntaxError:
            start = len(data)
        first = next(parser.read_events(), None)
        if first is not None or start + 256 >= len(data):
            if b"<!ENTITY" in data[: start + 256]:
                raise InputError(f"{file.name} declares XML entities, which are not accepted. Export it without them.")
            return "" if first is None else local_name(first[1])
    return ""


def read_units(
    file: InputFile, names: tuple[str, ...], options: ReadOptions, report: Report, most: int | None = None
) -> Iterator[Element]:
    """Each element with one of these local names, with its ancestors. It is discarded when the next is asked for."""
    encoding = choose_encoding(file, options, report)
    tags = [f"{{*}}{name}" for name in (root_name(file, head_text(file, encoding)), *names)]
    if tags[0] == "{*}":
        raise file.error(1, "the XML is broken before its first element. Mend it, or export it again.")
    parser = _parser(("start", "end"), tags)
    root: Element | None = None
    size = nodes = open_units = 0
    try:
        for piece in _pieces(text_chunks(file, encoding, most)):
            size += len(piece)
            nodes += piece.count(b"<") + piece.count(b"=") + len(ENTITY_REFERENCE.findall(piece))
            _check_size(file, size, nodes)
            parser.feed(piece)
            # The library passes over an unknown entity in silence, and then fails on whatever comes next.
            for fault in parser.feed_error_log.filter_from_fatals():
                raise _broken(file, fault.line, fault.message)
            events = list(parser.read_events())
            if root is None and events:
                root = events[0][1].getroottree().getroot()
            # The parser has a looser limit of its own, which holds until a unit is about to be read.
            if root is not None and events and root.xpath(TOO_DEEP):
                raise _too_deep(file)
            for event, element in events:
                if element is root:
                    continue
                open_units += 1 if event == "start" else -1
                if not open_units:
                    yield element
                    _discard(element)
                    size = nodes = 0
        parser.close()
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise _too_deep(file) from error
        raise _broken(file, error.lineno or 1, error.msg) from error


def parse_fragment(text: str) -> Element | None:
    """A small document that is held in a value. None if it is broken, too deep, or has a DOCTYPE."""
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        return None if "<!DOCTYPE" in text else etree.fromstring(b"".join(_pieces(iter([text]))), parser)
    except etree.XMLSyntaxError:
        return None


def local_name(element: Element) -> str:
    tag = element.tag
    return tag.rpartition("}")[2] if isinstance(tag, str) else ""


def child(element: Element, name: str) -> Element | None:
    return next(element.iterchildren("{*}" + name), None)


def attribute(element: Element, name: str) -> str:
    """By its local name, since the versions and dialects of a format differ in their namespaces."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "")


def language_of(element: Element) -> str:
    return (element.get(XML_LANG) or element.get("lang") or "").strip()


def inner_text(element: Element | None, stand_in: Callable[[Element], str | None] = lambda element: None) -> str:
    """The text within. Where `stand_in` gives a string for a descendant, that replaces the descendant's content."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for inner in element:
        replacement = html.unescape(inner.text) if inner.tag is etree.Entity else stand_in(inner)
        parts += [inner_text(inner, stand_in) if replacement is None else replacement, inner.tail or ""]
    return "".join(parts)


def _parser(events: tuple[str, ...], tags: list[str] | None) -> etree.XMLPullParser:
    # huge_tree lifts the library's cap on one text node; the limits are checked here instead.
    return etree.XMLPullParser(
        events=events, tag=tags, encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True,
        huge_tree=True, remove_comments=True, remove_pis=True, collect_ids=False,
    )  # fmt: skip


def _pieces(chunks: Iterator[str]) -> Iterator[bytes]:
    """Small pieces of UTF-8, with control characters turned into spaces."""
    pending, started = "", False
    for text in chain(chunks, [None]):
        whole = join_references(pending + (text if started else text.lstrip())) if text is not None else pending
        started = started or bool(whole)
        # A reference, or a pair of them, may go on in the next chunk.
        cut = -1 if text is None else whole.find("&", max(0, len(whole) - 24))
        whole, pending = (whole, "") if cut < 0 else (whole[:cut], whole[cut:])
        data = CONTROL_REFERENCE.sub(b" ", whole.encode()).translate(CONTROLS_TO_SPACES)
        yield from (data[start : start + PIECE_BYTES] for start in range(0, len(data), PIECE_BYTES))


def _check_size(file: InputFile, size: int, nodes: int) -> None:
    if size > limits.XML_UNIT_BYTES or nodes > limits.XML_UNIT_NODES:
        raise InputError(
            f"{file.name} has a unit or header past the limit of {limits.in_words(limits.XML_UNIT_BYTES)} or "
            f"{limits.XML_UNIT_NODES:,} tags and attributes. Export it in smaller units, without embedded documents."
        )


def _broken(file: InputFile, line: int, message: str) -> InputError:
    problem = re.sub(r",? line \d+, column \d+$", "", message).strip()[:200]
    return file.error(line, f"the XML is broken or cut short ({problem}). Mend it, or export it again.")


def _too_deep(file: InputFile) -> InputError:
    return InputError(f"{file.name} nests XML elements past the limit of {limits.XML_DEPTH} deep. Export it again.")


def _discard(element: Element) -> None:
    element.clear(keep_tail=True)
    while (parent := element.getparent()) is not None:
        while (earlier := element.getprevious()) is not None:
            parent.remove(earlier)
        element = parent
