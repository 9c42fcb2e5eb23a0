"""Finding all the terms of a lexicon in a text in one pass, however either was tokenised."""

from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import regex

from mlcore.consistency.inflection import uninflected
from mlcore.corpus.arrays import group, is_first, ranges, starts_of
from mlcore.languages import Language
from mlcore.languages.unspaced import UnspacedLanguage

SPACE_BESIDE_SYMBOL = regex.compile(r" (?!\w)|(?<!\w) ")
LATIN_WORD_OR_CLUSTER = regex.compile(r"[\p{Latin}0-9_]+|(?!\s)\X")


class Tokens(NamedTuple):
    """Segment n is `numbers[starts[n]:starts[n + 1]]`. `words` has each number's key, and `spans` run beside them."""

    words: Sequence[str]
    numbers: np.ndarray
    starts: np.ndarray
    spans: np.ndarray


class Hit(NamedTuple):
    form: str
    start: int
    end: int
    nested: bool
    """Whether it lies inside a longer hit."""


def has_words(language: Language) -> bool:
    """Without spaces or a segmenter, a term may begin and end at any character."""
    return language.spaced or isinstance(language, UnspacedLanguage)


def tokens_of(language: Language, texts: Iterable[str]) -> Tokens:
    seen: dict[str, int] = {}
    numbers, offsets, lengths = array("q"), array("q"), []
    for text in texts:
        spans = (
            language.spans(text) if has_words(language) else [m.span() for m in LATIN_WORD_OR_CLUSTER.finditer(text)]
        )
        numbers.extend(seen.setdefault(text[start:end], len(seen)) for start, end in spans)
        offsets.extend(chain.from_iterable(spans))
        lengths.append(len(spans))
    words = [language.key(word) for word in seen]
    return Tokens(words, np.array(numbers, np.int64), starts_of(lengths), np.array(offsets, np.int64).reshape(-1, 2))


def form_of(language: Language, term: str) -> str:
    """What a term is matched by: its key, with spaces only between words."""
    return SPACE_BESIDE_SYMBOL.sub("", language.key(term))


@lru_cache(maxsize=2**16)
def _gap(before: str, after: str) -> str:
    return "" if SPACE_BESIDE_SYMBOL.search(f"{before} {after}") else " "


class TermMatcher:
    """A hit is a run of whole tokens that spells a form, as written or with its words uninflected.

    Every position advances at once through the forms' prefixes, so Python sees only the distinct steps.
    """

    def __init__(self, language: Language, forms: Iterable[str]) -> None:
        self.language = language
        self.forms = sorted(set(forms) - {""})
        self._readings: dict[str, tuple[str, ...]] = {}

    def hits(self, tokens: Tokens) -> Iterator[list[Hit]]:
        """For each segment, in order of position. At one place, forms as written hide those found by inflection."""
        runs = self._runs(tokens)
        begin, end, form, inflected = runs[:, np.lexsort((runs[2], runs[3], -runs[1], runs[0]))]
        opens = is_first(begin) | is_first(end)
        first = np.maximum.accumulate(np.where(opens, np.arange(len(begin)), 0))
        nested = (np.r_[0, np.maximum.accumulate(end)][:-1] >= end)[first]
        kept = (inflected == inflected[first]) & (opens | is_first(form))
        columns = (tokens.spans[begin, 0], tokens.spans[end - 1, 1], nested)
        found = map(Hit, map(self.forms.__getitem__, form[kept].tolist()), *(each[kept].tolist() for each in columns))
        # Made as they are used: a batch of them alive at once would keep the garbage collector busy.
        return (list(islice(found, count)) for count in np.diff(begin[kept].searchsorted(tokens.starts)).tolist())

    def _runs(self, tokens: Tokens) -> np.ndarray:
        """Rows of first token, end, form number and whether inflected."""
        limits = np.repeat(tokens.starts[1:], np.diff(tokens.starts))
        begin = np.arange(len(tokens.numbers))
        state, states = np.zeros(len(begin), np.int64), [("", False)]
        runs, length = [np.empty((4, 0), np.int64)], 0
        while len(begin):
            numbers = tokens.numbers[begin + length].astype(np.int64)
            samples, step = group(state * len(tokens.words) + numbers)
            taken = zip(state[samples].tolist(), numbers[samples].tolist(), strict=True)
            onward = [self._advance(tokens.words[number], *states[before]) for before, number in taken]
            counts = np.fromiter(map(len, onward), np.int64, len(onward))
            begin, state = np.repeat(begin, counts[step]), ranges(starts_of(counts)[step], counts[step])
            reached = list(chain.from_iterable(onward))
            states, length = [(prefix, inflected) for prefix, inflected, _ in reached], length + 1
            form = np.array([number for _, _, number in reached], np.int64)[state]
            inflected = np.array([flag for _, flag in states], np.int64)[state]
            runs.append(np.stack([begin, begin + length, form, inflected])[:, form >= 0])
            going_on = begin + length < limits[begin]
            begin, state = begin[going_on], state[going_on]
        return np.concatenate(runs, axis=1)

    def _advance(self, word: str, prefix: str, inflected: bool) -> tuple[tuple[str, bool, int], ...]:
        """The prefixes that a word leads to, each with the number of the form that it spells, or -1."""
        reached: tuple[tuple[str, bool, int], ...] = ()
        for place, reading in enumerate(self._read(word)):
            longer = prefix + (_gap(prefix[-1], reading[0]) if prefix and self.language.spaced else "") + reading
            at = bisect_left(self.forms, longer)
            if at < len(self.forms) and self.forms[at].startswith(longer):
                reached += ((longer, inflected or place > 0, at if self.forms[at] == longer else -1),)
        return reached

    def _read(self, word: str) -> tuple[str, ...]:
        if word not in self._readings:
            readings = [word]
            is_content = word.replace("-", "").isalpha() and word not in self.language.function_words
            if is_content and (base := uninflected(self.language, word)) != word:
                # The singular of "virtuelles" is not its base form, "virtuel".
                readings += [base, word.removesuffix("s")]
            self._readings[word] = tuple(dict.fromkeys(filter(None, readings)))
        return self._readings[word]
