"""A reviewer's changes to one concept. `revision` is the one that they saw; None skips the check."""

from collections.abc import Mapping

from django.db import transaction

from lexicon.builds import open_build
from lexicon.formats.concepts import TEXT_FIELDS
from lexicon.formats.limits import CONCEPT_TERMS
from lexicon.formats.records import PARTS_OF_SPEECH
from lexicon.models import Concept, ConceptPair, ConceptTerm, Origin, Project, Term, User
from lexicon.termbase.differences import NOTHING
from lexicon.termbase.entries import SIDES, Entry, stored_terms
from lexicon.termbase.history import Action, editing, note_change, save_changes
from lexicon.termbase.search import find_concepts
from lexicon.terms import checked_term
from mlcore.consistency.inflection import uninflected
from mlcore.errors import InputError
from mlcore.records import Side

Status = ConceptTerm.Status
MAX_FIELD_LENGTH = 10_000


def _typed_term(project: Project, side: Side, text: str) -> Term:
    text = checked_term(text)
    return stored_terms(project, side, [text])[text]


def _manual_pair(project: Project, *terms: Term) -> ConceptPair:
    source, target = sorted(terms, key=lambda term: term.side)
    build = open_build(project)
    found = build.graph.pair(source.text, target.text) if build else None
    frequency = (found.frequency or None) if found else None
    return ConceptPair(source=source, target=target, origin=Origin.MANUAL, frequency=frequency, edited=True)


def _set_fields(concept: Concept, values: Mapping[str, str]) -> None:
    for name, text in values.items():
        text = text.replace("\r\n", "\n").strip()
        if name not in TEXT_FIELDS:
            raise InputError(f"A concept has no “{name[:40]}”. It has {', '.join(TEXT_FIELDS)}.")
        if text == getattr(concept, name):
            continue
        if len(text) > MAX_FIELD_LENGTH or "\0" in text:
            raise InputError(f"The {name} can have {MAX_FIELD_LENGTH:,} characters at most, and no null character.")
        if name == "part_of_speech" and text not in ("", *PARTS_OF_SPEECH):
            raise InputError(f"The part of speech is one of {', '.join(PARTS_OF_SPEECH)}.")
        setattr(concept, name, text)
        concept.edited_fields = sorted({*concept.edited_fields, name})


def term_row(entry: Entry, term_id: int) -> ConceptTerm:
    row = entry.terms.get(term_id)
    if not row or row.removed:
        raise InputError("That term is no longer in the concept. Reload the page.")
    return row


def _give_status(entry: Entry, row: ConceptTerm, status: str) -> None:
    if status not in Status.values:
        raise InputError(f"A status is one of {', '.join(Status.values)}.")
    if status == Status.PREFERRED:
        for other in entry.rows(row.term.side):
            if other.status == Status.PREFERRED and other is not row:
                other.status, other.edited = Status.ADMITTED, other.is_fixed
    row.status, row.base_id, row.edited = status, None, True


def mark_removed(row: ConceptTerm, moved_to: Concept | None = None) -> None:
    row.removed, row.edited, row.moved_to = True, True, moved_to


def _bring_in(entry: Entry, term: Term) -> ConceptTerm:
    """The term's row, new or back from removal."""
    if len(entry.rows(term.side)) >= CONCEPT_TERMS:
        raise InputError(f"A concept can have {CONCEPT_TERMS:,} terms in a language at most.")
    row = entry.terms.get(term.pk) or entry.add_term(term)
    row.removed, row.moved_to, row.corrected_to, row.origin = False, None, None, row.origin or Origin.MANUAL
    return row


@transaction.atomic
def create_concept(
    project: Project, user: User, source: str, target: str, fields: Mapping[str, str] | None = None
) -> Concept:
    """A pair that a concept has already is refused, unless a definition tells the two apart."""
    terms = [_typed_term(project, side, text) for side, text in zip(SIDES, (source, target), strict=True)]
    entry = Entry(project, Concept(project=project))
    _set_fields(entry.concept, fields or {})
    alike = find_concepts(project, source, side="source", exact=True)
    alike = alike.filter(pk__in=find_concepts(project, target, side="target", exact=True).order_by().values("pk"))
    if twin := (alike.filter(definition=entry.concept.definition) if entry.concept.definition else alike).first():
        raise InputError(
            f"The concept {twin} already has both terms. For another meaning of them, give a definition of your own."
        )
    entry.pairs.append(_manual_pair(project, *terms))
    save_changes({entry: note_change(entry, NOTHING, user, Action.CREATE)})
    return entry.concept


