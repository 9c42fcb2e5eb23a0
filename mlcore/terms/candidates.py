"""A build's term candidates, read by memory map."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow.compute as pc
from rapidfuzz.distance import Prefix

from mlcore.build import Build, Line
from mlcore.corpus.arrays import Strings, distinct, load, ranges
from mlcore.languages.forms import dictionary_form, dictionary_pair
from mlcore.languages.keys import compact_key
from mlcore.languages.usage import Usage
from mlcore.phrases.graph import SIDES
from mlcore.records import Side
from mlcore.terms.entries import Entry, File, Form, Mark, Translation
from mlcore.terms.keys import hashes_of, look_up
from mlcore.terms.passages import usage_of

NO_MARKS = Mark(0)
REMEMBERED_TERMS = 500_000
REMEMBERED_ENTRIES = 5000
ALIKE_TRIED = 4


class TermCandidates:
    """Entries are numbered from 0, best first. The numbers hold for one build only. Threads may share the object."""

    def __init__(self, build: Build, folder: Path) -> None:
        self.build, self._folder = build, folder
        self.scores = load(folder, "scores")
        self.figures = load(folder, "figures")
        self.frequencies = load(folder, "frequencies")
        self.word_counts = load(folder, "word_counts")
        self.marks = load(folder, "marks")
        self._full_forms = load(folder, "full_forms")
        self._commonest = load(folder, "spellings")
        self._spellings = [Strings(folder, f"{side}-spellings") for side in SIDES]
        self._folded = [Strings(folder, f"{side}-folded") for side in SIDES]
        self._sightings, self._sighting_starts = load(folder, "sightings"), load(folder, "sighting_starts")
        self._parts, self._part_starts = load(folder, "parts"), load(folder, "part_starts")
        self._file_segments, self._file_entries = load(folder, "file_segments"), load(folder, "file_entries")
        self._indexes = {
            (side, kind): (load(folder, f"{side}-{kind}-hashes"), load(folder, f"{side}-{kind}-entries"))
            for side in SIDES
            for kind in ("term", "entry")
        }
        self._rough_hashes, self._rough_entries = load(folder, "rough_hashes"), load(folder, "rough_entries")
        self._found: dict[Side, dict[str, int]] = {side: {} for side in SIDES}
        self._alphabets: dict[str, np.ndarray] = {}
        self._entries: dict[int, tuple[Entry, list[list[int]]]] = {}

    def __len__(self) -> int:
        return len(self.scores)

    def spelling(self, number: int, side: Side = "source") -> str:
        """The commonest spelling of an entry's term or of its proposed translation. Far quicker than `entry`."""
        row = SIDES.index(side)
        return self._spellings[row][self._commonest.item(row, number)]

    def entry(self, number: int) -> Entry:
        return self._described(number)[0]

    def _described(self, number: int) -> tuple[Entry, list[list[int]]]:
        """An entry, and the choices of its sightings that each of its translations stands for."""
        if len(self._entries) > REMEMBERED_ENTRIES:
            self._entries = {}
        return self._entries.get(number) or self._entries.setdefault(number, self._entry(int(number)))

    def entries(self, numbers: Iterable[int]) -> list[Entry]:
        return [self.entry(int(number)) for number in numbers]

    def find(self, term: str, side: Side = "source") -> int | None:
        """The entry of any inflection or spelling of a term; of a target term, the best entry that proposes it."""
        number = int(self.find_all([term], side)[0])
        return None if number < 0 else number

    def find_all(self, terms: Iterable[str], side: Side = "source") -> np.ndarray:
        """As `find`, with -1 for none."""
        if len(self._found[side]) > REMEMBERED_TERMS:
            self._found[side] = {}
        terms = [term.encode("utf-8", "replace").decode() for term in terms]
        found, language = self._found[side], self.build.language(side)
        if new := [term for term in set(terms) if term not in found]:
            numbers = self._indexed(side, "term", map(language.key, new))
            missing = np.flatnonzero(numbers < 0)
            numbers[missing] = self._indexed(side, "entry", (language.entry_key(new[n]) for n in missing))
            if side == "source":
                missing = np.flatnonzero(numbers < 0)
                numbers[missing] = self._proposed_as([new[n] for n in missing])
            found.update(zip(new, numbers.tolist(), strict=True))
        return np.array([found[term] for term in terms], np.int64)

    def _proposed_as(self, terms: list[str]) -> list[int]:
        """The entries that have these dictionary forms. That of an unlisted word may have another entry key."""
        language, numbers = self.build.source, []
        hashes = hashes_of("".join(map(language.stem, language.words(term))) for term in terms)
        starts, stops = (self._rough_hashes.searchsorted(hashes, end).tolist() for end in ("left", "right"))
        for key, start, stop in zip(map(language.key, terms), starts, stops, strict=True):
            alike = self._rough_entries[start:stop][:ALIKE_TRIED].tolist()
            numbers.append(next((n for n in alike if language.key(self._proposal(n)[0]) == key), -1))
        return numbers

    def _indexed(self, side: Side, kind: str, keys: Iterable[str]) -> np.ndarray:
        hashes, entries = self._indexes[side, kind]
        numbers = look_up(hashes, hashes_of(keys))
        numbers[numbers >= 0] = entries[numbers[numbers >= 0]]
        return numbers

    def select(
        self,
        text: str = "",
        *,
        min_frequency: int | None = None,
        max_frequency: int | None = None,
        min_words: int | None = None,
        max_words: int | None = None,
        marks: Mark = NO_MARKS,
        file: int | None = None,
    ) -> np.ndarray:
        """Which entries meet every condition. `text` is a part of either side, and `file` a place in `files`."""
        chosen = self.marks & marks.value == marks.value
        for values, least, most in (
            (self.frequencies, min_frequency, max_frequency),
            (self.word_counts, min_words, max_words),
        ):
            if least is not None:
                chosen &= values >= least
            if most is not None:
                chosen &= values <= most
        if file is not None:
            in_file = np.zeros(len(self), bool)
            if 0 <= file < len(self._file_segments):
                start, stop = self._file_entries.searchsorted([file << 32, (file + 1) << 32])
                in_file[self._file_entries[start:stop] & 0xFFFFFFFF] = True
            chosen &= in_file
        return chosen & self._matching(text) if text.strip() else chosen

    def _matching(self, text: str) -> np.ndarray:
        """The entries in one of whose spellings each word of `text` stands, whatever its ending."""
        matching = np.zeros(len(self), bool)
        for row, side in enumerate(SIDES):
            language, spellings = self.build.language(side), self._folded[row].to_arrow()
            holds = np.ones(len(spellings), bool)
            for word in language.key(text).split()[:12]:
                root = word[: Prefix.similarity(word, language.entry_key(word))]
                part = compact_key(root if len(root) >= max(4, len(word) - 3) else word) or word
                holds &= pc.match_substring(spellings, part.encode("utf-8", "replace")).to_numpy(zero_copy_only=False)
            rows = holds[self._sightings["spellings"][:, row]]
            if side == "target":
                rows &= self._sightings["choice"] >= 0
            if len(self):
                matching |= np.logical_or.reduceat(rows, self._sighting_starts[:-1])
            if (number := self.find(text, side)) is not None:
                matching[number] = True
        return matching

    def sort(self, numbers: np.ndarray, by: str, descending: bool = False) -> np.ndarray:
        """By rank, frequency, words, source or target. Equals keep their order."""
        if by in SIDES:
            values = self._alphabet(by)[numbers]
        else:
            values = (
                numbers if by == "rank" else {"frequency": self.frequencies, "words": self.word_counts}[by][numbers]
            )
        return numbers[np.argsort(values.astype(np.int64) * (-1 if descending else 1), kind="stable")]

    def _alphabet(self, side: Side) -> np.ndarray:
        """Each entry's place in alphabetical order, with accents set aside."""
        if side not in self._alphabets:
            row = SIDES.index(side)
            texts = pc.utf8_normalize(self._folded[row].to_arrow().take(self._commonest[row]), "NFD")
            plain = pc.replace_substring_regex(texts, "[\u0300-\u036f]", "")
            self._alphabets[side] = pc.rank(plain, tiebreaker="dense").to_numpy()
        return self._alphabets[side]

    def contained_in(self, numbers: Sequence[int] | np.ndarray) -> np.ndarray:
        """The shorter entries that these contain."""
        numbers = np.asarray(numbers, np.int64)
        numbers = numbers[numbers >= 0]
        starts = self._part_starts[numbers]
        return distinct(self._parts[ranges(starts, self._part_starts[numbers + 1] - starts)])

    @cached_property
    def files(self) -> list[File]:
        if not (corpus := self.build.concordance):
            return []
        lines = (corpus.line(segment) for segment in self._file_segments.tolist())
        return [File(line.resource, line.file) for line in lines]

    def files_of(self, number: int) -> list[File]:
        codes = np.arange(len(self.files)) << 32 | number
        return [self.files[place] for place in np.flatnonzero(look_up(self._file_entries, codes) >= 0)]

    def lines(self, number: int, translation: int | None = None, limit: int = 10, offset: int = 0) -> list[Line]:
        """The entry's uses in any inflection, the best examples first; with `translation`, a place in the entry's
        translations, only those that have it."""
        if not (corpus := self.build.concordance):
            return []
        rows = self._rows(number)
        if translation is not None:
            rows = rows[np.isin(rows["choice"], self._described(number)[1][translation : translation + 1])]
        lines = []
        for segment in list(dict.fromkeys(rows["segment"].tolist()))[max(offset, 0) :][: max(limit, 0)]:
            here = rows[rows["segment"] == segment]
            sources, targets = _apart(here["spans"][:, 0]), _apart(here["spans"][here["choice"] >= 0, 1])
            lines.append(corpus.line(segment)._replace(source_spans=sources, target_spans=targets))
        return lines

    def lines_of(self, source: str, target: str, limit: int = 10) -> list[Line]:
        """The uses of a pair, given and found in any inflection."""
        if (number := self.find(source)) is None:
            return []
        key, language = self.build.target.entry_key(target), self.build.target
        for place, translation in enumerate(self.entry(number).translations):
            if key in (language.entry_key(translation.text), language.entry_key(translation.forms[0].text)):
                return self.lines(number, place, limit)
        return []

    def example(self, number: int, translation: int = 0) -> Line | None:
        return next(iter(self.lines(number, translation, 1)), None)

    def _rows(self, number: int) -> np.ndarray:
        return self._sightings[self._sighting_starts[number] : self._sighting_starts[number + 1]]

    @cached_property
    def usage(self) -> tuple[Usage | None, Usage | None]:
        """What the source and the target text show of their words, which dictionary forms go by."""
        if not (corpus := self.build.concordance):
            return None, None
        return usage_of(self.build.source, corpus.source.texts), usage_of(self.build.target, corpus.target.texts)

    def _forms(self, rows: np.ndarray, row: int, scale: float) -> dict[str, int]:
        """The commonest first."""
        counts: Counter[str] = Counter()
        tidy, weights = self.build.language(SIDES[row]).tidy, Counter[int]()
        for spelling, weight in zip(rows["spellings"][:, row].tolist(), rows["weight"].tolist(), strict=True):
            weights[spelling] += weight
        for spelling, weight in weights.items():
            counts[tidy(self._spellings[row][spelling])] += max(1, round(weight * scale))
        return dict(counts.most_common())

    def _proposal(self, number: int) -> tuple[str, str]:
        rows = self._rows(number)
        spellings = self._forms(rows, 0, 1), self._forms(rows[rows["choice"] == 0], 1, 1)
        return dictionary_pair((self.build.source, self.build.target), spellings, self.usage)

    def _choices(self, rows: np.ndarray, proposal: str) -> list[tuple[str, list[int]]]:
        """Each translation's dictionary form, with the choices that come to it."""
        language = self.build.target
        by_key = {language.key(proposal): (proposal, [0])}
        for choice in range(1, rows["choice"].max() + 1):
            text = dictionary_form(language, self._forms(rows[rows["choice"] == choice], 1, 1), self.usage[1])
            by_key.setdefault(language.key(text), (text, []))[1].append(choice)
        return list(by_key.values())

    def _entry(self, number: int) -> tuple[Entry, list[list[int]]]:
        rows, frequency = self._rows(number), int(self.frequencies[number])
        scale = frequency / float(rows["weight"].sum())
        source, target = self._proposal(number)
        translations, translated = [], float(rows["weight"][rows["choice"] >= 0].sum())
        choices = self._choices(rows, target)
        for text, group in choices:
            chosen = rows[np.isin(rows["choice"], group)]
            forms, weight = self._forms(chosen, 1, scale), float(chosen["weight"].sum())
            listed = [Form(*each) for each in forms.items()]
            translations.append(Translation(text, round(weight * scale), weight / translated, listed))
        term, full_form = self.build.source.tidy(self.spelling(number)), int(self._full_forms[number])
        short = self._abbreviations.get(number)
        entry = Entry(
            number=number,
            key=self.build.source.entry_key(term),
            term=term,
            source=source,
            target=target,
            frequency=frequency,
            score=float(self.scores[number]),
            marks=Mark(int(self.marks[number])),
            forms=[Form(*each) for each in self._forms(rows, 0, scale).items()],
            translations=translations,
            full_form="" if full_form < 0 else self._proposal(full_form)[0],
            abbreviation="" if short is None else self._proposal(short)[0],
            example=int(rows["segment"][rows["choice"] == 0][0]) if self.build.concordance else None,
        )
        return entry, [group for _, group in choices]

    @cached_property
    def _abbreviations(self) -> dict[int, int]:
        """The best abbreviation of each full form."""
        return {int(self._full_forms[short]): int(short) for short in np.flatnonzero(self._full_forms >= 0)[::-1]}


def _apart(spans: np.ndarray) -> list[tuple[int, int]]:
    """In order, with those that overlap joined."""
    apart: list[tuple[int, int]] = []
    for start, end in sorted(spans.tolist()):
        if apart and start < apart[-1][1]:
            apart[-1] = (apart[-1][0], max(end, apart[-1][1]))
        else:
            apart.append((start, end))
    return apart
