"""The Term base screen."""

from collections.abc import Sequence
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from curation.termbase.export.files import is_large
from curation.termbase.export.views import usual_format
from lexicon.data.builds import require_build
from lexicon.data.resources import stage_resource
from lexicon.formats.records import ORIGINS, PARTS_OF_SPEECH, STATUSES, ConceptRecord
from lexicon.jobs.queue import enqueue
from lexicon.models import Concept, Origin, Project, Resource, Role
from lexicon.termbase.approval import counts
from lexicon.termbase.bulk import BULK_ACTIONS
from lexicon.termbase.edits import create_concept
from lexicon.termbase.entries import entries_by_id
from lexicon.termbase.records import record_of
from lexicon.termbase.search import VIEWS, find_concepts, find_language
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.paging import page_of
from lexicon.views.uploads import received, scratch_folder
from mlcore.errors import InputError

SUBJECTS_OFFERED = 200
ORDER_LABELS = {"frequency": "Most frequent first", "alphabetical": "Alphabetical", "changed": "Last changed first"}
FILTERS = ("status", "origin", "subject", "part_of_speech", "only", "lacking")
TARGETS_SHOWN = 4


def matching(project: Project, query: QueryDict, *, proposed: bool = True) -> QuerySet[Concept]:
    """What the screen lists for this query."""
    chosen = {name: query.get(name, "") for name in FILTERS}
    return find_concepts(
        project, query.get("q", ""), order=query.get("order", ""), exact=False, proposed=proposed, **chosen
    )


def _row(concept: Concept, record: ConceptRecord, columns: Sequence[str]) -> dict[str, Any]:
    cells = [record.language(code) for code in columns]
    definitions = record.definition, *(language.definition for language in (*cells, *record.languages))
    return {
        "concept": concept,
        "cells": cells,
        "other": next((language for language in record.languages if language.terms), None),
        "is_untranslated": any(term.do_not_translate for term in cells[0].terms),
        "definition": next(filter(None, definitions), ""),
    }


def _columns(request: ProjectRequest) -> list[str]:
    """The source, and the languages that the person picked, or else the first that they work in."""
    project, memory = request.project, f"columns:{request.project.pk}"
    if "in" in request.GET:
        asked = [code for code in [*request.GET.getlist("in"), request.GET.get("lacking")] if code]
        request.session[memory] = [find_language(project, code) for code in asked]
    picked = request.session.get(memory) or (request.languages or project.targets)[:TARGETS_SHOWN]
    return list(dict.fromkeys([project.source, *picked]))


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
    concepts, shows_deleted = matching(project, request.GET, proposed=is_reviewer), request.GET.get("only") == "deleted"
    page = page_of(request, concepts if is_reviewer else concepts.listed())  # type: ignore[attr-defined]
    glossaries = project.resources.filter(kind=Resource.Kind.GLOSSARY)
    entries, numbers = entries_by_id(project, [concept.pk for concept in page]), counts(project)
    columns = [code for code in _columns(request) if code in numbers]
    shows_approval = project.needs_approval or any(each.waiting or each.vouched for each in numbers.values())
    records = {pk: record_of(entry, proposed=is_reviewer) for pk, entry in entries.items()}
    context = {
        "page": page,
        "columns": columns,
        "rows": [_row(concept, records[concept.pk], columns) for concept in page],
        "counts": numbers if len(numbers) > 2 or shows_approval else {},
        "shows_approval": shows_approval,
        "usual": usual_format(project),
        "filters": [(name, *offer, request.GET.get(name, "")) for name, offer in offers.items() if offer[1]],
        "orders": ORDER_LABELS,
        "is_filtered": any(request.GET.get(name, "").strip() for name in ("q", *FILTERS)),
        "is_large": is_large([project]),
        "shows_deleted": shows_deleted,
        "actions": {name: label for name, label in BULK_ACTIONS.items() if (name == "restore") == shows_deleted},
        "parts_of_speech": PARTS_OF_SPEECH,
        "may_find_synonyms": any(pair.current_build_id for pair in project.active_pairs)
        and glossaries.exclude(report={}).exists(),
        "staged": glossaries.filter(state=Resource.State.STAGED).order_by("pk"),
        "running": project.jobs.unfinished().filter(kind="propose-synonyms"),
    }
    return render(request, "termbase/lexicon.html", context)


def _onward(request: ProjectRequest, page: str, pk: int) -> HttpResponse:
    address = reverse(page, args=[request.project.slug, pk])
    return HttpResponseClientRedirect(address) if request.htmx else redirect(address)


@project_view(Role.REVIEWER, "POST")
def add_concept(request: ProjectRequest) -> HttpResponse:
    terms = {name.removeprefix("term:"): str(text) for name, text in request.POST.items() if name.startswith("term:")}
    concept = create_concept(request.project, request.user, terms, {"definition": request.POST.get("definition", "")})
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
    for pair in [pair for pair in request.project.active_pairs if pair.current_build_id] or [request.pair]:
        require_build(pair)
        enqueue(pair, "propose-synonyms", user=request.user)
    messages.success(request, "Synonyms that imported concepts lack will appear at the head of the Seeds screen.")
    return redirect("lexicon", request.project.slug)
