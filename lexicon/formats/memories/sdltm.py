"""Trados translation memories: SQLite databases in which each side of a unit is a piece of XML."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from lexicon.formats import limits
from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import choose_sides, missing_languages
from lexicon.formats.markup import OBJECT, plain_text
from lexicon.formats.memories.cat_tools import gap_for_placeholder
from lexicon.formats.records import SKIPPED, NoRowsError, ReadOptions, Report
from lexicon.formats.xml_stream import Element, parse_fragment
from mlcore.errors import InputError
from mlcore.records import Segment

UNITS = "SELECT id, source_segment, target_segment FROM translation_units"
NAMED_CHARACTERS = {"nonbreakinghyphen": "-", "softhyphen": "", "optionalhyphen": "", "nbsp": " "}


def read_sdltm(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    found = False
    for number, sides, usual_codes in _units(file):
        where = f"{file.name}, unit {number}"
        segments = [segment for segment in map(parse_fragment, sides) if segment is not None]
        if len(segments) < len(sides):
            report.skip("the unit's XML is broken", where)
            yield SKIPPED
            continue
        codes = [each.findtext("{*}CultureName") or code for each, code in zip(segments, usual_codes, strict=True)]
        for code in codes:
            report.name_language(code)
        source, target = choose_sides(codes, options)
        if source is None or target is None:
            report.skip("in other languages", where)
            yield SKIPPED
        else:
            found = True
            yield Segment(_text(segments[source]), _text(segments[target]), file.name, number)
    if not found and (message := missing_languages(file.name, report.languages, options)):
        raise NoRowsError(message)


def _text(segment: Element) -> str:
    pieces = []
    for element in segment.iterfind("{*}Elements/*"):
        kind = (element.findtext("{*}Type") or "").lower()
        if not element.tag.endswith("Tag"):  # text, or a number, date or variable that Trados recognised
            pieces.append(element.findtext("{*}Value") or "")
        elif kind in ("standalone", "textplaceholder", "lockedcontent"):
            shown, name = element.findtext("{*}TextEquivalent") or "", element.findtext("{*}TagID") or ""
            named = NAMED_CHARACTERS.get(name.lower(), NAMED_CHARACTERS.get(shown))
            pieces.append(named if named is not None else gap_for_placeholder(shown) if shown else OBJECT)
    return plain_text("".join(pieces))


def _units(file: InputFile) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each unit's id, its two sides, and the memory's two languages."""
    with ExitStack() as stack:
        path = file.path if not file.gzipped else None
        if not path:
            path = Path(stack.enter_context(tempfile.TemporaryDirectory()), "memory")
            with path.open("wb") as copy:
                copy.writelines(file.chunks_up_to(limits.PACKED_DATABASE_BYTES))
        try:
            database = stack.enter_context(closing(_open(path)))
            tables = dict(database.execute("SELECT name, rootpage FROM sqlite_master WHERE type = 'table'"))
            if not tables.get("translation_units") or not tables.get("translation_memories"):
                raise NoRowsError(f"{file.name} is a database, but not a Trados memory. Export it as TMX or TBX.")
            codes = database.execute("SELECT source_language, target_language FROM translation_memories").fetchone()
            size, total = 0, path.stat().st_size
            for number, *sides in database.execute(UNITS):
                sides = [side if isinstance(side, str) else "" for side in sides]
                # In a damaged file, many rows can share their pages.
                if (size := size + 1 + sum(map(len, sides))) > total:
                    raise sqlite3.DatabaseError("more text than the file can hold")
                file.share_read = size / total
                yield str(number), sides, [str(code or "") for code in codes or ("", "")]
        except (sqlite3.Error, UnicodeError, MemoryError) as error:
            raise InputError(
                f"{file.name} is a damaged Trados memory, or has a unit past the limit of "
                f"{limits.in_words(limits.DATABASE_VALUE_BYTES)}. Export it from Trados as TMX."
            ) from error


def _open(path: Path) -> sqlite3.Connection:
    """Nothing is written beside the file, and no function that its schema names is run."""
    # A UNC path would be taken for a host, were it not for the empty one before it.
    address = path.resolve().as_uri().replace("file://", "file:////", path.resolve().drive.startswith("\\\\"))
    database = sqlite3.connect(f"{address}?mode=ro&immutable=1", uri=True)
    database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, limits.DATABASE_VALUE_BYTES)
    reading = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ)
    database.set_authorizer(lambda action, *_: sqlite3.SQLITE_OK if action in reading else sqlite3.SQLITE_DENY)
    return database
