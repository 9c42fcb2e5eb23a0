import io

from django.http import FileResponse, HttpResponse
from django.shortcuts import render

from curation.exporting import export_lexicon
from lexicon.models import Role
from lexicon.views.access import ProjectRequest, project_view


@project_view(Role.REVIEWER)
def lexicon(request: ProjectRequest) -> HttpResponse:
    return render(request, "termbase/lexicon.html")


@project_view(Role.REVIEWER)
def download(request: ProjectRequest) -> FileResponse:
    written = io.BytesIO()
    export_lexicon(request.project, written, inferred="inferred" in request.GET)
    written.seek(0)
    return FileResponse(written, as_attachment=True, filename=f"{request.project.slug}.csv")
