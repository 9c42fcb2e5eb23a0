"""Naming the lexicon as it stands, reading it back, and comparing."""

import gzip
import io
import json
from collections.abc import Iterator
from typing import NamedTuple

from django.db import IntegrityError, transaction

from lexicon.exporting import concept_records
from lexicon.formats.concepts import TEXT_FIELDS
from lexicon.formats.records import ConceptRecord, PairRecord, TermRecord
from lexicon.models import Project, Snapshot, User
from lexicon.models.concepts import MAX_SNAPSHOT_NAME_LENGTH
from lexicon.termbase.differences import NOTHING, Difference, differences
from mlcore.errors import InputError


class ChangedConcept(NamedTuple):
    change: str
    """added, removed or changed"""
    record: ConceptRecord
    differences: list[Difference]


def _line(record: ConceptRecord) -> bytes:
    return json.dumps(record, default=vars, ensure_ascii=False).encode() + b"\n"


def _record(line: bytes) -> ConceptRecord:
    entry = json.loads(line)
    sources, targets = (
        tuple(TermRecord(term["text"], term["status"], tuple(term["inflections"])) for term in entry[side])
        for side in ("source_terms", "target_terms")
    )
    pairs = tuple(PairRecord(**pair | {"labels": tuple(pair["labels"])}) for pair in entry["pairs"])
    return ConceptRecord(entry["id"], sources, targets, pairs, **{name: entry[name] for name in TEXT_FIELDS})


def take_snapshot(project: Project, name: str, user: User | None = None) -> Snapshot:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_SNAPSHOT_NAME_LENGTH or not name.isprintable():
        raise InputError(f"Give the snapshot a name of 1 to {MAX_SNAPSHOT_NAME_LENGTH} printable characters.")
    taken = InputError(f"There is already a snapshot “{name}”, and it cannot be replaced. Choose another name.")
    if project.snapshots.filter(name=name).exists():
        raise taken
    content, size = io.BytesIO(), 0
    with gzip.GzipFile(fileobj=content, mode="wb", compresslevel=6) as packed:
        for record in concept_records(project):
            packed.write(_line(record))
            size += 1
    try:
        with transaction.atomic():
            return project.snapshots.create(
                name=name, title=project.name, size=size, content=content.getvalue(), created_by=user
            )
    except IntegrityError:
        raise taken from None


def find_snapshot(project: Project, name: str) -> Snapshot:
    snapshot = project.snapshots.filter(name=" ".join(name.split())).first()
    if not snapshot:
        known = ", ".join(project.snapshots.order_by("-pk").values_list("name", flat=True)[:20]) or "none yet"
        raise InputError(f"There is no snapshot “{name[:MAX_SNAPSHOT_NAME_LENGTH]}” (snapshots: {known}).")
    return snapshot


def snapshot_records(snapshot: Snapshot) -> Iterator[ConceptRecord]:
    with gzip.GzipFile(fileobj=io.BytesIO(snapshot.content)) as lines:
        yield from map(_record, lines)


def compare(project: Project, snapshot: Snapshot, later: Snapshot | None = None) -> list[ChangedConcept]:
    """What differs in the lexicon, or in a later snapshot."""
    records = snapshot_records(later) if later else concept_records(project)
    earlier = {record.id: record for record in snapshot_records(snapshot)}
    changed = []
    for record in records:
        before = earlier.pop(record.id, None)
        if found := differences(before or NOTHING, record):
            changed.append(ChangedConcept("changed" if before else "added", record, found))
    return changed + [ChangedConcept("removed", record, differences(record, NOTHING)) for record in earlier.values()]
