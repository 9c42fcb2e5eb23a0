"""The text of a PowerPoint presentation, in the order of its show."""

import posixpath
from collections.abc import Iterator
from zipfile import ZipFile

from lexicon.formats import limits
from lexicon.formats.archives import open_archive
from lexicon.formats.documents.office import part_units
from lexicon.formats.files import InputFile
from lexicon.formats.xml_stream import Element, local_name

PRESENTATION = "ppt/presentation.xml"
SHOWN_WITH_A_SLIDE = ("diagramData", "notesSlide")
ON_EVERY_SLIDE = ("sldNum", "dt", "ftr", "hdr")


def slide_paragraphs(file: InputFile) -> Iterator[str]:
    """Each slide's shapes and tables, then its diagrams and its notes. Hidden slides are left out."""
    with open_archive(file, limits.DOCUMENT_ARCHIVE_BYTES) as archive:
        parts, seen = _related(file, archive, PRESENTATION), set()
        for entry in part_units(file, archive, PRESENTATION, ("sldId",)):
            # It has two attributes named id, and the one with a namespace leads to the slide.
            key = next((value for name, value in entry.items() if name.endswith("}id")), "")
            slide = parts.pop(key, ("", ""))[1]
            if slide in seen or _is_hidden(file, archive, slide):
                continue
            related = _related(file, archive, slide).values()
            for part in [slide, *(path for kind in SHOWN_WITH_A_SLIDE for found, path in related if found == kind)]:
                if part not in seen:
                    seen.add(part)
                    yield from _paragraphs(file, archive, part)
            seen.add(slide)


def _related(file: InputFile, archive: ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """The kind and path of each part that this one points to, by id."""
    folder, name = posixpath.split(part)
    return {
        link.get("Id", ""): (
            link.get("Type", "").rpartition("/")[2],
            posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
        )
        for link in part_units(file, archive, f"{folder}/_rels/{name}.rels", ("Relationship",))
    }


def _is_hidden(file: InputFile, archive: ZipFile, slide: str) -> bool:
    contents = part_units(file, archive, slide, ("cSld",))
    return any(content.getparent().get("show") in ("0", "false") for content in contents)


def _paragraphs(file: InputFile, archive: ZipFile, part: str) -> Iterator[str]:
    for unit in part_units(file, archive, part, ("sp", "p", "Fallback")):
        is_furniture = any(mark.get("type") in ON_EVERY_SLIDE for mark in unit.iter("{*}ph"))
        is_hidden = any(mark.get("hidden") in ("1", "true") for mark in unit.iter("{*}cNvPr"))
        if local_name(unit) != "Fallback" and not is_furniture and not is_hidden:
            yield from filter(None, map(_text, unit.iter("{*}p")))


def _text(paragraph: Element) -> str:
    pieces = (" " if local_name(inner) == "br" else inner.text or "" for inner in paragraph.iter("{*}t", "{*}br"))
    return " ".join("".join(pieces).split())
