"""One language's text as arrays: a side of the corpus, a new text, a general corpus, or the phrases of a table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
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
RAREST = 1e-7
"""The general frequency of a word that no list has. Lists end at different depths, so nothing counts as rarer."""

# A build asks twice for each side: to rank its terms, and for the dictionary forms of its seeds.
_usage = lru_cache(maxsize=2)(Usage)


def usage_of(language: Language, texts: Sequence[str] | Strings) -> Usage:
    return _usage(language, tuple(texts[n] for n in range(0, len(texts), 1 + len(texts) // SEGMENTS_FOR_USAGE)))


@lru_cache(maxsize=300_000)  # the builds of a project's languages have nearly the same source words
def _word_facts(language: Language, word: str) -> tuple[str, float]:
    """Its entry key, and its share of the general language. Without a list, short words are the common ones."""
    rate = language.frequency(word) if language.has_frequencies else 10 ** (-2.5 - 0.3 * len(word))
    return language.entry_key(word), rate


class Words:
    """A text's distinct words, as their keys. The arrays have an item for each."""

    def __init__(self, language: Language, keys: pa.Array) -> None:
        self.language, self.keys = language, keys
        facts = [_word_facts(language, word) for word in keys.to_pylist()]
        self.stems = pa.array([stem for stem, _ in facts], pa.large_string())
        self.stem_hashes = hash_keys(self.stems)
        self.stem_numbers = group(self.stem_hashes)[1].astype(np.int32)
        pooled = np.bincount(self.stem_numbers, [rate for _, rate in facts])
        self.rates = np.maximum(pooled[self.stem_numbers], RAREST).astype(np.float32)
        """The share of the general language, pooled over the inflections that the text has."""
        self.sizes = pc.utf8_length(keys).to_numpy().astype(np.int32)
        self.numeric = pc.match_substring_regex(keys, r"^\pN").to_numpy(zero_copy_only=False)
        self.lone_letters = pc.match_substring_regex(keys, "^[a-zα-ω]$").to_numpy(zero_copy_only=False)

    def among(self, keys: frozenset[str]) -> np.ndarray:
        return pc.is_in(self.keys, pa.array(keys, self.keys.type)).to_numpy(zero_copy_only=False)


