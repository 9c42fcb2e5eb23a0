"""What to ask one person about one set. It never depends on what a colleague answered."""

import hashlib
import random
from collections.abc import Collection
from dataclasses import dataclass

from curation.judgments.ledger import Ledger
from curation.judgments.sharing import share_of
from curation.models import Answer, Assignment, Judgment, ReviewPolicy
from curation.synonyms.inference import Standing
from lexicon.data.builds import open_build
from mlcore.synonyms.review import LARGEST_GROUP


@dataclass(frozen=True)
class Question:
    items: list[int]
    """One answer stands for them all."""
    why: str
    sampling_probability: float | None
    scores: list[float | None]
    model: str
    blind: bool
    with_context: bool

    @property
    def shows_hints(self) -> bool:
        """A score or a reason would sway the very answers that measure the classifier."""
        return not self.blind and self.why != Judgment.Why.SAMPLED


def own_standing(ledger: Ledger, assignment: Assignment) -> Standing:
    answers = ledger.answers_of(assignment.user_id)
    return Standing(ledger.project, assignment.candidate_set, answers, split=assignment.split, go_on=assignment.go_on)


def question_on(
    standing: Standing, items: list[int], why: str = Judgment.Why.CHOSEN, sampling_probability: float | None = None
) -> Question:
    build = open_build(standing.pair)
    return Question(
        items=items,
        why=why,
        sampling_probability=sampling_probability,
        scores=[standing.probability(pk) for pk in items],
        model=standing.model,
        blind=ReviewPolicy.of(standing.project).blind,
        with_context=bool(build and build.concordance),
    )


def _owed_question(standing: Standing, assignment: Assignment, owed: Collection[int]) -> Question:
    """Shuffled, and grouped afresh, so that neither order nor grouping tells how the first judge answered."""
    groups, position = standing.review.scores.groups, standing.position
    split = {groups[position[pk]] for pk in assignment.split if pk in position}
    members = sorted(owed, key=position.__getitem__)

    def place(pk: int) -> tuple[bool, bytes]:
        group = groups[position[pk]]
        lot = f"{assignment.candidate_set_id} {assignment.user_id} {group} {pk if group in split else ''}"
        return group not in split, hashlib.sha256(lot.encode()).digest()

    first = min(members, key=place)
    group = groups[position[first]]
    alone = group in split or standing.review.procedure != ReviewPolicy.Procedure.GUIDED
    items = [first] if alone else [pk for pk in members if groups[position[pk]] == group][:LARGEST_GROUP]
    return question_on(standing, items, Judgment.Why.GUIDED)


def next_question(ledger: Ledger, standing: Standing, assignment: Assignment) -> Question | None:
    """What the set's other judges were asked, then the person's own procedure. None when it is time to stop."""
    share = share_of(ledger, assignment)
    unanswered = standing.position.keys() - standing.answers.keys()
    if owed := share.owed & unanswered:
        return _owed_question(standing, assignment, owed)
    if not assignment.go_on:
        if share.follows:
            return None
        if taken := share.taken & unanswered:
            answers = standing.answers | dict.fromkeys(taken, Answer.UNSURE)
            standing = Standing(standing.project, standing.candidate_set, answers, split=assignment.split)
    return _own_question(standing, assignment)


def _only_inferred(standing: Standing) -> Question | None:
    """A set with nothing else to ask would finish unseen, and its inferred members would never be confirmed."""
    inferred = list(standing.inferred()) if standing.answers.keys() == {standing.seed_id} else []
    if not inferred:
        return None
    size = LARGEST_GROUP if standing.review.procedure == ReviewPolicy.Procedure.GUIDED else 1
    return question_on(standing, inferred[:size], Judgment.Why.GUIDED)


def _own_question(standing: Standing, assignment: Assignment) -> Question | None:
    # Seeded by the state of the review, so that a reload or an undo shows the same question again.
    rng = random.Random(f"{assignment.candidate_set_id} {assignment.user_id} {len(standing.answers)}")
    audit_is_due = rng.random() < ReviewPolicy.of(standing.project).audit_share and not assignment.go_on
    asked = (standing.review.audit_question(rng) if audit_is_due else None) or standing.review.next_question()
    if not asked:
        return _only_inferred(standing)
    why = Judgment.Why.GUIDED if asked.sampling_probability is None else Judgment.Why.SAMPLED
    return question_on(
        standing, [standing.member_ids[member] for member in asked.members], why, asked.sampling_probability
    )


def shown(assignment: Assignment, items: list[int]) -> Question | None:
    """The question last shown, if the answer on `items` is to that one."""
    question = Question(**assignment.question) if assignment.question else None
    return question if question and items in (question.items, question.items[:1]) else None
