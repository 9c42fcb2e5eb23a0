"""Write the lexicon in a format that another tool loads unchanged."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import BinaryIO

from lexicon.formats.records import ConceptRecord
from lexicon.formats.writers.json_file import write_json
from lexicon.formats.writers.language_table import LEFT_OUT, language_table
from lexicon.formats.writers.multiterm import write_multiterm
from lexicon.formats.writers.outline import Outline
from lexicon.formats.writers.pair_table import write_csv_lexicon, write_xlsx_lexicon
from lexicon.formats.writers.spreadsheet import write_csv, write_xlsx
from lexicon.formats.writers.tbx import V2, V3, write_tbx
from lexicon.formats.writers.tools import write_deepl, write_omegat, write_solr
from mlcore.errors import InputError

Writer = Callable[[Iterable[ConceptRecord], BinaryIO, Outline], list[str]]


@dataclass(frozen=True)
class ExportFormat:
    label: str
    extension: str
    """Without the dot."""
    content_type: str
    description: str
    caution: str = ""
    """What the tool that loads it does unexpectedly."""
    multilingual: bool = False


FORMATS = {
    "csv": ExportFormat(
        "CSV", "csv", "text/csv; charset=utf-8", "A row for each pair. Opens in Excel, and imports again."
    ),
    "xlsx": ExportFormat(
        "Excel",
        "xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "A workbook with a row for each pair or, with several languages, columns for each. Imports again.",
        multilingual=True,
    ),
    "tbx2": ExportFormat(
        "TBX-Basic v2",
        "tbx",
        "application/x-tbx+xml",
        "The term base for most CAT tools and Weblate.",
        "OmegaT ignores the statuses in TBX and offers deprecated terms too. Give it the OmegaT format.",
        multilingual=True,
    ),
    "tbx3": ExportFormat(
        "TBX-Basic v3",
        "tbx",
        "application/x-tbx+xml",
        "The term base in the current ISO 30042 standard.",
        multilingual=True,
    ),
    "multiterm": ExportFormat(
        "MultiTerm XML",
        "xml",
        "application/xml",
        "For Trados MultiTerm and memoQ.",
        "In MultiTerm, import it into a term base that has the file's languages.",
        multilingual=True,
    ),
    "deepl": ExportFormat(
        "DeepL",
        "tsv",
        "text/tab-separated-values; charset=utf-8",
        "Each source term with its preferred translation, and an abbreviation with an abbreviation.",
    ),
    "omegat": ExportFormat(
        "OmegaT", "txt", "text/plain; charset=utf-8", "For the glossary folder of an OmegaT project."
    ),
    "solr": ExportFormat(
        "Solr / Elasticsearch",
        "txt",
        "text/plain; charset=utf-8",
        "A synonym rule for each concept, in both languages.",
        "Elasticsearch may need lenient set to true, and version 8.18 takes only 10,000 rules in a synonyms set.",
    ),
    "json": ExportFormat(
        "JSON", "json", "application/json", "Every field and language, for scripts. Imports again.", multilingual=True
    ),
}


def _write_csv(concepts: Iterable[ConceptRecord], stream: BinaryIO, outline: Outline) -> list[str]:
    if not outline.plain:
        return write_csv_lexicon(concepts, stream, outline)
    write_csv(language_table(concepts, outline), stream)
    return [LEFT_OUT]


def _write_xlsx(concepts: Iterable[ConceptRecord], stream: BinaryIO, outline: Outline) -> list[str]:
    if len(outline.languages) == 2 and not outline.plain:
        return write_xlsx_lexicon(concepts, stream, outline)
    write_xlsx({"Term base": language_table(concepts, outline)}, stream)
    return [LEFT_OUT]


_WRITERS: dict[str, Writer] = {
    "csv": _write_csv,
    "xlsx": _write_xlsx,
    "tbx2": partial(write_tbx, V2),
    "tbx3": partial(write_tbx, V3),
    "multiterm": write_multiterm,
    "deepl": write_deepl,
    "omegat": write_omegat,
    "solr": write_solr,
    "json": write_json,
}


def write_lexicon(format: str, concepts: Iterable[ConceptRecord], stream: BinaryIO, outline: Outline) -> list[str]:
    """Return what the format could not carry. TBX cannot be empty: that raises before anything is written."""
    if format not in _WRITERS:
        raise InputError(f"There is no export format “{format}”. Choose from {', '.join(FORMATS)}.")
    remaining = iter(concepts)
    first = next(remaining, None)
    losses = _WRITERS[format](() if first is None else chain([first], remaining), stream, outline)
    return ["There is no concept to export, so the file has no entries."] if first is None else losses
