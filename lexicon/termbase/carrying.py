"""Combining the languages and fields that concepts only carry, in the form that `Concept.carried` stores them."""

from collections.abc import Mapping, Sequence
from typing import Any

CARRIED = ("extras", "source_extras", "target_extras", "other_languages")
Stored = dict[str, Any]


def renewed(old: list[Stored], new: list[Stored]) -> list[Stored]:
    """A field in `new` takes the place of those of its name."""
    names = {extra["name"] for extra in new}
    combined = [*new, *(extra for extra in old if extra["name"] not in names)]
    return old if len(combined) == len(old) and all(extra in old for extra in new) else combined


def _by(name: str, old: list[Stored], new: list[Stored]) -> list[Stored]:
    """Languages by code, or terms by text. The new update the old and remove nothing."""
    found = {each[name]: each for each in old}
    for each in new:
        known = found.get(each[name], {})
        both = found[each[name]] = known | {key: value for key, value in each.items() if value or key not in known}
        if "extras" in both:
            both["extras"] = renewed(known.get("extras", []), each.get("extras", []))
        if "terms" in both:
            both["terms"] = _by("text", known.get("terms", []), each["terms"])
    return list(found.values())


def carry(old: Mapping[str, Any], new: Mapping[str, Any]) -> Stored:
    combined = {name: renewed(old.get(name, []), new.get(name, [])) for name in CARRIED if name != "other_languages"}
    combined["other_languages"] = _by("code", old.get("other_languages", []), new.get("other_languages", []))
    return {name: value for name, value in combined.items() if value}


def without_carried(
    merged: Mapping[str, Any], given: Mapping[str, Any], differences: Sequence[Sequence[str]]
) -> Stored:
    """Take back what a merge brought. Its `differences` say what the survivor had before, in words."""
    before = {what: was for what, source, target, was, _ in differences if not (source or target)}
    kept = {
        name: [
            extra
            for extra in merged.get(name, [])
            if extra not in given.get(name, []) or extra["value"] in before.get("other fields", extra["value"])
        ]
        for name in CARRIED
        if name != "other_languages"
    }
    theirs = {each["code"]: {term["text"] for term in each["terms"]} for each in given.get("other_languages", [])}

    def is_own(code: str, text: str) -> bool:
        had = before.get(f"language {code}")
        return had is None or text not in theirs.get(code, ()) or f"; {text} (" in f"; {had}"

    languages = (
        each | {"terms": [term for term in each["terms"] if is_own(each["code"], term["text"])]}
        for each in merged.get("other_languages", [])
    )
    kept["other_languages"] = [each for each in languages if each["terms"]]
    return {name: value for name, value in kept.items() if value}
