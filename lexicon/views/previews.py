"""One resource: before its import, a preview that can be corrected; afterwards, what was read."""

from collections.abc import Collection
from typing import Any

from django.contrib import messages
from django.forms import Select
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh

from lexicon.data.resources import (
    attach,
    chosen_targets,
    corpus_files,
    correct_resource,
    read_options,
    report_on,
    role_to_import,
)
from lexicon.formats.preview import preview_by_language
from lexicon.formats.records import Report
from lexicon.formats.targets import UnnamedLanguageError, combined
from lexicon.jobs.queue import dispatch
from lexicon.models import Resource, Role
from lexicon.projects.languages import import_with_languages, other_languages, package_warnings
from lexicon.views.access import ProjectRequest, project_view, require
from lexicon.views.documents import maps_context, pairing_context
from lexicon.views.reading_form import ReadingForm, column_questions, naming_fields
from lexicon.views.uploads import received, scratch_folder
from mlcore.errors import InputError

PREVIEW_ROWS = 2000
PREVIEW_DOCUMENTS = 10


def _look(resource: Resource) -> tuple[dict[str, Report], InputError | None]:
    reports = {target: Report() for target in chosen_targets(resource)}
    limit = PREVIEW_DOCUMENTS if resource.kind == Resource.Kind.DOCUMENTS else PREVIEW_ROWS
    try:
        preview_by_language(resource.kind, corpus_files(resource), read_options(resource), reports, limit)
    except InputError as error:
        return reports, error
    return reports, None


def _onward(request: ProjectRequest, resource: Resource) -> HttpResponse:
    if request.role.includes(Role.ADMIN):
        return redirect("data", request.project.slug)
    return redirect("resource", request.project.slug, resource.pk)


def start_import(request: ProjectRequest, resource: Resource, declined: Collection[str]) -> HttpResponse:
    project = request.project
    waiting = project.resources.filter(state=Resource.State.STAGED, job=None).exclude(pk=resource.pk).order_by("pk")
    following = waiting.first()
    for job in import_with_languages(resource, request.user, declined=declined):
        dispatch(job)
    if not (following and request.role.includes(Role.ADMIN)):
        return _onward(request, resource)
    messages.success(request, f"Importing {resource}. Import or discard this file too, and the build follows.")
    return redirect("resource", project.slug, following.pk)


def _submit(request: ProjectRequest, resource: Resource) -> HttpResponse:
    form, project = ReadingForm(request.POST), request.project
    if resource.job and not resource.job.finished and "import" in request.POST:
        return _onward(request, resource)  # the form was sent twice
    options, kind = form.options(), form.cleaned_data["kind"]
    require(request, role_to_import(kind))
    if targets := form.chosen(project):
        require(request, Role.REVIEWER if set(targets) <= set(project.targets) else Role.ADMIN)
        options["targets"] = targets
    correct_resource(resource, kind, options, swap="swap" in request.POST)
    with scratch_folder() as scratch:
        for part in ("alignments", "original"):
            for path in received(request, part, scratch)[:1]:
                attach(resource, part, path)
    if "import" not in request.POST:
        return redirect("resource", project.slug, resource.pk)
    if kind == Resource.Kind.GLOSSARY:
        query = {"declined": list(form.declined())}
        return redirect(reverse("glossary-changes", args=[project.slug, resource.pk], query=query))
    return start_import(request, resource, form.declined())


def _preview_context(request: ProjectRequest, resource: Resource) -> dict[str, Any]:
    reports, error = _look(resource)
    whole, is_admin = combined(reports), request.role.includes(Role.ADMIN)
    form = ReadingForm(initial={"kind": resource.kind, "check_languages": True, **resource.options})
    form.suit(resource, whole)
    form.offer_languages(resource, reports, may_add=is_admin)
    if not is_admin:
        form.fields["kind"].widget = Select(choices=[(resource.kind, resource.get_kind_display())])
    failure = (resource.job.error or "The import was cancelled.") if resource.job else ""
    found = [target for target, report in reports.items() if report.rows or len(reports) == 1]
    question = ""
    if whole.doubts:
        question = "Some columns of this table are not clear. Say below what each of them holds."
    elif isinstance(error, UnnamedLanguageError) and "targets" in form.fields:
        question = f"The file does not name its language. Choose it under “{form['targets'].label}”."
    return {
        "question": question,
        "problem": question or naming_fields(str(error or "")),
        "columns": column_questions(resource, whole),
        "failure": naming_fields(failure),
        "report": report_on(reports),
        "form": form,
        "warnings": package_warnings(found),
        "target": next(iter(found), ""),
    }


@project_view(Role.REVIEWER, "GET", "POST")
def resource_page(request: ProjectRequest, resource_id: int) -> HttpResponse:
    resource = get_object_or_404(request.project.resources.exclude(state=Resource.State.REMOVED), pk=resource_id)
    require(request, role_to_import(resource.kind))
    if request.method == "POST":
        return _submit(request, resource)
    is_importing = resource.job and not resource.job.finished
    if request.htmx and not is_importing:
        return HttpResponseClientRefresh()  # the whole page changes, not only the part that followed the job
    target = next(iter(resource.rows_by_language or chosen_targets(resource)))
    context: dict[str, Any] = {"resource": resource, "report": resource.report, "target": target}
    if resource.state == Resource.State.STAGED and not is_importing:
        context |= _preview_context(request, resource)
    elif resource.kind != Resource.Kind.GLOSSARY:
        context["others"] = other_languages(request.project, resource.report.get("languages", []))
    if resource.kind == Resource.Kind.DOCUMENTS and context["target"]:
        is_ready = resource.state == Resource.State.READY
        context |= (
            maps_context(request, resource) if is_ready else pairing_context(request, resource, context["target"])
        )
    return render(request, "data/resource.html", context)
