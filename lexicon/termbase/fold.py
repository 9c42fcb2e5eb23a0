"""Folding one project's concepts into another's, and giving a new target language the terms that came before it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.db import transaction

from lexicon.database.batches import batches
from lexicon.database.moments import one_moment
from lexicon.formats.glossaries.json_lexicon import plain
from lexicon.formats.records import Extra, ReadOptions
from lexicon.formats.targets import sides_by_target
from lexicon.models import Concept, ConceptTerm, Project, User
from lexicon.models.concepts import MAX_IDENTIFIER_LENGTH, MAX_SNAPSHOT_NAME_LENGTH
from lexicon.termbase.changes import Action, act, commit, keep_one_preferred
from lexicon.termbase.drafts import Draft
from lexicon.termbase.entries import Entry
from lexicon.termbase.joins import SHARED_FIELDS, Joiner
from lexicon.termbase.merge import absorb
from lexicon.termbase.records import languages_of, records_by_id
from lexicon.termbase.revisions import lock_term_base
from lexicon.termbase.search import all_languages
from lexicon.termbase.spellings import Spelling


class FoldDoubt(NamedTuple):
    concept: int
    candidates: list[int]
    """The concepts of the receiving project that it may be the same as."""
    reason: str


class FoldPlan(NamedTuple):
    joins: dict[int, int]
    """The receiving project's concept for each of the other's that is surely the same."""
    doubts: list[FoldDoubt]


def plan_fold(into: Project, other: Project) -> FoldPlan:
    """By id, or else by the preferred term of a shared language, as an export of several projects joins them."""
    joiner, rows = Joiner(), {}
    with one_moment():
        for project in (into, other):
            records = records_by_id(project, proposed=True)
            rows[project] = {record.id: pk for pk, record in records.items()}
            joiner.add(project, records.values())
    joins = {rows[other][alias]: rows[into][entry.id] for entry in joiner.joined for alias in entry.aliases}
    doubts = {
        rows[other][name]: FoldDoubt(rows[other][name], [rows[into][each] for each in near], reason)
        for name, near, reason in joiner.questions
    }
    return FoldPlan({pk: onward for pk, onward in joins.items() if pk not in doubts}, list(doubts.values()))


def _free_name(name: str, mark: str, taken: set[str], length: int) -> str:
    suffixes = (f"-{mark}{number or ''}" for number in range(len(taken) + 1))
    taken.add(free := next(each for end in suffixes if (each := name[: length - len(end)] + end) not in taken))
    return free


def _move(into: Project, other: Project) -> None:
    """A name that both projects use gets the other's slug."""
    for own, theirs, field, length in (
        (into.concepts, other.concepts, "identifier", MAX_IDENTIFIER_LENGTH),
        (into.snapshots, other.snapshots, "name", MAX_SNAPSHOT_NAME_LENGTH),
    ):
        ours, names = set(own.values_list(field, flat=True)), dict(theirs.values_list("pk", field))
        taken = ours | set(names.values())
        for pk, name in names.items():
            if name in ours:
                theirs.filter(pk=pk).update(**{field: _free_name(name, other.slug, taken, length)})
    other.concepts.update(project=into, changed_in=lock_term_base(into))
    other.snapshots.update(project=into)
    other.change_sets.update(project=into)


def _keep_differing(taker: Entry, giver: Entry, slug: str) -> None:
    for name in SHARED_FIELDS:
        if (text := giver.field(name)) and text != taker.field(name):
            taker.set_field("extras", [*taker.field("extras"), plain(Extra(f"{name} in {slug}", text, ""))])


@transaction.atomic
def fold_concepts(into: Project, other: Project, joins: Mapping[int, int], user: User | None) -> None:
    """The other's terms and languages are `into`'s already. Each join is a merge, which can be undone by itself."""
    lock_term_base(other)
    _move(into, other)
    waiting = dict(joins)
    while waiting:
        # A concept takes one other in a draft, so that each merge has its own record.
        batch = {onward: pk for pk, onward in next(batches(waiting.items()))}
        draft, acts = Draft(into), {}
        draft.load_ids([*batch, *batch.values()])
        earlier = draft.as_stored()
        for onward, pk in batch.items():
            taker, giver = draft.entry(onward), draft.entry(pk)
            del waiting[pk]
            if taker.is_listed and giver.is_listed:
                absorb(taker, giver)
                _keep_differing(taker, giver, other.slug)
                keep_one_preferred(taker, earlier[onward])
                acts[taker] = acts[giver] = act(into, user, Action.MERGE)
        commit(draft, acts)
    adopt_languages(into, user)


def _varieties(project: Project, others: Sequence[str]) -> dict[str, str]:
    """For each target without terms, the code under which a glossary brought that language, such as fr-FR for fr."""
    live, sides = (
        ConceptTerm.objects.live(project),
        sides_by_target(others, ReadOptions(project.source, ""), project.targets),
    )
    found = {others[at]: target for target, (_, at) in sides.items() if at is not None}
    return {old: new for old, new in found.items() if not live.filter(term__language=new).exists()}


@transaction.atomic
def adopt_languages(project: Project, user: User | None) -> None:
    ours = {*languages_of(project), *(pair.target for pair in project.all_pairs())}
    for old, new in _varieties(project, [code for code in all_languages(project) if code not in ours]).items():
        change_set = act(project, user, Action.IMPORT)
        ids = Concept.objects.filter(project=project, terms__term__language=old).values_list("pk", flat=True)
        for batch in batches(sorted(set(ids))):
            (draft := Draft(project)).load_ids(batch)
            for entry in draft.entries:
                for row in [row for row in entry.terms.values() if row.language == old]:
                    entry.rename(row, Spelling(new, row.term.text))
                for name in ("definition", "extras"):
                    entry.set_field(f"{name}:{new}", entry.field(f"{name}:{new}") or entry.field(f"{name}:{old}"))
                    entry.set_field(f"{name}:{old}", None)
            change_set.file, change_set.reversible = f"{old} as {new}", False
            commit(draft, change_set)
