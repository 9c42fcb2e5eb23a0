"""A row of the grid as plain data, for the screen and the API."""

from typing import Any

from curation.terms.presenting import cell_of
from curation.translations.grid import GridRow

STANDING = {"sure": "open", "doubtful": "open", "drifted": "kept"}


def standing_of(row: GridRow, code: str) -> dict[str, Any]:
    cell, decision = row.cells[code], row.decisions.get(code)
    standing: dict[str, Any] = {"state": STANDING.get(cell.state, cell.state)}
    if standing["state"] == "kept":
        standing["translations"] = {code: cell.terms[0].text if cell.terms else row.source}
    if decision and decision.decision:
        standing["decision"] = decision.decision
        standing |= {"by": decision.by, "at": decision.at} if standing["state"] in ("kept", "rejected") else {}
    return standing


def describe_cell(row: GridRow, code: str) -> dict[str, Any]:
    cell = row.cells[code]
    return {
        **cell_of(cell.suggestion),
        "drifted": cell.state == "drifted",
        "proposed": bool(cell.terms) and not cell.terms[0].approved,
        "others": [term.text for term in cell.terms[1:]],
        "avoid": cell.deprecated,
        "looked_up": cell.looked_up or row.source,
        "standing": standing_of(row, code),
    }


def describe(row: GridRow) -> dict[str, Any]:
    return {
        "term": str(row.concept.pk),
        "concept": row.concept.pk,
        "source": row.source,
        "definition": row.concept.definition,
        "cells": {code: describe_cell(row, code) for code in row.cells},
    }
