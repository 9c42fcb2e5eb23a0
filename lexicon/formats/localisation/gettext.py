"""gettext catalogues, as PO text or compiled MO."""

import re
import struct
import tempfile
from collections.abc import Iterable, Iterator
from functools import partial
from gettext import c2py
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import polib

from lexicon.formats import limits
from lexicon.formats.detection import MO_MAGIC
from lexicon.formats.files import InputFile
from lexicon.formats.language_check import LanguageCheck
from lexicon.formats.language_codes import base_language, language_name, side_closeness
from lexicon.formats.localisation.units import FORMS_READ
from lexicon.formats.markup import plain_text
from lexicon.formats.records import OBSOLETE, UNTRANSLATED, Message, NoRowsError, ReadOptions, Report
from lexicon.formats.text import choose_encoding, known_encoding, read_lines
from mlcore.errors import InputError
from mlcore.records import Segment

CHARSET = re.compile(rb"Content-Type:[^\n]{0,60}?charset=([\w.-]+)", re.IGNORECASE)
STRING = re.compile(r'\s*(?:(msg[a-z_]+)\s*(?:\[\s*(\d+)\s*\])?\s*)?"((?:[^"\\]|\\.)*+)"')
ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\(.)")
PLURAL_RULE = re.compile(r"\bplural\s*=([^;\n]{1,900})")
NOT_IN_TEXT = re.compile("[\x80-\x9f\ufffd]")


class _Entry(NamedTuple):
    place: int
    originals: list[str]
    """The singular, and the plural if it has one."""
    forms: dict[int, str]
    state: str


