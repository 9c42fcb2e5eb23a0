"""The text of any files, with its place: a delivery's translations in every language, or a new job's source text."""

import glob
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from lexicon.formats.archives import ZIP_MAGIC, folder_files, members, open_archive
from lexicon.formats.detection import KEYED_SUFFIXES, XML_SUFFIXES, binary_format, detect_format, keyed_format
from lexicon.formats.documents.running_text import DOCUMENT_SUFFIXES, document_paragraphs
from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import closeness
from lexicon.formats.localisation.families import families, places
from lexicon.formats.localisation.gettext import catalogue_messages
from lexicon.formats.localisation.keyed import keyed_messages, keyed_source, strings_among
from lexicon.formats.memories.sdltm import read_sdltm
from lexicon.formats.memories.tmx import tmx_messages
from lexicon.formats.memories.xliff import xliff_messages
from lexicon.formats.records import NOT_TO_TRANSLATE, OBSOLETE, Message, NoRowsError, ReadOptions, Report
from lexicon.formats.tables.strings import table_messages, table_strings

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx")
BILINGUAL_SUFFIXES = (*XML_SUFFIXES, ".po", ".pot", ".mo", *TABLE_SUFFIXES)
READ_IN_FOLDERS = (*BILINGUAL_SUFFIXES, *KEYED_SUFFIXES, *DOCUMENT_SUFFIXES)


class Passage(NamedTuple):
    text: str
    file: str
    unit: str
    """Its line, key or id."""


def read_messages(
    paths: Iterable[Path], options: ReadOptions, report: Report, but: Iterable[Path] = ()
) -> Iterator[Message]:
    """Every language and plural form of these files, folders and archives. Documents come as source text alone.

    `options.source`, if given, is the side that comes first. `options.target` serves where a file names no language.
    """
    with ExitStack() as stack:
        files: dict[str, InputFile] = {}
        named: set[str] = set()
        for path in paths:
            inside = _files_in(path, stack)
            files |= {path.as_posix(): InputFile.at(path, path.as_posix())} if inside is None else inside
            named |= {path.as_posix()} if inside is None else set()
        left_out = {path.resolve() for path in but}
        files = {name: file for name, file in files.items() if not left_out or Path(name).resolve() not in left_out}
        yield from _messages(files, named, options, report, is_new_text=False)


def read_text(path: Path, options: ReadOptions, report: Report) -> Iterator[Passage]:
    """The paragraphs or strings in `options.source` of a file, folder or archive, whether translated or not."""
    with ExitStack() as stack:
        inside = _files_in(path, stack, path.name)
        if inside is not None:
            messages = _messages(inside, set(), options, report, is_new_text=True)
        elif keyed_format(file := InputFile.at(path), options):
            report.format, messages = "keyed", keyed_source(file, options, report)
        else:
            messages = _of_one_file(file, options, report, is_new_text=True)
        foreign, last = "", None
        for message in messages:
            place = (message.file, message.unit, message.source)
            if message.source_language and not closeness(message.source_language, options.source):
                foreign = message.source_language
            elif message.skipped in (NOT_TO_TRANSLATE, OBSOLETE) or message.extra_form or place == last:
                continue
            elif any(map(str.isalpha, message.source)):
                last = place
                report.keep(message.source[:200], "")
                yield Passage(message.source, message.file, message.unit)
    if not report.rows:
        cause = (
            f"its text is in {foreign}, not {options.source}"
            if foreign
            else next(iter(report.notes), "it holds no text")
        )
        raise NoRowsError(f"{path.name} has nothing to read: {cause.rstrip('.')}. Check that it is the right file.")


def _files_in(path: Path, stack: ExitStack, name: str = "") -> dict[str, InputFile] | None:
    """By the names that messages give them. None for a single file."""
    if path.is_dir():
        found = folder_files(path, lambda name: name.lower().removesuffix(".gz").endswith(READ_IN_FOLDERS))
    elif (file := InputFile.at(path)).head.startswith(ZIP_MAGIC) and binary_format(file) == "zip":
        found = members(file, stack.enter_context(open_archive(file)))
    else:
        return None
    for inner, file in found.items():
        file.name = PurePosixPath(name or path.as_posix(), inner).as_posix()
    return {file.name: file for file in found.values() if file.suffix in READ_IN_FOLDERS}


