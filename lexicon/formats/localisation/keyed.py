"""Software's strings in keyed files, one for each language, paired by key."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import replace

from lexicon.formats.detection import KEYED_SUFFIXES, keyed_format
from lexicon.formats.files import InputFile
from lexicon.formats.language_check import check_languages
from lexicon.formats.language_codes import base_language, choose_sides, closeness, language_name, missing_languages
from lexicon.formats.localisation.families import families, places
from lexicon.formats.localisation.json_strings import json_units, xcstrings_units
from lexicon.formats.localisation.properties import properties_units
from lexicon.formats.localisation.units import Unit
from lexicon.formats.localisation.xml_strings import android_units, qt_units, resx_units
from lexicon.formats.markup import plain_text
from lexicon.formats.records import UNTRANSLATED, Message, NoRowsError, ReadOptions, Report
from mlcore.records import Segment

Strings = dict[str, dict[str, tuple[Unit, str]]]
"""One language's units, each with its file's name, by key and form."""
ALSO_SETTINGS = re.compile(r"(?<!strings)\.(?:json|properties|xml)$")
ORIGINAL = "original"
"""Stands for the language of a default file, or of a Qt source, that names none."""


def _fluent_units(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Unit]:
    from lexicon.formats.localisation.fluent import fluent_units  # Its parser is loaded only for such a file.

    return fluent_units(file, options, report)


READERS: dict[str, Callable[[InputFile, ReadOptions, Report], Iterator[Unit]]] = {
    "android": android_units, "resx": resx_units, "qt": qt_units, "json": json_units, "xcstrings": xcstrings_units,
    "properties": properties_units, "fluent": _fluent_units,
}  # fmt: skip


def strings_among(
    files: dict[str, InputFile], options: ReadOptions, named: Container[str] = ()
) -> dict[str, InputFile]:
    """The keyed files. Most JSON, XML and properties in a repository are settings, so these need a translation."""
    return {
        path: files[path]
        for family in families(path for path, file in files.items() if file.suffix in KEYED_SUFFIXES)
        for path in family
        if path in named or any(family.values()) or not ALSO_SETTINGS.search(path)
        if keyed_format(files[path], options)
    }


def keyed_messages(files: dict[str, InputFile], options: ReadOptions, report: Report) -> Iterator[Message]:
    """Each source string alone, then with each of its translations. `files` are by path, and all keyed."""
    for family in _families(files):
        languages, original = _read_family(files, family, options, report)
        source = _source_among(list(languages), original, options.source)
        if source is None:
            for code, strings in languages.items():
                report.skip("no file in the source language to pair it with", _first_file(strings), len(strings))
                report.note(f"{_first_file(strings)} is in {language_name(code)}, and its original was not found.")
            continue
        code = options.source or "en" if source == ORIGINAL else source
        yield from _alone(languages[source], code)
        for language, strings in languages.items():
            if language != source:
                yield from _paired(languages[source], strings, code, "en" if language == ORIGINAL else language, report)


def keyed_segments(
    files: dict[str, InputFile], options: ReadOptions, reports: Mapping[str, Report]
) -> Iterator[tuple[str, Segment]]:
    """As a corpus: the pairs of each target language that has a report, from one reading of each file."""
    whole, found = next(iter(reports.values())), False
    for family in _families(files):
        languages, _ = _read_family(files, family, options, whole)
        for target, report in reports.items():
            report.format, report.encoding = report.format or "keyed", whole.encoding
            sides = _sides(list(languages), replace(options, target=target), reports, report)
            for message in _paired(languages[sides[0]], languages[sides[1]], *sides, report) if sides else ():
                if message.skipped and not message.extra_form:
                    report.skip(message.skipped, f"{message.file}, line {message.line}")
                elif not message.extra_form:
                    found = True
                    yield target, Segment(message.source, message.target, message.file, str(message.line))
    if not found and not any(report.skipped for report in reports.values()):
        name, target = next(iter(files.values())).name, next(iter(reports))
        raise NoRowsError(
            (len(whole.languages) > 1 and missing_languages(name, whole.languages, replace(options, target=target)))
            or f"{name} has no translation beside it. Give the files of both languages together, named as in "
            f"{options.source}.json and {target}.json. If only their folders name the languages, as values and "
            f"values-{target} do, zip the folder that holds them."
        )


def keyed_pair(first: InputFile, second: InputFile, options: ReadOptions, report: Report) -> Iterator[Segment]:
    """Two files that were given as the source and its translation, unless their names say the opposite."""
    named = [next(places(file.name)).language for file in (first, second)]
    sides = choose_sides(named, options)
    is_swapped = options.reverse if sides == (None, None) else sides[0] == 1 or sides[1] == 0
    source, target = (second, first) if is_swapped else (first, second)
    files = {f"{options.source}/strings": source, f"{options.target}/strings": target}
    segments = (segment for _, segment in keyed_segments(files, options, {options.target: report}))
    return check_languages(segments, f"{first.name} and {second.name}", options) if None in sides else segments


def _sides(
    languages: list[str], options: ReadOptions, targets: Iterable[str], report: Report
) -> tuple[str, str] | None:
    """The two of a family's languages that serve this pair. One that fits another target better is left to that."""
    codes = [
        code
        for code in languages
        if code != ORIGINAL
        and max(closeness(code, options.source), closeness(code, options.target))
        >= max(closeness(code, other) for other in targets)
    ]
    source, target = ("" if at is None else codes[at] for at in choose_sides(codes, options))
    # Beside a file in the source language, the default one can only be taken for English.
    if ORIGINAL in languages and bool(source) != bool(target) and (target or base_language(options.target) == "en"):
        language = language_name(options.source if target else options.target)
        report.note(f"Strings that name no language were read as {language}.")
        return source or ORIGINAL, target or ORIGINAL
    return (source, target) if source and target else None