def read_po(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    """A PO or MO file as a corpus."""
    segments, language = [], ""
    for message in catalogue_messages(file, options, report):
        language = message.language
        if message.skipped and not message.extra_form:
            report.skip(message.skipped, file.where(message.unit))
        elif not message.extra_form:
            segments.append(Segment(message.source, message.target, file.name, message.unit))
    return _oriented(file, segments, language, options, report)


def catalogue_messages(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Message]:
    is_compiled = file.head.startswith(MO_MAGIC)
    header, entries = (_mo_entries if is_compiled else _po_entries)(file, options, report)
    singular, language = _singular_form(header.get("Plural-Forms", "")), header.get("Language", "").strip()
    source = header.get("X-Source-Language", "").strip().removeprefix("C")
    for place, originals, forms, state in entries:
        main = singular if singular in forms else min(forms)
        for number, text in forms.items():
            yield Message(
                plain_text(originals[0 if number == main else -1]), plain_text(text), source, language, file.name,
                0 if is_compiled else place, str(place), str(number) if originals[1:] else "", number != main,
                state or ("" if text.strip() else UNTRANSLATED),
            )  # fmt: skip


def _po_entries(file: InputFile, options: ReadOptions, report: Report) -> tuple[dict[str, str], Iterable[_Entry]]:
    encoding, declared = choose_encoding(file, options, report), _charset(file.head)
    # The header names the encoding, unless the file was since saved in another.
    is_guess = not options.encoding and not encoding.startswith("utf")
    if is_guess and declared and not NOT_IN_TEXT.search(file.head.decode(declared, "replace")[:-1]):
        report.encoding = encoding = declared
    catalogue = _parse_po(file, encoding, declared or encoding)
    return catalogue.metadata, (
        _Entry(
            entry.linenum or 1,
            [entry.msgid, entry.msgid_plural] if entry.msgid_plural else [entry.msgid],
            dict(islice(entry.msgstr_plural.items(), FORMS_READ)) or {0: entry.msgstr},
            OBSOLETE if entry.obsolete else "fuzzy translation, which nobody has confirmed" if entry.fuzzy else "",
        )
        for entry in catalogue
    )


def _mo_entries(file: InputFile, options: ReadOptions, report: Report) -> tuple[dict[str, str], Iterable[_Entry]]:
    pairs, entries = _parse_mo(file), []
    header = next((translation for original, translation in pairs if not original), b"")
    report.encoding = known_encoding(options.encoding) or _charset(header) or "utf-8"
    for number, pair in enumerate(pairs, 1):
        try:
            original, translation = (side.decode(report.encoding) for side in pair)
        except UnicodeError as error:
            raise InputError(
                f"{file.name}, entry {number}: this is not valid {report.encoding} text. "
                "Name the encoding (--encoding)."
            ) from error
        if original:
            # A context ends at byte 4, and plural forms are divided by byte 0.
            forms = dict(enumerate(translation.split("\0", FORMS_READ)[:FORMS_READ]))
            entries.append(_Entry(number, original.rpartition("\x04")[2].split("\0"), forms, ""))
    return dict(line.partition(":")[::2] for line in header.decode("latin-1").split("\n")), entries


def _charset(header: bytes) -> str:
    declared = CHARSET.search(header)
    name = known_encoding(declared[1].decode()) if declared else ""
    return "cp1252" if name == "iso8859-1" else name  # as browsers read that label


def _singular_form(header: str) -> int:
    """Which translation is that of one thing. In Arabic, form 0 is for none."""
    rule = PLURAL_RULE.search(header)
    try:
        return max(0, c2py(rule[1])(1)) if rule else 0
    except (ValueError, SyntaxError, ArithmeticError):
        return 0


def _parse_po(file: InputFile, encoding: str, charset: str) -> polib.POFile:
    # polib gets a file, since it would also split a string at Unicode's line separators.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "catalogue.po")
        with path.open("w", encoding="utf-8") as copy:
            for number, line in enumerate(read_lines(file, encoding, limits.CATALOGUE_BYTES), 1):
                try:
                    copy.write(_as_polib_reads(line.replace("\r", " ").strip(), charset) + "\n")
                except ValueError as error:
                    raise _not_po(file, number) from error
        try:
            return polib.pofile(str(path), encoding="utf-8")
        except (OSError, ValueError, IndexError, KeyError) as error:
            line_number = re.search(r"\(line (\d+)\)", str(error))
            raise _not_po(file, int(line_number[1]) if line_number else 1) from error


def _as_polib_reads(line: str, charset: str) -> str:
    """The line with a space after its keyword, one string, and no escape that polib does not know."""
    if line.startswith(("#,", "#=")):
        return f"#, {line[2:]}"
    if line.startswith("#"):  # of the other comments, only obsolete entries matter
        return line if line.startswith("#~ ") else "#"
    keyword, text, end = "", "", 0
    while end < len(line):
        found = STRING.match(line, end)
        if not found or (end and found[1]):
            raise ValueError(line)
        keyword += f"{found[1]}[{found[2]}] " if found[2] else f"{found[1]} " if found[1] else ""
        text, end = text + ESCAPE.sub(partial(_unescaped, charset=charset), found[3]), found.end()
    return f'{keyword}"{text}"' if line else ""


def _unescaped(escape: re.Match[str], charset: str) -> str:
    """Numbered escapes are bytes in the catalogue's own encoding."""
    if not escape[1]:
        return {"a": "", "'": "'", "?": "?"}.get(escape[2], escape[0])
    numbers = (int(each[1:], 16) if each[0] == "x" else int(each, 8) for each in escape[1].split("\\")[1:])
    return polib.escape(bytes(numbers).decode(charset).replace("\0", ""))


def _not_po(file: InputFile, line: int) -> InputError:
    return file.error(line, "this is not valid PO syntax. Check its keyword and quotation marks; `msgfmt -c` can help.")


def _parse_mo(file: InputFile) -> list[tuple[bytes, bytes]]:
    data = file.read_all(limits.CATALOGUE_BYTES)
    order = "<" if data[0] == 0xDE else ">"
    damaged = InputError(f"{file.name} is a damaged MO file. Compile it again, or give the PO file.")
    try:
        count, *starts = struct.unpack_from(order + "3I", data, 8)
        tables = [list(struct.iter_unpack(order + "2I", data[start : start + 8 * count])) for start in starts]
    except struct.error as error:
        raise damaged from error
    for table in tables:
        # Strings that overlap could add up to far more than the file.
        if (
            len(table) != count
            or sum(size for size, _ in table) > len(data)
            or max(map(sum, table), default=0) > len(data)
        ):
            raise damaged
    return list(zip(*([data[start : start + size] for size, start in table] for table in tables), strict=True))


def _oriented(
    file: InputFile, messages: list[Segment], language: str, options: ReadOptions, report: Report
) -> Iterator[Segment]:
    """Put the translations on the side of the project that is in their language."""
    report.name_language(language)
    as_source, as_target = side_closeness(language, options)
    if language and not (as_source or as_target) and messages and options.check_languages:
        raise NoRowsError(
            f"{file.name} is a translation into {language_name(language)} ({language}), which is neither of the "
            "project's languages. Give another catalogue or, if its header is wrong, turn this check off "
            "(--no-language-check)."
        )
    swap = (
        as_source > as_target if as_source != as_target else options.reverse or _looks_swapped(file, messages, options)
    )
    for message in messages:
        yield message._replace(source=message.target, target=message.source) if swap else message


def _looks_swapped(file: InputFile, messages: list[Segment], options: ReadOptions) -> bool:
    """With no language in the header, go by the text, and failing that take msgid for English."""
    straight, crossed = LanguageCheck(file.name, options), LanguageCheck(file.name, options)
    for message in messages[:1000]:
        straight.see(message.source, message.target)
        crossed.see(message.target, message.source)
    if straight.swapped or crossed.swapped:
        return straight.swapped
    return base_language(options.target) == "en" != base_language(options.source)
