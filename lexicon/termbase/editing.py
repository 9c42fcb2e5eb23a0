"""A reviewer's changes to one concept. `revision` is the one that they saw; None skips the check."""

from collections.abc import Collection, Mapping
from typing import Any

from django.db import transaction

from lexicon.formats.glossaries.concepts import CONCEPT_FIELDS, TERM_FIELDS, TERM_FLAGS
from lexicon.formats.glossaries.json_lexicon import CHOICES
from lexicon.formats.limits import CONCEPT_TERMS
from lexicon.models import Concept, ConceptPair, ConceptTerm, Origin, Project, Term, User
from lexicon.termbase.differences import NOTHING
from lexicon.termbase.entries import SIDES, Entry, details_of, stored_terms
from lexicon.termbase.history import Action, editing, note_change, save_changes
from lexicon.termbase.pairing import awaits_translation, heads, pair_up
from lexicon.termbase.search import find_concepts
from lexicon.termbase.spellings import checked_term
from mlcore.errors import InputError
from mlcore.records import Side

Status = ConceptTerm.Status
MAX_FIELD_LENGTH = 10_000


def _typed_term(project: Project, side: Side, text: str) -> Term:
    text = checked_term(text)
    return stored_terms(project, side, [text])[text]


def set_fields(holder: Concept | ConceptTerm, values: Mapping[str, Any]) -> None:
    """Of a concept or of a term. A term that a person has described stays when its pairs go."""
    kind, names = ("concept", CONCEPT_FIELDS) if isinstance(holder, Concept) else ("term", TERM_FIELDS)
    for name, given in values.items():
        if name not in names:
            raise InputError(f"A {kind} has no “{name[:40]}”. It has {', '.join(names)}.")
        words, text = name.replace("_", " "), str(given).replace("\r\n", "\n").strip()
        value = bool(given) if name in TERM_FLAGS else text
        if value == getattr(holder, name):
            continue
        if len(text) > MAX_FIELD_LENGTH or "\0" in text:
            raise InputError(f"The {words} can have {MAX_FIELD_LENGTH:,} characters at most, and no null character.")
        if name in CHOICES and text not in ("", *CHOICES[name]):
            raise InputError(f"The {words} is one of {', '.join(CHOICES[name])}.")
        setattr(holder, name, value)
        holder.edited_fields = sorted({*holder.edited_fields, name})
        if isinstance(holder, ConceptTerm):
            holder.origin = holder.origin or Origin.MANUAL


def term_row(entry: Entry, term_id: int) -> ConceptTerm:
    row = entry.terms.get(term_id)
    if not row or row.removed:
        raise InputError("That term is no longer in the concept. Reload the page.")
    return row


def give_status(entry: Entry, row: ConceptTerm, status: str) -> None:
    if status not in Status.values:
        raise InputError(f"A status is one of {', '.join(Status.values)}.")
    if status == Status.PREFERRED:
        for other in entry.rows(row.term.side):
            if other.status == Status.PREFERRED and other is not row:
                other.status, other.edited = Status.ADMITTED, other.is_fixed
    row.status, row.base_id, row.edited = status, None, True


def mark_removed(row: ConceptTerm, moved_to: Concept | None = None) -> None:
    row.removed, row.edited, row.moved_to, row.corrected_to = True, True, moved_to, None


def _bring_in(entry: Entry, term: Term) -> ConceptTerm:
    """The term's row, new or back from removal."""
    if len(entry.rows(term.side)) >= CONCEPT_TERMS:
        raise InputError(f"A concept can have {CONCEPT_TERMS:,} terms in a language at most.")
    row = entry.terms.get(term.pk) or entry.add_term(term)
    row.removed, row.moved_to, row.corrected_to, row.origin = False, None, None, row.origin or Origin.MANUAL
    return row


