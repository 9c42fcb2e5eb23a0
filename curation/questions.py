"""What to ask one person about one set. It depends on their own answers alone."""

import random
from dataclasses import asdict, dataclass

from django.utils import timezone

from curation.models import Assignment, Judgment, ReviewPolicy
from curation.standing import Standing, own_answers
from lexicon.builds import open_build
from lexicon.models import Project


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


def own_standing(project: Project, assignment: Assignment) -> Standing:
    answers = own_answers(assignment.candidate_set, assignment.user)
    return Standing(project, assignment.candidate_set, answers, split=assignment.split, go_on=assignment.go_on)


def question_on(
    standing: Standing, items: list[int], why: str = Judgment.Why.CHOSEN, sampling_probability: float | None = None
) -> Question:
    build = open_build(standing.project)
    return Question(
        items=items,
        why=why,
        sampling_probability=sampling_probability,
        scores=[standing.probability(pk) for pk in items],
        model=standing.model,
        blind=ReviewPolicy.of(standing.project).blind,
        with_context=bool(build and build.concordance),
    )


def next_question(standing: Standing, assignment: Assignment) -> Question | None:
    """None when the procedure says to stop."""
    # Seeded by the state of the review, so that a reload or an undo shows the same question again.
    rng = random.Random(f"{assignment.candidate_set_id} {assignment.user_id} {len(standing.answers)}")
    audit_is_due = rng.random() < ReviewPolicy.of(standing.project).audit_share and not assignment.go_on
    asked = (standing.review.audit_question(rng) if audit_is_due else None) or standing.review.next_question()
    if not asked:
        return None
    why = Judgment.Why.GUIDED if asked.sampling_probability is None else Judgment.Why.SAMPLED
    return question_on(
        standing, [standing.member_ids[member] for member in asked.members], why, asked.sampling_probability
    )


def show(assignment: Assignment, question: Question) -> Question:
    """Note what is on the person's screen, so that their answer is recorded with what they saw."""
    assignment.question, assignment.touched_at = asdict(question), timezone.now()
    assignment.save(update_fields=["question", "touched_at"])
    return question


def shown(assignment: Assignment, items: list[int]) -> Question | None:
    """The question last shown, if the answer on `items` is to that one."""
    question = Question(**assignment.question) if assignment.question else None
    return question if question and items in (question.items, question.items[:1]) else None
