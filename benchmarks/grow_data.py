"""Grow the ja-en Moses files to the paper's size: a tokenised corpus, its word links and a gzipped phrase table.

    python -m benchmarks grow_data DATA OUT [--share 0.1]

The corpus is written several times over. In each copy a seeded choice of content words, rare ones most often, is
replaced by new words, a word and its usual translation together; so vocabulary and term pairs keep growing. The table
holds every phrase pair of the corpus with its true counts, and for each copy the rows that have a new word in them.
Its lexical weights and inner links are made up.
"""

import argparse
import itertools
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip

from mlcore.corpus.arrays import group, ranges, starts_of
from mlcore.languages import get_language, shape
from mlcore.phrases.extraction import MAX_PHRASE_TOKENS, Stretch, phrase_pairs
from mlcore.phrases.hashing import MIXER, RunHasher, hash_pairs

SEGMENTS, TABLE_ROWS = 1_800_000, 76_000_000
BATCH = 500_000
SYLLABLES = {"ja": "カキクケコタテトナニヌネノマミムメモラリルレロ", "en": [c + v for c in "kmprt" for v in "aiou"]}


def read_lines(path: Path) -> pa.Array:
    with igzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
        return pa.array([line.rstrip("\n") for line in file])


def write_lines(file: BinaryIO, *columns: Any) -> None:
    lines = pc.binary_join_element_wise(*columns, "\n", "")
    if len(lines):
        file.write(lines.buffers()[2][: np.frombuffer(lines.buffers()[1], np.int32)[len(lines)]])


