"""Concepts down and languages across, as one person sees them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import Exists, OuterRef, QuerySet

from curation.judgments.rulings import is_reviewer
from curation.judgments.term_states import JUDGED, CellState, cell_states
from curation.terms.listing import Selection, rearranged
from curation.translations.cells import Cell, as_decided, read_cells
from curation.translations.census import CODES, census_of
from curation.translations.suggested import open_suggested
from lexicon.data.candidates import require_candidates
from lexicon.database.batches import batches
from lexicon.models import Concept, ConceptPair, Project, User
from lexicon.termbase.search import find_concepts
from mlcore.progress import Progress, silent

LISTS = {
    "open": ("To do", ("sure", "doubtful")),
    "sure": ("Sure", ("sure",)),
    "doubtful": ("Doubtful", ("doubtful",)),
    "missing": ("Not found", ("missing",)),
    "drifted": ("Drifted", ("drifted",)),
    "kept": ("Filled", ("kept", "drifted")),
    "rejected": ("Turned down", ("rejected",)),
    "settled": ("Settled", ("kept", "drifted", "rejected", "taken")),
    "all": ("All", tuple(CODES)),
}
"""The title of each, and the states of its cells."""
TELLING = ("drifted", "kept", "rejected")
"""These lists would tell an annotator what a colleague answered, so they get Settled instead."""
ORDERS = {"": "Oldest first", "newest": "Newest first", "source": "Term, A to Z"}
ORDERED_BY = {"": ("pk",), "newest": ("-pk",), "source": ("sort_key", "pk")}
TERMS_AT_ONCE = 250


class GridRow(NamedTuple):
    concept: Concept
    source: str
    untranslated: bool
    cells: dict[str, Cell]
    decisions: dict[str, CellState]

    def decision_on(self, code: str) -> int | None:
        return self.decisions[code].decision if code in self.decisions else None


class Grid:
    """An annotator sees no translation of the term base but their own. With no viewer, nothing is kept secret."""

    def __init__(self, project: Project, viewer: User | None, languages: Sequence[str]) -> None:
        self.project, self.viewer, self.languages = project, viewer, languages
        self._is_blind = bool(viewer and not is_reviewer(project, viewer))
        self._memories = {pair.target: open_suggested(pair) for pair in project.active_pairs}
        self._census = census_of(project.uid)
        self._census.refresh(project, self._memories)

    def unsearched(self) -> dict[str, list[str]]:
        """For each language, the source terms that have not been looked up yet."""
        return {code: terms for code, terms in self._census.unsearched().items() if terms and code in self.languages}

    def search(self, progress: Progress = silent) -> None:
        """Look them up. The languages take turns, so that the first rows are whole early."""
        unsearched = self.unsearched()
        longest = max(map(len, unsearched.values()), default=0)
        for start in range(0, longest, TERMS_AT_ONCE):
            for code, terms in unsearched.items():
                progress("Searching the memory", start / longest)
                self._search(code, terms[start : start + TERMS_AT_ONCE])
        self._census.refresh(self.project, self._memories)

    def _search(self, code: str, terms: list[str]) -> None:
        if (suggested := self._memories[code]) is not None:
            suggested.search(require_candidates(self.project.pair(code)), terms)

    def _concepts(self, q: str = "") -> QuerySet[Concept]:
        language = self.project.source if self._is_blind else ""
        concepts = find_concepts(self.project, q, language=language) if q else self.project.concepts.listed()
        if self._is_blind:  # such a concept is there only because a colleague said yes
            pairs = ConceptPair.objects.filter(concept=OuterRef("pk"))
            return concepts.filter(~Exists(pairs.filter(origin__in=JUDGED)) | Exists(pairs.exclude(origin__in=JUDGED)))
        return concepts

    def _as_seen(self, cell: Cell, decision: CellState | None) -> Cell:
        if not self._is_blind:
            return cell
        is_filled = cell.state in ("kept", "drifted")
        if cell.state == "taken" or (is_filled and not (decision and decision.state == "accepted")):
            return Cell("taken")
        return cell._replace(terms=cell.terms[:1], deprecated=())

    def rows(self, concepts: Sequence[int], *, search: bool = False) -> list[GridRow]:
        """Of those that are on the grid. With `search`, no cell is left waiting for the memory."""
        rows, pairs = [], {code: self.project.pair(code) for code in self.languages}
        for batch in batches(list(dict.fromkeys(concepts))):
            found = self._concepts().in_bulk(batch)
            decided = cell_states(self.project, self.viewer, list(found))
            read = dict(read_cells(self.project, [pk for pk in batch if pk in found], self.languages))
            for code in self.languages if search else ():
                self._search(code, [term for each in read.values() for term in each.sources])
            for pk, concept in read.items():
                cells, decisions = {}, {code: decided[pk, code] for code in self.languages if (pk, code) in decided}
                for code in self.languages:
                    cell = concept.cell(code, self._memories[code])
                    state = as_decided(cell.state, cell.proposal, decisions.get(code), pairs[code])
                    cells[code] = self._as_seen(cell._replace(state=state), decisions.get(code))
                rows.append(GridRow(found[pk], concept.sources[0], concept.untranslated, cells, decisions))
        return rows

    def _states(self, q: str, sort: str) -> tuple[np.ndarray, np.ndarray]:
        order = self._concepts(q).order_by(*ORDERED_BY[sort]).values_list("pk", flat=True)
        ids, codes = self._census.states(
            order, self.project, cell_states(self.project, self.viewer, only_rejected=True)
        )
        return ids, codes[:, [list(self._memories).index(code) for code in self.languages]]

    def select(
        self, state: str = "open", q: str = "", sort: str = "", without: Collection[int] = (), first: Sequence[int] = ()
    ) -> Selection[GridRow]:
        """The concepts that have a cell in a list. The counts are of cells."""
        ids, codes = self._states(q, sort)
        sizes = np.bincount(codes.ravel(), minlength=len(CODES))
        lists = {
            name: each[1] for name, each in LISTS.items() if name not in (TELLING if self._is_blind else ["settled"])
        }
        counts = {name: sum(int(sizes[CODES[each]]) for each in states) for name, states in lists.items()}
        listed = np.isin(codes, [CODES[each] for each in lists.get(state, LISTS["settled"][1])]).any(axis=1)
        numbers = rearranged(ids[listed], np.array(list(without), np.int64), np.array(first, np.int64))
        return Selection(numbers, self.rows, counts)
