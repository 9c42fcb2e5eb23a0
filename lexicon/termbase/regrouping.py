"""Merging two concepts, undoing that, and splitting one."""

from collections.abc import Collection

from django.db import transaction

from lexicon.formats.glossaries.concepts import CONCEPT_FIELDS
from lexicon.models import Concept, ConceptChange, ConceptPair, ConceptTerm, Origin, Project, User
from lexicon.termbase.carrying import carry
from lexicon.termbase.differences import NOTHING
from lexicon.termbase.editing import mark_removed, term_row
from lexicon.termbase.entries import SIDES, Entry, details_of, load_entries
from lexicon.termbase.history import Action, check_editable, note_change, save_changes
from lexicon.termbase.pairing import awaits_translation, heads, pair_up
from lexicon.termbase.parting import GIVEN, fields_changed, give_back, part
from lexicon.termbase.records import TERM_DETAILS
from mlcore.errors import InputError

Status = ConceptTerm.Status
MERGES = (Action.MERGE, Action.MERGE_SETS)


def _fill(taker: Concept | ConceptTerm, giver: Concept | ConceptTerm, names: Collection[str]) -> None:
    """Give the taker what it lacks, unless a person emptied it."""
    lacking = [name for name in names if not getattr(taker, name) and name not in taker.edited_fields]
    vars(taker).update({name: getattr(giver, name) for name in lacking})
    taker.edited_fields = sorted({*taker.edited_fields, *set(giver.edited_fields).intersection(lacking)})


def _take_terms(taker: Entry, giver: Entry) -> None:
    """Copy what people and glossaries gave. Where both concepts have a say on a term, the taker's stands.

    A term that a split had parted from either returns, and keeps its `moved_to` for when the merge is undone.
    """
    has_preferred = {row.term.side for row in taker.rows() if row.is_fixed and row.status == Status.PREFERRED}
    for given in giver.terms.values():
        row = taker.terms.get(given.term_id)
        moved_to = row.moved_to_id if row else given.moved_to_id
        if row and row.removed and given.removed:
            row.corrected_to_id = row.corrected_to_id or given.corrected_to_id
            row.moved_to_id = given.moved_to_id if moved_to == giver.concept.pk and given.moved_to_id else moved_to
            continue
        if not row or (row.removed and moved_to):
            row = row or taker.add_term(given.term)
            row.brought_by_id, is_taken = given.brought_by_id or giver.concept.pk, True
            vars(row).update({name: getattr(given, name) for name in (*TERM_DETAILS, "edited_fields")})
        else:
            is_taken = not (given.removed or row.is_fixed) and given.is_fixed
            row.origin = row.origin or ("" if given.removed or given.is_fixed else given.origin)
            row.moved_to_id = moved_to or (given.moved_to_id if row.brought_by_id and not row.removed else None)
        _fill(row, given, TERM_DETAILS)
        if is_taken:
            vars(row).update({name: getattr(given, name) for name in GIVEN})
            row.moved_to_id = given.moved_to_id if given.removed else moved_to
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
    later = fields_changed(since.exclude(action__in=[*MERGES, Action.UNMERGE]))
    for taker in (entries[concept.pk] for concept in line[1:]):
        before = taker.record()
        part(taker, giver, family, later)
        give_back(taker, giver, merge, later)
        changes[taker] = note_change(taker, before, user, Action.UNMERGE, other=giver.concept)
    held: list[ConceptPair | ConceptTerm] = [*giver.pairs, *giver.terms.values()]
    for each in held:
        each.brought_by_id = each.brought_by_id if each.brought_by_id in family - {absorbed.pk} else None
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
