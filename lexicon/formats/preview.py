"""Look at a file without storing anything."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from statistics import mean

from lexicon.formats.archives import members, open_archive
from lexicon.formats.corpus import CorpusFiles, read_by_language, read_corpus
from lexicon.formats.corpus_file import CATALOGUES
from lexicon.formats.detection import KEYED_SUFFIXES, KINDS, XML_SUFFIXES, declared_source, detect_format
from lexicon.formats.documents.pairs import read_documents
from lexicon.formats.documents.running_text import DOCUMENT_SUFFIXES
from lexicon.formats.files import InputFile, quoted
from lexicon.formats.glossaries.reader import read_dictionary, read_glossary, read_glossary_rows
from lexicon.formats.glossaries.table import read_rows
from lexicon.formats.language_codes import closeness
from lexicon.formats.memories.moses import read_phrase_table
from lexicon.formats.records import SAMPLE_ROWS, NoRowsError, ReadOptions, Report
from lexicon.formats.tables.bilingual import open_table
from lexicon.formats.tables.judgments import read_judgments
from lexicon.formats.targets import (
    Reports,
    languages_in_name,
    standard_tags,
    targets_among,
    unnamed_target,
)
from mlcore.errors import InputError
from mlcore.progress import Progress

CORPORA = ("corpus", "general-corpus")
PREVIEW_KINDS = (*CORPORA, "phrase-table", "dictionary", "glossary")
BILINGUAL_SUFFIXES = (*XML_SUFFIXES, ".po", ".mo", ".csv", ".tsv", ".xlsx", ".sdltm", *KEYED_SUFFIXES)
LONGEST_MEAN_TERM_BYTES = 22
MOST_MEAN_TERM_WORDS = 3
SENTENCE_ENDS = (".", "?", "!", "。", "？", "！", "؟", "।")
MOST_BARE_GLOSSARY_ROWS = 5000
"""More pairs than this, with nothing said about any, are a general dictionary and not somebody's terms."""
ROWS_GLANCED_AT = 500
NO_LANGUAGE = "zxx"


class _SeenEnough(Exception):
    pass


def preview(
    kind: str, files: CorpusFiles, options: ReadOptions, *, limit: int | None = None, report: Report | None = None
) -> Report:
    """Read as an import would, up to `limit` rows. After an InputError, `report` keeps what was found before it."""
    report = Report() if report is None else report
    rows = _rows(kind, files, options, report, _giving_up(limit), whole=limit is None)
    try:
        for _ in rows:
            if limit is not None and report.rows > limit:
                report.rows, report.sample = limit, report.sample[:limit]
                raise _SeenEnough
    except _SeenEnough:
        report.partial = True
    return report


