"""Whether two words are forms of one."""

from functools import lru_cache

from mlcore.consistency.prose import without_access_key
from mlcore.languages import Language

LONGEST_WORD = 64
"""A longer one is matched only as it is written, and stays out of every cache."""


def readings_of(language: Language, word: str) -> frozenset[str]:
    """Two words, given by their keys, are forms of one word if they have a reading in common."""
    return _readings(language, word) if len(word) <= LONGEST_WORD else frozenset()


@lru_cache(maxsize=2**17)
def _readings(language: Language, word: str) -> frozenset[str]:
    if not any(map(str.isalpha, word)):
        return frozenset()
    # A function word changes inside a term, as in "de la" and "du", but is no form of a content word: can, could.
    mark = "function word " if word in language.function_words else ""
    singular = language.base_form(word) if word.endswith("s") and not language.grammar.listed(word) else word
    return frozenset(mark + lemma for lemma in language.lemmas(word) | language.lemmas(singular))


@lru_cache(maxsize=2**14)
def is_derived(language: Language, listed: str, written: str) -> bool:
    """Whether two forms with a reading in common are different words after all: test and tested, organ and organic."""
    words = language.words(listed), [without_access_key(word) for word in language.words(written)]
    if len(words[0]) != len(words[1]):
        return False
    return any(_are_two_words(language, one, other) for one, other in zip(*words, strict=True) if one != other)


def _are_two_words(language: Language, listed: str, written: str) -> bool:
    if language.entry_key(listed) == language.entry_key(written):
        return False
    if (language.part_of_speech(listed) == "verb") != (language.part_of_speech(written) == "verb"):
        return True
    lemmas = language.grammar.listed(listed), language.grammar.listed(written)
    return lemmas == (listed, written)
