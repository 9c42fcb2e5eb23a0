"""A listed term as plain data, for the screens, the API and the spreadsheet."""

from typing import Any

from curation.judgments.term_states import TermState
from curation.terms.listing import Listed
from mlcore.terms import Entry, Outlook, Suggestion

TRANSLATIONS_SHOWN = 9
FORMS_SHOWN = 6
THINNING = 0.4


def standing_of(standing: TermState | None, otherwise: str = "open") -> dict[str, Any]:
    if not standing or standing.state == "taken":
        return {"state": standing.state if standing else otherwise}
    decided = {"decision": standing.decision, "by": standing.by, "at": standing.at} if standing.decision else {}
    return {
        "state": standing.state,
        "source": standing.source or standing.text,
        "translations": dict(standing.translations),
        "untranslated": standing.untranslated,
        "concept": standing.concept,
        **decided,
    }


def cell_of(suggestion: Suggestion) -> dict[str, Any]:
    """One language's translations of a term. `target` is the proposal."""
    shown = suggestion.translations[:TRANSLATIONS_SHOWN]
    return {
        "target": shown[0].text if shown else "",
        "translations": [
            {"text": each.text, "count": each.count, "share": round(each.share, 3), "as_written": each.as_written}
            for each in shown
        ],
        "uses": suggestion.uses,
        "sure": suggestion.sure,
    }


def marks_of(entry: Entry) -> list[str]:
    return [str(mark.name).lower() for mark in entry.marks]


def describe(listed: Listed) -> dict[str, Any]:
    """`source` and the cells are the proposal. What was kept is under `standing`."""
    entry, standing = listed.entry, standing_of(listed.standing, listed.state)
    return {
        "term": listed.term,
        "source": entry.source if entry else standing.get("source", listed.term),
        "as_written": bool(entry and entry.source_as_written),
        "frequency": entry.frequency if entry else None,
        "marks": marks_of(entry) if entry else [],
        "cells": {code: cell_of(each) for code, each in listed.suggestions.items()},
        "forms": [form.text for form in entry.forms[:FORMS_SHOWN]] if entry else [],
        "full_form": entry.full_form if entry else "",
        "abbreviation": entry.abbreviation if entry else "",
        "standing": standing,
    }


def outlook_in_words(outlook: Outlook, *, fixed: bool) -> str:
    if outlook.recent_share is None:
        learning = "The order is fixed." if fixed else "The terms further down are ranked anew as you decide."
        return f"Keep what belongs in your glossary. {learning}"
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
