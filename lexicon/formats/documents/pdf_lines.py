"""A PDF's lines of text with their places. Run as a program, it reads a PDF on standard input and prints JSON."""

import ctypes
import json
import math
import re
import sys
from collections.abc import Iterator
from itertools import accumulate
from typing import IO

import pypdfium2 as pdfium
from pypdfium2 import raw

from lexicon.formats import limits
from lexicon.formats.documents.pdf_direction import RIGHT_TO_LEFT, Glyph, in_reading_order
from lexicon.formats.documents.pdf_records import Line, Page

# The library puts U+FFFE, and no line break, for a hyphen that ends a line.
LINE = re.compile(r"[^\s\ufffe](?:[^\r\n\ufffe]*[^\s\ufffe])?\ufffe?")


class Refusal(Exception):
    """Its message follows the file's name."""


def read_pages(data: bytes | IO[bytes]) -> list[Page]:
    try:
        with pdfium.PdfDocument(data) as document:
            if len(document) > limits.PDF_PAGES:
                raise Refusal(f"has more than the limit of {limits.PDF_PAGES:,} pages. Split it")
            pages, characters = [], 0
            for page in document:
                pages.append(_page(page))
                page.close()
                if (characters := characters + sum(len(line.text) for line in pages[-1].lines)) > limits.PDF_CHARACTERS:
                    raise Refusal(f"has more than the limit of {limits.PDF_CHARACTERS:,} characters. Split it")
            return pages
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Refusal("is protected by a password. Save it without one") from error
        raise Refusal("is a damaged PDF, or was cut short. Save or copy it again") from error


def _page(page: pdfium.PdfPage) -> Page:
    lines = list(_Layer(page).lines())
    has_image = len(lines) < 5 and any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return Page(page.get_height(), has_image, lines)


class _Layer:
    """A page's text. Offsets into it count UTF-16 units, as the library does."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self.layer, self.bounds, self.turns = page.get_textpage(), page.get_bbox(), page.get_rotation() // 90

    def lines(self) -> Iterator[Line]:
        held: Line | None = None
        glyphs: list[Glyph] = []
        for offset, line in self._pieces():
            # The library cuts a line of Arabic wherever a vowel mark stands out of it.
            if held and abs(line.baseline - held.baseline) > 0.7 * held.size:
                yield _ordered(held, glyphs)
                held, glyphs = None, []
            if held or RIGHT_TO_LEFT.search(line.text):
                held = held or line
                offsets = accumulate(map(_utf16_length, line.text), initial=offset)
                glyphs += [Glyph(letter, *self._sides(at)) for letter, at in zip(line.text, offsets, strict=False)]
            else:
                yield line
        if held:
            yield _ordered(held, glyphs)

    def _pieces(self) -> Iterator[tuple[int, Line]]:
        text, offset, counted = self.layer.get_text_range(errors="surrogatepass"), 0, 0
        for found in LINE.finditer(text):
            offset, counted = offset + _utf16_length(text[counted : found.start()]), found.start()
            last = _utf16_length(found[0]) - 1
            # A footnote mark is small and raised, and a space that the library put in has no size.
            inner = sorted(self._size_and_baseline(offset + last * quarter // 4) for quarter in range(5))
            edges, (size, baseline) = [*self._sides(offset), *self._sides(offset + last)], inner[3]
            yield offset, Line(found[0].replace("\ufffe", "-"), min(edges), max(edges), baseline, size)

    def _sides(self, offset: int) -> list[float]:
        index, box = raw.FPDFText_GetCharIndexFromTextIndex(self.layer, offset), raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self.layer, index, box)
        return sorted([self._shown(box.left, box.top)[0], self._shown(box.right, box.bottom)[0]])

    def _size_and_baseline(self, offset: int) -> tuple[float, float]:
        index, matrix = raw.FPDFText_GetCharIndexFromTextIndex(self.layer, offset), raw.FS_MATRIX()
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self.layer, index, x, y)
        raw.FPDFText_GetMatrix(self.layer, index, matrix)
        size = abs(raw.FPDFText_GetFontSize(self.layer, index)) * math.hypot(matrix.c, matrix.d)
        return size, self._shown(x.value, y.value)[1]

    def _shown(self, x: float, y: float) -> tuple[float, float]:
        left, bottom, right, top = self.bounds
        places = (x - left, top - y), (y - bottom, x - left), (right - x, y - bottom), (top - y, right - x)
        return places[self.turns]


def _ordered(line: Line, glyphs: list[Glyph]) -> Line:
    left, right = min(glyph.left for glyph in glyphs), max(glyph.right for glyph in glyphs)
    return line._replace(text=in_reading_order(glyphs, line.size), left=left, right=right)


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


if __name__ == "__main__":
    try:
        sys.stdout.write(json.dumps(read_pages(sys.stdin.buffer.read())))
    except Refusal as refusal:
        sys.stdout.write(json.dumps(str(refusal)))
