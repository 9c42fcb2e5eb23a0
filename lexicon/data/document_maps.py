"""What is kept of imported documents: each pair's two texts, its map, and how it fared."""

import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lexicon.models import Project, Resource
from mlcore.bitext import BitextMap, MappedText
from mlcore.corpus.segments import read_segments
from mlcore.errors import InputError
from mlcore.records import Side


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


def clear_maps(resource: Resource) -> None:
    shutil.rmtree(_folder(resource), ignore_errors=True)
    _folder(resource).mkdir()


def keep_map(resource: Resource, number: int, mapped: MappedText) -> None:
    folder = _folder(resource)
    mapped.map.save(folder / f"{number}.npz")
    (folder / f"{number}.source.txt").write_bytes(mapped.source_text.encode())
    (folder / f"{number}.target.txt").write_bytes(mapped.target_text.encode())


def keep_index(resource: Resource, documents: Iterable[Document]) -> None:
    (_folder(resource) / "index.json").write_text(json.dumps([document._asdict() for document in documents]), "utf-8")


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
