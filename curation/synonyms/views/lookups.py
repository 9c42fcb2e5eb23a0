"""Finding the objects that a request names, within its project."""

from django.shortcuts import get_object_or_404

from curation.models import Assignment, CandidateSet
from curation.synonyms.handing_out import assignment_for
from lexicon.views.access import ProjectRequest


def _within(request: ProjectRequest, candidate_set: CandidateSet) -> CandidateSet:
    candidate_set.project = request.project
    candidate_set.pair = request.pair = request.project.pair_of(candidate_set)
    return candidate_set


def set_of(request: ProjectRequest, set_id: int) -> CandidateSet:
    return _within(request, get_object_or_404(request.project.sets.with_seed(), pk=set_id))


def assignment_of(request: ProjectRequest, set_id: int) -> Assignment:
    own = request.user.assignments.filter(candidate_set=set_id, candidate_set__project=request.project)
    for assignment in own.select_related("candidate_set__stored_scores"):
        _within(request, assignment.candidate_set).for_judging()
        return assignment
    return assignment_for(set_of(request, set_id).for_judging(), request.user)
