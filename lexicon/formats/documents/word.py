"""The visible text of a Word document, as paragraphs or as the rows of its tables."""

import re
from collections import Counter
from collections.abc import Iterator
from zipfile import ZipFile

from lexicon.formats import limits
from lexicon.formats.archives import open_archive
from lexicon.formats.documents.office import part_units
from lexicon.formats.files import InputFile
from lexicon.formats.markup import OBJECT
from lexicon.formats.records import NoRowsError, Report
from lexicon.formats.tables.delimited import Row
from lexicon.formats.xml_stream import Element, attribute, child, local_name

BODY = re.compile(r"word/document\d?\.xml")
NOTES = ("word/endnotes.xml", "word/footnotes.xml")
CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Deleted text, formatting, ruby readings, and the second copy of a text box that is kept for old readers.
NOT_TEXT = frozenset({"del", "moveFrom", "pPr", "rPr", "rt", "Fallback"})
MEMOQ_TAG = re.compile(r"\[\d+\]")


class _Document:
    def __init__(self, file: InputFile, archive: ZipFile) -> None:
        self.file, self.archive = file, archive
        self.boxes: list[Element] = []
        self.bodies = sorted(filter(BODY.fullmatch, archive.namelist()))
        self.hidden_styles = _hidden_styles(self.units("word/styles.xml", "style"))

    def units(self, part: str, *names: str) -> Iterator[Element]:
        return part_units(self.file, self.archive, part, names)

    def text(self, element: Element) -> str:
        """Text boxes follow the paragraph that anchors them, so that none cuts a sentence in two."""
        self.boxes = [element]
        return "\n\n".join(filter(None, ("".join(self._inside(box)).strip() for box in self.boxes)))

    def _inside(self, element: Element) -> Iterator[str]:
        for inner in element if local_name(element) == "txbxContent" else [element]:
            yield from self._pieces(inner, False)

    def _pieces(self, element: Element, in_hidden_style: bool) -> Iterator[str]:
        name = local_name(element)
        if name == "t":
            yield element.text or ""
        elif name in CHARACTERS:
            yield CHARACTERS[name]
        elif name == "txbxContent":
            self.boxes.append(element)
        elif name == "p":
            is_hidden = _value(child(element, "pPr"), "pStyle") in self.hidden_styles
            yield from ("\n", *(piece for inner in element for piece in self._pieces(inner, is_hidden)), "\n")
        elif name == "r":
            properties = child(element, "rPr")
            style, vanishes = _value(properties, "rStyle"), _vanishes(properties)
            if not (in_hidden_style or style in self.hidden_styles if vanishes is None else vanishes):
                text = "".join(piece for inner in element for piece in self._pieces(inner, False))
                yield MEMOQ_TAG.sub(OBJECT, text) if style == "mqInternal" else text
        elif name not in NOT_TEXT:
            for inner in element:
                yield from self._pieces(inner, in_hidden_style)


def _value(properties: Element | None, name: str) -> str | None:
    found = None if properties is None else child(properties, name)
    return None if found is None else attribute(found, "val")


def _vanishes(properties: Element | None) -> bool | None:
    """None where the properties do not say."""
    value = _value(properties, "vanish")
    return None if value is None else value not in ("0", "false", "off")


def _hidden_styles(styles: Iterator[Element]) -> set[str]:
    """A style that does not say takes after the one that it is based on."""
    hidden, heirs = set(), dict[str | None, list[str]]()
    for style in styles:
        if vanishes := _vanishes(child(style, "rPr")):
            hidden.add(attribute(style, "styleId"))
        elif vanishes is None:
            heirs.setdefault(_value(style, "basedOn"), []).append(attribute(style, "styleId"))
    found = list(hidden)
    for name in found:
        found += heirs.pop(name, [])
    return set(found)


def word_paragraphs(file: InputFile) -> Iterator[str]:
    with open_archive(file, limits.DOCUMENT_ARCHIVE_BYTES) as archive:
        document = _Document(file, archive)
        for part in (*document.bodies, *NOTES):
            yield from filter(None, map(document.text, document.units(part, "p")))


def word_rows(file: InputFile, report: Report) -> Iterator[Row]:
    """The rows that have as many cells as those with most of the text. CAT tools put titles and keys in others."""
    report.format = "docx"
    rows, sizes = [], Counter[int]()
    with open_archive(file, limits.DOCUMENT_ARCHIVE_BYTES) as archive:
        document = _Document(file, archive)
        for unit in (unit for part in document.bodies for unit in document.units(part, "tr", "p")):
            cells = [document.text(cell) for cell in _cells(unit)] if local_name(unit) == "tr" else []
            rows += [cells] if cells else []
            sizes[len(cells)] += sum(map(len, cells)) if cells else len(document.text(unit))
            if len(rows) > limits.GATHERED_ROWS:
                raise file.error(len(rows), f"the tables pass the limit of {limits.GATHERED_ROWS:,} rows. Split them.")
    width = max((width for width in sizes if width > 1), key=sizes.__getitem__, default=0)
    # A few lines of title or instructions may outweigh a short table.
    if not width or sizes[0] > max(sizes[width], 1000):
        raise NoRowsError(
            f"{file.name} is a Word document that is not mainly a table of two languages. Import it as documents, "
            "together with its translation."
        )
    has_begun = False
    for number, cells in enumerate(rows, 1):
        if len(cells) == width:
            has_begun = True
            yield number, cells
        elif has_begun and sum(map(bool, cells)) > 1:
            report.skip("a table row with another number of cells", file.where(number))


def _cells(element: Element) -> Iterator[Element]:
    """A cell may be wrapped in a content control."""
    for inner in element:
        yield from [inner] if local_name(inner) == "tc" else _cells(inner)
