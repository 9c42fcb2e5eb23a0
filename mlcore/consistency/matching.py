"""Finding all the terms of a lexicon in a text in one pass, however either was tokenised."""

from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np
import regex

from mlcore.consistency.inflection import LONGEST_WORD, readings_of
from mlcore.consistency.prose import masked, without_access_key
from mlcore.corpus.arrays import group, is_first, ranges, starts_of
from mlcore.languages import Language
from mlcore.languages.attachments import hosts
from mlcore.languages.unspaced import UnspacedLanguage

SPACE_BESIDE_SYMBOL = regex.compile(r" (?!\w)|(?<!\w) ")
NO_FORM = -1
LONGEST_ASIDE = 3
"""Letters in brackets that a term may be read across, as in "principio(s) activo(s)"."""
OPTIONAL_ENDING = regex.compile(rf"(?<=\pL{{3}})\(\pL{{1,{LONGEST_ASIDE}}}\)")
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
    """Whether it lies inside a longer hit, or is an inflection where another form stands as written."""


class Run(NamedTuple):
    """A stretch that spells a form, before it is known to be a hit."""

    form: str
    segment: int
    start: int
    end: int
    inflected: bool


class _State(NamedTuple):
    prefix: str = ""
    inflected: bool = False
    aside: str = ""
    """What has been read of an aside in brackets."""


def has_words(language: Language) -> bool:
    """Without spaces or a segmenter, a term may begin and end at any character."""
    return language.spaced or isinstance(language, UnspacedLanguage)


