"""Which keyed files are translations of one another, and in which languages, told from their paths."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lexicon.formats.language_codes import file_tag

CODE = r"[A-Za-z]{2,3}(?:[-_][A-Za-z]{4})?(?:[-_](?:[A-Za-z]{2}|\d{3}))?"
ANDROID_FOLDER = re.compile(r"values(?:-mcc\d+)?(?:-mnc\d+)?(-(?:b\+([\w+]+)|([a-z]{2,3}(?:-r[A-Z]{2})?)))(?:-.*)?")
FOLDER = re.compile(rf"({CODE})(?:\.lproj)?")
IN_A_NAME = re.compile(rf"(?=((?:^|[._-])({CODE}))(?:\.|$))")
REGION = re.compile(r"(?<=(?<![a-z])[a-z]{2})[_-][A-Z]{2}")
"""The end of `pt_BR` is not Breton."""


class Place(NamedTuple):
    """Where a path names a language. The family is the path without that part."""

    language: str
    before: str
    after: str

    @property
    def family(self) -> str:
        parts = list(filter(None, (self.before + self.after).split("/")))
        # Android merges all the files in a folder, so a string may be in another file than its translation.
        is_android = len(parts) > 1 and parts[-2].partition("-")[0] == "values" and parts[-1].endswith(".xml")
        return "/".join([*parts[:-1], "*.xml"] if is_android else parts)


def places(path: str) -> Iterator[Place]:
    """Every reading of a path, the likeliest first. The last is that it names no language."""
    folders, slash, name = path.rpartition("/")
    stem = name.removesuffix(".gz").rpartition(".")[0]
    in_name = [
        Place(tag, folders + slash + name[: found.start()], name[found.end(1) :])
        for found in IN_A_NAME.finditer(stem)
        if (tag := file_tag(found[2])) and not REGION.match(stem, found.start())
    ]
    is_whole = [place for place in in_name[:1] if place.before == folders + slash]
    in_folders, end = [], len(folders)
    for folder in reversed(folders.split("/")):
        start = end - len(folder)
        if android := ANDROID_FOLDER.fullmatch(folder):
            tag = file_tag((android[2] or android[3].replace("-r", "-")).replace("+", "-"))
            in_folders.append(Place(tag, path[: start + android.start(1)], path[start + android.end(1) :]))
        elif found := FOLDER.fullmatch(folder):
            in_folders.append(Place(file_tag(found[1]), path[:start], path[end:]))
        end = start - 1
    # `de/messages_de.json` names its language twice.
    for folder_place in in_folders[:1]:
        for place in in_name:
            if place.language == folder_place.language:
                rest = place.before[len(path) - len(folder_place.after) :] + place.after
                yield Place(place.language, folder_place.before, rest)
    yield from is_whole
    yield from (place for place in in_folders[:1] + in_name[len(is_whole) :] + in_folders[1:] if place.language)
    yield Place("", path, "")


def families(paths: Iterable[str]) -> list[dict[str, str]]:
    """Each family's paths with their languages, empty for a default file such as `values/strings.xml`.

    Many short words are also codes (`sign_in`, `nav`), so a path is read in the way that gives it most relatives.
    """
    readings = {path: list(places(path)) for path in paths}
    languages = defaultdict(set)
    for place in (place for found in readings.values() for place in found):
        languages[place.family].add(place.language.partition("-")[0])

    def support(place: Place) -> int:
        """Nearly any three letters are some language's code, so they count for nothing themselves."""
        return sum(len(code) <= 2 for code in languages[place.family])

    found = defaultdict[str, dict[str, str]](dict)
    for path, options in readings.items():
        place = max(options, key=support)
        found[place.family][path] = place.language
    return list(found.values())
