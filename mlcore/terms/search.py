"""Translates a term that is no candidate, such as "I/O" or "log in", from the word links of its sentences."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Prefix

from mlcore.corpus.concordance import Concordance
from mlcore.corpus.store import Text
from mlcore.languages import shape
from mlcore.languages.forms import citation, with_terms_capitals
from mlcore.records import Span
from mlcore.terms.candidates import TermCandidates
from mlcore.terms.entries import Suggestion
from mlcore.terms.keys import LONGEST_TERM, keys_of
from mlcore.terms.sightings import MAX_TRANSLATIONS, SIGHTING, Weights, is_sure, translations_of

USES_READ = 60
RELATIVES_TRIED = 60
MOST_WORDS = 12
CONTENT = shape.FIRST | shape.LAST
LETTER = "[0-9A-Za-z\u00c0-\u052f]"
"""A copied term may touch an ideograph, but not one of these."""
SLASHED = re.compile(rf"(?<!{LETTER}){LETTER}+/{LETTER}+")
LAST_OFFSET = 2**16 - 1


class Searched(NamedTuple):
    suggestion: Suggestion
    sightings: np.ndarray


NOT_FOUND = Searched(Suggestion(0, [], False), np.zeros(0, SIGHTING))


def _inflections(text: Text, word: str) -> list[int]:
    """The numbers of a word's forms. They begin as it does, and so stand together among the sorted words."""
    key = keys_of(text.language, word).entry
    root = word[: max(3, Prefix.similarity(word, key) - 1)]
    relatives = text.words.with_prefix(root)[:RELATIVES_TRIED] if word.isalpha() and len(word) > 2 else ()
    forms = [n for n in relatives if keys_of(text.language, text.words[n]).entry == key]
    own = text.words.find(word)
    return forms if own is None or own in forms else [*forms, own]


def _uses(text: Text, term: str) -> list[Span]:
    """Token ranges, in any inflection and however the term was cut into tokens."""
    words, forms = text.language.words(term)[: MOST_WORDS + 1], []
    for word in words if len(words) <= MOST_WORDS else ():
        forms.append(_inflections(text, word))
        if not forms[-1]:
            break
    begins = text.positions_of(forms).tolist() if forms and forms[-1] else []
    as_written = zip(*(each.tolist() for each in text.occurrences(term)), strict=True)
    return sorted(dict([*((begin, begin + len(words)) for begin in begins), *as_written]).items())


def _linked(corpus: Concordance, segment: int, begin: int, end: int) -> Span | None:
    """The characters of the target words that are linked to a source range, unless they translate more than that."""
    source, target = corpus.source, corpus.target
    (first, last), (other_first, other_last) = (text.starts[segment : segment + 2] for text in (source, target))
    own, other = (
        (source.roles[first:last] & CONTENT).tolist(),
        (target.roles[other_first:other_last] & CONTENT).tolist(),
    )
    links = corpus.links[segment].tolist()
    places = sorted({column for row, column in links if begin <= row < end})
    places = [place for place in places if other[place]] if any(other[place] for place in places) else places
    if not places or places[-1] - places[0] > 2 * (end - begin) + 2:
        return None
    inside = [row for row, column in links if places[0] <= column <= places[-1] and other[column]]
    if any(own[row] and not begin <= row < end for row in inside):
        return None
    start, stop = target.spans.item(other_first + places[0], 0), target.spans.item(other_first + places[-1], 1)
    return (start, stop) if any(map(str.isalpha, target.texts[segment][start:stop])) else None


def _in_like_shape(term: str, sentence: str, span: Span | None) -> Span | None:
    """A term with a slash is translated by a like word, of which the links reach one end or none: "E/A"."""
    words = [match.span() for match in SLASHED.finditer(sentence, 0, LAST_OFFSET) if "/" in term]
    if not span:
        return words[0] if len({sentence[slice(*word)] for word in words}) == 1 else None
    return next(((min(a, span[0]), max(b, span[1])) for a, b in words if a < span[1] and span[0] < b), span)


def _inside_words(text: Text, term: str) -> list[Span]:
    """The tokens of which a hyphen or the like sets the term off as a part: "x86" in "x86-64"."""
    key = text.language.key(term)
    holders = np.flatnonzero(text.words.holding(key))[:RELATIVES_TRIED].tolist() if key.isalnum() else []
    words = [word for word in holders if key in re.split("[-_.]", text.words[word])]
    return [(begin, begin + 1) for begin in sorted(text.positions_of([words]).tolist())] if words else []


def search(candidates: TermCandidates, term: str) -> Searched:
    corpus = candidates.build.concordance
    term = term.encode("utf-8", "replace").decode().strip()
    if not corpus or len(term) > LONGEST_TERM:
        return NOT_FOUND
    alone = _uses(corpus.source, term)
    if not (uses := alone or _inside_words(corpus.source, term)):
        return NOT_FOUND
    rows = np.zeros(min(len(uses), USES_READ), SIGHTING)
    written = [""] * len(rows)
    copy = re.compile(rf"(?<!{LETTER}){re.escape(term)}(?!{LETTER})", re.IGNORECASE)
    for n, row in enumerate(rows):
        begin, end = uses[n * len(uses) // len(rows)]
        row["segment"] = segment = int(corpus.source.starts.searchsorted(begin, "right")) - 1
        row["spans"][0] = corpus.source.spans[begin, 0], corpus.source.spans[end - 1, 1]
        first, sentence = int(corpus.source.starts[segment]), corpus.target.texts[segment]
        span = copied.span() if (copied := copy.search(sentence, 0, LAST_OFFSET)) else None
        if alone and not span:
            span = _in_like_shape(term, sentence, _linked(corpus, segment, begin - first, end - first))
        if span:
            row["spans"][1], written[n] = span, sentence[slice(*span)]
    order = np.argsort(corpus.awkwardness[rows["segment"]], kind="stable")
    return counted(candidates, term, rows[order], [written[n] for n in order], len(uses))


def counted(candidates: TermCandidates, term: str, rows: np.ndarray, written: list[str], uses: int) -> Searched:
    """`rows` are the sightings of some of a term's `uses`, and `written` has the translation in each, or nothing."""
    language, rows = candidates.build.target, rows.copy()
    spellings, sighted = defaultdict[str, Weights](Counter), defaultdict[str, list[int]](list)
    for n, text in enumerate(map(language.tidy, written)):
        if text:
            spellings[key := keys_of(language, text).entry][text] += 1
            sighted[key].append(n)
    keys = sorted(sighted, key=lambda key: -len(sighted[key]))
    # Beside a translation that recurs, one that is seen once is most often a slip of the links.
    keys = [key for key in keys if len(sighted[key]) >= min(2, len(sighted[keys[0]]))][:MAX_TRANSLATIONS]
    rows["choice"] = -1
    for choice, key in enumerate(keys):
        rows["choice"][sighted[key]] = choice
    cited = (with_terms_capitals(citation(language, spellings[key], candidates.usage[1]), term) for key in keys)
    named = list(zip(cited, map(spellings.__getitem__, keys), strict=True))
    # In other capitals, a copy may be a part of a file's name or of a command.
    is_copy = bool(named) and " " not in term and any(text[1:] == term[1:] for text in named[0][1])
    counts = [*(len(sighted[key]) for key in keys), 0, 0]
    sure = bool(is_sure(*map(np.array, (*counts[:2], len(rows), is_copy))))
    order = np.argsort(rows["choice"] < 0, kind="stable")
    return Searched(Suggestion(uses, translations_of(named, len(rows), uses), sure), rows[order])
