"""Readers' requests, which are proposals under their name, and what became of them."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from django.db.models import QuerySet

from lexicon.models import ChangeSet, Concept, ConceptChange, ConceptTerm, Project, User
from lexicon.termbase import approval
from lexicon.termbase.changes import Action
from lexicon.termbase.differences import Difference
from lexicon.termbase.entries import Entry, entries_by_id
from lexicon.termbase.merge import surviving
from lexicon.termbase.rows import DEPRECATED, PREFERRED
from lexicon.termbase.search import find_concepts
from lexicon.termbase.spellings import Spelling
from mlcore.errors import InputError

MOST_WAITING = 1000
WAITING, ACCEPTED, DECLINED = "Waiting", "Accepted", "Declined"


class Outcome(NamedTuple):
    language: str
    text: str
    what: str
    """term, definition, or ban"""
    state: str
    instead: str = ""
    """The term to use, where the one asked for was declined."""


class Request(NamedTuple):
    change: ConceptChange
    entry: Entry
    outcomes: list[Outcome]


def _check_room(project: Project, user: User) -> None:
    if ConceptTerm.objects.waiting(project).filter(proposed_by=user).count() >= MOST_WAITING:
        raise InputError(f"{MOST_WAITING:,} of your requests still wait for an answer, which is the limit.")


def request_term(project: Project, user: User, terms: Mapping[str, str], reason: str) -> ChangeSet:
    _check_room(project, user)
    if not (given := {code: text for code, text in terms.items() if text.strip()}):
        raise InputError("Write the term that you are asking for.")
    holders = [find_concepts(project, text, language=code, exact=True) for code, text in given.items()]
    if known := holders[0].filter(pk__in=holders[-1].values("pk")).first():
        raise InputError("The term base has this already." if known.approved else "This has been asked for already.")
    return approval.propose_concept(project, approval.Author(user), given, reason=reason)


def request_change(user: User, concept: Concept, language: str, text: str, reason: str) -> ChangeSet:
    """Another term in the place of the one to use, or a first one for the language."""
    project, author = concept.project, approval.Author(user)
    _check_room(project, user)
    in_use = ConceptTerm.objects.in_force(project).filter(concept=concept, term__language=language, base=None)
    if old := in_use.filter(status=PREFERRED).first():
        return approval.propose_change(project, author, old.pk, text, reason=reason)
    return approval.propose_term(project, author, concept, language, text, reason=reason)


def requests_of(project: Project, user: User) -> QuerySet[ConceptChange]:
    own = project.change_sets.filter(user=user, action=Action.PROPOSE, undone_by=None)
    return ConceptChange.objects.filter(change_set__in=own).select_related("change_set", "concept").order_by("-pk")


def _term_outcome(entry: Entry, asked: Difference) -> Outcome:
    term, is_ban = Spelling(asked.language, asked.source or asked.target), asked.after == DEPRECATED
    row, leader = entry.terms.get(entry.written(term)), entry.leading(asked.language)
    if not row or row.removed or not entry.is_listed:
        state = DECLINED
    elif row.is_waiting:
        state = WAITING
    else:
        is_granted = row.status == asked.after if asked.what != "term" or is_ban else row.status != DEPRECATED
        state = ACCEPTED if is_granted else DECLINED
    has_other = state == DECLINED and not is_ban and leader and leader.approved and leader.status != DEPRECATED
    return Outcome(*term, "ban" if is_ban else "term", state, leader.term.text if leader and has_other else "")


def _outcomes(entry: Entry, change: ConceptChange) -> Iterator[Outcome]:
    states = {"open": WAITING, "approved": ACCEPTED}
    definitions = {each["text"]: each["state"] for each in entry.concept.proposed_definitions.values()}
    for asked in (Difference(*each) for each in change.differences):
        if asked.after and (asked.what == "proposed status" or (asked.what == "term" and not asked.before)):
            yield _term_outcome(entry, asked)
        elif asked.what == "proposed definition" and asked.after:
            state = states.get(definitions.get(asked.after, ""), DECLINED)
            yield Outcome(asked.language, asked.after, "definition", state)


def with_outcomes(project: Project, changes: Collection[ConceptChange]) -> list[Request]:
    """Read from the term base as it is now, so that an undone decision shows as waiting again."""
    homes = {change.pk: surviving(change.concept).pk for change in changes}
    entries = entries_by_id(project, set(homes.values()))
    return [Request(change, entry := entries[homes[change.pk]], list(_outcomes(entry, change))) for change in changes]