@dataclass
class Passage:
    """The arrays are those of `Text`. With `counts`, each segment is a phrase of a table, seen so often."""

    words: Words
    texts: Sequence[str] | Strings
    tokens: np.ndarray
    starts: np.ndarray
    spans: np.ndarray
    roles: np.ndarray
    counts: np.ndarray | None = None

    @classmethod
    def of_corpus(cls, text: Text) -> "Passage":
        words = Words(text.language, text.words.to_arrow())
        return cls(words, text.texts, text.tokens, text.starts, text.spans, text.roles)

    @classmethod
    def of_texts(cls, language: Language, texts: Sequence[str], counts: np.ndarray | None = None) -> "Passage":
        found = {text: np.array(language.spans(text), np.int32).reshape(-1, 2) for text in dict.fromkeys(texts)}
        pieces = (text[a:b] for text in texts for a, b in found[text].tolist())
        written = pa.array(pieces, pa.string()).dictionary_encode()
        keys = pa.array(map(language.key, written.dictionary.to_pylist()), pa.string()).dictionary_encode()
        tokens = keys.indices.to_numpy()[written.indices.to_numpy()]
        starts = starts_of([len(found[text]) for text in texts])
        spans = np.concatenate([np.empty((0, 2), np.int32), *(found[text] for text in texts)])
        roles = np.array([language.role(word) for word in keys.dictionary.to_pylist()], np.uint8)[tokens]
        return cls(
            Words(language, keys.dictionary), texts, tokens, starts, spans, shape.in_context(roles, starts), counts
        )

    def part(self, first: int, last: int) -> "Passage":
        """Some of the segments, with their tokens counted from 0."""
        start, stop = self.starts[first], self.starts[last]
        return replace(
            self,
            texts=self._texts_of(np.arange(first, last)),
            starts=self.starts[first : last + 1] - start,
            counts=None if self.counts is None else self.counts[first:last],
            **{name: getattr(self, name)[start:stop] for name in ("tokens", "spans", "roles")},
        )

    def _texts_of(self, segments: np.ndarray) -> list[str]:
        if isinstance(self.texts, Strings):
            return self.texts.to_arrow().take(segments).to_pylist()
        return [self.texts[segment] for segment in segments.tolist()]

    @property
    def language(self) -> Language:
        return self.words.language

    @property
    def running(self) -> bool:
        return self.counts is None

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
    def size(self) -> float:
        """In words. A table's phrases stand for more text than they hold, and a short text proves little."""
        return max(10_000, len(self.tokens) if self.counts is None else 4 * float(self.counts.sum()))

    @cached_property
    def word_keyness(self) -> np.ndarray:
        """For each word, how many powers of ten commoner it is here than in the general language."""
        stems, counts = self.words.stem_numbers, np.zeros(len(self.words.keys))
        np.add.at(counts, self.tokens, 1.0 if self.counts is None else self.counts[self.segments])
        return np.log10(np.maximum(np.bincount(stems, counts)[stems], 0.5) / self.size / self.words.rates)

    @cached_property
    def usage(self) -> Usage:
        return usage_of(self.language, self.texts)

    def among(self, keys: frozenset[str]) -> np.ndarray:
        """Which tokens are one of these words."""
        return self.words.among(keys)[self.tokens]

    def entry_hashes(self, begins: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The hash of the entry key of each run of tokens."""
        return _hasher(self.words.stems, self.tokens)(begins, ends)

    def rough_hashes(self, begins: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """Likewise of the rough key."""
        tokens, starts = self.tokens[ranges(begins, lengths)], starts_of(lengths)
        examples, numbers = group(tokens)
        stems = pa.array(map(self.language.stem, self.words.keys.take(tokens[examples]).to_pylist()), pa.string())
        return _hasher(stems, numbers)(starts[:-1], starts[1:])

    def character_spans(self, begins: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        """A row for each run of tokens: its offsets in its segment."""
        return np.stack([self.spans[begins, 0], self.spans[begins + lengths - 1, 1]], axis=1)

    def written(self, begins: np.ndarray, lengths: np.ndarray) -> list[str]:
        """Each run of tokens as the text has it."""
        segments = self.starts.searchsorted(begins, "right") - 1
        examples, numbers = group(segments)
        texts, spans = self._texts_of(segments[examples]), self.character_spans(begins, lengths).T.tolist()
        return [texts[number][start:end] for number, start, end in zip(numbers.tolist(), *spans, strict=True)]

    @cached_property
    def capitals(self) -> np.ndarray:
        """How many capital letters each token has."""
        texts = self._texts_of(np.arange(len(self.texts)))
        characters = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
        upper = np.zeros(int(characters.max(initial=0)) + 1, bool)
        upper[characters] = True
        upper[[code for code in np.flatnonzero(upper).tolist() if not chr(code).isupper()]] = False
        before = np.concatenate([np.zeros(1, np.int32), np.cumsum(upper[characters], dtype=np.int32)])
        offsets = starts_of([len(text) for text in texts])
        return np.diff(before[self.spans + offsets[self.segments, None]])[:, 0]

    @cached_property
    def capitals_tell(self) -> bool:
        """Whether a capital shows a name: not in a script without them, or a language that gives one to every noun."""
        first = self.part(0, min(len(self.texts), SEGMENTS_FOR_USAGE))
        inside = first.capitals[first.content & (first.places > 0)]
        return self.running and len(inside) > 0 and 0.01 < (inside == 1).mean() < 0.4


def _hasher(keys: pa.Array, tokens: np.ndarray) -> RunHasher:
    return RunHasher(hash_keys(keys)[tokens], pc.binary_length(keys).to_numpy()[tokens], np.zeros(len(tokens), bool))
