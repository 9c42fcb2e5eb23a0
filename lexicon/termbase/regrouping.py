"""Merging two concepts, undoing that, and splitting one."""

from collections.abc import Collection

from django.db import transaction

from lexicon.formats.concepts import TEXT_FIELDS
from lexicon.models import Concept, ConceptTerm, Origin, Project, User
from lexicon.termbase.differences import NOTHING
from lexicon.termbase.editing import mark_removed, term_row
from lexicon.termbase.entries import SIDES, Entry, load_entries
from lexicon.termbase.history import Action, check_editable, note_change, save_changes
from mlcore.errors import InputError

Status = ConceptTerm.Status
GIVEN = ("status", "base_id", "origin", "edited", "removed", "moved_to_id", "corrected_to_id")


def _take_terms(taker: Entry, giver: Entry) -> None:
    """Copy what people and glossaries gave. Where both concepts have a say on a term, the taker's stands."""
    has_preferred = {row.term.side for row in taker.rows() if row.is_fixed and row.status == Status.PREFERRED}
    for given in giver.terms.values():
        row = taker.terms.get(given.term_id)
        is_theirs = row and (given.removed or (row.is_fixed and row.moved_to_id != giver.concept.pk))
        if is_theirs or not (given.edited or given.origin):
            continue
        row = row or taker.add_term(given.term)
        vars(row).update({name: getattr(given, name) for name in GIVEN})
        row.brought_by_id = given.brought_by_id or giver.concept.pk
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
    _take_terms(taker, giver)
    for pair in giver.pairs:
        pair.brought_by_id = pair.brought_by_id or absorbed.pk
    taker.pairs, giver.pairs = sorted(taker.pairs + giver.pairs, key=lambda pair: pair.pk), []
    for name in TEXT_FIELDS:
        setattr(taker.concept, name, getattr(taker.concept, name) or getattr(giver.concept, name))
    taken = {name for name in giver.concept.edited_fields if not getattr(before, name)}
    taker.concept.edited_fields = sorted({*taker.concept.edited_fields, *taken})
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


@transaction.atomic
def unmerge_concept(project: Project, absorbed: Concept, user: User | None) -> None:
    """It gets back its id, its pairs and what people had given it."""
    line = [project.concepts.get(pk=absorbed.pk)]
    while onward := line[-1].merged_into:
        line.append(onward)
    entries = load_entries(project, [concept.pk for concept in line])
    if [entries[concept.pk].concept.merged_into_id for concept in line] != [c.merged_into_id for c in line]:
        raise InputError("The concepts were merged differently just now. Reload the page.")
    if len(line) == 1:
        return
    giver, family, changes = entries[absorbed.pk], _family(absorbed), {}
    merge = line[1].changes.filter(other=absorbed, action__in=[Action.MERGE, Action.MERGE_SETS]).latest("pk")
    filled = {what.replace(" ", "_"): after for what, _, _, _, after in merge.differences if what != "term"}
    for taker in (entries[concept.pk] for concept in line[1:]):
        before = taker.record()
        giver.pairs += [pair for pair in taker.pairs if pair.brought_by_id in family]
        taker.pairs = [pair for pair in taker.pairs if pair.brought_by_id not in family]
        taker.terms = {pk: row for pk, row in taker.terms.items() if row.brought_by_id not in family}
        for name, text in filled.items():
            if getattr(taker.concept, name) == text:
                setattr(taker.concept, name, "")
        changes[taker] = note_change(taker, before, user, Action.UNMERGE, other=giver.concept)
    for pair in giver.pairs:
        pair.brought_by_id = None if pair.brought_by_id == absorbed.pk else pair.brought_by_id
    giver.concept.merged_into_id = None
    save_changes(changes | {giver: note_change(giver, NOTHING, user, Action.UNMERGE, other=line[1])})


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
            row.term, status=row.status, base_id=row.base_id, edited=edited, origin=row.origin or Origin.MANUAL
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
