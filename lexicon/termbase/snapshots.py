"""Naming the lexicon as it stands, reading it back, and comparing."""

import gzip
import io
import json
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.db import IntegrityError, transaction

from lexicon.database.batches import batches
from lexicon.database.moments import one_moment
from lexicon.formats.glossaries.json_lexicon import concept_from, plain
from lexicon.formats.records import PairView
from lexicon.jobs.queue import enqueue
from lexicon.models import Concept, Job, Project, Snapshot, User
from lexicon.models.concepts import MAX_SNAPSHOT_NAME_LENGTH
from lexicon.termbase.differences import NOTHING, Difference, differences
from lexicon.termbase.records import CONCEPTS_AT_ONCE, concepts_with_records, records_of
from mlcore.errors import InputError
from mlcore.progress import Progress, silent


class ChangedConcept(NamedTuple):
    change: str
    """added, removed or changed"""
    record: PairView
    differences: list[Difference]


def _stamp(identifier: str, changed_at: datetime) -> bytes:
    """It opens a concept's line. Where two stamps are equal, the records need not be read to be compared."""
    return json.dumps([identifier, changed_at.isoformat()]).encode()


def _line(concept: Concept, record: PairView) -> bytes:
    content = json.dumps(plain(record), ensure_ascii=False).encode()
    return b"%s\t%s\n" % (_stamp(concept.identifier, concept.changed_at), content)


def _record(line: bytes) -> PairView:
    return concept_from(json.loads(line))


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
    name, content, size = _free_name(project, name), io.BytesIO(), 0
    with one_moment(), gzip.GzipFile(fileobj=content, mode="wb", compresslevel=6) as packed:
        for concept, record in concepts_with_records(project, progress):
            packed.write(_line(concept, record))
            size += 1
    try:
        with transaction.atomic():
            return project.snapshots.create(
                name=name, title=project.name, size=size, content=content.getvalue(), created_by=user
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


def snapshot_records(snapshot: Snapshot, progress: Progress = silent) -> Iterator[PairView]:
    for number, (_, content) in enumerate(_lines(snapshot)):
        if number % CONCEPTS_AT_ONCE == 0:
            progress("Reading concepts", number / snapshot.size)
        yield _record(content)


def _changed_since(project: Project, known: set[bytes], later: Snapshot | None) -> Iterator[PairView]:
    """The concepts whose stamps are not known. The stamps that are met are taken out of `known`."""

    def is_new(stamp: bytes) -> bool:
        new = stamp not in known
        known.discard(stamp)
        return new

    if later:
        yield from (_record(content) for stamp, content in _lines(later) if is_new(stamp))
        return
    rows = project.concepts.listed().order_by("pk").values_list("pk", "identifier", "changed_at")
    for batch in batches([pk for pk, identifier, changed_at in rows if is_new(_stamp(identifier, changed_at))]):
        yield from records_of(list(Concept.objects.filter(pk__in=batch).order_by("pk")))


def compare(project: Project, snapshot: Snapshot, later: Snapshot | None = None) -> list[ChangedConcept]:
    """What differs in the lexicon, or in a later snapshot."""
    unmet = {stamp for stamp, _ in _lines(snapshot)}
    with one_moment():
        records = list(_changed_since(project, unmet, later))
    earlier = {record.id: record for record in (_record(line) for stamp, line in _lines(snapshot) if stamp in unmet)}
    changed = []
    for record in records:
        before = earlier.pop(record.id, None)
        if found := differences(before or NOTHING, record):
            changed.append(ChangedConcept("changed" if before else "added", record, found))
    return changed + [ChangedConcept("removed", record, differences(record, NOTHING)) for record in earlier.values()]
