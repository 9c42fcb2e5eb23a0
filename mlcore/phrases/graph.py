"""The term graph, read-only: terms as nodes, term pairs as edges."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mlcore.corpus.arrays import Strings, load
from mlcore.languages import Language
from mlcore.records import Side

SIDES: tuple[Side, Side] = ("source", "target")


class TermPair(NamedTuple):
    """Frequencies are 0 when unknown, and for a pair that was seen but was never a term's best translation."""

    source: str
    target: str
    frequency: int
    forward_frequency: int
    backward_frequency: int
    forward_probability: float
    """p(target | source)"""
    backward_probability: float
    """p(source | target)"""


class Terms:
    """One side's terms, numbered in the order of their keys."""

    def __init__(self, folder: Path, language: Language) -> None:
        self.language = language
        self.keys = Strings(folder, "keys")
        self.spellings = Strings(folder, "spellings")
        self.uses = load(folder, "uses")

    def find(self, term: str) -> int | None:
        return self.keys.find(self.language.key(term))


class TermGraph:
    """Methods that take a term take any spelling of it.

    For work on many pairs, `pair_terms`, `frequencies` and `probabilities` have a column for each pair, and a row for
    each side: 0 for the source (forward) and 1 for the target (backward).
    """

    def __init__(self, folder: Path, source: Terms, target: Terms) -> None:
        self.terms: dict[Side, Terms] = {"source": source, "target": target}
        self.pair_terms = load(folder, "terms")
        self.frequencies = load(folder, "frequencies")
        self.probabilities = load(folder, "probabilities")
        self._starts = {side: load(folder, f"{side}_starts") for side in SIDES}
        self._by_target = load(folder, "by_target")
        self._evidence = load(folder, "evidence")
        self._evidence_starts = load(folder, "evidence_starts")
        self._frequent = load(folder, "frequent")
        self._frequent_keys = {side: Strings(folder, f"frequent-{side}s") for side in SIDES}

    def __len__(self) -> int:
        return self.pair_terms.shape[1]

    def edges(self, term_number: int, side: Side) -> np.ndarray:
        """The numbers of a term's pairs, most probable first."""
        start, stop = self._starts[side][term_number : term_number + 2].tolist()
        return np.arange(start, stop) if side == "source" else self._by_target[start:stop]

    def pair_at(self, number: int) -> TermPair:
        source, target = self.pair_terms[:, number].tolist()
        forward, backward = self.frequencies[:, number].tolist()
        return TermPair(
            self.terms["source"].spellings[source],
            self.terms["target"].spellings[target],
            max(forward, backward),
            forward,
            backward,
            *self.probabilities[:, number].tolist(),
        )

    def pair_number(self, source: str, target: str) -> int | None:
        first, second = self.terms["source"].find(source), self.terms["target"].find(target)
        if first is None or second is None:
            return None
        start, stop = self._starts["source"][first : first + 2].tolist()
        found = np.flatnonzero(self.pair_terms[1, start:stop] == second)
        return start + int(found[0]) if len(found) else None

    def pair(self, source: str, target: str) -> TermPair | None:
        number = self.pair_number(source, target)
        return None if number is None else self.pair_at(number)

    def translations(self, term: str, side: Side = "source", limit: int | None = None) -> list[TermPair]:
        """A term's pairs, most probable first. A common term has thousands, so give a limit where you can."""
        number = self.terms[side].find(term)
        return [] if number is None else [self.pair_at(pair) for pair in self.edges(number, side)[:limit].tolist()]

    def term_frequency(self, term: str, side: Side = "source") -> int:
        """In how many segments the term was found with a translation."""
        number = self.terms[side].find(term)
        return 0 if number is None else int(self.terms[side].uses[number])

    def suggest(self, prefix: str, side: Side = "source", limit: int = 10) -> list[str]:
        """The most used terms that begin with `prefix`."""
        terms = self.terms[side]
        key = terms.language.key(prefix)
        if not key or limit < 1:
            return []
        found = terms.keys.with_prefix(key)
        uses = terms.uses[found.start : found.stop].astype(np.int64)
        ahead = (
            np.flatnonzero(uses >= np.partition(uses, -limit)[-limit]) if len(uses) > limit else np.arange(len(uses))
        )
        return [
            terms.spellings[found.start + n] for n in ahead[np.argsort(-uses[ahead], kind="stable")[:limit]].tolist()
        ]

    def evidence(self, source: str, target: str) -> np.ndarray:
        """Some of the segments in which the pair was found, best first."""
        number = self.pair_number(source, target) if len(self._evidence) else None
        if number is None:
            return self._evidence[:0]
        return self._evidence[self._evidence_starts[number] : self._evidence_starts[number + 1]]

    def longer_pairs(self, source: str, target: str, limit: int = 8) -> list[TermPair]:
        """The most frequent pairs that are longer on both sides and contain the given words."""
        keys = {side: self.terms[side].language.key(term) for side, term in zip(SIDES, (source, target), strict=True)}
        sources, pairs, previous = self._frequent_keys["source"], list[TermPair](), -1
        if not all(keys.values()):
            return []
        for match in re.finditer(re.escape(keys["source"].encode("utf-8", "replace")), sources.utf8.data):
            row = int(sources.starts.searchsorted(match.start(), "right")) - 1
            if len(pairs) >= limit:
                break
            if row != previous and all(self._contains(self._frequent_keys[s][row], keys[s], s) for s in SIDES[::-1]):
                pairs.append(self.pair_at(int(self._frequent[row])))
            previous = row
        return pairs

    def _contains(self, longer: str, key: str, side: Side) -> bool:
        if key == longer or key not in longer:
            return False
        return not self.terms[side].language.spaced or bool(re.search(rf"(?<!\w){re.escape(key)}(?!\w)", longer))
