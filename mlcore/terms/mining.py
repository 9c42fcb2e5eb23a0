"""Makes a build's term candidates, and writes them in the order of their scores."""

from pathlib import Path

import numpy as np
import pyarrow as pa

from mlcore.build import Build
from mlcore.corpus.arrays import distinct, load, pair_codes, ranges, save, save_strings, starts_of
from mlcore.phrases.hashing import key_hasher
from mlcore.progress import Progress
from mlcore.terms.entries import Pairs
from mlcore.terms.marks import linked_entries, marks_of
from mlcore.terms.phrases import Phrases
from mlcore.terms.ranking import figures_of, scores_of
from mlcore.terms.reading import Found, find_terms
from mlcore.terms.sightings import SIGHTING
from mlcore.terms.tally import Spellings, Tally

STAGE = "Finding the terms"


def write_candidates(build: Build, folder: Path, general: Pairs, known: Pairs, progress: Progress) -> None:
    progress(STAGE, 0)
    found = find_terms(build, general, known)
    progress(STAGE, 0.6)
    tally = Tally(found)
    links = linked_entries(found, tally)
    marks = marks_of(found, tally)
    figures = figures_of(found, tally, marks)
    scores = scores_of(figures)
    progress(STAGE, 0.8)

    order = np.argsort(-scores, kind="stable")
    numbers = np.append(np.argsort(order), -1)
    source, target = found.source.phrases, found.target.phrases
    save(
        folder,
        scores=scores[order].astype(np.float32),
        figures=np.stack(list(figures.values()), axis=1, dtype=np.float32)[order],
        frequencies=np.rint(source.frequencies[tally.sources[order]] * found.scale).astype(np.int64),
        word_counts=_written_words(source)[tally.sources[order]],
        marks=marks[order],
        full_forms=numbers[links[order]].astype(np.int32),
        spellings=np.stack([tally.source_texts[order], tally.target_texts[order]]),
    )
    owners = numbers[tally.entries]
    proposed = tally.choices == 0
    _write_side(folder, "source", source, tally.source_spellings, tally.uses, owners)
    _write_side(folder, "target", target, tally.target_spellings, tally.translating[proposed], owners[proposed])
    _write_sightings(folder, build, found, tally, owners)
    entries = np.full(len(source), -1)
    entries[tally.sources] = numbers[:-1]
    uses = source.examples[tally.sources[order]]
    rough = source.passage.rough_hashes(source.begins[uses], source.ends[uses])
    save(folder, rough_hashes=np.sort(rough), rough_entries=np.argsort(rough, kind="stable").astype(np.int32))
    _write_parts(folder, source, tally.sources[order], entries)
    _write_files(folder, build, found, entries)


def _written_words(phrases: Phrases) -> np.ndarray:
    """With linking words, as a person would count."""
    passage = phrases.passage
    return phrases.in_terms(~passage.among(frozenset("-"))).astype(np.uint8)


def _write_side(
    folder: Path, side: str, phrases: Phrases, spellings: Spellings, uses: np.ndarray, owners: np.ndarray
) -> None:
    """The spellings, and an index from the entry key and the term key of each to its best entry."""
    save_strings(folder, f"{side}-spellings", spellings.texts)
    save_strings(folder, f"{side}-folded", spellings.folded)
    passage = phrases.passage
    hasher = key_hasher(pa.array(passage.words, pa.large_string()), passage.tokens, passage.language.spaced)
    keys = {"entry": phrases.hashes[phrases.terms[uses]], "term": hasher(phrases.begins[uses], phrases.ends[uses])}
    best_first = np.argsort(owners, kind="stable")
    for kind, hashes in keys.items():
        ordered, firsts = np.unique(hashes[best_first], return_index=True)
        entries = owners[best_first[firsts]].astype(np.int32)
        save(folder, **{f"{side}-{kind}-hashes": ordered, f"{side}-{kind}-entries": entries})


def _flaws(build: Build, found: Found, tally: Tally) -> np.ndarray:
    """What speaks against each sighting as an example: an awkward length, doubtful links, a heading, a longer term."""
    source = found.source.phrases
    passage, segments = source.passage, source.segments[tally.uses]
    sentences = np.array([text.rstrip()[-1:] in ".。!?؟।" for text in passage.texts], bool)
    nested = source.before(passage.content)[tally.uses] | source.after(passage.content)[tally.uses]
    awkwardness = load(build.folder / "segments", "awkwardness")[found.segments][segments]
    usual = tally.source_spellings.numbers == tally.source_texts[tally.entries]
    return awkwardness + 3 * (1 - tally.fits) + 2 * ~sentences[segments] + 1.5 * nested + 0.5 * ~usual


def _write_sightings(folder: Path, build: Build, found: Found, tally: Tally, owners: np.ndarray) -> None:
    """Entry by entry, the best examples first."""
    rows = np.zeros(len(owners), SIGHTING)
    rows["choice"], rows["weight"] = tally.choices, tally.weights
    rows["spellings"] = np.stack([tally.source_spellings.numbers, tally.target_spellings.numbers], axis=1)
    flaws = np.zeros(len(rows))
    if found.segments is not None:
        rows["segment"] = found.segments[found.source.phrases.segments[tally.uses]]
        for row, (termhood, uses) in enumerate(((found.source, tally.uses), (found.target, tally.translating))):
            phrases, spans = termhood.phrases, termhood.phrases.passage.spans
            rows["spans"][:, row] = np.stack([spans[phrases.begins[uses], 0], spans[phrases.ends[uses] - 1, 1]], axis=1)
        flaws = _flaws(build, found, tally) + 10 * (tally.choices < 0)
    save(folder, sightings=rows[np.lexsort((flaws, owners))], sighting_starts=starts_of(np.bincount(owners)))


def _write_parts(folder: Path, phrases: Phrases, terms: np.ndarray, entries: np.ndarray) -> None:
    """For each entry, the shorter entries that it contains."""
    uses = phrases.examples[terms]
    firsts = phrases.begins.searchsorted(phrases.begins[uses])
    counts = phrases.begins.searchsorted(phrases.ends[uses]) - firsts
    wholes, inner = np.repeat(np.arange(len(terms)), counts), ranges(firsts, counts)
    parts = entries[phrases.terms[inner]]
    inside = (phrases.ends[inner] <= phrases.ends[uses[wholes]]) & (parts >= 0) & (parts != wholes)
    starts = starts_of(np.bincount(wholes[inside], minlength=len(terms)))
    save(folder, parts=parts[inside].astype(np.int32), part_starts=starts)


def _write_files(folder: Path, build: Build, found: Found, entries: np.ndarray) -> None:
    """A segment of each file, and the sorted codes of (file, entry)."""
    firsts = codes = np.empty(0, np.int64)
    if found.segments is not None:
        files = pair_codes(*(load(build.folder / "segments", name) for name in ("resources", "file_numbers")))
        _, firsts, numbers = np.unique(files, return_index=True, return_inverse=True)
        source = found.source.phrases
        owners = entries[source.terms]
        codes = distinct(pair_codes(numbers[found.segments][source.segments], owners)[owners >= 0])
    save(folder, file_segments=firsts, file_entries=codes)
