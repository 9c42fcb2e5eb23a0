"""What a text shows of its own words: which forms it has, how it capitalises them, and what stands before them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

import regex

from mlcore.languages.base import Language

MOST_SEGMENTS = 20_000
MOST_CHARACTERS = 4_000_000
LONGEST_LABEL = 80
WORD = r"\w++(?:-\w++)*+"
TOKEN = regex.compile(rf"{WORD}'?|[^\w ]")
INSIDE_A_SENTENCE = regex.compile(rf"(?:(?<=[^\W\d] )|(?<=, )|(?<=[('’])){WORD}")
VOWEL_SIGNS = regex.compile("[\u0591-\u05c7\u064b-\u0652\u0670\u0640]")


def _is_prose(segment: str, language: Language) -> bool:
    """Unlike a heading, it has words in lower case that would be capitals in a title."""
    long = (word for word in segment.split() if len(word) > 3 and word[0].isalpha() and not word[0].isupper())
    return len(list(islice((word for word in long if word not in language.function_words), 2))) == 2


class Usage:
    """Words are asked for in lower case. Each index is made when it is first needed."""

    def __init__(self, language: Language, segments: Iterable[str]) -> None:
        self._language = language
        self._segments = list(islice(segments, MOST_SEGMENTS if language.spaced else 0))
        self._before: dict[str, Counter[str]] = {}

    @cached_property
    def _tokens(self) -> list[str]:
        text = self._language.lower("\n".join(self._segments)[:MOST_CHARACTERS])
        return TOKEN.findall("\n\n" + VOWEL_SIGNS.sub("", text))

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for place, token in enumerate(self._tokens):
            places[token].append(place)
        return dict(places)

    @cached_property
    def _labels(self) -> set[str]:
        short = (segment for segment in self._segments if len(segment) < LONGEST_LABEL)
        return {self._language.lower(segment).strip(" .:…") for segment in short}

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
        return len(self._places.get(word, ()))

    def after_any(self, markers: Iterable[str], word: str) -> int:
        """How often the word follows one of these."""
        if word not in self._before:
            self._before[word] = Counter(before for _, before in self.contexts(word))
        return sum(self._before[word].get(marker, 0) for marker in markers)

    def contexts(self, word: str) -> list[list[str]]:
        """The two tokens before each use of a word."""
        return [self._tokens[place - 2 : place] for place in self._places.get(word, ()) if place > 1]

    def has(self, words: Sequence[str]) -> bool:
        """Whether the text has these words in a row."""
        ends = (place + 1 for place in self._places.get(words[-1], ()))
        return any(self._tokens[end - len(words) : end] == list(words) for end in ends)

    def stands_alone(self, phrase: str) -> bool:
        """Whether a segment, such as a heading or a label, is this phrase and no more."""
        return self._language.lower(phrase) in self._labels

    def spellings(self, word: str) -> Counter[str]:
        """How a word is written where neither a heading nor the start of a sentence forces a capital."""
        return Counter(self._spellings.get(word))

    def count_in_prose(self, phrase: str) -> int:
        """How often running text has the phrase with these very capitals, and after another word."""
        return sum(before[-1:].isalpha() or before[-1:] == "," for before in self._prose.split(f" {phrase}")[:-1])
