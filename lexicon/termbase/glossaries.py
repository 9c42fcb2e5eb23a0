"""Importing a glossary as concepts. A fault in the file stores nothing."""

from collections import Counter
from collections.abc import Collection, Sequence
from pathlib import Path

from django.db import transaction
from django.utils import timezone
from filelock import FileLock, Timeout

from lexicon.database.batches import batches
from lexicon.formats.records import Report
from lexicon.jobs.queue import enqueue
from lexicon.models import Concept, ConceptChange, Project, Resource
from lexicon.termbase.differences import NOTHING
from lexicon.termbase.entries import SIDES, Entry, load_entries, stored_terms
from lexicon.termbase.glossary_entries import read_entries, states_statuses, texts_of
from lexicon.termbase.glossary_matching import Match, match_entries
from lexicon.termbase.glossary_merging import take_entry
from lexicon.termbase.history import Action, note_change, save_changes
from mlcore.corpus.segments import write_segments
from mlcore.progress import Progress, part_of
from mlcore.records import Segment

PUBLISHER = "glossary:"
OVERRULED = "overruled"
REVISED_AT_ONCE = 100


class _Importer:
    def __init__(self, resource: Resource, has_statuses: Collection[str]) -> None:
        self.resource, self.project, self.has_statuses = resource, resource.project, has_statuses
        self.name = str(resource)[:300]

    def apply(self, matches: Sequence[Match], entries: Sequence[Entry]) -> tuple[dict[Entry, ConceptChange], int]:
        """Put the file's content into the entries. Returns the changes, and in how many a reviewer's edit held."""
        terms = {}
        for side in SIDES:
            found = (getattr(record, f"{side}_terms") for match in matches for record in match.records)
            terms[side] = stored_terms(self.project, side, (text for each in found for text in texts_of(each)))
        changes, overruled, publisher = {}, 0, f"{PUBLISHER}{self.resource.pk}"
        for match, entry in zip(matches, entries, strict=True):
            before, pair_count = entry.record() if entry.stored else NOTHING, len(entry.pairs)
            taken = [take_entry(entry, record, terms, publisher, self.has_statuses) for record in match.records]
            overruled += not all(taken)
            change = note_change(entry, before, self.resource.created_by, Action.IMPORT, file=self.name)
            if change.differences or len(entry.pairs) > pair_count:
                changes[entry] = change
        return changes, overruled

    def add_unlisted(self, matches: Sequence[Match]) -> None:
        concepts = (Concept(project=self.project, identifier=match.identifier, arriving=True) for match in matches)
        changes, _ = self.apply(matches, [Entry(self.project, concept) for concept in concepts])
        with transaction.atomic():
            save_changes(changes)

    def revise(self, matches: Sequence[Match], *, lock: bool) -> tuple[dict[Entry, ConceptChange], int]:
        ids = [match.concept_id or 0 for match in matches]
        entries = load_entries(self.project, ids, lock=lock)
        return self.apply(matches, [entries[pk] for pk in ids])


def _clear_unfinished(project: Project) -> None:
    for batch in batches(list(project.concepts.filter(arriving=True).values_list("pk", flat=True))):
        Concept.objects.filter(pk__in=batch).delete()


def _store(importer: _Importer, matches: Sequence[Match], progress: Progress) -> Counter[str]:
    """New concepts are written unlisted in short transactions, so that people can go on judging meanwhile."""
    counts: Counter[str] = Counter()
    differing: list[Match] = []
    done = 0
    for batch in batches(matches):
        progress("Storing concepts", done / len(matches))
        done += len(batch)
        new, known = [m for m in batch if not m.concept_id], [m for m in batch if m.concept_id]
        importer.add_unlisted(new)
        changes, overruled = importer.revise(known, lock=False)
        changed = {entry.concept.pk for entry in changes}
        differing += [match for match in known if match.concept_id in changed]
        counts.update({"new": len(new), "updated": len(changed), "unchanged": len(known) - len(changed)})
        counts[OVERRULED] += overruled
    # The file is sound, and this is the last chance to cancel. A job that is killed from here on is run again.
    progress("Updating concepts", 1)
    for batch in batches(differing, REVISED_AT_ONCE):
        with transaction.atomic():
            save_changes(importer.revise(batch, lock=True)[0])
    importer.project.concepts.filter(arriving=True).update(arriving=False, listed=True, changed_at=timezone.now())
    return counts


def _wait_for_turn(project: Project, progress: Progress) -> FileLock:
    """One import at a time, so that any unlisted concept that it finds was left by one that was killed."""
    lock = FileLock(project.folder / "glossary.lock")
    while True:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress("Waiting for another glossary", 0)
        else:
            return lock


def import_glossary(resource: Resource, table: Path, report: Report, progress: Progress) -> None:
    project = resource.project
    records = read_entries(resource, report, part_of(progress, 0, 0.2))
    name = str(resource)
    write_segments((Segment(p.source, p.target, name, r.id) for r in records for p in r.pairs), table)
    if resource.state == Resource.State.READY:
        return  # only its table is being made again
    lock = _wait_for_turn(project, part_of(progress, 0.2, 0.2))
    try:
        _clear_unfinished(project)
        matches = match_entries(project, records, report, part_of(progress, 0.2, 0.3))
        importer = _Importer(resource, [side for side in SIDES if states_statuses(records, side)])
        counts = _store(importer, matches, part_of(progress, 0.3, 1))
    except BaseException:
        _clear_unfinished(project)
        raise
    finally:
        lock.release()
    summary = [
        f"Concepts: {counts['new']:,} new, {counts['updated']:,} updated, {counts['unchanged']:,} unchanged. "
        "They stay in the term base if this file is removed."
    ]
    if counts[OVERRULED]:
        summary.append(f"Concepts in which a reviewer's edit was kept against the file: {counts[OVERRULED]:,}.")
    if awaiting := sum(not (record.source_terms and record.target_terms) for record in records):
        summary.append(f"Entries that lack one of the project's languages, and await a translation: {awaiting:,}.")
    if others := sorted({language.code for record in records for language in record.other_languages}):
        summary.append(f"Other languages, kept on the concepts and exported in TBX and JSON: {', '.join(others[:50])}.")
    report.notes[:0] = summary
    if project.current_build_id:
        enqueue(project.pair(), "propose-synonyms", user=resource.created_by)
