"""Reading all that was said of some terms, and the work that rests on them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from django.db.models import Q

from curation.judgments.locks import lock_sets
from curation.judgments.term_standing import Standing, source_text, standing_among
from curation.models import CandidateSet, JudgedTerm, KeptTranslation, TermItem
from curation.models.terms import PUBLISHER
from lexicon.database.batches import batches
from lexicon.models import ChangeSet, ConceptChange, ConceptPair, ConceptTerm, Project
from lexicon.termbase.entries import Entry, entries_by_id
from lexicon.termbase.merge import surviving
from lexicon.termbase.revisions import lock_term_base
from lexicon.termbase.rows import PREFERRED, TermRow
from lexicon.termbase.spellings import Spelling
from mlcore.languages import get_language

Action = ChangeSet.Action


class Edit(NamedTuple):
    change_set: int
    action: str
    user: int | None


@dataclass(eq=False)
class TermCase:
    item: TermItem
    rows: list[JudgedTerm] = field(default_factory=list)
    """Those that are not withdrawn, oldest first."""
    translations: dict[int, KeptTranslation] = field(default_factory=dict)
    """By language pair."""
    judges: dict[int, set[int | None]] = field(default_factory=dict)
    """By language pair, who has judged the translation's synonyms. None stands for a merge of its set."""
    entry: Entry | None = None
    """Its concept, even if that is deleted."""
    edits: Sequence[Edit] = ()
    """What was done to that concept in the term base, and stands."""

    @property
    def standing(self) -> Standing:
        return standing_among(self.rows)

    def term(self, language: str, text: str) -> TermRow | None:
        """Its row in the concept, even if it is removed."""
        return self.entry.terms.get(self.entry.written(Spelling(language, text))) if self.entry else None

    @property
    def source(self) -> TermRow | None:
        text = self.item.listed_as or source_text(self.item, self.item.standing)
        return self.term(self.entry.project.source, text) if self.entry else None

    @property
    def is_listed(self) -> bool:
        return bool(self.entry and self.entry.is_listed and (source := self.source) and not source.removed)


def term_key(project: Project, text: str) -> str:
    return get_language(project.source).entry_key(text) or text


def recompute_term_keys(project: Project) -> None:
    """Bring them up to date with the language modules."""
    rows = project.term_items.values_list("pk", "text", "key")
    stale = [TermItem(pk=pk, key=key) for pk, text, old in rows if (key := term_key(project, text)) != old]
    TermItem.objects.bulk_update(stale, ["key"], batch_size=500)


def items_named(project: Project, texts: Collection[str]) -> dict[str, TermItem]:
    """The item of each spelling that has one. Homonyms and folded projects may have several: the one that is kept."""

    def rank(item: TermItem, text: str) -> tuple[bool, bool, bool, int]:
        return not item.standing_id, not item.listed_in, item.text != text, -item.pk

    found: dict[str, TermItem] = {}
    for batch in batches(texts):
        keys = {text: term_key(project, text) for text in batch}
        alike = defaultdict(list)
        # The text finds one whose stored key is out of date.
        for item in project.term_items.filter(Q(key__in=keys.values()) | Q(text__in=batch)).located():
            alike[keys.get(item.text, item.key)].append(item)
        for text in (text for text, key in keys.items() if key in alike):
            found[text] = min(alike[keys[text]], key=partial(rank, text=text))
    return found


def concept_id_of(item: TermItem) -> int | None:
    """Of an item that was `located`."""
    return item.listed_in or (surviving(item.concept).pk if item.concept else None)


