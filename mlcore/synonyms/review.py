"""Which question to ask next, when to stop, and what follows from the answers. It keeps no state between answers."""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property
from typing import Any, Literal, NamedTuple, Protocol, get_args

import numpy as np
from scipy.special import expit, logit

from mlcore.synonyms import reasons
from mlcore.synonyms.matrices import Floats, Positions
from mlcore.synonyms.model import PRECISIONS
from mlcore.synonyms.reranking import STEPS_PER_LOG_ODDS, Mask, shared
from mlcore.synonyms.scoring import SetScores

Procedure = Literal["guided", "paper", "all"]
LARGEST_GROUP = 8
WORTH_ASKING = 0.02
"""Guided review stops when no question is expected to find this many synonyms..."""
FEW_LEFT = 1.0
"""...and fewer than this many are expected in all that is left..."""
HOPELESS = 0.01
"""...or they are spread so thin that no question is expected to find even this many."""
OWN_FORM = 0.8
LEAST_AUDIT_WEIGHT = 0.02


class Random(Protocol):
    """Either Python's generator or NumPy's."""

    def random(self) -> float: ...


class Question(NamedTuple):
    members: tuple[int, ...]
    """One answer stands for them all. The first is the one to show first."""
    probability: float
    reason: str
    sampling_probability: float | None = None
    """For an audit, the chance that the draw fell on this member."""


class Transcript(NamedTuple):
    questions: list[tuple[int, ...]]
    """The members that each question showed."""
    accepted: set[int]
    """Confirmed and inferred members, without the seed."""

    @property
    def pairs_shown(self) -> int:
        return sum(map(len, self.questions))


