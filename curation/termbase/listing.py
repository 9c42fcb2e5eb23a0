"""The Lexicon screen."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from lexicon.builds import require_build
from lexicon.exporting import records_of
from lexicon.formats.records import ORIGINS, PARTS_OF_SPEECH, STATUSES
from lexicon.jobs.queue import enqueue
from lexicon.models import Origin, Resource, Role
from lexicon.termbase.editing import create_concept
from lexicon.termbase.search import VIEWS, find_concepts
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.paging import page_of

SUBJECTS_OFFERED = 200
ORDER_LABELS = {"frequency": "Most frequent first", "alphabetical": "Alphabetical", "changed": "Last changed first"}


@project_view(Role.REVIEWER)
def lexicon(request: ProjectRequest) -> HttpResponse:
    project = request.project
    subjects = project.concepts.listed().exclude(subject="").order_by("subject").values_list("subject", flat=True)
    offers = {
        "status": ("Any status", {status: f"With {status} terms" for status in STATUSES}),
        "origin": ("Any origin", {origin: origin.capitalize() for origin in ORIGINS if origin != Origin.INFERRED}),
        "subject": ("Any subject", {subject: subject for subject in subjects.distinct()[:SUBJECTS_OFFERED]}),
        "part_of_speech": ("Any part of speech", {name: name.capitalize() for name in PARTS_OF_SPEECH}),
        "only": ("All concepts", VIEWS),
    }
    chosen = {name: request.GET.get(name, "") for name in offers}
    text, order = request.GET.get("q", ""), request.GET.get("order", "")
    concepts = find_concepts(project, text, order=order, exact=False, **chosen)
    page = page_of(request, concepts)
    context = {
        "page": page,
        "rows": list(zip(page, records_of(list(page)), strict=True)),
        "filters": [(name, label, choices, chosen[name]) for name, (label, choices) in offers.items() if choices],
        "orders": ORDER_LABELS,
        "is_filtered": bool(text.strip()) or any(chosen.values()),
        "has_glossary": project.resources.filter(kind=Resource.Kind.GLOSSARY).exclude(report={}).exists(),
        "running": project.jobs.unfinished().filter(kind="propose-synonyms"),
    }
    return render(request, "termbase/lexicon.html", context)


@project_view(Role.REVIEWER, "POST")
def add_concept(request: ProjectRequest) -> HttpResponse:
    source, target, definition = (request.POST.get(name, "") for name in ("source", "target", "definition"))
    concept = create_concept(request.project, request.user, source, target, {"definition": definition})
    onward = reverse("concept", args=[request.project.slug, concept.pk])
    return HttpResponseClientRedirect(onward) if request.htmx else redirect(onward)


@project_view(Role.REVIEWER, "POST")
def propose_synonyms(request: ProjectRequest) -> HttpResponse:
    require_build(request.project)
    enqueue(request.project, "propose-synonyms", user=request.user)
    messages.success(request, "Synonyms that imported concepts lack will appear at the head of the Seeds screen.")
    return redirect("lexicon", request.project.slug)
