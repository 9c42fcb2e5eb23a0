"""The Data screen: adding and removing resources, building, and following jobs."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from lexicon.data.builds import can_build
from lexicon.data.dropped_files import Dropped, by_kind, gather, sort_dropped
from lexicon.data.imports import follow_imports
from lexicon.data.resources import remove_resource, role_to_import, stage_resource
from lexicon.data.status import build_states, data_status, listed_jobs, pairs_to_build
from lexicon.jobs.queue import cancel_job, enqueue, retry_job
from lexicon.models import Job, Resource, Role
from lexicon.views.access import ProjectRequest, go_back, project_view, require
from lexicon.views.uploads import received, scratch_folder
from mlcore.errors import InputError

RECENT_JOBS = 8


@project_view(Role.ADMIN)
def data(request: ProjectRequest) -> HttpResponse:
    project = request.project
    jobs = project.jobs.filter(parent=None).order_by("-pk")
    running, states = list(jobs.unfinished().order_by("pk")), build_states(project)
    resources = project.resources.exclude(state=Resource.State.REMOVED).order_by("pk")
    context = {
        "resources": resources.select_related("job").prefetch_related("readings"),
        "running": running,
        "shown_jobs": listed_jobs(running, states),
        "finished": jobs.exclude(pk__in=[job.pk for job in running])[:RECENT_JOBS],
        "states": states,
        "waiting": sum(state.needs_building and not state.building for state in states),
        "has_terms": any(
            build.summary.get("term_pairs") for pair in project.active_pairs if (build := pair.current_build)
        ),
        "status": data_status(project, states),
        # A phrase table is always known by its content.
        "kinds": [choice for choice in Resource.Kind.choices if choice[0] != Resource.Kind.PHRASE_TABLE],
    }
    return render(request, "data/data.html", context)


@project_view(Role.ADMIN, "POST")
def upload(request: ProjectRequest) -> HttpResponse:
    project, kind = request.project, request.POST.get("kind", "")
    with scratch_folder() as scratch:
        parts = {part: paths for part in ("main", "target") if (paths := received(request, part, scratch))}
        if kind in Resource.Kind.values and "main" in parts:
            wanted = [Dropped(kind, gather(parts, scratch))]
        else:
            wanted = sort_dropped(project, by_kind(received(request, "files", scratch), scratch), scratch)
        if not wanted:
            raise InputError("Choose a file first.")
        staged = [
            stage_resource(project, each.kind, each.files, each.options, user=request.user, move=True)
            for each in wanted
        ]
    onward = reverse("resource", args=[project.slug, staged[0].pk])
    return HttpResponseClientRedirect(onward) if request.htmx else redirect(onward)


@project_view(Role.REVIEWER, "POST")
def remove(request: ProjectRequest, resource_id: int) -> HttpResponse:
    resource = get_object_or_404(request.project.resources, pk=resource_id)
    was_waiting = resource.state == Resource.State.STAGED
    require(request, role_to_import(resource.kind) if was_waiting else Role.ADMIN)
    remove_resource(resource)
    if was_waiting:
        follow_imports(request.project, request.user)
    messages.success(request, f"Removed {resource}.")
    return redirect("data" if request.role.includes(Role.ADMIN) else "lexicon", request.project.slug)


@project_view(Role.ADMIN, "POST")
def build(request: ProjectRequest) -> HttpResponse:
    pairs = pairs_to_build(request.project, request.POST.getlist("target"))
    if not all(map(can_build, pairs)):
        raise InputError("There is nothing to build from yet. Add parallel text, documents or a phrase table.")
    for pair in pairs:
        enqueue(pair, "build", user=request.user)
    return go_back(request)


def _own_job(request: ProjectRequest, job_id: int) -> Job:
    jobs = request.project.jobs.filter(parent=None)
    return get_object_or_404(jobs if request.role == Role.ADMIN else jobs.filter(created_by=request.user), pk=job_id)


@project_view(Role.REVIEWER, "POST")
def cancel(request: ProjectRequest, job_id: int) -> HttpResponse:
    cancel_job(_own_job(request, job_id))
    return go_back(request)


@project_view(Role.REVIEWER, "POST")
def retry(request: ProjectRequest, job_id: int) -> HttpResponse:
    retry_job(_own_job(request, job_id))
    return go_back(request)
