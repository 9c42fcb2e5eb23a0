"""Ordinary capitals: those that a term has in the middle of a sentence.

One of the written spellings is taken. It loses a capital only where the text or the dictionary has the word without.
"""

from collections import Counter
from collections.abc import Mapping
from math import prod

import regex

from mlcore.languages.base import Language
from mlcore.languages.usage import Usage

WORD = regex.compile(r"[\pL\pM\pN]+(?:-[\pL\pM\pN]+)*")
LONGEST_ACRONYM = 5
COMMON = 2e-6
EVERYDAY = 2e-5
"""A word this common may have a capital once by chance, as in a title that a sentence cites."""
NAME_USES, USUAL = 3, 0.9
"""Everyday words, such as "Active Directory", are a name if sentences have them so often, and seldom otherwise."""
BIAS = 4
"""Headings add capitals, and commands and addresses drop them, so a spelling's count may mislead by this much."""


def ordinary_capitals(language: Language, spellings: Mapping[str, int], usage: Usage | None) -> str:
    """One spelling for several that differ only in their capitals."""
    spelling = next(iter(spellings))
    if len(spellings) > 1:
        spelling = max(sorted(spellings), key=lambda each: spellings[each] * _weight(language, each, usage))
    words = WORD.findall(spelling)
    if not language.spaced or spelling.islower() or _is_name(language, spelling, words, usage):
        return spelling
    is_shouted = spelling.isupper() and any(_is_shouted_word(language, word) for word in words)
    if is_shouted and len(spelling) <= LONGEST_ACRONYM and not (usage and usage.spellings(language.lower(spelling))):
        return spelling
    # Where one word is in lower case, only the start of a sentence can have added a capital.
    is_heading = not any(word.islower() and word not in language.function_words for word in words)
    if usage and sum(map(str.istitle, words)) > 1:
        is_usual = spellings[spelling] > USUAL * sum(spellings.values())
        if (is_usual or not is_heading) and usage.count_in_prose(spelling) >= (NAME_USES if is_heading else 1):
            return spelling
    chosen = [
        _ordinary(language, word, usage, is_shouted=is_shouted) if is_heading or not place else word
        for place, word in enumerate(words)
    ]
    remaining = iter(language.grammar.capitalised(chosen))
    return WORD.sub(lambda _: next(remaining), spelling)


def _weight(language: Language, spelling: str, usage: Usage | None) -> float:
    words = WORD.findall(spelling)
    weight = prod(_weight_in_capitals(language, word, usage) for word in words if word.isupper())
    titles = [word for word in words if word.partition("-")[0].istitle() and language.spaced]
    if usage and _is_name(language, spelling, words, usage):
        return weight / (1 + len(titles) / 100)
    names = [word for word in titles if language.grammar.has_capital(word)]
    others = [language.lower(word) for word in titles if word not in names]
    doubt = BIAS if any(_is_word(language, word) for word in others) else 2 if others else 1
    return weight * 2 ** len(names) / doubt / (1 + len(others) / 100)


def _is_mostly(word: str, lower: str, usage: Usage | None) -> bool:
    """Whether running text mostly spells the word so."""
    spellings = usage.spellings(lower) if usage else Counter[str]()
    return 2 * spellings[word] > spellings.total()


def _weight_in_capitals(language: Language, word: str, usage: Usage | None) -> float:
    if len(word) > LONGEST_ACRONYM or _is_shouted_word(language, word):
        return 1 if _is_mostly(word, language.lower(word), usage) else 1 / BIAS**2
    is_word = language.spaced and language.frequency(language.lower(word)) > EVERYDAY
    return BIAS if len(word) < LONGEST_ACRONYM and not is_word else 1


def _is_name(language: Language, spelling: str, words: list[str], usage: Usage | None) -> bool:
    """A phrase that keeps its capitals in running text, as "World Health Organization" does."""
    titles = [word for word in words if word.istitle() and len(word) > 1]
    if len(words) < 2 or not titles:
        return False
    if not usage:  # nothing tells it from a heading, and a name that has lost its capitals is the worse fault
        return titles != words[:1] and not language.grammar.capitalises_nouns
    # Sentences cite the labels of a screen too, so a capital tells only on an ordinary word that mostly has it.
    ordinary = {word: language.lower(word) for word in titles if not language.grammar.has_capital(word)}
    is_telling = any(_is_mostly(word, lower, usage) and _is_word(language, lower) for word, lower in ordinary.items())
    return is_telling and usage.count_in_prose(spelling) > 0


def _ordinary(language: Language, word: str, usage: Usage | None, *, is_shouted: bool) -> str:
    lower = language.lower(word)
    in_prose = usage.spellings(lower) if usage else Counter[str]()
    if "-" in word and not in_prose[lower]:
        parts = [_ordinary(language, part, usage, is_shouted=is_shouted) for part in word.split("-")]
        is_name = language.grammar.capitalises_nouns or in_prose[word] or any(map(str.istitle, parts))
        return word if is_name and not is_shouted else "-".join(parts)
    if is_shouted and (lower in language.linking_words or _is_shouted_word(language, word)):
        if len(word) <= LONGEST_ACRONYM and BIAS * in_prose[word] > in_prose[lower]:
            return word
        word = word[0] + lower[1:]
    elif word.isupper() or not word[0].isupper() or not (word[1:].islower() or word.istitle()):
        return word
    if in_prose[lower] or in_prose[word] > (language.frequency(lower) > EVERYDAY):
        bias = 1 if language.grammar.has_capital(word) or not _is_word(language, lower) else 2
        return lower if bias * in_prose[lower] >= in_prose[word] else word
    return lower if _is_word(language, lower) and not language.grammar.has_capital(word) else word


def _is_word(language: Language, lower: str) -> bool:
    grammar = language.grammar
    return lower in language.function_words or grammar.knows(lower) or grammar.word_class(lower) == "adjective"


def _is_shouted_word(language: Language, word: str) -> bool:
    """Rather than an acronym."""
    lower = language.lower(word)
    if not word.isupper() or len(word) < 4 or not language.spaced:
        return False
    is_word = language.grammar.listed(word) != word and (
        _is_word(language, lower) or language.grammar.listed(word[0] + lower[1:])
    )
    return bool(is_word) and (len(word) > LONGEST_ACRONYM or language.frequency(lower) > COMMON)
