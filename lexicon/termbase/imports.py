"""Importing a glossary: listing what it would change, and storing that as one change set."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from django.db import transaction
from django.db.models import ProtectedError
from filelock import FileLock, Timeout

from lexicon.database.batches import batches
from lexicon.database.moments import one_moment
from lexicon.formats.language_codes import language_names
from lexicon.formats.records import ConceptRecord, Report
from lexicon.jobs.queue import enqueue
from lexicon.models import ChangeSet, Concept, Project, Resource
from lexicon.termbase.changes import Action, commit, keep_a_preferred, what_differs
from lexicon.termbase.differences import Difference
from lexicon.termbase.drafts import Draft
from lexicon.termbase.entries import Entry
from lexicon.termbase.glossary_entries import read_entries
from lexicon.termbase.glossary_intake import Intake, change_key
from lexicon.termbase.glossary_matches import Matcher
from lexicon.termbase.records import languages_of
from lexicon.termbase.rows import ADMITTED, GLOSSARY
from lexicon.termbase.undo import take_back
from mlcore.progress import Progress, part_of, silent

ENTRIES_AT_ONCE = 200
LOCK = "glossary.lock"
REPEATED = "This file has been imported before and has not changed since, so nothing in the term base changes."


class ConceptPreview(NamedTuple):
    identifier: str
    concept_id: int | None
    """None for a new concept."""
    terms: list[tuple[str, str]]
    """The leading term of each language, after its code."""
    differences: list[Difference]
    held: list[tuple[Difference, str]]
    """What the file says against people's work, and why that is not taken."""


class Preview(NamedTuple):
    concepts: list[ConceptPreview]
    """Only those that differ from the file, the known ones first."""
    unchanged: int
    notes: list[str]


class _Import:
    def __init__(
        self, resource: Resource, records: Sequence[ConceptRecord], report: Report, toggled: Collection[str]
    ) -> None:
        self.project, self.records, self.report = resource.project, records, report
        # Readers give `admitted` where a file is silent, so a language with nothing else is taken to be silent.
        stated = {e.code for r in records for e in r.languages if any(term.status != ADMITTED for term in e.terms)}
        self.intake = Intake(f"{GLOSSARY}{resource.pk}", stated, toggled, resource.created_by_id)
        self.matcher, self.met = Matcher(records, report), set[str]()
        digest = hashlib.sha256()
        for record in records:
            digest.update(repr(record).encode())
        self.digest = digest.hexdigest()

    def size(self) -> int:
        return len({record.id or record for record in self.records})

    def is_repeated(self) -> bool:
        return self.project.change_sets.filter(digest=self.digest, finished=True, undone_by=None).exists()

    def batches(self, stage: str, progress: Progress) -> Iterator[list[ConceptRecord]]:
        for number, batch in enumerate(batches(self.records, ENTRIES_AT_ONCE)):
            progress(stage, number * ENTRIES_AT_ONCE / len(self.records))
            yield batch

    def apply(self, draft: Draft, records: Sequence[ConceptRecord]) -> None:
        self.matcher.load(draft, records)
        for record in records:
            entry, is_merged = self.matcher.match(record)
            if not entry.terms and change_key(entry.concept.identifier) in self.intake.toggled:
                if not entry.concept.pk and entry in draft.entries:
                    draft.entries.remove(entry)
                continue
            self.met.add(entry.concept.identifier)
            known, before = set(entry.pairs), entry.leading_statuses()
            self.intake.take(entry, record, is_merged=is_merged)
            self.leave_out_twins(draft, entry, known)
            if before:
                keep_a_preferred(entry, before)
            draft.index(entry, entry.terms)

    def leave_out_twins(self, draft: Draft, entry: Entry, known: Collection[object]) -> None:
        """An entry may join the pairs of two concepts. Whether they are one is for a person to say."""
        for pair in [pair for pair in entry.pairs if pair not in known]:
            for other in draft.holders(pair.source):
                is_told_apart = "" != entry.concept.definition != other.concept.definition != ""
                if other is not entry and not is_told_apart and self.matcher.owns(other, pair):
                    entry.pairs.remove(pair)
                    self.report.note(
                        f"The pair “{pair.source} / {pair.target}” stays in the concept {other.concept}. "
                        f"If that means the same as {entry.concept}, merge the two."
                    )
                    break


