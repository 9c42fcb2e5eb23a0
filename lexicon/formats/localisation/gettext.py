"""gettext catalogues, as PO text or compiled MO."""

import re
import struct
import tempfile
from collections.abc import Iterator
from functools import partial
from gettext import c2py
from pathlib import Path

import polib

from lexicon.formats import limits
from lexicon.formats.files import InputFile
from lexicon.formats.language_check import LanguageCheck
from lexicon.formats.language_codes import base_language, language_name, side_closeness
from lexicon.formats.markup import plain_text
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.text import choose_encoding, known_encoding, read_lines
from mlcore.errors import InputError
from mlcore.records import Segment

CHARSET = re.compile(rb"Content-Type:[^\n]{0,60}?charset=([\w.-]+)", re.IGNORECASE)
STRING = re.compile(r'\s*(?:(msg[a-z_]+)\s*(?:\[\s*(\d+)\s*\])?\s*)?"((?:[^"\\]|\\.)*+)"')
ESCAPE = re.compile(r"((?:\\[0-7]{1,3}|\\x[0-9a-fA-F]{1,2})+)|\\(.)")
PLURAL_RULE = re.compile(r"\bplural\s*=([^;\n]{1,900})")


def read_po(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    declared = CHARSET.search(file.head)
    encoding = choose_encoding(file, options, report, declared[1].decode() if declared else "")
    catalogue = _parse_po(file, encoding, known_encoding(declared[1].decode() if declared else "") or encoding)
    singular = _singular_form(catalogue.metadata.get("Plural-Forms", ""))
    messages = []
    for entry in catalogue:
        translation = entry.msgstr or entry.msgstr_plural.get(singular, "")
        if entry.obsolete:
            report.skip("obsolete entry", file.where(entry.linenum))
        elif entry.fuzzy:
            report.skip("fuzzy translation, which nobody has confirmed", file.where(entry.linenum))
        elif not translation.strip():
            report.skip("untranslated entry", file.where(entry.linenum))
        else:
            messages.append(
                Segment(plain_text(entry.msgid), plain_text(translation), file.name, str(entry.linenum or 1))
            )
    return _oriented(file, messages, catalogue.metadata.get("Language", ""), options, report)


def read_mo(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    entries = _parse_mo(file)
    header = next((translation for original, translation in entries if not original), b"")
    declared = CHARSET.search(header)
    report.encoding = known_encoding(options.encoding or (declared[1].decode() if declared else "")) or "utf-8"
    singular, messages = _singular_form(header.decode("latin-1")), []
    for number, (original, translation) in enumerate(entries, 1):
        # A context ends at byte 4, and plural forms are divided by byte 0.
        forms = translation.split(b"\0")
        sides = (original.split(b"\0")[0].rpartition(b"\x04")[2], forms[singular if singular < len(forms) else 0])
        try:
            source, target = (plain_text(side.decode(report.encoding)) for side in sides)
        except UnicodeError as error:
            raise InputError(
                f"{file.name}, entry {number}: this is not valid {report.encoding} text. "
                "Name the encoding (--encoding)."
            ) from error
        if original:
            messages.append(Segment(source, target, file.name, str(number)))
    language = re.search(rb"^Language: *([\w@.-]*)", header, re.MULTILINE)
    return _oriented(file, messages, language[1].decode() if language else "", options, report)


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
    if line.startswith("#,"):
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
