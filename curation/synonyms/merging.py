"""Merging two sets that name one concept, and undoing it."""

from django.db import transaction
from django.utils import timezone

from curation.judgments.locks import lock_set
from curation.judgments.losses import check_losses
from curation.judgments.places import reopen_work
from curation.judgments.placing import log_decision
from curation.judgments.publishing import publish
from curation.judgments.recording import record
from curation.judgments.settling import settle
from curation.models import Answer, CandidateSet, Item, Judgment, SeedDecision, Verdict
from curation.synonyms.members import FIGURES, add_members, drop_unwalked
from lexicon.models import Project, User
from lexicon.termbase.merge import follow_sets
from mlcore.errors import InputError
from mlcore.records import Candidate

State = CandidateSet.State


def tied_sets(project: Project, candidate_set: CandidateSet) -> list[Item]:
    """For each other set in which one of this set's confirmed pairs is confirmed too, one such member."""
    confirmed = _confirmed_pairs(candidate_set)
    sources = project.terms.filter(language=project.source, key__in={source for source, _ in confirmed})
    others = Item.objects.filter(
        pair=candidate_set.pair_id, source__in=sources, verdict=Verdict.YES, candidate_set__state=State.ACTIVE
    )
    others = others.exclude(candidate_set=candidate_set).with_terms()
    ties = others.select_related("candidate_set__seed__source", "candidate_set__seed__target").order_by("pk")
    return list({item.candidate_set_id: item for item in ties if item.pair_key in confirmed}.values())


def _confirmed_pairs(*sets: CandidateSet) -> set[tuple[str, str]]:
    confirmed = Item.objects.filter(candidate_set__in=sets, verdict=Verdict.YES)
    return set(confirmed.values_list("source__key", "target__key"))


@transaction.atomic
def merge_sets(
    project: Project, absorbed: CandidateSet, survivor: CandidateSet, user: User, *, most_leaving: int | None = None
) -> None:
    """Answers stay where they were given, and count for each member's twin in the surviving set.

    Opposite answers dispute a confirmed pair. If that befalls more than `most_leaving`, it raises PairsWouldLeave.
    """
    for candidate_set in sorted((absorbed, survivor), key=lambda each: each.pk):
        lock_set(candidate_set)
    if absorbed.merged_into == survivor:
        return
    if absorbed == survivor or not absorbed.state == survivor.state == State.ACTIVE:
        raise InputError("Only two different sets that are both under review can be merged.")
    if absorbed.pair_id != survivor.pair_id:
        raise InputError("Sets of different languages cannot be merged. Merge their concepts in the term base.")
    items, confirmed = list(absorbed.members.with_terms()), _confirmed_pairs(absorbed, survivor)
    candidates = [
        Candidate(item.source.text, item.target.text, **{name: getattr(item, name) for name in FIGURES})._replace(
            step=None
        )
        for item in items
    ]
    twins = add_members(project, survivor, candidates)
    log_decision(absorbed, user, SeedDecision.Action.MERGE)
    absorbed.state, absorbed.merged_into = State.MERGED, survivor
    absorbed.save(update_fields=["state", "merged_into"])
    now = timezone.now()
    for item in items:
        item.merged_into, item.merged_at = twins[item.pair_key], now
    Item.objects.bulk_update(items, ["merged_into", "merged_at"], batch_size=200)
    if absorbed.concept_id and survivor.concept_id:
        follow_sets(project, absorbed.concept_id, survivor.concept_id)
    # To merge is to rule that the absorbed seed names the surviving concept.
    ruling = Judgment(project=project, user=user, candidate_set=absorbed, answer=Answer.YES, is_ruling=True)
    record(ruling, {absorbed.seed_item.pk: Answer.YES})
    settle(project, [item.pk for item in items])
    publish(project, absorbed)
    check_losses(len(confirmed - _confirmed_pairs(survivor)), most_leaving)
    reopen_work(project, [survivor])


@transaction.atomic
def unmerge_set(project: Project, absorbed: CandidateSet, user: User, *, most_leaving: int | None = None) -> None:
    """Each set gets back the answers that were given in it. A pair that needed those of both leaves the term base."""
    lock_set(absorbed)
    survivor = absorbed.merged_into
    if not survivor:
        return
    if survivor.merged_into_id:
        raise InputError(f"“{survivor}” has since been merged too. Undo that merge first.")
    confirmed = _confirmed_pairs(survivor)
    log_decision(absorbed, user, SeedDecision.Action.UNMERGE)
    pairs = list(absorbed.members.values_list("pk", "merged_into"))
    absorbed.members.update(merged_into=None, merged_at=None)
    absorbed.state, absorbed.merged_into = State.ACTIVE, None
    absorbed.save(update_fields=["state", "merged_into"])
    if absorbed.concept_id:
        follow_sets(project, absorbed.concept_id, None)
    settle(project, [pk for pair in pairs for pk in pair if pk])
    absorbed.refresh_from_db(fields=["concept"])
    publish(project, absorbed)
    check_losses(len(confirmed - _confirmed_pairs(absorbed, survivor)), most_leaving)
    if survivor.origin != CandidateSet.Origin.IMPORTED:
        drop_unwalked(survivor)
