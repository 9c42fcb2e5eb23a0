"""Finding the objects that a request names, within its project."""

from django.http import Http404

from curation.models import Assignment, CandidateSet
from curation.synonyms.handing_out import assignment_for
from lexicon.prepared import fetch_one
from lexicon.views.access import ProjectRequest


def set_of(request: ProjectRequest, set_id: int) -> CandidateSet:
    found = fetch_one(lambda pk: CandidateSet.objects.with_seed().filter(pk=pk), set_id)
    if not found or found.project_id != request.project.pk:
        raise Http404
    found.project = request.project
    found.pair = request.pair = request.project.pair_of(found)
    return found


def assignment_of(request: ProjectRequest, set_id: int) -> Assignment:
    return assignment_for(set_of(request, set_id).for_judging(), request.user)
