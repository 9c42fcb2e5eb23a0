"""A person's changes to one concept. `revision` is the one that they saw; None skips the check."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from types import MappingProxyType
from typing import Any, NamedTuple

from lexicon.models import ChangeSet, Concept, Project, User
from lexicon.termbase import operations
from lexicon.termbase.changes import Action, act, changing, editable, if_stored
from lexicon.termbase.drafts import Draft, holding
from lexicon.termbase.entries import Entry
from lexicon.termbase.operations import give_status, known_language, put_term, term_row
from lexicon.termbase.rows import ADMITTED, DEPRECATED, PREFERRED
from lexicon.termbase.spellings import spelling
from mlcore.errors import InputError

NO_FIELDS: Mapping[str, Any] = MappingProxyType({})


class TermEdit(NamedTuple):
    """A term by its text. One that the concept lacks is added, or brought back."""

    language: str
    text: str
    details: Mapping[str, Any] = NO_FIELDS
    status: str = ""
    spelling: str = ""
    remove: bool = False


@contextmanager
def editing(change_set: ChangeSet, concept: Concept, revision: int | None) -> Iterator[Entry]:
    with changing(change_set) as draft:
        yield editable(draft, concept.pk, revision, even_deleted=change_set.action == Action.RESTORE)


def _edit_term(entry: Entry, edit: TermEdit) -> None:
    term = spelling(known_language(entry, edit.language), edit.text)
    row = entry.listed_term(term)
    # Another case of a term may be listed in order to forbid it, which must not forbid the term itself.
    if row and row.term != term and (edit.remove or edit.status == DEPRECATED):
        row = None
    if not row and (edit.remove or edit.spelling):
        raise InputError(f"The concept has no term “{edit.text}” in that language.")
    is_new, row = not row, row or put_term(entry, *term, edit.status or ADMITTED)
    if edit.remove:
        operations.take_out(entry, row)
        return
    if edit.spelling:
        row = operations.respell(entry, row, edit.spelling)
    if edit.status and edit.status != (row.proposed_status or row.status) and not is_new:
        give_status(entry, row, edit.status)
    operations.describe_term(row, edit.details)
    entry.derive()


def start_concept(draft: Draft, terms: Mapping[str, str], definition: str = "", *, waits: bool = False) -> Entry:
    """The concept for these terms, by language: one that only lacks some of them, or else a new one.

    Terms that a concept has already are refused, unless a definition says that they have another meaning.
    """
    source, blank = draft.project.source, Entry(draft.project, Concept())
    given = [spelling(known_language(blank, code), text) for code, text in terms.items() if text.strip()]
    first, *rest = sorted(given, key=lambda term: term.language != source) or [spelling(source, "")]
    draft.load(holding(draft.project, [first]))

    def fits(entry: Entry) -> bool:
        is_the_meaning = definition in ("", entry.concept.definition) or not entry.concept.definition
        return entry.is_listed and entry.has(first) and is_the_meaning

    alike = [entry for entry in draft.holders(first) if fits(entry)]
    for twin in (entry for entry in alike if all(map(entry.has, rest))):
        if definition in ("", twin.concept.definition):
            what = {0: "that term", 1: "both terms"}.get(len(rest), "those terms")
            raise InputError(
                f"The concept {twin.concept} already has {what}. For another meaning, give a definition of your own."
            )
    lacking = (e for e in alike if all(e.has(t) or not e.rows(t.language) for t in rest) and not all(map(e.has, rest)))
    entry = next(lacking, None) or draft.create()
    entry.waits |= waits
    for term in (first, *rest):
        if not entry.has(term):
            put_term(entry, *term)
    return entry


def create_concept(
    project: Project,
    user: User,
    terms: Mapping[str, str],
    fields: Mapping[str, str] = NO_FIELDS,
    edits: Sequence[TermEdit] = (),
) -> Concept:
    """`terms` are by language. One is enough: the concept then awaits its translations."""
    with changing(act(project, user, Action.CREATE)) as draft:
        entry = start_concept(draft, terms, fields.get("definition", "").strip())
        operations.describe(entry, {name: text for name, text in fields.items() if text}, user.pk)
        for edit in edits:
            _edit_term(entry, edit)
    return entry.concept


def revise_concept(
    project: Project,
    concept: Concept,
    user: User,
    fields: Mapping[str, str] = NO_FIELDS,
    edits: Sequence[TermEdit] = (),
    *,
    revision: int | None = None,
) -> ChangeSet | None:
    """All of it, or nothing. A language's definition is the field `definition:fr`."""
    with editing(change_set := act(project, user), concept, revision) as entry:
        operations.describe(entry, fields, user.pk)
        for edit in edits:
            _edit_term(entry, edit)
    return if_stored(change_set)


def add_term(
    project: Project,
    concept: Concept,
    user: User,
    language: str,
    text: str,
    status: str = ADMITTED,
    *,
    revision: int | None = None,
) -> ChangeSet | None:
    with editing(change_set := act(project, user), concept, revision) as entry:
        put_term(entry, language, text, status)
    return if_stored(change_set)


def change_term(
    project: Project,
    concept: Concept,
    user: User,
    term_id: int,
    action: str,
    value: Any = None,
    *,
    revision: int | None = None,
) -> ChangeSet | None:
    """`action` is a status, `remove`, `restore`, or with a value `correct` (text), `describe` (fields), `fold` (id)."""
    with editing(change_set := act(project, user), concept, revision) as entry:
        row = term_row(entry, term_id, removed=action == "restore")
        if action == "describe":
            operations.describe_term(row, value)
        elif action == "correct":
            operations.respell(entry, row, value)
        elif action == "fold":
            operations.fold(entry, row, term_row(entry, value) if value else None)
        elif action == "remove":
            operations.take_out(entry, row)
        elif action == "restore":
            operations.bring_back(entry, row)
        else:
            others = [each for each in entry.heads(row.language) if each is not row and each.status != DEPRECATED]
            if (action, row.status) == (ADMITTED, PREFERRED) and not (others or row.base):
                raise InputError(f"“{row.term}” is the only term to use in its language, so it is the preferred one.")
            give_status(entry, row, action)
    return if_stored(change_set)


def prefer_only(
    project: Project,
    concept: Concept,
    user: User,
    language: str,
    text: str,
    deprecate: Collection[str] = (),
    *,
    revision: int | None = None,
) -> ChangeSet | None:
    """Prefer one variant and deprecate these others, as one change."""
    with editing(change_set := act(project, user), concept, revision) as entry:
        chosen = operations.prefer(entry, language, text)
        for variant in deprecate:
            row = entry.listed_term(spelling(language, variant)) or put_term(entry, language, variant, DEPRECATED)
            if (head := entry.head_of(row)) is not chosen:
                give_status(entry, head, DEPRECATED)
    return if_stored(change_set)


def delete_concept(project: Project, concept: Concept, user: User, *, revision: int | None = None) -> ChangeSet:
    """Take it out of the term base until it is restored. Its judgments stay."""
    with editing(change_set := act(project, user, Action.DELETE), concept, revision) as entry:
        entry.concept.deleted = True
    return change_set


def restore_concept(project: Project, concept: Concept, user: User, *, revision: int | None = None) -> ChangeSet | None:
    with editing(change_set := act(project, user, Action.RESTORE), concept, revision) as entry:
        entry.concept.deleted = False
    return if_stored(change_set)
