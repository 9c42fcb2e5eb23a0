"""Makes a build's term candidates, and writes them in the order of their scores.

The corpus is read in shards of segments, and the translations are then chosen in shares of terms, so that no step
holds every phrase at once.
"""

import shutil
from pathlib import Path

import numpy as np
import pyarrow as pa

from mlcore.build import Build
from mlcore.corpus.arrays import (
    Strings,
    distinct,
    group,
    load,
    look_up,
    pair_codes,
    ranges,
    save,
    save_strings,
    starts_of,
)
from mlcore.languages.keys import compact_key
from mlcore.phrases.buckets import count_rows, load_share, shares_for
from mlcore.phrases.graph import SIDES
from mlcore.phrases.hashing import hash_keys
from mlcore.progress import Progress
from mlcore.terms.entries import Mark, Pairs
from mlcore.terms.marks import linked_entries, marks_of, proper_names
from mlcore.terms.pairing import choose
from mlcore.terms.ranking import figures_of, scores_of
from mlcore.terms.reading import Reading
from mlcore.terms.sightings import SIGHTING
from mlcore.terms.tally import TALLIED, Tally

STAGE = "Finding the terms"
RIVALS_AT_ONCE = 300_000


class _Entries:
    """The tallies of all shares, end to end."""

    def __init__(self, reading: Reading, progress: Progress) -> None:
        tallied, sizes, self._sightings = [np.empty(0, TALLIED)], [np.empty(0, np.int64)], list[np.ndarray]()
        empty = pa.array([], pa.large_string())
        self.texts, self.keys, self.folded = ([[empty], [empty]] for _ in range(3))
        self.compounds = [np.empty((0, 2), np.int64)]
        """The target tokens that translate single words, as rows of a position and a length."""
        shares = shares_for(count_rows(reading.rivals, "rows"), RIVALS_AT_ONCE)
        for share in range(shares):
            progress(STAGE, 0.55 + 0.35 * share / shares)
            if not len(rivals := np.concatenate(load_share(reading.rivals, "rows", share, shares))):
                continue
            tally = Tally(reading, choose(reading, rivals))
            rows, choices, owners = tally.result()
            sightings = tally.sightings(choices, owners)
            single = tally.rows[(choices == 0) & ~tally.parted & (tally.terms.rows["words"][tally.entries] == 1)]
            self.compounds.append(np.stack([single["other_begin"], single["other_length"]], axis=1))
            for row, spellings in enumerate((tally.sources, tally.targets)):
                for each in (rows, sightings):
                    each["spellings"][:, row] += sum(map(len, self.texts[row]))
                key = reading.build.language(SIDES[row]).key
                for parts, make in ((self.texts, str), (self.keys, key), (self.folded, compact_key)):
                    parts[row].append(pa.array(map(make, spellings.texts), pa.large_string()))
            tallied.append(rows)
            sizes.append(np.bincount(owners[owners >= 0]))
            self._sightings.append(sightings)
        self.tallied, self.sizes = np.concatenate(tallied), np.concatenate(sizes)

    def sightings(self, numbers: np.ndarray, starts: np.ndarray) -> np.ndarray:
        """In the order of the entries' `numbers`. They are handed over, to spare memory."""
        ordered, first = np.empty(starts[-1], SIGHTING), 0
        ends = np.cumsum(self.sizes)
        while self._sightings:
            rows = self._sightings.pop(0)
            last = int(ends.searchsorted((ends[first - 1] if first else 0) + len(rows), "right"))
            ordered[ranges(starts[numbers[first:last]], self.sizes[first:last])] = rows
            first = last
        return ordered


def write_candidates(build: Build, folder: Path, general: Pairs, known: Pairs, progress: Progress) -> None:
    reading = Reading(build, folder / "shards", general, known, lambda done: progress(STAGE, 0.55 * done))
    entries = _Entries(reading, progress)
    progress(STAGE, 0.9)
    for row, side in enumerate(SIDES):
        save_strings(folder, f"{side}-spellings", pa.chunked_array(entries.texts[row]))
        save_strings(folder, f"{side}-folded", pa.chunked_array(entries.folded[row]))
    order = _write_ranking(folder, reading, entries)
    tallied, starts = entries.tallied[order], starts_of(entries.sizes[order])
    sightings = entries.sightings(np.argsort(order), starts)
    save(folder, sightings=sightings, sighting_starts=starts, spellings=tallied["spellings"].T.copy())
    save(folder, sure=tallied["sure"])

    rows, numbers = reading.source.termhood(tallied["term"]).rows, np.arange(len(order), dtype=np.int32)
    _write_index(folder, "source-entry", rows["hash"], numbers)
    _write_index(folder, "target-entry", tallied["other_hash"], numbers)
    owners = np.repeat(numbers, np.diff(starts))
    for row, among in enumerate((slice(None), sightings["choice"] == 0)):
        hashes = np.concatenate(list(map(hash_keys, entries.keys[row])))
        spellings, firsts = np.unique(sightings["spellings"][among, row], return_index=True)
        _write_index(folder, f"{SIDES[row]}-term", hashes[spellings], owners[among][firsts])
    rough = reading.source.passage.rough_hashes(rows["begin"], rows["length"])
    save(folder, rough_hashes=np.sort(rough), rough_entries=np.argsort(rough, kind="stable").astype(np.int32))
    _write_parts_and_files(folder, reading, tallied["term"], rows["begin"])
    shutil.rmtree(folder / "shards")


