"""What translation tools leave in and beside a segment's text: inline codes, and its state."""

import html
import re
from collections.abc import Iterable

from lexicon.formats.markup import BLOCK_TAG, ESCAPED_SPACE, GAP, INLINE_TAG, OBJECT, PLACEHOLDER

NO_WIDTH = "\u200b\u200e\u200f\u2060\ufeff"
BREAK_KIND = re.compile(r"(?:^|[-: ])(?:[lpc]b|br|tab|nbsp)\b", re.IGNORECASE)
SOFT_HYPHEN_CODE = re.compile(r"\xad|(?:soft|optional)[-_ ]?hyphen|\\-$", re.IGNORECASE)
HARD_HYPHEN_CODE = re.compile(r"non?[-_ ]?break(?:ing)?[-_ ]?hyphen|\\_$", re.IGNORECASE)
MEMOQ_CODE = re.compile(r"""<mq:(?:ch|rxt|rxt-req)\s[^<>]*?(?<=\s)val=(["'])(.*?)\1\s*/?>""", re.DOTALL)
FORMATTING_CODE = re.compile(r"</?cf\b[^<>]*>")
UNTRANSLATED = re.compile(
    r"(?:new|initial|needs-\w*(?:translation|l10n)|not ?(?:started|translated)|untranslated)\b(?! \w)", re.I
)
UNTRANSLATED_COPY = "untranslated: the target is a copy of the source"


def gap_for_code(native_code: str) -> str:
    """What is left where a paired inline code stood: nothing, unless it broke the line or held a variable."""
    return " " if BLOCK_TAG.search(native_code) else GAP if _is_variable(native_code) else ""


def gap_for_placeholder(native_code: str, kind: str = "") -> str:
    """What is left where a lone inline code stood. `kind` is the type that TMX or XLIFF gives it."""
    # memoQ wraps a special character, or a tag that a filter found, in a code of its own.
    wrapped = MEMOQ_CODE.fullmatch(native_code.strip()[:2000])
    code = html.unescape(wrapped[2] or " " if wrapped else native_code[:2000])
    if code and not code.strip(NO_WIDTH):
        return ""
    if (
        BREAK_KIND.search(code if code.startswith("<mq:") else kind)
        or BLOCK_TAG.search(code)
        or (code and not ESCAPED_SPACE.sub("", code).strip())
    ):
        return " "
    if SOFT_HYPHEN_CODE.search(f"{kind} {code}") or FORMATTING_CODE.fullmatch(code) or INLINE_TAG.fullmatch(code):
        return ""
    if HARD_HYPHEN_CODE.search(f"{kind} {code}"):
        return "-"
    if len(code) == 1 and not code.isalnum():
        return code
    return GAP if _is_variable(code) else OBJECT


def _is_variable(code: str) -> bool:
    """Tools write {1} or {} for any tag."""
    return (
        PLACEHOLDER.fullmatch(code) is not None
        and any(map(str.isalpha, code))
        and code[:2] != "{/"
        and len(code.strip("{}")) > 1
    )


def is_untranslated_copy(source: str, target: str, states: Iterable[str]) -> bool:
    """Tools fill an empty target with the source. Only its state tells that from a name that stays as it is."""
    return source == target and any(UNTRANSLATED.match(state) for state in states)
