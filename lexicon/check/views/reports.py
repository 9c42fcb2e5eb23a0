"""Starting a check, a report's variants, and its files."""

import tempfile
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect

from lexicon.check import jobs
from lexicon.check.feedback import write_feedback
from lexicon.check.findings import ANSWERED, COUNTED, OPEN, REPLACED, TITLES
from lexicon.check.mended import is_mendable, write_mended
from lexicon.check.project_terms import project_terms
from lexicon.check.report import StoredReport
from lexicon.check.tables import write_workbook
from lexicon.formats.mending.package import mended_name
from lexicon.formats.writers.catalogue import FORMATS
from lexicon.models import Job, Role
from lexicon.termbase.edits import prefer_only
from lexicon.views.access import ProjectRequest, View, go_back, project_view, whole_number
from lexicon.views.paging import page_of
from lexicon.views.reading_form import UnseenReadingForm
from lexicon.views.slow_lane import slow_lane
from lexicon.views.uploads import received, scratch_folder
from mlcore.errors import InputError
from mlcore.records import Side

REPORTS_LISTED = 25
QUICK_SEGMENTS = 2000
LEFT_LISTED = 200
RANKING_LABELS = {"share": "Least consistent first", "count": "Most departures first", "source": "By source variants"}


@project_view(Role.REVIEWER)
def overview(request: ProjectRequest) -> HttpResponse:
    project = request.project
    of_corpus = list(jobs.reports(project).filter(subject="")[:REPORTS_LISTED])
    of_files = list(jobs.reports(project).exclude(subject="")[:REPORTS_LISTED])
    context = {
        "latest": of_corpus[0] if of_corpus else None,
        "done": next((job for job in of_corpus if job.state == Job.State.DONE), None),
        "translations": of_files,
        "is_running": any(not job.finished for job in of_corpus + of_files),
        "has_concepts": project.concepts.listed().exists(),
        "has_corpus": any(
            pair.current_build and pair.current_build.summary["segments"] for pair in project.active_pairs
        ),
        "form": UnseenReadingForm(initial={"check_languages": True}),
    }
    return render(request, "consistency/overview.html", context)


@project_view(Role.REVIEWER, "POST")
def start(request: ProjectRequest) -> HttpResponse:
    project, user, code = request.project, request.user, request.POST.get("code", "")
    asked = jobs.Asked(code and project.pair(code).target, "preferred" in request.POST, "proposed" in request.POST)
    with scratch_folder() as scratch:
        files = {part: paths[0] for part in ("main", "target") if (paths := received(request, part, scratch))}
        if "main" in files:
            job = jobs.start_translation_report(project, user, files, UnseenReadingForm(request.POST).options(), asked)
        elif "corpus" in request.POST:
            job = jobs.start_corpus_report(project, user, asked)
        elif earlier := jobs.reports(project).filter(pk=whole_number(request.POST.get("again"))).first():
            job = jobs.start_again(project, user, earlier, asked)
        elif "again" in request.POST:
            raise InputError("That report has made room for a newer one. Reload the page.")
        else:
            raise InputError("Choose a file first.")
    onward = reverse("consistency-report", args=[request.project.slug, job.pk])
    return HttpResponseClientRedirect(onward) if request.htmx else redirect(onward)


def report_in_language(request: ProjectRequest, job: Job) -> StoredReport:
    """In the language that the person chose, or else in its first."""
    found = jobs.reports_of(request.project, job)
    report = next((each for each in found if each.pair == request.pair), found[0])
    request.pair = report.pair
    return report


def report_view(view: Callable[..., HttpResponseBase]) -> View:
    """A page of a finished report. Until then it waits, and the address of a replaced report leads to the new one."""

    @project_view(Role.REVIEWER)
    @wraps(view)
    def opened(request: ProjectRequest, job_id: int, **arguments: int) -> HttpResponseBase:
        job = jobs.reports(request.project).filter(pk=job_id).first()
        if job and job.state != Job.State.DONE:
            return render(request, "consistency/waiting.html", {"job": job})
        if request.htmx:
            return HttpResponseClientRedirect(request.get_full_path())  # the waiting page asks until it is there
        if job:
            return view(request, job, report_in_language(request, job), **arguments)
        if not (newer := jobs.successor(request.project, job_id)):
            raise Http404
        if newer.subject:
            messages.info(request, "That report has made room for newer ones. Check the file again.")
            return redirect("consistency", request.project.slug)
        messages.info(request, "The corpus was checked again meanwhile. This is the new report.")
        assert request.resolver_match
        same_page = request.resolver_match.kwargs | {"job_id": newer.pk}
        return redirect(reverse(request.resolver_match.view_name, kwargs=same_page, query=request.GET))

    return opened


