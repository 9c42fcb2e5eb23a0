"""How the judges of one set share its questions. It goes by what colleagues were asked, never by what they said."""

from collections.abc import Collection
from typing import NamedTuple

from curation.judgments.cases import Vote
from curation.judgments.ledger import Ledger
from curation.judgments.overlap import judges_wanted
from curation.models import Assignment, Judgment, ReviewPolicy


class Share(NamedTuple):
    """One person's part in a set."""

    owed: frozenset[int] = frozenset()
    """Members that a colleague has answered and that need this person's answer too."""
    taken: frozenset[int] = frozenset()
    """Members that have all the answers that they need."""
    follows: bool = False
    """An earlier judge has seen the procedure through, so this person is asked only what is owed."""


def _has_enough(votes: Collection[Vote], wanted: int) -> bool:
    return len(votes) >= wanted or any(vote.is_ruling for vote in votes)


def needs_another(votes: Collection[Vote], wanted: int, policy: ReviewPolicy) -> bool:
    """A study has its own judges. A bulk decision is asked again only where its verdict depends on that."""
    passed_on = {Judgment.How.SINGLE, Judgment.How.GROUP, Judgment.How.IMPORT}
    if policy.judges_required > 1:
        passed_on.add(Judgment.How.BULK)
    return not _has_enough(votes, wanted) and any(vote.how in passed_on for vote in votes)


def share_of(ledger: Ledger, assignment: Assignment) -> Share:
    policy, candidate_set, left_out = ledger.policy, assignment.candidate_set, {assignment.user_id, *ledger.ignored}
    wanted = judges_wanted(policy, candidate_set.pk)
    others = {
        pk: theirs
        for pk, votes in ledger.votes.items()
        if pk != candidate_set.seed_id and (theirs := [votes[user_id] for user_id in votes.keys() - left_out])
    }
    if wanted == 1 and not others:
        return Share()
    earlier = [judge for judge in ledger.judges if not assignment.pk or judge.assignment < assignment.pk]
    if len(earlier) >= wanted:
        return Share()  # they opened a set that did not need them, so they review it as if alone
    return Share(
        owed=frozenset(pk for pk, votes in others.items() if needs_another(votes, wanted, policy)),
        taken=frozenset(pk for pk, votes in others.items() if _has_enough(votes, wanted)),
        follows=any(judge.has_finished for judge in earlier),
    )
