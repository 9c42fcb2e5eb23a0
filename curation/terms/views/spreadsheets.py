from django.contrib import messages
from django.http import FileResponse, HttpResponse

from curation.terms.requests import TermFilterSerializer
from curation.terms.screens import attachment, checked, query_of
from curation.terms.seeding import seed_when_due
from curation.terms.spreadsheets import DOWNLOAD_SIZES, candidate_sheet, decide_from_file, write_sheet
from curation.terms.views.screen import filters_in
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, go_back, project_view, whole_number
from lexicon.views.uploads import received, scratch_folder
from mlcore.errors import InputError

NOTICES_SHOWN = 3


@project_view(Role.ANNOTATOR)
def download(request: ProjectRequest) -> FileResponse:
    project, format = request.project, request.GET.get("format", "xlsx")
    filters = filters_in(checked(TermFilterSerializer, query_of(request, "terms")))
    rows = candidate_sheet(
        request.pair, request.user, filters, whole_number(request.GET.get("limit"), DOWNLOAD_SIZES[0])
    )
    name = f"{project.slug}-terms-{request.pair.target}" if len(project.targets) > 1 else f"{project.slug}-terms"
    return attachment(f"{name}.{format}", lambda stream: write_sheet(rows, stream, format))


@project_view(Role.ANNOTATOR, "POST")
def upload(request: ProjectRequest) -> HttpResponse:
    with scratch_folder() as scratch:
        if not (paths := received(request, "file", scratch)):
            raise InputError("Choose the marked file first.")
        counts, notices = decide_from_file(request.project, request.user, paths[0])
    seed_when_due(request.project)
    if counts:
        kept, rejected = counts["keep"], counts["reject"]
        messages.success(request, f"{paths[0].name}: {kept:,} kept and {rejected:,} rejected. Z undoes all of it.")
    elif not notices:
        messages.info(request, f"{paths[0].name} changed nothing: its marked terms were decided that way already.")
    if notices:
        more = f" And {len(notices) - NOTICES_SHOWN:,} more." if notices[NOTICES_SHOWN:] else ""
        messages.warning(request, " ".join(notices[:NOTICES_SHOWN]) + more)
    return go_back(request)
