"""Exporting the term base or a snapshot of it, with the inferred members when they are asked for."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, BinaryIO

from django.db.models import QuerySet

from curation.models import CandidateSet
from curation.synonyms.inference import verdict_standing
from lexicon.database.moments import one_moment
from lexicon.formats.language_codes import language_name
from lexicon.formats.records import ORIGINS, STATUSES, ConceptRecord, PairRecord
from lexicon.formats.writers.catalogue import FORMATS, write_lexicon
from lexicon.formats.writers.language_table import LEFT_OUT, language_table
from lexicon.formats.writers.outline import Outline
from lexicon.formats.writers.spreadsheet import write_xlsx
from lexicon.models import Concept, ConceptTerm, Origin, Project, Role, Snapshot, User
from lexicon.termbase.filters import filtered, only_in, with_inferred, with_pairs_among, with_pairs_between
from lexicon.termbase.joins import Doubt, join_concepts
from lexicon.termbase.merge import surviving
from lexicon.termbase.records import concepts_with_records, languages_of
from lexicon.termbase.search import all_languages, check_choice, find_language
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
    ruled_out = set(unwanted.values_list("concept", "term__language", "term__key"))
    pairs: dict[int, list[PairRecord]] = defaultdict(list)
    sets = list(project.sets.active().select_related("concept").order_by("pk"))
    for done, candidate_set in enumerate(sets):
        progress("Inferring members", done / len(sets))
        inferred = verdict_standing(project, candidate_set).inferred()
        if inferred and candidate_set.concept:
            concept_id = surviving(candidate_set.concept).pk
            pairs[concept_id] += [
                PairRecord(
                    item.source.text,
                    item.target.text,
                    Origin.INFERRED.value,
                    item.frequency,
                    (),
                    (item.source.language, item.target.language),
                )
                for item in candidate_set.members.filter(pk__in=inferred).with_terms().order_by("pk")
                if ruled_out.isdisjoint((concept_id, term.language, term.key) for term in (item.source, item.target))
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
    found = Project.objects.visible_to(user).order_by("name")
    return found if user.is_superuser else found.filter(memberships__user=user, memberships__role__in=roles)


def other_projects(slugs: Sequence[str], user: User | None) -> list[Project]:
    """Those whose term bases the user may read, in the order given."""
    found = readable_projects(user).in_bulk(slugs, field_name="slug") if user and slugs else {}
    for slug in slugs:
        if slug not in found:
            raise InputError(f"You cannot read the term base of a project “{slug[:50]}”.")
    return [found[slug] for slug in slugs]


def _write_joined(
    format: str, term_bases: Mapping[Project, Iterable[ConceptRecord]], stream: BinaryIO, plain: bool
) -> list[str]:
    records, doubts = join_concepts(term_bases)
    first, title = next(iter(term_bases)), ", ".join(project.name for project in term_bases)
    outline = Outline(languages_of(first), title, plain)
    if format == "xlsx":
        sheets = {"Term base": language_table(records, outline), "Doubtful joins": [Doubt._fields, *doubts]}
        write_xlsx(sheets, stream)
        notes = [LEFT_OUT]
    else:
        notes = write_lexicon(format, records, stream, outline)
    if doubts:
        notes.append(f"Doubtful joins: {len(doubts):,}. The XLSX export lists them all on its second sheet.")
    return notes + [f"{d.project}, {d.concept} (“{d.term}”): {d.reason}" for d in doubts[:DOUBTS_NAMED]]


def chosen_languages(project: Project, format: str, source: str, target: str, own: Sequence[str]) -> list[str]:
    """The two that were named, or else all of `own` where the format can hold them."""
    known = list(dict.fromkeys([*own, *all_languages(project)])) if source or target else own
    first = find_language(project, source, known) if source else own[0]
    usual = own[1:] if first == own[0] else own[:1]
    others = [find_language(project, target, known)] if target else usual
    if first in others:
        raise InputError(f"The source and the target are both {language_name(first)}. Choose two languages.")
    if len(others) > 1 and not FORMATS[format].multilingual:
        raise InputError(
            f"{FORMATS[format].label} holds two languages. Name one of these as the target: {', '.join(others)}."
        )
    return [first, *others]


def export_lexicon(
    project: Project,
    stream: BinaryIO,
    *,
    format: str = "csv",
    source: str = "",
    target: str = "",
    inferred: bool = False,
    proposed: bool = False,
    plain: bool = False,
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
    check_choice(format or " ", FORMATS, "export format")
    for given, choices, name in ((origins, ORIGINS, "origin"), (statuses, STATUSES, "status")):
        for value in given:
            check_choice(value or " ", choices, name)
    if inferred and origins:
        origins.add(Origin.INFERRED)
    inferred, projects = inferred or Origin.INFERRED in origins, list(dict.fromkeys([project, *together_with]))
    if snapshot and (inferred or proposed):
        raise InputError(
            "A snapshot holds no inferred members or proposals. Export it without them, or export the term base itself."
        )
    if together_with and (snapshot or reverse or source or target or format not in JOINED_FORMATS):
        raise InputError(f"Several projects export whole, as they are now, unreversed, as {', '.join(JOINED_FORMATS)}.")
    taken = find_snapshot(project, snapshot) if snapshot and isinstance(snapshot, str) else snapshot or None
    own = taken.languages if taken else languages_of(project)
    codes = chosen_languages(project, format, source, target, own)
    if reverse and len(codes) > 2:
        raise InputError(f"Only two languages can be reversed. Name one of these as the target: {', '.join(own[1:])}.")
    stages = [part_of(progress, at / len(projects), (at + 1) / len(projects)) for at in range(len(projects))]
    start = 0.5 if inferred else 0
    # Before the moment, since ranking a set may store its scores.
    extra = [inferred_pairs(each, part_of(progress, 0, start)) if inferred else {} for each in projects]

    def chosen(records: Iterable[ConceptRecord], languages: Sequence[str]) -> Iterator[ConceptRecord]:
        for record in records:
            if own[0] not in languages and not together_with:
                record = with_pairs_between(record, *languages)
            if source or target:
                record = only_in(record, languages)
            record = with_pairs_among(record, languages)
            if origins or statuses:
                record = filtered(record, origins, statuses, languages)
            if any(language.terms for language in record.languages):
                yield record

    def current(at: int) -> Iterator[ConceptRecord]:
        for concept, record in concepts_with_records(projects[at], part_of(stages[at], start, 1), proposed=proposed):
            yield with_inferred(record, extra[at].get(concept.pk, ()))

    with one_moment():
        if together_with:
            term_bases = {each: chosen(current(at), languages_of(each)) for at, each in enumerate(projects)}
            return _write_joined(format, term_bases, stream, plain)
        records = chosen(snapshot_records(taken, progress) if taken else current(0), codes)
        outline = Outline(codes[::-1] if reverse else codes, taken.title if taken else project.name, plain)
        return write_lexicon(format, records, stream, outline)
