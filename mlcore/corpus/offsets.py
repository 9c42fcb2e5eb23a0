"""Finds a user's own tokens, which may be normalised and in lower case, in the sentence as it was written."""

import unicodedata
from collections.abc import Sequence

import regex

from mlcore.languages.keys import caseless_key
from mlcore.records import Span

CLUSTER = regex.compile(r"\X")
LONGEST_GAP = 40
"""How many characters a tokeniser may have dropped between two tokens."""


def locate(keys: Sequence[str], text: str) -> list[Span]:
    """The span of each token, given by its key. One that is not there gets an empty span."""
    keys, folded = [key.casefold() for key in keys], caseless_key(text)
    if len(folded) == len(text) and unicodedata.is_normalized("NFKC", text):
        return _find_in_order(keys, folded)
    pieces, origins = [], []
    for cluster in CLUSTER.finditer(text):
        pieces.append(caseless_key(cluster.group()))
        origins += [cluster.span()] * len(pieces[-1])
    origins.append((len(text), len(text)))
    return [
        (origins[start][0], origins[end - 1][1] if end > start else origins[start][0])
        for start, end in _find_in_order(keys, "".join(pieces))
    ]


def _find_in_order(keys: Sequence[str], text: str) -> list[Span]:
    spans, at, find = [], 0, text.find
    for key in keys:
        start = find(key, at)
        # A far match of a short token is chance, and following it would lose the tokens in between.
        if start < 0 or (start > at + 1 and len(text[at:start].strip()) > (LONGEST_GAP if len(key) > 1 else 2)):
            spans.append((at, at))
        else:
            at = start + len(key)
            spans.append((start, at))
    return spans
