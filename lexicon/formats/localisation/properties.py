"""Java's .properties files, as `java.util.Properties.load` reads them."""

import re
from collections.abc import Iterator

from lexicon.formats import limits
from lexicon.formats.files import InputFile
from lexicon.formats.localisation.units import Unit, icu_forms, whole_text
from lexicon.formats.records import ReadOptions, Report
from lexicon.formats.text import choose_encoding, read_lines

ENTRY = re.compile(r"((?:[^\\=: \t\f]|\\.)*+)[ \t\f]*+[=:]?[ \t\f]*+(.*)", re.DOTALL)
ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|(.))", re.DOTALL)
CHOICE = re.compile(r"\{\d{1,3},\s*choice\s*,((?:[^{}]|\{[^{}]{0,100}\}){1,2000}+)\}")
BRANCH = re.compile(r"\s*(-?[\d.∞]{1,20})\s*([#<≤])(.*)", re.DOTALL)
WHITE_SPACE = {"n": "\n", "t": "\t", "r": "\r", "f": "\f"}


def properties_units(file: InputFile, options: ReadOptions, report: Report) -> Iterator[Unit]:
    for line, entry in _entries(read_lines(file, choose_encoding(file, options, report), limits.KEYED_BYTES)):
        key, text = (whole_text(ESCAPE.sub(_character, part)) for part in ENTRY.findall(entry)[0])
        # MessageFormat doubles an apostrophe.
        yield from icu_forms(Unit(key, CHOICE.sub(_as_icu, text).replace("''", "'"), line))


def _entries(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    """A line that ends in an odd number of backslashes goes on in the next."""
    parts: list[str] = []
    for number, raw in enumerate((*lines, ""), 1):
        line = raw.rstrip("\r").lstrip(" \t\f")
        if not parts and (not line or line[0] in "#!"):
            continue
        if (len(line) - len(line.rstrip("\\"))) % 2:
            parts.append(line[:-1])
        else:
            yield number - len(parts), "".join([*parts, line])
            parts = []


def _as_icu(choice: re.Match[str]) -> str:
    """MessageFormat's older way to a plural, as in `{0,choice,1#one file|1<{0} files}`."""
    branches = [branch for part in choice[1].split("|") if (branch := BRANCH.fullmatch(part))]
    names = ["one" if branch.group(1, 2) == ("1", "#") else f"={branch[1]}" for branch in branches[:-1]] + ["other"]
    return "{0,plural," + "".join(f"{name}{{{each[3]}}}" for name, each in zip(names, branches, strict=False)) + "}"


def _character(escape: re.Match[str]) -> str:
    return chr(int(escape[1], 16)) if escape[1] else WHITE_SPACE.get(escape[2], escape[2])
