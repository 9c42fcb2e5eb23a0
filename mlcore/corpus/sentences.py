"""Cuts a paragraph into sentences."""

import regex

from mlcore.records import Span

ABBREVIATION = regex.compile(r"(?:^|[\s(])(?:\pL\.){1,4}$|(?:^|[\s(])(?:\p{Lu}\p{Ll}|Mrs|Prof|Fig|al|vs|cf|ca)\.$")
LONGEST_ABBREVIATION = 10
SENTENCE_ENDS = frozenset(".。!?؟।")


def sentence_spans(text: str) -> list[Span]:
    """By Unicode's rules, except that an initial or a short title ends none. Blank stretches are left out."""
    from icu4py.breakers import SentenceBreaker  # a large library

    spans: list[Span] = []
    goes_on = False
    for start, end in SentenceBreaker(text, "en").segments():
        piece = text[start:end]
        if stripped := piece.strip():
            start += len(piece) - len(piece.lstrip())
            spans.append((spans.pop()[0] if goes_on else start, start + len(stripped)))
            goes_on = piece.endswith(". ") and bool(ABBREVIATION.search(stripped[-LONGEST_ABBREVIATION:]))
    return spans
