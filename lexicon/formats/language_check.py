"""Catch a file whose two sides are the wrong way round, or not in the project's languages."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from math import log10
from typing import Protocol, TypeVar

import regex

from lexicon.formats.language_codes import base_language, language_name, script_of
from lexicon.formats.records import ReadOptions
from mlcore.errors import InputError
from mlcore.languages import get_language

SCRIPT_PARTS = {"Jpan": {"Hani", "Hira", "Kana"}, "Kore": {"Hani", "Hang"}, "Hans": {"Hani"}, "Hant": {"Hani"}}
WRITTEN_IN_SEVERAL_SCRIPTS = frozenset({"az", "bs", "kk", "ku", "mn", "ms", "pa", "sr", "uz"})
WORD = regex.compile(r"\p{L}+")
FIRST_ROWS = 300
STRIDE = 97
ROWS_LOOKED_UP = 100
RAREST_WORD = 1e-8
CHARACTERS_SEEN = 500


class HasSides(Protocol):
    @property
    def source(self) -> str: ...
    @property
    def target(self) -> str: ...


Pair = TypeVar("Pair", bound=HasSides)


class LanguageCheck:
    """Weighs pairs as they would be imported, source first, and objects only to clear evidence."""

    def __init__(self, name: str, options: ReadOptions, *, two_files: bool = False) -> None:
        self.name, self.options, self.two_files = name, options, two_files
        self.languages = (options.source, options.target)
        scripts = [_scripts(language) for language in self.languages]
        self.scripts = [_any_of(own) for own in scripts]
        self.telling = [_any_of(scripts[0] - scripts[1]), _any_of(scripts[1] - scripts[0])]
        words = [get_language(base_language(language)).function_words for language in self.languages]
        self.words = [words[0] - words[1], words[1] - words[0]]
        self.rows = self.rows_straight = self.rows_crossed = 0
        self.rows_in_script = [0, 0]
        self.words_straight: Counter[str] = Counter()
        self.words_crossed: Counter[str] = Counter()
        self.first: list[tuple[str, str]] = []

    def see(self, source: str, target: str) -> None:
        self.rows += 1
        texts = (source[:CHARACTERS_SEEN], target[:CHARACTERS_SEEN])
        if self.rows <= ROWS_LOOKED_UP:
            self.first.append(texts)
        for side, (own, other) in enumerate((texts, texts[::-1])):
            if (script := self.scripts[side]) and script.search(own):
                self.rows_in_script[side] += 1
            if telling := self.telling[side]:
                here, there = telling.search(own) is not None, telling.search(other) is not None
                self.rows_straight += here and not there
                self.rows_crossed += there and not here
            words = set(WORD.findall(own.lower()))
            self.words_straight.update(words & self.words[side])
            self.words_crossed.update(words & self.words[1 - side])

    @property
    def swapped(self) -> bool:
        if self.rows_straight or self.rows_crossed:
            return self.rows_crossed > 5 * self.rows_straight and 5 * self.rows_crossed >= self.rows
        if max(len(self.words_straight), len(self.words_crossed)) < 4 and self.rows > 2:
            # Bare terms have no function words.
            straight, crossed = rows_by_direction(self.first, *self.languages)
            return crossed > max(2, 5 * straight, len(self.first) / 3)
        return len(self.words_crossed) >= 4 and self.words_crossed.total() >= max(6, 4 * self.words_straight.total())

    def refuse_if_swapped(self) -> None:
        if self.options.check_languages and self.swapped:
            first, second = map(language_name, self.languages[::-1] if self.options.reverse else self.languages)
            raise InputError(
                f"{self.name}: the languages look swapped. {first} should come first, but the text there looks like "
                f"{second}. {self._remedy()} or, if the order is right, turn this check off (--no-language-check)."
            )

    def _remedy(self) -> str:
        if None not in (self.options.source_column, self.options.target_column):
            return "Exchange the source column and the target column"
        if self.options.reverse:
            return "Read it without --reverse"
        # Word links count from the first file, so tokenised files have to keep their order.
        return (
            "Swap the two files" if self.two_files and not self.options.tokenized else "Swap its sides with --reverse"
        )

    def finish(self) -> None:
        """Sorted files can start with thousands of rows of digits and Latin, so a missing script shows only now."""
        self.refuse_if_swapped()
        is_prose = len(self.words_straight) >= 4
        for language, script, seen in zip(self.languages, self.scripts, self.rows_in_script, strict=True):
            if self.options.check_languages and script and not seen and self.rows >= 20 and is_prose:
                raise InputError(
                    f"{self.name}: the side that should be {language_name(language)} is not written in its script. "
                    "Check the file, its columns and its encoding or, if it is right, turn this check off "
                    "(--no-language-check)."
                )


def rows_by_direction(pairs: Iterable[Sequence[str]], source: str, target: str) -> tuple[int, int]:
    """How many pairs have words that are far commoner in the languages as given, and how many the other way round."""
    first, second = get_language(source), get_language(target)
    if not (first.has_frequencies and second.has_frequencies):
        return 0, 0

    def leaning(text: str) -> float:
        words = WORD.findall(text.lower())
        ratios = ((first.frequency(word) + RAREST_WORD) / (second.frequency(word) + RAREST_WORD) for word in words)
        return sum(map(log10, ratios)) / max(1, len(words))

    scores = [leaning(left) - leaning(right) for left, right in pairs if left]
    return sum(score > 1 for score in scores), sum(score < -1 for score in scores)


def check_languages(
    segments: Iterable[Pair], name: str, options: ReadOptions, *, two_files: bool = False
) -> Iterator[Pair]:
    """Pass segments on, having checked the first ones before any is used and a sample of the rest by the end."""
    remaining = iter(segments)
    if not options.check_languages:
        yield from remaining
        return
    check = LanguageCheck(name, options, two_files=two_files)
    first = list(islice(remaining, FIRST_ROWS))
    for segment in first:
        if segment.source and segment.target:
            check.see(segment.source, segment.target)
    check.refuse_if_swapped()
    yield from first
    for count, segment in enumerate(remaining):
        if count % STRIDE == 0 and segment.source and segment.target:
            check.see(segment.source, segment.target)
        yield segment
    check.finish()


def _scripts(language: str) -> set[str]:
    """Latin turns up in text of every language, so it tells nothing."""
    script = script_of(language)
    if script in ("", "Latn") or base_language(language) in WRITTEN_IN_SEVERAL_SCRIPTS:
        return set()
    return SCRIPT_PARTS.get(script, {script})


def _any_of(scripts: set[str]) -> "regex.Pattern[str] | None":
    try:
        return (
            regex.compile("[" + "".join(rf"\p{{Script={script}}}" for script in sorted(scripts)) + "]")
            if scripts
            else None
        )
    except regex.error:  # A script code that Unicode does not have, such as Latf.
        return None
