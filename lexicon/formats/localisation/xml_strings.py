"""Keyed files in XML: Android resources, .NET's .resx and Qt Linguist's .ts."""

import re
from collections.abc import Iterator

from lexicon.formats import limits
from lexicon.formats.files import InputFile
from lexicon.formats.localisation.units import Unit, whole_text
from lexicon.formats.markup import GAP
from lexicon.formats.records import NOT_TO_TRANSLATE, OBSOLETE, ReadOptions, Report
from lexicon.formats.xml_stream import Element, attribute, child, inner_text, local_name, read_units

ANDROID_ESCAPE = re.compile(r'\\u([0-9a-fA-F]{4})|\\(.)|"', re.DOTALL)
ANDROID_REFERENCE = re.compile(r"\s*[@?][\w.:+*/]+\s*")
# Windows Forms keeps the names, types and places of its controls beside their text.
RESX_NOT_TEXT = re.compile(r">>|.*\.(?:Name|Type|Parent|ZOrder|Mask|ImageKey)$")
QT_STATES = {
    "unfinished": "unfinished translation, which nobody has confirmed",
    "obsolete": OBSOLETE,
    "vanished": OBSOLETE,
}


def android_units(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Unit]:
    for element in read_units(file, ("string", "string-array", "plurals"), options, report, limits.KEYED_BYTES):
        name = "/".join(filter(None, (element.get("name"), element.get("product", "").removeprefix("default"))))
        skipped = NOT_TO_TRANSLATE if element.get("translatable") == "false" else ""
        language = attribute(element.getparent(), "locale")
        for at, item in enumerate([element] if local_name(element) == "string" else element.iterchildren("{*}item")):
            text = inner_text(item, _android_stand_in)
            if not ANDROID_REFERENCE.fullmatch(text):
                key = f"{name}[{at}]" if local_name(element) == "string-array" else name
                text = whole_text(ANDROID_ESCAPE.sub(_android_character, text))
                yield Unit(key, text, item.sourceline, item.get("quantity", ""), language, skipped=skipped)


def _android_stand_in(element: Element) -> str | None:
    """`xliff:g` wraps what is not to be translated."""
    return {"g": GAP, "br": " "}.get(local_name(element))


def _android_character(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else {"n": "\n", "t": "\t"}.get(escape[2], escape[2] or "")


def resx_units(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Unit]:
    for element in read_units(file, ("data",), options, report, limits.KEYED_BYTES):
        name, value = element.get("name", ""), child(element, "value")
        is_text = element.get("type", "System.String").partition(",")[0] == "System.String"
        if value is not None and is_text and not element.get("mimetype") and not RESX_NOT_TEXT.match(name):
            yield Unit(name, inner_text(value), value.sourceline)


def qt_units(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Unit]:
    context = ""
    for number, element in enumerate(read_units(file, ("name", "message"), options, report, limits.KEYED_BYTES)):
        if local_name(element) == "name":
            context = inner_text(element)[:200]
            continue
        root, source, target = element.getroottree().getroot(), child(element, "source"), child(element, "translation")
        key, skipped = (
            element.get("id") or f"{context}/{number}",
            QT_STATES.get("" if target is None else target.get("type"), ""),
        )
        yield Unit(
            key, inner_text(source, _qt_stand_in), (element if source is None else source).sourceline,
            language=root.get("sourcelanguage", ""), is_source=True, skipped=OBSOLETE * (skipped == OBSOLETE),
        )  # fmt: skip
        forms = [] if target is None else list(target.iterchildren("{*}numerusform")) or [target]
        for at, form in enumerate(forms):
            # Of a text in several lengths, the first is the longest.
            text = inner_text(next(form.iterchildren("{*}lengthvariant"), form), _qt_stand_in)
            yield Unit(key, text, form.sourceline, str(at or ""), root.get("language", ""), skipped=skipped)


def _qt_stand_in(element: Element) -> str | None:
    """`byte` codes a control character."""
    return " " if local_name(element) == "byte" else None
