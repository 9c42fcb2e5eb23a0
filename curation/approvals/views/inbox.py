"""The reviewers' inbox: requests from readers and programs, and comments that wait for an answer."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from curation.approvals.comments import close_comment, open_comments
from curation.approvals.desks import Desk
from curation.approvals.questions import Question
from curation.approvals.views.desk import answered, listed
from curation.models import Comment
from lexicon.models import Role
from lexicon.termbase.entries import entries_by_id
from lexicon.termbase.merge import surviving
from lexicon.views.access import ProjectRequest, go_back, project_view
from lexicon.views.paging import page_of

COMMENTS_AT_ONCE = 10


@project_view(Role.REVIEWER, "GET", "POST")
def inbox(request: ProjectRequest) -> HttpResponse:
    desk, address = Desk.of_reviewer(request.project, request.user), reverse("inbox", args=[request.project.slug])
    if request.method == "POST":
        return answered(request, desk, address)
    comments = open_comments(desk.project, desk.languages).select_related("user", "concept").order_by("pk")
    page = page_of(request, comments, COMMENTS_AT_ONCE)
    homes = [surviving(comment.concept).pk for comment in page]
    entries = entries_by_id(desk.project, homes)
    about = [
        Question(entries[home], entries[home].leading(each.language)) for each, home in zip(page, homes, strict=True)
    ]
    context = {"address": address, "page": page, "comments": list(zip(page, about, strict=True))}
    return render(request, "approvals/inbox.html", listed(request, desk) | context)


@project_view(Role.REVIEWER, "POST")
def answer_comment(request: ProjectRequest, comment_id: int) -> HttpResponse:
    comment = get_object_or_404(Comment, pk=comment_id, concept__project=request.project)
    close_comment(request.project, comment, request.user, request.POST.get("text", ""))
    return go_back(request)
