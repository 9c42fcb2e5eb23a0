"""What a person can do to one concept in memory. Where approval is needed, what is approved stays in force."""

import hashlib
from collections.abc import Mapping
from typing import Any

from lexicon.formats.glossaries.concepts import TEXT_FIELDS
from lexicon.formats.glossaries.json_lexicon import CHOICES
from lexicon.formats.limits import CONCEPT_TERMS
from lexicon.formats.records import STATUSES
from lexicon.models import Maker, Origin
from lexicon.termbase.entries import Entry
from lexicon.termbase.pairs import pair_up
from lexicon.termbase.rows import ADMITTED, DEPRECATED, DETAILS, PREFERRED, TermRow
from lexicon.termbase.spellings import Spelling, spelling
from mlcore.errors import InputError
from mlcore.languages import get_language

MAX_FIELD_LENGTH = 10_000


def checked_text(name: str, given: object) -> str:
    words, text = name.partition(":")[0].replace("_", " "), str(given).replace("\r\n", "\n").strip()
    if len(text) > MAX_FIELD_LENGTH or "\0" in text:
        raise InputError(f"The {words} can have {MAX_FIELD_LENGTH:,} characters at most, and no null character.")
    if name in CHOICES and text not in ("", *CHOICES[name]):
        raise InputError(f"The {words} is one of {', '.join(CHOICES[name])}.")
    return text


def known_language(entry: Entry, code: str) -> str:
    """One of the project's languages, or one that the concept has from a glossary."""
    own = (*(row.language for row in entry.terms.values()), *entry.concept.languages)
    known = dict.fromkeys([entry.project.source, *entry.project.targets, *own])
    if not (found := [each for each in known if each.lower() == code.replace("_", "-").lower() or each == code]):
        raise InputError(f"The concept has no language “{code[:35]}”. Choose from {', '.join(known)}.")
    return found[0]


def add_proposed_definition(entry: Entry, language: str, text: str, **maker: Any) -> str:
    """Returns its key. `language` is empty for the concept's own definition. The same text twice is one proposal."""
    key = hashlib.sha256(f"{language} {text}".encode()).hexdigest()[:12]
    if entry.concept.proposed_definitions.get(key, {}).get("state") != "open":
        proposal = {"language": language, "text": text, "state": "open", "by": None, "as": Maker.TEAM.value}
        entry.concept.proposed_definitions = entry.concept.proposed_definitions | {key: proposal | maker}
    return key


def describe(entry: Entry, values: Mapping[str, Any], user_id: int | None = None) -> None:
    """Set fields of the concept, or a language's definition as `definition:fr`."""
    for name, given in values.items():
        field, _, code = name.partition(":")
        if field not in TEXT_FIELDS or (code and field != "definition"):
            raise InputError(f"A concept has no “{name[:40]}”. It has {', '.join(TEXT_FIELDS)}.")
        code = code and known_language(entry, code)
        if str(given) == entry.field(name := f"{field}:{code}" if code else field):
            continue
        if (text := checked_text(name, given)) == entry.field(name):
            continue
        if field == "definition" and entry.waits and any(row.approved for row in entry.rows()):
            add_proposed_definition(entry, code, text, by=user_id)
        else:
            entry.set_field(name, text)
            entry.concept.edited_fields = sorted({*entry.concept.edited_fields, name})


def describe_term(row: TermRow, values: Mapping[str, Any]) -> None:
    """A term that a person has described stays when its pairs go."""
    for name, given in values.items():
        if name not in DETAILS:
            raise InputError(f"A term has no “{name[:40]}”. It has {', '.join(DETAILS)}.")
        if given == (old := getattr(row, name)):
            continue
        if (value := bool(given) if isinstance(old, bool) else checked_text(name, given)) != old:
            setattr(row, name, value)
            row.edited_fields, row.origin = sorted({*row.edited_fields, name}), row.origin or Origin.MANUAL


def term_row(entry: Entry, term_id: int, *, removed: bool = False) -> TermRow:
    """By the id of its `ConceptTerm`."""
    for row in entry.terms.values():
        if row.pk == term_id and row.removed == removed:
            return row
    raise InputError(
        f"That term {'has not been removed' if removed else 'is no longer in the concept'}. Reload the page."
    )


def give_status(entry: Entry, row: TermRow, status: str) -> None:
    """A language has one preferred term, so the former one becomes admitted. An inflection becomes a term."""
    if status not in STATUSES:
        raise InputError(f"A status is one of {', '.join(STATUSES)}.")
    if entry.waits and row.approved:
        row.proposed_status, row.proposed_as = "" if status == row.status else status, ""
        row.origin = row.origin or Origin.MANUAL
        return
    for other in entry.rows(row.language) if status == PREFERRED else ():
        if other.status == PREFERRED and other is not row and other.approved == row.approved:
            other.status, other.edited = ADMITTED, other.is_fixed
    row.status, row.base, row.edited, row.proposed_status = status, None, True, ""
    pair_up(entry, [row])


