"""The export screen and its downloads."""

import tempfile
from typing import Any, BinaryIO

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from curation.termbase.export.files import export_lexicon, is_large, other_projects, readable_projects
from curation.termbase.export.jobs import EXPORTS_KEPT, exports_of, file_name, file_of, start_export
from lexicon.formats.records import ORIGINS, STATUSES
from lexicon.formats.writers.catalogue import FORMATS
from lexicon.models import ConceptTerm, Job, Origin, Project, Role, User
from lexicon.termbase.search import all_languages
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.slow_lane import slow_lane
from mlcore.errors import InputError

SWITCHES = ("inferred", "proposed", "plain", "reverse")


def allowed_projects(project: Project, user: User, options: dict[str, Any]) -> list[Project]:
    """All that an export with these options reads. Inferred members are the classifier's, so readers get none."""
    projects = [project, *other_projects(options.get("together_with", ()), user)]
    infers = options.get("inferred") or Origin.INFERRED in options.get("origins", ())
    if infers and any(each.role_of(user) == Role.READER for each in projects):
        raise PermissionDenied
    return projects


def written_now(project: Project, user: User, options: dict[str, Any]) -> tuple[BinaryIO, list[str]]:
    """An export in a temporary file, for the caller to close, and its notes."""
    projects = allowed_projects(project, user, options)
    options = options | {"together_with": projects[1:]}
    written = tempfile.TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR)  # noqa: SIM115
    try:
        with slow_lane.turn(is_large(projects, options)):
            notes = export_lexicon(project, written, **options)
    except BaseException:
        written.close()
        raise
    written.seek(0)
    return written, notes


def _options(given: QueryDict) -> dict[str, Any]:
    if (format := given.get("format", "csv")) not in FORMATS:
        raise InputError(f"There is no export format “{format[:40]}”. Choose from {', '.join(FORMATS)}.")
    switches = {name: given.get(name, "0").lower() not in ("0", "false", "no", "off") for name in SWITCHES}
    lists = {
        "origins": given.getlist("origin"),
        "statuses": given.getlist("status"),
        "together_with": given.getlist("with"),
    }
    return {
        "format": format,
        **{name: given.get(name, "") for name in ("snapshot", "source", "target")},
        **switches,
        **lists,
    }


def usual_format(project: Project) -> str:
    return "csv" if len(project.targets) == 1 else "xlsx"


def _attachment(stream: BinaryIO, name: str, format: str) -> FileResponse:
    return FileResponse(stream, as_attachment=True, filename=name, content_type=FORMATS[format].content_type)


@project_view(Role.READER, "GET", "POST")
def export_page(request: ProjectRequest) -> HttpResponse:
    """A small export is downloaded at once, and a large one is a job."""
    project = request.project
    if request.method == "POST":
        options, query = _options(request.POST), request.POST.copy()
        if is_large(allowed_projects(project, request.user, options), options):
            start_export(project, request.user, options)
            return redirect("export", project.slug)
        query.pop("csrfmiddlewaretoken", None)
        return redirect(f"{reverse('download-lexicon', args=[project.slug])}?{query.urlencode()}")
    jobs = list(exports_of(project, request.user)[:EXPORTS_KEPT])
    context = {
        "formats": FORMATS,
        "usual": usual_format(project),
        "has_sets": project.sets.active().exists(),
        "origins": [origin for origin in ORIGINS if origin != Origin.INFERRED],
        "statuses": STATUSES,
        "snapshots": project.snapshots.order_by("-pk").values_list("name", flat=True),
        "size": project.concepts.listed().count(),
        "languages": all_languages(project),
        "has_proposals": ConceptTerm.objects.live(project).filter(approved=False).exists(),
        "others": readable_projects(request.user).exclude(pk=project.pk),
        "jobs": jobs,
        "running": any(not job.finished for job in jobs),
    }
    return render(request, "termbase/export.html", context)


@project_view(Role.READER)
def losses(request: ProjectRequest) -> HttpResponse:
    """Finding what a format leaves out means writing the whole file, so a page asks that only of a small one."""
    context: dict[str, Any] = {"is_large": True}
    try:
        options = _options(request.GET)
        if not (request.htmx and is_large(allowed_projects(request.project, request.user, options), options)):
            written, notes = written_now(request.project, request.user, options)
            with written:
                context = {"losses": notes, "bytes": written.seek(0, 2)}
    except InputError as error:
        context = {"problem": str(error)}
    return render(request, "termbase/losses.html", context)


@project_view(Role.READER)
def download(request: ProjectRequest) -> FileResponse:
    options = _options(request.GET)
    written, _ = written_now(request.project, request.user, options)
    return _attachment(written, file_name(request.project, options), options["format"])


@project_view(Role.READER)
def download_prepared(request: ProjectRequest, job_id: int) -> FileResponse:
    job = get_object_or_404(exports_of(request.project, request.user), pk=job_id, state=Job.State.DONE)
    allowed_projects(request.project, request.user, job.arguments["options"])
    try:
        return _attachment(file_of(job).open("rb"), job.subject, job.arguments["options"]["format"])
    except FileNotFoundError:
        raise InputError("That export's file is gone. Export it again.") from None
