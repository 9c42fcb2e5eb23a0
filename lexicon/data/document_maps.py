"""What is kept of imported documents: each pair's two texts, its map, and how it fared."""

import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from lexicon.models import LanguagePair, Reading, Resource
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


def _folder(reading: Reading) -> Path:
    return reading.folder / "maps"


def clear_maps(reading: Reading) -> None:
    shutil.rmtree(_folder(reading), ignore_errors=True)
    _folder(reading).mkdir(parents=True)


def keep_map(reading: Reading, number: int, mapped: MappedText) -> None:
    folder = _folder(reading)
    mapped.map.save(folder / f"{number}.npz")
    (folder / f"{number}.source.txt").write_bytes(mapped.source_text.encode())
    (folder / f"{number}.target.txt").write_bytes(mapped.target_text.encode())


def keep_index(reading: Reading, documents: Iterable[Document]) -> None:
    (_folder(reading) / "index.json").write_text(json.dumps([document._asdict() for document in documents]), "utf-8")


def documents_of(reading: Reading) -> list[Document]:
    try:
        return [Document(**fields) for fields in json.loads((_folder(reading) / "index.json").read_bytes())]
    except FileNotFoundError:
        raise InputError(f"The maps of {reading} are missing. Remove it and import the documents again.") from None


def map_of(reading: Reading, document: Document) -> BitextMap:
    return BitextMap.load(_folder(reading) / f"{document.number}.npz")


def text_of(reading: Reading, document: Document, side: Side) -> str:
    """The text that the map's offsets count in, whatever a later reader would make of the upload."""
    return (_folder(reading) / f"{document.number}.{side}.txt").read_bytes().decode()


def mapped_texts(reading: Reading) -> Iterator[MappedText]:
    for document in documents_of(reading):
        if not document.problem:
            texts = text_of(reading, document, "source"), text_of(reading, document, "target")
            yield MappedText(*texts, map_of(reading, document))


def dictionary_pairs(pair: LanguagePair) -> Iterator[tuple[str, str]]:
    for dictionary in pair.readings.ready(Resource.Kind.DICTIONARY):
        yield from (entry[:2] for entry in read_segments(dictionary.table))
