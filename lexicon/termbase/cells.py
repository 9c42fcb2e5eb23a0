"""The terms of a page of concepts, by language, for a grid."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from lexicon.formats.records import STATUSES
from lexicon.models import ConceptTerm


class Cell(NamedTuple):
    id: int
    """Of the `ConceptTerm`."""
    text: str
    status: str
    approved: bool
    vouched: bool
    do_not_translate: bool


def cells(concept_ids: Collection[int], languages: Collection[str]) -> dict[tuple[int, str], list[Cell]]:
    """By concept and language, the best first, without inflections. One query."""
    rows = ConceptTerm.objects.filter(concept__in=concept_ids, removed=False, base=None).order_by("pk")
    found = defaultdict(list)
    # The languages are chosen here, so that no database starts from all the terms of a language.
    for concept_id, code, *rest in rows.values_list("concept", "term__language", "pk", "term__text", *Cell._fields[2:]):
        if code in languages:
            found[concept_id, code].append(Cell(*rest))
    for own in found.values():
        own.sort(key=lambda cell: (cell.status == "deprecated", not cell.approved, STATUSES.index(cell.status)))
    return dict(found)
