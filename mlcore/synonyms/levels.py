"""How much is known about a set's terms. A model has a ranker for each level, so nothing missing is guessed at."""

from collections.abc import Iterable
from typing import Literal

from mlcore.synonyms.sets import CandidateSet, Evidence
from mlcore.synonyms.terms import term_facts

Level = Literal["text", "graph", "graph+dictionary", "graph+corpus", "graph+corpus+dictionary"]
LEVELS: dict[Level, frozenset[str]] = {
    "text": frozenset(),
    "graph": frozenset({"graph"}),
    "graph+dictionary": frozenset({"graph", "dictionary"}),
    "graph+corpus": frozenset({"graph", "corpus"}),
    "graph+corpus+dictionary": frozenset({"graph", "corpus", "dictionary"}),
}
"""The sources that each level draws on, from the least useful level to the most."""


def within(level: Level, among: Iterable[Level] = LEVELS) -> list[Level]:
    """The levels that need no more than `level` has, the most useful last."""
    allowed = set(among)
    return [other for other in LEVELS if other in allowed and LEVELS[other] <= LEVELS[level]]


def level_of(candidates: CandidateSet, evidence: Evidence) -> Level:
    """A build that knows few of the members would make them all look like mistranslations, so it is not used."""
    build = evidence.build
    if build is None:
        return "text"
    source, target = term_facts(evidence)
    known = sum(
        member.frequency is not None
        or source.usage(source.key(member.source)).rank(target.usage(target.key(member.target))) is not None
        for member in candidates.members
    )
    if 3 * known < len(candidates.members):
        return "text"
    if build.concordance is None:
        return "graph" if build.dictionary is None else "graph+dictionary"
    return "graph+corpus" if build.dictionary is None else "graph+corpus+dictionary"
