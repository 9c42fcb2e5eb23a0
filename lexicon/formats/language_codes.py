"""Language tags and names, matched across letter case, region and three-letter forms."""

import re
from collections.abc import Iterable
from functools import lru_cache

import langcodes

from lexicon.formats.language_names import code_named, english_name
from lexicon.formats.records import ReadOptions
from mlcore.errors import InputError
from mlcore.languages.keys import caseless_key, letters_key, normalized

TAG = re.compile(r"[a-z]{2,3}(?:-[a-z0-9]{1,8}){0,5}", re.IGNORECASE | re.ASCII)
NOT_LANGUAGES = frozenset({"und", "mul", "mis", "zxx"})
# Country codes that people write for the language, and the written form that `no` stands for.
ALIASES = {"jp": "ja", "cn": "zh", "cz": "cs", "nb": "no"}
# Many short words are the code or name of some language, so only these are recognised unasked.
WELL_KNOWN = (
    "ar", "bg", "ca", "cs", "da", "de", "el", "en", "es", "fa", "fi", "fr", "hi", "hr", "hu", "it", "ja", "ko", "lt",
    "lv", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sr", "sv", "th", "tr", "uk", "vi", "zh",
)  # fmt: skip
EXACT, BARE, SAME_SCRIPT, OTHER_SCRIPT, NO_MATCH = 4, 3, 2, 1, 0


def normalize_tag(text: str) -> str:
    """The standard tag for a code or a name: `ja_JP` gives `ja-JP`, and `jpn` or `Japanese` gives `ja`."""
    if tag := _tag_of(text):
        return tag
    raise InputError(
        f"“{text[:40]}” is not a language. Give a code such as en, ja or pt-BR, or a name such as English."
    )


def file_tag(code: str) -> str:
    """The tag of a code in a path or a key, as in `pt_BR`; empty for a name, or for anything else."""
    return _tag_of(code) if TAG.fullmatch(code.replace("_", "-")) else ""


def language_name(tag: str) -> str:
    """The English name, or the tag itself when it names no language."""
    if not (known := _tag_of(tag)):
        return tag
    parts = langcodes.Language.get(known)
    name, *rest = (english_name(part) for part in (parts.language, parts.script, parts.territory) if part)
    return f"{name} ({', '.join(rest)})" if rest else name


def language_names(tags: Iterable[str]) -> str:
    """As part of a sentence: "German, French and Japanese"."""
    *others, last = [*map(language_name, tags)] or [""]
    return f"{', '.join(others)} and {last}" if others else last


@lru_cache(maxsize=1024)
def base_language(text: str) -> str:
    """What is equal for every way of writing one language: `EN-us`, `eng` and `English` give `en`."""
    tag = _tag_of(text)
    base = str(langcodes.Language.get(tag).prefer_macrolanguage().language) if tag else text.strip().lower()
    return ALIASES.get(base, base)


@lru_cache(maxsize=1024)
def script_of(text: str) -> str:
    """The ISO 15924 code of the script that the language is usually written in, or empty."""
    tag = _tag_of(text)
    return (langcodes.Language.get(tag).maximize().script or "") if tag else ""


@lru_cache(maxsize=4096)
def closeness(code: str, wanted: str) -> int:
    """How well a file's code serves for the wanted language, from NO_MATCH to EXACT."""
    if not code or base_language(code) != base_language(wanted):
        return NO_MATCH
    if _tag_of(code) == _tag_of(wanted):
        return EXACT
    if script_of(code) != script_of(wanted):
        return OTHER_SCRIPT
    return SAME_SCRIPT if "-" in _tag_of(code) else BARE


@lru_cache(maxsize=4096)
def _distance(code: str, wanted: str) -> int:
    """Among a language's varieties: Mexico's Spanish is nearer to Latin America's than to Spain's."""
    tags = _tag_of(wanted), _tag_of(code)
    return langcodes.tag_distance(*tags) if all(tags) else 0


def side_closeness(code: str, options: ReadOptions) -> tuple[int, int]:
    """How well a code serves for the project's source and target. It serves only the side that it fits best."""
    source = _fit(code, options.source, options.source_code)
    target = _fit(code, options.target, options.target_code)
    return (source if source >= target else NO_MATCH), (target if target >= source else NO_MATCH)


def choose_sides(codes: list[str], options: ReadOptions) -> tuple[int | None, int | None]:
    """The positions of the codes that best serve as source and as target; the first wins a tie."""
    fits = [side_closeness(code, options) for code in codes]

    def best(side: int, language: str, taken: int | None) -> int | None:
        found = [at for at, fit in enumerate(fits) if fit[side] and at != taken]
        if len(found) < 2:
            return found[0] if found else None
        return min(found, key=lambda at: (-fits[at][side], _distance(codes[at], language)))

    source = best(0, options.source, None)
    return source, best(1, options.target, source)


