"""Pairs for the terms that a person puts in use, since most exports have a row for each pair."""

from collections.abc import Iterable

from lexicon.data.builds import open_build
from lexicon.formats.writers.likeness import is_short
from lexicon.models import Origin
from lexicon.termbase.entries import Entry
from lexicon.termbase.rows import DEPRECATED, PREFERRED, PairRow, TermRow
from lexicon.termbase.spellings import Spelling


def manual_pair(entry: Entry, source: Spelling, target: Spelling) -> PairRow:
    builds = (open_build(pair) for pair in entry.project.active_pairs if pair.target == target.language)
    found = build.graph.pair(source.text, target.text) if (build := next(builds, None)) else None
    return PairRow(source, target, Origin.MANUAL, frequency=(found.frequency or None) if found else None, edited=True)


def _partner(entry: Entry, row: TermRow, language: str) -> TermRow | None:
    """The language's leading term, an abbreviation for an abbreviation where it has one."""
    is_abbreviated = is_short(row.term.text, row.term_type)
    return min(
        entry.heads(language),
        key=lambda other: (
            other.status == DEPRECATED,
            not other.approved,
            is_short(other.term.text, other.term_type) != is_abbreviated,
            other.status != PREFERRED,
        ),
        default=None,
    )


def pair_up(entry: Entry, rows: Iterable[TermRow], language: str = "") -> None:
    """Give each of these that may be used the pairs that it lacks: a source term one with each language, or this."""
    entry.derive()
    source, paired = entry.project.source, set[tuple[Spelling, str]]()

    def note(pair: PairRow) -> None:
        if pair.target and not (pair.mistranslation or pair.removed):
            paired.update([(pair.source, pair.target.language), (pair.target, source)])

    for pair in entry.pairs:
        note(pair)
    targets = [code for code in entry.languages() if code != source and language in ("", source, code)]
    for row in rows:
        if row.removed or row.status == DEPRECATED or row.term not in entry.terms:
            continue
        for code in targets if row.language == source else [source]:
            is_unpaired = paired.isdisjoint((form.term, code) for form in entry.forms_of(row))
            if is_unpaired and (other := _partner(entry, row, code)):
                ends = (row.term, other.term) if row.language == source else (other.term, row.term)
                entry.pairs.append(manual_pair(entry, *ends))
                note(entry.pairs[-1])
