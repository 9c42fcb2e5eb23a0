"""Taking a change set back whole. What anybody has changed since stays as they left it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from django.db import transaction

from lexicon.database.batches import batches
from lexicon.models import ChangeSet, ConceptChange, User
from lexicon.termbase.changes import (
    EDITED,
    PROPOSAL,
    Action,
    act,
    commit,
    concept_state,
    flattened,
    keep_one_preferred,
    refuse_twins,
)
from lexicon.termbase.drafts import TABLES, Draft, State, rows_in
from lexicon.termbase.entries import Entry
from lexicon.termbase.pairs import pair_up
from lexicon.termbase.rows import PREFERRED, SPELT, STANDING, PairRow, TermRow
from lexicon.termbase.spellings import Spelling
from mlcore.errors import InputError

MERGES = (Action.MERGE, Action.MERGE_SETS)


def _read(state: State | None) -> State | None:
    return state and {name: Spelling(*value) if value and name in SPELT else value for name, value in state.items()}


def _to_revert(now: State, before: State, after: State) -> State:
    """The earlier values of the fields that are still as the change left them."""
    spared = {name for name, value in after.items() if (now.get(name) or None) != (value or None)}
    if not (now.get("edited") or now.get("origin")):
        spared -= {"status", "base"}  # they follow the pairs
    if "status" in now and spared.intersection(STANDING):
        spared.update(STANDING)
    if now.get("vouched") and not after.get("vouched"):
        spared.update(("term", "do_not_translate", *STANDING))
    return {
        name: value for name, value in before.items() if name not in spared and name.removeprefix(EDITED) not in spared
    }


def _edited_fields(names: list[str], values: State) -> list[str]:
    marks = dict.fromkeys(names, True) | {n.removeprefix(EDITED): v for n, v in values.items() if n.startswith(EDITED)}
    return sorted(name for name, is_edited in marks.items() if is_edited)


class _Undoing:
    def __init__(self, draft: Draft, changes: Sequence[ConceptChange]) -> None:
        self.draft, self.changes = draft, changes
        self.moves: dict[tuple[Entry, Entry], set[str]] = defaultdict(set)
        """The publishers whose pairs went from one concept back to another."""
        self.chosen_since: set[Spelling] = set()
        """The terms that somebody preferred after the change."""
        ids = {pk for change in changes for pk in (change.concept_id, change.other_id) if pk}
        for kind, (model, _) in TABLES.items():
            for batch in batches(pk for pk, *_ in self.patches(kind)):
                ids.update(model.objects.filter(pk__in=batch).values_list("concept", flat=True))
        draft.load_ids(ids)
        self.found: dict[tuple[str, int | None], tuple[Entry, Any]] = {
            (kind, row.pk): (entry, row) for kind in TABLES for entry in draft.entries for row in rows_in(entry, kind)
        }

    def patches(self, kind: str) -> Iterator[tuple[int, State | None, State | None]]:
        for change in self.changes:
            for pk, (before, after) in change.patch.get(kind, {}).items():
                yield int(pk), _read(before), _read(after)

    def revert_concepts(self) -> None:
        for change in (change for change in self.changes if change.patch.get("concept")):
            concept = (entry := self.draft.entry(change.concept_id)).concept
            values = _to_revert(concept_state(concept), *change.patch["concept"])
            concept.edited_fields = _edited_fields(concept.edited_fields, values)
            for name, value in values.items():
                if name.startswith(PROPOSAL):
                    proposals = concept.proposed_definitions | {name.removeprefix(PROPOSAL): value}
                    concept.proposed_definitions = {key: each for key, each in proposals.items() if each}
                elif name == "merged_into_id" and value and self.draft.survivor(value) is entry:
                    raise InputError("The concepts have since been merged the other way round.")
                elif not name.startswith(EDITED):
                    entry.set_field(name, value)
            entry.other = self.draft.entry(change.other_id) if change.other_id else None

    def remove_added(self) -> None:
        for pk, before, after in self.patches("terms"):
            if before or not after or ("terms", pk) not in self.found:
                continue
            entry, row = self.found["terms", pk]
            # The mark of a corrected spelling goes when its term gets that spelling back.
            if not row.corrected_to:
                added = flattened(vars(TermRow(**{name: value for name, value in after.items() if name != "concept"})))
                now = flattened(vars(row))
                if now.keys() == added.keys() == _to_revert(now, added, added).keys():
                    del entry.terms[row.term]
        for pk, before, _ in self.patches("pairs"):
            if not before and ("pairs", pk) in self.found:
                entry, pair = self.found["pairs", pk]
                entry.pairs.remove(pair)

    def revert_rows(self, kind: str) -> None:
        for pk, before, after in self.patches(kind):
            if not (before and after and (kind, pk) in self.found):
                continue
            entry, row = self.found[kind, pk]
            if row not in rows_in(entry, kind):
                continue
            values = _to_revert(flattened(vars(row)), before, after)
            if kind == "terms" and row.status == PREFERRED != after.get("status"):
                self.chosen_since.add(row.term)
            if (term := values.get("term")) and (term not in entry.terms or entry.terms[term].removed):
                entry.rename(row, term)
            plain = values.keys() & vars(row).keys() - {"term", "source", "target"}
            vars(row).update({name: values[name] for name in plain})
            if kind == "terms":
                row.edited_fields = _edited_fields(row.edited_fields, values)
            if "concept" in after and self.is_still_in(entry, after["concept"]):
                self.move(row, entry, self.draft.survivor(before["concept"]))
            elif "concept" in after and kind == "terms":
                self.mark_as_moved(row, entry, self.draft.survivor(before["concept"]))

    def is_still_in(self, entry: Entry, concept_id: int) -> bool:
        return entry.concept.pk == concept_id or entry is self.draft.survivor(concept_id)

    def mark_as_moved(self, row: TermRow, holder: Entry, home: Entry) -> None:
        """A term that has gone on elsewhere since does not return, and no import may bring it back."""
        for term in [each.term for each in holder.terms.values() if each is row or each.corrected_to == row.term]:
            home.terms.setdefault(term, TermRow(term, edited=True, removed=True, moved_to=holder.concept.pk))

    def move(self, row: TermRow | PairRow, start: Entry, end: Entry) -> None:
        if start is end:
            return
        publishers = self.moves[start, end]
        if isinstance(row, PairRow):
            start.pairs.remove(row)
            end.pairs.append(row)
            publishers.add(row.publisher)
        elif row.term not in end.terms or end.terms[row.term].removed or not end.terms[row.term].is_fixed:
            end.terms[row.term] = start.terms.pop(row.term)

    def restore_removed(self) -> None:
        for kind in TABLES:
            for pk, before, after in self.patches(kind):
                if before and not after and (kind, pk) not in self.found:
                    entry = self.draft.entry(before.pop("concept"))
                    if kind == "terms":
                        entry.terms.setdefault(before["term"], TermRow(pk=pk, **before))
                    elif not (pair := PairRow(pk=pk, target=before.pop("target", None), **before)).is_judged:
                        entry.pairs.append(pair)

    def bring_along(self) -> None:
        """What was added since goes with the terms that it belongs to."""
        for (start, end), publishers in list(self.moves.items()):
            for row in list(start.terms.values()):
                if (owner := row.corrected_to or row.base) and owner not in start.terms and owner in end.terms:
                    self.move(row, start, end)
            for pair in list(start.pairs):
                has_left = any(term not in start.terms for term in pair.ends)
                is_theirs = all(term in end.terms for term in pair.ends) or (
                    pair.is_judged and pair.publisher in publishers
                )
                if has_left and is_theirs:
                    self.move(pair, start, end)


def _standing_changes(change_set: ChangeSet) -> tuple[list[ConceptChange], set[int]]:
    """Its changes, less those that made a concept which somebody has worked on since, and all that were worked on."""
    later = ConceptChange.objects.filter(
        concept__in=change_set.changes.values("concept"), change_set__gt=change_set.pk, change_set__undone_by=None
    )
    worked_on = set(later.exclude(change_set__action=Action.UNDO).values_list("concept", flat=True))
    changes = list(change_set.changes.defer("differences").order_by("-pk"))
    left = [change for change in changes if not (change.patch.get("created") and change.concept_id in worked_on)]
    if change_set.action == Action.SPLIT and len(left) < len(changes):
        raise InputError("The new concept has been changed since it was split off. Merge the two concepts instead.")
    return left, worked_on


def _parted(draft: Draft, earlier: Mapping[int, Entry]) -> Iterator[Entry]:
    """The concepts that are no longer merged, and those that they were in."""
    for entry in draft.entries:
        if (onward := earlier[entry.concept.pk].concept.merged_into_id) and not entry.concept.merged_into_id:
            yield from (entry, draft.survivor(onward))


@transaction.atomic
def take_back(change_set: ChangeSet, user: User | None) -> ChangeSet:
    """Returns the change set that does so, which can be taken back in turn. A second call returns the same one."""
    draft = Draft(change_set.project)
    change_set.refresh_from_db(fields=["undone_by", "finished"])
    if change_set.undone_by:
        return change_set.undone_by
    if not change_set.reversible:
        raise InputError("That change is from an earlier version of Termloom, which kept too little to take it back.")
    changes, worked_on = _standing_changes(change_set)
    undoing = _Undoing(draft, changes)
    undoing.revert_concepts()
    undoing.remove_added()
    for kind in TABLES:
        undoing.revert_rows(kind)
    undoing.restore_removed()
    undoing.bring_along()
    earlier, named = draft.as_stored(), {change.concept_id for change in changes}
    paired = {term for entry in earlier.values() for pair in entry.pairs if pair.target for term in pair.ends}
    for entry in draft.changed():
        entry.pairs = [pair for pair in entry.pairs if pair.is_judged or all(term in entry.terms for term in pair.ends)]
        if (
            worked_on.intersection((entry.concept.pk, entry.other and entry.other.concept.pk))
            or entry.concept.pk not in named
        ):
            pair_up(entry, [row for row in entry.heads() if row.term in paired and row.origin])
            keep_one_preferred(entry, earlier[entry.concept.pk], undoing.chosen_since)
    refuse_twins(draft, draft.derive(), earlier)
    if change_set.action == Action.MERGE and not all(entry.rows() for entry in _parted(draft, earlier)):
        raise InputError("The terms of one of the two concepts have all been removed or moved since. Split it instead.")
    undo = act(change_set.project, user, Action.UNDO)
    undo.file = change_set.file
    undo.save()
    if not commit(draft, undo) and change_set.action != Action.IMPORT:
        raise InputError("All of that has been changed again since, so there is nothing left to take back.")
    ChangeSet.objects.filter(undone_by=change_set).update(undone_by=None)
    change_set.undone_by = undo
    change_set.save(update_fields=["undone_by"])
    return undo
