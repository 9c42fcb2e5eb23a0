"""What waits for whom. An approver's desk has the terms of their languages, and the reviewers' has the requests."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from curation.approvals.questions import Question, definition_name, term_name
from curation.models import Approver
from lexicon.database.batches import batches
from lexicon.models import ChangeSet, ConceptChange, ConceptTerm, Project, User
from lexicon.termbase.approval import REQUESTERS, Author
from lexicon.termbase.changes import PROPOSAL, Action
from lexicon.termbase.rows import DEPRECATED

WAITS = Q(approved=False) | ~Q(proposed_status="")
REQUESTED = WAITS & Q(proposed_as__in=REQUESTERS)
DECISIONS = (Action.APPROVE, Action.CHANGE, Action.REJECT, Action.PASS_ON)


class Place(NamedTuple):
    """A question's place in the list: the commonest concepts first, and in each the source and the best terms."""

    rarity: int
    concept: int
    language: str
    is_minor: bool
    name: str


@dataclass(frozen=True)
class Desk:
    project: Project
    author: Author
    languages: Collection[str] | None
    """None for all of them."""

    @classmethod
    def of_approver(cls, approver: Approver) -> "Desk":
        return cls(approver.project, Author(approver.user, str(approver), is_approver=True), approver.languages)

    @classmethod
    def of_reviewer(cls, project: Project, user: User) -> "Desk":
        own = project.languages_of(user)
        return cls(project, Author(user), None if own == project.targets else [project.source, *own])

    @property
    def user(self) -> User:
        assert self.author.user
        return self.author.user

    @property
    def passes_on(self) -> bool:
        """Where the client must approve everything, a reviewer can only send a request on to them, or refuse it."""
        return self.project.needs_approval and not self.author.is_approver

    def covers(self, question: Question) -> bool:
        """Whether it is in one of the desk's languages, or holds for every language."""
        return self.languages is None or question.language in ("", *self.languages) or question.is_untranslated

    def _terms(self) -> QuerySet[ConceptTerm]:
        heads, source = ConceptTerm.objects.live(self.project).filter(base=None), Q(term__language=self.project.source)
        if self.languages is not None:
            heads = heads.filter(Q(term__language__in=self.languages) | source & Q(do_not_translate=True))
        others = ConceptTerm.objects.filter(concept=OuterRef("concept"), removed=False)
        if self.author.is_approver:
            is_replaced = Exists(others.filter(WAITS & ~REQUESTED, replaces=OuterRef("term")))
            return heads.filter(WAITS | Q(~is_replaced, ~Q(status=DEPRECATED), vouched=False)).exclude(REQUESTED)
        waiting = REQUESTED if self.passes_on else WAITS
        # A new term and its translation are one question.
        is_translated = Exists(others.filter(waiting).exclude(source))
        return heads.filter(waiting).filter(~source | Q(approved=True) | ~is_translated)

    def _waits(self, proposal: dict[str, Any]) -> bool:
        if proposal["state"] != "open" or not (self.languages is None or proposal["language"] in ("", *self.languages)):
            return False
        return not self.author.is_approver if proposal["as"] in REQUESTERS else not self.passes_on

    def _definitions(self) -> Iterator[Place]:
        rows = self.project.concepts.listed().exclude(proposed_definitions={})
        for pk, frequency, proposals in rows.values_list("pk", "frequency", "proposed_definitions"):
            for key in (key for key, proposal in proposals.items() if self._waits(proposal)):
                yield Place(-frequency, pk, "~", True, definition_name(pk, key))

    def waiting(self) -> list[Place]:
        rows = self._terms().values_list("concept__frequency", "concept", "term__language", "status", "pk")
        terms = (
            Place(
                -frequency, concept, "" if code == self.project.source else code, status != "preferred", term_name(pk)
            )
            for frequency, concept, code, status, pk in rows
        )
        return sorted([*terms, *self._definitions()])

    def count(self) -> int:
        return self._terms().count() + sum(1 for _ in self._definitions())

    def waiting_among(self, questions: Collection[Question]) -> set[str]:
        names = {each.name for each in questions if each.key and each.entry.is_listed and self._waits(each.proposal)}
        for batch in batches([each.row.pk for each in questions if each.row]):
            names.update(map(term_name, self._terms().filter(pk__in=batch).values_list("pk", flat=True)))
        return names

    def acts(self) -> QuerySet[ChangeSet]:
        """The person's decisions, those taken back too."""
        return self.project.change_sets.filter(user=self.user, action__in=DECISIONS)

    def decided(self) -> QuerySet[ConceptChange]:
        """What their standing decisions did, the latest first."""
        changes = ConceptChange.objects.filter(change_set__in=self.acts().filter(undone_by=None))
        return changes.select_related("change_set").defer("differences").order_by("-pk")

    def decided_among(self, questions: Collection[Question]) -> dict[str, ConceptChange]:
        """The person's last word on each question of these concepts."""
        found: dict[str, ConceptChange] = {}
        for batch in batches({each.entry.concept.pk for each in questions}):
            for change in self.decided().filter(concept__in=batch):
                for name in names_touched(change):
                    found.setdefault(name, change)
        return found


def names_touched(change: ConceptChange) -> list[str]:
    """The terms and definitions that it decided on, and not those whose status merely followed."""
    fields = [name for state in change.patch.get("concept", ()) for name in state]
    keys = dict.fromkeys(name.removeprefix(PROPOSAL) for name in fields if name.startswith(PROPOSAL))
    marks = ("approved", "vouched", "removed", "proposed_status", "proposed_as")
    terms = [
        pk
        for pk, (before, after) in change.patch.get("terms", {}).items()
        if after and (not before or after.get("vouched") or any(before.get(name) != after.get(name) for name in marks))
    ]
    return [*map(term_name, terms), *(definition_name(change.concept_id, key) for key in keys)]
