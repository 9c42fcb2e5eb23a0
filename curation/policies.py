from typing import Any

from curation.models import Assignment, ReviewPolicy
from lexicon.models import Project


def change_review_policy(project: Project, **values: Any) -> None:
    """Set how questions are chosen. Another procedure may have more to ask in sets that were finished."""
    policy = ReviewPolicy.of(project)
    reopens = values.get("procedure", policy.procedure) != policy.procedure
    for name, value in values.items():
        setattr(policy, name, value)
    policy.save(update_fields=list(values))
    if reopens:
        Assignment.objects.filter(candidate_set__project=project).update(finished_at=None)