def keyed_source(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Message]:
    """The strings of a file that was given by itself, in whatever language its name suggests."""
    languages, original = _read_family({"": file}, {"": ""}, options, report)
    source = _source_among(list(languages), original, options.source) or original
    return _alone(languages.get(source, {}), options.source)


def _alone(strings: Strings, language: str) -> Iterator[Message]:
    for forms in strings.values():
        main = _main_form(forms)
        for form, (unit, name) in forms.items():
            yield Message(
                plain_text(unit.text), "", language, "", name, unit.line, unit.key, form, form != main, unit.skipped
            )


def _families(files: dict[str, InputFile]) -> Iterator[dict[str, str]]:
    """A Qt file or a string catalogue holds its own original, so it needs no other."""
    for family in families(files):
        alone = [path for path in family if files[path].suffix in (".ts", ".xcstrings")]
        yield from [{path: family[path]} for path in alone] or [family]


def _read_family(
    files: dict[str, InputFile], family: dict[str, str], options: ReadOptions, report: Report
) -> tuple[dict[str, Strings], str]:
    """Its strings by language, and the language that the others were translated from, if the files tell."""
    languages, original = defaultdict[str, Strings](dict), ORIGINAL
    for path, named in family.items():
        file = files[path]
        # A language that nobody has begun is often an empty file.
        reader = READERS.get(keyed_format(file, options)) if file.head.strip() else None
        for unit in reader(file, options, report) if reader else ():
            language = unit.language or (
                "" if unit.is_source else named or (options.target if reader is qt_units else "")
            )
            original = language if unit.is_source and language else original
            languages[language or ORIGINAL].setdefault(unit.key, {})[unit.form] = unit, file.name
    for code in languages.keys() - {ORIGINAL}:
        report.name_language(code)
    report.languages.sort()
    if ORIGINAL not in languages and original == ORIGINAL and "en" not in map(base_language, languages):
        languages |= _keys_as_original(languages)
    return dict(languages), original


def _keys_as_original(languages: dict[str, Strings]) -> dict[str, Strings]:
    """In Laravel and some i18next projects the English text is the key, and has no file of its own."""
    units = {key: next(iter(forms.values())) for strings in languages.values() for key, forms in strings.items()}
    if 2 * sum(" " in key for key in units) <= len(units):
        return {}
    return {ORIGINAL: {key: {"": (unit._replace(text=key, form=""), name)} for key, (unit, name) in units.items()}}


def _source_among(codes: list[str], original: str, wanted: str) -> str | None:
    if not wanted and original in codes:
        return original
    best = max(codes, key=lambda code: closeness(code, wanted or "en"), default="")
    return best if closeness(best, wanted or "en") else ORIGINAL if ORIGINAL in codes else None


def _paired(sources: Strings, targets: Strings, source: str, target: str, report: Report) -> Iterator[Message]:
    for key, forms in targets.items():
        originals, main = sources.get(key), _main_form(forms)
        if not originals:
            unit, name = forms[main]
            report.skip("its key is not in the source language's file", f"{name}, line {unit.line}")
            continue
        for form, (unit, name) in forms.items():
            # A form that the source language lacks, such as Polish `few`, translates its general one.
            like = form if form in originals else "other" if form and "other" in originals else _main_form(originals)
            original, text = originals[like][0], plain_text(unit.text)
            skipped = original.skipped or ("" if text else UNTRANSLATED) or unit.skipped
            yield Message(
                plain_text(original.text), text, source, target, name, unit.line, key, form, form != main, skipped
            )


def _main_form(forms: dict[str, tuple[Unit, str]]) -> str:
    return next((form for form in ("", "one", "other") if form in forms), next(iter(forms)))


def _first_file(strings: Strings) -> str:
    return next(name for forms in strings.values() for _, name in forms.values())