def _messages(
    files: dict[str, InputFile], named: set[str], options: ReadOptions, report: Report, is_new_text: bool
) -> Iterator[Message]:
    """A file that was `named` must be readable. Of those found in a folder, one of another kind is passed over."""
    candidates = {name: file for name, file in files.items() if file.suffix in KEYED_SUFFIXES}
    originals = {name: file for given in named & set(candidates) for name, file in _originals(given, options)}
    candidates = originals | candidates
    keyed = strings_among(candidates, options, named)
    for message in keyed_messages(keyed, options, report):
        if message.file in files and not (is_new_text and message.language):
            yield message
    for name, file in files.items():
        is_compiled_copy = file.suffix == ".mo" and name.removesuffix(".mo") + ".po" in files
        if name in keyed or (name not in named and (name in candidates or is_compiled_copy)):
            continue
        try:
            yield from _of_one_file(file, options, report, is_new_text, is_named=name in named)
        except NoRowsError as error:
            if name in named:
                raise
            report.note(f"Left out: {error}")


def _originals(name: str, options: ReadOptions) -> Iterator[tuple[str, InputFile]]:
    """A commit hook is given only the files that changed, so their originals are sought beside them."""
    for place in places(name):
        before, after = glob.escape(place.before), glob.escape(place.after)
        after = after.rpartition("/")[0] + "/*.xml" if place.family.endswith("/*.xml") else after
        for other in glob.glob(f"{before}*{after}") + glob.glob(before + after) if place.language else ():  # noqa: PTH207
            languages = {found.language for found in places(other) if found.family == place.family}
            if any(not code or closeness(code, options.source or "en") for code in languages) and Path(other).is_file():
                yield Path(other).as_posix(), InputFile.at(Path(other), Path(other).as_posix())


def _of_one_file(
    file: InputFile, options: ReadOptions, report: Report, is_new_text: bool, is_named: bool = True
) -> Iterator[Message]:
    report.format = found = detect_format(file, options)
    if found in ("xliff", "tmx", "po", "mo"):
        reader = {"xliff": xliff_messages, "tmx": tmx_messages}.get(found, catalogue_messages)
        # Catalogues often name their language only in their path.
        in_name = "" if options.target and is_named else _language_in_name(file.name)
        own = replace(options, target=in_name or options.target)
        own = replace(own, source=own.source or ("en" if reader is catalogue_messages else ""))
        return (_turned(message, own, options.source) for message in reader(file, options, report))
    if found == "sdltm" and options.source and options.target:
        pairs = read_sdltm(file, options, report)
        return (
            Message(*pair[:2], options.source, options.target, file.name, 0, pair.unit) for pair in pairs if pair.source
        )
    if found == "xlsx" or (found == "text" and file.suffix in TABLE_SUFFIXES):
        if is_new_text:
            return table_strings(file, found == "xlsx", options, report)
        # A table that was only found in a folder may be any data, unless its header names languages.
        return table_messages(file, found == "xlsx", options if is_named else replace(options, target=""), report)
    if found in ("xml", "tbx", "multiterm", "json") and file.suffix not in DOCUMENT_SUFFIXES:
        raise NoRowsError(f"{file.name} is not a document, a translation or a file of strings that Termloom reads.")
    language = options.source if is_named else _language_in_name(file.name) or options.source
    return (
        Message(text, "", language, "", file.name, line, str(line or number))
        for number, (line, text) in enumerate(document_paragraphs(file, options, report), 1)
    )


def _language_in_name(name: str) -> str:
    return next(iter(families([name])[0].values()))


def _turned(message: Message, options: ReadOptions, first: str) -> Message:
    """With both languages filled in as far as they are known, and the source language first."""
    source, target = message.source_language, message.language
    if first and message.target and closeness(target, first) > closeness(source or "en", first):
        return message._replace(
            source=message.target, target=message.source, source_language=target, language=source or "en"
        )
    if source and target:
        return message
    return message._replace(source_language=source or options.source, language=target or options.target)
