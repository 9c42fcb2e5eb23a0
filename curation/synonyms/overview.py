"""Every member of a set with its state, and why it is in that state."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from curation.judgments.ledger import Ledger
from curation.models import Answer, CandidateSet, Item, JudgedItem, Judgment, ReviewPolicy, Verdict
from curation.synonyms.inference import Standing, verdict_standing
from lexicon.models import Project, Role, User

WITHOUT_COMMENTS = (Judgment.How.BULK, Judgment.How.IMPORT, Judgment.How.STUDY)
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
    remark: Judgment | None = None
    """The answer that made it a mistranslation, another concept or a corrected pair."""
    comments: Sequence[Judgment] = ()


def _said(project: Project, candidate_set: CandidateSet, only: User | None) -> dict[int, list[JudgedItem]]:
    """For each member, the rows that are not withdrawn, oldest first."""
    members = candidate_set.members.all()
    rows = JudgedItem.objects.filter(judgment__undone_by=None).exclude(answer=Answer.UNDO)
    # Forms that have no comment field do not clear one.
    rows = rows.exclude(judgment__how__in=WITHOUT_COMMENTS, judgment__label="", judgment__comment="")
    if only:
        rows = rows.filter(judgment__user=only)
    else:
        rows = rows.exclude(judgment__user__in=project.set_aside.values("user"))
    survivor_of = {pk: pk for pk in members.values_list("pk", flat=True)}
    twins = Item.objects.filter(merged_into__in=members)
    while found := dict(twins.values_list("pk", "merged_into")):
        survivor_of |= {pk: survivor_of[into] for pk, into in found.items() if into}
        twins = Item.objects.filter(merged_into__in=list(found))
    said = defaultdict(list)
    for row in rows.filter(item__in=list(survivor_of)).select_related("judgment__user").order_by("pk"):
        said[survivor_of[row.item_id]].append(row)
    return said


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
    own = Ledger(project, candidate_set).answers_of(user.pk)
    standing = verdict_standing(project, candidate_set) if sees_verdicts else Standing(project, candidate_set, own)
    items = candidate_set.members.with_terms().in_bulk()
    by_rank = {item.rank: item for item in items.values() if item.rank is not None}
    inferred = {} if is_blind else standing.inferred()
    said = _said(project, candidate_set, None if sees_verdicts else user)
    own_standing = set(user.answers.filter(item__candidate_set=candidate_set).values_list("item", "judgment"))
    rows = []
    for pk in sorted(standing.position.keys() & items.keys()):
        item = items[pk]
        state = STATE_OF_ANSWER.get(standing.answers.get(pk, ""), "inferred" if pk in inferred else "open")
        if pk == candidate_set.seed_id:
            state = "seed"
        elif state in ("open", "pending") and pk in own:
            state = "unsure" if own[pk] == Answer.UNSURE else "pending"
        probability, reason = (None, "") if is_blind else (standing.probability(pk), standing.reason(pk))
        noes = [row.judgment for row in said[pk] if row.answer == Answer.NO and row.judgment.label]
        if sees_verdicts:
            remarks = [each for each in noes if each.label == item.outcome.get("label")]
        else:
            remarks = [each for each in noes if (pk, each.pk) in own_standing]
        comments = {row.judgment.user_id: row.judgment for row in said[pk]}
        rows.append(
            MemberRow(
                item,
                state,
                probability,
                reason,
                via=items.get(inferred.get(pk)),
                path=_path(item, by_rank),
                remark=remarks[-1] if remarks and state == "rejected" else None,
                comments=[each for each in comments.values() if each.comment],
            )
        )
    return sorted(rows, key=lambda row: (STATES.index(row.state), -(row.probability or 0), -(row.item.frequency or 0)))
