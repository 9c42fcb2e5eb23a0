"""Exporting the lexicon or a snapshot of it, with the inferred members when they are asked for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import BinaryIO

from curation.synonyms.inference import verdict_standing
from lexicon.concepts import surviving
from lexicon.exporting import concepts_with_records, filtered, with_inferred
from lexicon.formats.concepts import has_terms, reverse_concept
from lexicon.formats.exports import write_lexicon
from lexicon.formats.records import ORIGINS, STATUSES, ConceptRecord, PairRecord
from lexicon.models import ConceptTerm, Origin, Project, Snapshot
from lexicon.termbase.snapshots import find_snapshot, snapshot_records
from mlcore.errors import InputError
from mlcore.progress import Progress, part_of, silent

PROGRESS_EVERY = 500


def inferred_pairs(project: Project, progress: Progress = silent) -> dict[int, list[PairRecord]]:
    """By concept row. They change with the model and the verdicts, so they are worked out each time."""
    unwanted = ConceptTerm.objects.filter(concept__project=project).exclude(removed=False, status__in=STATUSES[:2])
    ruled_out = set(unwanted.values_list("concept", "term__side", "term__key"))
    pairs: dict[int, list[PairRecord]] = defaultdict(list)
    sets = list(project.sets.active().select_related("concept").order_by("pk"))
    for done, candidate_set in enumerate(sets):
        progress("Inferring members", done / len(sets))
        inferred = verdict_standing(project, candidate_set).inferred()
        if inferred and candidate_set.concept:
            concept_id = surviving(candidate_set.concept).pk
            pairs[concept_id] += [
                PairRecord(item.source.text, item.target.text, Origin.INFERRED.value, item.frequency)
                for item in candidate_set.members.filter(pk__in=inferred).with_terms().order_by("pk")
                if ruled_out.isdisjoint((concept_id, term.side, term.key) for term in (item.source, item.target))
            ]
    return pairs


def _current(project: Project, inferred: bool, progress: Progress) -> Iterator[ConceptRecord]:
    start = 0.5 if inferred else 0
    extra = inferred_pairs(project, part_of(progress, 0, start)) if inferred else {}
    total = project.concepts.listed().count()
    for done, (concept, record) in enumerate(concepts_with_records(project)):
        if done % PROGRESS_EVERY == 0:
            part_of(progress, start, 1)("Writing concepts", min(1, done / max(total, 1)))
        yield with_inferred(project, record, extra.get(concept.pk, ()))


def _check_choices(given: Collection[str], choices: Collection[str], name: str) -> None:
    for value in given:
        if value not in choices:
            raise InputError(f"There is no {name} “{value[:40]}”. Choose from {', '.join(choices)}.")


def export_lexicon(
    project: Project,
    stream: BinaryIO,
    *,
    format: str = "csv",
    inferred: bool = False,
    reverse: bool = False,
    origins: Collection[str] | None = None,
    statuses: Collection[str] | None = None,
    snapshot: Snapshot | str | None = None,
    progress: Progress = silent,
) -> list[str]:
    """Returns, in plain words, what the format could not carry.

    No `origins` or `statuses` means all. The origin `inferred` implies `inferred`. `snapshot` may be given by name.
    """
    origins, statuses = set(origins or ()), set(statuses or ())
    _check_choices(origins, ORIGINS, "origin")
    _check_choices(statuses, STATUSES, "status")
    if inferred and origins:
        origins.add(Origin.INFERRED)
    inferred = inferred or Origin.INFERRED in origins
    records: Iterable[ConceptRecord]
    if not snapshot:
        records, title = _current(project, inferred, progress), project.name
    elif inferred:
        raise InputError("A snapshot holds no inferred members. Export it without them, or export the lexicon itself.")
    else:
        snapshot = find_snapshot(project, snapshot) if isinstance(snapshot, str) else snapshot
        records, title = snapshot_records(snapshot), snapshot.title
    if origins or statuses:
        records = (filtered(record, origins, statuses) for record in records)
    records = filter(has_terms, records)
    source, target = project.source, project.target
    if reverse:
        records, source, target = map(reverse_concept, records), target, source
    return write_lexicon(format, records, stream, source=source, target=target, title=title)