def put_term(entry: Entry, side: Side, text: str, status: str = Status.ADMITTED) -> ConceptTerm:
    """Unless it is deprecated, the new term is paired with the leading term of the other language."""
    term, was_awaiting = _typed_term(entry.project, side, text), awaits_translation(entry)
    same = [row.term for row in entry.rows(side) if row.term.key == term.key]
    # Another case or width of a term is worth listing only in order to forbid it.
    if term in same or (same and status != Status.DEPRECATED):
        raise InputError(f"The concept already has “{same[0]}”. To change how it is written, correct that term.")
    was_removed, is_first = term.pk in entry.terms, not entry.rows(side)
    row = _bring_in(entry, term)
    base_form = entry.project.language(side).base_form(text)
    others = [each for each in entry.rows(side) if each is not row and each.base_id is None]
    if status == Status.ADMITTED and not was_removed and (is_first or any(base_form == e.term.key for e in others)):
        row.edited = False
    else:
        give_status(entry, row, status)
    pair_up(entry, [row, *heads(entry)] if was_awaiting and status != Status.DEPRECATED else [row])
    return row


def listed_term(entry: Entry, side: Side, text: str) -> ConceptTerm | None:
    """The term as written, or else in another case or width."""
    key = entry.project.language(side).key(text)
    return min(
        (row for row in entry.rows(side) if row.term.key == key), key=lambda row: row.term.text != text, default=None
    )


@transaction.atomic
def create_concept(
    project: Project, user: User, source: str, target: str, fields: Mapping[str, str] | None = None
) -> Concept:
    """One of the terms may be empty. Terms that a concept has already are refused, unless a definition parts them."""
    given = {side: text for side, text in zip(SIDES, (source, target), strict=True) if text.strip()}
    entry, alike = Entry(project, Concept(project=project)), project.concepts.listed()
    set_fields(entry.concept, fields or {})
    for side, text in (given or {"source": ""}).items():
        entry.add_term(_typed_term(project, side, text), origin=Origin.MANUAL)
        alike = alike.filter(pk__in=find_concepts(project, text, side=side, exact=True).order_by().values("pk"))
    if twin := (alike.filter(definition=entry.concept.definition) if entry.concept.definition else alike).first():
        raise InputError(
            f"The concept {twin} already has {'both terms' if len(given) > 1 else 'that term'}. "
            "For another meaning, give a definition of your own."
        )
    pair_up(entry, entry.rows())
    save_changes({entry: note_change(entry, NOTHING, user, Action.CREATE)})
    return entry.concept


def describe(
    project: Project, concept: Concept, user: User, fields: Mapping[str, str], *, revision: int | None = None
) -> None:
    """Set any of CONCEPT_FIELDS."""
    with editing(project, concept, user, revision) as entry:
        set_fields(entry.concept, fields)


def describe_term(
    project: Project,
    concept: Concept,
    user: User,
    term_id: int,
    fields: Mapping[str, Any],
    *,
    revision: int | None = None,
) -> None:
    """Set any of TERM_FIELDS."""
    with editing(project, concept, user, revision) as entry:
        set_fields(term_row(entry, term_id), fields)


def add_term(
    project: Project,
    concept: Concept,
    user: User,
    side: Side,
    text: str,
    status: str = Status.ADMITTED,
    *,
    revision: int | None = None,
) -> None:
    with editing(project, concept, user, revision) as entry:
        put_term(entry, side, text, status)


def set_status(
    project: Project, concept: Concept, user: User, term_id: int, status: str, *, revision: int | None = None
) -> None:
    """A language has one preferred term, so the former one becomes admitted. An inflection becomes a term."""
    with editing(project, concept, user, revision) as entry:
        give_status(entry, term_row(entry, term_id), status)
        pair_up(entry, [entry.terms[term_id]])


def prefer(entry: Entry, side: Side, text: str) -> ConceptTerm:
    """Add the term if the concept lacks it. For an inflection, its base form is preferred."""
    row = listed_term(entry, side, text) or put_term(entry, side, text)
    row = entry.terms[row.base_id or row.term_id]
    give_status(entry, row, Status.PREFERRED)
    pair_up(entry, [row])
    return row


def prefer_only(
    project: Project,
    concept: Concept,
    user: User,
    side: Side,
    text: str,
    deprecate: Collection[str] = (),
    *,
    revision: int | None = None,
) -> None:
    """Prefer one variant and deprecate these others, as one change."""
    with editing(project, concept, user, revision) as entry:
        chosen = prefer(entry, side, text)
        for variant in deprecate:
            row = listed_term(entry, side, variant) or put_term(entry, side, variant, Status.DEPRECATED)
            if (head := entry.terms[row.base_id or row.term_id]) is not chosen:
                give_status(entry, head, Status.DEPRECATED)


