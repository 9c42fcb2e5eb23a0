from typing import Any

from django import template

from curation.approvals.comments import comments_on
from curation.teams.people import has_colleagues
from lexicon.models import Concept

register = template.Library()


@register.inclusion_tag("approvals/concept_comments.html", takes_context=True)
def concept_comments(context: template.Context, concept: Concept) -> dict[str, Any]:
    """For reviewers. Someone who works alone has the concept's note, and nobody to write to."""
    project, comments = context["project"], comments_on([concept.pk], None)[concept.pk]
    is_shown = bool(comments) or (not concept.deleted and has_colleagues(project, context["request"].user))
    return {"project": project, "concept": concept, "comments": comments, "is_shown": is_shown}
