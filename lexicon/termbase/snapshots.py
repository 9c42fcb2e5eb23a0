"""Naming the term base as it stands, reading it back, and comparing."""

import gzip
import io
import json
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db import IntegrityError, transaction

from lexicon.database.moments import one_moment
from lexicon.formats.glossaries.concepts import by_preference, from_view, pair_view
from lexicon.formats.glossaries.json_lexicon import concept_from, plain
from lexicon.formats.records import ConceptRecord, TermRecord
from lexicon.jobs.queue import enqueue
from lexicon.models import Concept, Job, Project, Snapshot, User
from lexicon.models.concepts import MAX_SNAPSHOT_NAME_LENGTH
from lexicon.termbase.differences import NOTHING, Difference, differences
from lexicon.termbase.filters import with_implied_pairs
from lexicon.termbase.records import CONCEPTS_AT_ONCE, concepts_with_records, languages_of
from mlcore.errors import InputError
from mlcore.progress import Progress, silent


class ChangedConcept(NamedTuple):
    change: str
    """added, removed or changed"""
    record: ConceptRecord
    differences: list[Difference]
    before: ConceptRecord


class TermChange(NamedTuple):
    """What a translator into one language has to do differently."""

    change: str
    """new, replaced or withdrawn"""
    record: ConceptRecord
    """As it is now or, if the whole concept was withdrawn, as it was."""
    source: str
    term: str
    """The term to use from now on. Empty if one was withdrawn."""
    old: str
    """The term that was replaced or withdrawn."""
    may_stay: bool = False
    """Whether the replaced term is still admitted."""


def _stamp(identifier: str, changed_at: datetime) -> bytes:
    """It opens a concept's line. Where two stamps are equal, the records need not be read to be compared."""
    return json.dumps([identifier, changed_at.isoformat()]).encode()


def _line(concept: Concept, record: ConceptRecord, languages: list[str]) -> bytes:
    content = json.dumps(plain(pair_view(record, *languages[:2])), ensure_ascii=False).encode()
    return b"%s\t%s\n" % (_stamp(concept.identifier, concept.changed_at), content)


def _record(snapshot: Snapshot, line: bytes) -> ConceptRecord:
    """A line leaves out the pairs that the terms of a further language imply."""
    source, first = snapshot.languages[:2]
    return with_implied_pairs(from_view(concept_from(json.loads(line)), source, first), source, besides=[first])


def _taken(name: str) -> InputError:
    return InputError(f"There is already a snapshot “{name}”, and it cannot be replaced. Choose another name.")


