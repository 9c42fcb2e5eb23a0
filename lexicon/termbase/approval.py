"""Proposing terms, changes and definitions, and deciding on them. Each act is a change set, and can be taken back."""

from collections.abc import Collection, Hashable, Mapping
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, Q

from lexicon.models import ChangeSet, Concept, ConceptTerm, Maker, Origin, Project, User
from lexicon.termbase import operations
from lexicon.termbase.changes import Action, changing, editable, if_stored
from lexicon.termbase.edits import start_concept
from lexicon.termbase.entries import Entry
from lexicon.termbase.operations import checked_text, give_status, known_language, put_term, term_row
from lexicon.termbase.revisions import revision_of
from lexicon.termbase.rows import ADMITTED, DEPRECATED, PREFERRED, TermRow
from lexicon.termbase.spellings import spelling
from mlcore.errors import InputError

REQUESTERS = (Maker.PERSON, Maker.PROGRAM)
"""Their proposals go to the reviewers first."""


class Author(NamedTuple):
    """Who proposes or decides. The caller has checked that they may."""

    user: User | None
    name: str = ""
    """For someone without an account, or a program."""
    kind: str = Maker.PERSON
    is_approver: bool = False
    """Their word is marked, and no suggestion, import or judgment reverses it."""

    def act(self, project: Project, action: str) -> ChangeSet:
        return ChangeSet(project=project, user=self.user, name=self.name[:200], action=action)

    @property
    def user_id(self) -> int | None:
        return self.user.pk if self.user else None


class Decision(NamedTuple):
    """On a term or on a proposed definition. A term that is replaced becomes deprecated, unless it `may_stay`."""

    action: str
    """APPROVE, CHANGE, REJECT or PASS_ON"""
    concept: int
    term: int | None = None
    """The id of a `ConceptTerm`."""
    definition: str = ""
    """A key of the concept's `proposed_definitions`."""
    text: str = ""
    """What a change puts in its place."""
    may_stay: bool = False


class LanguageCount(NamedTuple):
    """Numbers of concepts."""

    concepts: int
    translated: int
    """With a term that may be used, proposed or approved, or not to be translated."""
    approved: int
    vouched: int
    """Approved by an approver."""
    waiting: int


def _sign(row: TermRow, author: Author, reason: str) -> None:
    row.proposed_by, row.proposed_as, row.reason = author.user_id, str(author.kind), checked_text("reason", reason)


def _proposed_term(entry: Entry, author: Author, language: str, text: str, status: str, reason: str) -> TermRow:
    entry.waits, term = True, spelling(known_language(entry, language), text)
    known = entry.terms.get(entry.written(term))
    if known and known.vouched and author.kind != Maker.PERSON:
        raise InputError(f"An approver has decided on “{known.term}”, so only a person can propose a change to it.")
    row = entry.terms.get(term) if status == DEPRECATED else entry.listed_term(term)
    if not row or row.removed:
        row = put_term(entry, *term, status)
    elif (row := entry.head_of(row)).is_waiting:
        raise InputError(f"“{row.term}” has been proposed already, and waits for approval.")
    elif status == row.status or (status, row.status) == (ADMITTED, PREFERRED):
        raise InputError(
            f"The concept already has “{row.term}” as {'a' if row.status != ADMITTED else 'an'} {row.status} term."
        )
    else:
        give_status(entry, row, status)
    _sign(row, author, reason)
    return row


def _propose_definition(entry: Entry, author: Author, language: str, text: str, reason: str) -> None:
    maker = {
        "by": author.user_id,
        "as": str(author.kind),
        "name": author.name,
        "reason": checked_text("reason", reason),
    }
    operations.add_proposed_definition(entry, language, text, **maker)


