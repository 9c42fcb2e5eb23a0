"""Exporting the lexicon or a snapshot of it, with the inferred members when they are asked for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, BinaryIO

from django.db.models import QuerySet

from curation.models import CandidateSet
from curation.synonyms.inference import verdict_standing
from lexicon.database.moments import one_moment
from lexicon.formats.glossaries.concepts import from_view, has_terms, reverse_concept
from lexicon.formats.records import ORIGINS, STATUSES, PairRecord, PairView
from lexicon.formats.writers.catalogue import write_lexicon
from lexicon.formats.writers.language_table import LEFT_OUT, language_table
from lexicon.formats.writers.outline import Outline
from lexicon.formats.writers.spreadsheet import write_xlsx
from lexicon.models import Concept, ConceptTerm, Origin, Project, Role, Snapshot, User
from lexicon.termbase.joining import Doubt, join_concepts
from lexicon.termbase.published import surviving
from lexicon.termbase.records import concepts_with_records, filtered, with_inferred
from lexicon.termbase.snapshots import find_snapshot, snapshot_records
from mlcore.errors import InputError
from mlcore.progress import Progress, part_of, silent

QUICK_UP_TO = 2000
QUICK_UP_TO_SETS = 100
JOINED_FORMATS = ("tbx2", "tbx3", "xlsx")
DOUBTS_NAMED = 20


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


def is_large(projects: Collection[Project], options: Mapping[str, Any] = MappingProxyType({})) -> bool:
    """Whether reading them with these options of `export_lexicon` takes more than about a second."""
    infers = options.get("inferred") or Origin.INFERRED in (options.get("origins") or ())
    if infers and CandidateSet.objects.filter(project__in=projects).active().count() > QUICK_UP_TO_SETS:
        return True
    if name := options.get("snapshot"):
        return Snapshot.objects.filter(project__in=projects, name=name, size__gt=QUICK_UP_TO).exists()
    return Concept.objects.filter(project__in=projects).listed()[QUICK_UP_TO:].exists()


def readable_projects(user: User) -> QuerySet[Project]:
    roles = [role for role in Role if role.includes(Role.READER)]
    found = Project.objects.order_by("name")
    return found if user.is_superuser else found.filter(memberships__user=user, memberships__role__in=roles)


def other_projects(slugs: Sequence[str], user: User | None) -> list[Project]:
    """Those whose term bases the user may read, in the order given."""
    found = readable_projects(user).in_bulk(slugs, field_name="slug") if user and slugs else {}
    for slug in slugs:
        if slug not in found:
            raise InputError(f"You cannot read the term base of a project “{slug[:50]}”.")
    return [found[slug] for slug in slugs]


def _current(project: Project, inferred: Mapping[int, Sequence[PairRecord]], progress: Progress) -> Iterator[PairView]:
    for concept, record in concepts_with_records(project, progress):
        yield with_inferred(project, record, inferred.get(concept.pk, ()))


def _write_joined(format: str, term_bases: Mapping[Project, Iterable[PairView]], stream: BinaryIO) -> list[str]:
    records, doubts = join_concepts(term_bases)
    first, title = next(iter(term_bases)), ", ".join(project.name for project in term_bases)
    outline = Outline([first.source, first.target], title)
    whole = [from_view(each, *outline.pair) for each in records]
    if format == "xlsx":
        write_xlsx({"Term base": language_table(whole, outline), "Doubtful joins": [Doubt._fields, *doubts]}, stream)
        notes = [LEFT_OUT]
    else:
        notes = write_lexicon(format, whole, stream, outline)
    if doubts:
        notes.append(f"Doubtful joins: {len(doubts):,}. The XLSX export lists them all on its second sheet.")
    return notes + [f"{d.project}, {d.concept} (“{d.term}”): {d.reason}" for d in doubts[:DOUBTS_NAMED]]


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
    together_with: Sequence[Project] = (),
) -> list[str]:
    """Returns, in plain words, what the format could not carry and which joins with other projects were doubtful.

    No `origins` or `statuses` means all. The origin `inferred` implies `inferred`. `snapshot` may be given by name.
    """
    origins, statuses = set(origins or ()), set(statuses or ())
    _check_choices(origins, ORIGINS, "origin")
    _check_choices(statuses, STATUSES, "status")
    if inferred and origins:
        origins.add(Origin.INFERRED)
    inferred, projects = inferred or Origin.INFERRED in origins, list(dict.fromkeys([project, *together_with]))
    if snapshot and inferred:
        raise InputError(
            "A snapshot holds no inferred members. Export it without them, or export the term base itself."
        )
    if together_with and (snapshot or reverse or format not in JOINED_FORMATS):
        raise InputError(f"Several projects export as they are now, unreversed, as {', '.join(JOINED_FORMATS)}.")
    stages = [part_of(progress, at / len(projects), (at + 1) / len(projects)) for at in range(len(projects))]
    start = 0.5 if inferred else 0
    # Before the moment, since ranking a set may store its scores.
    extra = [inferred_pairs(each, part_of(progress, 0, start)) if inferred else {} for each in projects]

    def chosen(records: Iterable[PairView]) -> Iterator[PairView]:
        return filter(has_terms, (filtered(r, origins, statuses) if origins or statuses else r for r in records))

    with one_moment():
        term_bases = {
            each: chosen(_current(each, pairs, part_of(stage, start, 1)))
            for each, pairs, stage in zip(projects, extra, stages, strict=True)
        }
        if together_with:
            return _write_joined(format, term_bases, stream)
        records, source, target, title = term_bases[project], project.source, project.target, project.name
        if snapshot:
            snapshot = find_snapshot(project, snapshot) if isinstance(snapshot, str) else snapshot
            records, title = chosen(snapshot_records(snapshot, progress)), snapshot.title
        if reverse:
            records, source, target = map(reverse_concept, records), target, source
        whole = (from_view(each, source, target) for each in records)
        return write_lexicon(format, whole, stream, Outline([source, target], title))
