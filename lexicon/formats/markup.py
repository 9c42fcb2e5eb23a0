"""Take tags, placeholders and keyboard mnemonics out of localised strings, so that they never become terms."""

import html
import re
from functools import partial

GAP = "…"
"""Stands where a placeholder was, so that the words on its two sides do not become a phrase."""
SIGNS = re.compile(r"[<%{$&_~`\\\x1b]")
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
TAG = re.compile(r"""</?(?:[A-Za-z][\w:.-]{0,40}|\d{1,3})(?:\s+[\w:-]+\s*=[^<>]{0,2000})?\s*/?>|<!--[^<>]{0,2000}-->""")
# Tags that can fall inside a word or a Japanese phrase; OmegaT numbers its own, as in <b0> and <f12>.
INLINE_TAG = re.compile(
    r"</?(?:a|abbr|b|big|code|em|font|g|i|kbd|mark|q|s|small|span|strong|sub|sup|tt|u|var|(?!h)[a-z]?\d+)(?:\s[^<>]*)?(?<!/)>",
    re.IGNORECASE,
)
BLOCK_TAG = re.compile(r"</?(?:br|p|div|li|ul|ol|td|th|tr|h\d|dt|dd)\b|\\(?:par|line|tab)\b", re.IGNORECASE)
ICU_CHOICE = re.compile(
    r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:[^{}]{1,60}+\{((?:[^{}]|\{[^{}]*+\})*+)\})+\s*\}"
)
PLACEHOLDER = re.compile(
    r"""
      %\([\w.-]{1,60}\)[-+#0]?\d{0,3}(?:\.\d{1,3})?[a-zA-Z]      # %(name)s
    | %[A-Z][A-Z_0-9]{2,60}%?                                    # %PRODUCTNAME, %PATH%
    | %[a-zA-Z]\w{2,60}%                                         # %count%
    | (?<!\d)%(?:\d{1,2}\$)?[-+#0']{0,2}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh?|ll?|[zjtL])?[a-zA-Z@](?![a-z]{2})
    | %L?\d{1,2}(?:![a-z]{1,3}!)?                                # %1
    | \{\{[^{}]{0,200}\}\} | \{%[^{}]{0,200}%\}                  # {{ name }}, {% tag %}
    | [$%\#]?\{\s?[$/]?[\w.\[\]-]{0,60}(?:[!:,][^{}]{0,60})?\s?\}   # {0}, {name:>5}, ${name}
    | \$\(\w{1,60}\) | \$[A-Za-z_]\w{0,60}\$ | \$\d(?![\d.,]\d|\d)
    """,
    re.VERBOSE | re.ASCII,
)
VARIABLE = re.compile(r"<[\w.-]+>")
ESCAPED_SPACE = re.compile(r"\\[nrt](?![a-z])")
MNEMONIC = re.compile(
    r"\s?[(（][&_~][A-Za-z0-9][)）]"
    r"|(?<![^\s\"'(])&(?=[^\W\d_])|(?<=[^\W\d_])&(?=[a-zà-ÿ](?!\w*=))|(?<!\S)[_~](?=[A-ZÀ-Þ][a-zà-ÿ]+(?!\w))"
)
SPHINX_ROLE = re.compile(r"(?::[a-z]{1,20}){1,2}:(?=`)|`+_{0,2}")


def plain_text(text: str) -> str:
    """The prose of a string, on one line. One that was all markup becomes a gap, so its pair still counts."""
    if not SIGNS.search(text):
        return " ".join(text.split())
    text = TAG.sub(partial(_gap_for_tag, has_end_tags="</" in text), TERMINAL_COLOUR.sub("", text))
    text = ICU_CHOICE.sub(lambda choice: choice[1].replace("#", GAP), text)
    text = "%".join(PLACEHOLDER.sub(GAP, part) for part in re.split(r"(?<![A-Za-z])%%", ESCAPED_SPACE.sub(" ", text)))
    # Mnemonics are sought between entities, whose ampersand looks like one.
    entities = [*map(html.unescape, ENTITY.findall(text)), ""]
    text = "".join(MNEMONIC.sub("", part) + entity for part, entity in zip(ENTITY.split(text), entities, strict=True))
    return " ".join(SPHINX_ROLE.sub("", text).split()) or GAP


def _gap_for_tag(tag: re.Match[str], has_end_tags: bool) -> str:
    if INLINE_TAG.fullmatch(tag[0]):
        return ""
    is_placeholder = VARIABLE.fullmatch(tag[0]) and not BLOCK_TAG.match(tag[0]) and not has_end_tags
    return GAP if is_placeholder else " "


def gap_for_code(native_code: str) -> str:
    """What is left where a paired inline code stood: a space only if it broke the line."""
    return " " if BLOCK_TAG.search(native_code) else ""
