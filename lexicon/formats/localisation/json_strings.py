"""Keyed files in JSON: flat or nested strings, Flutter's ARB, browser extensions' messages and Apple's .xcstrings."""

import json
import re
from collections.abc import Iterator

from lexicon.formats import limits
from lexicon.formats.files import InputFile
from lexicon.formats.language_codes import EXACT, WELL_KNOWN, base_language, closeness, file_tag
from lexicon.formats.localisation.families import places
from lexicon.formats.localisation.units import Unit, icu_forms, whole_text
from lexicon.formats.records import NOT_TO_TRANSLATE, OBSOLETE, UNTRANSLATED, ReadOptions, Report
from lexicon.formats.text import read_whole

Keys = tuple[str, ...]
Value = tuple[Keys, str, int]
TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[\[\]{},\n]|false')
PLURAL_KEY = re.compile(r"(.+[_.])(zero|one|two|few|many|other)")
MESSAGE_FIELDS = ("message", "defaultMessage", "string")
"""Where an entry is an object, as in browser extensions, FormatJS and Transifex, the rest is for developers."""
ABOUT_A_MESSAGE = ("description", "placeholders", "context", "developer_comment", "id")
ID_FIELDS = ("id", "key", "term")
XCODE_STATES = {"new": UNTRANSLATED, "needs_review": "marked for review, so nobody has confirmed it"}


def json_units(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Unit]:
    found = _values(file, options, report)
    values = _by_their_ids([(keys, text, line) for keys, text, line in found if keys and isinstance(text, str)])
    language = next((text for keys, text, _ in values if keys == ("@@locale",)), "")
    is_by_language = _are_languages({keys[0] if keys[1:] else "" for keys, _, _ in values}, file, options)
    others = {keys[:-1] for keys, _, _ in values if keys[-1] not in (*MESSAGE_FIELDS, *ABOUT_A_MESSAGE)}
    entries = {keys[:-1] for keys, _, _ in values if keys[1:] and keys[-1] in MESSAGE_FIELDS} - others
    names = {".".join(keys[is_by_language:]) for keys, _, _ in values}
    for keys, text, line in values:
        if keys[0].startswith(("@", "$schema")) or (keys == ("locale",) and file_tag(text)):
            continue
        if any(keys[:depth] in entries for depth in range(1, min(len(keys), 4))):
            if keys[-1] not in MESSAGE_FIELDS:
                continue
            keys = keys[:-1]
        name, form = _plural_form(".".join(keys[is_by_language:]), names)
        yield from icu_forms(Unit(name, text, line, form, keys[0] if is_by_language else language))


def _by_their_ids(values: list[Value]) -> list[Value]:
    """Entries in a list, as in go-i18n, may stand in another order in each file."""
    ids = {keys[:-1]: text for keys, text, _ in values if keys[-1] in ID_FIELDS and keys[1:] and keys[-2].isdecimal()}
    found = []
    for keys, text, line in values:
        depth = next((depth for depth in range(1, len(keys)) if keys[:depth] in ids), 0) if ids else 0
        if not depth:
            found.append((keys, text, line))
        elif keys[depth] not in (*ID_FIELDS, *ABOUT_A_MESSAGE):
            found.append(((*keys[: depth - 1], ids[keys[:depth]][: limits.KEY_CHARACTERS], *keys[depth:]), text, line))
    return found


def _are_languages(roots: set[str], file: InputFile, options: ReadOptions) -> bool:
    """As in Rails and vue-i18n, the top level may hold nothing but languages. A key such as `my` is not enough."""
    if not all(len(root.replace("_", "-").partition("-")[0]) == 2 and file_tag(root) for root in roots):
        return False
    likely = (*WELL_KNOWN, *options.languages, next(places(file.name)).language)
    return not set(map(base_language, roots)).isdisjoint(map(base_language, likely))


def _plural_form(key: str, keys: set[str]) -> tuple[str, str]:
    """`file_one` and `file_other` are forms of one string, but `step_one` and `step_two` are two strings."""
    plural = PLURAL_KEY.fullmatch(key)
    if not plural or (f"{plural[1]}two" in keys and f"{plural[1]}other" not in keys):
        return key, ""
    return plural[1][:-1], plural[2]


def xcstrings_units(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Unit]:
    """A string with no text in the source language is its own key."""
    values = list(_values(file, options, report))
    source = next((text for keys, text, _ in values if keys == ("sourceLanguage",) and isinstance(text, str)), "")
    codes = {keys[3] for keys, _, _ in values if keys[2:3] == ("localizations",) and keys[3:]}
    source = next((code for code in sorted(codes) if closeness(code, source) == EXACT), source)
    lines, skipped, units = {}, {}, []
    states = {keys[:-1]: text for keys, text, _ in values if keys[-1:] == ("state",) and isinstance(text, str)}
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
                state = "" if code == source else XCODE_STATES.get(states.get(keys[:-1], ""), "")
                units.append(Unit(key, text.replace("%arg", "%@"), line, form, code, code == source, state))
    written = {unit.key for unit in units if unit.is_source}
    units += [Unit(key, key, line, "", source, True) for key, line in lines.items() if key not in written]
    for unit in sorted(units, key=lambda unit: unit.line):
        yield unit._replace(skipped=skipped.get(unit.key, unit.skipped))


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
