"""Merging two concepts, splitting one, and moving a term. Rows move, so later edits move back with an undo."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from django.db import transaction

from lexicon.formats.glossaries.concepts import TEXT_FIELDS
from lexicon.models import ChangeSet, Concept, Origin, Project, User
from lexicon.termbase.changes import Action, act, changing, editable
from lexicon.termbase.entries import Entry
from lexicon.termbase.operations import term_row
from lexicon.termbase.pairs import pair_up
from lexicon.termbase.revisions import lock_term_base
from lexicon.termbase.rows import ADMITTED, DEPRECATED, PREFERRED, STANDING, TermRow
from lexicon.termbase.spellings import Spelling
from lexicon.termbase.undo import MERGES, take_back
from mlcore.errors import InputError


def _take_fields(taker: Entry, giver: Entry) -> None:
    """Give the taker what it lacks, unless a person emptied it."""
    own, given = taker.concept, giver.concept
    names = (*TEXT_FIELDS, *(f"definition:{code}" for code in given.languages))
    lacking = [name for name in names if not taker.field(name) and name not in own.edited_fields]
    for name in lacking:
        taker.set_field(name, giver.field(name))
    own.edited_fields = sorted({*own.edited_fields, *set(given.edited_fields).intersection(lacking)})
    own.proposed_definitions = given.proposed_definitions | own.proposed_definitions
    for name in ("extras", *(f"extras:{code}" for code in given.languages)):
        known = {extra["name"] for extra in taker.field(name)}
        taker.set_field(name, taker.field(name) + [extra for extra in giver.field(name) if extra["name"] not in known])


def _take_shared(row: TermRow, given: TermRow) -> None:
    """Of a term that both have. The taker's say stands, unless the giver's has more behind it."""
    lacking = {n: value for n, value in given.details().items() if not getattr(row, n) and n not in row.edited_fields}
    vars(row).update(lacking, edited_fields=sorted({*row.edited_fields, *(lacking.keys() & given.edited_fields)}))
    if (given.approved, given.vouched, given.is_fixed) > (row.approved, row.vouched, row.is_fixed) and not row.removed:
        vars(row).update({name: getattr(given, name) for name in STANDING})
    row.origin = row.origin or (given.origin and Origin.MANUAL)


def absorb(taker: Entry, giver: Entry) -> None:
    """In each language one term stays preferred: an approver's, or else the taker's."""
    leaders = [row for entry in (taker, giver) for row in entry.heads() if row.status == PREFERRED and row.approved]
    own, languages = {row.term for row in taker.heads() if row in leaders}, [set(e.languages()) for e in (taker, giver)]
    for given in list(giver.terms.values()):
        row = taker.terms.get(given.term)
        # A term that a split had parted from the taker returns.
        if not row or (row.removed and row.moved_to and not given.removed):
            taker.terms[given.term] = giver.terms.pop(given.term)
        elif not given.removed:
            _take_shared(row, given)
    for code in {row.language for row in leaders}:
        rivals = [row for row in leaders if row.language == code and not taker.terms[row.term].removed]
        best = min(rivals, key=lambda row: (not row.vouched, row.term not in own, not row.is_fixed), default=None)
        for row in (taker.terms[each.term] for each in rivals):
            if best and row.term == best.term and len(rivals) > 1 and row.status != DEPRECATED:
                row.status, row.edited = PREFERRED, row.edited or not row.is_fixed
            elif best and row.status == PREFERRED and row.term != best.term and not {row.term, best.term} <= own:
                row.status, row.edited, row.vouched = ADMITTED, row.is_fixed, False
    taker.pairs, giver.pairs = taker.pairs + giver.pairs, []
    _take_fields(taker, giver)
    giver.concept.merged_into_id, giver.other, taker.other = taker.concept.pk, taker, giver
    if languages[0] != languages[1]:
        pair_up(taker, taker.heads())


def merge_concepts(
    project: Project,
    absorbed: Concept,
    survivor: Concept,
    user: User | None,
    *,
    revision: int | None = None,
    action: str = Action.MERGE,
) -> ChangeSet:
    """The survivor, whose `revision` the person saw, keeps its id and takes the fields that it lacks."""
    if absorbed == survivor:
        raise InputError("A concept cannot be merged into itself.")
    with changing(change_set := act(project, user, action)) as draft:
        absorb(editable(draft, survivor.pk, revision), editable(draft, absorbed.pk))
    return change_set


def merge_of(absorbed: Concept) -> ChangeSet | None:
    """The change set that took it into another concept. The id that an import gave a known concept has none."""
    merges = ChangeSet.objects.filter(changes__concept=absorbed, changes__other=absorbed.merged_into_id, undone_by=None)
    return merges.filter(action__in=MERGES).order_by("pk").last() if absorbed.merged_into_id else None


def surviving(concept: Concept) -> Concept:
    while concept.merged_into:
        concept = concept.merged_into
    return concept


@transaction.atomic(savepoint=False)
def follow_sets(project: Project, concept_id: int, into_id: int | None) -> None:
    """Merge a set's concept into that of the set that took it or, with None, part them again. Publish afterwards.

    What has been approved is left for a person to merge.
    """
    lock_term_base(project)
    concept = project.concepts.get(pk=concept_id)
    if not into_id:
        if (merge := merge_of(concept)) and merge.action == Action.MERGE_SETS:
            with suppress(InputError):  # then a reviewer parts them
                take_back(merge, None)
        return
    onward, terms = surviving(project.concepts.get(pk=into_id)), concept.terms.filter(removed=False)
    is_approved = terms.filter(approved=True) if project.needs_approval else terms.filter(vouched=True)
    if concept != onward and not (concept.merged_into_id or concept.deleted or onward.deleted or is_approved.exists()):
        with suppress(InputError):
            merge_concepts(project, concept, onward, None, action=Action.MERGE_SETS)


def split_concept(
    project: Project,
    concept: Concept,
    user: User,
    moved: Collection[int],
    shared: Collection[int] = (),
    *,
    revision: int | None = None,
) -> Concept:
    """A new concept of the `moved` terms and the `shared` ones, which also stay. Inflections go with their terms."""
    with changing(act(project, user, Action.SPLIT)) as draft:
        old = editable(draft, concept.pk, revision)
        leaving, common = (
            {row.term: row for term_id in term_ids for row in old.forms_of(old.head_of(term_row(old, term_id)))}
            for term_ids in (moved, shared)
        )
        common = {term: row for term, row in common.items() if term not in leaving}
        if not leaving or len(leaving) == len(old.rows()):
            raise InputError("Move at least one term, and leave at least one.")
        new = draft.create(subject=old.concept.subject, part_of_speech=old.concept.part_of_speech)
        new.concept.save()
        for row in common.values():
            _let_stand_alone(row)
            new.terms[row.term] = replace(row, pk=None)
        _hand_over(old, new, leaving)
        for code in set(new.languages()) - set(old.languages()):
            for name in (f"definition:{code}", f"extras:{code}"):
                new.set_field(name, old.field(name))
                old.set_field(name, None)
    return new.concept


def move_term(
    project: Project, concept: Concept, user: User, term_id: int, into: Concept, *, revision: int | None = None
) -> ChangeSet:
    """With its inflections and details. The term that the other concept prefers stays preferred."""
    with changing(change_set := act(project, user, Action.MOVE)) as draft:
        old, new = editable(draft, concept.pk, revision), editable(draft, into.pk)
        head = old.head_of(term_row(old, term_id))
        leaving = {row.term: row for row in old.forms_of(head)}
        if old is new or not new.is_listed:
            raise InputError("Choose another concept to move the term to.")
        if len(leaving) == len(old.rows()):
            raise InputError("That is the concept's last term. Merge the two concepts instead.")
        if same := next(filter(None, map(new.listed_term, leaving)), None):
            raise InputError(f"That concept already has “{same.term}”. Remove the term from this one instead.")
        for row in leaving.values():
            row.vouched, row.replaces, row.approved = False, None, row.approved and not new.waits
        if head.status == PREFERRED and any(row.status == PREFERRED for row in new.heads(head.language)):
            head.status = ADMITTED
        _hand_over(old, new, leaving)
    return change_set


def _let_stand_alone(row: TermRow) -> None:
    """Its pairs may stay behind, and with them the mistranslation that deprecated it."""
    row.origin, row.edited = row.origin or Origin.MANUAL, row.edited or row.status == DEPRECATED


def _hand_over(old: Entry, new: Entry, leaving: Mapping[Spelling, TermRow]) -> None:
    old.other, new.other = new, old
    for term, row in leaving.items():
        _let_stand_alone(row)
        new.terms[term] = row
        old.terms[term] = TermRow(term, base=row.base, edited=True, removed=True, moved_to=new.concept.pk)
    for row in [row for row in old.terms.values() if row.corrected_to in leaving]:
        new.terms.setdefault(row.term, replace(row, pk=None))
    _part_pairs(old, new, leaving.keys())


def _part_pairs(old: Entry, new: Entry, leaving: Collection[Spelling]) -> None:
    """A pair whose terms are parted stays behind out of use, and each of its terms gets another."""
    parted: set[Spelling] = set()
    for pair in [pair for pair in old.pairs if any(term in leaving for term in pair.ends)]:
        if all(term in new.terms and (term in leaving or new.has(term)) for term in pair.ends):
            pair.edited = True
            old.pairs.remove(pair)
            new.pairs.append(pair)
        else:
            parted.update(pair.ends)
    pair_up(old, [row for row in old.heads() if row.term in parted])
    stayed = {pair.identity for pair in old.pairs if not pair.removed}
    pair_up(new, new.heads())
    new.pairs = [pair for pair in new.pairs if pair.pk or pair.identity not in stayed]