def propose_concept(
    project: Project, author: Author, terms: Mapping[str, str], *, definition: str = "", reason: str = ""
) -> ChangeSet:
    """`terms` are by language; one is enough. A concept that only lacks some of them is proposed those."""
    with changing(change_set := author.act(project, Action.PROPOSE)) as draft:
        entry = start_concept(draft, terms, definition := checked_text("definition", definition), waits=True)
        for row in (row for row in entry.rows() if not (row.approved or row.proposed_as)):
            _sign(row, author, reason)
        if definition and definition != entry.concept.definition:
            _propose_definition(entry, author, "", definition, reason)
    return change_set


def propose_term(
    project: Project,
    author: Author,
    concept: Concept,
    language: str,
    text: str,
    *,
    status: str = ADMITTED,
    reason: str = "",
) -> ChangeSet:
    """A further term, or another status for one that the concept has."""
    with changing(change_set := author.act(project, Action.PROPOSE)) as draft:
        _proposed_term(editable(draft, concept.pk), author, language, text, status, reason)
    return change_set


def propose_change(project: Project, author: Author, term_id: int, text: str, *, reason: str = "") -> ChangeSet:
    """Another term in the place of this one, which stays in force until that is approved."""
    with changing(change_set := author.act(project, Action.PROPOSE)) as draft:
        if not (found := ConceptTerm.objects.live(project).filter(pk=term_id).first()):
            raise InputError("That term is no longer in the term base. Reload the page.")
        entry = draft.entry(found.concept_id)
        old = entry.head_of(term_row(entry, term_id))
        if (term := spelling(old.language, text)) != old.term and term.key == old.term.key:
            entry.waits = True
            _sign(operations.respell(entry, old, text), author, reason)
        else:
            status = ADMITTED if old.status == DEPRECATED else old.status
            _proposed_term(entry, author, *term, status, reason).replaces = old.term
    return change_set


def propose_definition(
    project: Project, author: Author, concept: Concept, text: str, *, language: str = "", reason: str = ""
) -> ChangeSet | None:
    """For the concept, or for one of its languages. None if the same text waits already."""
    with changing(change_set := author.act(project, Action.PROPOSE)) as draft:
        entry = editable(draft, concept.pk)
        language, text = language and known_language(entry, language), checked_text("definition", text)
        if not text or text == entry.field(f"definition:{language}"):
            raise InputError("Propose a definition that differs from the one that the concept has.")
        _propose_definition(entry, author, language, text, reason)
    return if_stored(change_set)


def _settle(entry: Entry, row: TermRow, status: str, is_vouched: bool) -> None:
    for form in entry.forms_of(row):
        form.approved = True
    give_status(entry, row, status)
    row.origin, row.replaces, row.vouched = row.origin or Origin.MANUAL, None, row.vouched or is_vouched
    if row.do_not_translate:
        row.edited_fields = sorted({*row.edited_fields, "do_not_translate"})


def _approve(entry: Entry, row: TermRow, author: Author, may_stay: bool) -> None:
    """A translation is approved for its source term, so that is approved with it."""
    status, old = row.proposed_status or row.status, entry.terms.get(row.replaces) if row.replaces else None
    forms = {form.term for form in entry.forms_of(row)}
    sources = [entry.head_of(entry.terms[p.source]) for p in entry.pairs if p.target in forms and not p.removed]
    for source in sources if not any(each.approved for each in sources) else ():
        _settle(entry, source, source.status, False)
    if old and not old.removed:
        _settle(entry, old, ADMITTED if may_stay and old.status != DEPRECATED else DEPRECATED, author.is_approver)
    _settle(entry, row, status, author.is_approver)


def _change(entry: Entry, old: TermRow, author: Author, decision: Decision) -> None:
    term, status = spelling(old.language, decision.text), old.proposed_status or old.status
    if term == old.term:
        row = old
    elif term.key == old.term.key and term not in entry.terms:  # only its case differs, so nothing is forbidden
        row = operations.respell(entry, old, decision.text)
    else:
        if old.replaces and (first := entry.terms.get(old.replaces)) and first.term != term and not first.removed:
            _settle(entry, first, DEPRECATED, author.is_approver)
        row = entry.listed_term(term) or put_term(entry, *term)
        row.replaces, row.base, row.proposed_status = old.term, None, ADMITTED if status == DEPRECATED else status
        if row.status == PREFERRED and row.approved:
            row.proposed_status = PREFERRED
    _approve(entry, row, author, decision.may_stay)


