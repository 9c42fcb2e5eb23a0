"""What stands on one set. A request reads it once, and keeps it in step with what it writes."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from django.db.models import F

from curation.judgments.cases import VOTE_COLUMNS, Case, Vote, Votes, load_cases, read_votes
from curation.judgments.locks import lock_items, lock_set
from curation.judgments.places import judges_at_work
from curation.models import Answer, CandidateSet, CurrentAnswer, Item, ReviewPolicy
from lexicon.models import Project
from mlcore.errors import InputError

SET_COLUMNS = [field.attname for field in CandidateSet._meta.concrete_fields]


class Judge(NamedTuple):
    assignment: int
    has_finished: bool


def _judges(project: Project, set_ids: Collection[int]) -> list[tuple[int, Judge]]:
    """Each with their set."""
    rows = judges_at_work(project).filter(candidate_set__in=set_ids).values_list("candidate_set", "pk", "finished_at")
    return [(set_id, Judge(pk, bool(finished_at))) for set_id, pk, finished_at in rows]


class Ledger:
    """With no set, it serves word pairs, or items of several sets whose locks the caller holds."""

    def __init__(self, project: Project, candidate_set: CandidateSet | None = None) -> None:
        self.project, self.candidate_set = project, candidate_set

    @classmethod
    def of_sets(cls, project: Project, sets: Sequence[CandidateSet]) -> dict[int, "Ledger"]:
        """In three queries for them all."""
        ledgers, ignored = {each.pk: cls(project, each) for each in sets}, cls(project).ignored if sets else set()
        for ledger in ledgers.values():
            ledger.ignored, ledger.votes, ledger.judges = ignored, {}, []
        answers = CurrentAnswer.objects.filter(item__candidate_set__in=list(ledgers))
        for set_id, item_id, user_id, *vote in answers.values_list(
            "item__candidate_set", "item", "user", *VOTE_COLUMNS
        ):
            ledgers[set_id].votes.setdefault(item_id, {})[user_id] = Vote._make(vote)
        for set_id, judge in _judges(project, list(ledgers)):
            ledgers[set_id].judges.append(judge)
        return ledgers

    @property
    def policy(self) -> ReviewPolicy:
        return ReviewPolicy.of(self.project)

    @cached_property
    def ignored(self) -> set[int]:
        """The people who are set aside."""
        return set(self.project.set_aside.values_list("user", flat=True))

    @cached_property
    def votes(self) -> Votes:
        # Given a join, SQLite would go through all the answers and not through the set's members.
        return read_votes(CurrentAnswer.objects.filter(item__in=Item.objects.filter(candidate_set=self.candidate_set)))

    @cached_property
    def judges(self) -> list[Judge]:
        """Those who hold a place."""
        return [judge for _, judge in _judges(self.project, [self.candidate_set.pk])] if self.candidate_set else []

    def answers_of(self, user_id: int) -> dict[int, str]:
        own = {pk: votes[user_id] for pk, votes in self.votes.items() if user_id in votes}
        return {pk: Answer.UNSURE if vote.conflicting else vote.answer for pk, vote in own.items()}

    def forget(self) -> None:
        """After a write that did not go through this ledger, or one that was rolled back."""
        for name in ("ignored", "votes", "judges"):
            vars(self).pop(name, None)

    def lock(self, item_ids: Collection[int] = ()) -> None:
        """Lock the set or, for word pairs, these items. What was read before that no longer counts, the policy too."""
        self.forget()
        if not (owner := self.candidate_set):
            lock_items(item_ids)
            self.project.policy = ReviewPolicy.as_stored(self.project)
            return
        locked = CandidateSet.objects.filter(pk=owner.pk).select_for_update(no_key=True, of=["self"])
        rows = list(locked.select_related("project__policy").annotate(aside=F("project__set_aside__user")))
        if not rows:
            raise InputError("That set is gone, as a new build no longer proposes it.")
        for name in SET_COLUMNS:
            setattr(owner, name, getattr(rows[0], name))
        self.project.policy = ReviewPolicy.of(rows[0].project)
        self.ignored = {aside for row in rows if (aside := vars(row)["aside"])}
        if owner.merged_into:
            lock_set(owner.merged_into)

    def cases(self, item_ids: Collection[int]) -> list[Case]:
        """Under the lock. A member that nobody has answered has nothing to read."""
        owner = self.candidate_set
        if not owner or owner.merged_into_id:
            return load_cases(item_ids)
        known = [pk for pk in item_ids if pk in self.votes or pk == owner.seed_id]
        cases = load_cases(known, self.votes) if known else []
        for pk in set(item_ids).difference(case.item.pk for case in cases):
            item = Item(pk=pk, project_id=owner.project_id, pair_id=owner.pair_id)
            cases.append(Case(item, {pk: item}))
        for case in cases:
            case.item.candidate_set = owner
        return cases
