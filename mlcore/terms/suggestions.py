"""The translations of any source term, such as a glossary's: a candidate's own, or else those that a search finds."""

import re
from collections.abc import Sequence
from itertools import compress
from weakref import WeakKeyDictionary

import numpy as np

from mlcore.build import Line
from mlcore.terms.candidates import REMEMBERED_ENTRIES, TermCandidates
from mlcore.terms.entries import Suggestion
from mlcore.terms.keys import Memory
from mlcore.terms.search import Searched, counted, search
from mlcore.terms.sightings import lines_of

BETWEEN_WORDS = re.compile(r"[-\s]+")

_searches: WeakKeyDictionary[TermCandidates, Memory[str, list[Searched]]] = WeakKeyDictionary()


def _as_divided(candidates: TermCandidates, term: str, number: int) -> list[Searched]:
    """An entry joins "post-script" and "PostScript". If the uses that divide their words as `term` does are
    translated otherwise than the rest, they are a term of their own."""
    if not (candidates.build.concordance and candidates.build.source.spaced):
        return []
    rows, sources, targets = candidates.sightings(number)
    sizes = {text: len(BETWEEN_WORDS.split(text.strip())) for text in {term, *sources}}
    alike = np.array([sizes[text] == sizes[term] for text in sources])
    choices = rows["choice"][alike & (rows["choice"] >= 0)]
    if alike.all() or not len(choices) or 2 * np.count_nonzero(choices == 0) >= np.bincount(choices).max():
        return []
    uses = round(int(candidates.frequencies[number]) * alike.mean())
    return [counted(candidates, term, rows[alike], list(compress(targets, alike)), uses)]


def _searched(candidates: TermCandidates, term: str, number: int) -> Searched | None:
    """Nothing if the entry of this number speaks for the term."""
    memory = _searches.setdefault(candidates, Memory(REMEMBERED_ENTRIES))
    if (found := memory.get(term)) is None:
        found = memory.keep(term, [search(candidates, term)] if number < 0 else _as_divided(candidates, term, number))
    return next(iter(found), None)


def suggest(candidates: TermCandidates, terms: Sequence[str]) -> list[Suggestion]:
    """What a build says of each term, given in any inflection or spelling."""
    suggestions = []
    for term, number in zip(terms, candidates.find_all(terms).tolist(), strict=True):
        found = _searched(candidates, term, number)
        suggestions.append(found.suggestion if found else candidates.suggestion(number))
    return suggestions


def suggestion_lines(
    candidates: TermCandidates, term: str, translation: int | None = None, limit: int = 10
) -> list[Line]:
    """A term's uses, the best examples first; with `translation`, a place in its suggestion, those that have it."""
    if not (corpus := candidates.build.concordance):
        return []
    number = int(candidates.find_all([term])[0])
    if not (found := _searched(candidates, term, number)):
        return candidates.lines(number, translation, limit)
    rows = found.sightings
    return lines_of(corpus, rows if translation is None else rows[rows["choice"] == translation], limit)
