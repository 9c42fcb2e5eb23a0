"""What clings to a word or parts from it in running text, so that no list of word forms can show it."""

from functools import lru_cache
from typing import NamedTuple

import regex

from mlcore.languages.base import Language
from mlcore.languages.grammar.base import LONGEST_WORD
from mlcore.languages.keys import normalized

SHORTEST_HOST = 2


class Clitics(NamedTuple):
    """Patterns for all that may stand before and after a word, on its folded key."""

    before: str = ""
    after: str = ""
    restored: tuple[str, ...] = ()
    """Endings that a word loses to what follows it."""


MALAY = Clitics(after="-?(?:nya|mu|ku)")
CLITICS = {
    "ar": Clitics(
        "[وف]?(?:[بك]?ال|لل|[بلك])?", "(?:ات|ت|ي|ا|و|تا|تي)?(?:ه|ها|هما|هم|هن|ك|كما|كم|كن|نا|ي|ن)?", ("ة", "ى")
    ),
    "bn": Clitics(after="(?:টি|টা|গুলি|গুলো|সমূহ)?(?:র|ের|কে|তে|ে|য়)?"),
    "fa": Clitics(after="(?:ها|ان|ات)?(?:[یا]{0,2}(?:م|ت|ش|مان|تان|شان)|ا?ی{1,2}|\u0654)?"),
    "he": Clitics(
        "ו?(?:כש|ש)?(?:מ|[בכל])?ה?[-־]?",
        "(?:ים|ות|ת)?י{0,2}(?:ך|ו|ה|נו|כם|כן|הם|הן|ם|ן)?",
        ("ה", "יה", "ת"),
    ),
    "id": MALAY,
    "ms": MALAY,
    "ur": Clitics(after="وں|یں|ز|ے", restored=("ہ", "ا")),
}
LONGEST_BEFORE, LONGEST_AFTER = 5, 8
FINAL_LETTERS = str.maketrans("כמנפצ", "ךםןףץ")
POINTS = regex.compile("[\u0591-\u05bd\u05bf-\u05c7\u064b-\u0652]")
WITH_SEPARABLE_VERBS = frozenset({"af", "da", "de", "et", "hu", "lb", "nb", "nl", "nn", "no", "sv"})
PARTICLE_ENDS_CLAUSE = frozenset({"af", "de", "lb", "nl"})
# What follows the stem of a Japanese verb or adjective, by the last letter of its dictionary form.
CONJUGATIONS = {
    "う": "[わいうえおっ]", "く": "[かきくけこいっ]", "ぐ": "[がぎぐげごい]", "す": "[さしすせそ]",
    "つ": "[たちつてとっ]", "ぬ": "[なにぬねのん]", "ぶ": "[ばびぶべぼん]", "む": "[まみむめもん]",
    "る": "[らりるれろっまてたなよさず、]", "い": "[いくかけさ]",
}  # fmt: skip
JAPANESE_LIGHT_VERB = regex.compile("(?<=..)(?:を?する|します|な)$")
KOREAN_LIGHT_VERB = regex.compile("(?<=..)(?:하다|되다|하기|합니다)$")
KOREAN_STEM_END = regex.compile("[\u11af\u11b8\u11ae\u1173]$")
"""ㄹ, ㅂ, ㄷ and ㅡ drop out or change before an ending."""


def hosts(language: Language, word: str) -> frozenset[str]:
    """What a word's key may be without the articles, prepositions and possessives that are written onto it.

    Most are no words at all, so they serve only to be compared with a term.
    """
    return _hosts(language, word) if language.code in CLITICS and len(word) <= LONGEST_WORD else frozenset()


@lru_cache(maxsize=2**16)
def _hosts(language: Language, word: str) -> frozenset[str]:
    clitics = CLITICS[language.code]
    word, found = POINTS.sub("", language.fold(word)), set()
    starts = [at for at in range(LONGEST_BEFORE + 1) if not at or regex.fullmatch(clitics.before, word[:at])]
    for end in range(max(0, len(word) - LONGEST_AFTER), len(word) + 1):
        if end == len(word) or regex.fullmatch(clitics.after, word[end:]):
            for stem in (word[start:end] for start in starts if end - start >= SHORTEST_HOST):
                found.add(stem[:-1] + stem[-1].translate(FINAL_LETTERS))
                found.update(stem + ending for ending in clitics.restored if end < len(word))
    return frozenset(found)


def separable_parts(language: Language, verb: str) -> list[tuple[str, str]]:
    """The ways in which a verb's key might come apart into a particle and a plain verb: hinzu and fügen."""
    is_no_infinitive = language.code == "de" and not verb.endswith("n")
    if language.code not in WITH_SEPARABLE_VERBS or is_no_infinitive:
        return []
    return [(verb[:at], verb[at:]) for at in range(2, min(len(verb) - 1, 11))]


@lru_cache(maxsize=2**14)
def conjugated(language: Language, term: str) -> regex.Pattern[str] | None:
    """Finds the forms of a Japanese or Korean verb, given by its key, in a key that is in Unicode's form NFD."""

    def pattern(stem: str, following: str = "") -> regex.Pattern[str]:
        return regex.compile(regex.escape(normalized(stem, "NFD")) + normalized(following, "NFD"))

    if language.code == "ja":
        if (noun := JAPANESE_LIGHT_VERB.sub("", term)) != term:
            return pattern(noun)
        if len(term) > 1 and term[-1] in CONJUGATIONS:
            return pattern(term[:-1], CONJUGATIONS[term[-1]])
    if language.code == "ko":
        if (noun := KOREAN_LIGHT_VERB.sub("", term)) != term:
            return pattern(noun)
        if len(term) > 1 and term.endswith("다"):
            return pattern(KOREAN_STEM_END.sub("", normalized(term[:-1], "NFD")))
    return None
