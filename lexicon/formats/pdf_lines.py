"""A PDF's lines of text with their places. Run as a program, it reads a PDF on standard input and prints JSON."""

import ctypes
import json
import re
import sys
from collections.abc import Iterator
from typing import IO

import pypdfium2 as pdfium
from pypdfium2 import raw

from lexicon.formats import limits
from lexicon.formats.pdf_records import Line, Page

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
    lines = list(_lines(page))
    has_image = len(lines) < 5 and any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    return Page(page.get_height(), has_image, lines)


def _lines(page: pdfium.PdfPage) -> Iterator[Line]:
    layer, (x0, y0, x1, y1), turns = page.get_textpage(), page.get_bbox(), page.get_rotation() // 90
    text, box = layer.get_text_range(errors="surrogatepass"), raw.FS_RECTF()
    units = counted = 0

    def place(offset: int) -> tuple[float, float, float, float]:
        """A character's left, right, middle and height."""
        index = raw.FPDFText_GetCharIndexFromTextIndex(layer, offset)
        raw.FPDFText_GetLooseCharBox(layer, index, ctypes.byref(box))
        xs, ys = (box.left - x0, box.right - x0), (y1 - box.top, y1 - box.bottom)
        for turn in range(turns):
            height = x1 - x0 if turn % 2 else y1 - y0
            xs, ys = (height - ys[1], height - ys[0]), xs
        return *xs, (ys[0] + ys[1]) / 2, abs(ys[1] - ys[0])

    for found in LINE.finditer(text):
        # The library counts in UTF-16.
        units, counted = units + _utf16_length(text[counted : found.start()]), found.start()
        last = _utf16_length(found[0]) - 1
        places = [place(units + offset) for offset in (0, last // 3, last // 2, 2 * last // 3, last)]
        # A footnote mark is small and raised, and a space that the library put in has no size.
        sized = sorted((each for each in places if each[3] > 0), key=lambda each: each[3]) or places
        left, right = min(each[0] for each in sized), max(each[1] for each in sized)
        yield Line(found[0].replace("\ufffe", "-"), left, right, *sized[len(sized) // 2][2:])


def _utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


if __name__ == "__main__":
    try:
        sys.stdout.write(json.dumps(read_pages(sys.stdin.buffer.read())))
    except Refusal as refusal:
        sys.stdout.write(json.dumps(str(refusal)))
