"""The pages behind an approver's link. The token in the address is all that lets them in."""

import io
from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from curation.approvals.approvers import find_approver
from curation.approvals.desks import Desk
from curation.approvals.views.desk import answered, listed
from curation.approvals.workbooks import take_workbook, write_workbook
from lexicon.formats.language_codes import language_names
from lexicon.projects.guard import guarding
from lexicon.views.access import View, refuse_null_characters
from lexicon.views.slow_lane import slow_lane
from lexicon.views.uploads import received, scratch_folder
from mlcore.errors import InputError

SPENT = "This link has expired or has been withdrawn. Ask the person who sent it for a new one. Your answers are kept."
PROBLEMS_SHOWN = 10


def _refusal(request: HttpRequest, reason: str, status: int) -> HttpResponse:
    if "X-Part" in request.headers:
        return HttpResponse(reason, content_type="text/plain; charset=utf-8", status=status)
    return render(request, "approvals/closed.html", {"reason": reason}, status=status)


def approver_view(*methods: str) -> Callable[[View], View]:
    """No cookie gives any right here, so there is nothing that another site could forge."""

    def decorate(view: View) -> View:
        @csrf_exempt
        @never_cache
        @require_http_methods(methods)
        @wraps(view)
        def opened(request: HttpRequest, token: str) -> HttpResponseBase:
            if not (approver := find_approver(token)):
                return _refusal(request, SPENT, 410)
            try:
                refuse_null_characters(request)
                with guarding(approver.project):
                    return view(request, Desk.of_approver(approver), reverse("approve", args=[token]))
            except InputError as error:
                return _refusal(request, str(error), 422)

        return opened

    return decorate


@approver_view("GET", "POST")
def approve(request: HttpRequest, desk: Desk, address: str) -> HttpResponse:
    if request.method == "POST":
        return answered(request, desk, address)
    context = {
        "address": address,
        "language_names": language_names(list(desk.languages or ())),
        "workbooks": desk.acts().filter(undone_by=None).exclude(file="").order_by("-pk"),
    }
    return render(request, "approvals/approve.html", listed(request, desk) | context)


def workbook_of(desk: Desk) -> FileResponse:
    stream = io.BytesIO()
    with slow_lane.turn():
        write_workbook(desk, stream)
    stream.seek(0)
    name = f"{desk.project.slug}-approval-{slugify(desk.author.name, allow_unicode=True)}.xlsx"
    return FileResponse(stream, as_attachment=True, filename=name)


def receive_workbook(request: HttpRequest, desk: Desk) -> None:
    """Says in messages what came of it."""
    try:
        with scratch_folder() as scratch:
            if len(paths := received(request, "file", scratch)) != 1:
                raise InputError("Choose the workbook first.")
            with slow_lane.turn():
                receipt = take_workbook(desk, paths[0])
    except InputError as error:
        messages.error(request, str(error))
        return
    decisions = f"{receipt.taken:,} decision{pluralize(receipt.taken)}"
    comments = f"{receipt.comments:,} comment{pluralize(receipt.comments)}"
    known = f" {receipt.known:,} had been saved before." if receipt.known else ""
    messages.success(request, f"Saved {decisions} and {comments} from the workbook.{known}")
    for problem in receipt.problems[:PROBLEMS_SHOWN]:
        messages.warning(request, problem)
    if (more := len(receipt.problems) - PROBLEMS_SHOWN) > 0:
        messages.warning(request, f"{more:,} more row{pluralize(more)} could not be carried out.")


@approver_view("GET", "POST")
def workbook(request: HttpRequest, desk: Desk, address: str) -> HttpResponseBase:
    if request.method == "GET":
        return workbook_of(desk)
    receive_workbook(request, desk)
    return redirect(address)
