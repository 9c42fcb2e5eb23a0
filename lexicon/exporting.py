"""Turning stored concepts into the records that the writers take."""

from collections.abc import Iterator, Mapping, Sequence

from django.db.models import Prefetch

from lexicon.formats.records import ConceptRecord, PairRecord, TermRecord
from lexicon.models import Concept, ConceptPair, ConceptTerm, Origin, Project


def _terms(concept: Concept, side: str, pairs: Sequence[PairRecord]) -> tuple[TermRecord, ...]:
    statuses = {row.term.text: row.status for row in concept.terms.all() if row.term.side == side}
    for pair in pairs:
        statuses.setdefault(getattr(pair, side), ConceptTerm.Status.ADMITTED.value)
    in_order = sorted(statuses.items(), key=lambda entry: ConceptTerm.Status.values.index(entry[1]))
    return tuple(TermRecord(text, status) for text, status in in_order)


def _record(concept: Concept, inferred: Sequence[PairRecord]) -> ConceptRecord:
    stored = sorted(concept.pairs.all(), key=lambda pair: (pair.origin != Origin.SEED, -(pair.frequency or 0), pair.pk))
    known = {(pair.source.text, pair.target.text) for pair in stored}
    pairs = [
        PairRecord(pair.source.text, pair.target.text, pair.origin, pair.frequency, tuple(pair.labels))
        for pair in stored
        if not pair.removed and not pair.mistranslation
    ]
    pairs += [pair for pair in inferred if (pair.source, pair.target) not in known]
    return ConceptRecord(
        id=concept.identifier,
        source_terms=_terms(concept, "source", pairs),
        target_terms=_terms(concept, "target", pairs),
        pairs=tuple(pairs),
        definition=concept.definition,
        subject=concept.subject,
        part_of_speech=concept.part_of_speech,
        note=concept.note,
        example=concept.example,
    )


def concept_records(
    project: Project, inferred: Mapping[int, Sequence[PairRecord]] | None = None
) -> Iterator[ConceptRecord]:
    """The lexicon, with the `inferred` pairs, given by concept row, added to it."""
    concepts = project.concepts.filter(merged_into=None).prefetch_related(
        Prefetch("pairs", ConceptPair.objects.select_related("source", "target")),
        Prefetch("terms", ConceptTerm.objects.select_related("term").order_by("pk")),
    )
    for concept in concepts.order_by("pk").iterator(chunk_size=500):
        record = _record(concept, (inferred or {}).get(concept.pk, ()))
        if record.source_terms or record.target_terms:
            yield record
