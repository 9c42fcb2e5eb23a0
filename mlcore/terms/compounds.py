"""A term's share of a longer term's translation: "Adresse" for the "address" of "IP address", which is "IP-Adresse"."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from mlcore.languages import Language
from mlcore.languages.grammar.base import LONGEST_WORD, SHORTEST_PART
from mlcore.languages.keys import caseless_key, compact_key, sound_key
from mlcore.terms.keys import keys_of

HYPHEN = re.compile(r"(?<=\w)-(?=\w)")
WORD = re.compile(r"\w+")
MOST_PIECES = 6
ROOTS_TRIED = 8
LEAST_LIKENESS = 70

Piece = tuple[str, str, str]
"""A part of a compound, between what stands before and after it."""


class Rendering(NamedTuple):
    """One of the target phrases that stand opposite a term."""

    text: str
    count: float  # type: ignore[assignment]
    whole: bool
    """Whether the links show that it translates a word beside the term too."""
    doubtful: bool
    """Whether it may, as that word is translated nowhere else."""
    sentence: str
    """A source sentence in which it was seen."""


def _holds(language: Language, whole: str, key: str, text: str) -> bool:
    """Whether a compound has a word, or what compounds keep of it, and that is too much to be there by chance."""
    if len(key) < (4 if key < "\u1100" else 2) or key[: max(4, len(key) - 3)] not in whole:
        return False
    root = key[: Prefix.similarity(key, keys_of(language, text).entry)]
    root = root if len(root) >= max(4, len(key) - 3) else key
    return (root.removesuffix("e") if len(root) > 5 else root) in whole  # "Adressbereich"


def _is_word(language: Language, piece: str) -> bool:
    return bool(language.grammar.listed(piece.capitalize()) or language.grammar.listed(piece.lower()))


def _pieces(text: str) -> Iterator[Piece]:
    """Those that hyphens set off."""
    if "-" not in text or " " in text:
        return
    cuts = [match.start() for match in HYPHEN.finditer(text)]
    for start in [0, *(cut + 1 for cut in cuts)] if len(cuts) < MOST_PIECES else ():
        for end in [*cuts, len(text)]:
            if start < end and end - start < len(text):
                yield text[:start], text[start:end], text[end:]


def _members(language: Language, text: str) -> Iterator[Piece]:
    """The two members of a compound that is written as one word, if the dictionary has both."""
    before, hyphen, word = text.rpartition("-")
    if not language.compounds or not word.isalpha() or " " in text or len(word) > LONGEST_WORD:
        return
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        if language.frequency(language.lower(last := word[cut:])) and _is_word(language, last):
            # The first may end in a linking letter, which makes it a form that no glossary lists.
            firsts = (word[:end] for end in (cut, cut - 1) if end >= SHORTEST_PART and word[end:cut] in ("", "s"))
            if first := next((each for each in firsts if _is_word(language, each)), None):
                yield before + hyphen, first, last
                yield before + hyphen + first, last.capitalize() if first.istitle() else last, ""
                return


def _own_piece(
    language: Language, term: str, sentence: str, pieces: list[Piece], recurring: Counter[str]
) -> str | None:
    """The piece that sounds like the term, that is left when the copied words are taken away, or that the term's
    other compounds have too."""
    copied = set(WORD.findall(caseless_key(sentence))) - set(WORD.findall(caseless_key(term))) if pieces else ()
    for before, piece, after in pieces:
        # A first part may end in a linking letter, and so be no word.
        if after and not _is_word(language, piece):
            continue
        if not set(WORD.findall(caseless_key(piece))).isdisjoint(copied):
            continue
        if (
            all(word in copied for word in WORD.findall(caseless_key(f"{before} {after}")))
            or fuzz.ratio(sound_key(piece), sound_key(term)) >= LEAST_LIKENESS
            or recurring[compact_key(piece)] > 1
        ):
            return piece
    return None


def _take_contained(language: Language, renderings: Sequence[Rendering], shares: list[str | None]) -> None:
    """Give each rendering that is still in doubt the commonest of the term's translations that it contains."""
    counts = Counter[str]()
    for each, share in zip(renderings, shares, strict=True):
        if share:
            counts[share] += each.count  # type: ignore[assignment]
    usual = [(compact_key(text), text, count) for text, count in counts.most_common(ROOTS_TRIED)]
    for place, each in enumerate(renderings):
        if shares[place] is None or (each.doubtful and shares[place] == each.text):
            whole = compact_key(each.text)
            for key, text, count in usual:
                if len(whole) > len(key) and (each.whole or count >= each.count) and _holds(language, whole, key, text):
                    shares[place] = text
                    break


def own_shares(language: Language, term: str, renderings: Sequence[Rendering]) -> list[str | None]:
    """For each rendering, the words that translate the term alone, or None if they cannot be told."""
    own, pieces = compact_key(term), [list(_pieces(each.text)) for each in renderings]
    # What holds the term itself beside other words translates more than the term, whatever the links say.
    shares = [
        next((piece for _, piece, _ in some if compact_key(piece) == own), None if each.whole else each.text)
        for each, some in zip(renderings, pieces, strict=True)
    ]
    _take_contained(language, renderings, shares)
    if open_places := [place for place, share in enumerate(shares) if share is None]:
        for place in open_places:
            pieces[place] += _members(language, renderings[place].text)
        recurring = Counter(key for some in pieces for key in {compact_key(piece) for _, piece, _ in some})
        for place in open_places:
            shares[place] = _own_piece(language, term, renderings[place].sentence, pieces[place], recurring)
        _take_contained(language, renderings, shares)
    return shares
