from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from curation.terms.stop_list import add_stop_terms, remove_stop_terms
from lexicon.formats.records import ReadOptions
from lexicon.formats.tables.stop_lists import read_stop_list
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, go_back, project_view, whole_number
from lexicon.views.paging import page_of
from lexicon.views.uploads import received, scratch_folder
from mlcore.errors import InputError

ENTRIES_A_PAGE = 200


@project_view(Role.ANNOTATOR)
def stop_list(request: ProjectRequest) -> HttpResponse:
    entries = request.project.stop_terms.filter(text__icontains=request.GET.get("q", "").strip())
    return render(
        request,
        "terms/stop_list.html",
        {"page": page_of(request, entries.order_by(Lower("text"), "pk"), ENTRIES_A_PAGE)},
    )


@project_view(Role.REVIEWER, "POST")
def add(request: ProjectRequest) -> HttpResponse:
    project, texts = request.project, request.POST.get("terms", "").splitlines()
    with scratch_folder() as scratch:
        for path in received(request, "file", scratch):
            texts += read_stop_list(path, ReadOptions(project.source, project.targets[0]))
    if not any(map(str.strip, texts)):
        raise InputError("Type a term on each line, or choose a file.")
    added = add_stop_terms(project, request.user, texts)
    news = f"Added {added:,} term{pluralize(added)} to the stop list." if added else "The stop list has those already."
    messages.success(request, news)
    return redirect("stop-list", project.slug)


@project_view(Role.REVIEWER, "POST")
def remove(request: ProjectRequest) -> HttpResponse:
    ids = [whole_number(text) for text in request.POST.getlist("entry")]
    if "all" in request.POST:
        ids = list(request.project.stop_terms.values_list("pk", flat=True))
    removed = remove_stop_terms(request.project, ids)
    messages.success(request, f"Took {removed:,} term{pluralize(removed)} off the stop list.")
    return go_back(request)
