"""Whether a translation is there after all, though not as a run of whole words."""

from functools import lru_cache
from itertools import accumulate

import regex
from rapidfuzz.distance import Prefix

from mlcore.consistency.capitals import has_capitals, telling_capitals
from mlcore.consistency.glossary import Sense
from mlcore.consistency.inflection import readings_of
from mlcore.languages import Language
from mlcore.languages.keys import unaccented

SHORTEST_COMPOUND_PART = 4
SHORTEST_ROOT, MOST_OF = 5, 0.6
"""A derived word shares half of the term's stem and most of the shorter stem: inyección, inyectable."""
SHORTEST_FIRST_PART, SHORTEST_LAST_PART = 4, 8
"""Of a compound in a language that makes few: raquianestesia. Shorter beginnings negate: desinfección."""
FLEETING_VOWELS = "eео"
"""They drop out before an ending: кашель, кашлять."""
MOST_INSERTED = 2
"""Words that may stand between a term's own, as in "acute and chronic bronchitis"."""
PART = regex.compile(r"[\pL\pM\pN\u200c\u200d]+")
CLAUSE_END = regex.compile(r"[.;:!?] ")


def stands_loosely(language: Language, sense: Sense, text: str) -> bool:
    """In a compound or an identifier, with other hyphens or accents, as a derived word, or with words put in."""
    if sense.case_sensitive:
        return _is_within(language, sense.spelling, text)
    if not has_capitals(telling_capitals(language, sense.spelling), text):
        return False
    term, key = _key(language, sense.spelling), _key(language, text)
    if _is_within(language, term, key):
        return True
    clauses = CLAUSE_END.split(key) if language.spaced and not sense.untranslatable else []
    return any(_has_words_of(language, term, clause) for clause in clauses)


@lru_cache(maxsize=1024)
def _key(language: Language, text: str) -> str:
    return language.key(text).replace("-", " " if language.spaced else "")


def _is_within(language: Language, term: str, text: str) -> bool:
    in_any_word = (language.compounds or not language.spaced) and len(term) >= SHORTEST_COMPOUND_PART
    at = text.find(term)
    while at >= 0:
        neighbours = text[max(at - 1, 0) : at] + text[at + len(term) : at + len(term) + 1]
        if in_any_word or not any(map(str.isalnum, neighbours)):
            return True
        at = text.find(term, at + 1)
    return False


def _has_words_of(language: Language, term: str, text: str) -> bool:
    parts, words = PART.findall(term), PART.findall(text)
    wanted = [part for part in parts if part not in language.function_words]
    reach = len(parts) + MOST_INSERTED
    seen = []
    for part in wanted:
        seen.append([0, *accumulate(_is_related(language, part, word) for word in words)])
        if not seen[-1][-1]:
            return False
    return bool(wanted) and any(
        all(counts[min(start + reach, len(words))] > counts[start] for counts in seen) for start in range(len(words))
    )


@lru_cache(maxsize=2**16)
def _stem(language: Language, word: str) -> str:
    return unaccented(language.stem(word))


def _is_related(language: Language, listed: str, word: str) -> bool:
    if unaccented(listed) == unaccented(word) or not readings_of(language, listed).isdisjoint(
        readings_of(language, word)
    ):
        return True
    root, other = _stem(language, listed), _stem(language, word)
    if language.compounds:  # where a shared beginning is a shared part, not a derivation
        return len(root) >= SHORTEST_COMPOUND_PART and root in other
    if len(root) < SHORTEST_ROOT:
        return False
    if len(listed) >= SHORTEST_LAST_PART and other.endswith(root) and len(other) - len(root) >= SHORTEST_FIRST_PART:
        return True
    if root[-2] in FLEETING_VOWELS and other.startswith(root[:-2] + root[-1]):
        return True
    shared = Prefix.similarity(unaccented(listed), unaccented(word))
    is_mere_part = len(word) <= shared + 1 and shared < MOST_OF * len(root)  # корона for коронавирус
    return not is_mere_part and shared >= max(SHORTEST_ROOT, len(root) / 2, MOST_OF * min(len(root), len(other)) + 1)
