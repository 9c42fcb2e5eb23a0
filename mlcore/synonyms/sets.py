"""What the classifier works on: a candidate set, the answers given on it, and what is known about its terms."""

from dataclasses import dataclass, field

from mlcore.build import Build
from mlcore.languages import Language
from mlcore.records import Candidate


@dataclass(frozen=True, eq=False)
class Evidence:
    """A project's languages and its current build. Look-ups are remembered with the build, or else with this."""

    source: Language
    target: Language
    build: Build | None = None


@dataclass(frozen=True)
class CandidateSet:
    members: list[Candidate]
    seed: int
    """The position of the seed among the members."""

    def __post_init__(self) -> None:
        if not 0 <= self.seed < len(self.members):
            raise ValueError("The seed must be one of the members.")


@dataclass(frozen=True)
class JudgedSet:
    candidates: CandidateSet
    labels: dict[int, bool]
    """By position. A member without a label is unknown, never negative. The seed needs none."""
    audits: dict[int, float] = field(default_factory=dict)
    """The members that were sampled at random, each with the probability that it was drawn with."""
    name: str = ""

    @property
    def answers(self) -> dict[int, bool]:
        """The labels of the members other than the seed."""
        return {member: bool(label) for member, label in self.labels.items() if member != self.candidates.seed}

    @property
    def complete(self) -> bool:
        return len(self.answers) == len(self.candidates.members) - 1
