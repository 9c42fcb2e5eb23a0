"""What follows from a concept's pairs: its terms' base forms and statuses."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from lexicon.models import Origin
from lexicon.termbase.rows import ADMITTED, DEPRECATED, KEPT, PREFERRED, PairRow, TermRow
from lexicon.termbase.spellings import Spelling
from mlcore.languages import get_language


def pair_frequencies(pairs: Iterable[PairRow]) -> dict[tuple[Spelling, ...], int]:
    """Of each sound pair, once however many publishers attest it. A term alone counts only if it is in no pair."""
    found: dict[tuple[Spelling, ...], int] = {}
    for pair in pairs:
        if not pair.mistranslation:
            found[pair.ends] = max(found.get(pair.ends, 0), pair.frequency or 0)
    paired = {ends[0] for ends, frequency in found.items() if len(ends) == 2 and frequency}
    return {ends: frequency for ends, frequency in found.items() if len(ends) == 2 or ends[0] not in paired}


def term_frequencies(pairs: Iterable[PairRow]) -> Counter[Spelling]:
    found: Counter[Spelling] = Counter()
    for ends, frequency in pair_frequencies(pairs).items():
        found.update(dict.fromkeys(ends, frequency))
    return found


def derive_statuses(rows: Sequence[TermRow], pairs: Sequence[PairRow], *, taken: Iterable[str] = ()) -> None:
    """Fold and rank each language's terms. What a person or a glossary gave stays.

    In the `taken` languages, another term is preferred already.
    """
    languages: dict[str, list[TermRow]] = defaultdict(list)
    weights, taken = term_frequencies(pairs), set(taken)
    seeds = {term for pair in pairs if pair.origin == Origin.SEED for term in pair.ends}
    kept = {term for pair in pairs if pair.publisher.startswith(KEPT) for term in pair.ends}
    mistranslated = {term for pair in pairs for term in pair.ends} - weights.keys()
    for row in sorted(rows, key=lambda row: (-weights[row.term], row.term not in seeds)):
        languages[row.language].append(row)
    for code, ranked in languages.items():
        _fold(ranked, mistranslated)
        heads = {row.term: row for row in ranked if row.base is None}
        totals: Counter[Spelling] = Counter()
        for row in ranked:
            totals[row.base or row.term] += weights[row.term]
        chosen = {row.base or row.term for row in ranked if row.term in kept}
        given = {(row.status, row.origin) for row in heads.values() if row.is_fixed}
        is_decided = code in taken or any(status == PREFERRED for status, _ in given)
        for term in sorted(totals, key=lambda term: (term not in chosen, -totals[term])):
            if (row := heads[term]).is_fixed:
                continue
            if term in mistranslated:
                row.status = DEPRECATED
            elif is_decided or ((ADMITTED, Origin.IMPORTED) in given and term not in chosen):
                row.status = ADMITTED
            else:
                row.status, is_decided = PREFERRED, True
        for row in ranked:
            row.status = heads[row.base or row.term].status


def _fold(ranked: Sequence[TermRow], mistranslated: set[Spelling]) -> None:
    """Forms of one word go under the uninflected one or, if the concept lacks that, under the most frequent."""
    by_term = {row.term: row for row in ranked}
    fixed_heads = {row.term for row in ranked if row.is_fixed and row.base is None}
    for row in ranked:
        if not row.is_fixed or row.base not in fixed_heads:
            row.base = None
    if len(ranked) == 1 or all(row.is_fixed for row in ranked):
        return
    language, groups = get_language(ranked[0].language), defaultdict(list)
    for row in ranked:
        groups[language.base_form(row.term.text), row.term in mistranslated].append(row)
    for (base_form, _), group in groups.items():
        leader = min(group, key=lambda row: (not row.is_fixed, row.term.key != base_form))
        head = by_term[leader.base or leader.term]
        for row in group:
            if row is not head and not row.is_fixed:
                row.base = head.term