def preview_by_language(kind: str, files: CorpusFiles, options: ReadOptions, reports: Reports, limit: int) -> None:
    """Fill in the reports from the start of the file, with `limit` rows shared among the languages."""
    if kind not in CORPORA:
        for target in targets_in(kind, files, options, reports):
            preview(kind, files, replace(options, target=target), limit=limit, report=reports[target])
        return
    each = max(limit // len(reports), SAMPLE_ROWS)
    try:
        for target, _ in read_by_language(files, options, reports, _giving_up(limit)):
            if (report := reports[target]).rows > each:
                report.rows, report.partial = each, True
                if all(other.partial for other in reports.values()):
                    return
    except _SeenEnough:
        for report in reports.values():
            report.partial = True


def targets_in(kind: str, files: CorpusFiles, options: ReadOptions, targets: Collection[str]) -> list[str]:
    """The languages to read it for, one at a time, where its kind has no reader of several."""
    if list(targets) == [options.target]:
        return [options.target]
    glance = _glance(kind, files, options, targets) if kind in ("dictionary", "glossary") else Report()
    if glance.doubts:
        return [next(iter(targets))]  # reading it for any language asks the questions
    if named := targets_among(glance.languages, options, targets):
        return named
    if kind == "glossary" and not options.target:
        # One that holds only the source language needs no target.
        first = next(iter(targets))
        if not any(target for _, target in preview(kind, files, replace(options, target=first), limit=50).sample):
            return [first]
    return [unnamed_target(files.names, options, targets)]


def languages_in(kind: str, files: CorpusFiles) -> list[str]:
    """The standard tags of the languages that the files name. The one that they were translated from is first."""
    codes = _glance(kind, files, ReadOptions("en", "")).languages if not files.target else []
    if kind in CORPORA and (source := _declared_source(InputFile.at(files.main))):
        codes = sorted(codes, key=lambda code: -closeness(code, source))
        codes = codes if codes and closeness(codes[0], source) else [source, *codes]
    codes = codes or [code for name in files.names for code in languages_in_name(name)]
    return standard_tags(codes)


def _glance(kind: str, files: CorpusFiles, options: ReadOptions, targets: Collection[str] = ()) -> Report:
    whole = Report()
    if kind in CORPORA:
        with suppress(InputError):
            preview_by_language(kind, files, options, {NO_LANGUAGE: whole}, ROWS_GLANCED_AT)
        return whole
    with suppress(InputError):
        own = replace(options, target=NO_LANGUAGE, other_targets=tuple(targets))
        preview(kind, files, own, limit=ROWS_GLANCED_AT, report=whole)
    return whole


def _declared_source(file: InputFile) -> str:
    """Catalogues and keyed files do not say, and are nearly always translated from English."""
    found = detect_format(file, ReadOptions("en", "en"))
    if found == "zip":
        with open_archive(file) as archive:
            inner = (each for each in members(file, archive).values() if each.suffix in XML_SUFFIXES)
            return _declared_source(first) if (first := next(inner, None)) else "en"
    return declared_source(file) or ("en" if found in (*CATALOGUES, "keyed") else "")


def _giving_up(limit: int | None) -> Progress:
    """A step is some thousands of rows, so this ends the search in a huge file whose rows are all skipped."""
    steps = count(1)

    def step(stage: str, done: float) -> None:
        if limit is not None and next(steps) > 10 + limit / 500:
            raise _SeenEnough

    return step


def guess_kind(path: Path) -> str:
    """One of PREVIEW_KINDS, `documents` or `alignments`. An unreadable file is a corpus, whose preview says why."""
    try:
        file = InputFile.at(path)
        options = ReadOptions("en", "en", check_languages=False)
        found = detect_format(file, options)
        if found == "zip":
            return _archive_kind(file)
        if found == "text" and file.suffix in DOCUMENT_SUFFIXES and file.suffix != ".txt":
            return "documents"
        if found in ("text", "xlsx") and _has_only_a_glossarys_layout(file, found):
            return "glossary"
        if found == "docx":
            return _word_kind(file, options)
        return _table_kind(file, found == "xlsx", options) if found in ("text", "xlsx") else KINDS.get(found, "corpus")
    except InputError:
        return "documents" if path.is_dir() else "corpus"


def _rows(
    kind: str, files: CorpusFiles, options: ReadOptions, report: Report, progress: Progress, whole: bool
) -> Iterator[object]:
    if kind not in (kinds := (*PREVIEW_KINDS, "documents", "judgments")):
        raise InputError(f"There is no kind {quoted(kind)} to preview. Choose from {', '.join(kinds)}.")
    if kind == "documents":
        if not files.target:
            raise InputError("Documents come with their translations. Give two files, folders or zip archives.")
        return read_documents(files.main, files.target, options, report)
    if kind in CORPORA:
        return read_corpus(files, options, report, progress)
    if files.target or files.alignments or files.original:
        raise InputError(f"A {kind.replace('-', ' ')} is a single file. Give only that.")
    if kind == "phrase-table":
        return read_phrase_table(files.main, options, report, progress)
    if kind == "judgments":
        return iter(read_judgments(files.main, need_answers=False, options=options, report=report).rows)
    # Concepts come only once every row is gathered, and rows come at once.
    reader = read_dictionary if kind == "dictionary" else read_glossary if whole else read_glossary_rows
    return reader(files.main, options, report, progress)


def _archive_kind(file: InputFile) -> str:
    with open_archive(file) as archive:
        suffixes = [inner.suffix for inner in members(file, archive).values()]
    documents = sum(suffix in DOCUMENT_SUFFIXES for suffix in suffixes)
    return "documents" if documents > 2 * sum(suffix in BILINGUAL_SUFFIXES for suffix in suffixes) else "corpus"


def _has_only_a_glossarys_layout(file: InputFile, found: str) -> bool:
    """One term a row, a list in one language, or a column that no memory has."""
    try:
        layout, _ = read_rows(file, found, ReadOptions("en", NO_LANGUAGE), Report())
    except InputError:
        return False
    terms = layout.holding("term")
    if any(len(cell.split()) > 2 * MOST_MEAN_TERM_WORDS for term in terms for cell in term.cells[:5]):
        return False
    if len(terms) == 1:
        return bool(layout.header_line) or found == "xlsx" or file.suffix in (".csv", ".tsv")
    is_forbidding = any(column.name == "forbidden" for column in layout.columns)
    return is_forbidding or bool(layout.holding("part_of_speech", "avoid")) or any(t.is_stand_in for t in terms)


def _word_kind(file: InputFile, options: ReadOptions) -> str:
    """A document, unless it is mainly a table whose header names two languages, or a source and a target."""
    try:
        has_header = bool(open_table(file, True, options, Report()).layout.header)
    except NoRowsError:
        return "documents"
    return _table_kind(file, True, options) if has_header else "documents"


def _table_kind(file: InputFile, is_workbook: bool, options: ReadOptions) -> str:
    """Terms are short, and seldom end like sentences."""
    try:
        table = open_table(file, is_workbook, options, Report())
    except NoRowsError:
        return "corpus" if is_workbook or file.suffix in (".csv", ".tsv") else "documents"
    layout = table.layout
    rows = [cells for _, cells in islice(table.rows, 500) if any(map(str.strip, cells))]
    pairs = [
        (cells[layout.source], cells[layout.target]) for cells in rows if len(cells) > max(layout.source, layout.target)
    ]
    pairs = [pair for pair in pairs if all(map(str.strip, pair))]
    if not is_workbook and file.suffix not in (".csv", ".tsv") and 2 * len(pairs) < len(rows):
        return "documents"
    if not pairs or 5 * sum(text.rstrip().endswith(SENTENCE_ENDS) for pair in pairs for text in pair) > len(pairs):
        return "corpus"
    size = min(mean(len(text.encode()) for text in side) for side in zip(*pairs, strict=True))
    words = min(mean(len(text.split()) for text in side) for side in zip(*pairs, strict=True))
    is_spaced = all(any(" " in text for text in side) for side in zip(*pairs, strict=True))
    if size > LONGEST_MEAN_TERM_BYTES and not (is_spaced and words <= MOST_MEAN_TERM_WORDS):
        return "corpus"
    is_bare = not layout.header or len(layout.header) == 2
    is_long = is_bare and next(islice(table.rows, MOST_BARE_GLOSSARY_ROWS - len(rows), None), None)
    return "dictionary" if is_long else "glossary"
