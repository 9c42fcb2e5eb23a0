"""The Term base screen."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from curation.termbase.exporting import is_large
from lexicon.data.builds import require_build
from lexicon.data.resources import stage_resource
from lexicon.formats.records import ORIGINS, PARTS_OF_SPEECH, STATUSES
from lexicon.jobs.queue import enqueue
from lexicon.models import Concept, Origin, Project, Resource, Role
from lexicon.termbase.bulk import BULK_ACTIONS
from lexicon.termbase.editing import create_concept
from lexicon.termbase.records import records_of
from lexicon.termbase.search import VIEWS, find_concepts
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.paging import page_of
from lexicon.views.uploads import received, scratch_folder
from mlcore.errors import InputError

SUBJECTS_OFFERED = 200
ORDER_LABELS = {"frequency": "Most frequent first", "alphabetical": "Alphabetical", "changed": "Last changed first"}
FILTERS = ("status", "origin", "subject", "part_of_speech", "only")


def matching(project: Project, query: QueryDict) -> QuerySet[Concept]:
    """What the screen lists for this query."""
    chosen = {name: query.get(name, "") for name in FILTERS}
    return find_concepts(project, query.get("q", ""), order=query.get("order", ""), exact=False, **chosen)


@project_view(Role.READER)
def lexicon(request: ProjectRequest) -> HttpResponse:
    project, is_reviewer = request.project, request.role.includes(Role.REVIEWER)
    subjects = project.concepts.listed().exclude(subject="").order_by("subject").values_list("subject", flat=True)
    origins = {origin: origin.capitalize() for origin in ORIGINS if is_reviewer and origin != Origin.INFERRED}
    offers = {
        "status": ("Any status", {status: f"With {status} terms" for status in STATUSES}),
        "origin": ("Any origin", origins),
        "subject": ("Any subject", {subject: subject for subject in subjects.distinct()[:SUBJECTS_OFFERED]}),
        "part_of_speech": ("Any part of speech", {name: name.capitalize() for name in PARTS_OF_SPEECH}),
        "only": ("All concepts", VIEWS if is_reviewer else {}),
    }
    concepts, shows_deleted = matching(project, request.GET), request.GET.get("only") == "deleted"
    page = page_of(request, concepts if is_reviewer else concepts.listed())  # type: ignore[attr-defined]
    glossaries = project.resources.filter(kind=Resource.Kind.GLOSSARY)
    context = {
        "page": page,
        "rows": list(zip(page, records_of(list(page)), strict=True)),
        "filters": [(name, *offer, request.GET.get(name, "")) for name, offer in offers.items() if offer[1]],
        "orders": ORDER_LABELS,
        "is_filtered": any(request.GET.get(name, "").strip() for name in ("q", *FILTERS)),
        "is_large": is_large([project]),
        "shows_deleted": shows_deleted,
        "actions": {name: label for name, label in BULK_ACTIONS.items() if (name == "restore") == shows_deleted},
        "parts_of_speech": PARTS_OF_SPEECH,
        "has_glossary": glossaries.exclude(report={}).exists(),
        "staged": glossaries.filter(state=Resource.State.STAGED).order_by("pk"),
        "running": project.jobs.unfinished().filter(kind="propose-synonyms"),
    }
    return render(request, "termbase/lexicon.html", context)


def _onward(request: ProjectRequest, page: str, pk: int) -> HttpResponse:
    address = reverse(page, args=[request.project.slug, pk])
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)


@project_view(Role.REVIEWER, "POST")
def add_concept(request: ProjectRequest) -> HttpResponse:
    source, target, definition = (request.POST.get(name, "") for name in ("source", "target", "definition"))
    concept = create_concept(request.project, request.user, source, target, {"definition": definition})
    return _onward(request, "concept", concept.pk)


@project_view(Role.REVIEWER, "POST")
def add_glossary(request: ProjectRequest) -> HttpResponse:
    """It is previewed, and imported from there."""
    with scratch_folder() as scratch:
        if len(paths := received(request, "file", scratch)) != 1:
            raise InputError("Choose one file first.")
        staged = stage_resource(
            request.project, Resource.Kind.GLOSSARY, {"main": paths[0]}, user=request.user, move=True
        )
    return _onward(request, "resource", staged.pk)


@project_view(Role.REVIEWER, "POST")
def propose_synonyms(request: ProjectRequest) -> HttpResponse:
    require_build(request.pair)
    enqueue(request.pair, "propose-synonyms", user=request.user)
    messages.success(request, "Synonyms that imported concepts lack will appear at the head of the Seeds screen.")
    return redirect("lexicon", request.project.slug)
