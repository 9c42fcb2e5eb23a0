"""What Word, PowerPoint and OpenDocument files share: XML parts in a zip archive."""

from collections.abc import Iterator
from zipfile import ZipFile

from lexicon.formats.archives import member
from lexicon.formats.files import InputFile
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.xml_stream import Element, read_units


def part_units(file: InputFile, archive: ZipFile, part: str, names: tuple[str, ...]) -> Iterator[Element]:
    """The outermost elements of these local names. None if the part is absent."""
    if entry := archive.NameToInfo.get(part):
        yield from read_units(member(file, archive, entry), names, ReadOptions("en", "en"), Report())
