"""The change log. Every act on the term base is a change set, which holds enough to take it back."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from django.db import transaction

from lexicon.database.batches import batches
from lexicon.database.inserts import insert_with_defaults
from lexicon.formats.glossaries.concepts import TEXT_FIELDS
from lexicon.models import ChangeSet, Concept, ConceptChange, ConceptPair, Maker, Origin, Project, User
from lexicon.termbase.differences import NOTHING, Difference, differences
from lexicon.termbase.drafts import TABLES, Draft, State, rows_in, state_of
from lexicon.termbase.entries import Entry
from lexicon.termbase.records import record_of
from lexicon.termbase.rows import ADMITTED, DEPRECATED, PREFERRED, STANDING, PairRow, TermRow
from lexicon.termbase.spellings import Spelling
from lexicon.termbase.statuses import term_frequencies
from mlcore.errors import InputError

Action = ChangeSet.Action
EDITED, PROPOSAL = "edited:", "proposal:"
DEFAULTS = {kind: {f.name: f.default for f in fields(row)} for kind, row in (("terms", TermRow), ("pairs", PairRow))}
Statuses = Mapping[Spelling, str]


class StaleEdit(InputError):
    """Somebody changed the concept after the person last saw it."""


def flattened(state: State) -> State:
    """With a name for each part that can be taken back by itself."""
    flat = {name: value for name, value in state.items() if name not in ("pk", "edited_fields")}
    return flat | {EDITED + name: True for name in state.get("edited_fields", ())}


def concept_state(concept: Concept) -> State:
    state = {
        name: getattr(concept, name) for name in (*TEXT_FIELDS, "extras", "merged_into_id", "deleted", "edited_fields")
    }
    state |= {f"{name}:{code}": value for code, own in concept.languages.items() for name, value in own.items()}
    return flattened(state | {PROPOSAL + key: each for key, each in concept.proposed_definitions.items()})


def _patch(before: State, after: State) -> list[State]:
    names = {name for name in before.keys() | after.keys() if before.get(name) != after.get(name)}
    if "status" in after and names.intersection(STANDING):
        names.update(STANDING)
    return [{name: state.get(name) for name in sorted(names)} for state in (before, after)] if names else []


def _without_defaults(state: State, kind: str) -> State:
    defaults = DEFAULTS[kind]
    return {name: value for name, value in state.items() if name != "pk" and value not in (defaults.get(name), [], {})}


def _patches(draft: Draft, changed: Collection[Entry], earlier: Mapping[int, Entry]) -> dict[int, dict[str, Any]]:
    """By concept: its fields, and each row by its id, before and after. A row that did not exist is None."""
    patches: dict[int, dict[str, Any]] = defaultdict(lambda: defaultdict(dict))
    for entry in changed:
        before = earlier.get(entry.concept.pk)
        patches[entry.concept.pk]["created"] = not before
        old = concept_state(before.concept if before else Concept(identifier=""))
        patches[entry.concept.pk]["concept"] = _patch(old, concept_state(entry.concept))
    for kind in TABLES:
        stored = dict(draft.stored[kind])
        for entry in draft.entries:
            for row in rows_in(entry, kind):
                old_state, state = stored.pop(row.pk or 0, None), state_of(entry, row)
                if old_state == state:
                    continue
                if not old_state:
                    patch = [None, _without_defaults(state, kind)]
                else:
                    patch = [*_patch(flattened(old_state), flattened(state))]
                patches[entry.concept.pk][kind][row.pk] = patch
        for pk, state in stored.items():
            patches[state["concept"]][kind][pk] = [_without_defaults(state, kind), None]
    return patches


def what_differs(entry: Entry, before: Entry | None) -> list[Difference]:
    """For people to read. The pairs follow from the terms, and are left out."""
    old, new = (record_of(each, proposed=True) if each else NOTHING for each in (before, entry))
    if entry.concept.merged_into_id:
        return []
    found = differences(old, new, entry.project.source, with_pairs=False)
    for row in entry.heads():
        was = before.terms.get(row.term) if before else None
        sides = (row.term.text, "") if row.language == entry.project.source else ("", row.term.text)
        if row.proposed_status != (asked := was.proposed_status if was else ""):
            found.append(Difference("proposed status", *sides, asked, row.proposed_status, row.language))
        if row.vouched != bool(was and was.vouched):
            found.append(
                Difference("client approval", *sides, "yes" * (not row.vouched), "yes" * row.vouched, row.language)
            )
    for key, proposal in entry.concept.proposed_definitions.items():
        was_open = bool(before and before.concept.proposed_definitions.get(key, {}).get("state") == "open")
        if was_open != (proposal["state"] == "open"):
            closed, opened = (proposal["text"], "") if was_open else ("", proposal["text"])
            found.append(Difference("proposed definition", "", "", closed, opened, proposal["language"]))
    return found


def commit(draft: Draft, acts: ChangeSet | Mapping[Entry, ChangeSet]) -> dict[Entry, list[Difference]]:
    """Store the draft as a change set, more of one, or one for each entry. If nothing changed, nothing is stored."""
    if not (changed := draft.derive()):
        return {}
    earlier, own = draft.as_stored(), dict.fromkeys(changed, acts) if isinstance(acts, ChangeSet) else acts
    for entry in changed:
        entry.concept.revision += 1
        for row in entry.rows():
            if row.is_waiting and not row.proposed_as:
                row.proposed_by, row.proposed_as = own[entry].user_id, Maker.TEAM
    draft.store(changed)
    ChangeSet.objects.bulk_create({id(own[entry]): own[entry] for entry in changed if not own[entry].pk}.values())
    patches = _patches(draft, changed, earlier)
    found = {entry: what_differs(entry, earlier.get(entry.concept.pk)) for entry in changed}
    changes = (
        {
            "change_set_id": own[entry].pk,
            "concept_id": entry.concept.pk,
            "other_id": entry.other.concept.pk if entry.other else None,
            "differences": found[entry],
            "patch": patches[entry.concept.pk],
        }
        for entry in changed
    )
    insert_with_defaults(ConceptChange, changes)
    return found


def _changed_languages(entry: Entry, before: Statuses) -> Iterator[tuple[list[TermRow], Statuses]]:
    """Each one's approved terms, and the statuses that it had."""
    entry.derive()
    for code in entry.languages():
        heads = [row for row in entry.heads(code) if row.approved]
        was = {term: status for term, status in before.items() if term.language == code}
        if was != {row.term: row.status for row in heads}:
            yield heads, was


