"""Term candidates as one person sees them: the state of each, filtered, and in the order that decisions teach."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, overload

import numpy as np

from curation.judgments.term_states import TermState, term_states
from curation.terms.evidence import NOTHING
from curation.terms.stop_list import stopped_entries
from lexicon.data.candidates import built_pairs, require_source_terms
from lexicon.data.seen_terms import new_hashes
from lexicon.models import Project, User
from mlcore.terms import Decision, Entry, Mark, Ranking, Suggestion, rerank

STATES = {
    "open": "Undecided",
    "kept": "Kept",
    "rejected": "Rejected",
    "skipped": "Skipped",
    "taken": "Decided by others",
    "known": "In term base",
    "stopped": "Stop list",
    "all": "All",
}
DECIDED = ("kept", "rejected", "skipped")
CODES = {state: code for code, state in enumerate(STATES)}
ORDERS = {
    "": "Best first",
    "-frequency": "Most frequent",
    "frequency": "Least frequent",
    "source": "Term, A to Z",
    "-source": "Term, Z to A",
    "target": "Translation, A to Z",
    "-target": "Translation, Z to A",
    "-words": "Most words",
    "words": "Fewest words",
}
MARKS = {
    "same": "same in both languages",
    "abbreviation": "abbreviation",
    "name": "name",
    "several": "translated in several ways",
}
Row = TypeVar("Row")
Shown = TypeVar("Shown")


@dataclass(frozen=True)
class Filters:
    state: str = "open"
    q: str = ""
    sort: str = ""
    min_frequency: int | None = None
    max_frequency: int | None = None
    min_words: int | None = None
    max_words: int | None = None
    mark: str = ""
    file: str = ""
    hide_contained: bool = False
    new: bool = False
    """Only what no earlier data had."""
    fixed_order: bool = False
    """The ranking learns nothing from decisions."""

    @property
    def limits(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("min_frequency", "max_frequency", "min_words", "max_words")}


class Listed(NamedTuple):
    term: str
    """Names it in a decision."""
    state: str
    entry: Entry | None
    """None for a decided term that the builds lack."""
    standing: TermState | None
    suggestions: dict[str, Suggestion]
    """By language."""


class Selection(Sequence[Row]):
    """Only the rows that are asked for are ever read."""

    def __init__(self, numbers: np.ndarray, read: Callable[[list[int]], list[Row]], counts: dict[str, int]) -> None:
        self.numbers, self._read = numbers, read
        self.counts = counts
        """The size of each list, under the other filters."""

    def __len__(self) -> int:
        return len(self.numbers)

    def shown_as(self, describe: Callable[[Row], Shown]) -> "Selection[Shown]":
        return Selection(self.numbers, lambda numbers: list(map(describe, self._read(numbers))), self.counts)

    @overload
    def __getitem__(self, place: int) -> Row: ...
    @overload
    def __getitem__(self, place: slice) -> list[Row]: ...
    def __getitem__(self, place: int | slice) -> Row | list[Row]:
        if isinstance(place, slice):
            return self._read(self.numbers[place].tolist())
        return self._read([int(self.numbers[place])])[0]


def rearranged(order: np.ndarray, without: np.ndarray, first: np.ndarray) -> np.ndarray:
    """`without` are on someone's screen already. `first` were there before a reload, and keep their places."""
    order = order[~np.isin(order, without)]
    first = np.array(list(dict.fromkeys(first[np.isin(first, order)].tolist())), np.int64)
    return np.concatenate([first, order[~np.isin(order, first)]])


