"""One ranked list of source terms, over the builds of several target languages."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.corpus.arrays import distinct, group
from mlcore.phrases.hashing import hash_keys
from mlcore.records import Side
from mlcore.terms.candidates import REMEMBERED_TERMS, TermCandidates
from mlcore.terms.entries import Entry, Mark, Suggestion
from mlcore.terms.keys import Memory

NO_MARKS = Mark(0)
NOTHING = Suggestion(0, [], False)
COVERAGE_POWER = 0.5
"""How much it costs a term that some languages lack it. Their memories may be on other subjects, so it is not all."""


class SourceTerms:
    """Terms are numbered from 0, best first, and `numbers[k, n]` is the entry of term n in `builds[k]`, or -1.

    With one build, the numbers are that build's. Threads may share the object.
    """

    def __init__(self, builds: Sequence[TermCandidates]) -> None:
        self.builds = list(builds)
        hashes = np.concatenate([each.hashes for each in builds])
        examples, terms = group(hashes)
        sizes = [len(each) for each in builds]
        owners, entries = np.repeat(np.arange(len(builds)), sizes), np.concatenate(list(map(np.arange, sizes)))
        scores, uses, marks, words = (
            np.concatenate([getattr(each, name) for each in builds])
            for name in ("scores", "frequencies", "marks", "word_counts")
        )

        def total(values: np.ndarray) -> np.ndarray:
            return np.bincount(terms, values, len(examples))

        weights = np.sqrt(np.maximum(uses, 1))
        coverage = total(np.array(sizes, float)[owners]) / max(1, sum(sizes))
        means = (total(weights * scores) / total(weights) * coverage**COVERAGE_POWER).astype(np.float32)
        # A term is shown as the build that has most of its uses writes it.
        leads = np.zeros(len(examples), np.int64)
        np.maximum.at(leads, terms, uses << 32 | 0xFFFFFFFF - np.arange(len(terms)))
        leads = 0xFFFFFFFF - (leads & 0xFFFFFFFF)
        order = np.lexsort((leads, -means))
        places = np.empty(len(order), np.int32)
        places[order] = np.arange(len(order))

        self.hashes, self.scores = hashes[examples[order]], means[order]
        self.frequencies, self.word_counts = uses[leads[order]], words[leads[order]]
        self.marks = np.zeros(len(order), np.uint8)
        for mark in Mark:
            share = total(weights * (marks & mark.value > 0)) / total(weights)
            self.marks[share[order] > (0 if mark is Mark.SEVERAL else 0.5)] |= mark.value
        self.numbers = np.full((len(builds), len(order)), -1, np.int32)
        self.numbers[owners, places[terms]] = entries
        self._leads = owners[leads[order]].astype(np.uint8)
        self._terms = np.split(places[terms], np.cumsum(sizes)[:-1])
        self._found = Memory[str, int](REMEMBERED_TERMS)
        self._alphabets: dict[int | None, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.scores)

    def _lead(self, number: int) -> tuple[TermCandidates, int]:
        lead = self._leads.item(number)
        return self.builds[lead], self.numbers.item(lead, number)

    def spelling(self, number: int, side: Side = "source") -> str:
        """The commonest spelling of a term, or of its translation in the build that has most of its uses."""
        build, entry = self._lead(number)
        return build.spelling(entry, side)

    def entry(self, number: int) -> Entry:
        """As the build that has most of the term's uses gives it."""
        build, entry = self._lead(number)
        score, marks = self.scores.item(number), Mark(self.marks.item(number))
        return build.entry(entry)._replace(number=int(number), score=score, marks=marks)

    def suggestion(self, number: int, build: int) -> Suggestion:
        """A term's translations in `builds[build]`."""
        entry = self.numbers.item(build, number)
        return NOTHING if entry < 0 else self.builds[build].suggestion(entry)

    def figures(self, numbers: np.ndarray) -> np.ndarray:
        """The mean over the builds that have each term."""
        held = self.numbers[:, numbers] >= 0
        figures = [each.figures(self.numbers[k, numbers[held[k]]]) for k, each in enumerate(self.builds)]
        # An outdated build has fewer columns, which are the first of today's.
        sums = np.zeros((len(numbers), min(each.shape[1] for each in figures)), np.float32)
        for has, rows in zip(held, figures, strict=True):
            sums[has] += rows[:, : sums.shape[1]]
        return sums / held.sum(axis=0, dtype=np.float32)[:, None]

    def find(self, term: str) -> int | None:
        """The number of any inflection or spelling of a term."""
        number = int(self.find_all([term])[0])
        return None if number < 0 else number

    def find_all(self, terms: Iterable[str]) -> np.ndarray:
        """As `find`, with -1 for none."""
        return np.array(self._found.recall(terms, self._look_up), np.int64)

    def _look_up(self, terms: list[str]) -> list[int]:
        numbers = np.full(len(terms), -1)
        for build, own in zip(self.builds, self._terms, strict=True):
            missing = np.flatnonzero(numbers < 0)
            entries = build.find_all(terms[n] for n in missing.tolist())
            numbers[missing[entries >= 0]] = own[entries[entries >= 0]]
        return numbers.tolist()

    def select(
        self,
        text: str = "",
        *,
        min_frequency: int | None = None,
        max_frequency: int | None = None,
        min_words: int | None = None,
        max_words: int | None = None,
        marks: Mark = NO_MARKS,
        file: str = "",
    ) -> np.ndarray:
        """Which terms meet every condition. `text` is a part of the term, or of a translation in any language."""
        chosen = self.marks & marks.value == marks.value
        for values, least, most in (
            (self.frequencies, min_frequency, max_frequency),
            (self.word_counts, min_words, max_words),
        ):
            if least is not None:
                chosen &= values >= least
            if most is not None:
                chosen &= values <= most
        if file:
            chosen &= self._among(build.in_file(file) for build in self.builds)
        if text.strip():
            chosen &= self._among(
                np.append(build.matching(text, "source"), build.matching(text, "target")) for build in self.builds
            )
        return chosen

    def _among(self, entries: Iterable[np.ndarray]) -> np.ndarray:
        """Which terms are among some entries of each build."""
        among = np.zeros(len(self), bool)
        for own, some in zip(self._terms, entries, strict=True):
            among[own[some]] = True
        return among

    def sort(self, numbers: np.ndarray, by: str, descending: bool = False, build: int = 0) -> np.ndarray:
        """By rank, frequency, words, source or target, which is that of `builds[build]`. Equals keep their order."""
        if by in ("source", "target"):
            values = self._alphabet(build if by == "target" else None)[numbers]
        else:
            values = (
                numbers if by == "rank" else {"frequency": self.frequencies, "words": self.word_counts}[by][numbers]
            )
        order = np.argsort(values.astype(np.int64) * (-1 if descending else 1), kind="stable")
        return numbers[order[np.argsort(values[order] < 0, kind="stable")]]

    def _alphabet(self, build: int | None) -> np.ndarray:
        """The place of each term, or of its translation, in alphabetical order with accents set aside; -1 for none."""
        if build not in self._alphabets:
            if build is None:
                terms, texts = np.arange(len(self)), self._spellings(folded=True)
            else:
                terms = self._terms[build]
                texts = self.builds[build].spellings(np.arange(len(terms)), "target", folded=True)
            plain = pc.replace_substring_regex(pc.utf8_normalize(texts, "NFD"), "[\u0300-\u036f]", "")
            places = np.full(len(self), -1, np.int32)
            places[terms] = pc.rank(plain, tiebreaker="dense").to_numpy()
            self._alphabets[build] = places
        return self._alphabets[build]

    def _spellings(self, *, folded: bool) -> pa.Array:
        led = [np.flatnonzero(self._leads == k) for k in range(len(self.builds))]
        parts = [each.spellings(self.numbers[k, led[k]], folded=folded) for k, each in enumerate(self.builds)]
        return pa.concat_arrays(parts).take(np.argsort(np.concatenate(led)))

    @cached_property
    def sources(self) -> pa.Array:
        """Every term as it is shown, capitals aside. Only those that the text inflects take any time."""
        texts = self._spellings(folded=False).to_pylist()
        for number in np.flatnonzero(hash_keys(self._spellings(folded=True)) != self.hashes).tolist():
            build, entry = self._lead(number)
            texts[number] = build.source(entry)
        return pa.array(texts, pa.string())

    def contained_in(self, numbers: Sequence[int] | np.ndarray) -> np.ndarray:
        """The shorter terms that these contain."""
        numbers = np.asarray(numbers, np.int64)
        entries = self.numbers[:, numbers[numbers >= 0]]
        parts = [self._terms[k][each.contained_in(entries[k])] for k, each in enumerate(self.builds)]
        return distinct(np.concatenate(parts))

    @cached_property
    def file_names(self) -> list[str]:
        return sorted({name for build in self.builds for name in build.file_names})


def combine(builds: Sequence[TermCandidates]) -> SourceTerms:
    """The terms of one or more builds with the same source language, ranked on the evidence of all."""
    return SourceTerms(builds)
