"""Whether a translation is there after all, though not as a run of whole words."""

from functools import lru_cache
from itertools import accumulate

import regex
from rapidfuzz.distance import Prefix

from mlcore.consistency.capitals import has_capitals, telling_capitals
from mlcore.consistency.glossary import Sense
from mlcore.consistency.inflection import LONGEST_WORD, readings_of
from mlcore.consistency.prose import without_access_key, without_host_names
from mlcore.languages import Language
from mlcore.languages.attachments import PARTICLE_ENDS_CLAUSE, conjugated, hosts, separable_parts
from mlcore.languages.keys import normalized, unaccented

SHORTEST_COMPOUND_PART, SHORTEST_STEM = 4, 3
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
PART_OR_MARK = regex.compile(r"[\pL\pM\pN]+|\S")
SYLLABLES = regex.compile(r"[\p{Han}\p{Hangul}]")
"""Two of these are seldom side by side by chance, as two letters or two kana are."""


def stands_loosely(language: Language, sense: Sense, text: str) -> bool:
    """In a compound or an identifier, with other hyphens or accents, as a derived word, or with words put in."""
    if sense.case_sensitive:
        return _is_within(language, sense.spelling, text)
    if not has_capitals(telling_capitals(language, sense.spelling), text):
        return False
    term = _key(language, sense.spelling)
    for key in _keys_of_text(language, text if "." in term else without_host_names(text)):
        if _is_within(language, term, key):
            return True
        if sense.untranslatable:
            continue
        if not language.spaced:
            return _ends_word(language, term, key) or _is_conjugated(language, term, key)
        for clause in CLAUSE_END.split(key):
            if _has_words_of(language, term, clause) or _stands_apart(language, sense.spelling, clause):
                return True
    return False


def _key(language: Language, text: str) -> str:
    key = language.key(text)
    return key.replace("-", " ") if language.spaced else language.fold(key).replace("-", "")


@lru_cache(maxsize=64)
def _keys_of_text(language: Language, text: str) -> list[str]:
    """An underscore may join the words of an identifier, or mark an access key."""
    plain = " ".join(map(without_access_key, text.split())) if "_" in text else text
    return [_key(language, each) for each in dict.fromkeys((plain, text))]


def _ends_word(language: Language, term: str, text: str) -> bool:
    """One character is a term only as a compound's head: 值 in 默认值."""
    is_candidate = len(term) == 1 and term in text and SYLLABLES.match(term)
    return bool(is_candidate) and any(word.endswith(term) for word in language.words(text))


def _is_conjugated(language: Language, term: str, text: str) -> bool:
    pattern = conjugated(language, term)
    return bool(pattern and pattern.search(normalized(text, "NFD")))


def _stands_apart(language: Language, spelling: str, text: str) -> bool:
    """A verb whose particle stands apart, or is parted from it by a syllable: hinzuzufügen."""
    *others, verb = language.key(spelling).split()
    splits = separable_parts(language, verb) if spelling.split()[-1].islower() or not others else []
    if not any(particle in text for particle, _ in splits):
        return False
    words = PART_OR_MARK.findall(text)
    if not all(any(is_related(language, other, word) for word in words) for other in others):
        return False
    # Before a noun, it is a preposition: "Wählen Sie aus der Liste".
    articles = language.noun_markers_before
    functional = language.function_words if language.code in PARTICLE_ENDS_CLAUSE else frozenset()
    free = {
        word
        for word, following in zip(words, [*words[1:], "."], strict=True)
        if word not in functional or not following.isalnum() or (following in functional and following not in articles)
    }
    for particle, plain in splits:
        candidates = set(words) if particle in free else set()
        candidates.update(word.removeprefix(f"{particle}zu") for word in words if word.startswith(f"{particle}zu"))
        if any(_is_verb_form(language, plain, word) for word in candidates):
            return True
    return False


def _is_verb_form(language: Language, infinitive: str, word: str) -> bool:
    """A dictionary may know a bare stem only as another word: sla, of slaan."""
    is_stem = len(word) >= max(SHORTEST_STEM, len(infinitive) - 2) and infinitive.startswith(word)
    return is_stem or not readings_of(language, infinitive).isdisjoint(readings_of(language, word))


def _is_within(language: Language, term: str, text: str) -> bool:
    in_any_word = (language.compounds or not language.spaced) and len(term) >= SHORTEST_COMPOUND_PART
    in_any_word |= not language.spaced and len(term) > 1 and bool(SYLLABLES.search(term))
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
        if not (related := {word for word in set(words) if is_related(language, part, word)}):
            return False
        seen.append([0, *accumulate(word in related for word in words)])
    return bool(wanted) and any(
        all(counts[min(start + reach, len(words))] > counts[start] for counts in seen) for start in range(len(words))
    )


@lru_cache(maxsize=2**16)
def _stem(language: Language, word: str) -> str:
    return unaccented(language.stem(word))


def is_related(language: Language, listed: str, word: str) -> bool:
    """Whether a word of a text, given by its key, is a word of a term in some form, or is made from it."""
    if max(len(listed), len(word)) > LONGEST_WORD:
        return listed == word
    if (bare := hosts(language, word)) and language.fold(listed) in bare:
        return True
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
