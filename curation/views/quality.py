"""The Quality screen: the paper's protocol with its curves, and the versions of the model."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from curation.synonyms.learning import use_classifier
from curation.synonyms.scores import current_model
from lexicon.jobs.queue import enqueue
from lexicon.models import Job, Role
from lexicon.views.access import ProjectRequest, project_view, whole_number
from lexicon.views.plots import Axis, Plot

FEATURE_SETS = {"termloom": "Termloom's features", "paper": "The paper's 16 features"}


def _evaluation_context(result: dict[str, Any]) -> dict[str, Any]:
    curves = Plot("Precision against recall", Axis("Recall"), Axis("Precision"))
    effort = Plot(
        "Synonyms found against questions asked",
        Axis("Questions, against the number of members"),
        Axis("Synonyms found"),
    )
    figures = {label: result["feature_sets"][name] for name, label in FEATURE_SETS.items()}
    for label, each in figures.items():
        curves.add_line(label, each["precision_recall"])
        effort.add_line(label, each["effort"])
    return {"result": result, "figures": figures, "plots": [curves, effort]}


@project_view(Role.REVIEWER)
def quality(request: ProjectRequest) -> HttpResponse:
    pair = request.pair
    jobs = request.project.jobs.filter(pair=pair)
    evaluations, trainings = (jobs.filter(kind=kind).order_by("-pk") for kind in ("evaluate", "train"))
    evaluated = evaluations.filter(state=Job.State.DONE).first()
    context = {
        "running": jobs.unfinished().filter(kind__in=["evaluate", "train", "rescore"]),
        "evaluation": evaluations.first(),
        "evaluated": evaluated,
        "training": trainings.first(),
        "versions": pair.classifiers.defer("numbers").order_by("-number"),
        "in_use": pair.classifiers.filter(in_use=True).values_list("pk", flat=True).first(),
        "precision_measured": current_model(pair)[1].precision_measured,
        **(_evaluation_context(evaluated.result) if evaluated else {}),
    }
    return render(request, "quality/quality.html", context)


@project_view(Role.REVIEWER, "POST")
def start_evaluation(request: ProjectRequest) -> HttpResponse:
    enqueue(request.pair, "evaluate", user=request.user)
    return redirect("quality", request.project.slug)


@project_view(Role.ADMIN, "POST")
def start_training(request: ProjectRequest) -> HttpResponse:
    enqueue(request.pair, "train", user=request.user)
    return redirect("quality", request.project.slug)


@project_view(Role.ADMIN, "POST")
def choose_model(request: ProjectRequest) -> HttpResponse:
    """Version 0 is the starter model."""
    number = whole_number(request.POST.get("version"))
    use_classifier(request.pair, get_object_or_404(request.pair.classifiers, number=number) if number else None)
    return redirect("quality", request.project.slug)
