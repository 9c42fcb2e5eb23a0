"""Changing concepts under a lock, refusing stale edits, and keeping the history."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from django.db import transaction

from lexicon.formats.records import PairView
from lexicon.models import Concept, ConceptChange, Project, User
from lexicon.termbase.differences import differences
from lexicon.termbase.entries import Entry, load_entries, save_entries
from mlcore.errors import InputError

Action = ConceptChange.Action


class StaleEdit(InputError):
    """Somebody changed the concept after the person last saw it."""


def note_change(
    entry: Entry, before: PairView, user: User | None, action: str, *, other: Concept | None = None, file: str = ""
) -> ConceptChange:
    """The unsaved history of a change that has been made to `entry`."""
    entry.derive()
    entry.concept.revision += 1
    found = differences(before, entry.record(), with_pairs=False)
    return ConceptChange(concept=entry.concept, user=user, action=action, other=other, file=file, differences=found)


def save_changes(changes: Mapping[Entry, ConceptChange]) -> None:
    save_entries(changes.keys())
    ConceptChange.objects.bulk_create(changes.values(), batch_size=500)


def check_editable(entry: Entry, revision: int | None, *, even_deleted: bool = False) -> None:
    """`revision` is the one that the person saw. Judgments do not raise it, since they never override an edit."""
    concept = entry.concept
    if revision is not None and revision != concept.revision:
        last = concept.changes.select_related("user").order_by("-pk").first()
        who = last.user if last and last.user else "Somebody"
        raise StaleEdit(
            f"{who} changed this concept after you opened it, so your change was not saved. "
            "Check it as it is now, then make your change again."
        )
    if concept.merged_into_id:
        raise InputError(f"The concept {concept} has been merged into {concept.merged_into}. Edit that one.")
    if concept.deleted and not even_deleted:
        raise InputError(f"The concept {concept} has been deleted. Restore it first.")


@contextmanager
def editing(
    project: Project, concept: Concept, user: User, revision: int | None, action: str = Action.EDIT
) -> Iterator[Entry]:
    """The locked entry, stored with its history on leaving."""
    with transaction.atomic():
        entry = load_entries(project, [concept.pk])[concept.pk]
        check_editable(entry, revision, even_deleted=action == Action.RESTORE)
        before, was_deleted = entry.record(), entry.concept.deleted
        yield entry
        change = note_change(entry, before, user, action)
        if change.differences or was_deleted != entry.concept.deleted:
            save_changes({entry: change})
        else:
            entry.concept.revision -= 1
            save_entries([entry])
