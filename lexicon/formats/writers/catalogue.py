"""Write the lexicon in a format that another tool loads unchanged."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import BinaryIO

from lexicon.formats.glossaries.json_lexicon import write_json
from lexicon.formats.records import ConceptRecord
from lexicon.formats.writers.pair_table import write_csv_lexicon, write_xlsx_lexicon
from lexicon.formats.writers.tbx import V2, V3, write_tbx
from lexicon.formats.writers.tools import write_deepl, write_omegat, write_solr
from mlcore.errors import InputError

Writer = Callable[[Iterable[ConceptRecord], BinaryIO, str, str, str], list[str]]


@dataclass(frozen=True)
class ExportFormat:
    label: str
    extension: str
    """Without the dot."""
    content_type: str
    description: str
    caution: str = ""
    """What the tool that loads it does unexpectedly."""


FORMATS = {
    "csv": ExportFormat(
        "CSV", "csv", "text/csv; charset=utf-8", "A row for each pair. Opens in Excel, and imports again."
    ),
    "xlsx": ExportFormat(
        "Excel",
        "xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        "A workbook with a row for each pair. Imports again.",
    ),
    "tbx2": ExportFormat(
        "TBX-Basic v2",
        "tbx",
        "application/x-tbx+xml",
        "The term base for most CAT tools and Weblate.",
        "OmegaT ignores the statuses in TBX and offers deprecated terms too. Give it the OmegaT format.",
    ),
    "tbx3": ExportFormat(
        "TBX-Basic v3", "tbx", "application/x-tbx+xml", "The term base in the current ISO 30042 standard."
    ),
    "deepl": ExportFormat(
        "DeepL",
        "tsv",
        "text/tab-separated-values; charset=utf-8",
        "Each source term with its preferred translation, like with like.",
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
    "json": ExportFormat("JSON", "json", "application/json", "Every field and language, for scripts. Imports again."),
}
_WRITERS: dict[str, Writer] = {
    "csv": write_csv_lexicon,
    "xlsx": write_xlsx_lexicon,
    "tbx2": partial(write_tbx, V2),
    "tbx3": partial(write_tbx, V3),
    "deepl": write_deepl,
    "omegat": write_omegat,
    "solr": write_solr,
    "json": write_json,
}


def write_lexicon(
    format: str, concepts: Iterable[ConceptRecord], stream: BinaryIO, *, source: str, target: str, title: str = ""
) -> list[str]:
    """Return what the format could not carry. TBX cannot be empty: that raises before anything is written."""
    if format not in _WRITERS:
        raise InputError(f"There is no export format “{format}”. Choose from {', '.join(FORMATS)}.")
    remaining = iter(concepts)
    first = next(remaining, None)
    losses = _WRITERS[format](() if first is None else chain([first], remaining), stream, source, target, title)
    return ["There is no concept to export, so the file has no entries."] if first is None else losses
