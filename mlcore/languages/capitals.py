"""Ordinary capitals: those that a term has in the middle of a sentence."""

from collections import Counter
from collections.abc import Mapping

import regex

from mlcore.languages.base import Language
from mlcore.languages.usage import Usage

WORD = regex.compile(r"[\pL\pM\pN]+(?:-[\pL\pM\pN]+)*")
LONGEST_ACRONYM = 5
COMMON = 2e-6
NAME_SHARE = 0.75


def ordinary_capitals(language: Language, spellings: Mapping[str, int], usage: Usage | None) -> str:
    """One spelling for several that differ only in their capitals."""
    commonest = max(spellings, key=lambda spelling: (not spelling.isupper(), spellings[spelling], spelling))
    if not language.spaced or _is_name(language, commonest, spellings, usage):
        return commonest
    written = [(WORD.findall(spelling), count) for spelling, count in spellings.items()]
    words = WORD.findall(commonest)
    written = [(others, count) for others, count in written if len(others) == 1 or not "".join(others).isupper()]
    shouted = commonest.isupper() and len(words) > 1
    chosen = []
    for place, word in enumerate(words):
        own: Counter[str] = Counter()
        for others, count in written:
            if len(others) == len(words):
                own[others[place]] += count
        chosen.append(_ordinary(language, word, own, shouted, usage))
    remaining = iter(language.grammar.capitalised(chosen))
    return WORD.sub(lambda _: next(remaining), commonest)


def _is_name(language: Language, spelling: str, spellings: Mapping[str, int], usage: Usage | None) -> bool:
    """A phrase that keeps its capitals in running text, as "World Health Organization" does."""
    words = WORD.findall(spelling)
    in_lower_case = sum(count for other, count in spellings.items() if other.islower())
    if len(words) < 2 or spelling.isupper() or in_lower_case > (1 - NAME_SHARE) * sum(spellings.values()):
        return False
    if not any(map(str.istitle, words[1:])):
        return False
    if not usage:  # nothing tells it from a heading, and a name that has lost its capitals is the worse fault
        return not language.grammar.capitalises_nouns
    if not usage.has_in_prose(spelling):
        return sum(spellings.values()) > 4 and words[0].istitle() and not _is_word(language, language.lower(words[0]))
    # A first capital proves nothing until the word has been seen with it inside a sentence.
    return words[0] in usage.spellings(language.lower(words[0]))


def _ordinary(language: Language, word: str, own: Counter[str], shouted: bool, usage: Usage | None) -> str:
    """`own` counts the word's spellings in this term, and `shouted` says that the whole phrase is in capitals."""
    lower = language.lower(word)
    in_prose = usage.spellings(lower) if usage else Counter[str]()
    as_acronym = sum(count for spelling, count in own.items() if spelling[1:] != lower[1:])
    # A brand is in lower case now and then, as in a web address.
    is_brand = not in_prose[lower] and own.total() > 4 * max(own[lower], 1) and not language.grammar.listed(lower)
    if own[lower] > as_acronym and 4 * in_prose[lower] >= in_prose.total() and not is_brand:
        return lower
    if len(word) == 1:
        return lower if shouted and lower in language.linking_words else word
    is_short = len(word) <= LONGEST_ACRONYM
    if word.isupper() and not shouted and is_short and 3 * in_prose[word] > in_prose[lower] and in_prose[word] > 1:
        return word
    if in_prose:
        usual = max(in_prose, key=lambda spelling: (in_prose[spelling] * (3 if spelling == lower else 1), spelling))
        is_stray = usual.istitle() and in_prose[usual] < 3 and not language.grammar.has_capital(usual)
        if is_stray and language.frequency(lower) > COMMON:  # as in a title that a sentence cites
            return lower
        if is_short or not usual.isupper() or not _is_word(language, lower):
            return usual
    if "-" in word:
        parts = word.split("-")
        if language.compounds and not word.isupper():
            return "-".join([_ordinary(language, parts[0], Counter(), shouted, usage), *parts[1:]])
        return "-".join(_ordinary(language, part, Counter(), shouted, usage) for part in parts)
    if not word.isalpha() or not (word.isupper() or word.istitle()):
        return word
    if word.isupper() and not _is_shouted_word(language, word, shouted):
        return word
    title = word[0] + lower[1:]
    if language.grammar.has_capital(title) or is_brand:
        return title
    # A name would have shown its capital inside some sentence.
    return lower if usage or word.isupper() or language.grammar.listed(lower) else word


def _is_word(language: Language, lower: str) -> bool:
    return bool(language.grammar.listed(lower) or language.grammar.listed(lower.capitalize()))


def _is_shouted_word(language: Language, word: str, shouted: bool) -> bool:
    """Rather than an acronym."""
    lower = language.lower(word)
    if len(word) > LONGEST_ACRONYM:
        return shouted or _is_word(language, lower) or len(word) > LONGEST_ACRONYM + 2
    if shouted and lower in language.function_words:
        return True
    if language.grammar.listed(word) == word:
        return False
    return _is_word(language, lower) and (shouted or len(word) > 3) and language.frequency(lower) > COMMON
