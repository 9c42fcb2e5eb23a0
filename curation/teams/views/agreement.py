"""The Agreement screen."""

from django.http import HttpResponse
from django.shortcuts import redirect, render

from curation.teams.agreement import latest_agreement
from curation.teams.progress import people_of
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, project_view


@project_view(Role.REVIEWER, "GET", "POST")
def agreement(request: ProjectRequest) -> HttpResponse:
    report, job = latest_agreement(request.project, request.user, renew=request.method == "POST")
    if request.method == "POST":
        return redirect("agreement", request.project.slug)
    return render(request, "teams/agreement.html", {"report": report, "job": job, "people": people_of(request.project)})
