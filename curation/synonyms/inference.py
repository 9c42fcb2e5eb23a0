"""Where a set stands, given either one person's answers or the verdicts."""

from collections.abc import Collection, Mapping
from typing import cast

from curation.models import Answer, CandidateSet, CurrentAnswer, ReviewPolicy, Verdict
from curation.synonyms.scores import scores_for
from lexicon.formats.language_codes import language_name
from lexicon.models import Project
from mlcore.synonyms.review import Procedure, Review
from mlcore.synonyms.scoring import SetScores


class Standing:
    """A `Review` of the set, addressed by item id rather than by position."""

    def __init__(
        self,
        project: Project,
        candidate_set: CandidateSet,
        answers: Mapping[int, str],
        *,
        split: Collection[int] = (),
        go_on: bool = False,
    ) -> None:
        """Members with an answer other than yes or no are neither asked about nor inferred."""
        policy = ReviewPolicy.of(project)
        self.project, self.pair, self.candidate_set = project, project.pair_of(candidate_set), candidate_set
        stored = scores_for(project, candidate_set)
        # Stored scores are rounded; always reading them back keeps the order of questions the same on a reload.
        scores, self.model = SetScores.from_bytes(bytes(stored.data)), stored.model
        self.member_ids: list[int] = [row[0] for row in stored.members]
        self.position = {pk: index for index, pk in enumerate(self.member_ids)}
        self.answers = {pk: answer for pk, answer in answers.items() if pk in self.position}
        self.seed_id = self.member_ids[scores.seed]
        self.answers[self.seed_id] = Answer.YES
        decided = {pk: answer == Answer.YES for pk, answer in self.answers.items() if answer in (Answer.YES, Answer.NO)}
        self.review = Review(
            scores,
            {self.position[pk]: yes for pk, yes in decided.items()},
            procedure=cast(Procedure, policy.procedure),
            precision=policy.inferred_precision,
            set_aside=[self.position[pk] for pk in self.answers if pk not in decided],
            split=[self.position[pk] for pk in split if pk in self.position],
            go_on=go_on,
        )

    def probability(self, item_id: int) -> float | None:
        return float(self.review.probability[self.position[item_id]]) if item_id in self.position else None

    def reason(self, item_id: int) -> str:
        if item_id not in self.position:
            return ""
        names = {"source": language_name(self.pair.source), "target": language_name(self.pair.target)}
        return self.review.reason(self.position[item_id]).format(**names)

    def inferred(self) -> dict[int, int]:
        """Each inferred member, with the confirmed member that brought it in."""
        return {self.member_ids[member]: self.member_ids[via] for member, via in self.review.inferred().items()}

    def with_answer(self, answer: str) -> list[int]:
        return [pk for pk in self.member_ids if self.answers.get(pk) == answer]


def verdict_standing(project: Project, candidate_set: CandidateSet) -> Standing:
    """SBP, NSBP and XX. Anyone's no or doubt keeps a member from being inferred, even before there is a verdict."""
    doubts = CurrentAnswer.objects.filter(item__candidate_set=candidate_set, item__verdict=Verdict.PENDING)
    doubts = doubts.exclude(answer=Answer.YES).exclude(user__in=project.set_aside.values("user"))
    answers: dict[int, str] = dict.fromkeys(doubts.values_list("item", flat=True), Verdict.PENDING)
    answers |= dict(candidate_set.members.exclude(verdict=Verdict.PENDING).values_list("pk", "verdict"))
    return Standing(project, candidate_set, answers)
