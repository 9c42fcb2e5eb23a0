"""Finding the objects that a request names, within its project."""

from django.shortcuts import get_object_or_404

from curation.models import Assignment, CandidateSet
from curation.work import assignment_for
from lexicon.views.access import ProjectRequest, whole_number
from mlcore.errors import InputError


def set_of(request: ProjectRequest, set_id: int) -> CandidateSet:
    return get_object_or_404(request.project.sets.with_seed(), pk=set_id)


def assignment_of(request: ProjectRequest, set_id: int) -> Assignment:
    """A set that was merged or discarded meanwhile still takes the answer on the person's screen."""
    candidate_set = set_of(request, set_id)
    if candidate_set.state == CandidateSet.State.PROPOSED:
        raise InputError(f"“{candidate_set}” is only a proposal. Keep it on the Seeds screen first.")
    return assignment_for(candidate_set, request.user)


def posted_items(request: ProjectRequest) -> list[int]:
    return [whole_number(text) for text in request.POST.getlist("item")]
