"""Importing raw documents: each pair is mapped, kept with its map, and cut into segments for the build."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lexicon.data.document_maps import Document, clear_maps, dictionary_pairs, keep_index, keep_map
from lexicon.data.resources import read_options
from lexicon.formats.documents.pairs import read_documents
from lexicon.formats.records import Report
from lexicon.models import Reading
from mlcore.bitext import BitextMap, MappedText, cut_segments, map_documents
from mlcore.corpus.segments import write_segments
from mlcore.errors import InputError
from mlcore.progress import Progress, part_of
from mlcore.records import Segment

CHARACTERS_MAPPED_TOGETHER = 40_000_000
"""Documents teach each other, but memory must not grow with the size of an archive."""
NOT_MAPPED = "could not be mapped onto its translation"

Texts = tuple[str, str, str]
"""A pair's name, source text and target text."""


def _groups(pairs: Iterable[Texts]) -> Iterator[list[Texts]]:
    group, size = list[Texts](), 0
    for pair in pairs:
        if size > CHARACTERS_MAPPED_TOGETHER:
            yield group
            group, size = [], 0
        group.append(pair)
        size += len(pair[1]) + len(pair[2])
    yield group


def _mapped(reading: Reading, report: Report, progress: Progress) -> Iterator[tuple[Texts, BitextMap | InputError]]:
    resource, languages = reading.resource, reading.pair
    if "target" not in resource.files:
        raise InputError("Documents come with their translations. Give two files, folders or zip archives.")
    progress("Reading the documents", 0)
    options = read_options(resource, languages.target)
    pairs = read_documents(resource.path("main"), resource.path("target"), options, report)
    for done, group in enumerate(_groups(pairs)):
        maps = map_documents(
            [pair[1:] for pair in group],
            languages.language("source"),
            languages.language("target"),
            seed_lexicon=dictionary_pairs(languages),
            # How many groups will follow is unknown, so each takes most of what is left of the bar.
            progress=part_of(progress, 1 - 0.2**done, 1 - 0.2 ** (done + 1)),
        )
        yield from zip(group, maps, strict=True)


def _segments(reading: Reading, documents: list[Document], report: Report, progress: Progress) -> Iterator[Segment]:
    """Fills in `documents` as it goes. The report counts segments as rows, and documents as skipped."""
    languages, found = (reading.pair.language("source"), reading.pair.language("target")), Report()
    for number, (texts, result) in enumerate(_mapped(reading, found, progress), 1):
        name, rows_before = texts[0], report.rows
        if isinstance(result, InputError):
            documents.append(Document(number, name, str(result)))
            continue
        keep_map(reading, number, MappedText(texts[1], texts[2], result))
        for segment in cut_segments(texts[1], texts[2], result, *languages, file=name):
            report.keep(segment.source, segment.target)
            yield segment
        figures = report.rows - rows_before, result.coverage, result.untranslated, len(result.omissions)
        documents.append(Document(number, name, "", *figures))
    report.format, report.encoding, report.notes = found.format, found.encoding, found.notes
    report.add_skipped(found)


def _refusal(reading: Reading, documents: list[Document]) -> InputError:
    first = documents[0]
    problem = first.problem or "No sentence in them has a translation."
    if len(documents) == 1:
        return InputError(f"{reading}: {problem}")
    return InputError(f"None of the {len(documents):,} pairs in {reading} could be mapped. {first.name}: {problem}")


def import_documents(reading: Reading, table: Path, report: Report, progress: Progress) -> None:
    """A pair that cannot be mapped is reported and skipped. The import fails only if no pair is left."""
    documents: list[Document] = []
    clear_maps(reading)
    if not write_segments(_segments(reading, documents, report, progress), table):
        raise _refusal(reading, documents)
    keep_index(reading, documents)
    for document in documents:
        if document.problem:
            report.skip(NOT_MAPPED, document.name)
            report.note(f"{document.name}: {document.problem}")
