"""Deciding which sets are worth reviewing, and which pair stands for each."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet

from curation.judgments.counting import count_of
from curation.judgments.locks import lock_project, lock_set
from curation.judgments.losses import check_losses
from curation.judgments.overlap import judges_wanted_in_query
from curation.judgments.places import reopen_work
from curation.judgments.placing import log_decision, set_state_and_seed
from curation.judgments.publishing import publish
from curation.judgments.recording import record
from curation.judgments.rulings import is_reviewer
from curation.models import (
    Answer,
    CandidateSet,
    CurrentAnswer,
    Item,
    Judgment,
    ReviewPolicy,
    SeedDecision,
    Verdict,
)
from curation.models.sets import CandidateSetQuerySet
from curation.synonyms.members import add_member, add_members, create_set, drop_unwalked, walk_from, with_build_figures
from lexicon.data.builds import require_build
from lexicon.models import LanguagePair, Project, User
from lexicon.termbase.spellings import checked_term
from mlcore.errors import InputError
from mlcore.records import Candidate, Side
from mlcore.synonyms.seeds import best_seed

Action = SeedDecision.Action
State = CandidateSet.State


def _confirmed(project: Project, items: QuerySet[Item]) -> QuerySet[Item]:
    """While a second judge is still to answer, a proposal that vanished would tell them what the first said."""
    confirmed, policy = items.filter(verdict=Verdict.YES, candidate_set__state=State.ACTIVE), ReviewPolicy.of(project)
    if policy.judges_required == 1 and not policy.overlap_share:
        return confirmed
    given = count_of(CurrentAnswer.objects.filter(item=OuterRef("pk")))
    has_enough = Q(given__gte=judges_wanted_in_query(policy, "candidate_set_id"))
    return confirmed.alias(given=given).filter(has_enough | Q(candidate_set__seed=F("pk")))


def proposals(pair: LanguagePair) -> CandidateSetQuerySet:
    """Most useful first, without those whose seed has since been confirmed in another set, or decided on Terms."""
    settled = _confirmed(
        pair.project, Item.objects.filter(source=OuterRef("seed__source"), target=OuterRef("seed__target"))
    )
    decided = pair.project.term_items.filter(standing__answer__in=[Answer.YES, Answer.NO])
    on_terms = Q(seed__source__text__in=decided.values("standing__text"))
    on_terms |= Q(seed__source__text__in=decided.values("text"))
    waiting = pair.sets.filter(~Exists(settled), state=State.PROPOSED)
    return waiting.exclude(on_terms, origin=CandidateSet.Origin.PROPOSED).with_seed().order_by("-usefulness", "pk")


def find_sets(pair: LanguagePair, state: str = "", text: str = "") -> CandidateSetQuerySet:
    """Most useful first. `text` is part of the seed, in either language."""
    sets = pair.sets.filter(state=state) if state else pair.sets.all()
    if text:
        source, target = pair.pair_key(text, text)
        sets = sets.filter(Q(seed__source__key__contains=source) | Q(seed__target__key__contains=target))
    return sets.with_seed().order_by("-usefulness", "pk")


def _walk_for(project: Project, candidate_set: CandidateSet, seed: Item | None) -> list[Candidate] | None:
    """From a new seed. It is made before the set is locked, since a walk is too slow to hold a lock for."""
    return (
        walk_from(project.pair_of(candidate_set), seed.source.text)
        if seed and seed.pk != candidate_set.seed_id
        else None
    )


def place(
    project: Project, candidate_set: CandidateSet, state: str, seed: Item, walked: Sequence[Candidate] | None = None
) -> None:
    """Give a locked set its state and seed. A new seed starts a new walk, unless the caller has made it."""
    is_new_seed = seed != candidate_set.seed_item
    set_state_and_seed(project, candidate_set, state, seed)
    if is_new_seed and candidate_set.origin != CandidateSet.Origin.IMPORTED:
        add_members(
            project, candidate_set, walked or walk_from(project.pair_of(candidate_set), seed.source.text), walked=True
        )
        if not candidate_set.assignments.exists():
            drop_unwalked(candidate_set)
        reopen_work(project, [candidate_set])
        publish(project, candidate_set)


def _standing_decision(candidate_set: CandidateSet) -> SeedDecision | None:
    return candidate_set.decisions.filter(undone_by=None).exclude(action=Action.UNDO).order_by("-pk").first()


def _is_own_choice(decision: SeedDecision, user: User) -> bool:
    """Any member decides on a proposal, and may change their own mind. Other decisions are for reviewers."""
    return decision.user_id == user.pk and decision.previous_state == State.PROPOSED


def _has_answers(candidate_set: CandidateSet) -> bool:
    return candidate_set.members.filter(answers__isnull=False).exists()


def _lock_unmerged(candidate_set: CandidateSet) -> None:
    if lock_set(candidate_set) != candidate_set:
        raise InputError(f"“{candidate_set}” has been merged into another set.")


def keep_set(
    project: Project,
    candidate_set: CandidateSet,
    user: User,
    seed: Item | None = None,
    *,
    most_leaving: int | None = None,
) -> None:
    """Put a set up for review, under its present seed or under another of its members.

    If nobody has answered against the former seed, it leaves the term base. `most_leaving` is as for a merge.
    """
    walked = _walk_for(project, candidate_set, seed)
    with transaction.atomic():
        _lock_unmerged(candidate_set)
        former = candidate_set.members.filter(pk=candidate_set.seed_item.pk, verdict=Verdict.YES)
        was_confirmed = former.exists()
        _keep(project, candidate_set, user, seed, walked)
        check_losses(int(was_confirmed and not former.exists()), most_leaving)


def _keep(
    project: Project, candidate_set: CandidateSet, user: User, seed: Item | None, walked: list[Candidate] | None
) -> None:
    former = candidate_set.seed_item
    seed = seed or former
    if candidate_set.state == State.ACTIVE and seed == former:
        return
    discard = _standing_decision(candidate_set) if candidate_set.state == State.DISCARDED else None
    if discard and not _is_own_choice(discard, user) and not is_reviewer(project, user):
        raise InputError(f"The set “{candidate_set}” was discarded. Only a reviewer can bring it back.")
    if seed != former and _has_answers(candidate_set):
        if seed.verdict != Verdict.YES:
            raise InputError("People have answered against this set's seed, so only a confirmed member can replace it.")
        # The answers given so far hold only if the old seed stays in the concept.
        confirmation = Judgment(project=project, user=user, candidate_set=candidate_set, answer=Answer.YES)
        confirmation.is_ruling = True
        record(confirmation, {former.pk: Answer.YES})
    log_decision(candidate_set, user, Action.KEEP)
    place(project, candidate_set, State.ACTIVE, seed, walked)


@transaction.atomic
def discard_set(project: Project, candidate_set: CandidateSet, user: User) -> None:
    """Its seed is not proposed again. Any judgments stay on record, and return if the set is kept later."""
    _lock_unmerged(candidate_set)
    if candidate_set.state != State.DISCARDED:
        log_decision(candidate_set, user, Action.DISCARD)
        place(project, candidate_set, State.DISCARDED, candidate_set.seed_item)


def decide_proposal(project: Project, proposal: CandidateSet, user: User, seed: Item | None) -> bool:
    """Keep it under `seed` or, with none, discard it. False if someone else decided otherwise first, which stands."""
    return _decide(project, proposal, user, seed, _walk_for(project, proposal, seed))


@transaction.atomic
def _decide(
    project: Project, proposal: CandidateSet, user: User, seed: Item | None, walked: list[Candidate] | None
) -> bool:
    _lock_unmerged(proposal)
    if (proposal.state, proposal.seed) == ((State.ACTIVE, seed) if seed else (State.DISCARDED, proposal.seed)):
        return True
    if proposal.state != State.PROPOSED:
        earlier = _standing_decision(proposal)
        if not earlier or not _is_own_choice(earlier, user) or _has_answers(proposal):
            return False
        texts = (seed.source.text, seed.target.text) if seed else None
        undo_decision(project, earlier)
        # Going back to the proposed seed walks again, which may have dropped the chosen member.
        seed = add_member(project, proposal, *texts) if texts else None
    if seed:
        _keep(project, proposal, user, seed, walked)
    else:
        discard_set(project, proposal, user)
    return True


def last_decision(pair: LanguagePair, user: User) -> SeedDecision | None:
    """The person's latest decision on a proposal that still stands."""
    later = SeedDecision.objects.filter(candidate_set=OuterRef("candidate_set"), pk__gt=OuterRef("pk"), undone_by=None)
    own = SeedDecision.objects.filter(candidate_set__pair=pair, user=user, undone_by=None)
    own = own.filter(~Exists(later.exclude(action=Action.UNDO)), action__in=[Action.KEEP, Action.DISCARD])
    return own.filter(previous_state=State.PROPOSED).order_by("-pk").first()


