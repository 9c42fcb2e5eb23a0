"""What the standing answers add up to: verdicts, and the items that are left for a reviewer."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from curation.judgments.standing import DECIDED, changes_study_answer, remarks_of, ruling_among
from curation.models import (
    Answer,
    CandidateSet,
    CurrentAnswer,
    Item,
    JudgedItem,
    Referral,
    ReviewPolicy,
    StudyAnswer,
    Verdict,
)
from mlcore.measures.agreement import plurality


def decide(answers: Sequence[CurrentAnswer], policy: ReviewPolicy) -> str:
    """The verdict that an item's standing answers add up to. Only the order of rulings matters."""
    if ruling := ruling_among(answers):
        return ruling.answer
    decided = [answer for answer in answers if answer.answer in DECIDED]
    votes = Counter(answer.answer for answer in decided)
    if any(answer.conflicting for answer in decided):
        return Verdict.DISPUTED
    if policy.rule == ReviewPolicy.Rule.MAJORITY and votes:
        leader, count = votes.most_common(1)[0]
        if count > max(len(decided), policy.judges_required) / 2:
            return leader
        return Verdict.DISPUTED if len(answers) >= policy.judges_required and len(votes) > 1 else Verdict.PENDING
    if len(votes) > 1:
        return Verdict.DISPUTED
    if policy.rule == ReviewPolicy.Rule.AGREE and len(decided) >= policy.judges_required:
        return decided[0].answer
    return Verdict.PENDING


def _backing_remarks(answers: Sequence[CurrentAnswer], verdict: str) -> Counter[tuple[Any, ...]]:
    backing = [answer for answer in answers if answer.answer == verdict]
    ruling = ruling_among(backing)
    return Counter(remarks_of(answer.judgment) for answer in ([ruling] if ruling else backing))


def _reason_to_refer(answers: Sequence[CurrentAnswer], verdict: str, policy: ReviewPolicy) -> str | None:
    if verdict == Verdict.DISPUTED:
        return Referral.Reason.CONFLICT
    if verdict != Verdict.PENDING:
        leaders = [count for _, count in _backing_remarks(answers, verdict).most_common(2)]
        return Referral.Reason.LABELS if len(leaders) == 2 and leaders[0] == leaders[1] else None
    if any(answer.answer == Answer.UNSURE for answer in answers):
        return Referral.Reason.UNSURE
    if not answers:
        return None
    return Referral.Reason.CONFIRM if len(answers) >= policy.judges_required else Referral.Reason.SHORT


def _outcome(answers: Sequence[CurrentAnswer], verdict: str) -> dict[str, Any]:
    """The labels and correction of the ruling, or else those most often given with the winning answer."""
    remarks = _backing_remarks(answers, verdict)
    if not remarks:
        return {}
    # Ties go by content, not by arrival, so that answers given at once settle as they would in sequence.
    chosen = max(remarks, key=lambda remark: (remarks[remark], remark))
    names = ("label", "specific", "general", "source", "target")
    return {name: value for name, value in zip(names, chosen, strict=True) if value}


def is_undecided_in_a_study(
    rows: Sequence[JudgedItem], asked: Mapping[int, StudyAnswer], ignored: Collection[int]
) -> bool:
    """Whether the judges of some study are tied on an item, or all unsure. `asked` is by judgment."""
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    given = [(asked[row.judgment_id].draw, row) for row in rows if row.judgment_id in asked]
    for (draw, user_id), row in {(draw, row.judgment.user_id): row for draw, row in given}.items():
        if user_id not in ignored:
            own = (later for later in rows if later.judgment.user_id == user_id)
            changes = [later for later in own if changes_study_answer(later.judgment, row.judgment, draw.study)]
            answer = [row, *changes][-1].answer
            votes[draw.pk].update([answer] if answer in DECIDED else [])
    return any(plurality(tally) is None for tally in votes.values())


class Result(NamedTuple):
    verdict: str
    outcome: dict[str, Any]
    referral: str | None


def result_of(item: Item, answers: Sequence[CurrentAnswer], policy: ReviewPolicy, *, is_undecided: bool) -> Result:
    """From the answers that count. The seed of a set under review is confirmed, whatever they say."""
    owner = item.candidate_set
    if owner and owner.seed_id == item.pk and owner.state == CandidateSet.State.ACTIVE:
        return Result(Verdict.YES, _outcome(answers, Verdict.YES), None)
    verdict = decide(answers, policy)
    reason = _reason_to_refer(answers, verdict, policy)
    if is_undecided and reason in (None, Referral.Reason.SHORT) and not ruling_among(answers):
        reason = Referral.Reason.STUDY
    return Result(verdict, _outcome(answers, verdict), reason)
