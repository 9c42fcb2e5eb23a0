"""A set's members: storing what a walk found, and reading them back as plain data."""

from collections.abc import Sequence
from functools import cache

from django.db import transaction
from django.db.models import F

from curation.models import CandidateSet, Item
from lexicon.data.builds import open_build
from lexicon.data.candidates import open_candidates
from lexicon.database.inserts import insert_with_defaults
from lexicon.models import LanguagePair, Project
from lexicon.models.terms import MAX_TERM_LENGTH
from lexicon.termbase.spellings import checked_term, term_ids
from mlcore.errors import InputError
from mlcore.records import Candidate
from mlcore.synonyms import sets as core
from mlcore.synonyms.seeds import Proposal, walk_from_seed

MAX_MEMBERS = 5000
CORPUS_FIGURES = ("frequency", "forward_probability", "backward_probability")
FIGURES = (*CORPUS_FIGURES, "step")
PairKey = tuple[str, str]


def members_by_key(candidate_set: CandidateSet) -> dict[PairKey, Item]:
    return {item.pair_key: item for item in candidate_set.members.with_terms().order_by("-pk")}


def with_build_figures(pair: LanguagePair, source: str, target: str) -> Candidate:
    build = open_build(pair)
    found = build.graph.pair(source, target) if build else None
    if not found:
        return Candidate(source, target)
    return Candidate(source, target, None, found.frequency, found.forward_probability, found.backward_probability)


def _by_key(pair: LanguagePair, candidates: Sequence[Candidate]) -> dict[PairKey, tuple[int, Candidate]]:
    """Each pair that can be stored, once, with its rank."""
    source_key, target_key = cache(pair.language("source").key), cache(pair.language("target").key)
    found: dict[PairKey, tuple[int, Candidate]] = {}
    for rank, candidate in enumerate(candidates):
        if max(len(candidate.source), len(candidate.target)) <= MAX_TERM_LENGTH:
            found.setdefault((source_key(candidate.source), target_key(candidate.target)), (rank, candidate))
    return found


def _figures(rank: int, candidate: Candidate, *, walked: bool) -> dict[str, object]:
    path = {"rank": rank, "parent_rank": candidate.parent} if walked else {}
    return {name: getattr(candidate, name) for name in FIGURES} | path


def _item_columns(
    pair: LanguagePair, rows: Sequence[tuple[CandidateSet, Candidate, dict[str, object]]]
) -> list[dict[str, object]]:
    sources = term_ids(pair.project, pair.source, (candidate.source for _, candidate, _ in rows))
    targets = term_ids(pair.project, pair.target, (candidate.target for _, candidate, _ in rows))
    return [
        {"project_id": pair.project_id, "pair_id": pair.pk, "candidate_set_id": candidate_set.pk, **figures}
        | {"source_id": sources[candidate.source], "target_id": targets[candidate.target]}
        for candidate_set, candidate, figures in rows
    ]


def add_members(
    project: Project, candidate_set: CandidateSet, candidates: Sequence[Candidate], *, walked: bool = False
) -> dict[PairKey, Item]:
    """Add the candidates that the set lacks, and return all its members. A walk also renews figures and paths."""
    members, found = members_by_key(candidate_set), _by_key(project.pair_of(candidate_set), candidates)
    new = [key for key in found if key not in members]
    if len(members) + len(new) > MAX_MEMBERS:
        if not walked:
            raise InputError(f"A set can hold {MAX_MEMBERS:,} members at most.")
        new = new[: max(0, MAX_MEMBERS - len(members))]

    renewed = []
    for key, item in members.items() if walked else ():
        values = _figures(*found[key], walked=True) if key in found else {"rank": None, "parent_rank": None}
        if any(getattr(item, name) != value for name, value in values.items()):
            vars(item).update(values)
            renewed.append(item)
    # An upsert is many times faster than bulk_update's CASE expressions.
    Item.objects.bulk_create(
        renewed, update_conflicts=True, unique_fields=["id"], update_fields=[*FIGURES, "rank", "parent_rank"]
    )
    rows = [(candidate_set, found[key][1], _figures(*found[key], walked=walked)) for key in new]
    created = Item.objects.bulk_create(
        Item(**columns) for columns in _item_columns(project.pair_of(candidate_set), rows)
    )
    members.update(zip(new, created, strict=True))
    if new or renewed:
        candidate_set.note_change()
    return members


