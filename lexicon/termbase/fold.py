"""Joining a folded project's concepts, and giving a new target language the terms that came before it."""

from collections.abc import Mapping, Sequence

from django.db import transaction

from lexicon.database.batches import batches
from lexicon.formats.glossaries.json_lexicon import plain
from lexicon.formats.records import Extra, ReadOptions
from lexicon.formats.targets import sides_by_target
from lexicon.models import Concept, ConceptTerm, Project, User
from lexicon.termbase.changes import Action, act, commit, keep_one_preferred
from lexicon.termbase.drafts import Draft
from lexicon.termbase.entries import Entry
from lexicon.termbase.joins import SHARED_FIELDS
from lexicon.termbase.merge import absorb
from lexicon.termbase.records import languages_of
from lexicon.termbase.search import all_languages
from lexicon.termbase.spellings import Spelling


def _keep_differing(taker: Entry, giver: Entry, slug: str) -> None:
    for name in SHARED_FIELDS:
        if (text := giver.field(name)) and text != taker.field(name):
            taker.set_field("extras", [*taker.field("extras"), plain(Extra(f"{name} in {slug}", text, ""))])


@transaction.atomic
def join_folded(into: Project, slug: str, joins: Mapping[int, int], user: User | None) -> None:
    """Merge concepts that came from the project `slug` into their counterparts. Each merge can be undone by itself."""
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
                _keep_differing(taker, giver, slug)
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
