"""Turning stored concepts into the records that the writers, the check and the API take."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from lexicon.database.batches import batches
from lexicon.formats.glossaries.categories import current_extras
from lexicon.formats.glossaries.concepts import TEXT_FIELDS
from lexicon.formats.glossaries.json_lexicon import extras_from
from lexicon.formats.records import STATUSES, ConceptRecord, LanguageRecord, PairRecord, TermRecord
from lexicon.models import Concept, Origin, Project
from lexicon.termbase.entries import Entry, entries_by_id
from lexicon.termbase.rows import ADMITTED, PREFERRED, TermRow
from lexicon.termbase.spellings import Spelling
from mlcore.progress import Progress, silent

CONCEPTS_AT_ONCE = 500


def languages_of(project: Project) -> list[str]:
    return [project.source, *project.targets]


def _term(concept: Concept, row: TermRow, inflections: Sequence[TermRow]) -> TermRecord:
    """What was said of a term before it was folded under another shows on that one."""
    details = {name: value for each in (*inflections, row) for name, value in each.details().items()}
    extras, texts = details.pop("extras", None), tuple(each.term.text for each in inflections)
    term = TermRecord(row.term.text, str(row.status), texts, proposed=not row.approved, **details)
    if not extras:
        return term
    values = vars(term) | {"part_of_speech": term.part_of_speech or concept.part_of_speech}
    return replace(term, extras=current_extras(extras_from(extras), values))


def _language(entry: Entry, code: str, rows: Sequence[TermRow], is_ranked: bool) -> LanguageRecord:
    inflections = defaultdict(list)
    for row in rows:
        inflections[row.base].append(row)
    terms = [_term(entry.concept, row, inflections[row.term]) for row in inflections[None]]
    if any(term.proposed for term in terms) and any(t.status == PREFERRED and not t.proposed for t in terms):
        terms = [
            replace(term, status=ADMITTED) if term.proposed and term.status == PREFERRED else term for term in terms
        ]
    if is_ranked:
        terms.sort(key=lambda term: STATUSES.index(term.status))
    own = entry.concept.languages.get(code, {})
    definition, extras = own.get("definition", ""), own.get("extras")
    about = current_extras(extras_from(extras), {"definition": definition}) if extras else ()
    return LanguageRecord(code, tuple(terms), definition, about)


def _pairs(entry: Entry, shown: Collection[Spelling]) -> tuple[PairRecord, ...]:
    """A pair attested twice has its first origin and its latest frequency."""
    found: dict[tuple[Spelling, Spelling], PairRecord] = {}
    for pair in entry.pairs:
        source, target, origin, frequency, labels = pair.source, pair.target, pair.origin, pair.frequency, pair.labels
        if not target or pair.mistranslation or source not in shown or target not in shown:
            continue
        if first := found.get((source, target)):
            origin, labels = first.origin, list(first.labels) or labels
            frequency = first.frequency if frequency is None else frequency
        codes = source.language, target.language
        found[source, target] = PairRecord(source.text, target.text, str(origin), frequency, tuple(labels), codes)
    return tuple(sorted(found.values(), key=lambda pair: (pair.origin != Origin.SEED, -(pair.frequency or 0))))


def record_of(entry: Entry, *, proposed: bool = False) -> ConceptRecord:
    """The project's languages come first, with the preferred term first. Any others are as their file had them."""
    concept, ours = entry.concept, languages_of(entry.project)
    rows, by_language = [row for row in entry.rows() if proposed or row.approved], defaultdict(list)
    for row in rows:
        by_language[row.language].append(row)
    codes = [code for code in dict.fromkeys([*ours, *by_language]) if code in by_language or code in concept.languages]
    fields = {name: getattr(concept, name) for name in TEXT_FIELDS}
    return ConceptRecord(
        concept.identifier,
        tuple(_language(entry, code, by_language[code], code in ours) for code in codes),
        _pairs(entry, {row.term for row in rows}),
        extras=current_extras(extras_from(concept.extras), fields) if concept.extras else (),
        **fields,
    )


def concepts_with_records(
    project: Project, progress: Progress = silent, *, only: Collection[int] | None = None, proposed: bool = False
) -> Iterator[tuple[Concept, ConceptRecord]]:
    """The listed concepts, oldest first. Read them within `one_moment`, or a merge meanwhile may hide terms."""
    ids = sorted(project.concepts.listed().values_list("pk", flat=True) if only is None else only)
    for number, batch in enumerate(batches(ids, CONCEPTS_AT_ONCE)):
        progress("Reading concepts", number * CONCEPTS_AT_ONCE / len(ids))
        for entry in entries_by_id(project, batch).values():
            if entry.concept.listed and (proposed or entry.concept.approved):
                yield entry.concept, record_of(entry, proposed=proposed)


def records_by_id(
    project: Project, concept_ids: Collection[int] | None = None, *, proposed: bool = False
) -> dict[int, ConceptRecord]:
    """Of the listed ones among these concepts, or of all."""
    return {
        concept.pk: record for concept, record in concepts_with_records(project, only=concept_ids, proposed=proposed)
    }
