"""Read a parallel corpus in any of its formats, as a stream of segments."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lexicon.formats.archives import ZIP_MAGIC, members, open_archive
from lexicon.formats.code_pages import legacy_encodings
from lexicon.formats.detection import DESCRIPTIONS, XML_SUFFIXES, detect_format, wrong_kind
from lexicon.formats.documents.file_names import without_extension, without_language
from lexicon.formats.files import InputFile
from lexicon.formats.localisation.gettext import read_mo, read_po
from lexicon.formats.markup import plain_text
from lexicon.formats.memories.alignments import with_links
from lexicon.formats.memories.line_pairs import in_step, one_language_each, read_fast_align, read_parallel_files
from lexicon.formats.memories.sdltm import read_sdltm
from lexicon.formats.memories.tmx import read_tmx
from lexicon.formats.memories.xliff import read_xliff
from lexicon.formats.records import NoRowsError, ReadOptions, Report
from lexicon.formats.tables.bilingual import read_table_corpus
from mlcore.errors import InputError
from mlcore.languages.base import unescape
from mlcore.progress import Progress, silent
from mlcore.records import Segment

READERS: dict[str, Callable[[InputFile, ReadOptions, Report], Iterator[Segment]]] = {
    "tmx": read_tmx,
    "xliff": read_xliff,
    "sdltm": read_sdltm,
    "po": read_po,
    "mo": read_mo,
    "fast_align": read_fast_align,
}
CORPUS_SUFFIXES = (*XML_SUFFIXES, ".po", ".mo", ".csv", ".tsv", ".tab", ".xlsx", ".txt", ".xml", ".sdltm", ".docx")
FORMATS_WITH_LINES = ("line-parallel", "fast_align", "tsv", "csv", "xlsx")
NOT_CORPORA = re.compile(r"(?:^|/)(?:readme|licen[cs]e|copying|changelog)[^/]*$", re.IGNORECASE)
TOKEN_GAP = re.compile(r"[ \t\r\n]+")
PROGRESS_EVERY = 2000


@dataclass(frozen=True)
class CorpusFiles:
    main: Path
    target: Path | None = None
    """The second of two line-parallel files."""
    alignments: Path | None = None
    original: Path | None = None
    """One bilingual file with the tokenised corpus's lines as first written."""


def read_corpus(
    files: CorpusFiles, options: ReadOptions, report: Report, progress: Progress = silent
) -> Iterator[Segment]:
    """Some faults show only at the end of a file, so nothing may be kept until the segments are exhausted."""
    main = InputFile.at(files.main)
    if files.alignments or files.original:
        options = replace(options, tokenized=True)
    if files.target:
        segments = _read_two(main, InputFile.at(files.target), options, report)
    elif (found := detect_format(main, options)) == "zip":
        segments = _read_archive(main, options, report)
    else:
        segments = _read_one(main, found, options, report)
    if (files.alignments or files.original) and report.format not in FORMATS_WITH_LINES:
        raise InputError(
            f"{main.name} has no lines for alignments or an original to follow. Give them with two line-parallel "
            "files, a TSV file or fast_align text."
        )
    if options.tokenized:
        segments = map(_as_tokens, segments)
    if files.alignments:
        columns = (report.source_column, report.target_column)
        swapped = options.reverse if columns[0] is None or columns[1] is None else columns[0] > columns[1]
        segments = with_links(segments, main.name, InputFile.at(files.alignments), swapped, options, report)
    if files.original:
        segments = _with_original(segments, main.name, InputFile.at(files.original), options)

    for count, segment in enumerate(segments):
        if count % PROGRESS_EVERY == 0:
            progress(f"Reading {main.name}", main.share_read)
        source, target = segment.source.strip(), segment.target.strip()
        if source and target:
            report.keep(source, target)
            yield (
                segment
                if source is segment.source and target is segment.target
                else Segment(source, target, *segment[2:])
            )
        elif source or target:
            report.skip(
                "the target is empty" if source else "the source is empty", f"{segment.file}, line {segment.unit}"
            )
    if not report.rows:
        raise report.no_rows(main.name)
    progress(f"Reading {main.name}", 1.0)


def _read_one(file: InputFile, found: str, options: ReadOptions, report: Report) -> Iterator[Segment]:
    """Readers of lines give a segment for each, with empty sides too, so that other files can be kept in step."""
    if found in ("text", "xlsx", "docx"):
        return _as_prose(read_table_corpus(file, found != "text", options, report), options)
    if found not in READERS:
        raise wrong_kind(file, found, "a corpus")
    report.format = found
    segments = READERS[found](file, options, report)
    return _as_prose(segments, options) if found == "fast_align" else segments


