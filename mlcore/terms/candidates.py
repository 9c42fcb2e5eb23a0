"""A build's term candidates, read by memory map."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from rapidfuzz.distance import Prefix

from mlcore.build import Build, Line
from mlcore.corpus.arrays import Strings, distinct, load, look_up, pair_codes, ranges
from mlcore.languages.forms import Citation, citation, citation_pair
from mlcore.languages.keys import compact_key
from mlcore.languages.usage import Usage
from mlcore.phrases.graph import SIDES
from mlcore.records import Side
from mlcore.terms.entries import Entry, Mark, Suggestion
from mlcore.terms.keys import Memory, hashes_of, keys_of
from mlcore.terms.passages import usage_of
from mlcore.terms.sightings import Weights, forms_of, lines_of, translations_of

REMEMBERED_TERMS = 500_000
REMEMBERED_ENTRIES = 6000
ALIKE_TRIED = 4
SEARCHED_WORDS = 12


class _Description(NamedTuple):
    source: Citation
    spellings: Weights
    suggestion: Suggestion
    choices: list[list[int]]
    """The choices of the sightings that each translation stands for."""


class TermCandidates:
    """Entries are numbered from 0, best first. The numbers hold for one build only. Threads may share the object."""

    def __init__(self, build: Build, folder: Path) -> None:
        self.build = build
        self.scores = load(folder, "scores")
        self.frequencies = load(folder, "frequencies")
        self.word_counts = load(folder, "word_counts")
        self.marks = load(folder, "marks")
        self._figures = load(folder, "figures")
        # An outdated build, which serves while it is made again, vouches for nothing.
        self._sure = load(folder, "sure") if (folder / "sure.npy").exists() else np.zeros(len(self), bool)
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
        self._found = {side: Memory[str, int](REMEMBERED_TERMS) for side in SIDES}
        self._descriptions = Memory[int, _Description](REMEMBERED_ENTRIES)

    def __len__(self) -> int:
        return len(self.scores)

    @property
    def hashes(self) -> np.ndarray:
        """Of each entry's source key. They are the same in every build."""
        ordered, entries = self._indexes["source", "entry"]
        hashes = np.empty_like(ordered)
        hashes[entries] = ordered
        return hashes

    def figures(self, numbers: np.ndarray) -> np.ndarray:
        """What the scores of some entries are made of, a row for each."""
        return self._figures[numbers]

    def spelling(self, number: int, side: Side = "source") -> str:
        """The commonest spelling of an entry's term or of its proposed translation. Far quicker than `entry`."""
        row = SIDES.index(side)
        return self._spellings[row][self._commonest.item(row, number)]

    def spellings(self, numbers: np.ndarray, side: Side = "source", *, folded: bool = False) -> pa.Array:
        """As `spelling`, for many; `folded` gives their `compact_key`."""
        row = SIDES.index(side)
        return (self._folded if folded else self._spellings)[row].to_arrow().take(self._commonest[row][numbers])

    def entry(self, number: int) -> Entry:
        number = int(number)
        source, spellings, (uses, translations, _), _ = self._described(number)
        full_form, short = int(self._full_forms[number]), self._abbreviations.get(number)
        return Entry(
            number=number,
            term=self.build.source.tidy(self.spelling(number)),
            source=source.text,
            source_as_written=not source.sure,
            target=translations[0].text,
            frequency=uses,
            score=float(self.scores[number]),
            marks=Mark(int(self.marks[number])),
            forms=forms_of(spellings, uses),
            translations=translations,
            full_form="" if full_form < 0 else self.source(full_form),
            abbreviation="" if short is None else self.source(short),
        )

    def entries(self, numbers: Iterable[int]) -> list[Entry]:
        return list(map(self.entry, numbers))

    def source(self, number: int) -> str:
        """An entry's term in dictionary form."""
        known = self._descriptions.get(number)
        return (known.source if known else self._proposal(*self._spelled(number))[0]).text

    def suggestion(self, number: int) -> Suggestion:
        return self._described(number).suggestion

    def find(self, term: str, side: Side = "source") -> int | None:
        """The entry of any inflection or spelling of a term; of a target term, the best entry that proposes it."""
        number = int(self.find_all([term], side)[0])
        return None if number < 0 else number

    def find_all(self, terms: Iterable[str], side: Side = "source") -> np.ndarray:
        """As `find`, with -1 for none."""
        return np.array(self._found[side].recall(terms, lambda new: self._look_up(new, side).tolist()), np.int64)

    def _look_up(self, terms: list[str], side: Side) -> np.ndarray:
        keys = [keys_of(self.build.language(side), term) for term in terms]
        numbers = self._indexed(side, "term", (each.term for each in keys))
        missing = np.flatnonzero(numbers < 0)
        numbers[missing] = self._indexed(side, "entry", (keys[n].entry for n in missing))
        if side == "source":  # the dictionary form of an unlisted word may have another entry key than its uses
            missing, key = np.flatnonzero(numbers < 0), self.build.source.key
            hashes = hashes_of(keys[n].rough for n in missing)
            starts, stops = (self._rough_hashes.searchsorted(hashes, end) for end in ("left", "right"))
            for n, start, stop in np.column_stack([missing, starts, stops])[starts < stops].tolist():
                alike = self._rough_entries[start:stop][:ALIKE_TRIED].tolist()
                numbers[n] = next((each for each in alike if key(self.source(each)) == keys[n].term), -1)
        return numbers

    def _indexed(self, side: Side, kind: str, keys: Iterable[str]) -> np.ndarray:
        hashes, entries = self._indexes[side, kind]
        numbers = look_up(hashes, hashes_of(keys))
        numbers[numbers >= 0] = entries[numbers[numbers >= 0]]
        return numbers

    def matching(self, text: str, side: Side) -> np.ndarray:
        """The entries in one of whose spellings each word of `text` stands, whatever its ending. They may repeat."""
        row, language = SIDES.index(side), self.build.language(side)
        holds = np.ones(len(self._folded[row]), bool)
        for word in language.key(text).split()[:SEARCHED_WORDS]:
            root = word[: Prefix.similarity(word, keys_of(language, word).entry)]
            holds &= self._folded[row].holding(
                compact_key(root if len(root) >= max(4, len(word) - 3) else word) or word
            )
        spellings, entries = self._owners[row]
        found = self.find_all([text], side)
        return np.concatenate([entries[holds[spellings]], found[found >= 0]])

    @cached_property
    def _owners(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each side, its spellings beside the entries that have them."""
        entries, spellings = (
            np.repeat(np.arange(len(self)), np.diff(self._sighting_starts)),
            self._sightings["spellings"],
        )
        translated = self._sightings["choice"] >= 0
        codes = pair_codes(spellings[:, 0], entries), pair_codes(spellings[:, 1], entries)[translated]
        return [((each >> 32).astype(np.int32), each.astype(np.int32)) for each in map(distinct, codes)]

    def contained_in(self, numbers: Sequence[int] | np.ndarray) -> np.ndarray:
        """The shorter entries that these contain."""
        numbers = np.asarray(numbers, np.int64)
        numbers = numbers[numbers >= 0]
        starts = self._part_starts[numbers]
        return distinct(self._parts[ranges(starts, self._part_starts[numbers + 1] - starts)])

    @cached_property
    def file_names(self) -> list[str]:
        """Files of several resources may have one name."""
        corpus = self.build.concordance
        return [corpus.line(segment).file for segment in self._file_segments.tolist()] if corpus else []

    def in_file(self, name: str) -> np.ndarray:
        """The entries that stand in a file of this name. They may repeat."""
        places = np.array([place for place, each in enumerate(self.file_names) if each == name], np.int64)
        starts, stops = (self._file_entries.searchsorted(each << 32) for each in (places, places + 1))
        return self._file_entries[ranges(starts, stops - starts)] & 0xFFFFFFFF

    def lines(self, number: int, translation: int | None = None, limit: int = 10) -> list[Line]:
        """The entry's uses in any inflection, the best examples first; with `translation`, a place in the entry's
        translations, only those that have it."""
        if not (corpus := self.build.concordance):
            return []
        rows = self._rows(number)
        if translation is not None:
            rows = rows[np.isin(rows["choice"], self._described(number).choices[translation : translation + 1])]
        return lines_of(corpus, rows, limit)

    def sightings(self, number: int) -> tuple[np.ndarray, list[str], list[str]]:
        """An entry's sightings, and how each writes the term and its translation, if it has one."""
        rows = self._rows(number)
        sources, targets = (self._spellings[n].to_arrow().take(rows["spellings"][:, n]).to_pylist() for n in (0, 1))
        return (
            rows,
            sources,
            [text if choice >= 0 else "" for text, choice in zip(targets, rows["choice"], strict=True)],
        )

    def _rows(self, number: int) -> np.ndarray:
        return self._sightings[self._sighting_starts[number] : self._sighting_starts[number + 1]]

    @cached_property
    def usage(self) -> tuple[Usage | None, Usage | None]:
        """What the source and the target text show of their words, which dictionary forms go by."""
        if not (corpus := self.build.concordance):
            return None, None
        return usage_of(self.build.source, corpus.source.texts), usage_of(self.build.target, corpus.target.texts)

    def _spelled(self, number: int) -> tuple[Weights, dict[int, Weights]]:
        """How an entry's term is written, and how each of its choices is."""
        rows, weights = self._rows(number), defaultdict[tuple[int, int, int], float](float)
        columns = *rows["spellings"].T.tolist(), rows["choice"].tolist()
        for kind, weight in zip(zip(*columns, strict=True), rows["weight"].tolist(), strict=True):
            weights[kind] += weight
        sources, targets = Weights(), defaultdict[int, Weights](Counter)
        for (source, target, choice), weight in weights.items():
            sources[self.build.source.tidy(self._spellings[0][source])] += weight  # type: ignore[assignment]
            if choice >= 0:
                targets[choice][self.build.target.tidy(self._spellings[1][target])] += weight  # type: ignore[assignment]
        return sources, targets

    def _proposal(self, sources: Weights, targets: dict[int, Weights]) -> tuple[Citation, Citation]:
        return citation_pair((self.build.source, self.build.target), (sources, targets[0]), self.usage)

    def _described(self, number: int) -> _Description:
        return self._descriptions.get(number) or self._descriptions.keep(number, self._describe(number))

    def _describe(self, number: int) -> _Description:
        sources, targets = self._spelled(number)
        (source, target), language = self._proposal(sources, targets), self.build.target
        by_key: dict[str, tuple[Citation, Weights, list[int]]] = {}
        for choice, spellings in sorted(targets.items()):
            cited = citation(language, spellings, self.usage[1]) if choice else target
            _, joined, choices = by_key.setdefault(language.key(cited.text), (cited, Weights(), []))
            joined.update(spellings)
            choices.append(choice)
        named, uses = [each[:2] for each in by_key.values()], int(self.frequencies[number])
        sure = bool(uses and self._sure[number])
        suggestion = Suggestion(uses, translations_of(named, sources.total(), uses), sure)
        return _Description(source, sources, suggestion, [each[2] for each in by_key.values()])

    @cached_property
    def _abbreviations(self) -> dict[int, int]:
        """The best abbreviation of each full form."""
        return {int(self._full_forms[short]): int(short) for short in np.flatnonzero(self._full_forms >= 0)[::-1]}
