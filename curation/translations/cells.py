"""One concept in one language: what the term base has there, and what the memory suggests."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from curation.judgments.term_states import CellState
from curation.terms.evidence import NOTHING
from curation.translations.suggested import Suggested
from lexicon.database.batches import batches
from lexicon.models import ConceptTerm, LanguagePair, Project
from lexicon.termbase import cells as stored
from mlcore.languages import get_language
from mlcore.terms import Suggestion

SOURCES_TRIED = 3
STATES = ("sure", "doubtful", "missing", "searching", "kept", "drifted", "rejected", "taken")
"""`missing`: the memory has no translation. `drifted`: it is sure of one that the term base lacks."""


class Cell(NamedTuple):
    state: str
    terms: Sequence[stored.Cell] = ()
    """Those of the term base that may be used, the best first."""
    deprecated: Sequence[str] = ()
    suggestion: Suggestion = NOTHING
    looked_up: str = ""
    """The source term that the suggestion is for."""
    is_searched: bool = True

    @property
    def is_open(self) -> bool:
        return self.state in ("sure", "doubtful")

    @property
    def proposal(self) -> str:
        return self.suggestion.translations[0].text if self.suggestion.translations else ""


class ConceptCells(NamedTuple):
    sources: list[str]
    """The source terms that are looked up, the preferred one first."""
    untranslated: bool
    terms: Mapping[str, Sequence[stored.Cell]]
    """By language, the deprecated ones too."""

    def cell(self, language: str, suggested: Suggested | None) -> Cell:
        own = self.terms.get(language, ())
        usable = [term for term in own if term.status != ConceptTerm.Status.DEPRECATED]
        deprecated = [term.text for term in own if term.status == ConceptTerm.Status.DEPRECATED]
        if self.untranslated:
            return Cell("kept", usable, deprecated)
        source, suggestion = self.sources[0], NOTHING
        for tried in self.sources if suggested else ():
            if not (found := suggested and suggested.get(tried)):
                return Cell("kept" if usable else "searching", usable, deprecated, is_searched=False)
            if found.translations:
                source, suggestion = tried, found
                break
        if usable:
            has_drifted = suggestion.sure and not _is_among(language, suggestion.translations[0].text, usable)
            return Cell("drifted" if has_drifted else "kept", usable, deprecated, suggestion, source)
        if deprecated:
            left = [each for each in suggestion.translations if not _is_among(language, each.text, own)]
            sure = suggestion.sure and left[:1] == suggestion.translations[:1]
            suggestion = Suggestion(suggestion.uses, left, sure)
        state = "missing" if not suggestion.translations else "sure" if suggestion.sure else "doubtful"
        return Cell(state, (), deprecated, suggestion, source)


def as_decided(state: str, proposal: str, decision: CellState | None, pair: LanguagePair) -> str:
    """A cell's state, once what people have said of it is counted."""
    if not decision or decision.state == "taken":
        return "taken" if decision else state
    if state == "drifted":
        # Whoever chose another translation since the last build did so knowing what the memory has.
        built_at = pair.current_build and pair.current_build.finished_at
        is_informed = decision.state == "accepted" and built_at and decision.at and decision.at > built_at
        return "kept" if is_informed or proposal in decision.rejected else state
    return "rejected" if state != "kept" and ("" in decision.rejected or proposal in decision.rejected) else state


def _is_among(language: str, text: str, terms: Sequence[stored.Cell]) -> bool:
    key = get_language(language).entry_key
    return any(term.text == text for term in terms) or key(text) in (key(term.text) for term in terms)


def read_cells(
    project: Project, concepts: Collection[int], languages: Sequence[str]
) -> Iterator[tuple[int, ConceptCells]]:
    """Of those that have a source term which may be used."""
    for batch in batches(concepts):
        found = stored.cells(batch, [project.source, *languages])
        for concept in batch:
            own = [t for t in found.get((concept, project.source), ()) if t.status != ConceptTerm.Status.DEPRECATED]
            if own:
                terms = {code: found[concept, code] for code in languages if (concept, code) in found}
                yield concept, ConceptCells([term.text for term in own[:SOURCES_TRIED]], own[0].do_not_translate, terms)
