"""The running text of a PDF that has a text layer."""

import json
import subprocess
import sys
import tempfile
from contextlib import suppress

import psutil
import regex

from lexicon.formats import limits
from lexicon.formats.documents.pdf_layout import paragraphs_of
from lexicon.formats.documents.pdf_records import Line, Page
from lexicon.formats.documents.reflow import Hyphens, join_lines
from lexicon.formats.files import InputFile
from lexicon.formats.records import NoRowsError, Report
from mlcore.languages.keys import normalized

# Ligatures, the shapes of Arabic letters, and the radicals that some fonts give for Chinese characters.
GLYPH_FORMS = regex.compile(r"[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fd5]+")
NO_CHARACTER = regex.compile(r"[\p{Cc}\p{Cs}\ufffd\ufffe\uffff]")
UNMAPPED = regex.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\p{Co}\ufffd]")
LEAST_CHARACTERS = 60
"""A scanned page may bear a stamp or a number as text."""


def pdf_paragraphs(file: InputFile, language: str, report: Report) -> list[str]:
    return paragraphs_from(file.name, _pages(file), language, report)


def paragraphs_from(name: str, pages: list[Page], language: str, report: Report) -> list[str]:
    sizes = [sum(len(line.text) for line in page.lines) for page in pages]
    scanned = [at + 1 for at, page in enumerate(pages) if page.has_image and sizes[at] < LEAST_CHARACTERS]
    if not any(sizes) or len(scanned) == len(pages):
        raise NoRowsError(
            f"{name} is a scan, or has no text layer for another reason. Run it through OCR, or give the original."
        )
    if sum(len(UNMAPPED.findall(line.text)) for page in pages for line in page.lines) > 0.1 * sum(sizes):
        raise NoRowsError(
            f"{name} has fonts that do not say which letters they show. Run it through OCR, or give the original."
        )
    if scanned:
        shown = ", ".join(map(str, scanned[:10])) + ("…" if scanned[10:] else "")
        report.note(f"{name}: pages that are scans or pictures were left out ({shown}). OCR would give their text.")
    paragraphs = list(paragraphs_of([page._replace(lines=_tidied(page.lines)) for page in pages]))
    hyphens = Hyphens([line for lines in paragraphs for line in lines], language)
    return [join_lines(lines, hyphens.joint) for lines in paragraphs]


def _tidied(lines: list[Line]) -> list[Line]:
    def tidy(text: str) -> str:
        text = GLYPH_FORMS.sub(lambda forms: normalized(forms[0]), text.replace("\t", " "))
        return " ".join(normalized(NO_CHARACTER.sub("", text), "NFC").split())

    return [line._replace(text=text) for line in lines if (text := tidy(line.text))]


def _pages(file: InputFile) -> list[Page]:
    """Read in a process of its own: the library is not safe in threads, and bounds neither its memory nor its time."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as answer:
        given.writelines(file.chunks_up_to(limits.DOCUMENT_BYTES))
        given.seek(0)
        command = [sys.executable, "-P", "-m", "lexicon.formats.documents.pdf_lines"]
        with psutil.Popen(command, stdin=given, stdout=answer, stderr=subprocess.DEVNULL) as reader:
            status = _status_within_limits(reader)
        answer.seek(0)
        found = json.load(answer, parse_constant=lambda _: 0.0) if status == 0 else None
    if status is None:
        raise NoRowsError(
            f"{file.name} takes more than the limit of {limits.in_words(limits.PDF_MEMORY_BYTES)} of memory or "
            f"{limits.PDF_SECONDS} seconds to read. Split it, or give the original."
        )
    if not isinstance(found, list):
        raise NoRowsError(f"{file.name} {found or 'is a damaged PDF. Save it again'}.")
    return [Page(height, has_image, [Line(*line) for line in lines]) for height, has_image, lines in found]


def _status_within_limits(reader: psutil.Popen) -> int | None:
    """None if it had to be stopped. On Windows, Python in a virtual environment is the child of a launcher."""
    while True:
        with suppress(psutil.TimeoutExpired):
            return reader.wait(0.1)
        with suppress(psutil.Error):
            family = [*reader.children(), reader]
            memory, seconds = sum(each.memory_info().rss for each in family), sum(family[0].cpu_times()[:2])
            if memory > limits.PDF_MEMORY_BYTES or seconds > limits.PDF_SECONDS:
                for each in family:
                    each.kill()
                return None
