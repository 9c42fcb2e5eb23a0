"""What each column of a glossary describes: the concept, one of its languages, or one term."""

import re
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

from lexicon.formats.glossaries.categories import (
    FLAGS,
    LANGUAGE_NAMES,
    PICKLISTS,
    TERM_NAMES,
    interpret,
    name_key,
    truth_of,
    without_stem_marks,
)
from lexicon.formats.glossaries.concepts import part_of_speech_of
from lexicon.formats.language_codes import WELL_KNOWN, code_for_label
from lexicon.formats.records import Extra, ReadOptions
from lexicon.formats.tables.columns import Layout, heading_key

SIDES = ("source", "target")
TERM_INFO = "terminfo"
"""memoQ's list of a term's settings."""
MEMOQ_WORDS = {"nonterm": Extra("forbidden", "true", ""), "casesense": Extra("case", "true", "")}
MEMOQ_DEFAULTS = frozenset({"", "casepermissive", "halfprefix"})
PHRASE_NAMES = frozenset({"tid", "exact", "number", "shorttranslation"})
CONCEPT_TOO = frozenset({"part_of_speech", "usage_note", "example"})
"""Alone at the end of a row, these describe the whole concept."""
TERM_WORD = re.compile(r"^term(?![^\W_])|(?<![^\W_])term$", re.IGNORECASE)
COPY_NUMBER = re.compile(r"_\d+$")


@dataclass
class TermColumn:
    language: str
    """`source`, `target`, or the code of another language."""
    at: int
    details: list[tuple[str, int]] = field(default_factory=list)


@dataclass
class Columns:
    terms: list[TermColumn]
    definitions: list[tuple[str, int]] = field(default_factory=list)
    """By language."""
    extras: list[tuple[str, int]] = field(default_factory=list)
    has_stem_marks: bool = False
    status_is_the_rows: bool = False
    """One status column ends the row, and does not say which of its terms it means."""

    def taken(self) -> set[int]:
        return {at for term in self.terms for _, at in term.details} | {at for _, at in self.definitions}

    def texts(self, cell: str) -> list[str]:
        """Synonyms joined by a bar. A bar with nothing on one side, as in `||`, is part of the term."""
        if self.has_stem_marks:
            cell = without_stem_marks(cell)
        terms = [" ".join(term.split()) for term in cell.split("|")]
        return terms if all(terms) else list(filter(None, [" ".join(cell.split())]))


def _is_detail(name: str) -> bool:
    return name in TERM_NAMES or name in FLAGS or name in PHRASE_NAMES or name == TERM_INFO


def _term_columns(layout: Layout, keys: list[str], options: ReadOptions, skipped: set[int]) -> list[TermColumn]:
    """memoQ and Phrase repeat a language's column for each synonym."""
    sides = dict(zip((layout.source, layout.target), SIDES, strict=True))
    headings = {keys[at]: side for at, side in sides.items() if at < len(keys) and keys[at]}
    if len(headings) < 2:
        headings = {}
    languages = (options.source, options.target, *WELL_KNOWN, "he", "no", "et", "ms", "id")
    found = []
    for at in range(max(len(keys), max(sides) + 1)):
        language = sides.get(at) or (headings.get(keys[at]) if at < len(keys) else "")
        # These are also the codes of Indonesian and Norwegian.
        if not language and at < len(keys) and at not in skipped and keys[at] not in ("id", "no"):
            language = code_for_label(
                TERM_WORD.sub("", layout.header[at]).strip(" _").removeprefix("(").removesuffix(")"), languages
            )
        if language:
            found.append(TermColumn(language, at))
    return found


def _named_owner(key: str, owners: dict[str, TermColumn]) -> tuple[TermColumn | None, str]:
    """The term that `English_Def`, `Gender (de)` or `source_status` names, and the rest of the heading."""
    for name in sorted(owners, key=len, reverse=True):
        for rest in (key.removeprefix(f"{name}_"), key.removesuffix(f"_{name}")):
            if rest != key and (_is_detail(name_key(rest)) or name_key(rest) in LANGUAGE_NAMES):
                return owners[name], rest
    return None, key


