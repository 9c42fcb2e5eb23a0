"""The state of every cell of a project, kept in memory and brought up to date from the concepts that changed."""

import threading
from collections.abc import Iterable, Mapping
from functools import lru_cache
from uuid import UUID

import numpy as np

from curation.judgments.term_states import CellState, cell_states
from curation.translations.cells import STATES, as_decided, read_cells
from curation.translations.suggested import Suggested
from lexicon.database.batches import batches
from lexicon.models import Project
from lexicon.termbase.revisions import changed_since, revision_of

PROJECTS_KEPT = 8
CODES = {state: code for code, state in enumerate(STATES)}
Memories = Mapping[str, Suggested | None]
"""For each of the project's targets, in order."""


class Census:
    def __init__(self) -> None:
        self._states: dict[int, bytes] = {}
        self._proposals: dict[int, list[str]] = {}
        self._unsearched: dict[str, dict[int, list[str]]] = {}
        self._memories: Memories = {}
        self._revision = 0
        self._lock = threading.Lock()

    def refresh(self, project: Project, memories: Memories) -> None:
        with self._lock:
            revision = revision_of(project)
            if list(memories.items()) != list(self._memories.items()) or revision < self._revision:
                self._proposals, self._states, self._unsearched = {}, {}, {code: {} for code in memories}
                self._memories, stale = {}, set(project.concepts.listed().values_list("pk", flat=True))
            else:
                stale = set(changed_since(project, self._revision)) if revision != self._revision else set()
            for code, waiting in self._unsearched.items():
                if (suggested := memories[code]) is not None:
                    stale.update(pk for pk, sources in waiting.items() if all(each in suggested for each in sources))
            self._count(project, memories, sorted(stale))
            self._memories, self._revision = memories, revision

    def _count(self, project: Project, memories: Memories, concepts: list[int]) -> None:
        for batch in batches(concepts):
            found = dict(read_cells(project, batch, list(memories)))
            rows = {pk: [each.cell(*memory) for memory in memories.items()] for pk, each in found.items()}
            drifted = [pk for pk, cells in rows.items() if any(cell.state == "drifted" for cell in cells)]
            decided = cell_states(project, None, drifted) if drifted else {}
            for pk in batch:
                self._states.pop(pk, None)
                for each in (self._proposals, *self._unsearched.values()):
                    each.pop(pk, None)
            for pk, cells in rows.items():
                states = [cell.state for cell in cells]
                for place, (code, cell) in enumerate(zip(memories, cells, strict=True)):
                    # A rejection changes no concept, so `states` looks those up each time.
                    if (decision := decided.get((pk, code))) and cell.state == "drifted":
                        accepted = decision._replace(rejected=())
                        states[place] = as_decided(cell.state, cell.proposal, accepted, project.pair(code))
                    if not cell.is_searched:
                        self._unsearched[code][pk] = found[pk].sources
                self._states[pk], self._proposals[pk] = (
                    bytes(map(CODES.__getitem__, states)),
                    [c.proposal for c in cells],
                )

    def unsearched(self) -> dict[str, list[str]]:
        """For each language, the source terms that have not been looked up in its memory."""
        with self._lock:
            return {
                code: [term for terms in each.values() for term in terms] for code, each in self._unsearched.items()
            }

    def states(
        self, concepts: Iterable[int], project: Project, rejections: Mapping[tuple[int, str], CellState]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Those of the concepts that are on the grid, and a row of codes for each."""
        with self._lock:
            places = {pk: place for place, pk in enumerate(pk for pk in concepts if pk in self._states)}
            columns = {code: (place, project.pair(code)) for place, code in enumerate(self._memories)}
            joined = bytearray().join(map(self._states.__getitem__, places))
            codes = np.frombuffer(joined, np.uint8).reshape(len(places), len(columns))
            for (pk, code), decision in rejections.items():
                if pk in places and code in columns:
                    column, pair = columns[code]
                    state = as_decided(STATES[codes[places[pk], column]], self._proposals[pk][column], decision, pair)
                    codes[places[pk], column] = CODES[state]
            return np.array(list(places), np.int64), codes


@lru_cache(maxsize=PROJECTS_KEPT)
def census_of(project: UUID) -> Census:
    return Census()
