"""XLIFF 1.1, 1.2 and 2.x, with the dialects of Trados, memoQ and Phrase."""

from collections.abc import Iterator

from lexicon.formats.files import InputFile
from lexicon.formats.language_check import LanguageCheck
from lexicon.formats.language_codes import missing_languages, side_closeness
from lexicon.formats.markup import plain_text
from lexicon.formats.memories.cat_tools import (
    UNTRANSLATED_COPY,
    gap_for_code,
    gap_for_placeholder,
    is_untranslated_copy,
)
from lexicon.formats.records import NOT_TO_TRANSLATE, SKIPPED, Message, NoRowsError, ReadOptions, Report
from lexicon.formats.xml_stream import Element, attribute, child, inner_text, language_of, local_name, read_units
from mlcore.records import Segment

Part = tuple[str, Element | None, Element | None]
"""A segment's id within its unit, its source and its target."""


def read_xliff(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    check, found, foreign = LanguageCheck(file.name, options), False, False
    for message in xliff_messages(file, options, report):
        codes = message.source_language, message.language
        swap = _is_swapped(codes, options)
        foreign = foreign or swap is None
        if reason := "in other languages" if swap is None else message.skipped:
            report.skip(reason, f"{file.name}, unit {message.unit}")
            yield SKIPPED
            continue
        source, target = (message.target, message.source) if swap else (message.source, message.target)
        if not any(codes) and check.rows < 1000:
            check.see(source, target)
        found = True
        yield Segment(source, target, file.name, message.unit)
    check.finish()
    if foreign and not found and (problem := missing_languages(file.name, report.languages, options)):
        raise NoRowsError(problem)


def xliff_messages(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Message]:
    for number, unit in enumerate(read_units(file, ("trans-unit", "unit"), options, report), 1):
        unit_id, codes, parts = unit.get("id") or str(number), _languages(unit), segment_elements(unit)
        for code in codes:
            report.name_language(code)
        is_locked = _inherited(unit, "translate") == "no"
        for part_id, *elements in parts:
            source, target = (plain_text(inner_text(side, _stand_in)) for side in elements)
            if is_locked:
                skipped = NOT_TO_TRANSLATE
            elif not source or not target:
                skipped = "untranslated: the target is empty" if source else "no source text"
            else:
                skipped = UNTRANSLATED_COPY * is_untranslated_copy(source, target, _states(unit, part_id, elements[1]))
            line = (unit if elements[1] is None else elements[1]).sourceline
            place = f"{unit_id}/{part_id}" if len(parts) > 1 else unit_id
            yield Message(source, target, *codes, file.name, line, place, skipped=skipped)


def segment_elements(unit: Element) -> list[Part]:
    return _segments(unit) if local_name(unit) == "unit" else _marked_segments(unit)


def _inherited(element: Element, *attributes: str) -> str:
    values = (holder.get(name) for holder in (element, *element.iterancestors()) for name in attributes)
    return next(filter(None, values), "").strip()


def _languages(unit: Element) -> tuple[str, str]:
    source, target = child(unit, "source"), child(unit, "target")
    return (
        _inherited(unit, "source-language", "srcLang") or ("" if source is None else language_of(source)),
        _inherited(unit, "target-language", "trgLang") or ("" if target is None else language_of(target)),
    )


def _is_swapped(codes: tuple[str, str], options: ReadOptions) -> bool | None:
    """Whether the file's source is the project's target; None when it is in other languages."""
    first, second = (side_closeness(code, options) if code else (1, 1) for code in codes)
    straight, crossed = first[0] * second[1], first[1] * second[0]
    if straight != crossed:
        return crossed > straight
    return options.reverse if straight or not options.check_languages else None


def _segments(unit: Element) -> list[Part]:
    return [
        (segment.get("id") or str(number), child(segment, "source"), child(segment, "target"))
        for number, segment in enumerate(unit.iterchildren("{*}segment"), 1)
    ]


def _marked_segments(unit: Element) -> list[Part]:
    """Trados packs a paragraph into one unit, and marks its sentences."""
    target = child(unit, "target")
    sources, targets = _marks(child(unit, "seg-source")), _marks(target)
    if sources and targets:
        return [(mark_id, mark, targets.get(mark_id)) for mark_id, mark in sources.items()]
    return [("", child(unit, "source"), target)]


def _marks(element: Element | None) -> dict[str, Element]:
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid", ""): mark for mark in marks if mark.get("mtype") == "seg"}


def _states(unit: Element, part_id: str, target: Element | None) -> Iterator[str]:
    """A segment's state, wherever XLIFF 1.2, XLIFF 2, memoQ, Phrase or Trados puts it."""
    for holder in () if target is None else (target, *target.iterancestors("{*}target", "{*}segment"), unit):
        yield from (attribute(holder, name) for name in ("state", "status"))
    if attribute(unit, "confirmed") == "0":
        yield "untranslated"
    for mark in unit.iterfind("{*}seg-defs/{*}seg"):
        if mark.get("id") == part_id and mark.get("conf", "Draft") in ("Draft", "Unspecified"):
            yield "untranslated"


def _stand_in(element: Element) -> str | None:
    name = local_name(element)
    if name in ("bpt", "ept", "it", "ut"):
        return gap_for_code(element.text or "")
    if name in ("ph", "x"):
        code = element.text or element.get("equiv-text") or element.get("equiv") or element.get("disp") or ""
        return gap_for_placeholder(code, element.get("ctype") or element.get("subType") or "")
    if name == "cp":
        return " "
    is_deleted = element.get("mtype") in ("x-sdl-deleted", "x-mq-tc-del") or attribute(element, "tctype") == "del"
    return "" if is_deleted else None
