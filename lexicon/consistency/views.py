"""The Consistency screens."""

import tempfile
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from lexicon.consistency.dismissals import dismiss, reinstate
from lexicon.consistency.jobs import open_report, reports, start_corpus_report, start_translation_report
from lexicon.consistency.reading import StoredReport
from lexicon.consistency.tables import write_workbook
from lexicon.formats.exports import FORMATS
from lexicon.models import Job, Role
from lexicon.views.access import ProjectRequest, go_back, project_view, whole_number
from lexicon.views.paging import page_of
from lexicon.views.reading_form import UnseenReadingForm
from lexicon.views.uploads import received, scratch_folder
from mlcore.errors import InputError

REPORTS_LISTED = 25
TERMS_LISTED = 6
RANKING_LABELS = {"share": "Least consistent first", "count": "Most departures first", "source": "By source variants"}


@project_view(Role.REVIEWER)
def overview(request: ProjectRequest) -> HttpResponse:
    project = request.project
    of_corpus = list(reports(project).filter(subject="")[:REPORTS_LISTED])
    of_files = list(reports(project).exclude(subject="")[:REPORTS_LISTED])
    context = {
        "latest": of_corpus[0] if of_corpus else None,
        "done": next((job for job in of_corpus if job.state == Job.State.DONE), None),
        "translations": of_files,
        "is_running": any(not job.finished for job in of_corpus + of_files),
        "has_concepts": project.concepts.listed().exists(),
        "form": UnseenReadingForm(initial={"check_languages": True}),
    }
    return render(request, "consistency/overview.html", context)


@project_view(Role.REVIEWER, "POST")
def start(request: ProjectRequest) -> HttpResponse:
    with scratch_folder() as scratch:
        files = {part: paths[0] for part in ("main", "target") if (paths := received(request, part, scratch))}
        if "main" in files:
            options = UnseenReadingForm(request.POST).options()
            job = start_translation_report(request.project, request.user, files, options)
        elif "corpus" in request.POST:
            job = start_corpus_report(request.project, request.user)
        else:
            raise InputError("Choose a file first.")
    onward = reverse("consistency-report", args=[request.project.slug, job.pk])
    return HttpResponseClientRedirect(onward) if request.htmx else redirect(onward)


def _opened(request: ProjectRequest, job_id: int) -> tuple[Job, StoredReport]:
    job = get_object_or_404(reports(request.project), pk=job_id, state=Job.State.DONE)
    return job, open_report(request.project, job)


def _heading(request: ProjectRequest, job: Job, counts: dict[str, int]) -> dict[str, Any]:
    project = request.project
    is_rebuilt = job.result.get("build", project.current_build_id) != project.current_build_id
    is_stale = is_rebuilt or project.concepts.filter(changed_at__gt=job.created_at).exists()
    return {"job": job, "counts": counts, "is_stale": is_stale}


@project_view(Role.REVIEWER)
def ranking(request: ProjectRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(reports(request.project), pk=job_id)
    if job.state != Job.State.DONE:
        return render(request, "consistency/waiting.html", {"job": job})
    if request.htmx:
        return HttpResponseClientRedirect(request.path)  # the waiting page asks until the report is there
    report, text = open_report(request.project, job), request.GET.get("q", "")
    page = page_of(request, report.ranking(request.GET.get("by") or "share", text))
    side = "source" if request.GET.get("by") == "source" else "target"
    context = {"page": page, "side": side, "rankings": RANKING_LABELS, "here": "ranking"}
    context["rows"] = [(row, row[f"{side}_variants"], 1 - row[f"{side}_variants"][0]["share"]) for row in page]
    return render(request, "consistency/ranking.html", context | _heading(request, job, report.counts(text=text)))


@project_view(Role.REVIEWER)
def findings(request: ProjectRequest, job_id: int) -> HttpResponse:
    job, report = _opened(request, job_id)
    text, concept = request.GET.get("q", ""), whole_number(request.GET.get("concept"))
    kind = request.GET.get("kind") or "deprecated"
    order = request.GET.get("order") or ("text" if job.subject else "likeliest")
    is_dismissed = kind == "dismissed"
    found = report.findings("" if is_dismissed else kind, concept=concept, text=text, dismissed=is_dismissed)
    context = {
        "page": page_of(request, found if order == "text" else report.likeliest_first(found)),
        "order": order,
        "here": kind,
        "only": report.concept(concept),
        "commonest": report.commonest(found, TERMS_LISTED),
    }
    counts = report.counts(concept=concept, text=text)
    return render(request, "consistency/findings.html", context | _heading(request, job, counts))


@project_view(Role.REVIEWER)
def variants(request: ProjectRequest, job_id: int, concept_id: int) -> HttpResponse:
    job, report = _opened(request, job_id)
    if not (concept := report.concept(concept_id)):
        raise Http404
    side = "source" if request.GET.get("side") == "source" else "target"
    # The runner-up is what a reader came to see.
    usual = [variant["term"] for variant in concept[f"{side}_variants"][:2]]
    term = request.GET.get("term") or (usual[-1] if usual else "")
    context = {
        "concept": concept,
        "sides": [(each, concept[f"{each}_variants"]) for each in ("target", "source")],
        "side": side,
        "term": term,
        "page": page_of(request, report.sentences(concept_id, side, term), 25),
    }
    return render(
        request, "consistency/concept.html", context | _heading(request, job, report.counts(concept=concept_id))
    )


@project_view(Role.REVIEWER)
def download(request: ProjectRequest, job_id: int) -> FileResponse:
    _, report = _opened(request, job_id)
    written = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115 (the response closes it)
    write_workbook(report, written)
    written.seek(0)
    name = f"{request.project.slug}-consistency.xlsx"
    return FileResponse(written, as_attachment=True, filename=name, content_type=FORMATS["xlsx"].content_type)


@project_view(Role.REVIEWER, "POST")
def change_dismissals(request: ProjectRequest) -> HttpResponse:
    dismissed, reinstated = request.POST.getlist("dismiss"), request.POST.getlist("reinstate")
    if not dismissed and not reinstated:
        raise InputError("Tick the findings first.")
    dismiss(request.project, dismissed, request.user)
    reinstate(request.project, reinstated)
    messages.success(request, "Dismissed, in this report and in later ones." if dismissed else "Brought back.")
    return go_back(request)
