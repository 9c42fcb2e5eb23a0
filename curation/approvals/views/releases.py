"""Releases, which are snapshots of the term base, and what each one changes for a language."""

import io
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify

from curation.termbase.export.files import is_large
from curation.termbase.provenance import leading_terms
from lexicon.formats.language_codes import language_name
from lexicon.formats.writers.spreadsheet import write_xlsx
from lexicon.models import Job, Role, Snapshot
from lexicon.termbase.search import find_language
from lexicon.termbase.snapshots import TermChange, changes_for, compare, start_snapshot, take_snapshot
from lexicon.views.access import ProjectRequest, project_view, require, whole_number
from lexicon.views.paging import page_of
from lexicon.views.slow_lane import slow_lane

KINDS = ("replaced", "withdrawn", "new")
"""What a translator must unlearn comes first."""
CHANGES_SHOWN = 100


class News(NamedTuple):
    release: Snapshot
    since: Snapshot | None
    language: str
    changes: list[TermChange]


@project_view(Role.READER, "GET", "POST")
def releases(request: ProjectRequest) -> HttpResponse:
    project = request.project
    if request.method == "POST":
        require(request, Role.REVIEWER)
        if is_large([project]):
            start_snapshot(project, request.POST.get("name", ""), request.user)
        else:
            release = take_snapshot(project, request.POST.get("name", ""), request.user)
            messages.success(request, f"“{release}” has been released. Readers can now see what it changes.")
        return redirect("snapshots", project.slug)
    made = project.snapshots.defer("content").order_by("-pk")
    recent = project.jobs.filter(kind="snapshot").order_by("-pk")[:3] if request.role.includes(Role.REVIEWER) else ()
    jobs = [job for job in recent if job.state != Job.State.DONE]
    context = {"page": page_of(request, made), "jobs": jobs, "running": any(not job.finished for job in jobs)}
    return render(request, "approvals/releases.html", context)


def _news(request: ProjectRequest, snapshot_id: int) -> News:
    """Since the release before it, unless the query names an earlier one."""
    project, asked = request.project, request.GET.get("in")
    release = get_object_or_404(project.snapshots, pk=snapshot_id)
    earlier = project.snapshots.filter(pk__lt=release.pk).order_by("pk")
    since_id = whole_number(request.GET.get("since"))
    since = get_object_or_404(earlier, pk=since_id) if since_id else earlier.last()
    own = request.pair.target if request.pair.target in release.languages else release.languages[1]
    language = find_language(project, asked, release.languages) if asked else own
    with slow_lane.turn(is_large([project])):
        changes = changes_for(project, language, since, release)
    return News(release, since, language, sorted(changes, key=lambda c: (KINDS.index(c.change), c.source.casefold())))


def _note(change: TermChange, language: str) -> str:
    """The usage note of the term to use or, where none takes its place, of the one withdrawn."""
    return next((t.usage_note for t in change.record.terms(language) if t.text == (change.term or change.old)), "")


def _definition(change: TermChange, language: str) -> str:
    return change.record.language(language).definition or change.record.definition


@project_view(Role.READER)
def release(request: ProjectRequest, snapshot_id: int) -> HttpResponse:
    news = _news(request, snapshot_id)
    page = page_of(request, news.changes, CHANGES_SHOWN)
    context = {
        **news._asdict(),
        "earlier": request.project.snapshots.filter(pk__lt=snapshot_id).defer("content").order_by("-pk"),
        "counts": {kind: sum(each.change == kind for each in news.changes) for kind in KINDS},
        "page": page,
        "rows": [(each, _note(each, news.language) or _definition(each, news.language)) for each in page],
    }
    return render(request, "approvals/release.html", context)


def _rows(news: News, source: str) -> Iterator[Sequence[str]]:
    yield "Change", language_name(source), "Use", "Do not use", "Still allowed", "Note", "Definition"
    for each in news.changes:
        old = ("", each.old) if each.may_stay else (each.old, "")
        about = _note(each, news.language), _definition(each, news.language)
        yield each.change.capitalize(), each.source, each.term, *old, *about


@project_view(Role.READER)
def workbook(request: ProjectRequest, snapshot_id: int) -> FileResponse:
    news, stream = _news(request, snapshot_id), io.BytesIO()
    write_xlsx({f"{language_name(news.language)}, {news.release}": _rows(news, request.project.source)}, stream)
    stream.seek(0)
    name = f"{request.project.slug}-{slugify(news.release.name, allow_unicode=True)}-changes-{news.language}.xlsx"
    return FileResponse(stream, as_attachment=True, filename=name)


@project_view(Role.REVIEWER)
def details(request: ProjectRequest, snapshot_id: int) -> HttpResponse:
    """Every field that differs, up to a later release or to the term base as it is now."""
    project, later_id = request.project, whole_number(request.GET.get("with"))
    snapshot = get_object_or_404(project.snapshots, pk=snapshot_id)
    later = get_object_or_404(project.snapshots, pk=later_id) if later_id else None
    with slow_lane.turn(is_large([project])):
        changed = compare(project, snapshot, later)
    page = page_of(request, changed)
    rows = dict(project.concepts.filter(identifier__in=[c.record.id for c in page]).values_list("identifier", "pk"))
    context = {
        "snapshot": snapshot,
        "later": later,
        "others": project.snapshots.filter(pk__gt=snapshot.pk).defer("content").order_by("-pk"),
        "counts": {change: sum(c.change == change for c in changed) for change in ("added", "changed", "removed")},
        "page": page,
        "rows": [(each, leading_terms(each.record, project), rows.get(each.record.id)) for each in page],
    }
    return render(request, "approvals/edits_since.html", context)
