"""Several edits to one concept as one change, with its terms named by their text, as a program sends them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lexicon.models import Concept, ConceptTerm, Project, User
from lexicon.termbase.editing import give_status, listed_term, put_term, respell, set_fields, take_out
from lexicon.termbase.entries import Entry
from lexicon.termbase.history import editing
from lexicon.termbase.pairing import pair_up
from mlcore.errors import InputError
from mlcore.records import Side


class TermEdit(NamedTuple):
    """A term that the concept lacks is added."""

    side: Side
    text: str
    details: Mapping[str, Any]
    status: str = ""
    spelling: str = ""
    remove: bool = False


def _edit_term(entry: Entry, edit: TermEdit) -> None:
    row = listed_term(entry, edit.side, edit.text)
    # Another case of a term may be listed in order to forbid it, which must not forbid the term itself.
    if row and row.term.text != edit.text and (edit.remove or edit.status == ConceptTerm.Status.DEPRECATED):
        row = None
    if not row and (edit.remove or edit.spelling):
        raise InputError(f"The concept has no {edit.side} term “{edit.text}”.")
    row = row or put_term(entry, edit.side, edit.text, edit.status or ConceptTerm.Status.ADMITTED)
    if edit.remove:
        return take_out(entry, row)
    if edit.spelling:
        row = respell(entry, row, edit.spelling)
    if edit.status and edit.status != row.status:
        give_status(entry, row, edit.status)
        pair_up(entry, [row])
    return set_fields(row, edit.details)


def revise_concept(
    project: Project,
    concept: Concept,
    user: User,
    fields: Mapping[str, str],
    terms: Sequence[TermEdit] = (),
    *,
    revision: int | None = None,
) -> None:
    """All of it, or nothing."""
    with editing(project, concept, user, revision) as entry:
        set_fields(entry.concept, fields)
        for edit in terms:
            _edit_term(entry, edit)
            entry.derive()