def tokens_of(language: Language, texts: Iterable[str]) -> Tokens:
    seen: dict[str, int] = {}
    numbers, offsets, lengths = array("q"), array("q"), []
    for text in map(masked, texts):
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
    """A hit is a run of whole tokens that spells a form, as written or with any of its words inflected otherwise.

    Every position advances at once through the forms' prefixes, so Python sees only the distinct steps.
    """

    def __init__(self, language: Language, forms: Iterable[str]) -> None:
        self.language = language
        self.forms: list[str] = []
        self._forms_spelt: dict[str, list[int]] = {}
        self._spellings: list[str] = []
        self._words_read_as: dict[str, set[str]] = defaultdict(set)
        self._read = lru_cache(2**17)(self._words_like)
        self.add(forms)

    def add(self, forms: Iterable[str]) -> None:
        """Forms that it does not have yet."""
        language, known = self.language, len(self._spellings)
        for form in sorted(set(forms) - {""}):
            for spelling in {form, form_of(language, OPTIONAL_ENDING.sub(" ", form)) if "(" in form else form}:
                if spelling not in self._forms_spelt:
                    self._spellings.append(spelling)
                self._forms_spelt.setdefault(spelling, []).append(len(self.forms))
            self.forms.append(form)
        if has_words(language):
            for word in {word for spelling in self._spellings[known:] for word in language.words(spelling)}:
                for reading in readings_of(language, word):
                    self._words_read_as[reading].add(word)
        self._spellings.sort()
        self._read.cache_clear()

    def hits(self, tokens: Tokens, accepts: Callable[[Run], bool] | None = None) -> Iterator[list[Hit]]:
        """For each segment, in order of position. `accepts` has the last word, and what it refuses hides nothing."""
        runs = self._runs(tokens)
        if accepts:
            begin, end, form, inflected = runs
            segment = np.asarray(tokens.starts.searchsorted(begin, "right") - 1)
            starts, ends = tokens.spans[begin, 0].tolist(), tokens.spans[end - 1, 1].tolist()
            forms = map(self.forms.__getitem__, form.tolist())
            offered = map(Run, forms, segment.tolist(), starts, ends, (inflected > 0).tolist())
            runs = runs[:, np.fromiter(map(accepts, offered), bool, len(begin))]
        begin, end, form, inflected = runs
        begin, end, form, inflected = runs[:, np.lexsort((form, inflected, -end, begin))]
        opens = is_first(begin) | is_first(end)
        first = np.maximum.accumulate(np.where(opens, np.arange(len(begin)), 0))
        nested = (np.r_[0, np.maximum.accumulate(end)][:-1] >= end)[first] | (inflected > inflected[first])
        kept = np.sort(np.unique(first * len(self.forms) + form, return_index=True)[1])
        columns = (tokens.spans[begin, 0], tokens.spans[end - 1, 1], nested)
        found = map(Hit, map(self.forms.__getitem__, form[kept].tolist()), *(each[kept].tolist() for each in columns))
        # Made as they are used: a batch of them alive at once would keep the garbage collector busy.
        return (list(islice(found, count)) for count in np.diff(begin[kept].searchsorted(tokens.starts)).tolist())

    def _runs(self, tokens: Tokens) -> np.ndarray:
        """Rows of first token, end, form number and whether inflected."""
        limits = np.repeat(tokens.starts[1:], np.diff(tokens.starts))
        begin = np.arange(len(tokens.numbers))
        state, states = np.zeros(len(begin), np.int64), [_State()]
        runs, length = [np.empty((4, 0), np.int64)], 0
        while len(begin):
            numbers = tokens.numbers[begin + length].astype(np.int64)
            samples, step = group(state * len(tokens.words) + numbers)
            taken = zip(state[samples].tolist(), numbers[samples].tolist(), strict=True)
            onward = [self._advance(tokens.words[number], states[before]) for before, number in taken]
            counts = np.fromiter(map(len, onward), np.int64, len(onward))
            begin, state = np.repeat(begin, counts[step]), ranges(starts_of(counts)[step], counts[step])
            reached = list(chain.from_iterable(onward))
            states, length = [each for each, _ in reached], length + 1
            form = np.array([number for _, number in reached], np.int64)[state]
            inflected = np.array([each.inflected for each in states], np.int64)[state]
            runs.append(np.stack([begin, begin + length, form, inflected])[:, form != NO_FORM])
            going_on = (begin + length < limits[begin]) & (form == NO_FORM)
            begin, state = begin[going_on], state[going_on]
        return np.concatenate(runs, axis=1)

    def _advance(self, word: str, state: _State) -> list[tuple[_State, int]]:
        """Where a word leads: to the forms that it completes, and with NO_FORM to the prefixes of longer ones."""
        prefix, inflected, aside = state
        if aside:
            if aside == "(" and word.isalpha() and len(word) <= LONGEST_ASIDE:
                return [(_State(prefix, True, aside + word), NO_FORM)]
            return [(_State(prefix, True), NO_FORM)] if aside != "(" and word == ")" else []
        reached = [(_State(prefix, True, word), NO_FORM)] if prefix and word == "(" else []
        for place, reading in enumerate(self._read(word) if len(word) <= LONGEST_WORD else (word,)):
            longer = prefix + (_gap(prefix[-1], reading[0]) if prefix and self.language.spaced else "") + reading
            at, onward = bisect_left(self._spellings, longer), _State(longer, inflected or place > 0)
            completed = self._forms_spelt.get(longer, ())
            reached += [(onward, number) for number in completed]
            following = at + bool(completed)
            if following < len(self._spellings) and self._spellings[following].startswith(longer):
                reached.append((onward, NO_FORM))
        return reached

    def _words_like(self, word: str) -> tuple[str, ...]:
        """The word as it is, then those words of the forms that are other inflections of it."""
        language, plain = self.language, without_access_key(word)
        # A word that is commoner than its host only seems to have something attached.
        bare = [host for host in hosts(language, plain) if language.frequency(host) > language.frequency(plain)]
        readings = {reading for each in (plain, *bare) for reading in readings_of(language, each)}
        alike = {each for reading in readings for each in self._words_read_as.get(reading, ())}
        return (word, *sorted(alike - {word})) if word else ()