def mark_removed(row: TermRow, moved_to: int | None = None) -> None:
    row.removed, row.edited, row.moved_to, row.corrected_to, row.proposed_status = True, True, moved_to, None, ""


def _bring_in(entry: Entry, term: Spelling) -> TermRow:
    """The term's row, new or back from removal."""
    if len(entry.rows(term.language)) >= CONCEPT_TERMS:
        raise InputError(f"A concept can have {CONCEPT_TERMS:,} terms in a language at most.")
    row = entry.terms.get(term) or entry.add_term(term)
    row.removed, row.moved_to, row.corrected_to, row.origin = False, None, None, row.origin or Origin.MANUAL
    row.approved, row.vouched, row.replaces, row.proposed_as = not entry.waits, False, None, ""
    return row


def put_term(entry: Entry, language: str, text: str, status: str = ADMITTED) -> TermRow:
    """Unless it is deprecated, the new term is paired with its like."""
    term = spelling(known_language(entry, language), text)
    same = entry.listed_term(term)
    if same and not (same.approved or entry.waits):  # a member accepts what was proposed
        same.approved, same.replaces = True, None
        give_status(entry, same, status)
        return same
    # Another case or width of a term is worth listing only in order to forbid it.
    if same and (same.term == term or status != DEPRECATED):
        raise InputError(f"The concept already has “{same.term}”. To change how it is written, correct that term.")
    was_removed, others = term in entry.terms, entry.heads(term.language)
    row, base_form = _bring_in(entry, term), get_language(term.language).base_form(term.text) if others else ""
    if status == ADMITTED and not was_removed and (not others or any(base_form == each.term.key for each in others)):
        row.edited = False
    else:
        give_status(entry, row, status)
    pair_up(entry, [row])
    if not others and status != DEPRECATED:  # the first term of its language
        pair_up(entry, entry.heads(), term.language)
    return row


def prefer(entry: Entry, language: str, text: str) -> TermRow:
    """Add the term if the concept lacks it. For an inflection, its base form is preferred."""
    row = entry.head_of(entry.listed_term(spelling(language, text)) or put_term(entry, language, text))
    row.approved |= not entry.waits
    give_status(entry, row, PREFERRED)
    return row


def fold(entry: Entry, row: TermRow, base: TermRow | None) -> None:
    """Make a term an inflection of another or, with no base, a term of its own. Its own inflections follow it."""
    if base is None:
        if row.base:
            entry.head_of(row).edited = True
            row.status, row.base, row.edited = ADMITTED if row.status == PREFERRED else row.status, None, True
            pair_up(entry, [row])
        return
    if base is row or base.language != row.language or base.approved != row.approved:
        raise InputError("A base form is another term of the same language, approved or proposed as this one is.")
    if base.base != row.term:
        base = entry.head_of(base)
    if row.status == PREFERRED and base.status != DEPRECATED:
        base.status = PREFERRED
    for form in entry.forms_of(row):
        form.base, form.edited = base.term, True
    base.base, base.edited = None, True


def respell(entry: Entry, row: TermRow, text: str) -> TermRow:
    """Put another spelling in a term's place, with its status, details, inflections and pairs."""
    old, term = row.term, spelling(row.language, text)
    if term == old:
        return row
    if term in entry.terms and not entry.terms[term].removed:
        raise InputError(f"The concept already has “{term}”. Remove “{old}” instead.")
    if entry.waits and row.approved:
        new = _bring_in(entry, term)
        vars(new).update(row.details(), status=row.status, edited=True, replaces=old, edited_fields=row.edited_fields)
        pair_up(entry, [new])
        return new
    for each in (entry.head_of(row), *entry.forms_of(row)):
        each.edited = True
    entry.rename(row, term)
    row.origin = row.origin or Origin.MANUAL
    entry.terms[old] = TermRow(old, edited=True, removed=True, corrected_to=term)
    return row


def take_out(entry: Entry, head: TermRow) -> None:
    """With its inflections. No verdict or import brings it back; a person can."""
    for row in entry.forms_of(head):
        mark_removed(row)
    if not entry.rows():
        raise InputError("That is the concept's last term. Delete the concept instead.")
    pair_up(entry, [row for row in entry.heads() if _was_paired(entry, row, head)])


def _was_paired(entry: Entry, row: TermRow, other: TermRow) -> bool:
    return any(not pair.mistranslation and {*pair.ends} == {row.term, other.term} for pair in entry.pairs)


def bring_back(entry: Entry, row: TermRow) -> None:
    """A removed term, with the status and the inflections that it had."""
    if row.status == PREFERRED and any(each.status == PREFERRED for each in entry.rows(row.language) if each.is_fixed):
        row.status = ADMITTED
    for form in [row, *(each for each in entry.terms.values() if each.base == row.term)]:
        _bring_in(entry, form.term)
    pair_up(entry, [row])
