"""Taking a merged concept, the giver, out of the one that took it, in memory. Edits made since stay made."""

from collections.abc import Collection, Iterable

from lexicon.formats.glossaries.concepts import CONCEPT_FIELDS, TERM_FIELDS, TERM_FLAGS
from lexicon.models import Concept, ConceptChange, ConceptTerm, Origin
from lexicon.termbase.carrying import without_carried
from lexicon.termbase.editing import mark_removed
from lexicon.termbase.entries import Entry
from lexicon.termbase.pairing import pair_up
from lexicon.termbase.records import TERM_DETAILS

Status = ConceptTerm.Status
GIVEN = ("status", "base_id", "origin", "edited", "removed", "corrected_to_id")
Changed = set[tuple[str, str, str]]


def fields_changed(changes: Iterable[ConceptChange]) -> Changed:
    """What changed, as a field with the side and text of its term. A concept's own field has no text."""
    found = (each for change in changes for each in change.differences)
    return {
        (what.replace(" ", "_"), "source" if source else "target", source or target)
        for what, source, target, *_ in found
    }


def _hand_back(row: ConceptTerm, giver: Entry, family: Collection[int], later: Changed) -> None:
    """A term that the merge brought goes back as it now is. One that both had takes only what was changed since."""
    own, is_brought = giver.terms.get(row.term_id), row.brought_by_id in family
    changed = {what for what, side, text in later if (side, text) == (row.term.side, row.term.text)}
    if row.moved_to_id and (row.removed or not is_brought):
        # It was split off since, and may have come back with another concept.
        own = own or giver.add_term(row.term)
        if not own.removed or is_brought:
            own.removed, own.edited, own.moved_to_id = True, True, row.moved_to_id
        return
    if own and own.removed and not is_brought:
        return
    details = [name for name in TERM_DETAILS if is_brought or not own or name in changed]
    was_demoted = own and (own.status, row.status) == (Status.PREFERRED, Status.ADMITTED) and "term" not in changed
    is_decided = row.is_fixed and (is_brought or not own or "term" in changed)
    own = own or giver.add_term(row.term, brought_by_id=row.brought_by_id if is_brought else None)
    vars(own).update({name: getattr(row, name) for name in details})
    own.edited_fields = sorted({*own.edited_fields, *set(row.edited_fields).intersection(details)})
    own.origin = own.origin or (Origin.MANUAL if own.edited_fields or (is_brought and row.origin) else "")
    if is_decided:
        vars(own).update({name: getattr(row, name) for name in GIVEN if not (was_demoted and name == "status")})
    if is_decided and row.status == Status.PREFERRED and not row.removed:
        for rival in giver.rows(row.term.side):
            if rival.status == Status.PREFERRED and own.term_id not in (rival.term_id, rival.base_id):
                rival.status = Status.ADMITTED


def part(taker: Entry, giver: Entry, family: Collection[int], later: Changed) -> None:
    """Move the terms and pairs that came with the `family`: the giver, and all that were merged into it."""
    ends = {id(pair): {pair.source_id, pair.target_id} for pair in taker.pairs}
    own = [pair for pair in taker.pairs if pair.brought_by_id not in family]
    marked = {term_id for term_id, row in taker.terms.items() if row.brought_by_id in family}
    theirs = marked.union(giver.terms, *(ends[id(pair)] for pair in taker.pairs if pair.brought_by_id in family))
    rooted = {term_id for term_id, row in taker.terms.items() if row.origin or row.moved_to_id}
    judged = (pair for pair in own if pair.origin != Origin.MANUAL and not pair.edited and not pair.removed)
    staying = (rooted.union(*(ends[id(pair)] for pair in own)) - marked).union(*(ends[id(pair)] for pair in judged))
    leaving = theirs - staying
    live = (pair for pair in taker.pairs if pair.brought_by_id in family and not pair.removed)
    claimed = marked.union(giver.terms, *(ends[id(pair)] for pair in live))
    for row in [row for term_id, row in taker.terms.items() if term_id in theirs]:
        if row.term_id in claimed or row.removed or row.term_id in leaving:
            _hand_back(row, giver, family, later)
        else:  # only a pair that has lost its other term leads to it
            mark_removed(giver.add_term(row.term), taker.concept)
        row.brought_by_id = None if row.term_id in marked else row.brought_by_id
    for row in taker.terms.values():
        old, new = giver.terms.get(row.term_id), giver.terms.get(row.corrected_to_id or 0)
        if old and new and old.removed and old.moved_to_id:  # the new spelling left too
            new.removed, new.edited, new.moved_to_id = True, True, old.moved_to_id
    # A row that tells of a split stays, so that no import or judgment undoes that.
    split = {term_id for term_id, row in taker.terms.items() if row.moved_to_id}
    for term_id in split & marked:
        taker.terms[term_id].removed = taker.terms[term_id].edited = True
    gone = leaving - split - {term_id for pair in own if pair.removed for term_id in ends[id(pair)]}
    for row in [row for row in taker.rows() if row.term_id in leaving - gone]:
        mark_removed(row, giver.concept)
    parted = [pair for pair in taker.pairs if pair.brought_by_id in family or ends[id(pair)] & gone]
    giver.pairs += [pair for pair in parted if pair.brought_by_id in family or ends[id(pair)] <= theirs]
    taker.pairs = [pair for pair in own if not ends[id(pair)] & gone]
    taker.terms = {term_id: row for term_id, row in taker.terms.items() if term_id not in gone}
    bereft = {term_id for pair in parted for term_id in ends[id(pair)]}
    pair_up(taker, [row for row in taker.rows() if row.term_id in bereft and row.origin == Origin.MANUAL])


def give_back(taker: Entry, giver: Entry, merge: ConceptChange, later: Changed) -> None:
    """Undo what the merge gave to the taker's own fields and terms, unless it has been changed since."""
    rows = {(row.term.side, row.term.text): row for row in taker.rows()}
    for what, source, target, was, _ in merge.differences:
        name, term = what.replace(" ", "_"), ("source", source) if source else ("target", target)
        holder: Concept | ConceptTerm | None = rows.get(term) if source or target else taker.concept
        if not holder or (name, *term) in later:
            continue
        if isinstance(holder, ConceptTerm) and name == "term" and was and holder.term_id in giver.terms:
            holder.edited, holder.origin = False, holder.origin and Origin.MANUAL
        elif name in (*CONCEPT_FIELDS, *TERM_FIELDS) and not was:
            setattr(holder, name, False if name in TERM_FLAGS else "")
            holder.edited_fields = [each for each in holder.edited_fields if each != name]
    taker.concept.carried = without_carried(taker.concept.carried, giver.concept.carried, merge.differences)