def describe(
    project: Project, concept: Concept, user: User, fields: Mapping[str, str], *, revision: int | None = None
) -> None:
    """Set any of the definition, subject, part of speech, note and example."""
    with editing(project, concept, user, revision) as entry:
        _set_fields(entry.concept, fields)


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
    """Unless it is deprecated, the term is paired with the leading term of the other language."""
    with editing(project, concept, user, revision) as entry:
        term = _typed_term(project, side, text)
        same = [row.term for row in entry.rows(side) if row.term.key == term.key]
        # Another case or width of a term is worth listing only in order to forbid it.
        if term in same or (same and status != Status.DEPRECATED):
            raise InputError(f"The concept already has “{same[0]}”. To change how it is written, correct that term.")
        was_removed = term.pk in entry.terms
        row = _bring_in(entry, term)
        base_form = uninflected(project.language(side), text)
        heads = [each for each in entry.rows(side) if each is not row and each.base_id is None]
        is_a_form = status == Status.ADMITTED and any(base_form == head.term.key for head in heads)
        if is_a_form and not was_removed:
            row.edited = False
        else:
            _give_status(entry, row, status)
        other = entry.leading("target" if side == "source" else "source")
        is_paired = any(term.pk in (pair.source_id, pair.target_id) for pair in entry.pairs if not pair.mistranslation)
        if other and status != Status.DEPRECATED and not is_paired:
            entry.pairs.append(_manual_pair(project, term, other.term))


def set_status(
    project: Project, concept: Concept, user: User, term_id: int, status: str, *, revision: int | None = None
) -> None:
    """A language has one preferred term, so the former one becomes admitted. An inflection becomes a term."""
    with editing(project, concept, user, revision) as entry:
        _give_status(entry, term_row(entry, term_id), status)


def fold_term(
    project: Project, concept: Concept, user: User, term_id: int, base_id: int | None, *, revision: int | None = None
) -> None:
    """Make a term an inflection of another or, with no base, a term of its own. Its own inflections follow it."""
    with editing(project, concept, user, revision) as entry:
        row = term_row(entry, term_id)
        if base_id is None:
            if row.base_id:
                entry.terms[row.base_id].edited = True
                _give_status(entry, row, Status.ADMITTED if row.status == Status.PREFERRED else row.status)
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


def correct_term(
    project: Project, concept: Concept, user: User, term_id: int, text: str, *, revision: int | None = None
) -> None:
    """Put another spelling in a term's place, with its status, inflections and pairs."""
    with editing(project, concept, user, revision) as entry:
        old = term_row(entry, term_id)
        side: Side = "source" if old.term.side == "source" else "target"
        term = _typed_term(project, side, text)
        if term == old.term:
            return
        if term.pk in entry.terms and not entry.terms[term.pk].removed:
            raise InputError(f"The concept already has “{term}”. Remove “{old.term}” instead.")
        row = _bring_in(entry, term)
        row.status, row.base_id, row.edited = old.status, old.base_id, True
        if old.base_id:
            entry.terms[old.base_id].edited = True
        for form in entry.forms_of(old)[1:]:
            form.base_id, form.edited = term.pk, True
        mark_removed(old)
        old.corrected_to = term
        for pair in [pair for pair in entry.pairs if getattr(pair, f"{side}_id") == term_id]:
            values = {name: getattr(pair, name) for name in (*SIDES, "origin", "frequency", "labels", "mistranslation")}
            entry.pairs.append(ConceptPair(**values | {side: term}, edited=True))


def remove_term(project: Project, concept: Concept, user: User, term_id: int, *, revision: int | None = None) -> None:
    """With its inflections. No judgment or import brings it back; a reviewer can."""
    with editing(project, concept, user, revision) as entry:
        for row in entry.forms_of(term_row(entry, term_id)):
            mark_removed(row)
        if not entry.rows():
            raise InputError("That is the concept's last term. Delete the concept instead.")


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


def delete_concept(project: Project, concept: Concept, user: User, *, revision: int | None = None) -> None:
    """Take it out of the lexicon until it is restored. Its judgments stay."""
    with editing(project, concept, user, revision, Action.DELETE) as entry:
        entry.concept.deleted = True


def restore_concept(project: Project, concept: Concept, user: User, *, revision: int | None = None) -> None:
    with editing(project, concept, user, revision, Action.RESTORE) as entry:
        entry.concept.deleted = False
