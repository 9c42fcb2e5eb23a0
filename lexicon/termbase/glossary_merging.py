"""Putting a glossary's entry into a concept. It adds and updates, never removes, and yields to reviewers' edits."""

from collections.abc import Collection, Mapping

from lexicon.formats.glossaries.concepts import CONCEPT_FIELDS, TERM_FIELDS, own_part
from lexicon.formats.glossaries.json_lexicon import plain
from lexicon.formats.records import PairView, TermRecord
from lexicon.models import Concept, ConceptPair, ConceptTerm, Origin, Term
from lexicon.termbase.carrying import CARRIED, carry, renewed
from lexicon.termbase.entries import SIDES, Entry
from lexicon.termbase.glossary_entries import texts_of
from lexicon.termbase.pairing import awaits_translation, heads, pair_up
from mlcore.records import Side

Status = ConceptTerm.Status
Spellings = Mapping[str, Term]


def _spellings(entry: Entry, side: Side, texts: list[str], stored: Spellings) -> Spellings:
    """A term that the concept has in another case or width, or has corrected, is that term."""
    terms = {text: stored[text] for text in texts}
    others = {
        row.term.key: row.term for row in entry.terms.values() if row.term.side == side and row.term.text not in terms
    }
    found = {text: term if term.pk in entry.terms else others.pop(term.key, term) for text, term in terms.items()}
    return {text: entry.spelling(term) if term.pk in entry.terms else term for text, term in found.items()}


def _unstated_status(entry: Entry, side: Side, head: Term, is_foreign: bool) -> str:
    """In a glossary without statuses, the first term of each language is the preferred one."""
    row = entry.terms.get(head.pk)
    if row and (row.is_fixed or not is_foreign):
        return row.status
    has_preferred = any(other.is_fixed and other.status == Status.PREFERRED for other in entry.rows(side))
    return Status.ADMITTED if has_preferred else Status.PREFERRED


def _make_way(entry: Entry, side: Side, spellings: Spellings, head: Term) -> bool:
    """For a newly preferred term. False if a reviewer prefers another."""
    rivals = [row for row in entry.rows(side) if row.status == Status.PREFERRED and row.base_id is None]
    if any(row.term_id == head.pk for row in rivals):
        return True
    if any(row.edited for row in rivals):
        return False
    for row in rivals:
        if row.term not in spellings.values():
            row.status = Status.ADMITTED
    return True


def _take_term(entry: Entry, given: TermRecord, status: str, spellings: Spellings, is_foreign: bool) -> bool:
    """A term of our own export that nobody changed in the file stays free to follow the judgments."""
    head, taken = spellings[given.text], True
    if head.pk in entry.terms and entry.terms[head.pk].removed:
        return False
    for term, base_id in ({head: None} | {spellings[t]: head.pk for t in given.inflections if t != given.text}).items():
        row = entry.terms.get(term.pk)
        agrees = bool(
            row and not row.removed and row.status == status and (row.base_id == base_id or not given.inflections)
        )
        if row and row.edited:
            taken &= agrees
        elif not agrees or (is_foreign and row and not row.is_fixed):
            row = row or entry.add_term(term)
            row.status, row.base_id = status, base_id
            row.origin = entry.terms[head.pk].origin = Origin.IMPORTED
    row = entry.terms[head.pk]
    if given.extras:
        row.extras = renewed(row.extras, plain(given.extras))
    return _take_fields(row, given, TERM_FIELDS) and taken


def _take_fields(stored: Concept | ConceptTerm, given: PairView | TermRecord, names: Collection[str]) -> bool:
    differing = {name: value for name in names if (value := getattr(given, name)) and value != getattr(stored, name)}
    vars(stored).update({name: value for name, value in differing.items() if name not in stored.edited_fields})
    return differing.keys().isdisjoint(stored.edited_fields)


def _take_pairs(entry: Entry, record: PairView, spellings: Mapping[Side, Spellings], publisher: str) -> None:
    attested = {(pair.source_id, pair.target_id) for pair in entry.pairs if not pair.mistranslation}
    imported = {(pair.source_id, pair.target_id) for pair in entry.pairs if pair.origin == Origin.IMPORTED}
    for pair in record.pairs:
        source, target = spellings["source"][pair.source], spellings["target"][pair.target]
        known = imported if pair.origin == Origin.IMPORTED else attested
        rows = entry.terms.get(source.pk), entry.terms.get(target.pk)
        if (source.pk, target.pk) not in known and all(row and not row.removed for row in rows):
            known.add((source.pk, target.pk))
            values = {"origin": pair.origin, "frequency": pair.frequency, "labels": list(pair.labels)}
            entry.pairs.append(ConceptPair(source=source, target=target, publisher=publisher, **values))


def take_entry(
    entry: Entry,
    record: PairView,
    stored: Mapping[Side, Spellings],
    publisher: str,
    has_statuses: bool | Collection[str],
) -> bool:
    """False if a reviewer's edit kept any of it out. `has_statuses` may name the sides that have them."""
    concept, taken, spellings = entry.concept, True, {}
    if concept.deleted:
        return False
    was_awaiting = bool(entry.rows()) and awaits_translation(entry)
    for side in SIDES:
        terms: tuple[TermRecord, ...] = getattr(record, f"{side}_terms")
        own = spellings[side] = _spellings(entry, side, texts_of(terms), stored[side])
        foreign = {getattr(pair, side) for pair in record.pairs if pair.origin == Origin.IMPORTED}
        is_stated = has_statuses if isinstance(has_statuses, bool) else side in has_statuses
        for term in terms:
            head, is_foreign = own[term.text], term.text in foreign
            status = term.status if is_stated else _unstated_status(entry, side, head, is_foreign)
            if status == Status.PREFERRED and not _make_way(entry, side, own, head):
                status, taken = Status.ADMITTED, False
            taken &= _take_term(entry, term, status, own, is_foreign)
    taken &= _take_fields(concept, own_part(record), CONCEPT_FIELDS)
    concept.carried = carry(concept.carried, {name: plain(getattr(record, name)) for name in CARRIED})
    _take_pairs(entry, record, spellings, publisher)
    if was_awaiting or not (record.source_terms and record.target_terms):
        paired = len(entry.pairs)
        pair_up(entry, heads(entry))
        for pair in entry.pairs[paired:]:
            pair.origin, pair.publisher, pair.edited = Origin.IMPORTED, publisher, False
    return taken
