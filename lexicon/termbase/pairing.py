"""Pairs for the terms that a person puts in use, since most exports have a row for each pair."""

from collections.abc import Iterable

from lexicon.data.builds import open_build
from lexicon.formats.writers.likeness import is_short
from lexicon.models import ConceptPair, ConceptTerm, Origin, Project, Term
from lexicon.termbase.entries import SIDES, Entry

Status = ConceptTerm.Status


def manual_pair(project: Project, *terms: Term) -> ConceptPair:
    source, target = sorted(terms, key=lambda term: term.side)
    build = open_build(project.pair())
    found = build.graph.pair(source.text, target.text) if build else None
    frequency = (found.frequency or None) if found else None
    return ConceptPair(source=source, target=target, origin=Origin.MANUAL, frequency=frequency, edited=True)


def _partner(entry: Entry, row: ConceptTerm) -> ConceptTerm | None:
    """The other language's leading term, an abbreviation for an abbreviation where it has one."""
    is_abbreviated = is_short(row.term.text, row.term_type)
    return min(
        (other for other in entry.rows() if other.term.side != row.term.side and other.base_id is None),
        key=lambda other: (
            other.status == Status.DEPRECATED,
            is_short(other.term.text, other.term_type) != is_abbreviated,
            other.status != Status.PREFERRED,
        ),
        default=None,
    )


def pair_up(entry: Entry, rows: Iterable[ConceptTerm]) -> None:
    """Give a pair to each of these that may be used and has none."""
    entry.derive()
    sound = (pair for pair in entry.pairs if not (pair.mistranslation or pair.removed))
    paired = {term_id for pair in sound for term_id in (pair.source_id, pair.target_id)}
    for row in rows:
        if row.removed or row.status == Status.DEPRECATED or row.term_id not in entry.terms:
            continue
        if paired.isdisjoint(form.term_id for form in entry.forms_of(row)) and (other := _partner(entry, row)):
            entry.pairs.append(manual_pair(entry.project, row.term, other.term))
            paired |= {row.term_id, other.term_id}


def heads(entry: Entry) -> list[ConceptTerm]:
    return [row for row in entry.rows() if row.base_id is None]


def awaits_translation(entry: Entry) -> bool:
    return {row.term.side for row in entry.rows()} != set(SIDES)
