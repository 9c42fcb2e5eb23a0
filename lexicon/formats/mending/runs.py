"""The runs of a file's text that no markup breaks, and how each format spells a character in one."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.sax.saxutils import escape

import polib

from mlcore.records import Span

XML_PART = re.compile(
    r"""<!--.*?-->|<\?.*?\?>|<!\[CDATA\[(?P<literal>.*?)\]\]>|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*)?>"""
    r"""|<(?:[^>"']++|"[^"]*+"|'[^']*+')*+>|(?P<text>[^<]+)""",
    re.DOTALL,
)
XML_CHARACTER = re.compile(r"&#?\w{1,32};|.", re.DOTALL)
QUOTED = r'"(?:[^"\\\r\n]|\\.)*+"'
PO_TRANSLATION = re.compile(rf"(?:^|(?<=\r))[ \t]*msgstr\s*(?:\[\s*\d+\s*\])?\s*({QUOTED}(?:\s*{QUOTED})*+)", re.M)
PO_CHARACTER = re.compile(r'(?P<joint>"\s*")|(?P<numbered>(?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\(?P<escaped>.)|.')
UNKNOWN = "\ufffd"


class Character(NamedTuple):
    text: str
    span: Span
    """In the file's text."""


class XmlRun(NamedTuple):
    start: int
    end: int
    is_literal: bool = False

    def characters(self, text: str, encoding: str) -> Iterator[Character]:
        if self.is_literal:
            return (Character(text[at], (at, at + 1)) for at in range(self.start, self.end))
        found = XML_CHARACTER.finditer(text, self.start, self.end)
        return (Character(html.unescape(each[0])[:1] or UNKNOWN, each.span()) for each in found)

    def spelt(self, words: str, encoding: str) -> str:
        """Raises UnicodeError if the encoding lacks a letter that cannot be escaped."""
        if not self.is_literal:
            return escape(words).encode(encoding, "xmlcharrefreplace").decode(encoding)
        return words.encode(encoding).decode(encoding).replace("]]>", "]]]]><![CDATA[>")


class PoRun(NamedTuple):
    """Between a translation's first and last quotation marks. It may go on over several lines."""

    start: int
    end: int

    def characters(self, text: str, encoding: str) -> Iterator[Character]:
        for found in PO_CHARACTER.finditer(text, self.start, self.end):
            if found["numbered"]:
                yield from _numbered(found, encoding)
            elif escaped := found["escaped"]:
                yield Character(" " if escaped in "nrt" else escaped, found.span())
            elif not found["joint"]:
                yield Character(found[0], found.span())

    def spelt(self, words: str, encoding: str) -> str:
        return polib.escape(words.encode(encoding).decode(encoding))


Run = XmlRun | PoRun


def _numbered(found: re.Match[str], encoding: str) -> Iterator[Character]:
    """Each escape is a byte, and several may make one letter."""
    start, pending = found.start(), b""
    for each in re.finditer(r"\\([^\\]+)", found[0]):
        pending += bytes([(int(each[1][1:], 16) if each[1][0] == "x" else int(each[1], 8)) % 256])
        if (letter := pending.decode(encoding, "replace")[:1]) != UNKNOWN:
            yield Character(letter, (start, found.start() + each.end()))
            start, pending = found.start() + each.end(), b""


def xml_runs(text: str) -> Iterator[Run]:
    for found in XML_PART.finditer(text):
        if found.lastgroup and found[found.lastgroup].strip("\ufeff \t\r\n"):
            yield XmlRun(*found.span(found.lastgroup), is_literal=found.lastgroup == "literal")


def po_runs(text: str) -> Iterator[Run]:
    for number, found in enumerate(PO_TRANSLATION.finditer(text)):
        is_header = not number and ("Content-Type:" in found[1] or "Language:" in found[1])
        if found[1].strip('" \t\r\n') and not is_header:
            yield PoRun(found.start(1) + 1, found.end(1) - 1)