def items_in(project: Project, concept_ids: Collection[int]) -> list[TermItem]:
    """Those that stand in these concepts, which people may have merged and split."""
    found: dict[int, TermItem] = {}
    for batch in batches(concept_ids):
        pairs = ConceptPair.objects.filter(concept__in=batch).values_list("publisher", flat=True)
        ids = {int(name.removeprefix(PUBLISHER)) for name in pairs if name.startswith(PUBLISHER)}
        homes = project.concepts.filter(Q(pk__in=batch) | Q(merged_into__in=batch)).values("pk")
        near = TermItem.objects.filter(Q(pk__in=ids) | Q(concept__in=homes)).located()
        found |= {item.pk: item for item in near if concept_id_of(item) in batch}
    return [found[pk] for pk in sorted(found)]


def in_term_base(project: Project, texts: Collection[str]) -> dict[str, set[int]]:
    """Those of these source terms that the term base has, each with the concepts in which it is preferred."""
    keys, found = {text: Spelling(project.source, text).key for text in texts}, dict[str, set[int]]()
    for batch in batches(set(keys.values())):
        terms = project.terms.filter(language=project.source, key__in=batch)
        rows = ConceptTerm.objects.filter(term__in=terms, removed=False, concept__listed=True)
        for key, status, concept_id in rows.values_list("term__key", "status", "concept"):
            found.setdefault(key, set()).update([concept_id] if status == PREFERRED else [])
    return {text: found[key] for text, key in keys.items() if key in found}


def read_rows(item_ids: Collection[int]) -> dict[int, list[JudgedTerm]]:
    """Time comes before id, because an imported record may be older than decisions already here."""
    found = defaultdict(list)
    for batch in batches(item_ids):
        rows = JudgedTerm.objects.filter(item__in=batch, judgment__undone_by=None).select_related("judgment__user")
        for row in rows.order_by("judgment__created_at", "pk"):
            found[row.item_id].append(row)
    return found


def _read_judges(cases: Sequence[TermCase]) -> None:
    seeded = [(case, each) for case in cases for each in case.translations.values() if each.candidate_set_id]
    judges: dict[int | None, set[int | None]] = defaultdict(set)
    for batch in batches(sorted({each.candidate_set_id or 0 for _, each in seeded})):
        lock_sets(batch)
        sets = CandidateSet.objects.filter(pk__in=batch).exclude(state=CandidateSet.State.DISCARDED)
        for pk, user_id, *merges in sets.values_list(
            "pk", "members__answers__user", "merged_into", "merged"
        ).distinct():
            judges[pk].update([user_id] * bool(user_id), [None] * any(merges))
    for case, each in seeded:
        case.judges |= {each.pair_id: judges[each.candidate_set_id]} if judges[each.candidate_set_id] else {}


def read_concepts(project: Project, homes: Mapping[TermCase, int | None]) -> None:
    entries, edits = entries_by_id(project, set(filter(None, homes.values()))), defaultdict(list)
    for batch in batches(pk for pk, entry in entries.items() if entry.concept.revision):
        changes = ConceptChange.objects.filter(concept__in=batch, change_set__undone_by=None)
        made = changes.exclude(change_set__action=Action.UNDO)
        for concept_id, *edit in made.values_list("concept", "change_set", "change_set__action", "change_set__user"):
            edits[concept_id].append(Edit._make(edit))
    for case, home in homes.items():
        case.entry, case.edits = entries.get(home or 0), edits[home or 0]


def load_term_cases(project: Project, items: Iterable[TermItem]) -> dict[int, TermCase]:
    """The caller holds the project's lock. This takes those of the terms' sets, and then that of the term base."""
    cases = {item.pk: TermCase(item) for item in items}
    for pk, rows in read_rows(cases).items():
        cases[pk].rows = rows
    for batch in batches(cases):
        for translation in KeptTranslation.objects.filter(item__in=batch).select_related("row"):
            cases[translation.item_id].translations[translation.pair_id] = translation
    _read_judges(list(cases.values()))
    lock_term_base(project)
    for batch in batches(cases):
        for item in TermItem.objects.filter(pk__in=batch).located():  # again, now that no concept can change
            cases[item.pk].item = item
    read_concepts(project, {case: concept_id_of(case.item) for case in cases.values()})
    return cases