def _write_ranking(folder: Path, reading: Reading, entries: _Entries) -> np.ndarray:
    """Returns the entries' order."""
    tallied = entries.tallied
    source, target = reading.source.termhood(tallied["term"]), reading.target.termhood(tallied["other"])
    texts = [Strings(folder, f"{side}-spellings") for side in SIDES]
    folded = (pa.chunked_array(entries.folded[row]).take(tallied["spellings"][:, row]).to_numpy() for row in (0, 1))
    marks = marks_of(source, target)
    marks[np.equal(*folded)] |= Mark.SAME.value
    marks[tallied["rival_count"] > 0] |= Mark.SEVERAL.value
    proper = proper_names((source, target), marks, lambda n: [texts[k][tallied["spellings"][n, k]] for k in (0, 1)])
    apart = _apart_from_compounds(reading, np.concatenate(entries.compounds), tallied["other"])
    figures = figures_of(source, target, tallied, marks, proper, apart)
    scores = scores_of(figures)
    order = np.lexsort((source.rows["hash"], -scores))
    links = linked_entries((source, target), tallied["count"] * tallied["fit"])
    counted = reading.build.summary["has_frequencies"]
    save(
        folder,
        scores=scores[order].astype(np.float32),
        figures=np.stack(list(figures.values()), axis=1, dtype=np.float32)[order],
        frequencies=np.rint(source.frequencies[order] * counted).astype(np.int64),
        word_counts=source.rows["written_words"][order],
        marks=marks[order],
        full_forms=np.append(np.argsort(order), -1)[links[order]].astype(np.int32),
    )
    return order


def _apart_from_compounds(reading: Reading, compounds: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How often each of some target terms stands outside the translations of single words: "liver resection" renders
    "Leberresektion", and says nothing against "resection" for "Resektion"."""
    (examples, places), census = group(others), reading.target
    totals, compounds = np.zeros(len(examples) + 1), compounds[np.argsort(compounds[:, 0])]
    for shard in reading.shards:
        phrases, origin = census.phrases(shard), census.origin(shard)
        widths = np.zeros(len(phrases.passage.tokens), np.int64)
        begins, lengths = compounds[slice(*compounds[:, 0].searchsorted([origin, origin + len(widths)]))].T
        np.maximum.at(widths, ranges(begins - origin, lengths), np.repeat(lengths, lengths))
        apart = phrases.total(np.minimum(widths[phrases.begins], widths[phrases.ends - 1]) <= phrases.lengths)
        np.add.at(totals, look_up(others[examples], census.numbers(shard)), apart.astype(float))
    return totals[places]


def _write_index(folder: Path, name: str, hashes: np.ndarray, entries: np.ndarray) -> None:
    """From each hash to the best entry that has it."""
    best_first = np.argsort(entries, kind="stable")
    ordered, firsts = np.unique(hashes[best_first], return_index=True)
    save(folder, **{f"{name}-hashes": ordered, f"{name}-entries": entries[best_first[firsts]]})


def _write_parts_and_files(folder: Path, reading: Reading, terms: np.ndarray, begins: np.ndarray) -> None:
    """The shorter entries that each entry contains; a segment of each file; and the sorted codes of (file, entry)."""
    build, census, by_term = reading.build, reading.source, np.argsort(terms)
    firsts = files = np.empty(0, np.int64)
    if build.concordance:
        codes = pair_codes(*(load(build.folder / "segments", name) for name in ("resources", "file_numbers")))
        _, firsts, files = np.unique(codes, return_index=True, return_inverse=True)
    contained, filed = [], [np.empty(0, np.int64)]
    for shard in reading.shards:
        phrases = census.phrases(shard)
        entries = np.append(by_term, -1)[look_up(terms[by_term], census.numbers(shard))]
        is_first_use = np.append(begins, -1)[entries] == phrases.begins[phrases.examples] + census.origin(shard)
        wholes, inner = phrases.parts(phrases.examples[is_first_use])
        wholes, parts = entries[is_first_use][wholes], entries[phrases.terms[inner]]
        contained.append(pair_codes(wholes, parts)[(parts >= 0) & (parts != wholes)])
        if build.concordance:
            owners = entries[phrases.terms]
            filed.append(distinct(pair_codes(files[phrases.segments + census.cuts[shard]], owners)[owners >= 0]))
    codes = distinct(np.concatenate(contained))
    save(folder, parts=codes.astype(np.int32), part_starts=starts_of(np.bincount(codes >> 32, minlength=len(terms))))
    save(folder, file_segments=firsts, file_entries=distinct(np.concatenate(filed)))
