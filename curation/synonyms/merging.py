"""Merging two sets that name one concept, and undoing it."""

from django.db import transaction
from django.utils import timezone

from curation.judgments.publishing import publish
from curation.judgments.recording import record
from curation.judgments.verdicts import lock_set, settle
from curation.models import Answer, CandidateSet, Item, Judgment, SeedDecision, Verdict
from curation.synonyms.members import FIGURES, add_members, drop_unwalked
from curation.synonyms.seeds import log_decision
from lexicon.models import Project, User
from mlcore.errors import InputError
from mlcore.records import Candidate

State = CandidateSet.State


def tied_sets(project: Project, candidate_set: CandidateSet) -> list[Item]:
    """For each other set in which one of this set's confirmed pairs is confirmed too, one such member."""
    confirmed = set(candidate_set.members.filter(verdict=Verdict.YES).values_list("source__key", "target__key"))
    sources = project.terms.filter(side="source", key__in={source for source, _ in confirmed})
    others = Item.objects.filter(source__in=sources, verdict=Verdict.YES, candidate_set__state=State.ACTIVE)
    others = others.exclude(candidate_set=candidate_set).with_terms()
    ties = others.select_related("candidate_set__seed__source", "candidate_set__seed__target").order_by("pk")
    return list({item.candidate_set_id: item for item in ties if item.pair_key in confirmed}.values())


@transaction.atomic
def merge_sets(project: Project, absorbed: CandidateSet, survivor: CandidateSet, user: User) -> None:
    """Answers stay where they were given, and count for each member's twin in the surviving set."""
    for candidate_set in sorted((absorbed, survivor), key=lambda each: each.pk):
        lock_set(candidate_set)
    if absorbed.merged_into == survivor:
        return
    if absorbed == survivor or not absorbed.state == survivor.state == State.ACTIVE:
        raise InputError("Only two different sets that are both under review can be merged.")
    items = list(absorbed.members.with_terms())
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
    # To merge is to rule that the absorbed seed names the surviving concept.
    ruling = Judgment(project=project, user=user, candidate_set=absorbed, answer=Answer.YES, is_ruling=True)
    record(ruling, {absorbed.seed_item.pk: Answer.YES})
    settle(project, [item.pk for item in items])
    publish(project, absorbed)
    survivor.assignments.update(finished_at=None)


@transaction.atomic
def unmerge_set(project: Project, absorbed: CandidateSet, user: User) -> None:
    """Each set gets back the answers that were given in it."""
    lock_set(absorbed)
    survivor = absorbed.merged_into
    if not survivor:
        return
    log_decision(absorbed, user, SeedDecision.Action.UNMERGE)
    pairs = list(absorbed.members.values_list("pk", "merged_into"))
    absorbed.members.update(merged_into=None, merged_at=None)
    absorbed.state, absorbed.merged_into = State.ACTIVE, None
    absorbed.save(update_fields=["state", "merged_into"])
    settle(project, [pk for pair in pairs for pk in pair if pk])
    absorbed.refresh_from_db(fields=["concept"])
    publish(project, absorbed)
    if survivor.origin != CandidateSet.Origin.IMPORTED:
        drop_unwalked(survivor)
