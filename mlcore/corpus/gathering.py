"""Joins tokenised parts into one store, without repeated segments, and indexes it."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.corpus.arrays import Strings, distinct, is_first, load, save, save_strings, starts_of
from mlcore.languages import Language, shape
from mlcore.records import Side

MIN_SEGMENTS_TO_GUESS = 300


def _kept(parts: list[Path]) -> list[np.ndarray]:
    """For each part, which segments stay: of identical ones the first, or the first that has links."""
    identities = [load(part, "identities") for part in parts]
    joined = np.concatenate(identities)
    order = np.lexsort((~np.concatenate([load(part, "aligned") for part in parts]), joined))
    kept = np.zeros(len(joined), bool)
    kept[order[is_first(joined[order])]] = True
    return np.split(kept, starts_of([len(part) for part in identities])[1:-1])


def _rows(folders: list[Path], kept: list[np.ndarray], name: str) -> np.ndarray:
    return np.concatenate([load(folder, name)[keep] for folder, keep in zip(folders, kept, strict=True)])


def _runs(folders: list[Path], kept: list[np.ndarray], starts: str) -> tuple[np.ndarray, list[np.ndarray]]:
    """For an array with a run of items for each segment: the new starts, and which items of each part stay."""
    lengths = [np.diff(load(folder, starts)) for folder in folders]
    new_starts = starts_of(np.concatenate([length[keep] for length, keep in zip(lengths, kept, strict=True)]))
    return new_starts, [np.repeat(keep, length) for length, keep in zip(lengths, kept, strict=True)]


def _strings(folders: list[Path], kept: list[np.ndarray], name: str) -> pa.ChunkedArray:
    return pa.chunked_array([Strings(f, name).to_arrow().filter(keep) for f, keep in zip(folders, kept, strict=True)])


def gather_segments(parts: list[Path], folder: Path) -> None:
    kept = _kept(parts)
    save(folder, **{name: _rows(parts, kept, name) for name in ("patterns", "awkwardness", "resources", "aligned")})
    files = _strings(parts, kept, "files").combine_chunks().dictionary_encode()
    save(folder, file_numbers=files.indices.to_numpy())
    save_strings(folder, "files", files.dictionary)
    save_strings(folder, "units", _strings(parts, kept, "units"))


def gather_given_links(parts: list[Path], folder: Path) -> None:
    starts, kept_links = _runs(parts, _kept(parts), "link_starts")
    save(folder, starts=starts, links=_rows(parts, kept_links, "links"))


def gather_side(parts: list[Path], side: Side, language: Language, folder: Path) -> None:
    kept, folders = _kept(parts), [part / side for part in parts]
    save_strings(folder, "texts", _strings(folders, kept, "texts"))
    starts, kept_tokens = _runs(folders, kept, "starts")
    save(folder, starts=starts, spans=_rows(folders, kept_tokens, "spans"))

    vocabularies = [Strings(part, "words").to_arrow() for part in folders]
    encoded = pa.concat_arrays(vocabularies).dictionary_encode()
    order = pc.sort_indices(encoded.dictionary).to_numpy()
    numbers = np.argsort(order).astype(np.uint32)[encoded.indices.to_numpy()]
    renumberings = np.split(numbers, starts_of([len(words) for words in vocabularies])[1:-1])
    tokens = np.concatenate(
        [new[load(part, "tokens")[keep]] for part, keep, new in zip(folders, kept_tokens, renumberings, strict=True)]
    )
    words = encoded.dictionary.take(order)
    counts = np.bincount(tokens, minlength=len(words))
    roles = _rows(folders, kept_tokens, "roles")
    if not language.function_words and len(starts) > MIN_SEGMENTS_TO_GUESS:
        roles[_likely_function_words(words, counts)[tokens]] &= shape.INSIDE
    save_strings(folder, "words", words)
    save(folder, tokens=tokens, roles=roles, posting_starts=starts_of(counts))
    _index(tokens, folder)


def _likely_function_words(words: pa.Array, counts: np.ndarray) -> np.ndarray:
    """For a language without a list of them: the shorter a word, the less frequent it need be."""
    least_share = np.array([0, 0.0005, 0.0005, 0.002, 0.01, 0.03])
    return counts > counts.sum() * least_share[np.minimum(pc.utf8_length(words).to_numpy(), 5)]


def _index(tokens: np.ndarray, folder: Path) -> None:
    codes = tokens.astype(np.uint64)
    codes <<= np.uint64(32)
    save(folder, bigrams=distinct(codes[:-1] | tokens[1:]))
    codes |= np.arange(len(tokens), dtype=np.uint32)
    codes.sort()
    save(folder, postings=codes.astype(np.uint32))
