"""Making concepts of the term pairs that people keep, many at once, and taking them back."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db import transaction

from lexicon.database.batches import batches
from lexicon.models import Concept, ConceptPair, Origin, Project, Term
from lexicon.termbase.deriving import KEPT
from lexicon.termbase.entries import SIDES, Entry, load_entries, save_entries, stored_terms
from lexicon.termbase.published import place_pairs
from lexicon.termbase.spellings import checked_term


@dataclass(frozen=True)
class KeptTerm:
    """Each tuple is the source side and the target side; either may be empty."""

    publisher: str
    """Names the decision, in at most 35 characters. Keeping it again replaces what it gave before."""
    source: str
    target: str
    frequency: int | None = None
    example: tuple[str, str] = ("", "")
    do_not_translate: bool = False
    full_form: tuple[str, str] = ("", "")
    """What the term abbreviates."""
    concept_id: int | None = None
    """The concept that an earlier keep made."""

    def texts(self) -> list[tuple[str, str]]:
        """The pair, then that of its full forms. A side with no full form stands for itself."""
        pair = checked_term(self.source), checked_term(self.target)
        full = checked_term(self.full_form[0] or pair[0]), checked_term(self.full_form[1] or pair[1])
        return [pair] if full == pair else [pair, full]


def _holders(project: Project, publishers: Collection[str]) -> dict[str, set[int]]:
    found = defaultdict(set)
    pairs = ConceptPair.objects.filter(concept__project=project, publisher__in=[KEPT + name for name in publishers])
    for publisher, concept_id in pairs.values_list("publisher", "concept"):
        found[publisher.removeprefix(KEPT)].add(concept_id)
    return found


def _homes(project: Project, kept: Sequence[KeptTerm], pairs: Sequence[ConceptPair]) -> list[int]:
    """Each one's earlier concept, or else one that has its pair already, or else a new one."""
    attested = ConceptPair.objects.filter(source__in=[pair.source_id for pair in pairs], removed=False)
    rows = attested.filter(mistranslation=False, concept__listed=True).order_by("-pk")
    known = {(source, target): pk for source, target, pk in rows.values_list("source", "target", "concept")}
    keys = [(pair.source_id, pair.target_id) for pair in pairs]
    unknown = [key for term, key in zip(kept, keys, strict=True) if not term.concept_id and key not in known]
    new = {key: Concept(project=project) for key in unknown}
    Concept.objects.bulk_create(new.values())
    known |= {key: concept.pk for key, concept in new.items()}
    return [term.concept_id or known[key] for term, key in zip(kept, keys, strict=True)]


def _offer(entry: Entry, term: Term, **values: str | bool) -> None:
    """Give a term what it lacks. It goes with the term if that is taken back."""
    row = entry.terms.get(term.pk) or entry.add_term(term)
    for name, value in values.items():
        is_decided_here = name == "do_not_translate" and not row.origin
        if name not in row.edited_fields and (is_decided_here or not getattr(row, name)):
            setattr(row, name, value)


def _describe(entry: Entry, kept: KeptTerm, pairs: Sequence[ConceptPair]) -> None:
    for side, example in zip(SIDES, kept.example, strict=True):
        term, full = getattr(pairs[0], side), getattr(pairs[-1], side)
        _offer(entry, term, example=example.replace("\0", "").strip(), do_not_translate=kept.do_not_translate)
        if full != term:
            _offer(entry, term, term_type="abbreviation")
            _offer(entry, full, term_type="full form")


def _keep_batch(project: Project, kept: Sequence[KeptTerm]) -> list[Concept]:
    texts = [term.texts() for term in kept]
    sources, targets = (
        stored_terms(project, side, (pair[at] for pairs in texts for pair in pairs)) for at, side in enumerate(SIDES)
    )
    pairs = [[ConceptPair(source=sources[s], target=targets[t], origin=Origin.SEED) for s, t in each] for each in texts]
    homes = _homes(project, kept, [each[0] for each in pairs])
    holders = _holders(project, [term.publisher for term in kept])
    entries = load_entries(project, set(homes).union(*holders.values()))
    for term, home, own in zip(kept, homes, pairs, strict=True):
        own[0].frequency = term.frequency
        place_pairs(entries, holders[term.publisher], entries[home].concept, KEPT + term.publisher, own)
        while onward := entries[home].concept.merged_into_id:
            home = onward
        _describe(entries[home], term, own)
    save_entries(entries.values())
    return [entries[home].concept for home in homes]


@transaction.atomic
def keep_terms(project: Project, kept: Sequence[KeptTerm]) -> list[Concept]:
    """The concept of each, in order. A kept term is the preferred one until a reviewer prefers another."""
    return [concept for batch in batches(kept) for concept in _keep_batch(project, batch)]


@transaction.atomic
def withdraw_terms(project: Project, publishers: Collection[str]) -> None:
    """Take back what these decisions gave. What reviewers, glossaries and judgments gave stays."""
    for batch in batches(publishers):
        entries = load_entries(project, set().union(*_holders(project, batch).values()))
        withdrawn = {KEPT + name for name in batch}
        for entry in entries.values():
            entry.pairs = [pair for pair in entry.pairs if pair.edited or pair.publisher not in withdrawn]
        save_entries(entries.values())
