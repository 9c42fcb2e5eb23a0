"""The visible text of an OpenDocument text or presentation."""

from collections.abc import Iterator

from lexicon.formats import limits
from lexicon.formats.archives import open_archive
from lexicon.formats.documents.office import part_units
from lexicon.formats.files import InputFile
from lexicon.formats.records import NoRowsError
from lexicon.formats.xml_stream import Element, attribute, inner_text, local_name

# Deleted text is kept under tracked-changes. A picture's description is not shown.
NOT_TEXT = (
    "tracked-changes", "annotation", "note-citation", "ruby-text", "hidden-text", "binary-data", "script", "desc",
)  # fmt: skip
SPACES = ("s", "tab", "line-break")
PARAGRAPHS = ("p", "h")
SHAPES = (
    "frame", "custom-shape", "rect", "ellipse", "circle", "line", "polyline", "polygon", "regular-polygon", "path",
    "connector", "measure", "caption", "g",
)  # fmt: skip


def open_document_paragraphs(file: InputFile) -> Iterator[str]:
    """As in a Word document, notes come last and text boxes after their paragraph, so that none cuts a sentence."""
    hidden: set[str] = set()
    notes: list[str] = []
    boxes: list[str] = []

    def stand_in(element: Element) -> str | None:
        name = local_name(element)
        if name in NOT_TEXT or attribute(element, "style-name") in hidden or _describes_a_picture(element):
            return ""
        if name == "note":
            notes.append(inner_text(element, stand_in))
            return ""
        if name in SHAPES:
            boxes.append(inner_text(element, stand_in))
            return ""
        if name in PARAGRAPHS:
            start = len(boxes)
            text = "\0".join([inner_text(element, stand_in), *boxes[start:]])
            del boxes[start:]
            return f"\0{text}\0"
        return " " if name in SPACES else None

    def is_hidden(element: Element) -> bool:
        return _is_not_shown(element) or attribute(element, "style-name") in hidden

    with open_archive(file, limits.DOCUMENT_ARCHIVE_BYTES) as archive:
        if any(True for _ in part_units(file, archive, "META-INF/manifest.xml", ("encryption-data",))):
            raise NoRowsError(f"{file.name} is protected by a password. Save it without one.")
        for part in ("styles.xml", "content.xml"):
            for unit in part_units(file, archive, part, ("style", *PARAGRAPHS, *NOT_TEXT)):
                if local_name(unit) == "style":
                    if any(map(_is_not_shown, unit)) or attribute(unit, "parent-style-name") in hidden:
                        hidden |= {attribute(unit, "name")} - {""}
                elif part == "content.xml" and not any(map(is_hidden, unit.iterancestors("{*}section", "{*}page"))):
                    yield from _paragraphs(stand_in(unit) or "")
    yield from _paragraphs("\0".join(notes))


def _is_not_shown(element: Element) -> bool:
    return attribute(element, "display") == "none" or attribute(element, "visibility") == "hidden"


def _describes_a_picture(element: Element) -> bool:
    return local_name(element) == "title" and "svg" in element.tag


def _paragraphs(text: str) -> Iterator[str]:
    """Line breaks in the XML are only white space, so a character that XML cannot hold divides the paragraphs."""
    return filter(None, (" ".join(paragraph.split()) for paragraph in text.split("\0")))
