"""A project's terms as the check takes them, and where they stand in a text."""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import Case, Count, Max, Sum, Value, When

from lexicon.models import ConceptTerm, Project
from mlcore.consistency.glossary import Glossary, Sense
from mlcore.records import Side

Status = ConceptTerm.Status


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


class ListedTerms:
    """The terms of the listed concepts, or of one of them."""

    def __init__(self, project: Project, concept: int | None = None) -> None:
        self.senses: dict[str, list[Sense]] = {"source": [], "target": []}
        self.statuses: dict[tuple[int, str], dict[str, str]] = defaultdict(dict)
        self.keys: dict[int, list[str]] = defaultdict(list)
        self.identifiers: dict[int, str] = {}
        self.untranslatable: dict[int, list[str]] = defaultdict(list)
        """The source terms that are to be left as they are."""
        found = ConceptTerm.objects.in_force(project).filter(term__language__in=[project.source, project.target])
        found = found.annotate(
            side=Case(When(term__language=project.source, then=Value("source")), default=Value("target"))
        )
        rows: list[Any] = list(
            (found.filter(concept=concept) if concept else found).order_by("pk").values_list(
                "concept_id", "concept__identifier", "side", "term__text", "term__key", "base__text", "status",
                "edited", "origin", "case_sensitive", "do_not_translate", named=True,
            )
        )  # fmt: skip
        heads = {(row.concept_id, row.side, row.term__text): row for row in rows if not row.base__text}
        kept = {(row.concept_id, row.term__key) for row in rows if row.do_not_translate}
        for row in rows:
            pk, side, term = row.concept_id, row.side, row.base__text or row.term__text
            head, is_deprecated = heads.get((pk, side, term), row), row.status == Status.DEPRECATED
            # Deprecation that neither a person nor a glossary gave comes from an annotator's "mistranslation".
            is_mistranslation = head.status == Status.DEPRECATED and not (head.edited or head.origin)
            is_cased = row.case_sensitive or head.case_sensitive
            is_kept = side == "source" and (pk, head.term__key) in kept
            self.senses[side].append(
                Sense(pk, term, row.term__text, is_deprecated, is_mistranslation, is_cased, is_kept)
            )
            self.statuses[pk, side][term] = row.status
            self.keys[pk].append(row.term__key)
            self.identifiers[pk] = row.concept__identifier
            if is_kept and row is head:
                self.untranslatable[pk].append(term)

    def leading(self, concept: int, side: str) -> str:
        statuses = self.statuses[concept, side]
        return min(statuses, key=lambda term: Status.values.index(statuses[term]), default="")


@lru_cache(maxsize=4)
def _glossary(project: Project, side: Side, state: Hashable) -> tuple[Glossary, dict[tuple[int, str], dict[str, str]]]:
    terms = ListedTerms(project)
    return Glossary(project.language(side), terms.senses[side]), terms.statuses


def find_terms(project: Project, text: str, side: Side = "source") -> list[Occurrence]:
    """In the order of the text, with offsets in code points. Terms are matched as in the check."""
    # An edit that began earlier may be stored later, so the latest time alone would not show every change.
    state = project.concepts.listed().aggregate(Max("changed_at"), Count("pk"), Sum("revision"), Sum("frequency"))
    glossary, statuses = _glossary(project, side, (project.uid, *state.values()))
    return [
        Occurrence(
            sense.concept,
            sense.term,
            sense.spelling,
            statuses[sense.concept, side][sense.term],
            hit.start,
            hit.end,
            hit.nested,
        )
        for sense, hit in glossary.find(text)
    ]
