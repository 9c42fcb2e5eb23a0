"""Merging two concepts, undoing that, and splitting one."""

from collections.abc import Collection, Iterable

from django.db import transaction

from lexicon.exporting import TERM_DETAILS
from lexicon.formats.concepts import CONCEPT_FIELDS, TERM_FIELDS, TERM_FLAGS
from lexicon.models import Concept, ConceptChange, ConceptTerm, Origin, Project, User
from lexicon.termbase.carrying import carry, without_carried
from lexicon.termbase.differences import NOTHING
from lexicon.termbase.editing import mark_removed, term_row
from lexicon.termbase.entries import SIDES, Entry, details_of, load_entries
from lexicon.termbase.history import Action, check_editable, note_change, save_changes
from lexicon.termbase.pairing import awaits_translation, heads, pair_up
from mlcore.errors import InputError

Status = ConceptTerm.Status
GIVEN = ("status", "base_id", "origin", "edited", "removed", "moved_to_id", "corrected_to_id")
MERGES = (Action.MERGE, Action.MERGE_SETS)


def _fill(taker: Concept | ConceptTerm, giver: Concept | ConceptTerm, names: Collection[str]) -> None:
    """Give the taker what it lacks, unless a person emptied it."""
    lacking = [name for name in names if not getattr(taker, name) and name not in taker.edited_fields]
    vars(taker).update({name: getattr(giver, name) for name in lacking})
    taker.edited_fields = sorted({*taker.edited_fields, *set(giver.edited_fields).intersection(lacking)})


def _take_terms(taker: Entry, giver: Entry) -> None:
    """Copy what people and glossaries gave. Where both concepts have a say on a term, the taker's stands."""
    has_preferred = {row.term.side for row in taker.rows() if row.is_fixed and row.status == Status.PREFERRED}
    for given in giver.terms.values():
        row = taker.terms.get(given.term_id)
        if not row or row.moved_to_id == giver.concept.pk:
            row = row or taker.add_term(given.term)
            row.brought_by_id, is_taken = given.brought_by_id or giver.concept.pk, True
        else:
            is_taken = not (given.removed or row.is_fixed) and given.is_fixed
            row.origin = row.origin or ("" if given.removed or given.is_fixed else given.origin)
        _fill(row, given, TERM_DETAILS)
        if is_taken:
            vars(row).update({name: getattr(given, name) for name in GIVEN})
            if row.status == Status.PREFERRED and row.term.side in has_preferred:
                row.status = Status.ADMITTED


@transaction.atomic
def merge_concepts(
    project: Project,
    absorbed: Concept,
    survivor: Concept,
    user: User | None,
    *,
    revision: int | None = None,
    action: str = Action.MERGE,
) -> None:
    """The survivor, whose `revision` the person saw, keeps its id and takes the fields that it lacks.

    The absorbed concept keeps what people gave it, so that the merge can be undone.
    """
    if absorbed == survivor:
        raise InputError("A concept cannot be merged into itself.")
    entries = load_entries(project, [absorbed.pk, survivor.pk])
    giver, taker = entries[absorbed.pk], entries[survivor.pk]
    check_editable(taker, revision)
    check_editable(giver, None)
    before = taker.record()
    awaiting = [row.term_id for entry in (taker, giver) if awaits_translation(entry) for row in heads(entry)]
    _take_terms(taker, giver)
    for pair in giver.pairs:
        pair.brought_by_id = pair.brought_by_id or absorbed.pk
    taker.pairs, giver.pairs = sorted(taker.pairs + giver.pairs, key=lambda pair: pair.pk), []
    _fill(taker.concept, giver.concept, CONCEPT_FIELDS)
    taker.concept.carried = carry(giver.concept.carried, taker.concept.carried)
    pair_up(taker, [taker.terms[term_id] for term_id in awaiting])
    giver.concept.merged_into_id = survivor.pk
    giver.derive()
    changes = {taker: note_change(taker, before, user, action, other=giver.concept)}
    save_changes(changes | {giver: note_change(giver, giver.record(), user, action, other=taker.concept)})


