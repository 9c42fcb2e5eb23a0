"""What a stretch of text shows of each of its terms, as rows that can be added up across stretches."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mlcore.corpus.arrays import group, look_up
from mlcore.languages import Language, shape
from mlcore.terms.abbreviations import full_forms
from mlcore.terms.passages import RAREST, Passage
from mlcore.terms.phrases import Phrases

SUMS = {
    "frequency": "all its uses",
    "free": "uses in which no word beside it could continue it",
    "marked": "uses after an article or a preposition, or the like",
    "governing": "uses before an article, as a verb stands before its object",
    "introduced": "uses after a word that only stands before nouns",
    "numbered": "uses before a number, as a figure, an article or a table is cited",
    "commanding": "its uses, each by how much the text has its first word as a verb",
    "dense": "uses with several capitals",
    "telling": "uses in which a capital would show a name",
    "capital": "those of them that have one",
}
TERM = np.dtype(
    [
        ("hash", "u8"),
        *((name, "f4") for name in SUMS),
        ("parts", "u4"),  # a bit for each part of the text that has it
        ("full_form", "u8"),  # the hash of what it abbreviates, or 0
        ("shorter", "u8", 2),  # the hashes of the terms that it continues to the right and to the left, or 0
        ("longest", "f4"),  # the frequency of the commonest term that continues it
        ("begin", "u4"),  # its first use, as a position in the whole text and a number of tokens
        ("length", "u1"),
        ("words", "u1"),  # without linking words
        ("written_words", "u1"),  # as a person would count them
        ("size", "u1"),  # in characters, without spaces
        ("general", "f4"),  # its expected share of the general language
        ("form", "f2"),  # from 0 to 1, how much its words alone make it look like a term
        ("weakest", "f2"),  # the keyness of the word in it that belongs least to this text
        ("abridged", "?"),  # whether the text gives an abbreviation for it
        ("grammar", "f4"),  # how likely its language's grammar finds it to be a noun phrase
    ]
)
PARTS = 30
NEXT_WORD = 0.05
"""About how much rarer each further word makes a phrase of the general language."""
UNPARSED = 0.6


class Everyday(NamedTuple):
    """The terms of everyday text that the user brought, with their shares of it."""

    hashes: np.ndarray
    rates: np.ndarray

    @classmethod
    def of(cls, language: Language, texts: Sequence[str]) -> "Everyday":
        phrases = Phrases.of(Passage.of_texts(language, texts))
        return cls(phrases.hashes, (phrases.total(1) - 0.5) / max(1, len(phrases.passage.tokens)))


def _general_rates(phrases: Phrases, words: np.ndarray, everyday: Everyday | None) -> np.ndarray:
    rates = phrases.least(phrases.passage.words.rates)
    rates = np.maximum(rates * NEXT_WORD ** np.minimum(words - 1, 2), RAREST)
    if everyday:
        rates = np.maximum(rates, np.append(everyday.rates, 0)[look_up(everyday.hashes, phrases.hashes)])
    return rates


def _articles(passage: Passage) -> np.ndarray:
    """Which tokens open a noun phrase, and do not tie it to the noun before as a genitive does."""
    language = passage.language
    return passage.among(language.noun_markers_before - language.row.links) & language.spaced


def _form(phrases: Phrases, words: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    passage, language = phrases.passage, phrases.passage.language
    begins, ends = phrases.begins[phrases.examples], phrases.ends[phrases.examples]
    general = passage.among(language.general_words)
    look = np.where(general[begins] | general[ends - 1], 0.4, 1)
    look *= np.where(phrases.in_terms(passage.words.numeric[passage.tokens]) > 0, 0.5, 1)
    # A Latin or Greek letter on its own is most often a variable of a formula.
    letters = passage.words.lone_letters[passage.tokens] & (passage.roles == shape.ANYWHERE) & (passage.capitals == 0)
    look *= np.where(phrases.in_terms(letters) > 0, 0.5, 1)
    look *= 0.6 ** phrases.in_terms(passage.among(language.loose_words))
    # An article straight after a word opens its object: "click the button". But "vitamin A" has no article.
    look *= np.where(phrases.in_terms(_articles(passage) & np.roll(passage.content, 1) & ~passage.content), 0.05, 1)
    return look * 0.85 ** np.maximum(0, words - 3) * np.where(sizes < 2, 0.1, 1)


def _verb_shares(passage: Passage) -> np.ndarray:
    """For each word, how much its neighbours show it to be a verb and not a noun."""
    language, tokens, inside = passage.language, passage.tokens, passage.places[1:] > 0

    def count(words: np.ndarray, where: np.ndarray) -> np.ndarray:
        return np.bincount(words[where & inside], minlength=len(passage.words.keys))

    as_verb = count(tokens[:-1], _articles(passage)[1:]) + count(
        tokens[1:], passage.among(language.row.before_verbs)[:-1]
    )
    as_noun = count(tokens[1:], passage.among(language.noun_markers_before)[:-1])
    return np.clip((as_verb - as_noun) / (as_verb + as_noun + 2), 0, 1)


def _shorter(phrases: Phrases) -> np.ndarray:
    hashes = np.zeros((len(phrases), 2), np.uint64)
    by_end = np.argsort(phrases.ends.astype(np.int64) << 4 | phrases.lengths)
    orders = (phrases.begins, phrases.terms), (phrases.ends[by_end], phrases.terms[by_end])
    for column, (fixed, terms) in enumerate(orders):
        grows = np.flatnonzero(fixed[1:] == fixed[:-1])
        hashes[terms[grows + 1], column] = phrases.hashes[terms[grows]]
    return hashes


def _count_neighbours(phrases: Phrases, rows: np.ndarray) -> None:
    passage, language = phrases.passage, phrases.passage.language
    continued = phrases.before(passage.roles & shape.FIRST > 0) | phrases.after(passage.roles & shape.LAST > 0)
    marked = phrases.before(passage.among(language.noun_markers_before | language.linking_words))
    marked |= phrases.after(passage.among(language.noun_markers_after | language.linking_words)) | phrases.opens
    rows["free"], rows["marked"] = phrases.total(~continued), phrases.total(marked)
    numbers = passage.words.numeric[passage.tokens]
    rows["numbered"] = phrases.total(phrases.after(numbers | (passage.among(frozenset("(")) & np.roll(numbers, -1))))
    rows["governing"] = phrases.total(phrases.after(_articles(passage)))
    rows["introduced"] = phrases.total(phrases.before(passage.among(language.noun_markers_before | language.row.links)))


def _count_capitals(phrases: Phrases, whole: Passage, rows: np.ndarray) -> None:
    passage, capitals = phrases.passage, phrases.in_uses(phrases.passage.capitals).astype(np.int32)
    rows["dense"] = phrases.total((capitals >= 2) & (capitals * 5 >= rows["size"].astype(np.int32)[phrases.terms] * 2))
    if whole.capitals_tell:
        inside = passage.content & (passage.places > 0)
        capital = (phrases.in_uses(inside & (passage.capitals == 1)) > 0) & (passage.capitals[phrases.begins] > 0)
        rows["telling"], rows["capital"] = phrases.total(phrases.in_uses(inside) > 0), phrases.total(capital)


def count_terms(
    phrases: Phrases, definitions: np.ndarray, whole: Passage, first: int, everyday: Everyday | None
) -> np.ndarray:
    """A row for each term. The phrases are of a part of `whole` that begins at its segment `first`."""
    passage, rows, begins = phrases.passage, np.zeros(len(phrases), TERM), phrases.begins[phrases.examples]
    words, sizes = phrases.in_terms(passage.content), phrases.in_terms(passage.words.sizes[passage.tokens])
    rows["hash"], rows["frequency"], rows["shorter"] = phrases.hashes, phrases.total(1), _shorter(phrases)
    rows["begin"], rows["length"] = begins + whole.starts[first], phrases.lengths[phrases.examples]
    rows["words"], rows["size"] = words, np.clip(sizes, 1, 255)
    rows["written_words"] = phrases.in_terms(~passage.among(frozenset("-")))
    rows["general"], rows["form"] = _general_rates(phrases, words, everyday), _form(phrases, words, sizes)
    rows["commanding"] = rows["frequency"] * _verb_shares(passage)[passage.tokens[begins]]
    rows["weakest"], rows["grammar"] = phrases.least(whole.word_keyness), UNPARSED
    rows["full_form"] = full_forms(phrases, definitions)
    _count_neighbours(phrases, rows)
    _count_capitals(phrases, whole, rows)
    parts, places = np.zeros(len(rows), np.uint32), (phrases.segments + np.int64(first)) * PARTS // len(whole.texts)
    np.bitwise_or.at(parts, phrases.terms, (1 << places).astype(np.uint32))
    rows["parts"] = parts
    return rows


def added_up(rows: np.ndarray, least: float) -> np.ndarray:
    """One row for each term that has so many uses in all, in the order of their hashes."""
    examples, terms = group(rows["hash"])
    kept = np.bincount(terms, rows["frequency"], len(examples)) >= least
    rows, terms = rows[kept[terms]], (np.cumsum(kept) - 1)[terms[kept[terms]]]
    order = np.argsort(terms, kind="stable")
    starts = terms[order].searchsorted(np.arange(np.count_nonzero(kept)))
    added = rows[order[starts]]
    joins = {**dict.fromkeys(SUMS, np.add), "parts": np.bitwise_or, "full_form": np.maximum, "shorter": np.maximum}
    for name, join in joins.items():
        added[name] = join.reduceat(rows[name][order], starts)
    return added