def _as_prose(segments: Iterator[Segment], options: ReadOptions) -> Iterator[Segment]:
    """Tokenised lines stay as written, because links count their tokens."""
    if options.tokenized:
        return segments
    return (Segment(plain_text(row.source), plain_text(row.target), row.file, row.unit) for row in segments)


def _read_two(first: InputFile, second: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    for file, own in zip((first, second), one_language_each(options), strict=True):
        if (found := detect_format(file, own)) != "text":
            raise InputError(
                f"{file.name} is {DESCRIPTIONS[found]}, but two files are read as plain text with a sentence on each "
                "line. Import it by itself."
            )
    return _as_prose(read_parallel_files(first, second, options, report), options)


def _read_archive(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    done, causes = 0, []
    with open_archive(file) as archive:
        files = members(file, archive, legacy_encodings(options.source, options.target))
        total = max(1, sum(inner.size for inner in files.values()))
        for first, second in _corpora_among(files, options):
            part, found = Report(), False
            try:
                if second:
                    segments = _read_two(first, second, replace(options, reverse=False), part)
                else:
                    segments = _read_member(first, options, part)
                for segment in segments:
                    file.share_read = (done + first.size * first.share_read) / total
                    if not found and segment.source.strip() and segment.target.strip():
                        found = True
                        _describe(report, part)
                    yield segment
                if not found:
                    raise part.no_rows(first.name)
            except NoRowsError as error:
                causes.append(str(error))
                report.note(f"Left out: {error}")
            finally:
                _describe(report, part)
                report.add_skipped(part)
                report.format = "zip"
            done += first.size + (second.size if second else 0)
    if not report.rows:
        cause = causes[0] if causes else "Pack TMX, XLIFF, PO, CSV, TSV or XLSX files, or import it as documents."
        raise NoRowsError(f"{file.name} holds no corpus with usable rows. {cause}")


def _read_member(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    if file.head.startswith(ZIP_MAGIC) and file.suffix not in (".xlsx", ".docx"):
        raise NoRowsError(f"{file.name} is an archive within an archive. Import it by itself.")
    if (
        file.suffix not in CORPUS_SUFFIXES
        and b"|||" not in file.head[:4096]
        and (b"\t" not in file.head[:4096] or b"\0" in file.head)
    ):
        raise NoRowsError(f"{file.name} is not a corpus file.")
    return _read_one(file, detect_format(file, options), options, report)


def _corpora_among(files: dict[str, InputFile], options: ReadOptions) -> Iterator[tuple[InputFile, InputFile | None]]:
    """Each bilingual file, and each two text files named for the languages, such as `train.ja` and `train.en`."""
    plain = {
        path: without_extension(path, (".txt",))
        for path, file in files.items()
        if file.suffix == ".txt" or file.suffix not in CORPUS_SUFFIXES
    }
    targets = {key: path for path, name in plain.items() if (key := without_language(name, options.target)) is not None}
    partners = {
        path: targets[key]
        for path, name in plain.items()
        if (key := without_language(name, options.source)) is not None and targets.get(key, path) != path
    }
    paired = set(partners.values())
    for path, file in files.items():
        is_compiled_copy = file.suffix == ".mo" and path.removesuffix(".mo") + ".po" in files
        if path not in paired and not is_compiled_copy and not NOT_CORPORA.search(path if path in plain else ""):
            yield file, files[partners[path]] if path in partners else None


def _describe(report: Report, part: Report) -> None:
    report.format, report.encoding = "zip", report.encoding or part.encoding
    if not report.columns:
        report.columns, report.header, report.delimiter = part.columns, part.header, part.delimiter
        report.source_column, report.target_column = part.source_column, part.target_column
    for code in part.languages:
        report.name_language(code)
    for note in part.notes:
        report.note(note)


def _as_tokens(segment: Segment) -> Segment:
    source, target = _single_spaced(segment.source), _single_spaced(segment.target)
    return Segment(unescape(source), unescape(target), segment.file, segment.unit, source, target)


def _single_spaced(tokens: str) -> str:
    """Aligners count a full-width or no-break space as a token, so only ASCII white space divides."""
    tokens = tokens.strip(" \t\r\n")
    return (
        TOKEN_GAP.sub(" ", tokens) if "  " in tokens or "\t" in tokens or "\r" in tokens or "\n" in tokens else tokens
    )


def _with_original(segments: Iterator[Segment], name: str, file: InputFile, options: ReadOptions) -> Iterator[Segment]:
    options = ReadOptions(
        options.source, options.target, tokenized=True, reverse=options.reverse, check_languages=options.check_languages
    )
    originals = _read_one(file, detect_format(file, options), options, Report())
    for segment, original in in_step(segments, originals, name, file.name):
        # A line that only the original lacks is shown as its tokens.
        if segment.source and segment.target and original.source.strip() and original.target.strip():
            segment = Segment(original.source, original.target, *segment[2:])
        yield segment
