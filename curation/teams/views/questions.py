"""Asking about one item, a member of a set or a word pair, outside the screens that hand them out."""

from collections.abc import Sequence
from typing import Any

from curation.judgments.replies import WORD_PAIR_REPLIES
from curation.models import Item
from curation.word_pairs.evidence import evidence_for
from lexicon.data.concordances import lines_for
from lexicon.views.access import ProjectRequest


def question_context(request: ProjectRequest, item: Item, *, with_context: bool) -> dict[str, Any]:
    """For teams/asked.html and teams/lines.html."""
    pair = request.pair = request.project.pair_of(item)
    if not item.candidate_set:
        # Longer expressions from the corpus are context too.
        return evidence_for(pair, item) | ({} if with_context else {"lines": [], "completions": []})
    seed = pair.items.with_terms().get(pk=item.candidate_set.seed_id or 0)
    context: dict[str, Any] = {"item": item, "seed": seed}
    if with_context:
        context["lines"] = lines_for(pair, item.source.text, item.target.text)
        context["seed_lines"] = lines_for(pair, seed.source.text, seed.target.text)
    return context


def replies_on(item: Item, on_a_member: Sequence[str]) -> Sequence[str]:
    return on_a_member if item.candidate_set_id else WORD_PAIR_REPLIES
