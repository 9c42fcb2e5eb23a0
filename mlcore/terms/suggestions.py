"""The translations of any source term, such as a glossary's: a candidate's own, or else those that a search finds."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from mlcore.build import Line
from mlcore.terms.candidates import REMEMBERED_ENTRIES, TermCandidates
from mlcore.terms.entries import Suggestion
from mlcore.terms.keys import Memory
from mlcore.terms.search import Searched, search
from mlcore.terms.sightings import lines_of

_searches: WeakKeyDictionary[TermCandidates, Memory[str, Searched]] = WeakKeyDictionary()


def _searched(candidates: TermCandidates, term: str) -> Searched:
    memory = _searches.setdefault(candidates, Memory(REMEMBERED_ENTRIES))
    return memory.get(term) or memory.keep(term, search(candidates, term))


def suggest(candidates: TermCandidates, terms: Sequence[str]) -> list[Suggestion]:
    """What a build says of each term, given in any inflection or spelling."""
    return [
        _searched(candidates, term).suggestion if number < 0 else candidates.suggestion(number)
        for term, number in zip(terms, candidates.find_all(terms).tolist(), strict=True)
    ]


def suggestion_lines(
    candidates: TermCandidates, term: str, translation: int | None = None, limit: int = 10
) -> list[Line]:
    """A term's uses, the best examples first; with `translation`, a place in its suggestion, those that have it."""
    if (number := candidates.find(term)) is not None:
        return candidates.lines(number, translation, limit)
    if not (corpus := candidates.build.concordance):
        return []
    rows = _searched(candidates, term).sightings
    return lines_of(corpus, rows if translation is None else rows[rows["choice"] == translation], limit)
