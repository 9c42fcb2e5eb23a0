"""Keyed files in JSON: flat or nested strings, Flutter's ARB, browser extensions' messages and Apple's .xcstrings."""

import json
import re
from collections.abc import Iterator

from lexicon.formats import limits
from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import file_tag
from lexicon.formats.localisation.units import Unit, icu_forms, whole_text
from lexicon.formats.records import NOT_TO_TRANSLATE, OBSOLETE, ReadOptions, Report
from lexicon.formats.text import read_whole

Keys = tuple[str, ...]
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[\[\]{},\n]|false')
PLURAL_KEY = re.compile(r"(.+)[_.](zero|one|two|few|many|other)")
MESSAGE_FIELDS = ("message", "defaultMessage", "string")
"""Where an entry is an object, as in browser extensions, FormatJS and Transifex, the rest is for developers."""
ABOUT_A_MESSAGE = ("description", "placeholders", "context", "developer_comment", "id")


def json_units(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Unit]:
    values = [value for value in _values(file, options, report) if isinstance(value[1], str)]
    language = next((str(text) for keys, text, _ in values if keys == ("@@locale",)), "")
    roots = {keys[0] if keys[1:] else "" for keys, _, _ in values if keys}
    # As in Rails and vue-i18n, the top level may hold nothing but languages.
    is_by_language = all(len(root.replace("_", "-").partition("-")[0]) == 2 and file_tag(root) for root in roots)
    others = {keys[:-1] for keys, _, _ in values if keys and keys[-1] not in (*MESSAGE_FIELDS, *ABOUT_A_MESSAGE)}
    entries = {keys[:-1] for keys, _, _ in values if keys[1:] and keys[-1] in MESSAGE_FIELDS} - others
    for keys, text, line in values:
        if not keys or keys[0].startswith(("@", "$schema")):
            continue
        if any(keys[:depth] in entries for depth in range(1, min(len(keys), 4))):
            if keys[-1] not in MESSAGE_FIELDS:
                continue
            keys = keys[:-1]
        key = ".".join(keys[is_by_language:])
        plural = PLURAL_KEY.fullmatch(key)
        name, form = plural.groups() if plural else (key, "")
        yield from icu_forms(Unit(name, str(text), line, form, keys[0] if is_by_language else language))


def xcstrings_units(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Unit]:
    """A string with no text in the source language is its own key."""
    values = list(_values(file, options, report))
    source = next((text for keys, text, _ in values if keys == ("sourceLanguage",) and isinstance(text, str)), "")
    lines, skipped, units = {}, {}, []
    for keys, text, line in values:
        match keys:
            case ("strings", key):
                lines[key] = line
            case ("strings", key, "shouldTranslate") if text is False:
                skipped[key] = NOT_TO_TRANSLATE
            case ("strings", key, "extractionState") if text == "stale":
                skipped[key] = OBSOLETE
            case ("strings", key, "localizations", code, *path, "stringUnit", "value") if isinstance(text, str):
                form = ".".join(step for step in path if step not in ("variations", "plural", "device"))
                units.append(Unit(key, text, line, form, code, code == source))
    written = {unit.key for unit in units if unit.is_source}
    units += [Unit(key, key, line, "", source, True) for key, line in lines.items() if key not in written]
    for unit in sorted(units, key=lambda unit: unit.line):
        yield unit._replace(skipped=skipped.get(unit.key, ""))


def _values(file: InputFile, options: ReadOptions, report: Report) -> Iterator[tuple[Keys, str | bool | None, int]]:
    """Each string and `false` with the keys that lead to it and its line, and None where an object or list opens."""
    text = read_whole(file, options, report, limits.KEYED_BYTES)
    if sum(map(text.count, ",[{")) > limits.KEYED_VALUES:
        raise file.error(1, f"the file has more than the limit of {limits.KEYED_VALUES:,} JSON values. Split it.")
    # The library checks the syntax, but cannot tell on which line a value stands.
    try:
        json.loads(text, strict=False, parse_int=str, object_pairs_hook=len)
    except json.JSONDecodeError as error:
        raise file.error(error.lineno, f"the JSON is broken or cut short ({error.msg}). Mend it.") from error
    except RecursionError as error:
        raise file.error(1, f"the JSON nests past the limit of {limits.KEY_DEPTH} deep. Flatten it.") from error
    path: list[str | int | None] = []
    line = 1
    for token in (found[0] for found in TOKEN.finditer(text)):
        if token == "\n":
            line += 1
        elif token == ",":
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
        elif token in "]}":
            path.pop()
        elif path and path[-1] is None:
            path[-1] = whole_text(json.loads(token, strict=False))
        elif token in "[{":
            keys = tuple(map(str, path))
            # Every string below repeats these keys in its own.
            is_long = file.suffix != ".xcstrings" and sum(map(len, keys)) > limits.KEY_CHARACTERS
            if is_long or len(path) >= limits.KEY_DEPTH:
                raise file.error(
                    line,
                    f"the keys nest past the limit of {limits.KEY_DEPTH} deep or {limits.KEY_CHARACTERS:,} characters. "
                    "Flatten them.",
                )
            yield keys, None, line
            path.append(0 if token == "[" else None)
        else:
            yield tuple(map(str, path)), token != "false" and whole_text(json.loads(token, strict=False)), line
            line += token.count("\n")
