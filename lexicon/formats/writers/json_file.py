"""The term base as JSON."""

import json
from collections.abc import Iterable
from typing import BinaryIO

from lexicon.formats.glossaries.json_lexicon import FORMAT, VERSION, plain
from lexicon.formats.records import ConceptRecord
from lexicon.formats.writers.outline import Outline


def write_json(concepts: Iterable[ConceptRecord], stream: BinaryIO, outline: Outline) -> list[str]:
    source, target = outline.pair
    about = {"format": FORMAT, "version": VERSION, "title": outline.title, "source": source, "target": target}
    stream.write(json.dumps(about, ensure_ascii=False)[:-1].encode() + b', "concepts": [')
    for count, concept in enumerate(outline.views(concepts)):
        stream.write((b",\n" if count else b"\n") + json.dumps(plain(concept), ensure_ascii=False).encode())
    stream.write(b"\n]}\n")
    return []
