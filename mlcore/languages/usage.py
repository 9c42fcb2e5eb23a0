"""What a text shows of its own words: which forms it has, how it capitalises them, and what stands before them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import islice, pairwise

import regex

from mlcore.languages.base import Language

MOST_SEGMENTS = 20_000
MOST_CHARACTERS = 4_000_000
TOKEN = regex.compile(r"\w+(?:-\w+)*['’]?|[^\w\s]")
OPENS_A_PHRASE = frozenset(",(")
NOTHING: Counter[str] = Counter()


def _is_prose(tokens: list[str], language: Language) -> bool:
    """Unlike a heading, it has words in lower case that would be capitals in a title."""
    lower = (token for token in tokens if len(token) > 3 and token.islower() and token not in language.function_words)
    return len(list(islice(lower, 2))) == 2


class Usage:
    def __init__(self, language: Language, segments: Iterable[str]) -> None:
        prose: Counter[tuple[str, str]] = Counter()
        headings: Counter[tuple[str, str]] = Counter()
        room = MOST_CHARACTERS
        for segment in islice(segments, MOST_SEGMENTS):
            tokens = TOKEN.findall(segment)
            (prose if _is_prose(tokens, language) else headings).update(pairwise([".", *tokens]))
            if (room := room - len(segment)) < 0:
                break
        self._prose = prose
        self._before: dict[str, Counter[str]] = defaultdict(Counter)
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        lower = {word: language.lower(word) for word in {".", *(word for _, word in (*prose, *headings))}}
        for pairs in (prose, headings):
            for (before, word), count in pairs.items():
                self._before[lower[word]][lower[before]] += count
                if pairs is prose and (before[0].isalpha() or before in OPENS_A_PHRASE):
                    self._spellings[lower[word]][word] += count

    def count(self, word: str) -> int:
        """Words are asked for in lower case."""
        return self.before(word).total()

    def before(self, word: str) -> Counter[str]:
        return self._before.get(word, NOTHING)

    def after_any(self, markers: Iterable[str], word: str) -> int:
        before = self.before(word)
        return sum(before[marker] for marker in before.keys() & markers)

    def spellings(self, word: str) -> Counter[str]:
        """How a word is written where neither a heading nor the start of a sentence forces a capital."""
        return self._spellings.get(word, NOTHING)

    def has_in_prose(self, phrase: str) -> bool:
        """Whether running text has each two neighbouring words, with these very capitals."""
        return all(pair in self._prose for pair in pairwise(TOKEN.findall(phrase)))
