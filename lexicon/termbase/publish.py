"""Keeping concepts in step with what people's answers attest. Judgments are its log, so it writes no change set."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Q

from lexicon.database.batches import batches
from lexicon.models import ConceptPair, Maker, Origin, Project, Term
from lexicon.termbase.drafts import Draft, holding
from lexicon.termbase.entries import Entry
from lexicon.termbase.rows import ADMITTED, KEPT, PREFERRED, PairRow
from lexicon.termbase.spellings import Spelling
from mlcore.errors import InputError

NO_DETAILS: Mapping[str, Any] = MappingProxyType({})


class Attested(NamedTuple):
    """With no target it is the source term alone. With no source it translates the concept's leading term."""

    source: Term | Spelling | None
    target: Term | Spelling | None
    origin: str
    frequency: int | None = None
    labels: Sequence[str] = ()
    mistranslation: bool = False
    source_details: Mapping[str, Any] = NO_DETAILS
    """Such as `example` and `do_not_translate`. They and the definition fill gaps, and go when the pair does."""
    target_details: Mapping[str, Any] = NO_DETAILS
    definition: str = ""


class Publication(NamedTuple):
    publisher: str
    """Names the answers, in at most 40 characters. Terms of one that starts with `kept:` are the preferred ones."""
    pairs: Sequence[Attested]
    """All that it attests now."""
    concept_id: int | None = None
    """Where they go, unless another concept has them."""
    user_id: int | None = None
    """Who proposes them, where approval is needed."""


def _offered(entry: Entry) -> Iterator[tuple[PairRow, str, Any, str, Any]]:
    """Each pair with a side, what stands there, and the name and value of what the pair offers it."""
    for pair in entry.pairs:
        for side, details in pair.offers.items():
            holder = entry.concept if side == "concept" else entry.terms.get(getattr(pair, side))
            for name, value in details.items():
                if holder and name not in holder.edited_fields:
                    yield pair, side, holder, name, value


def _take_back_offers(entry: Entry) -> None:
    for _, _, holder, name, value in _offered(entry):
        if getattr(holder, name) == value:
            setattr(holder, name, type(value)())


def _give_offers(entry: Entry) -> None:
    """An offer of what is there anyway is forgotten, so that its end does not take that away."""
    is_guarded = entry.waits or any(row.vouched for row in entry.rows())
    offers = [(*offer, getattr(offer[2], offer[3])) for offer in _offered(entry)]
    for pair, side, holder, name, value, own in offers:
        if own or (is_guarded and name == "do_not_translate" and holder.approved):
            pair.offers = pair.offers | {side: {key: each for key, each in pair.offers[side].items() if key != name}}
        elif not getattr(holder, name):
            setattr(holder, name, value)


def _promote_the_last(entry: Entry) -> None:
    """A term that a person admitted becomes the preferred one when that one's answers are withdrawn."""
    for row in entry.heads():
        is_waiting_its_turn = row.edited and row.approved and row.status == ADMITTED
        if is_waiting_its_turn and not any(e.approved and e.status == PREFERRED for e in entry.heads(row.language)):
            row.status = PREFERRED
            entry.derive()


def _offers(given: Attested) -> dict[str, dict[str, Any]]:
    sides = {
        "source": given.source_details,
        "target": given.target_details,
        "concept": {"definition": given.definition},
    }
    tidied = {
        side: {n: v.replace("\0", "").strip() if isinstance(v, str) else v for n, v in details.items() if v}
        for side, details in sides.items()
    }
    return {side: details for side, details in tidied.items() if details and (side != "target" or given.target)}


