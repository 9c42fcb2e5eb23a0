"""Segments with their tokens, a batch at a time, from a build or from any other source."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from mlcore.consistency.matching import Tokens, has_words, tokens_of
from mlcore.corpus.concordance import Concordance
from mlcore.languages import Language
from mlcore.records import Segment

BATCH_SEGMENTS = 20_000


class Batch(NamedTuple):
    segments: list[Segment]
    source: Tokens
    target: Tokens


def tokenized_batches(segments: Iterable[Segment], source: Language, target: Language) -> Iterator[Batch]:
    remaining = iter(segments)
    while batch := list(islice(remaining, BATCH_SEGMENTS)):
        yield Batch(batch, tokens_of(source, (s.source for s in batch)), tokens_of(target, (s.target for s in batch)))


def corpus_batches(corpus: Concordance) -> Iterator[Batch]:
    """The build's own tokens serve, which spares the segmenter."""
    sides = corpus.source, corpus.target
    vocabularies = [side.words.to_arrow().to_pylist() for side in sides]
    for first in range(0, len(corpus), BATCH_SEGMENTS):
        numbers = range(first, min(first + BATCH_SEGMENTS, len(corpus)))
        texts = [side.texts.to_arrow()[first : numbers.stop].to_pylist() for side in sides]
        tokens = []
        for side, words, written in zip(sides, vocabularies, texts, strict=True):
            starts = side.starts[first : numbers.stop + 1]
            held = slice(starts[0], starts[-1])
            stored = Tokens(words, side.tokens[held], starts - starts[0], side.spans[held])
            tokens.append(stored if has_words(side.language) else tokens_of(side.language, written))
        places = map(corpus.file_and_unit, numbers)
        rows = zip(texts[0], texts[1], places, strict=True)
        yield Batch([Segment(source, target, file, unit) for source, target, (file, unit) in rows], *tokens)
