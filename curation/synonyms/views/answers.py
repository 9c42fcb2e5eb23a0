"""A person's own standing answers, the unsure ones among them."""

from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render

from curation.models import Answer
from curation.synonyms.handing_out import next_unsure
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.paging import page_of

FILTERS = {"": "All", Answer.YES: "Yes", Answer.NO: "No", Answer.UNSURE: "Unsure"}


@project_view(Role.ANNOTATOR)
def answers(request: ProjectRequest) -> HttpResponse:
    wanted, text = request.GET.get("answer", ""), request.GET.get("q", "").strip()
    rows = request.user.answers.filter(item__candidate_set__in=request.pair.sets.active())
    if wanted:
        rows = rows.filter(answer=wanted)
    if text:
        source, target = request.pair.pair_key(text, text)
        rows = rows.filter(Q(item__source__key__contains=source) | Q(item__target__key__contains=target))
    related = ["judgment", "item__source", "item__target"]
    rows = rows.select_related(*related, "item__candidate_set__seed__source", "item__candidate_set__seed__target")
    context = {
        "page": page_of(request, rows.order_by("-judgment", "item")),
        "filters": FILTERS,
        "wanted": wanted,
        "first_unsure": next_unsure(request.pair, request.user),
    }
    return render(request, "review/answers.html", context)
