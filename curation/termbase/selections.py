"""What is done to a selection of concepts: a bulk edit, or filling them in from the corpus."""

from collections import Counter
from itertools import groupby
from urllib.parse import urlencode

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse

from curation.termbase.changes import QUICK_UP_TO, announce, concepts
from curation.termbase.listing import matching
from lexicon.models import Role
from lexicon.termbase.bulk import MOST_CONCEPTS, edit_in_bulk
from lexicon.termbase.suggestions import KINDS, REPLACING, accept, suggest
from lexicon.views.access import ProjectRequest, go_back, project_view, whole_number
from lexicon.views.slow_lane import slow_lane
from mlcore.errors import InputError


def _selected(request: ProjectRequest, given: QueryDict) -> list[int]:
    """The ticked concepts or, with `all`, all of the list's `query` but the `unticked`, if it is as it was seen."""
    if "all" not in given:
        ids = [whole_number(text) for text in given.getlist("concept")]
    else:
        found = matching(request.project, QueryDict(given.get("query", "")))
        if found.count() != whole_number(given.get("all")):
            raise InputError("The list has changed since you opened it, so nothing was done. Check it as it is now.")
        unticked = [whole_number(text) for text in given.get("unticked", "").split()]
        ids = list(found.exclude(pk__in=unticked).values_list("pk", flat=True)[: MOST_CONCEPTS + 1])
    if not ids:
        raise InputError("Tick some concepts first.")
    return list(dict.fromkeys(ids))


@project_view(Role.REVIEWER, "POST")
def edit_selection(request: ProjectRequest) -> HttpResponse:
    if "suggest" in request.POST:
        selection = {name: request.POST.getlist(name) for name in ("concept", "all", "query", "unticked", "language")}
        if not selection["concept"]:  # nothing is stored yet, so no tick can safely mean all
            selection["all"] = request.POST.getlist("listed")
        address = reverse("concept-suggestions", args=[request.project.slug])
        return redirect(f"{address}?{urlencode(selection, doseq=True)}")
    ids, action = _selected(request, request.POST), request.POST.get("change", "")
    if not action:
        raise InputError("Choose a change first.")
    with slow_lane.turn(len(ids) > QUICK_UP_TO):
        change_set = edit_in_bulk(request.project, request.user, ids, action, request.POST.get(action, ""))
    announce(request, {"delete": "Deleted", "restore": "Restored"}.get(action, "Changed"), change_set)
    return go_back(request)


@project_view(Role.REVIEWER, "GET", "POST")
def suggestions(request: ProjectRequest) -> HttpResponse:
    project, given = request.project, request.POST if request.method == "POST" else request.GET
    listing = f"{reverse('lexicon', args=[project.slug])}?{QueryDict(given.get('query', '')).urlencode()}"
    if request.method == "POST":
        # One field for all, since a form can have only so many. Each item is a concept, a kind and a key.
        shown = [item.split(":") for item in given.get("shown", "").split() if item.count(":") == 2]
        kinds, skipped = given.getlist("kind"), set(given.getlist("skip"))
        keys = {key: whole_number(concept) for concept, kind, key in shown if kind in kinds and key not in skipped}
        ids = list(dict.fromkeys(keys.values()))
        with slow_lane.turn(len(ids) > QUICK_UP_TO):
            change_set = accept(request.pair, request.user, ids, keys)
        announce(request, "Filled in", change_set)
        return redirect("concept", project.slug, ids[0]) if "here" in given and ids else redirect(listing)
    ids = _selected(request, given)
    with slow_lane.turn(len(ids) > QUICK_UP_TO):
        found = suggest(request.pair, ids)
    counts = Counter(each.kind for each in found)
    context = {
        "found": found,
        "groups": [list(group) for _, group in groupby(found, lambda each: each.concept)],
        "kinds": [(kind, label, counts[kind]) for kind, label in KINDS.items() if counts[kind]],
        "selected": concepts(len(ids)),
        "listing": listing,
        "replacing": REPLACING,
    }
    return render(request, "termbase/suggestions.html", context)