class Review:
    """One person's view of one set. Members are positions in the candidate set, and the seed counts as a yes.

    `set_aside` are members that the person was unsure of: they are neither asked nor inferred. The groups of the
    members in `split` are asked one by one. `go_on` asks whatever is left, inferred members included.
    """

    def __init__(
        self,
        scores: SetScores,
        answers: Mapping[int, bool],
        *,
        procedure: Procedure = "guided",
        precision: float = 0.95,
        set_aside: Collection[int] = (),
        split: Collection[int] = (),
        go_on: bool = False,
    ) -> None:
        if procedure not in get_args(Procedure):
            raise ValueError(f"Unknown procedure {procedure!r}.")
        if not 0 < precision <= 1:
            raise ValueError("The required precision is a share: above 0 and at most 1.")
        self.scores, self.procedure, self.precision, self.go_on = scores, procedure, precision, go_on
        self.yes = self._mask([scores.seed, *(member for member, answer in answers.items() if answer)])
        self.no = self._mask([member for member, answer in answers.items() if not answer]) & ~self.yes
        self._open = ~(self.yes | self.no | self._mask(set_aside))
        self._split = shared(scores.groups, self._mask(split))

    def _mask(self, members: Collection[int]) -> Mask:
        mask = np.zeros(len(self.scores), bool)
        mask[list(members)] = True
        return mask

    @cached_property
    def features(self) -> Floats:
        return self.scores.answer_features(self.yes, self.no)

    @cached_property
    def probability(self) -> Floats:
        """That each member is a synonym of the seed, given all the answers."""
        return np.where(self.yes | self.no, self.yes, expit(self.features @ self.scores.policy.reranking))

    @cached_property
    def _neighbour_bound(self) -> float:
        bound = np.interp(self.precision, PRECISIONS, logit(self.scores.policy.expansion_bounds))
        return float(np.rint(bound * STEPS_PER_LOG_ODDS))

    @cached_property
    def _inferred(self) -> Mask:
        if self.precision == 1:
            return np.zeros_like(self._open)
        if self.procedure == "paper":
            return self._open & (self.scores.best_tie(self.yes) >= self._neighbour_bound)
        bound = max(self.precision, float(np.interp(self.precision, PRECISIONS, self.scores.policy.inference_bounds)))
        # The seed's own inflections and spellings are no question, unless the model doubts them.
        is_own = (self.scores.groups == self.scores.groups[self.scores.seed]) & (self.procedure == "guided")
        return self._open & ~self._split & (self.probability >= np.where(is_own, OWN_FORM, bound))

    def inferred(self) -> dict[int, int]:
        """Each unjudged member that is taken for a synonym, with the confirmed member that brought it in."""
        compared, members = self.scores.compared, np.flatnonzero(self._inferred)
        confirmed, closest = compared[self.yes[compared]], self.scores.ties_of(self.yes)[:, members].argmax(axis=0)
        return dict(zip(members.tolist(), confirmed[closest].tolist(), strict=True))

    def neighbours(self, member: int) -> list[int]:
        """The paper's X(u): the member, then those that the classifier takes for its synonyms."""
        return [member, *np.flatnonzero(self.scores.best_tie(self._mask([member])) >= self._neighbour_bound).tolist()]

    @property
    def unasked(self) -> int:
        """Members without an answer, inferred ones included and those set aside not."""
        return int(self._open.sum())

    @property
    def expected_remaining(self) -> float:
        """Synonyms expected among the unasked members that are not inferred."""
        return float(self.probability[self._open & ~self._inferred].sum())

    @cached_property
    def _groups(self) -> Positions:
        size = len(self.scores)
        return np.where(self._split | (self.procedure != "guided"), size + np.arange(size), self.scores.groups)

    @cached_property
    def _gain(self) -> Floats:
        """The synonyms that a question on each member's group is expected to find."""
        wanted = self.probability * (self._open & ~self._inferred)
        return np.bincount(self._groups, wanted).astype(float)[self._groups]

    @cached_property
    def _due(self) -> Mask:
        """The members that the procedure would ask about as things stand."""
        if self.procedure == "all":
            return self._open
        if self.procedure == "paper":
            return self._open & (self.scores.strongest_tie >= self._neighbour_bound)
        least = WORTH_ASKING if self.expected_remaining < FEW_LEFT else HOPELESS
        return self._open & ~self._inferred & ((self._gain >= least) | self._split)

    def next_question(self) -> Question | None:
        """The likeliest synonym that is worth a question, with its variants; None when it is time to stop."""
        pool = self._open if self.go_on and not self._due.any() else self._due
        if (pool & self._split).any():
            pool = pool & self._split  # a group that was just split is finished first
        if not pool.any():
            return None
        first = int(np.argmax(np.where(pool, self.probability, -1)))
        group = np.flatnonzero(pool & (self._groups == self._groups[first]))
        members = group[np.argsort(-self.probability[group], kind="stable")][:LARGEST_GROUP]
        return Question(tuple(members.tolist()), float(self.probability[first]), self.reason(first))

    def audit_question(self, rng: Random) -> Question | None:
        """One member at random from those that would be skipped or inferred.

        Likelier ones are drawn more often, since nearly all the rest are plain noes, but every one has a chance.
        """
        pool = np.flatnonzero(self._open & ~self._due)
        if not len(pool):
            return None
        chances = np.sqrt(self.probability[pool]) + LEAST_AUDIT_WEIGHT
        chances /= chances.sum()
        drawn = min(int(np.searchsorted(np.cumsum(chances), rng.random(), side="right")), len(pool) - 1)
        member = int(pool[drawn])
        return Question((member,), float(self.probability[member]), self.reason(member), float(chances[drawn]))

    def reason(self, member: int) -> str:
        """Brief plain words, in which `{source}` and `{target}` stand for the names of the languages."""
        scores = self.scores
        return reasons.reason(member, scores.seed, scores.terms, scores.variants, int(scores.clues[member]), self.yes)


def transcribe(scores: SetScores, answer: Callable[[int], bool], **policy: Any) -> Transcript:
    """Review a set to its end. Each question reveals one answer, which stands for its whole group; no audits."""
    answers: dict[int, bool] = {}
    questions = []
    while question := (review := Review(scores, answers, **policy)).next_question():
        questions.append(question.members)
        answers |= dict.fromkeys(question.members, bool(answer(question.members[0])))
    return Transcript(questions, {member for member, yes in answers.items() if yes} | set(review.inferred()))
