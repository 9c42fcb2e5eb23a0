"""One change to many concepts. Each gets its own entry in its history."""

from collections.abc import Callable, Collection
from functools import partial

from django.db import transaction

from lexicon.database.batches import batches
from lexicon.models import Project, User
from lexicon.termbase.editing import set_fields
from lexicon.termbase.entries import Entry, load_entries
from lexicon.termbase.history import Action, note_change, save_changes
from lexicon.termbase.pairing import heads
from mlcore.errors import InputError

MOST_CONCEPTS = 10_000
CONCEPTS_A_TRANSACTION = 200
BULK_ACTIONS = {
    "subject": "Set the subject",
    "part_of_speech": "Set the part of speech",
    "do_not_translate": "Mark as not to be translated",
    "no_do_not_translate": "Mark as to be translated",
    "case_sensitive": "Make case-sensitive",
    "no_case_sensitive": "Make case-insensitive",
    "delete": "Delete",
    "restore": "Restore",
}


def change_each(
    project: Project,
    user: User,
    concept_ids: Collection[int],
    change: Callable[[Entry], None],
    action: str = Action.EDIT,
) -> int:
    """Returns how many changed. One that a colleague has merged or deleted meanwhile is passed over."""
    if len(concept_ids) > MOST_CONCEPTS:
        raise InputError(f"At most {MOST_CONCEPTS:,} concepts can be changed at once. Narrow the selection.")
    count = 0
    for batch in batches(sorted(concept_ids), CONCEPTS_A_TRANSACTION):
        with transaction.atomic():
            changes = {}
            for entry in load_entries(project, batch).values():
                concept = entry.concept
                if not (concept.merged_into_id or concept.arriving) and concept.deleted == (action == Action.RESTORE):
                    before = entry.record()
                    change(entry)
                    if (noted := note_change(entry, before, user, action)).differences or action != Action.EDIT:
                        changes[entry] = noted
            save_changes(changes)
        count += len(changes)
    return count


def _set(name: str, value: str, entry: Entry) -> None:
    set_fields(entry.concept, {name: value})
    if name == "part_of_speech":
        for row in entry.rows():
            set_fields(row, {name: ""})


def _flag(name: str, value: bool, entry: Entry) -> None:
    """Only a source term is left untranslated."""
    for row in heads(entry):
        if not (value and name == "do_not_translate" and row.term.side == "target"):
            set_fields(row, {name: value})


def _set_deleted(deleted: bool, entry: Entry) -> None:
    entry.concept.deleted = deleted


def edit_in_bulk(project: Project, user: User, concept_ids: Collection[int], action: str, value: str = "") -> int:
    """`action` is one of BULK_ACTIONS, and `value` what it sets."""
    if action not in BULK_ACTIONS:
        raise InputError(f"There is no action “{action[:40]}”. Choose from {', '.join(BULK_ACTIONS)}.")
    if action in (Action.DELETE, Action.RESTORE):
        return change_each(project, user, concept_ids, partial(_set_deleted, action == Action.DELETE), action)
    if action in ("subject", "part_of_speech"):
        return change_each(project, user, concept_ids, partial(_set, action, value))
    name = action.removeprefix("no_")
    return change_each(project, user, concept_ids, partial(_flag, name, name == action))
