"""One language's text as arrays: a side of the corpus, a general corpus, or the phrases of a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.corpus.arrays import Strings, group, ranges, starts_of
from mlcore.corpus.store import Text
from mlcore.languages import Language, shape
from mlcore.languages.usage import Usage
from mlcore.phrases.hashing import RunHasher, hash_keys

SEGMENTS_FOR_USAGE = 10_000

# A build asks twice for each side: to rank its terms, and for the dictionary forms of its seeds.
_usage = lru_cache(maxsize=2)(Usage)


def usage_of(language: Language, texts: Sequence[str] | Strings) -> Usage:
    return _usage(language, tuple(texts[n] for n in range(0, len(texts), 1 + len(texts) // SEGMENTS_FOR_USAGE)))


@dataclass
class Passage:
    """The arrays are those of `Text`."""

    language: Language
    texts: list[str]
    words: list[str]
    tokens: np.ndarray
    starts: np.ndarray
    spans: np.ndarray
    roles: np.ndarray

    @classmethod
    def of_corpus(cls, text: Text, segments: np.ndarray) -> "Passage":
        lengths = np.diff(text.starts)[segments]
        positions = ranges(text.starts[segments], lengths)
        tokens = text.tokens[positions]
        examples, numbers = group(tokens)
        words = text.words.to_arrow().take(tokens[examples]).to_pylist()
        texts = text.texts.to_arrow().take(segments).to_pylist()
        spans, roles = text.spans[positions], text.roles[positions]
        return cls(text.language, texts, words, numbers.astype(np.int32), starts_of(lengths), spans, roles)

    @classmethod
    def of_texts(cls, language: Language, texts: Sequence[str]) -> "Passage":
        found = {text: language.spans(text) for text in dict.fromkeys(texts)}
        written = pa.array([text[a:b] for text in texts for a, b in found[text]], pa.string()).dictionary_encode()
        keys = pa.array(map(language.key, written.dictionary.to_pylist()), pa.string()).dictionary_encode()
        words, tokens = keys.dictionary.to_pylist(), keys.indices.to_numpy()[written.indices.to_numpy()]
        starts = starts_of([len(found[text]) for text in texts])
        spans = np.array([span for text in texts for span in found[text]], np.int32).reshape(-1, 2)
        roles = shape.in_context(np.array([language.role(word) for word in words], np.uint8)[tokens], starts)
        return cls(language, list(texts), words, tokens, starts, spans, roles)

    @cached_property
    def segments(self) -> np.ndarray:
        """Each token's segment."""
        return np.repeat(np.arange(len(self.texts), dtype=np.int32), np.diff(self.starts))

    @cached_property
    def places(self) -> np.ndarray:
        """Each token's place in its segment."""
        return (np.arange(len(self.tokens)) - self.starts[self.segments]).astype(np.int32)

    @cached_property
    def content(self) -> np.ndarray:
        """Which tokens mean something of their own."""
        return self.roles & (shape.FIRST | shape.LAST) > 0

    @cached_property
    def stems(self) -> pa.Array:
        """Of each word."""
        return pa.array([self.language.entry_key(word) for word in self.words], pa.large_string())

    @cached_property
    def stem_numbers(self) -> np.ndarray:
        """Of each word."""
        return self.stems.dictionary_encode().indices.to_numpy()

    @cached_property
    def _joined(self) -> tuple[str, np.ndarray]:
        return "".join(self.texts), starts_of([len(text) for text in self.texts])

    @cached_property
    def usage(self) -> Usage:
        return usage_of(self.language, self.texts)

    def among(self, keys: frozenset[str]) -> np.ndarray:
        """Which tokens are one of these words."""
        return np.fromiter((word in keys for word in self.words), bool, len(self.words))[self.tokens]

    def entry_hashes(self, begins: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The hash of the entry key of each run of tokens."""
        return self._hashes(self.stems, begins, ends)

    def rough_hashes(self, begins: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Likewise of the rough key."""
        return self._hashes(pa.array([self.language.stem(word) for word in self.words], pa.string()), begins, ends)

    def _hashes(self, of_words: pa.Array, begins: np.ndarray, ends: np.ndarray) -> np.ndarray:
        hashes, lengths = hash_keys(of_words)[self.tokens], pc.binary_length(of_words).to_numpy()[self.tokens]
        return RunHasher(hashes, lengths, np.zeros(len(self.tokens), bool))(begins, ends)

    def written(self, begins: np.ndarray, ends: np.ndarray) -> list[str]:
        """Each run of tokens as the text has it."""
        text, offsets = self._joined
        offsets = offsets[self.segments[begins]]
        firsts, lasts = offsets + self.spans[begins, 0], offsets + self.spans[ends - 1, 1]
        return [text[first:last] for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True)]

    @cached_property
    def capitals(self) -> np.ndarray:
        """How many capital letters each token has."""
        text, offsets = self._joined
        characters = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        upper = np.zeros(int(characters.max(initial=0)) + 1, bool)
        upper[[ord(character) for character in set(text) if character.isupper()]] = True
        before = np.concatenate([[0], np.cumsum(upper[characters], dtype=np.int32)])
        return np.diff(before[self.spans + offsets[self.segments, None]])[:, 0]