def undo_decision(project: Project, decision: SeedDecision) -> None:
    _undo(project, decision, _walk_for(project, decision.candidate_set, decision.previous_seed))


@transaction.atomic
def _undo(project: Project, decision: SeedDecision, walked: list[Candidate] | None) -> None:
    candidate_set = decision.candidate_set
    _lock_unmerged(candidate_set)
    if SeedDecision.objects.filter(undoes=decision).exists():
        return
    if decision != _standing_decision(candidate_set):
        raise InputError(f"“{candidate_set}” was decided on again since. A reviewer can change it in its overview.")
    if decision.action == Action.KEEP and _has_answers(candidate_set):
        raise InputError(f"“{candidate_set}” already has answers. A reviewer can discard it from its overview.")
    log_decision(candidate_set, decision.user, Action.UNDO, undoes=decision)
    place(project, candidate_set, decision.previous_state, decision.previous_seed, walked)


def _top_usefulness(pair: LanguagePair) -> float:
    return (pair.sets.aggregate(top=Max("usefulness"))["top"] or 0) + 1


def _set_seeded_by(pair: LanguagePair, source: str, target: str) -> CandidateSet | None:
    found = pair.sets.seeded_by(pair, source, target).first()
    while found and found.merged_into:
        found = found.merged_into
    return found


