"""Joins the ranked shares of both sides into the stored term graph."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.corpus.arrays import Strings, load, ranges, save, save_strings, starts_of
from mlcore.errors import InputError
from mlcore.phrases.hashing import hash_pairs

MAX_PAIRS = 20_000_000
MAX_EXPRESSIONS = 100_000


def _joined(shares: list[Path], name: str) -> np.ndarray:
    return np.concatenate([load(share, name) for share in shares])


def write_terms(shares: list[Path], folder: Path) -> None:
    """Number one side's terms in the order of their keys."""
    if sum(len(load(share, "own")) for share in shares) > MAX_PAIRS:
        raise InputError(
            f"The data gives more than {MAX_PAIRS:,} phrase pairs. Turn the setting term_shaped on, "
            "or use a phrase table with counts."
        )
    keys, spellings = (
        pa.concat_arrays([Strings(share, name).to_arrow() for share in shares]) for name in ("keys", "spellings")
    )
    order = pc.sort_indices(keys).to_numpy()
    save_strings(folder, "keys", keys.take(order))
    save_strings(folder, "spellings", spellings.take(order))
    # Shares come in the order of their hashes, and so do the terms within each.
    numbers = np.empty(len(order), np.uint32)
    numbers[order] = np.arange(len(order))
    save(folder, uses=_joined(shares, "uses")[order])
    save(folder, pair_terms=numbers[_joined(shares, "hashes").searchsorted(_joined(shares, "own"))])


def write_graph(shares: tuple[list[Path], list[Path]], terms: tuple[Path, Path], folder: Path) -> None:
    """`shares` and `terms` are those of the source side, then of the target side."""
    forward, backward = shares
    twins = np.empty(len(load(terms[0], "pair_terms")), np.int64)
    twins[np.argsort(hash_pairs(_joined(forward, "own"), _joined(forward, "other")))] = np.argsort(
        hash_pairs(_joined(backward, "other"), _joined(backward, "own"))
    )
    sources, targets = load(terms[0], "pair_terms"), load(terms[1], "pair_terms")[twins]
    order = _by_term(sources, _joined(forward, "probabilities"), targets)
    sources, targets, twins = sources[order], targets[order], twins[order]
    frequencies = np.stack([_joined(forward, "frequencies")[order], _joined(backward, "frequencies")[twins]])
    probabilities = np.stack([_joined(forward, "probabilities")[order], _joined(backward, "probabilities")[twins]])
    source_keys, target_keys = (Strings(side, "keys") for side in terms)
    save(
        folder,
        terms=np.stack([sources, targets]),
        frequencies=frequencies,
        probabilities=probabilities,
        source_starts=starts_of(np.bincount(sources, minlength=len(source_keys))),
        target_starts=starts_of(np.bincount(targets, minlength=len(target_keys))),
        by_target=_by_term(targets, probabilities[1], sources).astype(np.uint32),
    )
    if (forward[0] / "evidence.npy").exists():
        lengths = _joined(forward, "evidence_lengths")
        evidence = _joined(forward, "evidence")[ranges(starts_of(lengths)[:-1][order], lengths[order])]
        save(folder, evidence=evidence, evidence_starts=starts_of(lengths[order]))
    else:
        save(folder, evidence=np.empty(0, np.uint32), evidence_starts=np.zeros(1, np.int64))

    frequency = frequencies.max(axis=0).astype(np.int64)
    repeated = np.flatnonzero(frequency > 1)
    frequent = repeated[np.argsort(-frequency[repeated], kind="stable")[:MAX_EXPRESSIONS]]
    save(folder, frequent=frequent.astype(np.uint32))
    save_strings(folder, "frequent-sources", source_keys.to_arrow().take(sources[frequent]))
    save_strings(folder, "frequent-targets", target_keys.to_arrow().take(targets[frequent]))


def _by_term(terms: np.ndarray, probabilities: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Orders pairs by term, then by falling probability, then by the other term."""
    falling = ~np.abs(probabilities).astype(np.float32).view(np.uint32)  # such floats sort as their bits do
    codes = terms.astype(np.uint64) << np.uint64(32) | falling
    by_other = np.argsort(others)
    return by_other[np.argsort(codes[by_other], kind="stable")]
