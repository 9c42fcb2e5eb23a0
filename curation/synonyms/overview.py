"""Every member of a set with its state, and why it is in that state."""

from dataclasses import dataclass

from curation.models import Answer, CandidateSet, Item, ReviewPolicy, Verdict
from curation.synonyms.inference import Standing, own_answers, verdict_standing
from lexicon.models import Project, Role, User

STATES = ("seed", "confirmed", "inferred", "disputed", "unsure", "pending", "open", "rejected")
STATE_OF_ANSWER: dict[str, str] = {
    Answer.YES: "confirmed",
    Answer.NO: "rejected",
    Answer.UNSURE: "unsure",
    Verdict.DISPUTED: "disputed",
    Verdict.PENDING: "pending",
}


@dataclass(frozen=True)
class MemberRow:
    item: Item
    state: str
    probability: float | None
    reason: str
    via: Item | None
    """For an inferred member, the confirmed one that brought it in."""
    path: list[Item]
    """The members that the walk passed through to reach it."""


def _path(item: Item, by_rank: dict[int, Item]) -> list[Item]:
    path: list[Item] = []
    while item.parent_rank in by_rank and len(path) < len(by_rank):
        item = by_rank[item.parent_rank]
        path.insert(0, item)
    return path


def member_rows(project: Project, candidate_set: CandidateSet, user: User, role: Role) -> list[MemberRow]:
    """Reviewers see the verdicts. An annotator sees only what follows from their own answers."""
    sees_verdicts = role.includes(Role.REVIEWER)
    is_blind = ReviewPolicy.of(project).blind and not sees_verdicts
    own = own_answers(candidate_set, user)
    standing = verdict_standing(project, candidate_set) if sees_verdicts else Standing(project, candidate_set, own)
    items = candidate_set.members.with_terms().in_bulk()
    by_rank = {item.rank: item for item in items.values() if item.rank is not None}
    inferred = {} if is_blind else standing.inferred()
    rows = []
    for pk in sorted(standing.position.keys() & items.keys()):
        item = items[pk]
        state = STATE_OF_ANSWER.get(standing.answers.get(pk, ""), "inferred" if pk in inferred else "open")
        if pk == candidate_set.seed_id:
            state = "seed"
        elif state in ("open", "pending") and pk in own:
            state = "unsure" if own[pk] == Answer.UNSURE else "pending"
        probability, reason = (None, "") if is_blind else (standing.probability(pk), standing.reason(pk))
        rows.append(MemberRow(item, state, probability, reason, items.get(inferred.get(pk)), _path(item, by_rank)))
    return sorted(rows, key=lambda row: (STATES.index(row.state), -(row.probability or 0), -(row.item.frequency or 0)))