def _free_name(project: Project, name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_SNAPSHOT_NAME_LENGTH or not name.isprintable():
        raise InputError(f"Give the snapshot a name of 1 to {MAX_SNAPSHOT_NAME_LENGTH} printable characters.")
    if project.snapshots.filter(name=name).exists():
        raise _taken(name)
    return name


def take_snapshot(project: Project, name: str, user: User | None = None, progress: Progress = silent) -> Snapshot:
    name, content, size, languages = _free_name(project, name), io.BytesIO(), 0, languages_of(project)
    with one_moment(), gzip.GzipFile(fileobj=content, mode="wb", compresslevel=6) as packed:
        for concept, record in concepts_with_records(project, progress):
            packed.write(_line(concept, record, languages))
            size += 1
    try:
        with transaction.atomic():
            return project.snapshots.create(
                name=name,
                title=project.name,
                languages=languages,
                size=size,
                content=content.getvalue(),
                created_by=user,
            )
    except IntegrityError:
        raise _taken(name) from None


def start_snapshot(project: Project, name: str, user: User) -> Job:
    name = _free_name(project, name)
    return enqueue(project, "snapshot", {"name": name}, subject=name, user=user)


def run_snapshot(job: Job, progress: Progress) -> dict[str, int]:
    name = job.arguments["name"]
    own = job.project.snapshots.filter(name=name, created_by=job.created_by, created_at__gte=job.created_at).first()
    return {"concepts": (own or take_snapshot(job.project, name, job.created_by, progress)).size}


def find_snapshot(project: Project, name: str) -> Snapshot:
    snapshot = project.snapshots.filter(name=" ".join(name.split())).first()
    if not snapshot:
        known = ", ".join(project.snapshots.order_by("-pk").values_list("name", flat=True)[:20]) or "none yet"
        raise InputError(f"There is no snapshot “{name[:MAX_SNAPSHOT_NAME_LENGTH]}” (snapshots: {known}).")
    return snapshot


def _lines(snapshot: Snapshot) -> Iterator[list[bytes]]:
    """Each concept's stamp and content."""
    with gzip.GzipFile(fileobj=io.BytesIO(snapshot.content)) as lines:
        yield from (line.split(b"\t") for line in lines)


def snapshot_records(snapshot: Snapshot, progress: Progress = silent) -> Iterator[ConceptRecord]:
    for number, (_, content) in enumerate(_lines(snapshot)):
        if number % CONCEPTS_AT_ONCE == 0:
            progress("Reading concepts", number / snapshot.size)
        yield _record(snapshot, content)


def _changed_since(project: Project, known: set[bytes], later: Snapshot | None) -> Iterator[ConceptRecord]:
    """The concepts whose stamps are not known. The stamps that are met are taken out of `known`."""

    def is_new(stamp: bytes) -> bool:
        new = stamp not in known
        known.discard(stamp)
        return new

    if later:
        yield from (_record(later, content) for stamp, content in _lines(later) if is_new(stamp))
        return
    rows = project.concepts.in_force().order_by("pk").values_list("pk", "identifier", "changed_at")
    changed = [pk for pk, identifier, changed_at in rows if is_new(_stamp(identifier, changed_at))]
    yield from (record for _, record in concepts_with_records(project, only=changed))


def compare(project: Project, snapshot: Snapshot | None, later: Snapshot | None = None) -> list[ChangedConcept]:
    """What differs in the term base, or in a later snapshot. With no earlier snapshot, everything is added."""
    unmet, earlier = {stamp for stamp, _ in _lines(snapshot)} if snapshot else set(), {}
    with one_moment():
        records = list(_changed_since(project, unmet, later))
    if snapshot:
        earlier = {r.id: r for r in (_record(snapshot, line) for stamp, line in _lines(snapshot) if stamp in unmet)}
    states = [(earlier.pop(record.id, NOTHING), record) for record in records] + [
        (r, NOTHING) for r in earlier.values()
    ]
    return [
        ChangedConcept(
            "added" if before is NOTHING else "removed" if after is NOTHING else "changed",
            before if after is NOTHING else after,
            found,
            before,
        )
        for before, after in states
        if (found := differences(before, after, project.source, with_pairs=True))
    ]


def _usable(record: ConceptRecord, source: str, language: str) -> dict[str, TermRecord]:
    """The preferred one first. A term that is not to be translated stands for itself in every language."""
    as_it_is = [term for term in by_preference(record.terms(source)) if term.do_not_translate][:1]
    return {term.text: term for term in by_preference(record.terms(language)) or as_it_is}


def changes_for(
    project: Project, language: str, earlier: Snapshot | None, later: Snapshot | None = None
) -> list[TermChange]:
    """Only the terms to use count: no definition, example or frequency, and no term that moved to another concept."""
    source, found = project.source, []
    states = [(c.before, NOTHING if c.change == "removed" else c.record) for c in compare(project, earlier, later)]

    def uses(record: ConceptRecord, text: str) -> set[tuple[str, str]]:
        return {(term.text, text) for term in record.terms(source)} or {("", text)}

    had, has = (
        {use for state in states for text in _usable(state[at], source, language) for use in uses(state[at], text)}
        for at in (0, 1)
    )
    for before, after in states:
        old, new = _usable(before, source, language), _usable(after, source, language)
        record = before if after is NOTHING else after
        name = next((term.text for term in by_preference(record.terms(source)) or record.terms(source)), "")
        gone = [text for text in old if text not in new and has.isdisjoint(uses(before, text))]
        come = [text for text in new if text not in old and had.isdisjoint(uses(after, text))]
        was, now = next(iter(old), ""), next(iter(new), "")
        if was and now and was != now and (was in new or was in gone):
            found.append(TermChange("replaced", record, name, now, was, may_stay=was in new))
            gone, come = [text for text in gone if text != was], [text for text in come if text != now]
        found += [TermChange("new", record, name, text, "") for text in come]
        found += [TermChange("withdrawn", record, name, "", text) for text in gone]
    return found
