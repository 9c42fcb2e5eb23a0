"""The list of what a glossary would change, from which it is imported."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple
from uuid import uuid4

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from lexicon.jobs.queue import enqueue
from lexicon.models import Job, Resource, Role
from lexicon.termbase.differences import Difference
from lexicon.termbase.glossary_intake import APPROVAL, change_key
from lexicon.termbase.imports import ConceptPreview, Preview, preview_glossary
from lexicon.views.access import ProjectRequest, project_view, require, whole_number
from lexicon.views.paging import page_of
from lexicon.views.previews import start_import
from mlcore.progress import Progress

KIND = "preview-glossary"
QUICK_UP_TO_BYTES = 100_000
CHANGES_A_PAGE = 200


class Line(NamedTuple):
    """A change with its tick. A new concept is one change."""

    key: str
    concept: ConceptPreview
    difference: Difference | None
    objection: str = ""

    @property
    def is_locked(self) -> bool:
        return self.objection == APPROVAL


def _lines(preview: Preview) -> Iterator[Line]:
    for concept in preview.concepts:
        if not concept.concept_id:
            yield Line(change_key(concept.identifier), concept, None)
            continue
        for each, objection in [*((each, "") for each in concept.differences), *concept.held]:
            key = change_key(concept.identifier, each.what, each.language, each.source or each.target)
            yield Line(key, concept, each, objection)


def run_preview(job: Job, progress: Progress) -> dict[str, int]:
    resource = job.project.resources.get(pk=job.arguments["resource"])
    preview = preview_glossary(resource, progress)
    (draft := resource.folder / f"{uuid4().hex}.part").write_text(json.dumps(preview), "utf-8")
    draft.replace(resource.folder / f"changes-{job.pk}.json")
    return {"concepts": len(preview.concepts)}


def _job_for(request: ProjectRequest, resource: Resource) -> Job:
    arguments = {"resource": resource.pk, "options": resource.options}
    latest = request.project.jobs.filter(kind=KIND, arguments__resource=resource.pk).order_by("pk").last()
    if latest and latest.arguments == arguments:
        return latest
    return enqueue(request.project, KIND, arguments, subject=str(resource), user=request.user)


def _written(resource: Resource, job: Job) -> Preview:
    concepts, *rest = json.loads((resource.folder / f"changes-{job.pk}.json").read_text("utf-8"))
    read = [
        ConceptPreview(name, pk, terms, [Difference(*d) for d in found], [(Difference(*d), why) for d, why in held])
        for name, pk, terms, found, held in concepts
    ]
    return Preview(read, *rest)


def _submit(request: ProjectRequest, resource: Resource) -> HttpResponse:
    """The form names the changes that came `ticked` and `unticked`, since a box without a tick is not sent."""
    ticked, unticked = (set(request.POST.get(name, "").split()) for name in ("ticked", "unticked"))
    taken = set(request.POST.getlist("take"))
    resource.toggled = sorted(set(resource.toggled) - ticked - unticked | (ticked - taken) | (unticked & taken))
    resource.save(update_fields=["toggled"])
    if "import" in request.POST:
        if not set(resource.options.get("targets", ())) <= set(request.project.targets):
            require(request, Role.ADMIN)
        return start_import(request, resource, request.GET.getlist("declined"))
    query = request.GET.copy()
    query["page"] = str(whole_number(request.POST.get("page"), 1))
    return redirect(f"{request.path}?{query.urlencode()}")


@project_view(Role.REVIEWER, "GET", "POST")
def glossary_changes(request: ProjectRequest, resource_id: int) -> HttpResponse:
    """A large file is compared once, in the background."""
    glossaries = request.project.resources.filter(kind=Resource.Kind.GLOSSARY).exclude(state=Resource.State.REMOVED)
    resource = get_object_or_404(glossaries, pk=resource_id)
    if resource.state != Resource.State.STAGED or (resource.job and not resource.job.finished):
        return redirect("resource", request.project.slug, resource.pk)
    if request.method == "POST":
        return _submit(request, resource)
    job = _job_for(request, resource) if resource.path("main").stat().st_size > QUICK_UP_TO_BYTES else None
    context: dict[str, Any] = {"resource": resource, "job": job}
    if request.htmx and job and job.finished:
        return HttpResponseClientRefresh()
    if not job or job.state == Job.State.DONE:
        preview, toggled = _written(resource, job) if job else preview_glossary(resource), set(resource.toggled)
        lines = list(_lines(preview))
        page = page_of(request, lines, CHANGES_A_PAGE)
        context |= {
            "preview": preview,
            "new": sum(not each.concept_id for each in preview.concepts),
            "changed": sum(bool(each.concept_id and each.differences) for each in preview.concepts),
            "held": sum(bool(line.objection) for line in lines),
            "page": page,
            "rows": [(line, bool(line.objection) == (line.key in toggled)) for line in page],
        }
    return render(request, "termbase/import.html", context)