def set_for_pair(
    pair: LanguagePair, source: str, target: str, *, origin: str, walked: Sequence[Candidate] | None = None
) -> CandidateSet:
    """The set with this seed or, if there is none, a new proposal at the head of the list.

    A caller inside a transaction gives `walked`, since a walk is too slow to hold a lock for.
    """
    source, target = checked_term(source), checked_term(target)
    if existing := _set_seeded_by(pair, source, target):
        return existing
    seed, walked = with_build_figures(pair, source, target), walk_from(pair, source) if walked is None else walked
    with transaction.atomic():
        lock_project(pair.project)
        made_meanwhile = _set_seeded_by(pair, source, target)
        return made_meanwhile or create_set(pair, seed, walked, origin=origin, usefulness=_top_usefulness(pair))


def _set_confirming(pair: LanguagePair, source: str, target: str) -> CandidateSet | None:
    members = _confirmed(pair.project, Item.objects.matching(pair, checked_term(source), checked_term(target)))
    return pair.sets.to_review().filter(pk__in=members.values("candidate_set")).order_by("pk").first()


def propose_seed(pair: LanguagePair, source: str, target: str) -> CandidateSet:
    """Put a pair at the head of the proposals. If people have settled it already, return the set that has it."""
    if confirming := _set_confirming(pair, source, target):
        return confirming
    candidate_set = set_for_pair(pair, source, target, origin=CandidateSet.Origin.QUEUED)
    waiting = pair.sets.filter(pk=candidate_set.pk, state=State.PROPOSED)
    waiting.update(usefulness=_top_usefulness(pair))
    # As a person's choice, it is no longer the next build's to rank anew or withdraw.
    waiting.filter(origin=CandidateSet.Origin.PROPOSED).update(origin=CandidateSet.Origin.QUEUED)
    return candidate_set


def start_set_from_pair(pair: LanguagePair, user: User, source: str, target: str) -> CandidateSet:
    """A pair that is confirmed already leads to the set that has it."""
    candidate_set = _set_confirming(pair, source, target)
    candidate_set = candidate_set or set_for_pair(pair, source, target, origin=CandidateSet.Origin.TYPED)
    keep_set(pair.project, candidate_set, user)
    return candidate_set


def start_set(pair: LanguagePair, user: User, term: str, side: Side | None = None) -> CandidateSet:
    """Start from a term in either language, with its best translation as the seed."""
    term, build = checked_term(term), require_build(pair)
    sides: list[Side] = [side] if side else ["source", "target"]
    sides.sort(key=lambda each: -build.graph.term_frequency(term, each))
    for each in sides:
        if seed := best_seed(build, term, each):
            return start_set_from_pair(pair, user, seed.source, seed.target)
    similar = [found for each in sides for found in build.graph.suggest(term[: max(2, len(term) // 2)], each, 5)]
    hint = f" Similar terms: {', '.join(similar)}." if similar else " Check the spelling, or try a shorter form."
    raise InputError(f"No translation of “{term}” was found in this project's data.{hint}")
