"""What follows from a concept's pairs: its terms, their base forms and their proposed statuses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from lexicon.models import ConceptPair, ConceptTerm, Origin
from mlcore.languages import Language

Status = ConceptTerm.Status
KEPT = "kept:"
"""Starts the publisher of a pair that a person kept as a term."""


def pair_frequencies(pairs: Iterable[ConceptPair]) -> dict[tuple[int, int], int]:
    """Of each sound pair, once however many publishers attest it."""
    found: dict[tuple[int, int], int] = {}
    for pair in pairs:
        if not pair.mistranslation:
            key = pair.source_id, pair.target_id
            found[key] = max(found.get(key, 0), pair.frequency or 0)
    return found


def derive_side(rows: Sequence[ConceptTerm], pairs: Sequence[ConceptPair], language: Language) -> None:
    """Fold and rank one language's terms. What a person or a glossary gave stays."""
    weights: Counter[int] = Counter()
    for term_ids, frequency in pair_frequencies(pairs).items():
        weights.update(dict.fromkeys(term_ids, frequency))
    paired = {term_id for pair in pairs for term_id in (pair.source_id, pair.target_id)}
    seeds = {term_id for pair in pairs if pair.origin == Origin.SEED for term_id in (pair.source_id, pair.target_id)}
    mistranslated = paired - weights.keys()
    ranked = sorted(rows, key=lambda row: (-weights[row.term_id], row.term_id not in seeds))
    _fold(ranked, mistranslated, language)

    heads = {row.term_id: row for row in rows if row.base_id is None}
    totals: Counter[int] = Counter()
    for row in ranked:
        totals[row.base_id or row.term_id] += weights[row.term_id]
    kept = {pk for pair in pairs if pair.publisher.startswith(KEPT) for pk in (pair.source_id, pair.target_id)}
    chosen = {row.base_id or row.term_id for row in rows if row.term_id in kept}
    is_decided = any(
        row.status == Status.PREFERRED or (row.origin == Origin.IMPORTED and row.status == Status.ADMITTED)
        for row in heads.values()
        if row.is_fixed
    )
    for term_id in sorted(totals, key=lambda term_id: (term_id not in chosen, -totals[term_id])):
        row = heads[term_id]
        if row.is_fixed:
            continue
        if term_id in mistranslated:
            row.status = Status.DEPRECATED
        else:
            row.status, is_decided = Status.ADMITTED if is_decided else Status.PREFERRED, True
    for row in rows:
        row.status = heads[row.base_id or row.term_id].status


def _fold(ranked: Sequence[ConceptTerm], mistranslated: set[int], language: Language) -> None:
    """Forms of one word go under the uninflected one or, if the concept lacks that, under the most frequent."""
    by_id = {row.term_id: row for row in ranked}
    fixed_heads = {row.term_id for row in ranked if row.is_fixed and row.base_id is None}
    for row in ranked:
        if not row.is_fixed or row.base_id not in fixed_heads:
            row.base_id = None
    if len(ranked) == 1 or all(row.is_fixed for row in ranked):
        return
    groups: dict[tuple[str, bool], list[ConceptTerm]] = defaultdict(list)
    for row in ranked:
        groups[language.base_form(row.term.text), row.term_id in mistranslated].append(row)
    for (base_form, _), group in groups.items():
        leader = min(group, key=lambda row: (not row.is_fixed, row.term.key != base_form))
        head = by_id[leader.base_id or leader.term_id]
        for row in group:
            if row is not head and not row.is_fixed:
                row.base_id = head.term_id
