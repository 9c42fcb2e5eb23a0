"""A listed term as plain data, for the screen, the API and the spreadsheet."""

from typing import Any

from curation.models import TermItem
from curation.terms.listing import STATE_AFTER, Listed, Listing
from mlcore.terms import Mark

TRANSLATIONS_SHOWN = 9
FORMS_SHOWN = 6
THINNING = 0.4


def standing_of(item: TermItem | None, otherwise: str = "open") -> dict[str, Any]:
    if not item or not (row := item.standing):
        return {"state": otherwise}
    state = STATE_AFTER[row.answer]
    return {
        "state": state,
        "source": row.source,
        "target": row.target,
        "untranslated": row.untranslated,
        "decision": row.decision_id,
        "by": row.decision.user.username,
        "at": row.decision.created_at,
        "concept": item.concept_id if state == "kept" else None,
    }


def describe(listed: Listed) -> dict[str, Any]:
    """`source` and `target` are the proposal. What was kept is under `standing`."""
    entry, standing = listed.entry, standing_of(listed.item, listed.state)
    return {
        "term": listed.term,
        "source": entry.source if entry else standing.get("source", listed.term),
        "target": entry.target if entry else standing.get("target", ""),
        "frequency": entry.frequency if entry else None,
        "marks": [str(mark.name).lower() for mark in Mark if entry and mark in entry.marks],
        "translations": [
            {"text": each.text, "count": each.count, "share": round(each.share, 3)}
            for each in (entry.translations[:TRANSLATIONS_SHOWN] if entry else ())
        ],
        "forms": [form.text for form in entry.forms[:FORMS_SHOWN]] if entry else [],
        "full_form": entry.full_form if entry else "",
        "abbreviation": entry.abbreviation if entry else "",
        "standing": standing,
    }


def outlook_in_words(listing: Listing) -> str:
    outlook = listing.ranking.outlook
    if outlook.recent_share is None:
        return "Keep what belongs in your glossary. The terms further down are ranked anew as you decide."
    if outlook.running_out:
        return (
            f"Good terms are running out: only {outlook.recent_share:.0%} of the latest were kept. You can stop here."
        )
    if outlook.recent_share >= THINNING:
        return f"{outlook.recent_share:.0%} of the latest terms were kept, and more good ones are likely to come."
    ahead = (
        "but the best of the rest look better" if outlook.next_share >= THINNING else "so good ones are getting fewer"
    )
    return f"Only {outlook.recent_share:.0%} of the latest terms were kept, {ahead}."
