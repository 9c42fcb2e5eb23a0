"""Counts the sightings: an entry for each source term, with its translations in order."""

import numpy as np
import pyarrow as pa

from mlcore.corpus.arrays import group, is_first, pair_codes, starts_of
from mlcore.languages.keys import compact_key
from mlcore.terms.keys import look_up
from mlcore.terms.phrases import Phrases
from mlcore.terms.reading import Found

MAX_TRANSLATIONS = 8
RIVAL_SHARE = 0.15
LEAST_SHARE = 0.03


class Spellings:
    """How some uses are written: the distinct `texts`, and the number among them of each use."""

    def __init__(self, phrases: Phrases, uses: np.ndarray) -> None:
        encoded = pa.array(phrases.written(uses), pa.large_string()).dictionary_encode()
        self.texts: list[str] = encoded.dictionary.to_pylist()
        self.folded = pa.array(map(compact_key, encoded.dictionary.to_pylist()), pa.large_string())
        self.numbers = encoded.indices.to_numpy()
        # A capital that opens a sentence says little.
        self._weights = phrases.weights[uses] * np.where(phrases.opens[uses] & phrases.running, 0.6, 1)

    def commonest(self, owners: np.ndarray, among: np.ndarray) -> np.ndarray:
        """For each owner, numbered from 0, the number of the commonest spelling among its uses."""
        owners, numbers = owners[among], self.numbers[among]
        examples, kinds = group(pair_codes(owners, numbers))
        order = examples[np.lexsort((-np.bincount(kinds, self._weights[among]), owners[examples]))]
        return numbers[order[is_first(owners[order])]]


class Tally:
    """`uses`, `translating`, `fits`, `weights`, `entries` and `choices` have an item for each sighting, and the other
    arrays one for each entry. A choice is the place of the sighting's translation among the entry's, or -1."""

    def __init__(self, found: Found) -> None:
        source, target = found.source.phrases, found.target.phrases
        uses, translating, fits = found.sightings
        in_full = ~found.source.abbreviations.marked[source.terms[uses]]
        translating = np.where(in_full, found.target.abbreviations.spelled_out(translating), translating)
        translated = np.zeros(len(source), bool)
        translated[source.terms[uses[translating >= 0]]] = True
        kept = translated[source.terms[uses]]
        self.uses, self.translating, self.fits = uses[kept], translating[kept], fits[kept]
        self.weights = source.weights[self.uses]
        self.sources = np.flatnonzero(translated)
        self.entries = self.sources.searchsorted(source.terms[self.uses])
        self.sighted = np.bincount(self.entries, self.weights)
        self._order_translations(found)

        self.source_spellings = Spellings(source, self.uses)
        # A use without a translation borrows any spelling, which nothing reads.
        self.target_spellings = Spellings(target, np.maximum(self.translating, 0))
        self.source_texts = self.source_spellings.commonest(self.entries, np.ones(len(self.uses), bool))
        self.target_texts = self.target_spellings.commonest(self.entries, self.choices == 0)

    def __len__(self) -> int:
        return len(self.sources)

    def _order_translations(self, found: Found) -> None:
        target, seen = found.target, np.flatnonzero(self.translating >= 0)
        examples, pairs = group(pair_codes(self.entries[seen], target.phrases.terms[self.translating[seen]]))
        entries, terms = self.entries[seen[examples]], target.phrases.terms[self.translating[seen[examples]]]
        counts = np.bincount(pairs, self.weights[seen])
        fits = np.bincount(pairs, self.weights[seen] * self.fits[seen]) / counts
        vouched = look_up(found.known, pair_codes(self.sources[entries], terms)) >= 0
        exclusive = np.minimum(1, counts / target.phrases.frequencies[terms])
        merits = counts * (0.5 + fits) * (1 + exclusive) * (1 + vouched) * target.grammar[terms] ** 0.3
        # A term in full is translated in full: an abbreviation speaks for the form that it stands for.
        full = look_up(pair_codes(entries, terms), pair_codes(entries, target.abbreviations.full_forms[terms]))
        short = (full >= 0) & ~found.source.abbreviations.marked[self.sources[entries]]
        np.add.at(merits, full[short], merits[short])
        support = counts + np.bincount(full[short], counts[short], len(counts))

        order = np.lexsort((-merits, entries))
        best = order[is_first(entries[order])]
        # What is seen once, as a common word or as a fragment, is most often a slip of the links.
        telling = (exclusive >= 0.1) & (target.look[terms] > 0.2) & (counts >= LEAST_SHARE * self.sighted[entries])
        credible = (counts >= 2) | telling | vouched
        credible[best] = True
        order = order[credible[order]]
        places = np.full(len(counts), -1)
        places[order] = np.arange(len(order)) - starts_of(np.bincount(entries[order]))[entries[order]]
        self.choices = np.full(len(self.uses), -1, np.int8)
        self.choices[seen] = np.where(places < MAX_TRANSLATIONS, places, -1)[pairs]

        self.targets, self.counts, self.fit, self.vouched = terms[best], support[best], fits[best], vouched[best]
        rivals = (places > 0) & ~short & (counts >= np.maximum(2, RIVAL_SHARE * self.sighted[entries])) & (fits > 0.3)
        self.rival_counts = np.bincount(entries, counts * rivals)
        """How often the entry has another translation that is more than chance."""
