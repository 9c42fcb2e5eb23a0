"""Look at a file without storing anything."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import mean

from lexicon.formats.archives import members, open_archive
from lexicon.formats.corpus import CorpusFiles, read_corpus
from lexicon.formats.detection import KINDS, XML_SUFFIXES, detect_format
from lexicon.formats.documents.pairs import read_documents
from lexicon.formats.documents.running_text import DOCUMENT_SUFFIXES
from lexicon.formats.files import InputFile, quoted, whole_characters
from lexicon.formats.glossaries.reader import read_dictionary, read_glossary, read_glossary_rows
from lexicon.formats.memories.moses import read_phrase_table
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.tables.bilingual import open_table
from lexicon.formats.tables.judgments import read_judgments
from lexicon.formats.text import likeliest_encoding
from mlcore.errors import InputError
from mlcore.progress import Progress

PREVIEW_KINDS = ("corpus", "general-corpus", "phrase-table", "dictionary", "glossary")
BILINGUAL_SUFFIXES = (*XML_SUFFIXES, ".po", ".mo", ".csv", ".tsv", ".xlsx", ".sdltm")
LONGEST_MEAN_TERM_BYTES = 22
MOST_MEAN_TERM_WORDS = 3
SENTENCE_ENDS = (".", "?", "!", "。", "？", "！", "؟", "।")
LARGEST_BARE_GLOSSARY_BYTES = 2**20
"""Tens of thousands of pairs with no header are a general dictionary, not somebody's terms."""


class _SeenEnough(Exception):
    pass


def preview(
    kind: str, files: CorpusFiles, options: ReadOptions, *, limit: int | None = None, report: Report | None = None
) -> Report:
    """Read as an import would, up to `limit` rows. After an InputError, `report` keeps what was found before it."""
    report = Report() if report is None else report
    steps = 0

    def stop_if_fruitless(stage: str, done: float) -> None:
        """A step is some thousands of rows, so this ends the search in a huge file whose rows are all skipped."""
        nonlocal steps
        steps += 1
        if limit is not None and steps > 10 + limit / 500:
            raise _SeenEnough

    rows = _rows(kind, files, options, report, stop_if_fruitless, whole=limit is None)
    try:
        for _ in rows:
            if limit is not None and report.rows > limit:
                report.rows, report.sample = limit, report.sample[:limit]
                raise _SeenEnough
    except _SeenEnough:
        report.partial = True
    return report


def guess_kind(path: Path) -> str:
    """One of PREVIEW_KINDS, `documents` or `alignments`. An unreadable file is a corpus, whose preview says why."""
    try:
        file = InputFile.at(path)
        # Only the layout matters here, so Latin-1 can stand in for any legacy encoding.
        encoding = likeliest_encoding(whole_characters(file.head), ["latin_1"])
        options = ReadOptions("en", "en", encoding=encoding, check_languages=False)
        found = detect_format(file, options)
        if found == "zip":
            return _archive_kind(file)
        if found == "text" and file.suffix in DOCUMENT_SUFFIXES and file.suffix != ".txt":
            return "documents"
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
    if kind in ("corpus", "general-corpus"):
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
        suffixes = [inner.suffix for inner in members(file, archive, ["cp1252"]).values()]
    documents = sum(suffix in DOCUMENT_SUFFIXES for suffix in suffixes)
    return "documents" if documents > 2 * sum(suffix in BILINGUAL_SUFFIXES for suffix in suffixes) else "corpus"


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
    return "glossary" if layout.header or file.size <= LARGEST_BARE_GLOSSARY_BYTES else "dictionary"
