"""Asking about one item, a member of a set or a word pair, outside the screens that hand them out."""

from collections.abc import Sequence
from typing import Any

from curation.models import Answer, Item, Judgment
from curation.models.judgments import new_key
from curation.word_pairs.answers import judgment_from_fields
from curation.word_pairs.evidence import evidence_for
from lexicon.concordances import lines_for
from lexicon.models import Project
from lexicon.views.access import ProjectRequest
from mlcore.errors import InputError


def question_context(project: Project, item: Item, *, with_context: bool) -> dict[str, Any]:
    """For teams/asked.html and teams/lines.html."""
    if not item.candidate_set:
        # Longer expressions from the corpus are context too.
        return evidence_for(project, item) | ({} if with_context else {"lines": [], "completions": []})
    seed = project.items.with_terms().get(pk=item.candidate_set.seed_id or 0)
    context: dict[str, Any] = {"item": item, "seed": seed}
    if with_context:
        context["lines"] = lines_for(project, item.source.text, item.target.text)
        context["seed_lines"] = lines_for(project, seed.source.text, seed.target.text)
    return context


def judgment_from(request: ProjectRequest, item: Item, replies: Sequence[str]) -> Judgment:
    """The unsaved judgment that was posted. `replies` are those allowed for a member of a set."""
    fields = request.POST
    if not item.candidate_set_id:
        return judgment_from_fields(request.project, request.user, fields)
    reply = fields.get("answer", "")
    if reply not in replies:
        raise InputError(f"The answer must be one of: {', '.join(replies)}.")
    answer, label = (Answer.NO, reply) if reply == Judgment.Label.DEPRECATED else (reply, "")
    return Judgment(
        project=request.project,
        user=request.user,
        key=fields.get("key") or new_key(),
        answer=answer,
        label=label,
        comment=fields.get("comment", ""),
    )