def _reject(entry: Entry, row: TermRow, author: Author) -> None:
    """A proposed term goes, and a proposed change is dropped. A term that is in force becomes deprecated."""
    if row.approved:
        is_change = row.proposed_status not in ("", row.status)
        _settle(entry, row, row.status if is_change else DEPRECATED, author.is_approver)
        return
    for form in entry.forms_of(row):
        operations.mark_removed(form)
        form.vouched = author.is_approver


def _decide_term(entry: Entry, row: TermRow, author: Author, decision: Decision) -> None:
    if decision.action == Action.APPROVE:
        _approve(entry, row, author, decision.may_stay)
    elif decision.action == Action.CHANGE:
        _change(entry, row, author, decision)
    elif decision.action == Action.REJECT:
        _reject(entry, row, author)
    else:
        row.proposed_as = Maker.TEAM


def _decide_definition(entry: Entry, author: Author, decision: Decision) -> None:
    """The proposal stays, with the outcome as its `state`."""
    concept, key = entry.concept, decision.definition
    if (proposal := concept.proposed_definitions.get(key, {})).get("state") != "open":
        raise InputError("That definition no longer waits for approval. Reload the page.")
    text = checked_text("definition", decision.text) if decision.action == Action.CHANGE else proposal["text"]
    if not text:
        raise InputError("Write the definition that should be used, or reject this one.")
    outcomes = {key: {"as": Maker.TEAM.value} if decision.action == Action.PASS_ON else {"state": "rejected"}}
    if decision.action in (Action.APPROVE, Action.CHANGE):
        chosen = operations.add_proposed_definition(entry, proposal["language"], text, by=author.user_id)
        outcomes[chosen] = {"state": "approved"}
        operations.describe(entry, {f"definition:{proposal['language']}": text})
    concept.proposed_definitions = {
        at: each | outcomes.get(at, {}) for at, each in concept.proposed_definitions.items()
    }


def decide(change_set: ChangeSet, author: Author, decisions: Collection[Decision]) -> None:
    """All or none of them, as the change set or as more of it. It stays unsaved if nothing changes."""
    with changing(change_set, by_approver=author.is_approver) as draft:
        draft.load_ids(decision.concept for decision in decisions)
        for decision in decisions:
            entry = editable(draft, decision.concept)
            entry.waits = False
            if decision.term:
                _decide_term(entry, entry.head_of(term_row(entry, decision.term)), author, decision)
            else:
                _decide_definition(entry, author, decision)


def counts(project: Project) -> dict[str, LanguageCount]:
    """For the source, each target, and any other language that has terms."""
    last = project.concepts.order_by("-changed_at").values_list("changed_at", flat=True).first()
    return dict(_counts(project, (project.uid, revision_of(project), last, project.source, *project.targets)))


@lru_cache(maxsize=32)
def _counts(project: Project, state: Hashable) -> dict[str, LanguageCount]:
    live, total = ConceptTerm.objects.live(project), project.concepts.listed().count()
    as_they_are = live.filter(do_not_translate=True, term__language=project.source)
    usable = ~Q(status=DEPRECATED)
    conditions = usable, usable & Q(approved=True), usable & Q(approved=True, vouched=True)
    waiting = Q(approved=False) | ~Q(proposed_status="")
    numbers = {f"n{at}": Count("concept", filter=each, distinct=True) for at, each in enumerate((*conditions, waiting))}
    # A term that is not to be translated stands in every language.
    everywhere = list(as_they_are.aggregate(**numbers).values())
    rest = live.exclude(concept__in=as_they_are.values("concept")).values_list("term__language").annotate(**numbers)
    found = {code: [0] * len(numbers) for code in (project.source, *project.targets)} | {r[0]: r[1:] for r in rest}
    return {code: LanguageCount(total, *map(sum, zip(own, everywhere, strict=True))) for code, own in found.items()}
