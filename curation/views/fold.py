"""Folding another project into this one: what would happen, and the questions that it raises."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.projects.fold import fold_project, plan_fold
from lexicon.data.imports import follow_imports
from lexicon.models import Project, Role
from lexicon.views.access import ProjectRequest, project_view
from mlcore.errors import InputError

MOST_QUESTIONS = 2000


def foldable(request: ProjectRequest) -> QuerySet[Project]:
    """Those of the same source language in which the person is an admin too."""
    others = Project.objects.filter(source=request.project.source).exclude(pk=request.project.pk).order_by("name")
    own = {} if request.user.is_superuser else {"memberships__user": request.user, "memberships__role": Role.ADMIN}
    return others.filter(**own).prefetch_related("pairs")


@project_view(Role.ADMIN, "GET", "POST")
def fold(request: ProjectRequest, other_slug: str) -> HttpResponse:
    project, other, problem = request.project, get_object_or_404(foldable(request), slug=other_slug), ""
    answers = {name[5:]: value == "yes" for name, value in request.POST.items() if name.startswith("same-")}
    if request.method == "POST":
        try:
            folded = fold_project(project, other, request.user, answers, rest_apart="rest" in request.POST)
        except InputError as error:
            problem = str(error)
            project.refresh_from_db()
        else:
            follow_imports(project, request.user)
            messages.success(request, f"“{other}” is now part of this project. {folded}")
            return redirect("home", project.slug)
    matches = plan_fold(project, other)
    doubts = [(match, answers.get(match.name)) for match in matches if match.doubt]
    if len(doubts) > MOST_QUESTIONS:
        raise InputError(
            f"{len(doubts):,} pairs of concepts may or may not be the same, which is too many for one page. "
            f"Answer them in a spreadsheet: termloom fold {project.slug} {other.slug}"
        )
    context = {
        "other": other,
        "problem": problem,
        "doubts": doubts,
        "sure": len(matches) - len(doubts),
        "concepts": other.concepts.listed().count(),
        "decisions": other.judgments.count(),
        "newcomers": other.memberships.exclude(user__in=project.memberships.values("user")).select_related("user"),
    }
    return render(request, "projects/fold.html", context)
