"""Counts the sightings of some source terms: an entry for each term, with its translations in order."""

import numpy as np
import pyarrow as pa

from mlcore.corpus.arrays import distinct, group, is_first, look_up, pair_codes, starts_of
from mlcore.corpus.sentences import SENTENCE_ENDS
from mlcore.phrases.hashing import hash_pairs
from mlcore.terms.compounds import Rendering, own_shares
from mlcore.terms.keys import hashes_of, keys_of
from mlcore.terms.passages import Passage
from mlcore.terms.reading import Reading
from mlcore.terms.sightings import MAX_TRANSLATIONS, SIGHTING, is_sure

RIVAL_SHARE = 0.15
LEAST_SHARE = 0.03
TALLIED = np.dtype(
    [
        ("term", "i4"),  # the numbers in the census of the term and of its proposed translation
        ("other", "i4"),
        ("other_hash", "u8"),  # differs from the census's where the translation is a part of a compound
        ("spellings", "u4", 2),  # the commonest of each
        ("sighted", "f4"),
        ("count", "f4"),  # of the sightings, those with the proposal
        ("rival_count", "f4"),  # those with another translation that is more than chance
        ("fit", "f4"),
        ("vouched", "?"),
        ("sure", "?"),
    ]
)


class Spellings:
    """How some uses are written: the distinct `texts`, and the number among them of each use."""

    def __init__(self, passage: Passage, segments: np.ndarray, begins: np.ndarray, lengths: np.ndarray) -> None:
        encoded = pa.array(passage.written(begins, lengths), pa.large_string()).dictionary_encode()
        self.texts: list[str] = encoded.dictionary.to_pylist()
        self.numbers = encoded.indices.to_numpy().copy()
        # A capital that opens a sentence says little.
        opens = begins == passage.starts[segments]
        self._weights = np.where(opens, 0.6, 1) if passage.counts is None else passage.counts[segments]

    def commonest(self, owners: np.ndarray, among: np.ndarray) -> np.ndarray:
        """The number of the commonest spelling among each owner's uses, in the order of the owners."""
        numbers = self.numbers[among]
        examples, kinds = group(pair_codes(owners, numbers))
        order = examples[np.lexsort((-np.bincount(kinds, self._weights[among]), owners[examples]))]
        return numbers[order[is_first(owners[order])]]


class _Pairs:
    """The distinct pairs of an entry and a translation. `of` has the pair of each translated sighting, `seen`."""

    def __init__(self, tally: "Tally") -> None:
        self.seen = np.flatnonzero(tally.others >= 0)
        kinds = group(tally.hashes[self.seen])[1]
        examples, self.of = group(pair_codes(tally.entries[self.seen], kinds))
        self.examples, self._weights = self.seen[examples], tally.weights[self.seen]
        # A translation's figures are its own, if it ever stands alone, and not those of a compound.
        alone = ~tally.parted[self.seen]
        self.examples[self.of[alone]] = self.seen[alone]
        self.entries, self.hashes = tally.entries[self.examples], tally.hashes[self.examples]
        self.counts = np.bincount(self.of, self._weights)

    def mean(self, of_sightings: np.ndarray) -> np.ndarray:
        return np.bincount(self.of, self._weights * of_sightings[self.seen]) / self.counts