def plan_columns(layout: Layout, options: ReadOptions, fields: dict[str, int], *, is_swapped: bool) -> Columns:
    """`fields` are the columns that would be the concept's own. With `is_swapped`, `source_` names our target."""
    keys = [COPY_NUMBER.sub("", heading_key(cell)) for cell in layout.header]
    plan = Columns(_term_columns(layout, keys, options, set(fields.values())))
    by_place = {term.at: term for term in plan.terms}
    owners = {keys[term.at]: term for term in reversed(plan.terms) if term.at < len(keys) and keys[term.at]}
    roles = (layout.target, layout.source) if is_swapped else (layout.source, layout.target)
    owners |= {side: by_place[at] for side, at in zip(SIDES, roles, strict=True)}
    uses, last, before = Counter(keys), plan.terms[-1], None
    for at, key in enumerate(keys):
        if at in by_place:
            before = by_place[at]
            continue
        owner, rest = _named_owner(key, owners)
        name = name_key(rest)
        is_its_own = _is_detail(name) and (before is not last or TERM_NAMES.get(name) not in CONCEPT_TOO)
        if not owner and key and (uses[key] > 1 or is_its_own):
            owner = before
        if not owner and TERM_NAMES.get(name) == "status":
            owner = by_place[layout.target]
        if not owner:
            if at not in fields.values():
                plan.extras.append((layout.header[at].strip() or f"Column {at + 1}", at))
        elif name in LANGUAGE_NAMES:
            plan.definitions.append((owner.language, at))
        else:
            is_status = "status" in (TERM_NAMES.get(name), FLAGS.get(name, ("",))[0])
            if is_status and rest == key and uses[key] == 1 and before in (last, None):
                plan.status_is_the_rows = True
                owner = owner if owner.language in SIDES else by_place[layout.target]
            owner.details.append((rest if _is_detail(name) else layout.header[at].strip(), at))
    plan.has_stem_marks = any(name_key(key) in (TERM_INFO, "cid") for key in keys)
    return plan


def _term_info(cell: str) -> list[Extra]:
    found, unknown = [], []
    for word in cell.split(";"):
        if (key := name_key(word)) in MEMOQ_WORDS:
            found.append(MEMOQ_WORDS[key])
        elif part_of_speech_of(word) not in ("", "other"):
            found.append(Extra("pos", word, ""))
        elif PICKLISTS["gender"](word):
            found.append(Extra("gender", word, ""))
        elif key not in MEMOQ_DEFAULTS:
            unknown.append(word.strip())
    return found + [Extra("Term_Info", ";".join(unknown), "")] * bool(unknown)


def _is_understood(extra: Extra) -> bool:
    name = name_key(extra.name)
    if name in FLAGS:
        return truth_of(extra.value) is not None
    if extra.gives == "part_of_speech":
        return part_of_speech_of(extra.value) != "other" or name_key(extra.value) == "other"
    return bool(extra.gives) or (TERM_NAMES.get(name) == "status" and bool(PICKLISTS["status"](extra.value)))


def term_details(column: TermColumn, cells: list[str], number: int, count: int) -> dict[str, Any]:
    """Of the `number`th of the `count` terms in a cell. A list of statuses has one for each."""
    fields = []
    for name, at in column.details:
        text, key = cells[at].strip(), name_key(name)
        if TERM_NAMES.get(key) == "status" and len(words := text.split("|")) > 1:
            text = words[number].strip() if number < min(count, len(words)) else ""
        if key == TERM_INFO:
            fields += _term_info(text)
        elif text:
            fields.append(Extra(name, text, ""))
    if not fields:
        return {}
    values, extras = interpret(fields, TERM_NAMES)
    if "status" not in values and any(
        TERM_NAMES.get(name_key(e.name)) == "status" for e in fields if _is_understood(e)
    ):
        values["status"] = "admitted"
    return values | {"extras": tuple(extra for extra in extras if not _is_understood(extra))}


def unread(extra: Extra) -> str:
    """Words for the report if the field could have banned a term, and was not understood."""
    name = name_key(extra.name)
    if TERM_NAMES.get(name) == "status":
        return f"the status “{extra.value[:40]}” is not known, and was read as admitted."
    return f"“{extra.value[:40]}” under {extra.name} is neither true nor false, and was ignored." * (name in FLAGS)
