"""What every keyed file is read into."""

import re
from collections.abc import Iterator
from typing import NamedTuple

ICU_START = re.compile(r"\{\s*\w{1,100}\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\d+)?")
ICU_BRANCH = re.compile(r"\s*([^\s{}]{1,60})\s*\{")
BRACE = re.compile(r"[{}]")
FORMS_READ = 32


class Unit(NamedTuple):
    """One string of a keyed file, with the file's escapes undone and its placeholders still in it."""

    key: str
    text: str
    line: int
    form: str = ""
    """A plural category such as `few`, or another variant's name."""
    language: str = ""
    """Empty unless the file itself says."""
    is_source: bool = False
    """In a file that holds the original together with its translations."""
    skipped: str = ""
    """Why it is not a confirmed translation."""


def whole_text(text: str) -> str:
    """JSON and Java escape a character past U+FFFF as two halves. A lone half, or a null, cannot be stored."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", " ")


def icu_forms(unit: Unit) -> Iterator[Unit]:
    """The whole message once for each branch of its first ICU choice, as in `{n, plural, one {…} other {…}}`."""
    text, branches = unit.text, list[tuple[str, str]]()
    start = ICU_START.search(text)
    at = start.end() if start else 0
    while start and (branch := ICU_BRANCH.match(text, at)) and (at := _past_closing_brace(text, branch.end())):
        branches.append((branch[1], text[branch.end() : at - 1].replace("#", "{0}")))
    rest = text[at:].lstrip()
    if not start or not branches or not at or not rest.startswith("}"):
        yield unit
        return
    for form, words in branches[:FORMS_READ]:
        yield unit._replace(text=text[: start.start()] + words + rest[1:], form=form)


def _past_closing_brace(text: str, start: int) -> int:
    depth = 1
    for brace in BRACE.finditer(text, start):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    return 0