def _elect(entry: Entry, heads: list[TermRow], was: Statuses) -> TermRow | None:
    """The term to prefer, where none is. It is not the one that was just demoted."""
    if any(row.status == PREFERRED for row in heads):
        return None
    uses, usable = term_frequencies(entry.pairs), (row for row in heads if row.status != DEPRECATED)
    return min(usable, key=lambda r: (was.get(r.term) == PREFERRED, not r.vouched, -uses[r.term]), default=None)


def keep_a_preferred(entry: Entry, before: Statuses) -> None:
    """A file's own statuses are kept, but it leaves no language without the preferred term that it had."""
    for heads, was in _changed_languages(entry, before):
        if PREFERRED in was.values() and (row := _elect(entry, heads, was)):
            row.status, row.origin = PREFERRED, Origin.IMPORTED


def keep_one_preferred(entry: Entry, earlier: Entry | None, favoured: Collection[Spelling] = ()) -> None:
    """No language whose terms have changed gains a further preferred term, or is left with none."""
    for heads, was in _changed_languages(entry, earlier.leading_statuses() if earlier else {}):
        preferred = [row for row in heads if row.status == PREFERRED]
        preferred.sort(key=lambda row: (not row.vouched, row.term not in favoured, was.get(row.term) != PREFERRED))
        for row in preferred[max(1, list(was.values()).count(PREFERRED)) :]:
            row.status, row.edited = ADMITTED, True
        if chosen := _elect(entry, heads, was):
            chosen.status, chosen.edited = PREFERRED, True


