"""One file as text that can be spliced without a change to any other byte."""

import codecs
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Postfix, Prefix

from lexicon.formats.mending.runs import Character, Run
from lexicon.formats.text import known_encoding
from mlcore.consistency.replacements import Edit, with_access_key
from mlcore.records import Span

TAG = "\0"
"""Stands between two runs."""
ACCESS_KEYS = "&_~"
UNSEEN = f"[{TAG}{ACCESS_KEYS}\xad\u2060\ufeff]*?"
CONTEXT = 30
DECLARED_ENCODING = re.compile(rb"""(?:^<\?xml[^>]*?encoding\s*=\s*["']|"Content-Type:[^"]*?charset=)([\w.:-]+)""")
ORDERS = {
    "utf-16": {codecs.BOM_UTF16_BE: "utf-16-be", b"": "utf-16-le"},
    "utf-32": {codecs.BOM_UTF32_BE: "utf-32-be", b"": "utf-32-le"},
    "utf-8-sig": {b"": "utf-8"},
}

CROSSES_A_TAG = "The change would cross a tag or a placeholder."
NOT_IN_ENCODING = "The file's encoding lacks some of the new letters."


class CannotMend(Exception):
    """With the reason, in words for the person who will make the change by hand."""


class Splice(NamedTuple):
    span: Span
    text: str


class Document:
    def __init__(self, data: bytes, encoding: str) -> None:
        # A file that is all ASCII reads alike in many encodings, but new letters must be in the one that it declares.
        declared = data.isascii() and DECLARED_ENCODING.search(data)
        if declared and (name := known_encoding(declared[1].decode())) and "a".encode(name) == b"a":
            encoding = name
        # A codec that minds the byte-order mark would write one before every piece.
        orders = ORDERS.get(encoding, {b"": encoding})
        self.encoding = next(name for mark, name in orders.items() if data.startswith(mark))
        self.data, self.text = data, data.decode(self.encoding)

    def splices(self, runs: Sequence[Run], plain: str, edit: Edit) -> list[Splice]:
        """What to change in the runs of a translation, so that its plain text takes the edit."""
        letters: list[tuple[Character, Run]] = []
        for run in runs:
            letters += [(each, run) for each in run.characters(self.text, self.encoding)]
            letters.append((Character(TAG, (run.end, run.end)), run))
        old, new = plain[edit.start : edit.end], edit.text
        places = _places("".join(each.text for each, _ in letters), plain, edit)
        same_start = min(Prefix.similarity(old, new), len(old) - 1)
        same_end = min(Postfix.similarity(old[same_start:], new[same_start:]), len(old) - same_start - 1)
        changed = letters[places[same_start][0] : places[len(old) - same_end - 1][1]]
        written, new = "".join(each.text for each, _ in changed), new[same_start : len(new) - same_end]
        if TAG in written:
            raise CannotMend(CROSSES_A_TAG)
        for mark in ACCESS_KEYS:
            if mark in written and mark not in old:
                new = with_access_key(new, mark, written.partition(mark)[2][:1])
        try:
            spelt = changed[0][1].spelt(new, self.encoding)
        except UnicodeError as error:
            raise CannotMend(NOT_IN_ENCODING) from error
        # What lies between the letters stays, such as the quotation marks of a catalogue's wrapped line.
        return [Splice(each.span, "" if at else spelt) for at, (each, _) in enumerate(changed)]

    def spliced(self, splices: Iterable[Splice]) -> bytes:
        """The old bytes are copied, since some encodings have two ways to write one letter."""
        parts, wanted, done, offset = [], [], 0, 0
        for (start, end), text in sorted(splices):
            kept = offset + len(self.text[done:start].encode(self.encoding))
            parts += [self.data[offset:kept], text.encode(self.encoding)]
            wanted += [self.text[done:start], text]
            done, offset = end, kept + len(self.text[start:end].encode(self.encoding))
        data, whole = b"".join([*parts, self.data[offset:]]), "".join([*wanted, self.text[done:]])
        # Only an encoding with shifts, such as ISO-2022-JP, fails this. It is written afresh.
        return data if data.decode(self.encoding, "replace") == whole else whole.encode(self.encoding)


def _places(written: str, plain: str, edit: Edit) -> list[Span]:
    """Where each character that the edit replaces is written. Tags, access keys and white space may come between."""
    old = plain[edit.start : edit.end]
    pattern = UNSEEN.join(rf"((?:\s|{TAG})+)" if letter == " " else f"({re.escape(letter)})" for letter in old)
    found = list(re.finditer(f"(?={pattern})", written))
    if not found:
        raise CannotMend(CROSSES_A_TAG)
    alike = [each.start() for each in re.finditer(f"(?={re.escape(old)})", plain)]

    def likeness(match: re.Match[str]) -> float:
        start, end = match.start(), match.end(len(old))
        before = fuzz.ratio(written[max(0, start - CONTEXT) : start], plain[max(0, edit.start - CONTEXT) : edit.start])
        return before + fuzz.ratio(written[end : end + CONTEXT], plain[edit.end : edit.end + CONTEXT])

    # There are more of them in the file where a placeholder or an escaped tag has the same words.
    match = found[alike.index(edit.start)] if len(found) == len(alike) else max(found, key=likeness)
    return [match.span(number + 1) for number in range(len(old))]