def project_codes(codes: list[str], options: ReadOptions) -> dict[str, str]:
    """What to call a file's languages. Each of the project's takes the first that fits it best."""
    own = {options.source: options.source_code, options.target: options.target_code}
    fits = [
        (-fit, _distance(code, language), at, code, language)
        for language in options.languages
        for at, code in enumerate(codes)
        if (fit := _fit(code, language, own.get(language, "")))
    ]
    labels: dict[str, str] = {}
    for *_, code, language in sorted(fits, key=lambda each: each[:3]):
        tag = _tag_of(code) or code
        if tag not in labels and language not in labels.values():
            labels[tag] = language
    return {code: labels.get(tag := _tag_of(code) or code, tag) for code in codes}


def code_for_label(label: str, languages: tuple[str, ...]) -> str:
    """The tag that a column heading or part of a file name stands for, if it is exactly one of these languages."""
    label = normalized(label).strip()
    if not label or len(label) > 60:
        return ""
    name, _, region = label.partition("_")
    # memoQ writes English_United_States, beside English_United_States_Def, which is no language.
    if region and _codes_named(name) and (place := _territory_named(region)):
        label = f"{name} ({place})"
    for code in _codes_named(label.partition("(")[0]):
        if (base := base_language(code)) in map(base_language, languages):
            tag = _tag_of(label)
            return tag if base_language(tag) == base else base
    if TAG.fullmatch(label.replace("_", "-")) and _is_plain_tag(label):
        tag = _tag_of(label)
        return tag if tag and base_language(tag) in map(base_language, languages) else ""
    return ""


def missing_languages(name: str, found: list[str], options: ReadOptions) -> str:
    """The message for a file that lacks one of the project's languages; empty when it has both."""
    wanted = (options.source_code or options.source, options.target_code or options.target)
    missing = [code for code, at in zip(wanted, choose_sides(found, options), strict=True) if at is None]
    if not found or not missing:
        return ""
    return (
        f"{name} has no text in {' or '.join(f'{language_name(code)} ({code})' for code in missing)}: "
        f"it holds only {', '.join(found[:20])}. Give a file with both languages or, if it uses other codes for them, "
        "name those (--source-code, --target-code)."
    )


def _fit(code: str, language: str, own_code: str) -> int:
    if not own_code:
        return closeness(code, language)
    same = letters_key(code) == letters_key(own_code) or (_tag_of(code) != "" and _tag_of(code) == _tag_of(own_code))
    return EXACT + 1 if same else NO_MATCH


def _is_plain_tag(label: str) -> bool:
    """False for `en_note` and `ja-def`, which only look like tags."""
    tag = _tag_of(label)
    return tag != "" and all(len(part) != 3 or part.isdigit() for part in re.split("[-_]", label)[1:])


@lru_cache(maxsize=4096)
def _tag_of(text: str) -> str:
    text = normalized(text).strip()
    if not text or len(text) > 60:
        return ""
    # A POSIX locale may end in a character set or a modifier: ja_JP.UTF-8, sr@latin.
    code = re.split("[.@]", text.replace("_", "-").replace("@latin", "-Latn"))[0]
    if TAG.fullmatch(code):
        first, dash, rest = code.lower().partition("-")
        code = (first if first == "nb" else ALIASES.get(first, first)) + dash + rest
        code = {"zh-chs": "zh-Hans", "zh-cht": "zh-Hant", "en-uk": "en-GB"}.get(code, code)
        if first not in NOT_LANGUAGES and langcodes.tag_is_valid(code):
            return langcodes.standardize_tag(code)
    return _tag_of_name(text)


def _tag_of_name(text: str) -> str:
    """A qualifier in brackets that is not known is passed over."""
    return tag_named(re.findall(r"[^\s_(),]+", text)) or next(iter(_codes_named(text.partition("(")[0])), "")


def tag_named(words: list[str]) -> str:
    """Of a whole name, with its script or region: `Chinese Simplified`, `Portuguese Brazilian`, `English US`."""
    for cut in range(min(len(words), 6), 0, -1):
        name = " ".join(words[:cut])
        for code in _codes_named(name)[:1]:
            if tag := _qualified(code, name, words[cut:]):
                return tag
    return ""


def _qualified(tag: str, name: str, words: list[str]) -> str:
    qualifier = " ".join(words)
    if not words or ((variety := _codes_named(f"{qualifier} {name}")) and "-" not in tag):
        return variety[0] if words else tag
    if region := _territory_named(qualifier) or (qualifier if re.fullmatch("(?!ID)[A-Z]{2}", qualifier) else ""):
        return file_tag(f"{tag}-{region}")
    script = code_named("script", words[0].casefold(), "en")
    return _qualified(f"{tag}-{script}", name, words[1:]) if script else ""


def _codes_named(name: str) -> list[str]:
    """By its English name, then by its name in any language. Short names are too like other words, except in CJK."""
    key = " ".join(caseless_key(name).replace("_", " ").split())
    if len(key) <= 3 and key < "\u3000":
        return []
    codes = (code_named("language", key, language) for language in ("en", "und"))
    return [code for code in codes if code and code not in NOT_LANGUAGES]


def _territory_named(name: str) -> str:
    key = caseless_key(name).replace("_", " ")
    return {"prc": "CN", "taiwan": "TW"}.get(key) or code_named("territory", key, "en")
