"""One change to many concepts, which is taken back as one."""

from collections.abc import Callable, Collection
from functools import partial

from lexicon.models import ChangeSet, Project, User
from lexicon.termbase.changes import Action, act, changing, if_stored
from lexicon.termbase.entries import Entry
from lexicon.termbase.operations import describe, describe_term
from mlcore.errors import InputError

MOST_CONCEPTS = 10_000
BULK_ACTIONS = {
    "subject": "Set the subject",
    "no_subject": "Clear the subject",
    "part_of_speech": "Set the part of speech",
    "do_not_translate": "Mark as not to be translated",
    "no_do_not_translate": "Mark as to be translated",
    "case_sensitive": "Make case-sensitive",
    "no_case_sensitive": "Make case-insensitive",
    "no_machine_translation": "Keep out of machine translation",
    "no_no_machine_translation": "Allow in machine translation",
    "delete": "Delete",
    "restore": "Restore",
}


def change_each(
    change_set: ChangeSet, concept_ids: Collection[int], change: Callable[[Entry], None]
) -> ChangeSet | None:
    """A concept that a colleague has merged or deleted meanwhile is passed over."""
    if len(concept_ids) > MOST_CONCEPTS:
        raise InputError(f"At most {MOST_CONCEPTS:,} concepts can be changed at once. Narrow the selection.")
    with changing(change_set) as draft:
        draft.load_ids(concept_ids)
        for entry in draft.entries:
            if not entry.concept.merged_into_id and entry.concept.deleted == (change_set.action == Action.RESTORE):
                change(entry)
    return if_stored(change_set)


def _set(name: str, value: str, entry: Entry) -> None:
    describe(entry, {name: value})
    for row in entry.rows() if name == "part_of_speech" else ():
        describe_term(row, {name: ""})


def _flag(name: str, value: bool, entry: Entry) -> None:
    """Only a source term is left untranslated."""
    for row in entry.heads(entry.project.source if value and name == "do_not_translate" else None):
        describe_term(row, {name: value})


def _set_deleted(deleted: bool, entry: Entry) -> None:
    entry.concept.deleted = deleted


def edit_in_bulk(
    project: Project, user: User, concept_ids: Collection[int], action: str, value: str = ""
) -> ChangeSet | None:
    """`action` is one of BULK_ACTIONS, and `value` what it sets."""
    if action not in BULK_ACTIONS:
        raise InputError(f"There is no action “{action[:40]}”. Choose from {', '.join(BULK_ACTIONS)}.")
    if action == "subject" and not value.strip():
        raise InputError("Type the subject first. To empty it, choose “Clear the subject”.")
    if action in (Action.DELETE, Action.RESTORE):
        return change_each(act(project, user, action), concept_ids, partial(_set_deleted, action == Action.DELETE))
    is_undoing = action.startswith("no_") and action[3:] in BULK_ACTIONS
    name = action[3:] if is_undoing else action
    if name in ("subject", "part_of_speech"):
        return change_each(act(project, user), concept_ids, partial(_set, name, "" if is_undoing else value))
    return change_each(act(project, user), concept_ids, partial(_flag, name, not is_undoing))
