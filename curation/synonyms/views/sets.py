"""The list of sets, and one set's overview."""

from collections import Counter
from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import Count, Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.judgments import screens
from curation.judgments.losses import check_losses
from curation.judgments.screens import judging_action, posted_items
from curation.models import Answer, Assignment, CandidateSet, CurrentAnswer, Item, Verdict
from curation.synonyms.answers import answer_in_bulk
from curation.synonyms.merging import merge_sets, tied_sets, unmerge_set
from curation.synonyms.overview import member_rows
from curation.synonyms.seeds import discard_set, find_sets, keep_set
from curation.synonyms.views.lookups import assignment_of, set_of
from curation.synonyms.views.set_picture import two_sided_graph
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, project_view, whole_number
from lexicon.views.paging import page_of
from mlcore.errors import InputError

State = CandidateSet.State
LISTS = {State.ACTIVE: "Kept", State.PROPOSED: "Proposed", State.DISCARDED: "Discarded"}


@project_view(Role.ANNOTATOR)
def set_list(request: ProjectRequest) -> HttpResponse:
    state, sees_verdicts = request.GET.get("state") or State.ACTIVE, request.role.includes(Role.REVIEWER)
    sets = find_sets(request.pair, state, request.GET.get("q", "").strip())
    finished = Assignment.objects.filter(candidate_set=OuterRef("pk"), finished_at__isnull=False)
    page = page_of(
        request, sets.annotate(done=Exists(finished if sees_verdicts else finished.filter(user=request.user)))
    )
    members = Item.objects.filter(candidate_set__in=[each.pk for each in page])
    sizes = dict(members.values_list("candidate_set").annotate(Count("pk")))
    own_yeses = CurrentAnswer.objects.filter(item__in=members, user=request.user, answer=Answer.YES).values("item")
    confirmed = members.filter(Q(verdict=Verdict.YES) if sees_verdicts else Q(pk__in=own_yeses), seeded=None)
    synonyms = dict(confirmed.values_list("candidate_set").annotate(Count("pk")))
    rows = [(each, sizes[each.pk], synonyms.get(each.pk, 0)) for each in page]
    return render(request, "sets/list.html", {"page": page, "rows": rows, "lists": LISTS, "state": state})


@project_view(Role.ANNOTATOR)
def overview(request: ProjectRequest, set_id: int) -> HttpResponse:
    project, candidate_set = request.project, set_of(request, set_id)
    if candidate_set.merged_into_id:
        return redirect("set", project.slug, candidate_set.merged_into_id)
    rows, wanted = member_rows(project, candidate_set, request.user, request.role), request.GET.get("state")
    context = {
        "set": candidate_set,
        "rows": rows,
        "listed": [row for row in rows if row.state == wanted] or rows,
        "wanted": wanted,
        "counts": dict(Counter(row.state for row in rows)),
        "graph": two_sided_graph(rows),
        "is_active": candidate_set.state == State.ACTIVE,
        "merged": candidate_set.merged.select_related("seed__source", "seed__target"),
        "ties": tied_sets(project, candidate_set) if request.role.includes(Role.REVIEWER) else [],
        **screens.form_stamp(),
    }
    return render(request, "sets/overview.html", context)


@judging_action(Role.ANNOTATOR)
def bulk(request: ProjectRequest, set_id: int) -> HttpResponse:
    reply = screens.posted_reply(request)
    # Review offers its inferred members without showing the verdicts.
    options: dict[str, Any] = {
        "may_rule": "inferred" not in request.POST,
        "most_leaving": screens.accepted_losses(request),
    }
    judgment = screens.submit(
        reply, partial(answer_in_bulk, request.project, assignment_of(request, set_id), **options)
    )
    if request.htmx:
        return redirect("review-set", request.project.slug, set_id)
    count = judgment.rows.count()
    messages.success(request, f"Recorded “{reply.answer}” for {count:,} member{'' if count == 1 else 's'}.")
    return redirect("set", request.project.slug, set_id)


@judging_action(Role.REVIEWER)
def change_state(request: ProjectRequest, set_id: int) -> HttpResponse:
    """Discard a set, bring it back, or give it another seed."""
    candidate_set, action, chosen = set_of(request, set_id), request.POST.get("action"), posted_items(request)
    if action == "discard":
        synonyms = candidate_set.members.filter(verdict=Verdict.YES, seeded=None).count()
        if synonyms and candidate_set.state == State.ACTIVE:
            check_losses(1 + synonyms, screens.accepted_losses(request))
        discard_set(request.project, candidate_set, request.user)
    elif action == "keep":
        keep_set(request.project, candidate_set, request.user)
    elif action == "seed" and len(chosen) == 1:
        seed = get_object_or_404(candidate_set.members, pk=chosen[0])
        keep_set(request.project, candidate_set, request.user, seed, most_leaving=screens.accepted_losses(request))
    else:
        raise InputError("Tick exactly one member to make it the seed.")
    return redirect("set", request.project.slug, set_id)


@judging_action(Role.REVIEWER)
def merge(request: ProjectRequest, set_id: int) -> HttpResponse:
    absorbed, survivor = set_of(request, set_id), set_of(request, whole_number(request.POST.get("into")))
    merge_sets(request.project, absorbed, survivor, request.user, most_leaving=screens.accepted_losses(request))
    if request.htmx:
        return redirect("review-set", request.project.slug, survivor.pk)
    messages.success(request, f"Merged “{absorbed}” into this set.")
    return redirect("set", request.project.slug, survivor.pk)


@judging_action(Role.REVIEWER)
def unmerge(request: ProjectRequest, set_id: int) -> HttpResponse:
    unmerge_set(request.project, set_of(request, set_id), request.user, most_leaving=screens.accepted_losses(request))
    return redirect("set", request.project.slug, set_id)
