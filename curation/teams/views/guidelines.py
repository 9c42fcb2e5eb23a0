from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.teams.guidelines import change_guidelines, guidelines_of
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, project_view
from mlcore.errors import InputError


@project_view(Role.ANNOTATOR)
def guidelines(request: ProjectRequest) -> HttpResponse:
    return render(request, "teams/guidelines.html")


@project_view(Role.ADMIN, "GET", "POST")
def edit(request: ProjectRequest) -> HttpResponse:
    context = {"text": request.POST.get("text", guidelines_of(request.project))}
    if request.method == "POST":
        try:
            change_guidelines(request.project, context["text"])
        except InputError as error:
            context["problem"] = str(error)
        else:
            messages.success(request, "Saved. Pressing G shows this while judging.")
            return redirect("guidelines", request.project.slug)
    return render(request, "teams/edit_guidelines.html", context)