class Side:
    def __init__(self, path: Path, code: str) -> None:
        lists = pc.split_pattern(read_lines(path), " ")
        encoded = lists.flatten().dictionary_encode()
        self.words, self.tokens, self.code = encoded.dictionary, encoded.indices.to_numpy(), code
        self.starts = starts_of(lists.value_lengths().to_numpy())
        self.counts = np.bincount(self.tokens)
        self.content = np.array([get_language(code).role(word) == shape.ANYWHERE for word in self.words.to_pylist()])

    def hashes(self, begins: np.ndarray, ends: np.ndarray) -> np.ndarray:
        marks = (self.tokens.astype(np.uint64) + np.uint64(1)) * MIXER
        marks ^= marks >> np.uint64(31)
        return RunHasher(marks, np.ones(len(marks), np.int64), np.zeros(len(marks), bool))(begins, ends)

    def renamed(self, chosen: np.ndarray, copy: int) -> pa.Array:
        syllables = SYLLABLES[self.code]
        ending = syllables[copy % len(syllables)] + syllables[copy // len(syllables) % len(syllables)]
        return pc.if_else(chosen, pc.binary_join_element_wise(self.words, ending, ""), self.words)

    def phrases(self, words: pa.Array, begins: np.ndarray, ends: np.ndarray) -> pa.Array:
        tokens = words.take(self.tokens[ranges(begins, ends - begins)])
        return pc.binary_join(pa.ListArray.from_arrays(starts_of(ends - begins).astype(np.int32), tokens), " ")


def parse_links(lines: pa.Array) -> np.ndarray:
    numbers = np.array(" ".join(lines.to_pylist()).replace("-", " ").split(), np.int64).reshape(-1, 2)
    return np.column_stack([np.repeat(np.arange(len(lines)), pc.count_substring(lines, "-").to_numpy()), numbers])


def copies(source: Side, target: Side, links: np.ndarray, seed: int) -> Iterator[tuple[int, list[np.ndarray]]]:
    """Each copy's number, and for each side the words that it renames."""
    linked = [side.tokens[side.starts[links[:, 0]] + links[:, n]] for n, side in ((1, source), (2, target))]
    usable = source.content[linked[0]]
    codes, counts = np.unique(linked[1][usable].astype(np.int64) << 32 | linked[0][usable], return_counts=True)
    partners = np.zeros(len(target.words), np.int64)
    for code in codes[np.argsort(counts, kind="stable")].tolist():
        partners[code >> 32] = code & 0xFFFFFFFF
    random = np.random.default_rng(seed)
    for copy in itertools.count():
        chosen = source.content & (random.random(len(source.words)) < 0.9 - 0.15 * np.log10(source.counts)) & (copy > 0)
        yield copy, [chosen, chosen[partners] & target.content]


def table_rows(source: Side, target: Side, links: np.ndarray, seed: int) -> tuple[np.ndarray, pa.Array]:
    """One occurrence of every distinct phrase pair, in the order of the source phrases, and the rest of its line."""
    found = []
    for first in range(0, len(source.starts) - 1, 20_000):
        last = min(first + 20_000, len(source.starts) - 1)
        texts: list[Any] = [SimpleNamespace(starts=side.starts) for side in (source, target)]
        stretches = [Stretch(text, first, last, term_shaped=False) for text in texts]
        pairs = phrase_pairs(*stretches, links[slice(*links[:, 0].searchsorted([first, last]))])
        found.append((pairs + np.repeat([source.starts[first], target.starts[first]], 2)).astype(np.int32))
    pairs = np.concatenate(found)
    hashes = source.hashes(pairs[:, 0], pairs[:, 1]), target.hashes(pairs[:, 2], pairs[:, 3])
    examples, numbers = group(hash_pairs(*hashes))
    joint, pairs = np.bincount(numbers), pairs[examples]
    sources, targets = (group(side[examples])[1] for side in hashes)
    totals = [np.bincount(side, joint)[side].astype(np.int64) for side in (targets, sources)]
    alphabetical = pc.rank(source.words).to_numpy()
    second = source.tokens[np.minimum(pairs[:, 0] + 1, pairs[:, 1] - 1)]
    order = np.lexsort((sources, alphabetical[second], alphabetical[source.tokens[pairs[:, 0]]]))

    random = np.random.default_rng(seed)
    weights = pa.array([f"{weight:.6g}" for weight in 10 ** random.uniform(-9, 0, 200_000)])
    inner = pa.array([" ".join(f"{n}-{n}" for n in range(size)) for size in range(MAX_PHRASE_TOKENS + 1)])

    def text(values: np.ndarray, form: str) -> pa.Array:
        firsts, numbers = group(values[order])
        return pa.array([format(value, form) for value in values[order][firsts].tolist()]).take(numbers)

    scores = [
        column
        for total in totals
        for column in (text(joint / total, ".6g"), weights.take(random.integers(len(weights), size=len(order))))
    ]
    shorter = np.minimum(pairs[:, 1] - pairs[:, 0], pairs[:, 3] - pairs[:, 2])[order]
    counts = [text(count, "d") for count in (*totals, joint)]
    rest = pc.binary_join_element_wise(" |||", *scores, "|||", inner.take(shorter), "|||", *counts, "||| |||", " ")
    return pairs[order], rest


def write_corpus(out: Path, sides: list[Side], link_lines: pa.Array, renamings: Iterator[Any], wanted: int) -> None:
    names = ("corpus.tok.ja.gz", "corpus.tok.en.gz", "aligned.grow-diag-final-and.gz")
    files = [igzip.open(out / name, "wb", compresslevel=1) for name in names]
    while wanted > 0:
        (copy, chosen), count = next(renamings), min(wanted, len(link_lines))
        for side, renamed, file in zip(sides, chosen, files, strict=False):
            lines = side.phrases(side.renamed(renamed, copy), side.starts[:count], side.starts[1 : count + 1])
            # The number keeps a segment with no new word from being dropped as a repeat.
            write_lines(file, lines, f" {copy}")
        write_lines(files[2], link_lines[:count])
        wanted -= count
    for file in files:
        file.close()


def write_table(path: Path, sides: list[Side], rows: Any, renamings: Iterator[Any], wanted: int) -> None:
    pairs, rest = rows
    with igzip.open(path, "wb", compresslevel=2) as file:
        while wanted > 0:
            copy, chosen = next(renamings)
            before = [starts_of(renamed[side.tokens]) for side, renamed in zip(sides, chosen, strict=True)]
            changed = sum(before[n][pairs[:, 2 * n + 1]] - before[n][pairs[:, 2 * n]] for n in (0, 1)) > 0
            numbers = np.flatnonzero(changed | (copy == 0))[:wanted]
            words = [side.renamed(renamed, copy) for side, renamed in zip(sides, chosen, strict=True)]
            for batch in np.array_split(numbers, len(numbers) // BATCH + 1):
                source, target = (sides[n].phrases(words[n], *pairs[batch].T[2 * n : 2 * n + 2]) for n in (0, 1))
                write_lines(file, source, " ||| ", target, rest.take(batch))
            wanted -= len(numbers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds ja-en/")
    parser.add_argument("out", type=Path)
    parser.add_argument("--share", type=float, default=1.0, help="of the paper's size")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    data, out, seed = arguments.data / "ja-en", arguments.out, arguments.seed
    out.mkdir(parents=True, exist_ok=True)
    sides = [Side(data / f"corpus.tok.{code}.gz", code) for code in ("ja", "en")]
    link_lines = read_lines(data / "aligned.grow-diag-final-and.gz")
    links = parse_links(link_lines)
    write_corpus(out, sides, link_lines, copies(*sides, links, seed), round(SEGMENTS * arguments.share))
    rows = table_rows(*sides, links, seed)
    write_table(out / "phrase-table.gz", sides, rows, copies(*sides, links, seed), round(TABLE_ROWS * arguments.share))
