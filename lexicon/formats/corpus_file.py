"""One file of a corpus, or two line-parallel ones, given to the reader of its format."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from lexicon.formats.detection import DESCRIPTIONS, detect_format, keyed_format, wrong_kind
from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import closeness, language_name
from lexicon.formats.localisation.gettext import read_po
from lexicon.formats.localisation.keyed import keyed_pair, keyed_segments
from lexicon.formats.markup import plain_text
from lexicon.formats.memories.line_pairs import read_fast_align, read_parallel_files
from lexicon.formats.memories.sdltm import read_sdltm
from lexicon.formats.memories.tmx import read_tmx
from lexicon.formats.memories.xliff import read_xliff
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.tables.bilingual import read_table_corpus, read_table_languages
from lexicon.formats.targets import (
    Reports,
    Translations,
    first_of,
    target_served,
    targets_among,
    unnamed_target,
)
from lexicon.formats.text import choose_encoding
from mlcore.errors import InputError
from mlcore.records import Segment

READERS: dict[str, Callable[[InputFile, ReadOptions, Report], Iterator[Segment]]] = {
    "xliff": read_xliff,
    "sdltm": read_sdltm,
    "po": read_po,
    "mo": read_po,
    "fast_align": read_fast_align,
}
TABLES = ("text", "xlsx", "docx")
CATALOGUES = ("po", "mo")
CATALOGUE_LANGUAGE = re.compile(rb'(?:^|["\0])Language: *([\w@.-]*)', re.MULTILINE)


def read_pair(file: InputFile, found: str, options: ReadOptions, report: Report) -> Iterator[Segment]:
    """Readers of lines give a segment for each, with empty sides too, so that other files can be kept in step."""
    if found in TABLES:
        return (_as_prose(row, options) for row in read_table_corpus(file, found != "text", options, report))
    if found == "tmx":
        return (segment for _, segment in read_tmx(file, options, {options.target: report}))
    if found not in READERS:
        raise wrong_kind(file, found, "a corpus")
    report.format = found
    segments = READERS[found](file, options, report)
    return (_as_prose(row, options) for row in segments) if found == "fast_align" else segments


def read_two(first: InputFile, second: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    for file in (first, second):
        choose_encoding(file, options, Report())  # refuses an empty one
    if keyed_format(first, options) and keyed_format(second, options):
        return keyed_pair(first, second, options, report)
    for file in (first, second):
        if (found := detect_format(file, options)) != "text":
            raise InputError(
                f"{file.name} is {DESCRIPTIONS[found]}, but two files are read as plain text with a sentence on each "
                "line. Import it by itself."
            )
    return (_as_prose(row, options) for row in read_parallel_files(first, second, options, report))


def read_file(file: InputFile, found: str, options: ReadOptions, reports: Reports) -> Translations:
    """Every wanted language that the file holds."""
    if found == "tmx":
        yield from read_tmx(file, options, reports)
        return
    if found == "keyed":
        yield from keyed_segments({file.name: file}, options, reports)
        return
    if list(reports) == [options.target]:
        yield from ((options.target, segment) for segment in read_pair(file, found, options, first_of(reports)))
        return
    if found not in (*TABLES, *READERS):
        raise wrong_kind(file, found, "a corpus")
    if found in TABLES:
        is_named = False
        for target, row in read_table_languages(file, found != "text", options, reports):
            is_named = True
            yield target, _as_prose(row, options)
        if is_named:
            return
    codes = first_of(reports).languages if found in TABLES else declared_languages(file, found, options)
    for code in codes:
        first_of(reports).name_language(code)
    waiting = _targets_of(file, found, codes, options, reports)
    for target in waiting:
        report = reports[target]
        yield from ((target, row) for row in read_pair(file, found, replace(options, target=target), report))
        # An XLIFF file can go on in another language.
        waiting += [more for more in targets_among(report.languages, options, reports) if more not in waiting]


def declared_languages(file: InputFile, found: str, options: ReadOptions) -> list[str]:
    """The codes that a bilingual file begins with."""
    if found in CATALOGUES:
        header = CATALOGUE_LANGUAGE.search(next(file.chunks(), b""))
        return [header[1].decode()] if header and header[1] else []
    glance = Report()
    with suppress(NoRowsError):
        next(READERS[found](file, ReadOptions(options.source, options.source, options.encoding), glance), None)
    return glance.languages


def _targets_of(file: InputFile, found: str, codes: list[str], options: ReadOptions, reports: Reports) -> list[str]:
    if named := targets_among(codes, options, reports):
        return named
    others = [code for code in codes if not closeness(code, options.source)]
    if others and options.check_languages:
        raise NoRowsError(
            f"{file.name} is in {', '.join(f'{language_name(code)} ({code})' for code in others[:20])}, and not in "
            f"{' or '.join(reports)}. Add its language to the project, or give another file."
        )
    # A catalogue that was translated into the source language has its English in the message ids.
    english = target_served("en", reports) if codes and found in CATALOGUES and not options.target else ""
    return [english or unnamed_target([file.name], options, reports)]


def _as_prose(row: Segment, options: ReadOptions) -> Segment:
    """Tokenised lines stay as written, because links count their tokens."""
    return row if options.tokenized else Segment(plain_text(row.source), plain_text(row.target), row.file, row.unit)
