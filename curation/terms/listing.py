"""The candidates as a project sees them: in what state each is, filtered, and in the order that its decisions teach."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, overload

import numpy as np
from django.db.models import Q

from curation.models import ReviewPolicy, TermAnswer, TermItem
from curation.terms.settling import items_with_standing
from curation.terms.stop_list import stopped_entries
from lexicon.data.candidates import require_candidates
from lexicon.models import ConceptPair, ConceptTerm, Origin, Project
from mlcore.terms import Decision, Entry, Mark, Ranking, rerank

STATES = {
    "open": "Undecided",
    "kept": "Kept",
    "rejected": "Rejected",
    "skipped": "Skipped",
    "known": "In term base",
    "stopped": "Stop list",
    "all": "All",
}
STATE_AFTER = {TermAnswer.KEEP.value: "kept", TermAnswer.REJECT.value: "rejected", TermAnswer.SKIP.value: "skipped"}
CODES = {state: code for code, state in enumerate(STATES)}
JUDGED = (Origin.CONFIRMED, Origin.VALIDATED)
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


class Listed(NamedTuple):
    state: str
    entry: Entry | None
    """None for a decided term that this build lacks."""
    item: TermItem | None
    """None while nothing stands on it."""

    @property
    def term(self) -> str:
        return self.item.text if self.item else self.entry.term if self.entry else ""


class _Standing(NamedTuple):
    item_id: int
    text: str
    answer: str
    target: str


def put_first(order: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Those of `wanted` that are listed at all, and then the others."""
    wanted = np.array(list(dict.fromkeys(wanted[np.isin(wanted, order)].tolist())), np.int64)
    return np.concatenate([wanted, order[~np.isin(order, wanted)]])


