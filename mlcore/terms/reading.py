"""Reads a build's corpus or, without one, its term graph: counts the terms, and files the rivals of their uses."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np
import pyarrow.compute as pc

from mlcore.build import Build
from mlcore.build.plan import even_ranges
from mlcore.corpus.arrays import distinct, ranges, save, starts_of
from mlcore.phrases.buckets import bucket_starts
from mlcore.phrases.graph import SIDES
from mlcore.phrases.hashing import hash_pairs
from mlcore.terms.census import Census
from mlcore.terms.counts import Everyday
from mlcore.terms.entries import Pairs
from mlcore.terms.keys import hashes_of
from mlcore.terms.passages import Passage
from mlcore.terms.phrases import Phrases
from mlcore.terms.rivals import Rivalry, rival_rows
from mlcore.terms.termhood import Termhood

TOKENS_PER_SHARD = 1_000_000
"""Of both sides together."""
MAX_TERMS = 200_000
MAX_RECURRING_TERMS = 1_000_000
"""Terms that are seen once fill the list up to `MAX_TERMS`, but a term that recurs only gives way past this."""
MAX_TABLE_PAIRS = 150_000
USES_OF_A_TERM = 200
LOOKED_UP_IN_DICTIONARY = 30_000


def _best(promise: np.ndarray, most: int) -> np.ndarray:
    """Which are among so many of the most promising."""
    chosen = promise > 0
    if np.count_nonzero(chosen) > most:
        chosen[np.argsort(-promise, kind="stable")[max(most, 0) :]] = False
    return chosen


def _promise(terms: Termhood) -> np.ndarray:
    """What is seen once, and is more than a word, must at least stand free."""
    return terms.promise * ((terms.frequencies >= 2) | (terms.rows["words"] < 2) | (terms.look >= 0.08))


def _table(build: Build) -> tuple[list[Passage], np.ndarray]:
    """Each of the strongest pairs as a segment of its own, and how well its two phrases fit."""
    graph = build.graph
    mutuality = np.sqrt(graph.probabilities[0] * graph.probabilities[1])
    if build.summary["has_frequencies"]:
        counts = graph.frequencies[0].astype(np.float32)
    else:  # a term with many listed translations is a frequent one
        counts = 2 * mutuality * np.minimum(*(np.bincount(terms)[terms] for terms in graph.pair_terms))
    pairs = np.sort(np.argsort(-counts * mutuality, kind="stable")[:MAX_TABLE_PAIRS])
    passages = []
    for side, terms in zip(SIDES, graph.pair_terms[:, pairs], strict=True):
        texts = graph.terms[side].spellings.to_arrow().take(terms).to_pylist()
        passages.append(Passage.of_texts(build.language(side), texts, counts[pairs]))
    return passages, np.sqrt(mutuality[pairs])


class Reading:
    """`folder` takes the shards' files, and `report` hears the share of the work that is done."""

    def __init__(
        self, build: Build, folder: Path, general: Pairs, known: Pairs, report: Callable[[float], None]
    ) -> None:
        self.build = build
        if corpus := build.concordance:
            passages = [Passage.of_corpus(corpus.text(side)) for side in SIDES]
            tokens = corpus.source.starts + corpus.target.starts
            firsts = tokens.searchsorted([start for start, _ in even_ranges(int(tokens[-1]), TOKENS_PER_SHARD)])
            cuts = sorted({0, *firsts.tolist(), len(corpus)})
        else:
            passages, self._fits = _table(build)
            cuts = [0, len(self._fits)]
        self.shards = range(len(cuts) - 1)
        steps = iter(np.linspace(0, 1, 3 * len(self.shards), endpoint=False).tolist())

        def census(row: int) -> Census:
            passage, place = passages[row], folder / SIDES[row]
            everyday = Everyday.of(passage.language, [pair[row] for pair in general]) if general else None
            return Census(passage, cuts, place, everyday, lambda: report(next(steps)), lenient=row == 1)

        self.source, self.target = census(0), census(1)
        self.known = self._vouched(known)
        """The sorted hashes of the pairs that the dictionary or people vouch for."""
        common = Termhood(self.source.common, self.source.passage)
        recurring = _best(common.promise * (common.frequencies >= 2), MAX_RECURRING_TERMS)
        self._recurring, self._room = np.append(recurring, False), MAX_TERMS - int(recurring.sum())
        self.rivals = [folder / f"rivals-{shard}" for shard in self.shards]
        for shard in self.shards:
            report(next(steps))
            self._file_rivals(shard)

    @cached_property
    def usual_ratio(self) -> float:
        """The logarithm of how many target characters stand for one of the source."""
        sizes = [
            sum(map(len, texts)) if isinstance(texts, list) else pc.sum(pc.utf8_length(texts.to_arrow())).as_py()  # type: ignore[union-attr]
            for texts in (self.source.passage.texts, self.target.passage.texts)
        ]
        return float(np.log((sizes[1] + 1) / (sizes[0] + 1)))

    def _vouched(self, known: Pairs) -> np.ndarray:
        build, pairs = self.build, list(known)
        if dictionary := build.dictionary:
            rows = self.source.common
            rows = rows[np.argsort(-rows["frequency"], kind="stable")[:LOOKED_UP_IN_DICTIONARY]]
            for term in self.source.passage.written(rows["begin"], rows["length"]):
                listed = dictionary.translations(term) or dictionary.translations(build.source.base_form(term))
                pairs += [(term, translation) for translation in listed]
        sides = (hashes_of(build.language(side).entry_key(pair[n]) for pair in pairs) for n, side in enumerate(SIDES))
        return distinct(hash_pairs(*sides))

    def _worth_pairing(self, shard: int, phrases: Phrases, terms: Termhood) -> np.ndarray:
        """Uses of the promising terms, term by term. Those of a frequent term are spread over the whole text."""
        chosen = self._recurring[np.minimum(self.source.numbers(shard), len(self._recurring) - 1)]
        # Terms seen once keep some room however full the list is: they are the rare ones that people search for.
        room = max(self._room, MAX_TERMS // 4) // len(self.shards)
        chosen = np.flatnonzero(chosen | _best(_promise(terms) * (terms.frequencies < 2), room))
        counts = np.bincount(phrases.terms, minlength=len(phrases))
        taken = np.ceil(counts[chosen] * np.minimum(1, USES_OF_A_TERM / terms.frequencies[chosen]) - 1e-3).astype(int)
        steps = ranges(np.zeros(len(chosen)), taken) * np.repeat(counts[chosen], taken) // np.repeat(taken, taken)
        return np.argsort(phrases.terms, kind="stable")[np.repeat(starts_of(counts)[chosen], taken) + steps]

    def _rivals(self, shard: int, terms: Termhood) -> np.ndarray:
        source, target = self.source.phrases(shard), self.target.phrases(shard)
        if not (corpus := self.build.concordance):
            wholes = np.full((2, len(self._fits)), -1)
            for row, phrases in enumerate((source, target)):
                wholes[row, phrases.segments[phrases.weights > 0]] = np.flatnonzero(phrases.weights)
            usable = np.flatnonzero(wholes.min(axis=0) >= 0)
            usable = usable[np.argsort(source.terms[wholes[0, usable]], kind="stable")]
            return rival_rows(source, target, wholes[0, usable], wholes[1, usable], self._fits[usable])
        starts = corpus.links.starts[self.source.cuts[shard] : self.source.cuts[shard + 1] + 1]
        origins = np.stack([source.passage.starts[:-1], target.passage.starts[:-1]], axis=1)
        links = corpus.links.links[starts[0] : starts[-1]] + np.repeat(origins, np.diff(starts), axis=0)
        uses = self._worth_pairing(shard, source, terms)
        in_full = ~terms.abbreviated[source.terms[uses]]
        return Rivalry(source, target, links, self.known).rows(uses, in_full, self.target.definitions(shard))

    def _file_rivals(self, shard: int) -> None:
        """In the order of their source terms' hashes, and with the positions and numbers of the whole text."""
        terms = self.source.termhood(self.source.numbers(shard))
        rows = self._rivals(shard, terms)
        rows["own"], rows["term"] = terms.rows["hash"][rows["term"]], self.source.numbers(shard)[rows["term"]]
        rows["other"] = np.append(self.target.numbers(shard), -1)[rows["other"]]
        rows["segment"] += self.source.cuts[shard]
        rows["begin"] += self.source.origin(shard)
        rows["other_begin"] += self.target.origin(shard)
        self.rivals[shard].mkdir()
        save(self.rivals[shard], rows=rows, **{"rows-buckets": bucket_starts(rows["own"])})