class _Publisher:
    def __init__(self, draft: Draft, publications: Sequence[Publication]) -> None:
        self.draft, self.touched = draft, dict[Entry, None]()
        self.withdrawn: dict[str, list[tuple[Entry, PairRow]]] = {each.publisher: [] for each in publications}
        self.dropped: dict[Entry, list[PairRow]] = defaultdict(list)
        self.kept_in: dict[tuple[str, str], Entry] = {}
        for batch in batches(publications):
            attesting = ConceptPair.objects.filter(publisher__in=[each.publisher for each in batch]).values("concept")
            sources = {self.spelt(pair.source) for each in batch for pair in each.pairs if pair.source}
            named = [each.concept_id for each in batch if each.concept_id]
            draft.load(Q(pk__in=named) | Q(pk__in=attesting) | holding(draft.project, sources))

    def spelt(self, term: Term | Spelling) -> Spelling:
        if isinstance(term, Spelling):
            return term
        self.draft.term_ids[found := Spelling(term.language, term.text)] = term.pk
        return found

    def touch(self, entry: Entry) -> None:
        if entry not in self.touched:
            self.touched[entry] = None
            _take_back_offers(entry)

    def withdraw(self) -> None:
        """All of it first, so that no pair is found in a concept that it is leaving."""
        for entry in self.draft.entries:
            if leaving := [pair for pair in entry.pairs if pair.publisher in self.withdrawn]:
                self.touch(entry)
                entry.pairs = [pair for pair in entry.pairs if pair.publisher not in self.withdrawn]
                entry.prune()
                for pair in leaving:
                    self.withdrawn[pair.publisher].append((entry, pair))

    def ends(self, given: Attested, own: Entry | None) -> list[Spelling]:
        leader = own.leading(self.draft.project.source) if own and not given.source else None
        if not (source := given.source or (leader and leader.term)):
            raise InputError("That concept has no source term to translate. Add one in the term base.")
        return [self.spelt(term) for term in (source, given.target) if term]

    def gather_kept(self, publications: Sequence[Publication]) -> None:
        """A term that is kept with several translations goes where one of them is already."""
        for each in publications:
            if each.publisher.startswith(KEPT) and not each.concept_id and each.pairs and each.pairs[0].target:
                ends = self.ends(each.pairs[0], None)
                if home := self.draft.home_of(ends):
                    self.kept_in.setdefault(ends[0].identity, home)

    def destination(self, ends: Sequence[Spelling], own: Entry | None, earlier: Entry | None) -> Entry:
        draft = self.draft
        if home := draft.home_of(ends, earlier, own):
            # A term alone says nothing about its meaning, so it does not leave a concept that is in use.
            return own if own and len(ends) == 1 and (own.is_listed or own.concept.deleted) else home
        if own:
            # A pair follows a term that was split off, unless its other term stayed or was removed.
            rows = [row for term in ends if (row := own.terms.get(own.written(term)))]
            moved = [row.moved_to for row in rows if row.moved_to]
            return draft.survivor(moved[0]) if moved and len(moved) == len(rows) else own
        return draft.awaiting(ends[0], ends[-1].language) or draft.create()

    def place(self, publication: Publication) -> Entry | None:
        """Returns the publisher's concept."""
        is_kept, homes = publication.publisher.startswith(KEPT), []
        own = self.draft.survivor(publication.concept_id) if publication.concept_id else None
        earlier = {pair.identity: (entry, pair) for entry, pair in self.withdrawn[publication.publisher]}
        if own and not (own.concept.listed or own.concept.deleted or own.rows()) and publication.pairs:
            first = self.ends(publication.pairs[0], own)
            own = self.draft.home_of(first) or self.draft.awaiting(first[0], first[-1].language) or own
        placed: set[tuple[Entry, tuple[Spelling, ...]]] = set()
        for given in publication.pairs:
            ends = self.ends(given, own)
            own = own or (self.kept_in.get(ends[0].identity) if is_kept else None)
            home = self.destination(ends, own, earlier.get(tuple(t.identity for t in ends), (None,))[0])
            own, written = own or home, tuple(map(home.written, ends))
            if is_kept and not publication.concept_id:
                self.kept_in.setdefault(ends[0].identity, home)
            if (home, written) not in placed:
                placed.add((home, written))
                known = earlier.pop(tuple(term.identity for term in written), (None, None))[1]
                self.attest(home, publication, given, written, known)
                homes.append(home)
        for entry, pair in earlier.values():
            self.dropped[entry].append(pair)
        return own if own in homes or not homes else homes[0]

    def spare(self) -> None:
        """A pair that a person placed outlasts its answers. So does the one that a person's edits rest on."""
        for entry, pairs in self.dropped.items():
            spared = [p for p in pairs if p.edited and p.target and all(term in entry.terms for term in p.ends)]
            is_edited = entry.concept.edited_fields or any(r.edited or r.origin == Origin.MANUAL for r in entry.rows())
            if is_edited and not any(term.language == self.draft.project.source for term in entry.terms):
                sound = [pair for pair in pairs if not pair.mistranslation and not self.draft.home_of(pair.ends)]
                spared = [pair for pair in sound if pair.origin != Origin.CONFIRMED] or sound[:1]
            for pair in spared:
                entry.pairs.append(pair)
                pair.publisher, pair.origin, pair.offers = "", Origin.MANUAL, {}

    def attest(
        self, home: Entry, publication: Publication, given: Attested, ends: Sequence[Spelling], known: PairRow | None
    ) -> None:
        self.touch(home)
        target = ends[1] if given.target else None
        pair = PairRow(ends[0], target, given.origin, known.pk if known else None, given.frequency)
        pair.labels, pair.mistranslation, pair.offers = list(given.labels), given.mistranslation, _offers(given)
        pair.publisher, pair.edited = publication.publisher, bool(known and known.edited)
        # One that was spared only stood in for its answers.
        home.pairs = [p for p in home.pairs if p.publisher or p.edited or p.ends != pair.ends or pair.mistranslation]
        home.pairs.append(pair)
        self.draft.index(home, ends)
        for row in (home.terms.get(term) or home.add_term(term) for term in ends):
            if row.removed and not (known or row.vouched or row.moved_to) and pair.publisher.startswith(KEPT):
                row.removed = row.edited = False
                row.origin, row.approved = "", not home.waits
            if not (row.approved or row.proposed_as):
                row.proposed_by = publication.user_id
                row.proposed_as = Maker.TEAM if publication.user_id else Maker.CORPUS
            if not (row.approved or row.removed or home.waits or known or given.mistranslation):
                # A member has accepted the proposed term, but not the status that was asked for it.
                row.approved, row.replaces, row.edited, row.origin = True, None, False, row.origin and Origin.MANUAL


@transaction.atomic(savepoint=False)
def publish(project: Project, publications: Sequence[Publication]) -> list[int | None]:
    """Returns each one's concept, for its next publication. What people and files gave a concept stays as it is."""
    draft = Draft(project)
    publisher = _Publisher(draft, publications)
    publisher.withdraw()
    publisher.gather_kept(publications)
    homes = [publisher.place(publication) for publication in publications]
    publisher.spare()
    for entry in publisher.touched:
        _give_offers(entry)
    changed = draft.derive()
    for entry in changed:
        _promote_the_last(entry)
    draft.store(changed)
    return [home.concept.pk if home else None for home in homes]
