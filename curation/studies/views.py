"""The Studies screens: the list, a new study, judging one, and its report."""

import io
import json
from typing import Any

from django.db.models import Count
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from curation.judgments import screens
from curation.judgments.replies import PLAIN_REPLIES
from curation.judgments.undoing import undoable
from curation.models import Draw, Study
from curation.studies import asking, downloads, drawing
from curation.studies.forms import StudyForm
from curation.studies.reports import study_report
from curation.teams.views.questions import question_context, replies_on
from lexicon.formats.writers.spreadsheet import write_csv, write_xlsx
from lexicon.models import Job, Role
from lexicon.views.access import ProjectRequest, project_view, whole_number
from mlcore.errors import InputError

SCREEN = screens.Screen("teams/judge_study.html", "teams/study_screen.html")


def _study(request: ProjectRequest, study_id: int) -> Study:
    return get_object_or_404(request.project.studies, pk=study_id)


@project_view(Role.ANNOTATOR)
def studies(request: ProjectRequest) -> HttpResponse:
    project, is_reviewer = request.project, request.role.includes(Role.REVIEWER)
    waiting = dict(asking.waiting_draws(project, request.user).values_list("study").annotate(Count("pk")))
    listed = project.studies.all() if is_reviewer else project.studies.filter(closed_at=None)
    listed = listed.annotate(items=Count("draws")).order_by("-created_at")
    job = project.jobs.filter(kind="study").order_by("-pk").first() if is_reviewer else None
    context = {
        "rows": [(study, waiting.get(study.pk, 0)) for study in listed],
        "job": job if job and job.state != Job.State.DONE else None,
    }
    return render(request, "teams/studies.html", context)


@project_view(Role.ADMIN, "GET", "POST")
def new_study(request: ProjectRequest) -> HttpResponse:
    project = request.project
    form = StudyForm(request.pair, request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            job = drawing.start_study(request.pair, request.user, form.design())
        except InputError as error:
            form.add_error(None, str(error))
        else:
            if job.state != Job.State.FAILED:
                return redirect("studies", project.slug)
            form.add_error(None, job.error)
            job.delete()
    return render(request, "teams/new_study.html", {"form": form})


@project_view(Role.REVIEWER)
def report(request: ProjectRequest, study_id: int) -> HttpResponse:
    study = _study(request, study_id)
    waiting = asking.waiting_draws(request.project, request.user).filter(study=study).count()
    figures = study_report(study)
    context = {
        "study": study,
        "report": figures,
        "judges": list(figures["judges"].items()),
        "variants": [each for each in figures["populations"] if each["shares"]],
        "waiting": waiting,
    }
    return render(request, "teams/study.html", context)


@project_view(Role.REVIEWER)
def download(request: ProjectRequest, study_id: int) -> FileResponse:
    study, extension, written = _study(request, study_id), request.GET.get("format", "xlsx"), io.BytesIO()
    if extension == "xlsx":
        write_xlsx(downloads.sheets(study, study_report(study)), written)
    elif extension == "csv":
        write_csv(downloads.population_rows(study_report(study)), written)
    elif extension == "json":
        written.write(json.dumps(study_report(study), ensure_ascii=False, indent=2).encode())
    else:
        raise InputError("The format must be xlsx, csv or json.")
    written.seek(0)
    return FileResponse(written, as_attachment=True, filename=f"{request.project.slug}-study-{study.pk}.{extension}")


@project_view(Role.ADMIN, "POST")
def change_state(request: ProjectRequest, study_id: int) -> HttpResponse:
    study, action = _study(request, study_id), request.POST.get("action")
    if action == "delete":
        drawing.delete_study(study)
        return redirect("studies", request.project.slug)
    if action not in ("close", "reopen"):
        raise InputError("The action must be close, reopen or delete.")
    drawing.close_study(study, action == "close")
    return redirect("study", request.project.slug, study.pk)


def _screen(request: ProjectRequest, study: Study, again: Draw | None = None, comment: str = "") -> HttpResponse:
    """Nothing on it tells which population the item is from, or what the classifier makes of it."""
    project, user = request.project, request.user
    step, left = asking.next_step(study, user)
    step = asking.step_for(study, again, user) if again and not study.closed_at else step
    context: dict[str, Any] = {"study": study, "step": step, "left": left, "comment": comment}
    if step:
        context |= question_context(request, step.draw.item, with_context=step.with_context)
    if not study.closed_at:
        context |= screens.last_answer(undoable(project, user).filter(study_answer__draw__study=study).first())
    return SCREEN.show(request, reverse("judge-study", args=[project.slug, study.pk]), context)


@project_view(Role.ANNOTATOR, "GET", "POST")
def judge(request: ProjectRequest, study_id: int) -> HttpResponse:
    study = _study(request, study_id)
    if request.method == "POST":
        draw = get_object_or_404(study.draws, pk=whole_number(request.POST.get("draw")))
        step, allowed = asking.Step(draw, "with_context" in request.POST), replies_on(draw.item, PLAIN_REPLIES)
        screens.submit(
            screens.posted_reply(request, [draw.item_id]),
            lambda reply: asking.answer_step(study, step, reply.judgment(request.project, request.user, allowed)),
        )
    return _screen(request, study)


@project_view(Role.ANNOTATOR, "POST")
def undo(request: ProjectRequest, study_id: int, judgment_id: int) -> HttpResponse:
    study = _study(request, study_id)
    judgment = screens.undo_own(request, judgment_id, study_answer__draw__study=study)
    return _screen(request, study, judgment.study_answer.draw, judgment.comment)
