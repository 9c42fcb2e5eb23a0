"""What a text shows of its own words: which forms it has, how it capitalises them, and what stands before them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import islice, pairwise

from mlcore.languages.base import Language

MOST_SEGMENTS = 20_000
MOST_CHARACTERS = 4_000_000
WORD = r"\w+(?:-\w+)*"
TOKEN = re.compile(rf"{WORD}'?|[^\w ]")
INSIDE_A_SENTENCE = re.compile(rf"(?:(?<=[^\W\d] )|(?<=, )|(?<=[('’])){WORD}")
VOWEL_SIGNS = re.compile("[\u0591-\u05c7\u064b-\u0652\u0670\u0640]")


def _is_prose(segment: str, language: Language) -> bool:
    """Unlike a heading, it has words in lower case that would be capitals in a title."""
    long = (word for word in segment.split() if len(word) > 3 and word[0].isalpha() and not word[0].isupper())
    return len(list(islice((word for word in long if word not in language.function_words), 2))) == 2


class Usage:
    """Words are asked for in lower case. Each index is made when it is first needed."""

    def __init__(self, language: Language, segments: Iterable[str]) -> None:
        self._language = language
        self._segments = list(islice(segments, MOST_SEGMENTS if language.spaced else 0))

    @cached_property
    def _tokens(self) -> list[str]:
        return TOKEN.findall(VOWEL_SIGNS.sub("", self._language.lower("\n".join(self._segments)[:MOST_CHARACTERS])))

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(self._tokens)

    @cached_property
    def _pairs(self) -> Counter[tuple[str, str]]:
        return Counter(pairwise(self._tokens))

    @cached_property
    def _prose(self) -> str:
        return "\n".join(each for each in self._segments if _is_prose(each, self._language))[:MOST_CHARACTERS]

    @cached_property
    def _spellings(self) -> dict[str, dict[str, int]]:
        spellings: dict[str, dict[str, int]] = defaultdict(dict)
        for word, count in Counter(INSIDE_A_SENTENCE.findall(self._prose)).items():
            spellings[self._language.lower(word)][word] = count
        return spellings

    def count(self, word: str) -> int:
        return self._counts[word]

    def after_any(self, markers: Iterable[str], word: str) -> int:
        """How often the word follows one of these."""
        return sum(self._pairs.get((marker, word), 0) for marker in markers)

    def spellings(self, word: str) -> Counter[str]:
        """How a word is written where neither a heading nor the start of a sentence forces a capital."""
        return Counter(self._spellings.get(word))

    def has_in_prose(self, phrase: str) -> bool:
        """Whether running text has the phrase with these very capitals."""
        return phrase in self._prose
