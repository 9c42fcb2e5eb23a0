"""The Approval page: how far each language has come, and who approves it."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache

from curation.approvals import approvers
from curation.approvals.desks import Desk
from curation.approvals.views.desk import progress_of
from curation.approvals.views.link import receive_workbook, workbook_of
from lexicon.models import Role
from lexicon.termbase.approval import counts
from lexicon.termbase.undo import take_back
from lexicon.views.access import ProjectRequest, project_view, require, whole_number
from lexicon.views.once import link_to_send, show_once, take_secret


def _page(request: ProjectRequest, new_link: Any) -> HttpResponse:
    project, rows = request.project, []
    for approver in project.approvers.select_related("user").order_by("pk"):
        approver.project, desk = project, Desk.of_approver(approver)
        workbook = desk.acts().filter(undone_by=None).exclude(file="").order_by("pk").last()
        rows.append({"approver": approver, "workbook": workbook, **progress_of(desk)})
    context = {
        "counts": counts(project),
        "rows": rows,
        "new_link": new_link,
        "lifetimes": approvers.LIFETIMES,
        "usual_lifetime": approvers.USUAL_LIFETIME,
    }
    return render(request, "approvals/approvers.html", context)


def _with_link(request: ProjectRequest, token: str, name: str, days: int) -> HttpResponse:
    link = link_to_send(request, "approve", token, f"Send this link to {name}", f"for {days} days")
    return show_once(
        request, link, reverse("approvers", args=[request.project.slug]), lambda link: _page(request, link)
    )


@project_view(Role.REVIEWER, "GET", "POST")
@never_cache
def approvers_page(request: ProjectRequest) -> HttpResponse:
    if request.method == "GET":
        return _page(request, take_secret(request))
    require(request, Role.ADMIN)
    name, days = request.POST.get("name", ""), whole_number(request.POST.get("days"), approvers.USUAL_LIFETIME)
    token = approvers.invite_approver(request.project, request.user, name, request.POST.getlist("languages"), days)
    return _with_link(request, token, name.strip(), days)


@project_view(Role.ADMIN, "POST")
def change_link(request: ProjectRequest, approver_id: int) -> HttpResponse:
    approver = get_object_or_404(request.project.approvers, pk=approver_id)
    if request.POST.get("action") == "renew":
        token = approvers.issue_approval_link(approver, request.user, approvers.USUAL_LIFETIME)
        return _with_link(request, token, str(approver), approvers.USUAL_LIFETIME)
    approvers.revoke_link(approver)
    messages.success(request, f"The link of {approver} no longer works. What they have decided stays.")
    return redirect("approvers", request.project.slug)


@project_view(Role.ADMIN, "GET", "POST")
def workbook(request: ProjectRequest, approver_id: int) -> HttpResponseBase:
    desk = Desk.of_approver(get_object_or_404(request.project.approvers, pk=approver_id))
    if request.method == "GET":
        return workbook_of(desk)
    if "act" in request.POST:
        act = get_object_or_404(desk.acts().exclude(file=""), pk=whole_number(request.POST["act"]))
        take_back(act, request.user)
        messages.success(request, f"The decisions from {act.file} have been taken back.")
    else:
        receive_workbook(request, desk)
    return redirect("approvers", request.project.slug)


@project_view(Role.ADMIN, "POST")
def change_rule(request: ProjectRequest) -> HttpResponse:
    approvers.require_approval(request.project, is_needed := "needs_approval" in request.POST)
    rule = "wait for an approver" if is_needed else "are in use at once. Those that still wait are in the inbox"
    messages.success(request, f"From now on, new and changed terms {rule}.")
    return redirect("approvers", request.project.slug)
