"""A text's terms as one person sees them, in three groups for each language."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from curation.judgments.term_states import term_states
from curation.terms.evidence import LONGEST_EXAMPLE, NOTHING
from curation.terms.listing import CODES, ORDERS, STATES, Filters, Listed, Selection, TermList, rearranged
from curation.terms.presenting import describe
from curation.texts.terms import TextTerms, terms_of
from curation.texts.text import Text
from lexicon.data.candidates import open_candidates
from lexicon.models import Project, User
from mlcore.terms import Suggestion, suggest

GROUPS = {"new": "New", "memory": "In the memory", "glossary": "In the term base"}
LISTS = {
    "open": STATES["open"],
    **GROUPS,
    **{state: STATES[state] for state in ("rejected", "skipped", "taken", "stopped", "all")},
}
IN_THE_TERM_BASE = ("kept", "known")
WANTED = "wanted"
"""The list of all three groups together."""
TEXT_ORDERS = {order: title for order, title in ORDERS.items() if "target" not in order}


class TextListing(TermList):
    """With no viewer, nothing is kept secret."""

    terms: TextTerms

    def __init__(self, project: Project, viewer: User | None, languages: Sequence[str], text: Text) -> None:
        standings = term_states(project, viewer)
        # A term that was corrected as it was kept may stand in the text under either name.
        renamed = [
            each._replace(text=each.source) for each in standings if each.state == "kept" and each.source != each.text
        ]
        standings = [*renamed, *standings]
        listed = {each.text for each in standings if each.state in IN_THE_TERM_BASE}
        self.text = text
        self.terms = terms_of(project, text, listed, {each.text for each in standings if each.state != "known"})
        super().__init__(project, viewer, languages, standings)

    def in_states(self, *states: str) -> np.ndarray:
        return np.isin(self.states, [CODES[state] for state in states])

    def _is_in_term_base(self, number: int) -> bool:
        return number in self._standing and self._standing[number].state in IN_THE_TERM_BASE

    def _suggestions(self, numbers: list[int], code: str) -> list[Suggestion]:
        if (candidates := open_candidates(self.project.pair(code))) is None:
            return [NOTHING] * len(numbers)
        names = [self.terms.terms[number].term for number in numbers]
        # A search for what is no candidate is slow, so it is made only for the term base's terms, as on the grid.
        entries = zip(numbers, names, candidates.find_all(names).tolist(), strict=True)
        wanted = [name for number, name, entry in entries if entry >= 0 or self._is_in_term_base(number)]
        found = dict(zip(wanted, suggest(candidates, wanted), strict=True))
        return [found.get(name, NOTHING) for name in names]

    @cached_property
    def _translated(self) -> dict[str, Collection[str]]:
        """The languages that the term base has for each of its terms in the text."""
        texts = [self._standing[number].text for number in self._standing if self._is_in_term_base(number)]
        found = term_states(self.project, self.viewer, languages=self.languages, texts=texts) if texts else []
        return {each.text: self.languages if each.untranslated else each.translations for each in found}

    def groups(self, code: str) -> np.ndarray:
        """For each term, a place in GROUPS."""
        groups, candidates = np.zeros(len(self.terms), np.int8), open_candidates(self.project.pair(code))
        if candidates is not None:
            groups[candidates.find_all(term.term for term in self.terms.terms) >= 0] = 1
        listed = list(filter(self._is_in_term_base, self._standing))
        groups[[number for number in listed if code in self._translated.get(self._standing[number].text, ())]] = 2
        others = [number for number in listed if not groups[number]]
        groups[others] = [bool(each.translations) for each in self._suggestions(others, code)]
        return groups

    def select(
        self, filters: Filters, code: str, without: Collection[str] = (), first: Sequence[str] = ()
    ) -> Selection[Listed]:
        """The groups are those of one language."""
        matching, groups = self._matching(filters), self.groups(code)
        is_wanted = self.in_states("open", "skipped", "taken", *IN_THE_TERM_BASE)
        lists = {state: self.states == CODES[state] for state in LISTS if state in STATES}
        lists |= {group: is_wanted & (groups == place) for place, group in enumerate(GROUPS)}
        lists |= {"all": matching, WANTED: is_wanted}
        counts = {name: int(np.count_nonzero(lists[name] & matching)) for name in LISTS}
        order = np.flatnonzero(lists[filters.state] & matching)
        if filters.sort:
            order = self.terms.sort(order, filters.sort.lstrip("-"), filters.sort.startswith("-"))
        return Selection(rearranged(order, self.numbers_of(without), self.numbers_of(first)), self.rows, counts)

    def describe(self, listed: Listed) -> dict[str, Any]:
        """As `presenting.describe`, with the text's best sentence, and each cell's group."""
        assert listed.entry
        row, term = describe(listed), self.terms.terms[listed.entry.number]
        row["example"], row["definition"] = (
            sentence if place and len(sentence := self.text.at(place)) <= LONGEST_EXAMPLE else ""
            for place in (term.example, term.definition)
        )
        row["marks"] += ["defined"] * bool(row["definition"])
        standing = row["standing"] if listed.state in IN_THE_TERM_BASE else {}
        row["name"] = standing.get("source", row["source"])
        if standing.get("untranslated"):
            standing["translations"] = dict.fromkeys(self.languages, standing["source"]) | standing["translations"]
        for code, cell in row["cells"].items():
            cell["listed"] = standing.get("translations", {}).get(code, "")
            cell["group"] = "glossary" if cell["listed"] else "memory" if cell["target"] else "new"
        return row
