"""When capitals decide whether a stretch of text is a term."""

from functools import lru_cache

import regex
from rapidfuzz.distance import Prefix

from mlcore.consistency.prose import without_access_key
from mlcore.languages import Language
from mlcore.languages.keys import normalized

WORD = regex.compile(r"[\pL\pM\pN]+")
INNER_CAPITAL = regex.compile(r"\p{Ll}\p{Lu}")
LONGEST_ACRONYM = 4
"""A longer word in capitals may be inflected inside, as in УПАКОВКА and УПАКОВКИ."""


def _words(text: str) -> list[str]:
    return WORD.findall(normalized(without_access_key(text)))


@lru_cache(maxsize=2**14)
def telling_capitals(language: Language, spelling: str) -> tuple[str, ...]:
    """The words of a term that would be ordinary words without their capitals: ON and AIDS, but not COVID.

    A term that is nothing but a function word, such as "who", can only be meant as an acronym.
    """
    if language.key(spelling) in language.function_words and spelling.upper() != spelling.lower():
        return tuple(_words(spelling.upper()))
    if spelling.islower():
        return ()
    words = normalized(spelling).split()
    return tuple(word for word in words if word.isalpha() and word.isupper() and is_ordinary(language, word))


def is_ordinary(language: Language, word: str) -> bool:
    """Without a dictionary, any word may be."""
    grammar, lower = language.grammar, language.lower(word)
    if lower in language.function_words or grammar.dictionary is None:
        return True
    # The dictionary may give a short word only as the acronym, and a German noun only with its capital.
    return any(map(grammar.listed, [lower, *([word, word.capitalize()] if is_acronym(word) else [])]))


def has_capitals(capitals: tuple[str, ...], written: str) -> bool:
    if not capitals:
        return True
    written = normalized(without_access_key(written))
    return all(word in written or (len(word) > LONGEST_ACRONYM and written.isupper()) for word in capitals)


def has_same_case(spelling: str, written: str) -> bool:
    """Word by word, as far as the two are spelt alike, so that endings may differ."""
    for listed, found in zip(_words(spelling), _words(written), strict=False):
        alike = Prefix.similarity(listed.lower(), found.lower())
        if listed[:alike] != found[:alike]:
            return False
    return True


def has_inner_capital(written: str) -> bool:
    return bool(INNER_CAPITAL.search(written))


def is_acronym(written: str) -> bool:
    return written.isupper() and len(written) <= LONGEST_ACRONYM


def is_shouted(text: str, written: str) -> bool:
    """Whether the text around a stretch is in capitals too, so that they tell nothing."""
    return _words_in_capitals(text) > len(_words(written)) + 1


@lru_cache(maxsize=1)
def _words_in_capitals(text: str) -> int:
    """Asked once for each term in a text."""
    return len(_words(text)) if text.isupper() else 0
