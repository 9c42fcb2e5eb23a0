"""How terms and their translations stand, as one person may see it.

Only the term base says what it holds: a term counts as kept while its concept has it, and for no longer.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from types import MappingProxyType
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from curation.judgments.rulings import is_reviewer
from curation.judgments.term_cases import concept_id_of, items_in, items_named, read_rows
from curation.judgments.term_standing import accepted, backers, standing_among
from curation.models import Answer, JudgedTerm, KeptTranslation, ReviewPolicy, TermItem
from curation.models.terms import TermItemQuerySet
from lexicon.database.batches import batches
from lexicon.models import ConceptPair, ConceptTerm, Origin, Project, User
from lexicon.termbase.cells import Cell, cells
from lexicon.termbase.rows import DEPRECATED
from lexicon.termbase.spellings import Spelling

STATES = {Answer.YES.value: "kept", Answer.NO.value: "rejected", Answer.UNSURE.value: "skipped"}
JUDGED = (Origin.CONFIRMED, Origin.VALIDATED)


class TermState(NamedTuple):
    text: str
    state: str
    """Kept, rejected or skipped; taken, by a colleague of an annotator; or known, in the term base by other means."""
    source: str = ""
    translations: Mapping[str, str] = MappingProxyType({})
    untranslated: bool = False
    concept: int | None = None
    decision: int | None = None
    by: str = ""
    at: datetime | None = None


class CellState(NamedTuple):
    state: str
    """Accepted, rejected or taken."""
    rejected: Collection[str] = ()
    """The suggestions that were turned down. The empty text stands for them all."""
    decision: int | None = None
    by: str = ""
    at: datetime | None = None


def kept_terms(project: Project) -> TermItemQuerySet:
    return project.term_items.filter(standing__answer=Answer.YES).listed()


def _blinded(project: Project, viewer: User | None) -> User | None:
    """The viewer, if they are to see no colleague's answer."""
    return viewer if viewer and not is_reviewer(project, viewer) else None


def _known(project: Project, annotator: User | None, texts: Collection[str] | None) -> dict[str, list[TermState]]:
    """The term base's source terms, by key."""
    terms = ConceptTerm.objects.live(project).filter(term__language=project.source).order_by("concept")
    # A confirmed synonym that turned up here would tell a blind or second judge what a colleague said.
    if annotator and ((policy := ReviewPolicy.of(project)).blind or policy.judges_required > 1 or policy.overlap_share):
        unjudged = ConceptPair.objects.filter(concept=OuterRef("concept"), source=OuterRef("term"))
        terms = terms.filter(~Q(origin="") | Exists(unjudged.exclude(origin__in=JUDGED)))
    keys = {Spelling(project.source, text).key for text in texts or ()}
    found: dict[str, list[TermState]] = {}
    for some in [terms] if texts is None else (terms.filter(term__key__in=batch) for batch in batches(keys)):
        for key, text, untranslated, pk in some.values_list("term__key", "term__text", "do_not_translate", "concept"):
            found.setdefault(key, []).append(TermState(text, "known", text, untranslated=untranslated, concept=pk))
    return found


def _decided(items: TermItemQuerySet, annotator: User | None) -> dict[int, TermState]:
    """By item, as the decisions alone would have it. `concept` is the one that lists the term."""
    columns = ("answer", "text", "judgment", "judgment__user__username", "judgment__created_at")
    rows = items.exclude(standing=None).with_home().order_by("standing")
    agreed = {}
    if annotator:
        own = JudgedTerm.objects.filter(item__in=items, pair=None, judgment__user=annotator, judgment__undone_by=None)
        agreed = {pk: said for pk, *said in own.order_by("pk").values_list("item", *columns)}
    found, speaker = dict[int, TermState](), dict[str, int]()
    for pk, key, text, concept, listed_as, *said in rows.values_list(
        "pk", "key", "text", "listed_in", "listed_as", *(f"standing__{name}" for name in columns)
    ):
        # Of several items for one term, a kept one speaks for all.
        if (twin := found.get(speaker.get(key, 0))) and twin.concept and not concept:
            continue
        found.pop(speaker.get(key, 0), None)
        speaker[key] = pk
        if annotator and said[3] != annotator.username:
            if agreed.get(pk, [""])[0] != said[0]:
                found |= (
                    {}
                    if said[0] == Answer.UNSURE
                    else {pk: TermState(text, "taken", listed_as or said[1], concept=concept)}
                )
                continue
            said = agreed[pk]
        answer, source, *decision = said
        found[pk] = TermState(text, STATES[answer], listed_as or source, {}, False, concept, *decision)
    return found