def _reopen(entry: Entry, before: Entry) -> None:
    """An approver's word holds only for the term as they saw it."""
    earlier = {row.pk: row for row in before.terms.values()}
    for row in entry.terms.values():
        if not (was := earlier.get(row.pk)):
            continue
        if any(getattr(row, name) != getattr(was, name) for name in ("term", "status", "removed", "do_not_translate")):
            row.vouched = False
        if entry.waits and row.approved and row.do_not_translate != was.do_not_translate:
            row.proposed_status = row.proposed_status or row.status


def refuse_twins(draft: Draft, changed: Collection[Entry], earlier: Mapping[int, Entry]) -> None:
    """No change gives a concept a pair that another has, unless their definitions tell them apart."""

    def pairs_of(entry: Entry) -> list[PairRow]:
        return [p for p in entry.pairs if p.is_sound] if entry.is_listed else []

    had = {
        pair.identity
        for entry in changed
        if entry.concept.pk in earlier
        for pair in pairs_of(earlier[entry.concept.pk])
    }
    new = {pair.identity: (entry, pair) for entry in changed for pair in pairs_of(entry) if pair.identity not in had}
    own, columns = (
        {entry.concept.pk for entry in changed},
        ("source__language", "source__key", "target__language", "target__key"),
    )
    for batch in batches(new):
        sources = draft.project.terms.filter(language=draft.project.source, key__in={source[1] for source, _ in batch})
        rows = ConceptPair.objects.live(draft.project).filter(source__in=sources)
        for pk, name, definition, *keys in rows.values_list(
            "concept", "concept__identifier", "concept__definition", *columns
        ):
            entry, pair = new.get((tuple(keys[:2]), tuple(keys[2:])), (None, None))
            if entry and pair and pk not in own and entry.concept.definition in ("", definition):
                raise InputError(
                    f"The concept {name} already has both terms, “{pair.source}” and “{pair.target}”. "
                    "Merge the two concepts or, for another meaning, give this one a definition of its own."
                )


@contextmanager
def changing(change_set: ChangeSet, *, by_approver: bool = False) -> Iterator[Draft]:
    """A person's change, stored on leaving. The change set has an id then, unless nothing changed."""
    with transaction.atomic():
        yield (draft := Draft(change_set.project))
        changed, earlier = draft.derive(), draft.as_stored()
        for entry in changed:
            keep_one_preferred(entry, before := earlier.get(entry.concept.pk))
            if before and not by_approver:
                _reopen(entry, before)
        refuse_twins(draft, changed, earlier)
        commit(draft, change_set)


def editable(draft: Draft, concept_id: int, revision: int | None = None, *, even_deleted: bool = False) -> Entry:
    """`revision` is the one that the person saw. Judgments do not raise it, since they never override an edit."""
    concept = (entry := draft.entry(concept_id)).concept
    if revision is not None and revision != concept.revision:
        last = ChangeSet.objects.filter(changes__concept=concept).order_by("-pk").first()
        raise StaleEdit(
            f"{(last and last.author) or 'Somebody'} changed this concept after you opened it, so your change was "
            "not saved. Check it as it is now, then make your change again."
        )
    if concept.merged_into_id:
        raise InputError(f"The concept {concept} has been merged into {concept.merged_into}. Edit that one.")
    if concept.deleted and not even_deleted:
        raise InputError(f"The concept {concept} has been deleted. Restore it first.")
    return entry


def act(project: Project, user: User | None, action: str = Action.EDIT) -> ChangeSet:
    return ChangeSet(project=project, user=user, action=action)


def if_stored(change_set: ChangeSet) -> ChangeSet | None:
    return change_set if change_set.pk else None
