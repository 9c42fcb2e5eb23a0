"""One resource: before its import, a preview that can be corrected; afterwards, what was read."""

from dataclasses import asdict
from typing import Any

from django.contrib import messages
from django.forms import Select
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django_htmx.http import HttpResponseClientRefresh

from lexicon.data.resources import corpus_files, correct_resource, create_import, read_options, role_to_import
from lexicon.formats.preview import preview
from lexicon.formats.records import Report
from lexicon.jobs.queue import dispatch
from lexicon.models import Resource, Role
from lexicon.views.access import ProjectRequest, project_view, require
from lexicon.views.documents import maps_context, pairing_context
from lexicon.views.reading_form import ReadingForm, naming_fields
from mlcore.errors import InputError

PREVIEW_ROWS = 2000
PREVIEW_DOCUMENTS = 10


def _look(resource: Resource) -> tuple[Report, str]:
    report, limit = Report(), PREVIEW_DOCUMENTS if resource.kind == Resource.Kind.DOCUMENTS else PREVIEW_ROWS
    try:
        preview(resource.kind, corpus_files(resource), read_options(resource), limit=limit, report=report)
    except InputError as error:
        return report, str(error)
    return report, ""


def _submit(request: ProjectRequest, resource: Resource) -> HttpResponse:
    form, project = ReadingForm(request.POST), request.project
    is_admin = request.role.includes(Role.ADMIN)
    onward = redirect("data", project.slug) if is_admin else redirect("resource", project.slug, resource.pk)
    if resource.job and not resource.job.finished and "import" in request.POST:
        return onward  # the form was sent twice
    options = form.options()
    require(request, role_to_import(form.cleaned_data["kind"]))
    correct_resource(resource, form.cleaned_data["kind"], options, swap="swap" in request.POST)
    if "import" not in request.POST:
        return redirect("resource", project.slug, resource.pk)
    waiting = project.resources.filter(state=Resource.State.STAGED, job=None).exclude(pk=resource.pk).order_by("pk")
    following = waiting.first()
    dispatch(create_import(resource, user=request.user, then_build=True))
    if not (following and is_admin):
        return onward
    messages.success(request, f"Importing {resource}. Import or discard this file too, and the build follows.")
    return redirect("resource", project.slug, following.pk)


@project_view(Role.REVIEWER, "GET", "POST")
def resource_page(request: ProjectRequest, resource_id: int) -> HttpResponse:
    resource = get_object_or_404(request.project.resources.exclude(state=Resource.State.REMOVED), pk=resource_id)
    require(request, role_to_import(resource.kind))
    if request.method == "POST":
        return _submit(request, resource)
    is_importing = resource.job and not resource.job.finished
    if request.htmx and not is_importing:
        return HttpResponseClientRefresh()  # the whole page changes, not only the part that followed the job
    context: dict[str, Any] = {"resource": resource, "report": resource.report}
    if resource.state == Resource.State.STAGED and not is_importing:
        report, problem = _look(resource)
        form = ReadingForm(initial={"kind": resource.kind, "check_languages": True, **resource.options})
        form.suit(report)
        if not request.role.includes(Role.ADMIN):
            form.fields["kind"].widget = Select(choices=[(resource.kind, resource.get_kind_display())])
        failure = (resource.job.error or "The import was cancelled.") if resource.job else ""
        context |= {"problem": naming_fields(problem), "failure": naming_fields(failure)}
        context |= {"report": asdict(report), "form": form}
    if resource.kind == Resource.Kind.DOCUMENTS:
        is_ready = resource.state == Resource.State.READY
        context |= maps_context(request, resource) if is_ready else pairing_context(request, resource)
    return render(request, "data/resource.html", context)
