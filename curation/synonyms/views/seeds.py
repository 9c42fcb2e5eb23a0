"""The Seeds screen: deciding on proposed sets, and starting one from a term."""

from typing import Any

from django.db.models import F, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from curation.judgments.screens import Screen
from curation.models import CandidateSet, SeedDecision
from curation.synonyms.seeds import (
    decide_proposal,
    last_decision,
    proposals,
    start_set,
    undo_decision,
)
from curation.synonyms.views.lookups import set_of
from lexicon.data.builds import open_build
from lexicon.data.concordances import lines_for
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, project_view, whole_number
from mlcore.errors import InputError

SCREEN = Screen("seeds/seeds.html", "seeds/screen.html")
UPCOMING = 20
CHOICES = 9
SUGGESTIONS = 6


def _proposal_context(request: ProjectRequest, proposal: CandidateSet) -> dict[str, Any]:
    members = proposal.members.with_terms()
    others = members.exclude(pk=proposal.seed_item.pk).order_by("step", F("frequency").desc(nulls_last=True), "pk")
    shown = members.filter(pk=whole_number(request.GET.get("member"))).first() or proposal.seed_item
    return {
        "proposal": proposal,
        "shown": shown,
        "choices": [proposal.seed_item, *others[: CHOICES - 1]],
        "size": members.count(),
        "lines": lines_for(request.pair, shown.source.text, shown.target.text),
    }


def _screen(request: ProjectRequest, start: CandidateSet | None = None, notice: str = "") -> HttpResponse:
    """The proposals from `start` on, or from the top when none is left after it."""
    project = request.project
    waiting, upcoming = proposals(request.pair), []
    if start:
        onward = Q(usefulness__lt=start.usefulness) | Q(usefulness=start.usefulness, pk__gte=start.pk)
        upcoming = list(waiting.filter(onward)[:UPCOMING])
    upcoming = upcoming or list(waiting[:UPCOMING])
    context = {
        "notice": notice,
        "upcoming": upcoming,
        "waiting": waiting.count(),
        "kept": request.pair.sets.active().count(),
        "last": last_decision(request.pair, request.user),
        **(_proposal_context(request, upcoming[0]) if upcoming else {}),
    }
    address = reverse("seeds", args=[project.slug]) + (f"?set={upcoming[0].pk}" if upcoming and request.htmx else "")
    return SCREEN.show(request, address, context)


@project_view(Role.ANNOTATOR)
def seeds(request: ProjectRequest) -> HttpResponse:
    start = request.project.sets.filter(pk=whole_number(request.GET.get("set"))).first()
    return _screen(request, start and set_of(request, start.pk))


@project_view(Role.ANNOTATOR, "POST")
def decide(request: ProjectRequest, set_id: int) -> HttpResponse:
    proposal, decision = set_of(request, set_id), request.POST.get("decision")
    if decision not in (SeedDecision.Action.KEEP, SeedDecision.Action.DISCARD):
        raise InputError("The decision must be keep or discard.")
    member = whole_number(request.POST.get("member"), proposal.seed_item.pk)
    seed = get_object_or_404(proposal.members, pk=member) if decision == SeedDecision.Action.KEEP else None
    if decide_proposal(request.project, proposal, request.user, seed):
        return _screen(request, proposal)
    outcome = "discarded" if proposal.state == CandidateSet.State.DISCARDED else "kept"
    return _screen(request, proposal, f"“{proposal}” was {outcome} before your decision came, and that stands.")


@project_view(Role.ANNOTATOR, "POST")
def undo(request: ProjectRequest, decision_id: int) -> HttpResponse:
    own = SeedDecision.objects.filter(candidate_set__project=request.project, user=request.user)
    decision = get_object_or_404(own.filter(previous_state=CandidateSet.State.PROPOSED), pk=decision_id)
    undo_decision(request.project, decision)
    return _screen(request, set_of(request, decision.candidate_set_id))


@project_view(Role.ANNOTATOR, "POST")
def start(request: ProjectRequest) -> HttpResponse:
    candidate_set = start_set(request.pair, request.user, request.POST.get("term", ""))
    onward = reverse("review-set", args=[request.project.slug, candidate_set.pk])
    return HttpResponseClientRedirect(onward) if request.htmx else redirect(onward)


@project_view(Role.ANNOTATOR)
def suggestions(request: ProjectRequest) -> HttpResponse:
    build, prefix = open_build(request.pair), request.GET.get("term", "").strip()
    terms = []
    if build and prefix:
        terms = [
            *build.graph.suggest(prefix, "source", SUGGESTIONS),
            *build.graph.suggest(prefix, "target", SUGGESTIONS),
        ]
    return render(request, "seeds/suggestions.html", {"terms": dict.fromkeys(terms)})