class TermList:
    """Ranked terms with what stands on each. A subclass says where they come from."""

    terms: Any
    """A `SourceTerms`, or what answers as one."""

    def __init__(
        self, project: Project, viewer: User | None, languages: Sequence[str], standings: list[TermState]
    ) -> None:
        self.project, self.viewer, self.languages, self._standings = project, viewer, languages, standings
        numbers = self.terms.find_all(each.text for each in standings).tolist()
        self._standing = {number: each for number, each in zip(numbers, standings, strict=True) if number >= 0}
        # A decided term that is not among them is numbered after them.
        lacking = [each for number, each in zip(numbers, standings, strict=True) if number < 0 and self._lists(each)]
        self._standing |= enumerate(lacking, len(self.terms))
        self.states = np.full(len(self.terms) + len(lacking), CODES["open"], np.int8)
        self.states[stopped_entries(project, self.terms)] = CODES["stopped"]
        self.states[list(self._standing)] = [CODES[each.state] for each in self._standing.values()]

    def _lists(self, lacking: TermState) -> bool:
        return False

    def _suggestions(self, numbers: list[int], code: str) -> list[Suggestion]:
        raise NotImplementedError

    def numbers_of(self, texts: Collection[str]) -> np.ndarray:
        """-1 for a term that is not listed."""
        decided = {each.text: number for number, each in self._standing.items()} if texts else {}
        found = self.terms.find_all(texts).tolist()
        return np.array([decided.get(text, number) for text, number in zip(texts, found, strict=True)], np.int64)

    def _matching(self, filters: Filters) -> np.ndarray:
        """Whatever their state."""
        size, marks = len(self.terms), Mark[filters.mark.upper()] if filters.mark else Mark(0)
        matching = self.terms.select(filters.q, marks=marks, file=filters.file, **filters.limits)
        if filters.hide_contained:
            contained = self.terms.contained_in(np.flatnonzero(self.states[:size] == CODES["kept"]))
            matching[contained[self.states[contained] != CODES["kept"]]] = False
        needs_figures = filters.mark or filters.file or filters.new or any(filters.limits.values())
        text, lacking = filters.q.casefold(), (self._standing[number] for number in range(size, len(self.states)))
        others = [not needs_figures and text in f"{each.text}\n{each.source}".casefold() for each in lacking]
        return np.concatenate([matching, np.array(others, bool)])

    def rows(self, numbers: Sequence[int]) -> list[Listed]:
        texts = [self._standing[number].text for number in numbers if number in self._standing]
        in_full = term_states(self.project, self.viewer, languages=self.languages, texts=texts) if texts else []
        translated, states, rows = {each.text: each for each in in_full}, list(STATES), []
        ranked = [number for number in numbers if number < len(self.terms)]
        found = {code: dict(zip(ranked, self._suggestions(ranked, code), strict=True)) for code in self.languages}
        for number in numbers:
            entry = self.terms.entry(number) if number < len(self.terms) else None
            standing = self._standing.get(number)
            standing = standing and translated.get(standing.text, standing)
            term = standing.text if standing and standing.state in DECIDED else entry.term if entry else ""
            suggestions = {code: each.get(number, NOTHING) for code, each in found.items()}
            rows.append(Listed(term, states[self.states[number]], entry, standing, suggestions))
        return rows

    def rows_of(self, texts: Sequence[str]) -> list[Listed | None]:
        numbers = self.numbers_of(texts).tolist()
        rows = iter(self.rows([number for number in numbers if number >= 0]))
        return [next(rows) if number >= 0 else None for number in numbers]


class Listing(TermList):
    """The candidates of all the languages that are built, with a suggestion in each of `languages`.

    With no viewer, nothing is kept secret. `further` decisions are taken as made, and are not stored.
    """

    def __init__(
        self, project: Project, viewer: User | None, languages: Sequence[str] = (), further: Sequence[Decision] = ()
    ) -> None:
        self.terms = require_source_terms(project)
        self._builds = {pair.target: place for place, pair in enumerate(built_pairs(project))}
        supposed = [TermState(each.term, "kept" if each.keep else "rejected") for each in further]
        super().__init__(project, viewer, languages, [*term_states(project, viewer), *supposed])
        self._rankings: dict[bool, Ranking] = {}

    def _lists(self, lacking: TermState) -> bool:
        return lacking.state in DECIDED

    def _suggestions(self, numbers: list[int], code: str) -> list[Suggestion]:
        return [self.terms.suggestion(n, self._builds[code]) if code in self._builds else NOTHING for n in numbers]

    @cached_property
    def _taught(self) -> list[Decision]:
        taught = (each for each in self._standings if each.state in ("kept", "rejected"))
        return [Decision(each.text, each.state == "kept") for each in taught]

    def ranking(self, *, fixed: bool = False) -> Ranking:
        if fixed not in self._rankings:
            self._rankings[fixed] = rerank(self.terms, self._taught, learn=not fixed)
        return self._rankings[fixed]

    def select(self, filters: Filters, without: Collection[str] = (), first: Sequence[str] = ()) -> Selection[Listed]:
        matching, size = self._matching(filters), len(self.terms)
        if filters.new:
            matching[:size] &= np.isin(self.terms.hashes, new_hashes(self.project))
        counts = np.bincount(self.states[matching], minlength=len(STATES))
        counts[CODES["all"]] = counts.sum()
        if filters.state != "all":
            matching &= self.states == CODES[filters.state]
        if filters.state == "open":
            order = self.ranking(fixed=filters.fixed_order).order
        elif filters.state in DECIDED:
            order = np.array([number for number in reversed(self._standing) if number < size], np.int64)
        else:
            order = np.arange(size)
        order = order[matching[order]]
        if filters.sort:
            build = self._builds.get(next(iter(self.languages), ""), 0)
            order = self.terms.sort(order, filters.sort.lstrip("-"), filters.sort.startswith("-"), build)
        order = np.concatenate([order, size + np.flatnonzero(matching[size:])])
        numbers = rearranged(order, self.numbers_of(without), self.numbers_of(first))
        return Selection(numbers, self.rows, dict(zip(STATES, counts.tolist(), strict=True)))