def _family(concept: Concept) -> set[int]:
    """A concept and all that were merged into it."""
    family, frontier = {concept.pk}, [concept.pk]
    while frontier := list(Concept.objects.filter(merged_into__in=frontier).values_list("pk", flat=True)):
        family.update(frontier)
    return family


def _fields_changed(changes: Iterable[ConceptChange]) -> set[tuple[str, str, str]]:
    """What changed, as a field with the side and text of its term. A concept's own field has no text."""
    found = (each for change in changes for each in change.differences)
    return {
        (what.replace(" ", "_"), "source" if source else "target", source or target)
        for what, source, target, *_ in found
    }


def _hand_back_edits(taker: Entry, giver: Entry, theirs: Collection[int], later: set[tuple[str, str, str]]) -> None:
    """What was done to the giver's terms while it was merged stays done."""
    for row in (taker.terms[term_id] for term_id in theirs if term_id in taker.terms):
        own = giver.terms.get(row.term_id)
        changed = {what for what, side, text in later if (side, text) == (row.term.side, row.term.text)}
        is_decided = not own or "term" in changed or (row.edited and not own.edited and row.brought_by_id)
        details = [name for name in TERM_DETAILS if not own or name in changed]
        own = own or giver.add_term(row.term)
        vars(own).update({name: getattr(row, name) for name in details})
        own.edited_fields = sorted({*own.edited_fields, *set(row.edited_fields).intersection(details)})
        if details and row.edited_fields:
            own.origin = own.origin or Origin.MANUAL
        if is_decided and row.is_fixed:
            vars(own).update({name: getattr(row, name) for name in GIVEN})
            for rival in giver.rows(row.term.side) if own.status == Status.PREFERRED and not own.removed else ():
                if rival.status == Status.PREFERRED and own.term_id not in (rival.term_id, rival.base_id):
                    rival.status = Status.ADMITTED


def _part(taker: Entry, giver: Entry, family: set[int], later: set[tuple[str, str, str]]) -> None:
    """Take the giver's terms and pairs out of a concept that they were merged into."""
    ends = {pair.pk: {pair.source_id, pair.target_id} for pair in taker.pairs}
    brought = [pair for pair in taker.pairs if pair.brought_by_id in family]
    theirs = {term_id for pair in brought for term_id in ends[pair.pk]} | giver.terms.keys()
    attested = (pair for pair in taker.pairs if pair.brought_by_id not in family and pair.origin != Origin.MANUAL)
    staying = {term_id for pair in attested for term_id in ends[pair.pk]}
    marked = {term_id for term_id, row in taker.terms.items() if row.brought_by_id in family}
    paired = {term_id for pair in taker.pairs if pair.brought_by_id not in family for term_id in ends[pair.pk]}
    staying |= {term_id for term_id, row in taker.terms.items() if row.origin or term_id in paired} - marked
    leaving = (theirs | marked) - staying
    _hand_back_edits(taker, giver, theirs | marked, later)
    for term_id in marked & staying:
        taker.terms[term_id].brought_by_id = None
    parted = [pair for pair in taker.pairs if pair.brought_by_id in family or ends[pair.pk] & leaving]
    giver.pairs += [pair for pair in parted if pair.brought_by_id in family or ends[pair.pk] <= theirs | marked]
    taker.pairs = [pair for pair in taker.pairs if pair not in parted]
    taker.terms = {term_id: row for term_id, row in taker.terms.items() if term_id not in leaving}
    bereft = {term_id for pair in parted for term_id in ends[pair.pk]}
    pair_up(taker, [row for row in taker.rows() if row.term_id in bereft and row.origin == Origin.MANUAL])


def _give_back(taker: Entry, giver: Entry, merge: ConceptChange, later: set[tuple[str, str, str]]) -> None:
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