def add_member(project: Project, candidate_set: CandidateSet, source: str, target: str) -> Item:
    """The member for a pair that a person typed, added if the walk missed it."""
    source, target = checked_term(source), checked_term(target)
    members = add_members(project, candidate_set, [with_build_figures(project.pair_of(candidate_set), source, target)])
    item = members[project.pair_of(candidate_set).pair_key(source, target)]
    if candidate_set.members.withdrawn().filter(pk=item.pk).exists():
        candidate_set.note_change()
    return item


def drop_unwalked(candidate_set: CandidateSet) -> None:
    """Remove members that the latest walk did not reach and that nobody's work refers to."""
    unused = candidate_set.members.filter(
        rank=None, rows=None, seeded=None, former_seed_of=None, seed_of_judgments=None, twins=None, merged_into=None
    )
    if unused.delete()[0]:
        candidate_set.note_change()


def walk_from(pair: LanguagePair, source: str) -> list[Candidate]:
    terms = open_candidates(pair)
    return [] if terms is None else walk_from_seed(terms, source)


@transaction.atomic
def create_sets(pair: LanguagePair, proposals: Sequence[Proposal], *, origin: str) -> list[CandidateSet]:
    """Proposed sets, each of its walked members and its seed, in a few queries for all of them."""
    sets = CandidateSet.objects.bulk_create(
        CandidateSet(project=pair.project, pair=pair, origin=origin, usefulness=proposal.usefulness, revision=1)
        for proposal in proposals
    )
    rows, seed_rows = list[tuple[CandidateSet, Candidate, dict[str, object]]](), []
    for candidate_set, proposal in zip(sets, proposals, strict=True):
        found = list(_by_key(pair, proposal.members).items())[:MAX_MEMBERS]
        members = {key: (member, _figures(rank, member, walked=True)) for key, (rank, member) in found}
        seed = proposal.seed._replace(step=None)
        if (key := pair.pair_key(seed.source, seed.target)) not in members:
            members = dict(list(members.items())[: MAX_MEMBERS - 1]) | {key: (seed, _figures(0, seed, walked=False))}
        seed_rows.append(len(rows) + list(members).index(key))
        rows += [(candidate_set, *member) for member in members.values()]
    insert_with_defaults(Item, _item_columns(pair, rows))
    ids = list(Item.objects.filter(candidate_set__in=sets).order_by("pk").values_list("pk", flat=True))
    for candidate_set, row in zip(sets, seed_rows, strict=True):
        candidate_set.seed_id = ids[row]
    return CandidateSet.objects.bulk_create(sets, update_conflicts=True, unique_fields=["id"], update_fields=["seed"])


def create_set(
    pair: LanguagePair, seed: Candidate, walked: Sequence[Candidate], *, origin: str, usefulness: float = 0
) -> CandidateSet:
    """A proposed set of the walked members and the seed."""
    return create_sets(pair, [Proposal(seed=seed, members=list(walked), usefulness=usefulness)], origin=origin)[0]


def as_candidates(candidate_set: CandidateSet) -> tuple[list[int], core.CandidateSet]:
    """The members' ids and, in the same order, the set as the classifier takes it."""
    columns = ("pk", "rank", "parent_rank", "source__text", "target__text", "step", *CORPUS_FIGURES)
    standing = candidate_set.members.exclude(pk__in=candidate_set.members.withdrawn())
    rows = list(standing.order_by(F("rank").asc(nulls_last=True), "pk").values_list(*columns))
    ids = [row[0] for row in rows]
    position = {row[1]: index for index, row in enumerate(rows) if row[1] is not None}
    members = [Candidate._make((*row[3:], position.get(row[2]))) for row in rows]
    return ids, core.CandidateSet(members, ids.index(candidate_set.seed_id))
