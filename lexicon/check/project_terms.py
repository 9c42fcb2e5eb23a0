"""A project's terms as the check takes them, and where they stand in a text."""

import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Q

from lexicon.check.term_list import ListedTerm, TermList
from lexicon.models import ConceptTerm, Project
from lexicon.termbase.revisions import changed_since, revision_of
from lexicon.termbase.rows import DEPRECATED

PROJECTS_REMEMBERED = 6
MOST_REFRESHED = 500
"""After changes to more concepts, all are read anew."""


class Occurrence(NamedTuple):
    concept: int
    term: str
    """The base form."""
    spelling: str
    """The form that matched, as the concept lists it."""
    status: str
    start: int
    end: int
    nested: bool
    """Whether another term covers it: a longer one, or one that stands there as listed."""


def project_terms(project: Project, *, proposed: bool = False, only: Collection[int] | None = None) -> TermList:
    """For a job, or one look at `only` a few concepts. Requests share `current_terms`.

    With `proposed`, the term base is as it would be if all that waits were approved.
    """

    def load(code: str, concepts: Collection[int] | None) -> Iterator[ListedTerm]:
        found = (ConceptTerm.objects.live if proposed else ConceptTerm.objects.in_force)(project)
        concepts = only if concepts is None else concepts
        found = found if concepts is None else found.filter(concept__in=concepts)
        replacing = found.exclude(replaces=None).values_list("concept", "replaces__language", "replaces__text")
        replaced = set(replacing if proposed else ())
        found = found.filter(Q(term__language=code) | Q(do_not_translate=True))
        rows: Iterable[Any] = found.order_by("pk").values_list(
            "concept_id", "concept__identifier", "term__language", "term__text", "base__text", "status",
            "case_sensitive", "do_not_translate", "proposed_status", "edited", "origin",
        )  # fmt: skip
        for *fields, asked_for, edited, origin in rows:
            term = ListedTerm(*fields)
            # Deprecation that neither a person nor a glossary gave comes from an annotator's "mistranslation".
            if term.status == DEPRECATED and not (edited or origin):
                term = term._replace(mistranslation=True)
            if (term.concept, term.language, term.base or term.text) in replaced:
                term = term._replace(status=DEPRECATED)
            yield term._replace(status=asked_for) if proposed and asked_for else term

    return TermList(load)


@dataclass
class _Remembered:
    terms: TermList | None = None
    revision: int = 0
    lock: threading.Lock = field(default_factory=threading.Lock)


@lru_cache(maxsize=PROJECTS_REMEMBERED)
def _remembered(*key: object) -> _Remembered:
    return _Remembered()


@contextmanager
def current_terms(project: Project, *, proposed: bool = False) -> Iterator[TermList]:
    """Kept between requests, and brought up to date concept by concept. One thread has them at a time."""
    kept = _remembered(project.uid, project.epoch, proposed)
    with kept.lock:
        # Read first, so that a change in between is taken again next time, and never missed.
        revision, terms = revision_of(project), kept.terms
        changed = changed_since(project, kept.revision) if terms and revision > kept.revision else []
        kept.terms = None  # unless all goes well
        if not terms or revision < kept.revision or len(changed) > MOST_REFRESHED:
            terms = project_terms(project, proposed=proposed)
        elif changed:
            terms.refresh(changed)
        kept.terms, kept.revision = terms, revision
        yield terms


def find_terms(project: Project, text: str, language: str = "", *, proposed: bool = False) -> list[Occurrence]:
    """In the order of the text, with offsets in code points. `language` is a code, by default the source's."""
    with current_terms(project, proposed=proposed) as terms:
        found = terms.glossary(language or project.source).find(text)
    return [
        Occurrence(sense.concept, sense.term, sense.spelling, sense.status, hit.start, hit.end, hit.nested)
        for sense, hit in found
    ]
