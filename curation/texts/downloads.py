"""What a translator takes away from a text: its glossary, and a sheet of what is left to research."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.http import FileResponse
from django.utils.text import slugify

from curation.terms.listing import Filters
from curation.terms.screens import attachment
from curation.terms.spreadsheets import version_of
from curation.texts.jobs import open_text
from curation.texts.listing import GROUPS, IN_THE_TERM_BASE, WANTED, TextListing
from curation.texts.terms import occurrences
from lexicon.formats.writers.catalogue import FORMATS, write_lexicon
from lexicon.formats.writers.outline import Outline
from lexicon.models import Job, Project
from lexicon.termbase.filters import only_in
from lexicon.termbase.records import records_by_id
from lexicon.views.slow_lane import slow_lane
from mlcore.errors import InputError

RESEARCH_SIZES = (100, 300, 1000)
"""The first is the default."""
RESEARCH_COLUMNS = (
    "keep", "source", "target", "frequency", "state", "memory", "example", "definition", "file", "candidate", "version",
    "language",
)  # fmt: skip


def file_name(job: Job, kind: str, extension: str) -> str:
    return f"{slugify(job.subject.rsplit('.', 1)[0], allow_unicode=True)[:80] or 'text'}-{kind}.{extension}"


def glossary_file(project: Project, job: Job, languages: Sequence[str], format: str) -> FileResponse:
    """The concepts whose terms stand in the text, in the order met."""
    if format not in FORMATS:
        raise InputError(f"There is no such format. Choose from {', '.join(FORMATS)}.")
    if not FORMATS[format].multilingual and len(languages) > 1:
        raise InputError(f"{FORMATS[format].label} holds two languages. Name one target: {', '.join(languages)}.")
    with slow_lane.turn():
        found = occurrences(project, open_text(project, job).passages)
        met = dict.fromkeys(each.concept for _, each in found if not each.nested)
        records, codes = records_by_id(project, list(met)), [project.source, *languages]
        if not (chosen := [only_in(records[pk], codes) for pk in met if pk in records]):
            raise InputError("No term of the term base stands in this text yet. Keep some of its terms first.")
        name, outline = file_name(job, "glossary", FORMATS[format].extension), Outline(codes, job.subject)
        return attachment(name, lambda stream: write_lexicon(format, chosen, stream, outline))


def research_sheet(listing: TextListing, code: str, limit: int) -> Iterator[Sequence[Any]]:
    """The kept terms that await this language, and then the best `limit` of the undecided ones.

    It can come back marked, as a sheet of candidates can.
    """
    wanted = listing.select(Filters(WANTED), code).numbers
    wanted = wanted[listing.groups(code)[wanted] != list(GROUPS).index("glossary")]
    awaits = listing.in_states(*IN_THE_TERM_BASE)[wanted]
    yield RESEARCH_COLUMNS
    for listed in listing.rows([*wanted[awaits].tolist(), *wanted[~awaits][:limit].tolist()]):
        assert listed.entry
        row, place = listing.describe(listed), listing.terms.terms[listed.entry.number].example
        cell = row["cells"][code]
        memory = "; ".join(f"{each['text']} ({each['share']:.0%})" for each in cell["translations"])
        yield [
            *(
                None,
                row["name"],
                cell["target"] if cell["sure"] else "",
                row["frequency"],
                GROUPS[cell["group"]].lower(),
            ),
            *(memory, row["example"], row["definition"], listing.text.passages[place.passage].file),
            *(listed.term, version_of(listed, code), code),
        ]