def heading(request: ProjectRequest, job: Job, report: StoredReport, **about: Any) -> dict[str, Any]:
    project, key = request.project, str(report.pair.pk)
    is_rebuilt = job.result.get("builds", {}).get(key) not in (None, report.pair.current_build_id)
    counts = report.counts([OPEN], **about)
    in_each = [(each.pair.target, each.counts([OPEN])) for each in jobs.reports_of(project, job)]
    return {
        "job": job,
        "asked": jobs.Asked.of(job),
        "figures": job.result["pairs"][key],
        "counts": counts,
        "to_do": sum(map(counts.__getitem__, COUNTED)),
        "kinds": [(kind, title, counts[kind]) for kind, title in TITLES.items()],
        "answered": [(state, title, counts[state]) for state, title in ANSWERED.items()],
        "still_open": sum(own[kind] for _, own in in_each for kind in COUNTED),
        "languages": [(code, sum(map(own.__getitem__, COUNTED))) for code, own in in_each],
        "replaced": sum(own[REPLACED] for _, own in in_each),
        "is_mendable": is_mendable(project, job),
        "is_stale": is_rebuilt or project.concepts.filter(changed_at__gt=report.made_at).exists(),
    }


@report_view
def ranking(request: ProjectRequest, job: Job, report: StoredReport) -> HttpResponse:
    text = request.GET.get("q", "")
    page = page_of(request, report.ranking(request.GET.get("by") or "share", text))
    side = "source" if request.GET.get("by") == "source" else "target"
    context = {"page": page, "side": side, "rankings": RANKING_LABELS, "here": "ranking"}
    context["rows"] = [(row, row[f"{side}_variants"], 1 - row[f"{side}_variants"][0]["share"]) for row in page]
    return render(request, "consistency/ranking.html", context | heading(request, job, report, text=text))


@report_view
def variants(request: ProjectRequest, job: Job, report: StoredReport, concept_id: int) -> HttpResponse:
    stored = get_object_or_404(request.project.concepts, pk=concept_id)
    if not (concept := report.concept(concept_id)):
        messages.info(request, "That concept does not occur in this report.")
        return redirect("consistency-variants", request.project.slug, job.pk)
    today = project_terms(request.project, only=[concept_id])
    for each in ("source", "target"):
        for variant in concept[f"{each}_variants"]:
            variant["status"] = today.statuses(concept_id, report.pair.code(each)).get(variant["term"], "")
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
    return render(request, "consistency/concept.html", context | heading(request, job, report, concept=concept_id))


@project_view(Role.REVIEWER, "POST")
def prefer(request: ProjectRequest, concept_id: int) -> HttpResponse:
    concept, term = get_object_or_404(request.project.concepts, pk=concept_id), request.POST.get("term", "")
    side: Side = "source" if request.POST.get("side") == "source" else "target"
    others = [variant for variant in request.POST.getlist("variant") if variant != term]
    revision = whole_number(request.POST["revision"]) if "revision" in request.POST else None
    prefer_only(
        request.project, concept, request.user, request.pair.code(side), term, deprecate=others, revision=revision
    )
    waits = " This waits for approval." * request.project.needs_approval
    messages.success(request, f"Preferred: {term}. Deprecated: {', '.join(others) or 'nothing'}.{waits}")
    return go_back(request)


@report_view
def download(request: ProjectRequest, job: Job, report: StoredReport) -> FileResponse:
    """The whole report, or with `?feedback` the workbook for the translator of one language."""
    written = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115 (the response closes it)
    with slow_lane.turn(job.result["segments"] > QUICK_SEGMENTS):
        if "feedback" in request.GET:
            write_feedback([report], written)
            name = f"{Path(job.subject).stem or request.project.slug}-feedback-{report.pair.target}.xlsx"
        else:
            write_workbook(jobs.reports_of(request.project, job), written)
            name = f"{request.project.slug}-consistency.xlsx"
    written.seek(0)
    return FileResponse(written, as_attachment=True, filename=name, content_type=FORMATS["xlsx"].content_type)


@report_view
def mended(request: ProjectRequest, job: Job, report: StoredReport) -> HttpResponseBase:
    """Says what could be changed and what is left, and with `?download` gives the file."""
    written = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115
    with slow_lane.turn(job.result["segments"] > QUICK_SEGMENTS):
        outcomes = write_mended(request.project, job, written)
    name = mended_name(Path(job.subject))
    if "download" in request.GET:
        written.seek(0)
        return FileResponse(written, as_attachment=True, filename=name, content_type="application/octet-stream")
    written.close()
    left = [each for each in outcomes if each.left_because]
    context = {"name": name, "made": len(outcomes) - len(left), "page": page_of(request, left, LEFT_LISTED)}
    return render(request, "consistency/mended.html", context | heading(request, job, report))