def fold_term(
    project: Project, concept: Concept, user: User, term_id: int, base_id: int | None, *, revision: int | None = None
) -> None:
    """Make a term an inflection of another or, with no base, a term of its own. Its own inflections follow it."""
    with editing(project, concept, user, revision) as entry:
        row = term_row(entry, term_id)
        if base_id is None:
            if row.base_id:
                entry.terms[row.base_id].edited = True
                give_status(entry, row, Status.ADMITTED if row.status == Status.PREFERRED else row.status)
            return
        base = term_row(entry, base_id)
        if base is row or base.term.side != row.term.side:
            raise InputError("A base form is another term of the same language.")
        if base.base_id not in (None, row.term_id):
            base = entry.terms[base.base_id]
        if row.status == Status.PREFERRED and base.status != Status.DEPRECATED:
            base.status = Status.PREFERRED
        for form in entry.forms_of(row):
            form.base_id, form.edited = base.term_id, True
        base.base_id, base.edited = None, True


def respell(entry: Entry, old: ConceptTerm, text: str) -> ConceptTerm:
    """Put another spelling in a term's place, with its status, details, inflections and pairs."""
    side: Side = "source" if old.term.side == "source" else "target"
    term = _typed_term(entry.project, side, text)
    if term == old.term:
        return old
    if term.pk in entry.terms and not entry.terms[term.pk].removed:
        raise InputError(f"The concept already has “{term}”. Remove “{old.term}” instead.")
    row = _bring_in(entry, term)
    row.status, row.base_id, row.edited, row.brought_by_id = old.status, old.base_id, True, old.brought_by_id
    vars(row).update(details_of(old), edited_fields=old.edited_fields, moved_to_id=old.moved_to_id)
    if old.base_id:
        entry.terms[old.base_id].edited = True
    for form in entry.forms_of(old)[1:]:
        form.base_id, form.edited = term.pk, True
    mark_removed(old)
    old.corrected_to = term
    for pair in [pair for pair in entry.pairs if getattr(pair, f"{side}_id") == old.term_id]:
        values = {name: getattr(pair, name) for name in (*SIDES, "origin", "frequency", "labels", "mistranslation")}
        entry.pairs.append(ConceptPair(**values | {side: term}, edited=True, brought_by_id=pair.brought_by_id))
    return row


def correct_term(
    project: Project, concept: Concept, user: User, term_id: int, text: str, *, revision: int | None = None
) -> None:
    with editing(project, concept, user, revision) as entry:
        respell(entry, term_row(entry, term_id), text)


def take_out(entry: Entry, head: ConceptTerm) -> None:
    """With its inflections. No judgment or import brings it back; a reviewer can."""
    for row in entry.forms_of(head):
        mark_removed(row)
    if not (entry.rows() or entry.concept.carried.get("other_languages")):
        raise InputError("That is the concept's last term. Delete the concept instead.")


def remove_term(project: Project, concept: Concept, user: User, term_id: int, *, revision: int | None = None) -> None:
    with editing(project, concept, user, revision) as entry:
        take_out(entry, term_row(entry, term_id))


def restore_term(project: Project, concept: Concept, user: User, term_id: int, *, revision: int | None = None) -> None:
    """Bring back a removed term, with the status and the inflections that it had."""
    with editing(project, concept, user, revision) as entry:
        row = entry.terms.get(term_id)
        if not row or not row.removed:
            raise InputError("That term has not been removed. Reload the page.")
        if any(other.status == Status.PREFERRED == row.status for other in entry.rows(row.term.side) if other.is_fixed):
            row.status = Status.ADMITTED
        for form in [row, *(each for each in entry.terms.values() if each.base_id == term_id)]:
            _bring_in(entry, form.term)
        pair_up(entry, [row])


def delete_concept(project: Project, concept: Concept, user: User, *, revision: int | None = None) -> None:
    """Take it out of the lexicon until it is restored. Its judgments stay."""
    with editing(project, concept, user, revision, Action.DELETE) as entry:
        entry.concept.deleted = True


def restore_concept(project: Project, concept: Concept, user: User, *, revision: int | None = None) -> None:
    with editing(project, concept, user, revision, Action.RESTORE) as entry:
        entry.concept.deleted = False
