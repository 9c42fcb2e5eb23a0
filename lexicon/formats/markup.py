"""Take tags, placeholders and keyboard mnemonics out of localised strings, so that they never become terms."""

import html
import re
from functools import partial

GAP = "…"
"""Stands where a placeholder was, so that the words on its two sides do not become a phrase."""
OBJECT = "\ufffc"
"""Marks an inline code of unknown meaning. It becomes a gap, unless it only clings to either end of the text."""
OBJECTS_AT_THE_ENDS = re.compile(r"^\ufffc++(?!\s)|(?<![\s\ufffc])\ufffc++$")
BREAK_HINTS = re.compile("[\xad\u2060\ufeff]")
SIGNS = re.compile(r"[<%{}$@&_~`\\\x1b\xad\u2060\ufeff\ufffc]")
# Phrase writes paired tags as {1>bold<1} or {b>bold<b}, and memoQ as [1}bold{2].
PAIRED_TAG = re.compile(r"\{(?:\d{1,7}|[biu_^]{1,4})>|<(?:\d{1,7}|[biu_^]{1,4})\}|\[\d{1,7}\}|\{\d{1,7}\]")
# Java tools write a character past U+FFFF as references to its two UTF-16 halves.
REFERENCE_PAIR = re.compile(r"&#(x0?d[89ab][0-9a-f]{2}|5[56]\d{3});&#(x0?d[c-f][0-9a-f]{2}|5[67]\d{3});", re.I | re.A)
# The percent sign of a unit, as in 10 mass%Ni, 60 %RH or 5 %w/v.
UNIT_PERCENT = re.compile(
    r"""(
      (?<![A-Za-z])(?i:mass|wt|weight|mole?|vol|at|atom|gew|masse)\.?-?(?:(?=%(?![sd]\b|[\d(]))|\s(?=%[A-Z]))
    | (?:質量|重量|モル|体積|原子|质量|摩尔|体积|масс?\.|об\.)\s?
    | (?<![%\d])\d{1,9}\s?(?=%(?:[A-Z](?![A-Z_0-9]{4})|[wvm]/))
    | (?=%[A-Z][a-z](?![a-z]|\w*%))
    )%""",
    re.VERBOSE,
)
TERMINAL_COLOUR = re.compile(r"\x1b\[[0-9;]{0,20}m")
ENTITY = re.compile(r"&(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#\d{1,7}|#x[0-9a-fA-F]{1,6});")
TAG = re.compile(r"""</?(?:[A-Za-z][\w:.-]{0,40}|\d{1,7})(?:\s+[\w:-]+\s*=[^<>]{0,2000})?\s*/?>|<!--[^<>]{0,2000}-->""")
# Tags that can fall inside a word or a Japanese phrase; OmegaT numbers its own, as in <b0> and <f12>.
INLINE_TAG = re.compile(
    r"</?(?:a|abbr|b|big|code|em|font|g|i|kbd|mark|q|s|small|span|strong|sub|sup|tt|u|var|(?!h)[a-z]?\d+)(?:\s[^<>]*)?(?<!/)>",
    re.IGNORECASE,
)
BLOCK_TAG = re.compile(
    r"</?(?:br\d*|hr|lb|tab|p|div|li|ul|ol|td|th|tr|h\d|dt|dd)\b|\\(?:par|line|tab)\b", re.IGNORECASE
)
ICU_CHOICE = re.compile(
    r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:[^{}]{1,60}+\{((?:[^{}]|\{[^{}]*+\})*+)\})+\s*\}"
)
PLACEHOLDER = re.compile(
    r"""
      %\([\w.-]{1,60}\)[-+#0]?\d{0,3}(?:\.\d{1,3})?[a-zA-Z]      # %(name)s
    | %(?:\d{1,2}\$)?\#@\w{1,60}@                                # Apple's %#@count@
    | \$t\([^()]{1,100}\) | (?<!\S)@:\w[\w.]{0,100}(?<!\.)       # links to other strings: $t(name), @:name
    | %[A-Z][A-Z_0-9]{2,60}%?                                    # %PRODUCTNAME, %PATH%
    | %(?:\d{1,2}\$)?s(?=[^%]{1,200}%(?:\d{1,2}\$)?s(?![a-z]))(?!\w+%(?![sd\d]))(?<!\d%s)  # %sfolder%s
    | %[a-zA-Z]\w{2,60}%(?![sd]\b|\d{1,2}\$)                     # %count%
    | %\d{1,2}\$[sd]                                             # %1$sfolder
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
    r"|(?<![^\s\"'(])&(?=[^\W\d_])|(?<=[^\W\d_])&(?=[a-zà-ɏά-ώа-џ](?!\w*=))|(?<!\S)[_~](?=[A-ZÀ-Þ][a-zà-ÿ]+(?!\w))"
)
SPHINX_ROLE = re.compile(r"(?::[a-z]{1,20}){1,2}:(?=`)|`+_{0,2}")


def plain_text(text: str) -> str:
    """The prose of a string, on one line. One that was all markup becomes a gap, so its pair still counts."""
    if not SIGNS.search(text):
        return " ".join(text.split())
    if not text.replace(OBJECT, "").strip():
        return ""
    text = PAIRED_TAG.sub("", TERMINAL_COLOUR.sub("", join_references(without_break_hints(text))))
    text = TAG.sub(partial(_gap_for_tag, has_end_tags="</" in text), text)
    text = re.sub(f"{OBJECT}+", GAP, OBJECTS_AT_THE_ENDS.sub("", text.strip()))
    text = ICU_CHOICE.sub(lambda choice: choice[1].replace("#", GAP), text)
    text = _without_placeholders(ESCAPED_SPACE.sub(" ", text))
    # Mnemonics are sought between entities, whose ampersand looks like one.
    entities = [*map(html.unescape, ENTITY.findall(text)), ""]
    text = "".join(MNEMONIC.sub("", part) + entity for part, entity in zip(ENTITY.split(text), entities, strict=True))
    return " ".join(without_break_hints(SPHINX_ROLE.sub("", text)).split()) or GAP


def without_break_hints(text: str) -> str:
    """Soft hyphens and word joiners are never seen, but would cut a word in two."""
    return BREAK_HINTS.sub("", text)


def join_references(text: str) -> str:
    def joined(pair: re.Match[str]) -> str:
        high, low = (int(half[1:], 16) if half[0] in "xX" else int(half) for half in pair.groups())
        is_pair = 0xD800 <= high < 0xDC00 <= low < 0xE000
        return chr(0x10000 + (high - 0xD800) * 0x400 + low - 0xDC00) if is_pair else pair[0]

    return REFERENCE_PAIR.sub(joined, text) if "&#" in text else text


def _without_placeholders(text: str) -> str:
    if "%" in text:
        # A null character, which no reader lets through, stands in for each percent sign that is to stay.
        text = UNIT_PERCENT.sub("\\1\0", re.sub(r"(?<![A-Za-z])%%", "\0", text))
    return PLACEHOLDER.sub(GAP, text).replace("\0", "%")


def _gap_for_tag(tag: re.Match[str], has_end_tags: bool) -> str:
    if INLINE_TAG.fullmatch(tag[0]):
        return ""
    if BLOCK_TAG.match(tag[0]):
        return " "
    if tag[0].endswith("/>"):
        return OBJECT
    return GAP if VARIABLE.fullmatch(tag[0]) and not has_end_tags else " "
