"""The term base's change log, and taking a change back."""

from django.contrib import messages
from django.db.models import Count, Exists, Min, OuterRef
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.html import format_html

from curation.termbase.provenance import leading_terms
from lexicon.models import ChangeSet, ConceptChange, Job, Role
from lexicon.termbase.entries import entries_by_id
from lexicon.termbase.records import record_of
from lexicon.termbase.spellings import Spelling
from lexicon.termbase.undo import take_back
from lexicon.views.access import ProjectRequest, project_view, whole_number
from lexicon.views.paging import page_of
from lexicon.views.slow_lane import slow_lane
from mlcore.errors import InputError

QUICK_UP_TO = 100


def concepts(count: int) -> str:
    return f"{count:,} concept{'s' * (count != 1)}"


def announce(request: ProjectRequest, verb: str, change_set: ChangeSet | None) -> None:
    """Say how many concepts changed, with the way to undo it."""
    if not change_set:
        messages.info(request, "Nothing changed.")
        return
    address, count = reverse("change", args=[request.project.slug, change_set.pk]), change_set.changes.count()
    messages.success(
        request, format_html('{} {}. <a href="{}">See it or take it back</a>', verb, concepts(count), address)
    )


@project_view(Role.REVIEWER)
def change_log(request: ProjectRequest) -> HttpResponse:
    own = request.project.change_sets.filter(Exists(ConceptChange.objects.filter(change_set=OuterRef("pk"))))
    page = page_of(request, own.select_related("user").order_by("-pk"))
    changes = ConceptChange.objects.filter(change_set__in=list(page)).values_list("change_set")
    found = {pk: rest for pk, *rest in changes.annotate(Count("concept", distinct=True), Min("concept"))}
    names = _names(request, [first for _, first in found.values()])
    rows = [(each, found[each.pk][0] - 1, names[found[each.pk][1]]) for each in page]
    return render(request, "termbase/changes.html", {"page": page, "rows": rows})


def _names(request: ProjectRequest, concept_ids: list[int]) -> dict[int, list[Spelling]]:
    entries = entries_by_id(request.project, concept_ids)
    return {pk: leading_terms(record_of(entry, proposed=True), request.project) for pk, entry in entries.items()}


def _take_back(request: ProjectRequest, change_set: ChangeSet) -> HttpResponse:
    if (
        change_set.action == ChangeSet.Action.MERGE_SETS
        and change_set.changes.filter(concept__sets__state="merged").exists()
    ):
        raise InputError("These concepts were merged with their sets. Undo the merge on the set's page.")
    if not change_set.finished and Job.objects.unfinished().filter(project=request.project, kind="import").exists():
        raise InputError("That import is still running. Cancel it instead.")
    with slow_lane.turn(change_set.changes.count() > QUICK_UP_TO):
        undo = take_back(change_set, request.user)
    messages.success(request, "Taken back. Whatever somebody has changed since stays as they left it.")
    if concept_id := whole_number(request.POST.get("concept")):
        return redirect("concept", request.project.slug, concept_id)
    return redirect("change", request.project.slug, undo.pk)


@project_view(Role.REVIEWER, "GET", "POST")
def change_page(request: ProjectRequest, change_id: int) -> HttpResponse:
    change_set = get_object_or_404(request.project.change_sets, pk=change_id)
    if request.method == "POST":
        return _take_back(request, change_set)
    page = page_of(request, change_set.changes.defer("patch").order_by("pk"))
    names = _names(request, [change.concept_id for change in page])
    context = {"change_set": change_set, "page": page, "rows": [(change, names[change.concept_id]) for change in page]}
    return render(request, "termbase/change_set.html", context)