def _as_listed(project: Project, decided: TermState, known: Mapping[str, Sequence[TermState]]) -> TermState:
    if decided.state == "taken":
        return TermState(decided.text, "taken")
    keys = (Spelling(project.source, text).key for text in (decided.source, decided.text))
    listed = [each for key in keys for each in known.get(key, ())]
    if decided.state == "kept" and decided.concept:
        return decided._replace(untranslated=any(e.untranslated for e in listed if e.concept == decided.concept))
    if listed:
        return listed[0]._replace(text=decided.text)
    if decided.state == "kept":  # it was taken out in the term base, so the keep is not what rejected it
        return decided._replace(state="rejected", by="", at=None)
    return decided._replace(concept=None)


def _translated(
    project: Project, annotator: User | None, states: list[TermState], languages: Collection[str]
) -> list[TermState]:
    found, hidden = dict[tuple[int, str], list[Cell]](), set[tuple[int, str]]()
    for batch in batches({state.concept for state in states if state.concept}):
        found |= cells(batch, languages)
        if annotator:
            hidden.update(
                cell for cell, each in cell_states(project, annotator, batch).items() if each.state == "taken"
            )
    best = {at: terms[0].text for at, terms in found.items() if terms[0].status != DEPRECATED and at not in hidden}
    return [
        state._replace(translations={c: best[state.concept, c] for c in languages if (state.concept, c) in best})
        if state.concept
        else state
        for state in states
    ]


def term_states(
    project: Project, viewer: User | None, *, languages: Collection[str] = (), texts: Collection[str] | None = None
) -> list[TermState]:
    """The term base's other terms, then the decided ones, oldest first. With `texts`, only those, under those names."""
    annotator, named = _blinded(project, viewer), items_named(project, texts or ())
    if texts is None:
        decided, known = _decided(project.term_items.all(), annotator), _known(project, annotator, None)
        spoken_for = {Spelling(project.source, text).key for each in decided.values() for text in each[:3:2]}
        states = [own[0] for key, own in known.items() if key not in spoken_for]
        states += [_as_listed(project, each, known) for each in decided.values()]
    else:
        decided, states = {}, []
        for batch in batches({item.pk for item in named.values()}):
            decided |= _decided(TermItem.objects.filter(pk__in=batch), annotator)
        known = _known(project, annotator, {*texts, *(text for each in decided.values() for text in each[:3:2])})
        for text in dict.fromkeys(texts):
            if text in named and named[text].pk in decided:
                states.append(_as_listed(project, decided[named[text].pk], known)._replace(text=text))
            elif own := known.get(Spelling(project.source, text).key):
                states.append(own[0]._replace(text=text))
    return _translated(project, annotator, states, languages) if languages else states


def _cell(rows: Sequence[JudgedTerm], last: JudgedTerm, annotator: User | None) -> CellState:
    if annotator and annotator.pk not in backers(rows, last):
        return CellState("taken")
    rejected = set[str]()
    for row in (row for row in rows if row.pair_id == last.pair_id):
        if row.answer == Answer.YES:
            rejected -= {"", row.text}
        elif row.answer == Answer.NO and (not annotator or row.judgment.user_id == annotator.pk):
            rejected.add(row.text)
    own = [row for row in rows if row.pair_id == last.pair_id and annotator and row.judgment.user_id == annotator.pk]
    judgment = [last, *own][-1].judgment
    state = "accepted" if last.answer == Answer.YES else "rejected"
    return CellState(state, rejected, judgment.pk, judgment.user.username, judgment.created_at)


def cell_states(
    project: Project, viewer: User | None, concepts: Collection[int] | None = None, *, only_rejected: bool = False
) -> dict[tuple[int, str], CellState]:
    """By concept and language. With `only_rejected`, only the cells in which something was turned down."""
    items: Iterable[TermItem]
    if concepts is None:
        said = JudgedTerm.objects.filter(
            pair__in=project.active_pairs, **{"answer": Answer.NO} if only_rejected else {}
        )
        items = project.term_items.filter(pk__in=said.values("item")).located().order_by("pk")
    else:
        items = items_in(project, concepts)
    annotator, homes, found = _blinded(project, viewer), {item.pk: concept_id_of(item) for item in items}, {}
    for pk, rows in read_rows(homes).items():
        standing = standing_among(rows)
        in_force = accepted(standing)
        for slot, last in standing.items():
            at = homes[pk], project.pair_of(last).target if slot else ""
            is_wanted = not only_rejected or any(row.pair_id == slot and row.answer == Answer.NO for row in rows)
            if slot and at[0] and is_wanted and (slot in in_force or (last.answer == Answer.NO and at not in found)):
                found[at[0], at[1]] = _cell(rows, last, annotator)
    return found


def kept_translations(project: Project) -> QuerySet[KeptTranslation]:
    """Those that the term base has, in the languages that are in use."""
    listed = project.term_items.listed().filter(pk=OuterRef("item"))
    return KeptTranslation.objects.filter(Exists(listed), pair__in=project.active_pairs)
