"""The language that a column's heading names, as in `de`, `Term:Chinese Simplified` or `English_United_States_Def`."""

import re
from collections.abc import Collection
from functools import lru_cache

from lexicon.formats.language_codes import WELL_KNOWN, base_language, file_tag, tag_named
from mlcore.languages.keys import normalized

SOURCE_HEADINGS = (
    "source", "src", "original", "msgid", "原文", "源语言", "원문", "quelle", "ausgangstext", "origen", "term", "用語",
    "terme", "ausgangssegment", "quellsegment", "原文分節", "исходный", "оригинал",
)  # fmt: skip
TARGET_HEADINGS = (
    "target", "tgt", "trg", "translation", "translated", "msgstr", "訳文", "訳語", "翻訳", "译文", "번역", "ziel",
    "zieltext", "übersetzung", "cible", "traduction", "destino", "traducción", "zielsegment", "訳文分節", "перевод",
)  # fmt: skip
TEXT_WORDS = frozenset({
    "text", "texte", "texto", "segment", "segmento", "sentence", "string", "phrase", "word", "term", "terms", "terme",
    "término", "termino", "termine", "termo", "termin", "terminus", "benennung", "begriff", "термин", "термін", "用語",
    "术语", "術語", "용어",
})  # fmt: skip
"""They say only that a column holds text."""
ROLE_WORDS = TEXT_WORDS | {*SOURCE_HEADINGS, *TARGET_HEADINGS}
LINKING_WORDS = frozenset({"in", "en", "em", "auf", "l"})
WITHOUT_A_SHORT_CODE = ("fil", "yue", "cmn", "ckb", "haw", "ceb", "kab", "ast", "hmn")
ALSO_WORDS = frozenset({"id", "no", "is", "to", "as", "be", "or", "so", "an", "my"})
SEPARATORS = re.compile(r"[\s_:;,./()\[\]<>*|–—\U0001F1E6-\U0001F1FF-]+|(?<=[a-z])(?=[A-Z])")
QUALIFIER = re.compile(r"[A-Za-z]{2}|\d{3}|(?i:han[st]|latn|cyrl|arab|ch[st])")
CODE_AT_THE_END = re.compile(r"([^\[]{1,80})\[([\w-]{2,20})\]\s*")
LONGEST_HEADING = 80


def heading_words(cell: str) -> list[str]:
    return [word for word in SEPARATORS.split(normalized(cell[:LONGEST_HEADING])) if word]


@lru_cache(maxsize=4096)
def language_splits(cell: str, known: tuple[str, ...]) -> list[tuple[str, tuple[str, ...]]]:
    """Each tag that starts or ends a heading, the longest first, with its other words; and last, no tag.

    A code such as `is` or `cat` must be `known`.
    """
    words, found = heading_words(cell), []
    # Smartling gives the name and the code, as in "Term German (Germany) [de-DE]".
    if (coded := CODE_AT_THE_END.fullmatch(cell)) and (tag := file_tag(coded[2])):
        named, beside = language_splits(coded[1], known)[0]
        found += [(tag, beside)] if named and base_language(named) == base_language(tag) else []
    for length in range(min(len(words), 5) if len(cell) <= LONGEST_HEADING else 0, 0, -1):
        for part, rest in ((words[:length], words[length:]), (words[-length:], words[:-length])):
            is_set_apart = any(f"{mark}{part[0]}" in cell for mark in "[(:")
            if tag := _tag(part, {*map(base_language, known)}, is_set_apart):
                found.append((tag, tuple(word.casefold() for word in rest if word.casefold() not in LINKING_WORDS)))
    return [*found, ("", tuple(word.casefold() for word in words))]


def named_languages(header: list[str], languages: Collection[str]) -> dict[int, str]:
    """The language of each column of text. A word that is not known counts where it heads two, as in `Wort DE`."""
    found = {at: language_splits(cell, (*languages, *WELL_KNOWN))[0] for at, cell in enumerate(header)}
    named = {at: code for at, (code, rest) in found.items() if code and ROLE_WORDS.issuperset(rest)}
    others = {at: (code, rest) for at, (code, rest) in found.items() if code and len(rest) == 1}
    for _, word in list(others.values())[:1] if not named else ():
        alike = {at: code for at, (code, rest) in others.items() if rest == word}
        return alike if len(set(alike.values())) > 1 else {}
    return named


def _tag(words: list[str], known: set[str], is_set_apart: bool) -> str:
    first = words[0].lower()
    if all(map(QUALIFIER.fullmatch, words[1:])) and (tag := file_tag("-".join(words))) and words[1:] != ["ID"]:
        is_plain = len(first) == 2 and (first not in ALSO_WORDS or is_set_apart or words[1:])
        return tag if is_plain or base_language(tag) in known or first in WITHOUT_A_SHORT_CODE[:1] else ""
    # German inflects the name, as in "Englischer Begriff".
    tag = tag_named([re.sub(r"(?<=sch)e[rs]?$", "", word) for word in words])
    # Thousands of small languages have names such as Label and Male.
    base = tag.partition("-")[0]
    return tag if len(base) == 2 or base in WITHOUT_A_SHORT_CODE or (tag and base_language(tag) in known) else ""
