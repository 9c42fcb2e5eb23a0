"""The Check screens."""

import tempfile
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from lexicon.check.dismissals import dismiss, reinstate
from lexicon.check.finding import ListedTerms
from lexicon.check.jobs import open_report, reports, start_corpus_report, start_translation_report, successor
from lexicon.check.reading import KINDS, StoredReport
from lexicon.check.tables import write_workbook
from lexicon.formats.writers.catalogue import FORMATS
from lexicon.models import Job, Role
from lexicon.termbase.edits import prefer_only
from lexicon.views.access import ProjectRequest, View, go_back, project_view, whole_number
from lexicon.views.paging import page_of
from lexicon.views.reading_form import UnseenReadingForm
from lexicon.views.uploads import received, scratch_folder
from mlcore.consistency.checking import MISALIGNED
from mlcore.errors import InputError
from mlcore.records import Side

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


def _report_view(view: Callable[..., HttpResponseBase]) -> View:
    """A page of a finished report. Until then it waits, and the address of a replaced report leads to the new one."""

    @project_view(Role.REVIEWER)
    @wraps(view)
    def opened(request: ProjectRequest, job_id: int, **arguments: int) -> HttpResponseBase:
        job = reports(request.project).filter(pk=job_id).first()
        if job and job.state != Job.State.DONE:
            return render(request, "consistency/waiting.html", {"job": job})
        if request.htmx:
            return HttpResponseClientRedirect(request.get_full_path())  # the waiting page asks until it is there
        if job:
            return view(request, job, open_report(request.project, job), **arguments)
        if not (newer := successor(request.project, job_id)):
            raise Http404
        if newer.subject:
            messages.info(request, "That report has made room for newer ones. Check the file again.")
            return redirect("consistency", request.project.slug)
        messages.info(request, "The corpus was checked again meanwhile. This is the new report.")
        assert request.resolver_match
        same_page = request.resolver_match.kwargs | {"job_id": newer.pk}
        return redirect(reverse(request.resolver_match.view_name, kwargs=same_page, query=request.GET))

    return opened


def _heading(request: ProjectRequest, job: Job, report: StoredReport, **about: Any) -> dict[str, Any]:
    project, counts = request.project, report.counts(**about) | {MISALIGNED: len(report.findings(MISALIGNED, **about))}
    is_rebuilt = job.result.get("build", project.current_build_id) != project.current_build_id
    is_stale = is_rebuilt or project.concepts.filter(changed_at__gt=job.created_at).exists()
    return {"job": job, "counts": counts, "is_stale": is_stale}


@_report_view
def ranking(request: ProjectRequest, job: Job, report: StoredReport) -> HttpResponse:
    text = request.GET.get("q", "")
    page = page_of(request, report.ranking(request.GET.get("by") or "share", text))
    side = "source" if request.GET.get("by") == "source" else "target"
    context = {"page": page, "side": side, "rankings": RANKING_LABELS, "here": "ranking"}
    context["rows"] = [(row, row[f"{side}_variants"], 1 - row[f"{side}_variants"][0]["share"]) for row in page]
    return render(request, "consistency/ranking.html", context | _heading(request, job, report, text=text))


@_report_view
def findings(request: ProjectRequest, job: Job, report: StoredReport) -> HttpResponse:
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
        "is_narrowed": bool(concept or text.strip()),
        "commonest": report.commonest(found, TERMS_LISTED) if kind in KINDS else [],
    }
    return render(
        request, "consistency/findings.html", context | _heading(request, job, report, concept=concept, text=text)
    )


@_report_view
def variants(request: ProjectRequest, job: Job, report: StoredReport, concept_id: int) -> HttpResponse:
    stored = get_object_or_404(request.project.concepts, pk=concept_id)
    if not (concept := report.concept(concept_id)):
        messages.info(request, "That concept does not occur in this report.")
        return redirect("consistency-report", request.project.slug, job.pk)
    today = ListedTerms(request.project, concept_id).statuses
    for each in ("source", "target"):
        for variant in concept[f"{each}_variants"]:
            variant["status"] = today[concept_id, each].get(variant["term"], "")
    side = "source" if request.GET.get("side") == "source" else "target"
    # The runner-up is what a reader came to see.
    usual = [variant["term"] for variant in concept[f"{side}_variants"][:2]]
    term = request.GET.get("term") or (usual[-1] if usual else "")
    context = {
        "concept": concept,
        "revision": stored.revision,
        "sides": [
            (each, concept[f"{each}_variants"], [row["term"] for row in concept[f"{each}_variants"] if row["status"]])
            for each in ("target", "source")
        ],
        "side": side,
        "term": term,
        "page": page_of(request, report.sentences(concept_id, side, term), 25),
    }
    return render(request, "consistency/concept.html", context | _heading(request, job, report, concept=concept_id))


@project_view(Role.REVIEWER, "POST")
def prefer(request: ProjectRequest, concept_id: int) -> HttpResponse:
    concept, term = get_object_or_404(request.project.concepts, pk=concept_id), request.POST.get("term", "")
    side: Side = "source" if request.POST.get("side") == "source" else "target"
    others = [variant for variant in request.POST.getlist("variant") if variant != term]
    revision = whole_number(request.POST["revision"]) if "revision" in request.POST else None
    prefer_only(
        request.project, concept, request.user, request.pair.code(side), term, deprecate=others, revision=revision
    )
    messages.success(request, f"Preferred: {term}. Deprecated: {', '.join(others) or 'nothing'}.")
    return go_back(request)


@_report_view
def download(request: ProjectRequest, job: Job, report: StoredReport) -> FileResponse:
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
