"""Reading a whole glossary, and making its entries fit to store."""

from collections.abc import Iterator

from lexicon.data.resources import read_options
from lexicon.formats.glossaries.concepts import changed, forms, has_terms, pair_view
from lexicon.formats.glossaries.reader import read_glossary
from lexicon.formats.records import ORIGINS, PairView, Report, TermRecord
from lexicon.models import Origin, Resource
from lexicon.models.concepts import MAX_IDENTIFIER_LENGTH
from lexicon.models.terms import MAX_TERM_LENGTH
from lexicon.termbase.records import filtered
from mlcore.errors import InputError
from mlcore.progress import Progress

MAX_ENTRIES = 1_000_000


def texts_of(terms: tuple[TermRecord, ...]) -> list[str]:
    return [text for term in terms for text in (term.text, *term.inflections)]


def _holds_null(value: object) -> bool:
    if isinstance(value, str):
        return "\0" in value
    parts = value if isinstance(value, tuple) else getattr(value, "__dict__", {}).values()
    return any(map(_holds_null, filter(None, parts)))


def _fault(record: PairView) -> str:
    texts = texts_of(record.source_terms + record.target_terms)
    if not has_terms(record) or not all(map(str.strip, texts)):
        return "a term is empty"
    if max(map(len, texts), default=0) > MAX_TERM_LENGTH:
        return f"a term is longer than the limit of {MAX_TERM_LENGTH} characters"
    if len(record.id) > MAX_IDENTIFIER_LENGTH:
        return f"the id is longer than the limit of {MAX_IDENTIFIER_LENGTH} characters"
    if _holds_null(record):
        return "the entry holds a null character"
    return ""


def _without_inferred(record: PairView) -> PairView:
    """Without the inferred pairs, and the terms that only they have."""
    attested = filtered(record, set(ORIGINS) - {Origin.INFERRED}, ())

    def kept(side: str) -> tuple[TermRecord, ...]:
        paired, left = {getattr(pair, side) for pair in record.pairs}, forms(getattr(attested, f"{side}_terms"))
        terms = getattr(record, f"{side}_terms")
        return tuple(left.get(term.text, term) for term in terms if term.text in left or term.text not in paired)

    return changed(record, source_terms=kept("source"), target_terms=kept("target"), pairs=attested.pairs)


def _usable(resource: Resource, report: Report, progress: Progress) -> Iterator[PairView]:
    options = read_options(resource)
    for number, whole in enumerate(read_glossary(resource.path("main"), options, report, progress), 1):
        record = pair_view(whole, options.source, options.target)
        if number > MAX_ENTRIES:
            raise InputError(f"{resource} has more than the limit of {MAX_ENTRIES:,} entries. Split it.")
        if any(pair.origin == Origin.INFERRED for pair in record.pairs):
            report.note("Inferred pairs were left out, since nobody has confirmed them.")
            record = _without_inferred(record)
            fault = _fault(record) if record.source_terms or record.target_terms else "every pair is inferred"
        else:
            fault = _fault(record)
        if fault:
            report.rows = max(0, report.rows - 1)
            report.skip(fault, f"{resource}, entry {record.id[:40] or number}")
        else:
            yield record


def read_entries(resource: Resource, report: Report, progress: Progress) -> list[PairView]:
    records = list(_usable(resource, report, progress))
    if not records:
        raise report.no_rows(str(resource))
    return records


def states_statuses(records: list[PairView], side: str = "") -> bool:
    """Readers give `admitted` where a file is silent, so a language with nothing else is taken to be silent."""
    sides = [side] if side else ["source", "target"]
    terms = (term for record in records for each in sides for term in getattr(record, f"{each}_terms"))
    return any(term.status != "admitted" for term in terms)