def _rejoin_split(project: Project, giver: Entry, user: User | None) -> None:
    """If a split took a whole language from it meanwhile, the split-off concept is this one, and gets its id."""
    if {row.term.side for row in giver.rows()} != set(SIDES):
        moved = [row.moved_to_id for row in giver.terms.values() if row.moved_to_id]
        if split := project.concepts.listed().filter(pk__in=moved).exclude(pk=giver.concept.pk).order_by("pk").first():
            typed = {name: getattr(split, name) for name in split.edited_fields}
            Concept.objects.filter(pk=giver.concept.pk).update(**typed)
            merge_concepts(project, split, giver.concept, user)


@transaction.atomic
def unmerge_concept(project: Project, absorbed: Concept, user: User | None) -> None:
    """It gets back its id, its pairs and its terms, with the edits made to them since."""
    line = [project.concepts.get(pk=absorbed.pk)]
    while onward := line[-1].merged_into:
        line.append(onward)
    entries = load_entries(project, [concept.pk for concept in line])
    if [entries[concept.pk].concept.merged_into_id for concept in line] != [c.merged_into_id for c in line]:
        raise InputError("The concepts were merged differently just now. Reload the page.")
    if len(line) == 1:
        return
    giver, family, changes = entries[absorbed.pk], _family(absorbed), {}
    merge = line[1].changes.filter(other=absorbed, action__in=MERGES).latest("pk")
    since = ConceptChange.objects.filter(concept__in=line[1:], pk__gt=merge.pk)
    later = _fields_changed(since.exclude(action__in=[*MERGES, Action.UNMERGE]))
    for taker in (entries[concept.pk] for concept in line[1:]):
        before = taker.record()
        _part(taker, giver, family, later)
        _give_back(taker, giver, merge, later)
        changes[taker] = note_change(taker, before, user, Action.UNMERGE, other=giver.concept)
    for pair in giver.pairs:
        pair.brought_by_id = pair.brought_by_id if pair.brought_by_id in family - {absorbed.pk} else None
    giver.concept.merged_into_id, giver.concept.deleted = None, line[-1].deleted
    pair_up(giver, [row for row in giver.rows() if ("term", row.term.side, row.term.text) in later and row.edited])
    save_changes(changes | {giver: note_change(giver, NOTHING, user, Action.UNMERGE, other=line[1])})
    if not giver.concept.deleted:
        _rejoin_split(project, giver, user)


@transaction.atomic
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
    old = load_entries(project, [concept.pk])[concept.pk]
    check_editable(old, revision)
    before = old.record()
    leaving, common = (
        {row.term_id: row for term_id in term_ids for row in old.forms_of(term_row(old, term_id))}
        for term_ids in (moved, set(shared) - set(moved))
    )
    taken = leaving | common
    staying = [row for row in old.rows() if row.term_id not in leaving]
    if not leaving or any({row.term.side for row in rows} != set(SIDES) for rows in (taken.values(), staying)):
        raise InputError("Move at least one term, and leave each of the two concepts a term in both languages.")
    new = Entry(project, Concept.objects.create(project=project, subject=old.concept.subject))
    for row in taken.values():
        # The mistranslation that deprecated a term may stay behind.
        edited = row.edited or row.status == Status.DEPRECATED
        new.add_term(
            row.term,
            status=row.status,
            base_id=row.base_id,
            edited=edited,
            origin=row.origin or Origin.MANUAL,
            edited_fields=row.edited_fields,
            **details_of(row),
        )
    for row in leaving.values():
        mark_removed(row, new.concept)
    for row in common.values():
        row.origin = row.origin or Origin.MANUAL
    for pair in old.pairs:
        ends = {pair.source_id, pair.target_id}
        if ends <= taken.keys() and not ends <= common.keys():
            pair.edited, pair.brought_by_id = True, None
            new.pairs.append(pair)
    gone = {pair.pk for pair in new.pairs}
    old.pairs = [pair for pair in old.pairs if pair.pk not in gone]
    changes = {old: note_change(old, before, user, Action.SPLIT, other=new.concept)}
    save_changes(changes | {new: note_change(new, NOTHING, user, Action.SPLIT, other=old.concept)})
    return new.concept
