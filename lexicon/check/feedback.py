"""A workbook that can be sent to a translator as it is: what to change and why, and the terms concerned."""

import shutil
import tempfile
from collections.abc import Iterable, Sequence
from typing import Any, BinaryIO

from xlsxwriter import Workbook

from lexicon.check.answers import comments_on
from lexicon.check.findings import REPLACED, TITLES, Finding
from lexicon.check.prompt import briefs_of
from lexicon.check.report import StoredReport
from lexicon.formats.language_codes import language_name
from lexicon.formats.writers.spreadsheet import CELL_CHARACTERS, SHEET_ROWS, add_sheet, write_row
from mlcore.consistency.checking import MISALIGNED
from mlcore.errors import InputError
from mlcore.languages import get_language
from mlcore.records import Span

FINDING_WIDTHS = (16, 10, 44, 44, 40, 44, 32, 28)
TERM_WIDTHS = (26, 26, 26, 26, 50, 40)
READING_ORDERS = {"ltr": 1, "rtl": 2}


class _Sheet:
    def __init__(self, workbook: Workbook, name: str, header: Sequence[str], widths: Sequence[int]) -> None:
        self.sheet, self.at = add_sheet(workbook, name, header), 0
        self.marked = workbook.add_format({"bold": True, "font_color": "#a52a25"})
        self.styles = {
            direction: workbook.add_format({"text_wrap": True, "valign": "top", "reading_order": order})
            for direction, order in READING_ORDERS.items()
        }
        for column, width in enumerate(widths):
            self.sheet.set_column(column, column, width)
        self.sheet.set_landscape()
        self.sheet.fit_to_pages(1, 0)

    def add(self, row: Sequence[Any]) -> None:
        self.at += 1
        write_row(self.sheet, self.at, row, self.styles["ltr"])

    def mark(self, column: int, text: str, language: str, spans: Iterable[Span]) -> None:
        """Writes a cell of the last row anew, with these stretches in bold."""
        parts: list[Any] = []
        done, style = 0, self.styles[get_language(language).direction]
        for start, end in sorted(spans):
            if done <= start < end:
                parts += [text[done:start], self.marked, text[start:end]]
                done = end
        parts = [part for part in (*parts, text[done:]) if part]
        if len(parts) > 2 and len(text) <= CELL_CHARACTERS:
            self.sheet.write_rich_string(self.at, column, *parts, style)


def _new_spans(finding: Finding) -> Iterable[Span]:
    shift = 0
    for start, end, words in finding.edits:
        yield start + shift, start + shift + len(words)
        shift += len(words) - (end - start)


def _write(workbook: Workbook, report: StoredReport, suffix: str) -> None:
    pair, comments, findings = report.pair, comments_on(report.pair), report.findings(TITLES)
    if len(findings) >= SHEET_ROWS:
        raise InputError(f"{len(findings):,} findings are more than a sheet holds. Dismiss the commonest first.")
    source, target = language_name(pair.source), language_name(pair.target)
    header = "File", "Segment", source, target, "What is wrong", "Corrected translation", "Comment", "Your reply"
    sheet, concepts = _Sheet(workbook, f"Feedback{suffix}", header, FINDING_WIDTHS), set()
    for each, concept in zip(findings, findings.table["concept"].to_pylist(), strict=True):
        said = [comment for about in (each.group, each.id) for comment in comments.get(about, ())]
        # A translator is told of the client's wording, or of a doubt, only if a person has taken it up.
        if (each.in_source or each.kind == MISALIGNED) and not said and each.state != REPLACED:
            continue
        concepts.add(concept)
        corrected, remarks = each.mended if each.state == REPLACED else "", "\n".join(one.text for one in said)
        sheet.add([each.file, each.unit, each.source, each.target, each.message, corrected, remarks])
        sheet.mark(2, each.source, pair.source, each.source_spans)
        sheet.mark(3, each.target, pair.target, each.target_spans)
        sheet.mark(5, corrected, pair.target, _new_spans(each) if corrected else ())
    names = source, f"{target}: use", "Also allowed", "Avoid", "Definition", "Note"
    sheet = _Sheet(workbook, f"Terms{suffix}", names, TERM_WIDTHS)
    for brief in sorted(briefs_of(pair, concepts), key=lambda brief: brief.term.casefold()):
        use = f"{brief.term} (do not translate)" if brief.untranslatable else brief.use
        sheet.add([brief.term, use, ", ".join(brief.also), ", ".join(brief.avoid), brief.definition, brief.note])


def write_feedback(reports: Sequence[StoredReport], stream: BinaryIO) -> None:
    """Findings that were dismissed, or whose words were admitted, are left out."""
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
        with Workbook(file, {"constant_memory": True, "tmpdir": folder, "use_zip64": True}) as workbook:
            for report in reports:
                _write(workbook, report, f" {report.pair.target}" * (len(reports) > 1))
        file.seek(0)
        shutil.copyfileobj(file, stream)
