"""Joining the lines into which a page or a screen broke a paragraph."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import pairwise

import regex

from lexicon.formats.language_codes import base_language
from mlcore.languages.frequencies import frequencies, has_frequencies

SENTENCE_END = regex.compile(r"(?r)[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}\"'\s]{0,4}$")
UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u3000-\u30ff\uff00-\uff65]"
)
WORD = regex.compile(r"[\p{L}\p{M}]+(?:-[\p{L}\p{M}]+)*")
BEFORE_HYPHEN = regex.compile(r"(?r)([\p{L}\p{M}\d]{1,60})[-\u2010\xad]$")
OPENING = regex.compile(r"[\p{L}\p{M}\d]{1,60}")
# As in "Ein- und Ausfuhr".
CONJUNCTIONS = frozenset(
    {"and", "or", "und", "oder", "bzw", "sowie", "en", "of", "och", "og", "eller", "ja", "et", "ou"}
)
WRITING_COMPOUNDS_AS_ONE = frozenset({"af", "da", "de", "et", "fi", "hu", "is", "nl", "no", "sv"})
COMMON_WORD = 1e-6
"""Rarer entries in the frequency lists include pieces of words, and words that have lost their hyphen."""


def join_lines(lines: Iterable[str], joint: Callable[[str, str], str] = lambda first, second: "-") -> str:
    """`joint` gives what stays of a hyphen that ends a line, from the letters on its two sides."""
    parts: list[str] = []
    for line in filter(None, lines):
        if parts:
            last, before, after = parts[-1], BEFORE_HYPHEN.search(parts[-1][-62:]), OPENING.match(line)
            if before and after:
                parts[-1] = last[:-1] + ("" if last[-1] == "\xad" else joint(before[1], after[0]))
            elif not (UNSPACED.match(last[-1]) and UNSPACED.match(line[0])):
                parts.append(" ")
        parts.append(line)
    return "".join(parts)


class Hyphens:
    """Tells a word that was broken from one written with a hyphen, by how the text and its language spell it."""

    def __init__(self, lines: list[str], language: str) -> None:
        self.language = base_language(language)
        self.words: Counter[str] = Counter()
        self.hyphenated: Counter[tuple[str, str]] = Counter()
        breaks = []
        for before, line in zip(["", *lines], lines, strict=False):
            words = WORD.findall(line.casefold())
            if (first := BEFORE_HYPHEN.search(before[-62:])) and (second := OPENING.match(line)):
                breaks.append((first[1].casefold(), second[0].casefold()))
                words = words[1:]
            for word in words[:-1] if BEFORE_HYPHEN.search(line[-62:]) else words:
                parts = word.split("-")
                self.words.update(parts)
                self.hyphenated.update(pairwise(parts))
        # A word processor breaks no words unless asked, and then every hyphen is the author's.
        broken = sum(first + second in self.words for first, second in breaks)
        self.breaks_words = broken > 0 or sum(pair in self.hyphenated for pair in breaks) < 3

    @cached_property
    def general(self) -> dict[str, float]:
        code = {"no": "nb"}.get(self.language, self.language)
        return frequencies(code) if has_frequencies(code) else {}

    def joint(self, before: str, after: str) -> str:
        first, second = before.casefold(), after.casefold()
        if not (first + second).isalpha() and any(map(str.isdigit, first[-1] + second[0])):
            return "-"
        if before[-1].isupper() != after[0].isupper() or len(first) == 1:
            return "- " if second in CONJUNCTIONS else "-"
        as_one, as_two = self.words[first + second], self.hyphenated[first, second]
        if as_one or as_two:
            return "" if as_one > as_two else "-"
        is_word = self.general.get(first + second, 0) > COMMON_WORD
        if second in CONJUNCTIONS and not is_word and (len(second) > 2 or self._is_word(first)):
            return "- "
        if not self.breaks_words:
            return "-"
        if self.language in WRITING_COMPOUNDS_AS_ONE or not (self._is_word(first) and self._is_word(second)):
            return ""
        return "" if is_word else "-"

    def _is_word(self, word: str) -> bool:
        return len(word) > 2 and (word in self.words or self.general.get(word, 0) > COMMON_WORD)
