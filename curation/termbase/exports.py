"""The export screen, downloads and snapshots."""

import tempfile
from typing import BinaryIO

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import slugify

from curation.termbase.exporting import export_lexicon
from lexicon.formats.exports import FORMATS
from lexicon.formats.records import ORIGINS, STATUSES
from lexicon.models import Origin, Role
from lexicon.termbase.snapshots import compare, take_snapshot
from lexicon.views.access import ProjectRequest, project_view, whole_number
from lexicon.views.paging import page_of
from mlcore.errors import InputError

# Finding what a format leaves out means writing the whole file.
LOSSES_UNASKED_UP_TO = 5000


def _is_on(request: ProjectRequest, name: str) -> bool:
    return request.GET.get(name, "0").lower() not in ("0", "false", "no", "off")


def _write(request: ProjectRequest, stream: BinaryIO) -> list[str]:
    return export_lexicon(
        request.project,
        stream,
        format=request.GET.get("format", "csv"),
        inferred=_is_on(request, "inferred"),
        reverse=_is_on(request, "reverse"),
        origins=request.GET.getlist("origin"),
        statuses=request.GET.getlist("status"),
        snapshot=request.GET.get("snapshot"),
    )


def _scratch_file() -> BinaryIO:
    return tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)


@project_view(Role.REVIEWER)
def export_page(request: ProjectRequest) -> HttpResponse:
    size = request.project.concepts.listed().count()
    context = {
        "formats": FORMATS,
        "origins": [origin for origin in ORIGINS if origin != Origin.INFERRED],
        "statuses": STATUSES,
        "snapshots": request.project.snapshots.order_by("-pk").values_list("name", flat=True),
        "size": size,
        "is_small": size <= LOSSES_UNASKED_UP_TO,
    }
    return render(request, "termbase/export.html", context)


@project_view(Role.REVIEWER)
def losses(request: ProjectRequest) -> HttpResponse:
    with _scratch_file() as written:
        try:
            context = {"losses": _write(request, written), "bytes": written.tell()}
        except InputError as error:
            context = {"problem": str(error)}
    return render(request, "termbase/losses.html", context)


@project_view(Role.REVIEWER)
def download(request: ProjectRequest) -> FileResponse:
    written = _scratch_file()
    try:
        _write(request, written)
    except BaseException:
        written.close()
        raise
    written.seek(0)
    format = FORMATS[request.GET.get("format", "csv")]
    parts = request.project.slug, slugify(request.GET.get("snapshot", "")), "reversed" * _is_on(request, "reverse")
    name = f"{'-'.join(filter(None, parts))}.{format.extension}"
    return FileResponse(written, as_attachment=True, filename=name, content_type=format.content_type)


@project_view(Role.REVIEWER, "GET", "POST")
def snapshots(request: ProjectRequest) -> HttpResponse:
    if request.method == "POST":
        snapshot = take_snapshot(request.project, request.POST.get("name", ""), request.user)
        messages.success(request, f"Took the snapshot “{snapshot}”.")
        return redirect("snapshots", request.project.slug)
    taken = request.project.snapshots.defer("content").select_related("created_by").order_by("-pk")
    return render(request, "termbase/snapshots.html", {"page": page_of(request, taken)})


@project_view(Role.REVIEWER)
def snapshot_page(request: ProjectRequest, snapshot_id: int) -> HttpResponse:
    project, later_id = request.project, whole_number(request.GET.get("with"))
    snapshot = get_object_or_404(project.snapshots, pk=snapshot_id)
    later = get_object_or_404(project.snapshots, pk=later_id) if later_id else None
    changed = compare(project, snapshot, later)
    page = page_of(request, changed)
    rows = dict(project.concepts.filter(identifier__in=[c.record.id for c in page]).values_list("identifier", "pk"))
    context = {
        "snapshot": snapshot,
        "later": later,
        "others": project.snapshots.filter(pk__gt=snapshot.pk).defer("content").order_by("-pk"),
        "counts": {change: sum(c.change == change for c in changed) for change in ("added", "changed", "removed")},
        "page": page,
        "rows": [(each, rows.get(each.record.id)) for each in page],
    }
    return render(request, "termbase/snapshot.html", context)
