"""Importing raw documents: each pair is mapped, kept with its map, and cut into segments for the build."""

import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lexicon.formats.documents import read_documents
from lexicon.formats.records import Report
from lexicon.models import Project, Resource
from lexicon.resources import read_options
from mlcore.bitext import BitextMap, MappedText, cut_segments, map_documents
from mlcore.corpus.segments import read_segments, write_segments
from mlcore.errors import InputError
from mlcore.progress import Progress, part_of
from mlcore.records import Segment, Side

CHARACTERS_MAPPED_TOGETHER = 40_000_000
"""Documents teach each other, but memory must not grow with the size of an archive."""
NOT_MAPPED = "could not be mapped onto its translation"

Texts = tuple[str, str, str]
"""A pair's name, source text and target text."""


class Document(NamedTuple):
    """How one pair of an import fared. A pair with a `problem` has no map."""

    number: int
    name: str
    problem: str = ""
    segments: int = 0
    coverage: float = 0
    untranslated: float = 0
    omissions: int = 0


def _folder(resource: Resource) -> Path:
    return resource.folder / "maps"


def documents_of(resource: Resource) -> list[Document]:
    try:
        return [Document(**fields) for fields in json.loads((_folder(resource) / "index.json").read_bytes())]
    except FileNotFoundError:
        raise InputError(f"The maps of {resource} are missing. Remove it and import the documents again.") from None


def map_of(resource: Resource, document: Document) -> BitextMap:
    return BitextMap.load(_folder(resource) / f"{document.number}.npz")


def text_of(resource: Resource, document: Document, side: Side) -> str:
    """The text that the map's offsets count in, whatever a later reader would make of the upload."""
    return (_folder(resource) / f"{document.number}.{side}.txt").read_bytes().decode()


def mapped_texts(resource: Resource) -> Iterator[MappedText]:
    for document in documents_of(resource):
        if not document.problem:
            texts = text_of(resource, document, "source"), text_of(resource, document, "target")
            yield MappedText(*texts, map_of(resource, document))


def dictionary_pairs(project: Project) -> Iterator[tuple[str, str]]:
    for dictionary in project.resources.ready().filter(kind=Resource.Kind.DICTIONARY):
        yield from (entry[:2] for entry in read_segments(dictionary.table))


def _groups(pairs: Iterable[Texts]) -> Iterator[list[Texts]]:
    group, size = list[Texts](), 0
    for pair in pairs:
        if size > CHARACTERS_MAPPED_TOGETHER:
            yield group
            group, size = [], 0
        group.append(pair)
        size += len(pair[1]) + len(pair[2])
    yield group


def _mapped(resource: Resource, report: Report, progress: Progress) -> Iterator[tuple[Texts, BitextMap | InputError]]:
    project = resource.project
    if "target" not in resource.files:
        raise InputError("Documents come with their translations. Give two files, folders or zip archives.")
    progress("Reading the documents", 0)
    pairs = read_documents(resource.path("main"), resource.path("target"), read_options(resource), report)
    for done, group in enumerate(_groups(pairs)):
        maps = map_documents(
            [pair[1:] for pair in group],
            project.language("source"),
            project.language("target"),
            seed_lexicon=dictionary_pairs(project),
            # How many groups will follow is unknown, so each takes most of what is left of the bar.
            progress=part_of(progress, 1 - 0.2**done, 1 - 0.2 ** (done + 1)),
        )
        yield from zip(group, maps, strict=True)


def _keep(resource: Resource, number: int, texts: Texts, bitext_map: BitextMap) -> None:
    folder = _folder(resource)
    bitext_map.save(folder / f"{number}.npz")
    (folder / f"{number}.source.txt").write_bytes(texts[1].encode())
    (folder / f"{number}.target.txt").write_bytes(texts[2].encode())


def _segments(resource: Resource, documents: list[Document], report: Report, progress: Progress) -> Iterator[Segment]:
    """Fills in `documents` as it goes. The report counts segments as rows, and documents as skipped."""
    languages, reading = (resource.project.language("source"), resource.project.language("target")), Report()
    for number, (texts, result) in enumerate(_mapped(resource, reading, progress), 1):
        name, rows_before = texts[0], report.rows
        if isinstance(result, InputError):
            documents.append(Document(number, name, str(result)))
            continue
        _keep(resource, number, texts, result)
        for segment in cut_segments(texts[1], texts[2], result, *languages, file=name):
            report.keep(segment.source, segment.target)
            yield segment
        figures = report.rows - rows_before, result.coverage, result.untranslated, len(result.omissions)
        documents.append(Document(number, name, "", *figures))
    report.format, report.encoding, report.notes = reading.format, reading.encoding, reading.notes
    report.add_skipped(reading)


def _refusal(resource: Resource, documents: list[Document]) -> InputError:
    first = documents[0]
    problem = first.problem or "No sentence in them has a translation."
    if len(documents) == 1:
        return InputError(f"{resource}: {problem}")
    return InputError(f"None of the {len(documents):,} pairs in {resource} could be mapped. {first.name}: {problem}")


def import_documents(resource: Resource, table: Path, report: Report, progress: Progress) -> None:
    """A pair that cannot be mapped is reported and skipped. The import fails only if no pair is left."""
    folder, documents = _folder(resource), list[Document]()
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    if not write_segments(_segments(resource, documents, report, progress), table):
        raise _refusal(resource, documents)
    (folder / "index.json").write_text(json.dumps([document._asdict() for document in documents]), "utf-8")
    for document in documents:
        if document.problem:
            report.skip(NOT_MAPPED, document.name)
            report.note(f"{document.name}: {document.problem}")
