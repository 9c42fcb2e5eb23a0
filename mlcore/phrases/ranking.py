"""For one side and a share of its terms: each pair's probability, and how often it is the term's best translation."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from mlcore.corpus.arrays import Strings, distinct, group, is_first, look_up, ranges, save, save_strings, starts_of
from mlcore.corpus.store import Text
from mlcore.languages import Language
from mlcore.languages.base import unescape
from mlcore.phrases.extraction import MAX_PHRASE_TOKENS
from mlcore.phrases.hashing import hash_keys, hash_pairs

EVIDENCE_KEPT = 40
SCRAMBLE = 0x9E3779B1
UNSCRAMBLE = pow(SCRAMBLE, -1, 2**32)


@dataclass
class Listed:
    """A table's pairs, in the order of their codes, after rows that share keys have merged. NaN is unknown."""

    codes: np.ndarray
    examples: np.ndarray
    """One row of each pair."""
    probabilities: np.ndarray
    counts: np.ndarray


def merge_listings(rows: np.ndarray) -> Listed:
    codes = hash_pairs(rows["own"], rows["other"])
    examples, pairs = group(codes)
    probabilities, counts = np.full((2, len(examples)), np.nan, np.float32), []
    for direct in (0, 1):
        chosen = rows["direct"] == direct
        np.fmax.at(probabilities[direct], pairs[chosen], rows["probability"][chosen])
        counts.append(np.bincount(pairs[chosen], np.nan_to_num(rows["count"][chosen]), len(examples)))
    # A table made in this direction overrides the inverse scores of one made in the other. Both count the same text.
    best = np.where(np.isnan(probabilities[1]), probabilities[0], probabilities[1])
    return Listed(codes[examples], examples, best, np.maximum(*counts))


def _shares(weights: np.ndarray, terms: np.ndarray) -> np.ndarray:
    return (weights / np.bincount(terms, weights)[terms]).astype(np.float32)