class Tally:
    """`rows` are the chosen rivals, one for each sighting and term by term; the other arrays run beside them."""

    def __init__(self, reading: Reading, rows: np.ndarray) -> None:
        self.reading, self.rows = reading, rows
        source, target = reading.source.passage, reading.target.passage
        self.entries = np.cumsum(is_first(rows["term"])) - 1
        self.terms = reading.source.termhood(rows["term"][is_first(rows["term"])])
        self.weights = np.ones(len(rows)) if source.counts is None else source.counts[rows["segment"]]
        self.sighted = np.bincount(self.entries, self.weights)
        self.others, self.fits = rows["other"].copy(), rows["fit"].copy()
        self.hashes, self.parted = np.zeros(len(rows), np.uint64), np.zeros(len(rows), bool)
        seen = np.flatnonzero(self.others >= 0)
        examples, numbers = group(self.others[seen])
        self.hashes[seen] = reading.target.termhood(self.others[seen[examples]]).rows["hash"][numbers]
        self.sources = Spellings(source, rows["segment"], rows["begin"], rows["length"])
        # A use without a translation borrows any spelling, which nothing reads.
        self.targets = Spellings(target, rows["segment"], rows["other_begin"], rows["other_length"])
        self.usual = self.sources.commonest(self.entries, np.arange(len(rows)))
        self._take_shares(_Pairs(self))

    def _take_shares(self, pairs: _Pairs) -> None:
        """Where a term stands opposite the translation of a longer term, give it only its own part of that."""
        rows, language = self.rows, self.reading.build.target
        own, sizes = self.terms.rows["size"][pairs.entries], self.reading.target.termhood(self.others[pairs.examples])
        shared, beside = pairs.mean(rows["shared"] > 0), np.maximum(rows["shared"], rows["stray"])
        open_share = pairs.mean(beside > 0)
        longer = own + pairs.mean(beside) / np.maximum(open_share, 1e-6)
        is_long = sizes.rows["size"] > np.sqrt(own * longer) * np.exp(self.reading.usual_ratio)
        vouched = look_up(self.reading.known, hash_pairs(self.terms.rows["hash"][pairs.entries], pairs.hashes)) >= 0
        doubtful = (open_share > 0.7) & ~vouched & (pairs.hashes != self.terms.rows["hash"][pairs.entries])
        spellings, texts = self.targets.commonest(pairs.of, pairs.seen), self.targets.texts
        hyphenated = np.array(["-" in text for text in texts])[spellings] & ~vouched
        # Length tells little if the word beside the term is short, or if the compound is: "network card", "网卡".
        alone = np.bincount(pairs.entries, pairs.counts * ~doubtful)[pairs.entries]
        whole = doubtful & (shared > 0.6) & (is_long | hyphenated | (alone >= np.maximum(2, pairs.counts)))
        bounds = starts_of(np.bincount(pairs.entries, minlength=len(self.sighted)))
        several = np.diff(bounds)[pairs.entries] > 1
        # Where each pair's sightings go: to a spelling, or to none.
        moved, hashes, numbers = spellings.astype(np.int64), pairs.hashes.copy(), dict[str, int]()
        sentences, segments = self.reading.source.passage.texts, rows["segment"][pairs.examples]
        columns = [each.tolist() for each in (spellings, pairs.counts, whole, doubtful, segments)]
        changed, keys = [], []
        partible = hyphenated | (doubtful & several) | (whole & language.compounds)
        for entry in distinct(pairs.entries[partible]).tolist():
            first, last = bounds[entry : entry + 2].tolist()
            renderings = [
                Rendering(texts[spelling], count, is_whole, is_doubtful, sentences[segment] if is_whole else "")
                for spelling, count, is_whole, is_doubtful, segment in zip(
                    *(column[first:last] for column in columns), strict=True
                )
            ]
            shares = own_shares(language, self.sources.texts[self.usual[entry]], renderings)
            known = dict(zip((each.text for each in renderings), range(first, last), strict=True))
            for pair, share in enumerate(shares, first):
                if share in known:
                    moved[pair], hashes[pair] = spellings[known[share]], pairs.hashes[known[share]]
                elif share:
                    moved[pair] = numbers.setdefault(share, len(texts) + len(numbers))
                    changed.append(pair)
                    keys.append(keys_of(language, share).entry)
        texts += numbers
        hashes[changed] = hashes_of(keys)
        parted = hashes != pairs.hashes
        # A term with nothing else keeps what was seen once, as one link proves little, but is not trusted with it.
        has_own = np.bincount(pairs.entries, parted | ~whole, len(self.sighted))[pairs.entries] > 0
        lost = whole & ~parted & (has_own | hyphenated | (pairs.counts > 1))
        self.fits[pairs.seen[(whole & ~parted)[pairs.of]]] *= 0.2
        self.others[pairs.seen[lost[pairs.of]]] = -1
        moving = parted[pairs.of]
        self.parted[pairs.seen[moving]] = True
        self.hashes[pairs.seen[moving]] = hashes[pairs.of[moving]]
        self.targets.numbers[pairs.seen[moving]] = moved[pairs.of[moving]]

    def result(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A row of `TALLIED` for each term that has a translation, and each sighting's choice and row, or -1."""
        pairs, terms = _Pairs(self), self.terms
        entries, counts, fits = pairs.entries, pairs.counts, pairs.mean(self.fits)
        target, sighted = self.reading.target.termhood(self.others[pairs.examples]), self.sighted[entries]
        vouched = look_up(self.reading.known, hash_pairs(terms.rows["hash"][entries], pairs.hashes)) >= 0
        exclusive = np.minimum(1, counts / target.frequencies)
        merits = counts * (0.5 + fits) * (1 + exclusive) * (1 + vouched) * target.rows["grammar"] ** 0.3
        # A word may stay as it is, but a phrase that is left in the source language is often only quoted.
        copied, single = pairs.hashes == terms.rows["hash"][entries], terms.rows["words"][entries] == 1
        merits *= target.noun_use**0.5 * np.where(copied & ~single, 0.8, 1)
        # A term in full is translated in full: an abbreviation speaks for the form that it stands for.
        codes = hash_pairs(entries.astype(np.uint64), pairs.hashes)
        by_code = np.argsort(codes)
        full = look_up(codes[by_code], hash_pairs(entries.astype(np.uint64), target.rows["full_form"]))
        short = (full >= 0) & ~terms.abbreviated[entries]
        np.add.at(merits, by_code[full[short]], merits[short])
        support = counts + np.bincount(by_code[full[short]], counts[short], len(counts))

        order = np.lexsort((-merits, entries))
        best = order[is_first(entries[order])]
        # What is seen once, as a common word or as a fragment, is most often a slip of the links.
        telling = (exclusive >= 0.1) & (target.look > 0.2) & (counts >= LEAST_SHARE * sighted)
        credible = (counts >= 2) | telling | vouched
        credible[best] = True
        order = order[credible[order]]
        places = np.full(len(counts), -1)
        places[order] = np.arange(len(order)) - starts_of(np.bincount(entries[order]))[entries[order]]
        choices = np.full(len(self.rows), -1, np.int8)
        choices[pairs.seen] = np.where(places < MAX_TRANSLATIONS, places, -1)[pairs.of]

        kept, proposed = entries[best], np.flatnonzero(choices == 0)
        rivals = (places > 0) & ~short & (counts >= np.maximum(2, RIVAL_SHARE * sighted)) & (fits > 0.3)
        second = np.bincount(entries, counts * (places == 1), len(self.sighted))[kept]
        tallied = np.zeros(len(best), TALLIED)
        tallied["term"], tallied["other"] = self.rows["term"][pairs.examples[best]], self.others[pairs.examples[best]]
        tallied["other_hash"], tallied["sighted"], tallied["count"] = pairs.hashes[best], sighted[best], support[best]
        tallied["spellings"] = np.stack([self.usual[kept], self.targets.commonest(self.entries[proposed], proposed)], 1)
        tallied["rival_count"] = np.bincount(entries, counts * rivals, len(self.sighted))[kept]
        tallied["fit"], tallied["vouched"] = fits[best], vouched[best]
        # Links that agree are still not trusted with a fragment, or with a word that mostly translates something else.
        plausible = (fits > 0.3) & (target.wholeness > 0.5) & (exclusive * terms.frequencies[entries] > 0.1 * sighted)
        tallied["sure"] = is_sure(counts[best], second, sighted[best], (copied & single)[best]) & plausible[best]
        owners = np.full(len(self.sighted), -1)
        owners[kept] = np.arange(len(kept))
        return tallied, choices, owners[self.entries]

    def sightings(self, choices: np.ndarray, owners: np.ndarray) -> np.ndarray:
        """Rows of `SIGHTING`, owner by owner, the best examples first."""
        rows, sightings, flaws = self.rows, np.zeros(len(self.rows), SIGHTING), np.zeros(len(self.rows))
        sightings["choice"], sightings["weight"] = choices, self.weights
        sightings["spellings"] = np.stack([self.sources.numbers, self.targets.numbers], axis=1)
        if corpus := self.reading.build.concordance:
            source, target = self.reading.source.passage, self.reading.target.passage
            sightings["segment"] = rows["segment"]
            sightings["spans"][:, 0] = source.character_spans(rows["begin"], rows["length"])
            sightings["spans"][:, 1] = target.character_spans(rows["other_begin"], rows["other_length"])
            # What speaks against an example: an awkward length, doubtful links, a heading, a longer term.
            is_sentence = source.words.among(SENTENCE_ENDS)[source.tokens[source.starts[rows["segment"] + 1] - 1]]
            flaws = corpus.awkwardness[rows["segment"]] + 3 * (1 - self.fits) + 2 * ~is_sentence + 1.5 * rows["nested"]
            flaws += 0.5 * (self.sources.numbers != self.usual[self.entries]) + 5 * self.parted + 20 * (choices < 0)
        order = np.argsort(owners << 16 | (flaws * 100).astype(np.int64), kind="stable")
        return sightings.take(order[owners[order] >= 0])
