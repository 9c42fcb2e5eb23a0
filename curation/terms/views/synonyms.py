"""Where Synonyms opens: which of the kept terms have anything to ask about."""

from django.http import HttpResponse
from django.shortcuts import render

from curation.synonyms.handing_out import has_work
from curation.terms.choices import entry_for
from curation.terms.seeding import JOB_KIND, seed_when_due, variation, varied_terms
from lexicon.candidates import open_candidates
from lexicon.models import Job, Role
from lexicon.views.access import ProjectRequest, project_view
from lexicon.views.paging import page_of


@project_view(Role.ANNOTATOR)
def synonyms(request: ProjectRequest) -> HttpResponse:
    project, candidates = request.project, open_candidates(request.project)
    seed_when_due(project)
    job = project.jobs.filter(kind=JOB_KIND).order_by("-pk").first()
    page = page_of(request, varied_terms(project).select_related("standing").order_by("-standing__frequency", "pk"))
    finished = request.user.assignments.filter(candidate_set__project=project).exclude(finished_at=None)
    context = {
        "variation": variation(project),
        "job": job if job and job.state != Job.State.DONE else None,
        "has_work": has_work(project, request.user),
        "finished": set(finished.values_list("candidate_set", flat=True)),
        "page": page,
        "rows": [(item, entry_for(candidates, item.text)) for item in page],
    }
    return render(request, "terms/synonyms.html", context)