def _heaviest(groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The position of the greatest weight in each group, the groups being numbered from 0."""
    order = np.lexsort((-weights, groups))
    return order[is_first(groups[order])]


def _save_terms(folder: Path, hashes: np.ndarray, uses: np.ndarray, spellings: list[str], keys: list[str]) -> None:
    save(folder, hashes=hashes, uses=uses.astype(np.uint32))
    save_strings(folder, "spellings", spellings)
    save_strings(folder, "keys", keys)


def rank_table(parts: list[np.ndarray], phrases: list[Strings], language: Language, floor: int, folder: Path) -> None:
    """Without a corpus, a pair's joint count is its frequency in both directions; 0 when the table has none."""
    rows = np.concatenate(parts)
    listed = merge_listings(rows)
    own, other = rows["own"][listed.examples], rows["other"][listed.examples]
    firsts, terms = group(own)
    frequencies = np.where(listed.counts > 0, np.maximum(np.rint(listed.counts), 1), 0).astype(np.uint32)
    estimates = _shares(np.maximum(listed.counts, 1e-6), terms)
    probabilities = np.where(np.isnan(listed.probabilities), estimates, listed.probabilities)
    kept = (frequencies >= floor) | (frequencies == 0)
    save(folder, own=own[kept], other=other[kept], frequencies=frequencies[kept], probabilities=probabilities[kept])

    kept_terms = distinct(terms[kept])
    best_rows = _heaviest(group(rows["own"])[1], np.nan_to_num(rows["count"]))[kept_terms]
    origins = starts_of([len(part) for part in parts]).searchsorted(best_rows, "right") - 1
    written = [phrases[n][row] for n, row in zip(origins.tolist(), rows["row"][best_rows].tolist(), strict=True)]
    spellings, keys = [language.tidy(unescape(text)) for text in written], [language.key(text) for text in written]
    _save_terms(folder, own[firsts][kept_terms], np.bincount(terms, frequencies)[kept_terms], spellings, keys)


def admitted(rows: np.ndarray, listed: Listed, later: np.ndarray) -> np.ndarray:
    """The instances of the pairs that the table lists, or that one of the `later` instances, unknown to it, has."""
    codes = hash_pairs(rows["own"], rows["other"])
    examples, pairs = group(codes)
    kept = look_up(listed.codes, codes[examples]) >= 0
    kept[pairs[later]] = True
    return rows[kept[pairs]]


def rank_instances(
    rows: np.ndarray,
    listed: Listed | None,
    texts: tuple[Text, Text],
    awkwardness: np.ndarray | None,
    floor: int,
    folder: Path,
) -> None:
    """`texts` are the own side and the other. With each segment's `awkwardness`, pairs keep their best segments."""
    codes = hash_pairs(rows["own"], rows["other"])
    examples, pairs = group(codes)
    given = np.full(len(examples), np.nan, np.float32)
    if listed is not None:
        given = np.append(listed.probabilities, np.float32("nan"))[look_up(listed.codes, codes[examples])]
    samples = rows[examples]
    firsts, terms = group(samples["own"])
    counts = np.bincount(pairs, minlength=len(samples))
    probabilities = np.where(np.isnan(given), _shares(counts, terms), given)

    preference = np.lexsort((_word_order(samples, texts[1]), samples["other_length"], -probabilities))
    ranks = np.empty(len(samples), np.int64)
    ranks[preference] = np.arange(len(samples))
    examples, contests = group(terms[pairs] << 32 | rows["segment"])
    best = np.full(len(examples), len(samples))
    np.minimum.at(best, contests, ranks[pairs])
    frequencies = np.bincount(preference[best], minlength=len(samples)).astype(np.uint32)

    # A long phrase that is seen once is a clause rather than a term.
    is_long = np.minimum(samples["length"], samples["other_length"]) > MAX_PHRASE_TOKENS
    kept = counts >= np.maximum(floor, 1 + is_long)
    save(folder, own=samples["own"][kept], other=samples["other"][kept])
    save(folder, frequencies=frequencies[kept], probabilities=probabilities[kept])
    if awkwardness is not None:
        costs = np.minimum(awkwardness[rows["segment"]], 63) + 64 * (best[contests] != ranks[pairs])
        _save_evidence(pairs, costs, rows["segment"], kept, folder)
    kept_terms = distinct(terms[kept])
    spellings, keys = _spell(rows[_usual_spellings(rows, terms[pairs])[kept_terms]], texts[0])
    _save_terms(
        folder, samples["own"][firsts][kept_terms], np.bincount(terms, frequencies)[kept_terms], spellings, keys
    )


def _word_order(samples: np.ndarray, other: Text) -> np.ndarray:
    """Sorts the other side's phrases by their first two words, whose numbers are in code-point order."""
    begins = other.starts[samples["segment"]] + samples["other_place"]
    return other.tokens[begins].astype(np.int64) << 32 | other.tokens[begins + (samples["other_length"] > 1)]


def _save_evidence(pairs: np.ndarray, costs: np.ndarray, segments: np.ndarray, kept: np.ndarray, folder: Path) -> None:
    # Scrambled, equally good segments come from all over the corpus rather than from its first pages.
    codes = distinct((pairs << 39 | costs.astype(np.int64) << 32 | segments * np.uint32(SCRAMBLE))[kept[pairs]])
    sizes = np.bincount(codes >> 39, minlength=len(kept))[kept]
    lengths = np.minimum(sizes, EVIDENCE_KEPT)
    evidence = codes[ranges(starts_of(sizes)[:-1], lengths)].astype(np.uint32) * np.uint32(UNSCRAMBLE)
    save(folder, evidence=evidence, evidence_lengths=lengths.astype(np.uint8))


def _usual_spellings(rows: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """For each term, a row with its most frequent spelling. A capital that opens a sentence says little."""
    examples, spellings = group(terms << 32 | rows["spelling"])
    return examples[_heaviest(terms[examples], np.bincount(spellings, np.where(rows["place"] == 0, 0.01, 1)))]


def _spell(rows: np.ndarray, text: Text) -> tuple[list[str], list[str]]:
    """The spelling and the key of each row's own phrase."""
    language = text.language
    begins = text.starts[rows["segment"]] + rows["place"]
    ends = begins + rows["length"]
    segments, numbers = np.unique(rows["segment"], return_inverse=True)
    sentences = text.texts.to_arrow().take(segments).to_pylist()
    places = zip(numbers.tolist(), text.spans[begins, 0].tolist(), text.spans[ends - 1, 1].tolist(), strict=True)
    spellings = [sentences[number][start:end] for number, start, end in places]

    def mismatched(among: np.ndarray) -> np.ndarray:
        return among[hash_keys(pa.array([keys[n] for n in among.tolist()], pa.large_string())) != rows["own"][among]]

    # Most phrases differ from their keys in case alone, which is quick to check.
    keys = [spelling.lower() for spelling in spellings]
    untidy = mismatched(np.arange(len(rows)))
    for n in untidy.tolist():
        spellings[n] = language.tidy(spellings[n])
        keys[n] = language.key(spellings[n])
    # Where the text as written has another key than its tokens, the term could not be found again by that spelling.
    for n in mismatched(untidy).tolist():
        joined = " ".join(text.words[word] for word in text.tokens[begins[n] : ends[n]].tolist())
        spellings[n], keys[n] = language.tidy(joined), language.key(joined)
    return spellings, keys
