"""Turns a range of a segments file into a part: token arrays over a vocabulary of its own."""

import zlib
from array import array
from collections.abc import Iterable
from functools import lru_cache
from hashlib import blake2b
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from mlcore.corpus.arrays import save, save_strings, starts_of
from mlcore.corpus.offsets import locate
from mlcore.errors import InputError
from mlcore.languages import Language, shape
from mlcore.records import Segment

MAX_CHARACTERS = 20_000
"""Of each side of a segment, only this much is indexed. Offsets are stored in 16 bits."""
KEYS_REMEMBERED = 100_000
SHARED_CHARACTERS, SEGMENT_OVERHEAD = 6_000_000, 80
"""About 40,000 segments, in 30 MB."""
READABLE_BYTES = 180
"""The size of a segment pair that shows a term's use best."""


class _Keys(dict[str, str]):
    def __init__(self, language: Language) -> None:
        self.language = language

    def __missing__(self, token: str) -> str:
        if len(self) > KEYS_REMEMBERED:
            self.clear()
        key = self[token] = self.language.key(token)
        return key


class _Tokenizer:
    """It remembers up to `room` characters of text, and then starts afresh."""

    def __init__(self, language: Language, room: int = 0) -> None:
        self.language, self.keys, self._room, self._used = language, _Keys(language), room, 0
        self._known: dict[str, tuple[list[str], array]] = {}

    def __call__(self, text: str) -> tuple[list[str], array]:
        """The keys of the tokens, and their offsets end to end."""
        if known := self._known.get(text):
            return known
        if self._room and self._used > self._room:
            self._known, self._used = {}, 0
        spans, keys = self.language.spans(text), self.keys
        found = [keys[text[start:end]] for start, end in spans], array("H", chain.from_iterable(spans))
        if self._room:
            self._known[text], self._used = found, self._used + len(text) + SEGMENT_OVERHEAD
        return found


@lru_cache(maxsize=1)
def _source_tokenizer(language: Language) -> _Tokenizer:
    """The builds of a project's languages have nearly the same source texts, which a worker then tokenises once."""
    return _Tokenizer(language, SHARED_CHARACTERS)


class _Side:
    def __init__(self, tokenizer: _Tokenizer) -> None:
        self.language, self.tokenizer = tokenizer.language, tokenizer
        self.texts: list[str] = []
        self.tokens: list[str] = []
        self.spans = array("H")
        self.lengths: list[int] = []
        self.as_written: list[bool] = []

    def add(self, text: str, own_tokens: str | None) -> list[str]:
        indexed, keys = text[:MAX_CHARACTERS], self.tokenizer.keys
        if own_tokens is None:
            words, spans = self.tokenizer(indexed)
        else:
            words = [keys[token] for token in own_tokens.split(" ")[:MAX_CHARACTERS] if token]
            spans = array("H", chain.from_iterable(locate(words, indexed)))
        self.texts.append(text)
        self.tokens += words
        self.spans += spans
        self.lengths.append(len(words))
        self.as_written.append(own_tokens is None or "@-@" not in own_tokens)
        return words

    def save(self, folder: Path) -> None:
        folder.mkdir()
        encoded = pa.array(self.tokens, pa.large_string()).dictionary_encode()
        words, tokens = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
        spans = np.array(self.spans, np.uint16).reshape(-1, 2)
        starts = starts_of(self.lengths)
        roles = shape.in_context(np.array([self.language.role(word) for word in words], np.uint8)[tokens], starts)
        if "-" in words:  # with a space before it, it is a dash and joins nothing
            spaced = spans[:, 0] != np.roll(spans[:, 1], 1)
            roles[(tokens == words.index("-")) & spaced & np.repeat(self.as_written, self.lengths)] = 0
        save(folder, tokens=tokens, spans=spans, starts=starts, roles=roles)
        save_strings(folder, "words", words)
        save_strings(folder, "texts", self.texts)


def _pattern(source: list[str], target: list[str]) -> int:
    """Equal for sentences that differ only in numbers, punctuation and names copied from the other side."""
    copied = set(source)
    return zlib.crc32(" ".join([word for word in target if word not in copied and word.isalpha()]).encode())


def _parse_links(lines: list[str | None], source: _Side, target: _Side) -> tuple[np.ndarray, np.ndarray]:
    counts = np.array([line.count("-") if line else 0 for line in lines], np.int64)
    try:
        links = np.array(" ".join(filter(None, lines)).replace("-", " ").split(), np.int64).reshape(counts.sum(), 2)
    except (ValueError, OverflowError):
        raise InputError("A corpus has word links that are not of the form 0-1. Import it again.") from None
    segments = np.repeat(np.arange(len(lines)), counts)
    inside = (links[:, 0] < np.array(source.lengths)[segments]) & (links[:, 1] < np.array(target.lengths)[segments])
    return links[inside].astype(np.uint16), starts_of(np.bincount(segments[inside], minlength=len(lines)))


def write_part(
    segments: Iterable[Segment], resource: int | np.ndarray, languages: tuple[Language, Language], folder: Path
) -> None:
    """`resource` is that of all the segments, or of each."""
    source, target = _Side(_source_tokenizer(languages[0])), _Side(_Tokenizer(languages[1]))
    identities, patterns, sizes, files, units, link_lines = [], [], [], [], [], []
    for segment in segments:
        words = source.add(segment.source, segment.source_tokens), target.add(segment.target, segment.target_tokens)
        both = f"{segment.source}\0{segment.target}".encode()
        identities.append(blake2b(both, digest_size=8).digest())
        sizes.append(len(both))
        patterns.append(_pattern(*words))
        files.append(segment.file or "")
        units.append(segment.unit or "")
        link_lines.append(segment.links)
    source.save(folder / "source")
    target.save(folder / "target")
    links, link_starts = _parse_links(link_lines, source, target)
    save(
        folder,
        identities=np.frombuffer(b"".join(identities), np.uint64),
        patterns=np.array(patterns, np.uint32),
        awkwardness=(np.abs(np.log2(np.array(sizes) / READABLE_BYTES)) * 2).astype(np.uint8),
        resources=np.full(len(sizes), resource, np.int64),
        aligned=np.array([line is not None for line in link_lines]),
        links=links,
        link_starts=link_starts,
    )
    save_strings(folder, "files", files)
    save_strings(folder, "units", units)
