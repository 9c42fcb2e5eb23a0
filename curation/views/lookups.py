"""Finding the objects that a request names, within its project."""

from django.shortcuts import get_object_or_404

from curation.models import Assignment, CandidateSet
from curation.work import assignment_for
from lexicon.views.access import ProjectRequest, whole_number


def set_of(request: ProjectRequest, set_id: int) -> CandidateSet:
    return get_object_or_404(request.project.sets.with_seed(), pk=set_id)


def assignment_of(request: ProjectRequest, set_id: int) -> Assignment:
    return assignment_for(set_of(request, set_id).for_judging(), request.user)


def posted_items(request: ProjectRequest) -> list[int]:
    return [whole_number(text) for text in request.POST.getlist("item")]