class Listing:
    """One moment's view of a project's candidates. `further` decisions are taken as made, and are not stored."""

    def __init__(self, project: Project, further: Sequence[Decision] = ()) -> None:
        self.project, self.candidates = project, require_candidates(project.pair())
        decided = project.term_items.exclude(standing=None).order_by("standing")
        self._standing = [
            *map(_Standing._make, decided.values_list("pk", "text", "standing__answer", "standing__target")),
            *(_Standing(0, each.term, "keep" if each.keep else "reject", each.target) for each in further),
        ]
        numbers = self.candidates.find_all(each.text for each in self._standing).tolist()
        # A decided term that the build lacks is numbered after its entries.
        lacking = iter(range(len(self.candidates), len(self.candidates) + numbers.count(-1)))
        self._decided = {
            next(lacking) if number < 0 else number: each for number, each in zip(numbers, self._standing, strict=True)
        }
        self._states = np.full(len(self.candidates) + numbers.count(-1), CODES["open"], np.int8)
        self._states[stopped_entries(project, self.candidates)] = CODES["stopped"]
        self._states[self._in_term_base()] = CODES["known"]
        self._states[list(self._decided)] = [CODES[STATE_AFTER[each.answer]] for each in self._decided.values()]

    def _in_term_base(self) -> np.ndarray:
        terms = ConceptTerm.objects.filter(concept__project=self.project, concept__listed=True, removed=False)
        # Where a second judge may be asked, a term that vanished would tell them what the first said.
        if (policy := ReviewPolicy.of(self.project)).judges_required > 1 or policy.overlap_share:
            unjudged = ConceptPair.objects.filter(concept__project=self.project).exclude(origin__in=JUDGED)
            terms = terms.filter(~Q(origin="") | Q(term__in=unjudged.values("source")))
        found = self.candidates.find_all(
            terms.filter(term__language=self.project.source).values_list("term__text", flat=True)
        )
        return found[found >= 0]

    @cached_property
    def ranking(self) -> Ranking:
        taught = [each for each in self._standing if each.answer != TermAnswer.SKIP]
        return rerank(self.candidates, [Decision(e.text, e.answer == TermAnswer.KEEP, e.target) for e in taught])

    @property
    def kept(self) -> np.ndarray:
        """The kept entries that this build has."""
        return np.flatnonzero(self._states[: len(self.candidates)] == CODES["kept"])

    def _matching(self, filters: Filters) -> np.ndarray:
        """Whatever their state."""
        candidates = self.candidates
        limits = {name: getattr(filters, name) for name in ("min_frequency", "max_frequency", "min_words", "max_words")}
        marks = Mark[filters.mark.upper()] if filters.mark else Mark(0)
        matching = candidates.select(filters.q, marks=marks, **limits)
        if filters.file:
            places = [place for place, file in enumerate(candidates.files) if file.name == filters.file]
            matching &= np.logical_or.reduce([candidates.select(file=place) for place in places])
        if filters.hide_contained:
            contained = candidates.contained_in(self.kept)
            matching[contained[self._states[contained] != CODES["kept"]]] = False
        needs_figures, text = filters.mark or filters.file or any(limits.values()), filters.q.casefold()
        lacking = [self._decided[number] for number in range(len(candidates), len(self._states))]
        others = [not needs_figures and text in f"{each.text}\n{each.target}".casefold() for each in lacking]
        return np.concatenate([matching, np.array(others, bool)])

    def select(self, filters: Filters, without: Collection[str] = (), first: Sequence[str] = ()) -> "Selection":
        """`without` names terms that are on someone's screen already, and `first` those that were before a reload."""
        matching, size = self._matching(filters), len(self.candidates)
        counts = np.bincount(self._states[matching], minlength=len(STATES))
        counts[CODES["all"]] = counts.sum()
        if filters.state != "all":
            matching &= self._states == CODES[filters.state]
        shown, without = self.candidates.find_all(without), set(without)
        matching[shown[shown >= 0]] = False
        if filters.state == "open":
            order = self.ranking.order
        elif filters.state in STATE_AFTER.values():
            order = np.array([number for number in reversed(self._decided) if number < size], np.int64)
        else:
            order = np.arange(size)
        order = order[matching[order]]
        if filters.sort:
            order = self.candidates.sort(order, filters.sort.lstrip("-"), filters.sort.startswith("-"))
        order = put_first(order, self.candidates.find_all(first))
        lacking = [n for n in range(size, len(matching)) if matching[n] and self._decided[n].text not in without]
        numbers = np.concatenate([order, np.array(lacking, np.int64)])
        return Selection(self, numbers, dict(zip(STATES, counts.tolist(), strict=True)))

    def rows_of(self, decided: Sequence[str]) -> list[Listed]:
        """A term that is neither a candidate nor decided is open, and has no entry."""
        numbers = {each.text: number for number, each in self._decided.items()}
        found = self.candidates.find_all(decided).tolist()
        found = [numbers.get(text, number) for text, number in zip(decided, found, strict=True)]
        rows = iter(self.rows([number for number in found if number >= 0]))
        return [next(rows) if number >= 0 else Listed("open", None, None) for number in found]

    def rows(self, numbers: Sequence[int]) -> list[Listed]:
        ids = {number: self._decided[number].item_id for number in numbers if number in self._decided}
        items = items_with_standing(self.project).in_bulk(ids.values())
        states, size = list(STATES), len(self.candidates)
        return [
            Listed(states[self._states[n]], self.candidates.entry(n) if n < size else None, items.get(ids.get(n, 0)))
            for n in numbers
        ]


class Selection(Sequence[Listed]):
    """Only the rows that are asked for are ever read."""

    def __init__(self, listing: Listing, numbers: np.ndarray, counts: dict[str, int]) -> None:
        self.listing, self.numbers = listing, numbers
        self.counts = counts
        """By state, of all that meet the other filters."""

    def __len__(self) -> int:
        return len(self.numbers)

    @overload
    def __getitem__(self, place: int) -> Listed: ...
    @overload
    def __getitem__(self, place: slice) -> list[Listed]: ...
    def __getitem__(self, place: int | slice) -> Listed | list[Listed]:
        if isinstance(place, slice):
            return self.listing.rows(self.numbers[place].tolist())
        return self.listing.rows([int(self.numbers[place])])[0]
