"""Read a parallel corpus in any of its formats, as a stream of segments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from lexicon.formats.corpus_archive import read_archive
from lexicon.formats.corpus_file import read_file, read_pair, read_two
from lexicon.formats.detection import detect_format
from lexicon.formats.files import InputFile
from lexicon.formats.memories.alignments import with_links
from lexicon.formats.memories.line_pairs import in_step
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.targets import Reports, Translations, first_of, unnamed_target
from mlcore.errors import InputError
from mlcore.languages.base import unescape
from mlcore.progress import Progress, silent
from mlcore.records import Segment

FORMATS_WITH_LINES = ("line-parallel", "fast_align", "tsv", "csv", "xlsx")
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

    @property
    def names(self) -> list[str]:
        """Of the two sides, with their folders if only those tell them apart, as in `values-de/strings.xml`."""
        paths = [path for path in (self.main, self.target) if path]
        are_alike = self.target and self.main.name == self.target.name
        return [f"{path.parent.name}/{path.name}" if are_alike else path.name for path in paths]


def read_corpus(
    files: CorpusFiles, options: ReadOptions, report: Report, progress: Progress = silent
) -> Iterator[Segment]:
    """Some faults show only at the end of a file, so nothing may be kept until the segments are exhausted."""
    for _, segment in read_by_language(files, options, {options.target: report}, progress):
        yield segment


def read_by_language(
    files: CorpusFiles, options: ReadOptions, reports: Reports, progress: Progress = silent
) -> Translations:
    """All the wanted target languages in one reading. `options.target` is that of text which names none, or empty."""
    main = InputFile.at(files.main)
    if files.target or files.alignments or files.original:
        language = unnamed_target(files.names, options, reports)
        lines = _read_lines(main, files, replace(options, target=language), reports[language])
        read: Translations = ((language, segment) for segment in lines)
    else:
        found = detect_format(main, options)
        read = read_archive(main, options, reports) if found == "zip" else read_file(main, found, options, reports)
        if options.tokenized:
            read = ((language, _as_tokens(segment)) for language, segment in read)

    for count, (language, segment) in enumerate(read):
        if count % (PROGRESS_EVERY * len(reports)) == 0:
            progress(f"Reading {main.name}", main.share_read)
        source, target = segment.source.strip(), segment.target.strip()
        if source and target:
            reports[language].keep(source, target)
            is_trimmed = source is segment.source and target is segment.target
            yield language, segment if is_trimmed else Segment(source, target, *segment[2:])
        elif source or target:
            reports[language].skip(
                "the target is empty" if source else "the source is empty", f"{segment.file}, line {segment.unit}"
            )
    if not any(report.rows for report in reports.values()):
        raise next((report for report in reports.values() if report.skipped), first_of(reports)).no_rows(main.name)
    progress(f"Reading {main.name}", 1.0)


def _read_lines(main: InputFile, files: CorpusFiles, options: ReadOptions, report: Report) -> Iterator[Segment]:
    """Files that follow each other line for line."""
    if files.alignments or files.original:
        options = replace(options, tokenized=True)
    segments: Iterator[Segment] = iter(())
    if files.target:
        segments = read_two(main, InputFile.at(files.target), options, report)
    elif (found := detect_format(main, options)) != "zip":
        segments = read_pair(main, found, options, report)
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
    return segments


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
    originals = read_pair(file, detect_format(file, options), options, Report())
    for segment, original in in_step(segments, originals, name, file.name):
        # A line that only the original lacks is shown as its tokens.
        if segment.source and segment.target and original.source.strip() and original.target.strip():
            segment = Segment(original.source, original.target, *segment[2:])
        yield segment