def preview_glossary(resource: Resource, progress: Progress = silent) -> Preview:
    """What importing it would do. Nothing is stored."""
    report = Report()
    work = _Import(resource, read_entries(resource, report, part_of(progress, 0, 0.3)), report, ())
    if work.is_repeated():
        return Preview([], work.size(), [REPEATED])
    with one_moment():
        draft = Draft(resource.project, lock=False)
        for batch in work.batches("Comparing with the term base", part_of(progress, 0.3, 1)):
            work.apply(draft, batch)
    earlier, concepts, ours = draft.as_stored(), [], languages_of(resource.project)
    for entry in dict.fromkeys([*draft.derive(), *work.intake.held]):
        before, held = earlier.get(entry.concept.pk), list(work.intake.held.get(entry, {}).items())
        if (found := what_differs(entry, before)) or held:
            terms = [row.term for code in dict.fromkeys([*ours, *entry.languages()]) if (row := entry.leading(code))]
            concept_id = entry.concept.pk if before and before.terms else None
            concepts.append(ConceptPreview(entry.concept.identifier, concept_id, list(terms), found, held))
    concepts.sort(key=lambda each: not each.concept_id)
    return Preview(concepts, len(work.met) - len(concepts), report.notes)


@contextmanager
def _alone(project: Project, progress: Progress) -> Iterator[None]:
    """One import at a time, so that any unfinished one that it finds was killed."""
    lock = FileLock(project.folder / LOCK)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=1)
        except Timeout:
            progress("Waiting for another glossary", 0)
    try:
        yield
    finally:
        lock.release()


def _discard_unfinished(project: Project) -> None:
    """Take back what it stored, and forget it. A concept that somebody has built on meanwhile stays."""
    for change_set in project.change_sets.filter(finished=False):
        with transaction.atomic():
            created = list(change_set.changes.filter(patch__created=True).values_list("concept", flat=True))
            take_back(change_set, None).delete()
            change_set.delete()
            for batch in batches(created):
                try:
                    Concept.objects.filter(pk__in=batch, terms=None, changes=None).delete()
                except ProtectedError:  # it stays, with no terms and unlisted
                    continue


def discard_killed_imports() -> None:
    """One that is run again does this itself, but its job may have been given up."""
    for project in Project.objects.filter(change_sets__finished=False).distinct():
        with suppress(Timeout), FileLock(project.folder / LOCK, timeout=0):
            _discard_unfinished(project)


def _store(work: _Import, resource: Resource, progress: Progress) -> Counter[str]:
    """In short transactions, so that people can go on working meanwhile."""
    change_set = resource.project.change_sets.create(
        user=resource.created_by, action=Action.IMPORT, file=str(resource)[:300], resource=resource, finished=False
    )
    outcomes: dict[str, str] = {}
    for batch in work.batches("Storing concepts", progress):
        with transaction.atomic():
            work.apply(draft := Draft(resource.project), batch)
            listed = {entry for entry in draft.entries if entry.concept.listed}
            for entry, found in commit(draft, change_set).items():
                if found:
                    outcomes.setdefault(entry.concept.identifier, "updated" if entry in listed else "new")
    progress("Storing concepts", 1)
    ChangeSet.objects.filter(pk=change_set.pk).update(finished=True, digest="" if work.intake.toggled else work.digest)
    return Counter([*outcomes.values(), *["unchanged"] * len(work.met - outcomes.keys())])


def _summary(work: _Import, counts: Counter[str]) -> Iterator[str]:
    project, records = work.project, work.records
    yield (
        f"Concepts: {counts['new']:,} new, {counts['updated']:,} updated, {counts['unchanged']:,} unchanged. "
        "They stay if this file is removed. To undo the import, take it back on the Changes page."
    )
    if held := len({entry.concept.identifier for entry in work.intake.held}):
        yield f"Concepts in which a reviewer's edit was kept against the file: {held:,}."
    if awaiting := sum(not all(map(record.terms, languages_of(project))) for record in records):
        yield f"Entries that lack one of the project's languages, and await a translation: {awaiting:,}."
    if others := sorted({each.code for record in records for each in record.languages} - set(languages_of(project))):
        yield f"The term base also holds the file's terms in {language_names(others[:50])}."


def import_glossary(resource: Resource, report: Report, progress: Progress) -> None:
    """A fault in the file, or a cancellation, leaves nothing."""
    project = resource.project
    records = read_entries(resource, report, part_of(progress, 0, 0.2))
    work = _Import(resource, records, report, set(resource.toggled))
    with _alone(project, part_of(progress, 0.2, 0.2)):
        _discard_unfinished(project)
        if is_repeated := work.is_repeated():
            counts = Counter(unchanged=work.size())
        else:
            try:
                counts = _store(work, resource, part_of(progress, 0.2, 1))
            except BaseException:
                _discard_unfinished(project)
                raise
    report.notes[:0] = [*_summary(work, counts), *[REPEATED] * is_repeated]
    for pair in project.active_pairs:
        if pair.current_build_id and any(record.terms(pair.target) for record in records):
            enqueue(pair, "propose-synonyms", user=resource.created_by)
