"""A concept as its page shows it: each term with its forms, and where each came from."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from lexicon.models import ConceptPair, ConceptTerm, Origin
from lexicon.termbase.deriving import pair_frequencies
from lexicon.termbase.entries import Entry

ORIGINS_IN_ORDER = (Origin.IMPORTED, Origin.SEED, Origin.CONFIRMED, Origin.VALIDATED, Origin.MANUAL, "mistranslation")


@dataclass
class ShownTerm:
    row: ConceptTerm
    inflections: list[ConceptTerm]
    frequency: int
    origin: str


@dataclass
class ShownPair:
    pair: ConceptPair
    set_id: int | None
    place: str


def shown_terms(entry: Entry, side: str) -> list[ShownTerm]:
    frequencies: Counter[int] = Counter()
    for term_ids, frequency in pair_frequencies(entry.pairs).items():
        frequencies.update(dict.fromkeys(term_ids, frequency))
    origins: dict[int, set[str]] = defaultdict(set)
    for pair in entry.pairs:
        for term_id in (pair.source_id, pair.target_id):
            origins[term_id].add("mistranslation" if pair.mistranslation else pair.origin)
    forms: dict[int, list[ConceptTerm]] = defaultdict(list)
    for row in sorted(entry.rows(side), key=lambda row: row.base_id is not None):
        forms[row.base_id or row.term_id].append(row)
    shown = [
        ShownTerm(
            rows[0],
            rows[1:],
            sum(frequencies[row.term_id] for row in rows),
            next((name for name in ORIGINS_IN_ORDER for row in rows if name in origins[row.term_id]), rows[0].origin),
        )
        for rows in forms.values()
    ]
    return sorted(shown, key=lambda term: (ConceptTerm.Status.values.index(term.row.status), -term.frequency))


def shown_pairs(entry: Entry) -> list[ShownPair]:
    files = {f"glossary:{each.pk}": str(each) for each in entry.project.resources.filter(kind="glossary")}
    shown = []
    for pair in sorted(entry.pairs, key=lambda pair: (pair.mistranslation, -(pair.frequency or 0))):
        if not (entry.terms[pair.source_id].removed or entry.terms[pair.target_id].removed):
            kind, _, number = pair.publisher.partition(":")
            place = {"": "A reviewer", "word-pair": "Word pairs", "kept": "Terms"}.get(kind) or files.get(
                pair.publisher, "A glossary"
            )
            shown.append(ShownPair(pair, int(number) if kind == "set" else None, place))
    return shown
