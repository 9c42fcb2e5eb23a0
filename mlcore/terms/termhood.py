"""How much one language's phrases look like terms of this text, before their translations are known."""

from collections.abc import Sequence

import numpy as np

from mlcore.corpus.arrays import distinct, pair_codes
from mlcore.languages import shape
from mlcore.terms.abbreviations import Abbreviations
from mlcore.terms.keys import look_up
from mlcore.terms.passages import Passage
from mlcore.terms.phrases import Phrases

RAREST = 1e-7
"""The general frequency of a word that no list has. Lists end at different depths, so nothing counts as rarer."""
NEXT_WORD = 0.05
"""About how much rarer each further word makes a phrase of the general language."""
PARSED = 4000
"""So many of the likeliest terms are put to their language's grammar, which takes each one singly."""
UNPARSED = 0.6
PARTS, SHORTEST_PART = 30, 10


def _word_rates(passage: Passage) -> np.ndarray:
    """Each word's share of the general language, pooled over the inflections that the text has."""
    language, stems = passage.language, passage.stem_numbers
    if language.has_frequencies:
        rates = np.array([language.frequency(word) for word in passage.words])
    else:  # short words are the common ones
        rates = 10 ** (-2.5 - 0.3 * np.array([len(word) for word in passage.words]))
    return np.maximum(np.bincount(stems, rates)[stems], RAREST)


def general_rates(phrases: Phrases, general: Sequence[str]) -> np.ndarray:
    """Each term's expected share of the general language. `general` is everyday text that the user brought."""
    passage = phrases.passage
    of_tokens = np.append(np.where(passage.content, _word_rates(passage)[passage.tokens], 1), 1)
    begins, ends = phrases.begins[phrases.examples], phrases.ends[phrases.examples]
    rates = np.ones(len(phrases))
    for place in range(int((ends - begins).max(initial=0))):
        rates = np.minimum(rates, of_tokens[np.where(begins + place < ends, begins + place, -1)])
    rates = np.maximum(rates * NEXT_WORD ** np.minimum(phrases.word_counts - 1, 2), RAREST)
    if general:
        everyday = Phrases(Passage.of_texts(passage.language, general))
        counts = np.append(everyday.frequencies, 0)[look_up(everyday.hashes, phrases.hashes)]
        rates = np.maximum(rates, (counts - 0.5) / max(1, len(everyday.passage.tokens)))
    return rates


def freedom(phrases: Phrases) -> np.ndarray:
    """The share of a term's uses in which no word beside it could continue it."""
    roles = phrases.passage.roles
    continued = phrases.before(roles & shape.FIRST > 0) | phrases.after(roles & shape.LAST > 0)
    return phrases.share(~continued, 0.4, 0.5)


def spread(phrases: Phrases) -> np.ndarray:
    """From 0 to 1, in how many parts of the text a term stands, of as many as its frequency would lead one to expect.

    The terms of a field run through its texts, while what one document happens to be about does not.
    """
    segments = len(phrases.passage.texts)
    if not phrases.running or segments < PARTS * SHORTEST_PART:
        return np.ones(len(phrases), np.float32)
    cells = distinct(pair_codes(phrases.terms, phrases.segments.astype(np.int64) * PARTS // segments))
    expected = PARTS * (1 - (1 - 1 / PARTS) ** phrases.frequencies)
    return np.minimum(1, np.bincount(cells >> 32) / expected)


def noun_use(phrases: Phrases) -> np.ndarray:
    """From 0 to 1, how much a term is used as a noun phrase: after articles and prepositions, and with no object."""
    passage, language = phrases.passage, phrases.language
    use = np.ones(len(phrases), np.float32)
    if not phrases.running:
        return use
    if language.noun_markers_before or language.noun_markers_after:
        marked = phrases.before(passage.among(language.noun_markers_before | language.linking_words))
        marked |= phrases.after(passage.among(language.noun_markers_after | language.linking_words)) | phrases.opens
        use *= np.minimum(1, 0.3 + 2 * phrases.share(marked, 0.3, 1))
    if language.spaced:
        governs = phrases.after(passage.among(language.noun_markers_before - language.row.links))
        use *= np.clip(1.2 - 2 * phrases.share(governs, 0, 0.5), 0.2, 1)
    return use


def form(phrases: Phrases) -> np.ndarray:
    """From 0 to 1, how much a term's words alone make it look like one."""
    passage, language = phrases.passage, phrases.language
    begins, ends = phrases.begins[phrases.examples], phrases.ends[phrases.examples]
    general = passage.among(language.general_words)
    digits = np.array([word[:1].isdigit() for word in passage.words], bool)[passage.tokens]
    look = np.where(general[begins] | general[ends - 1], 0.4, 1) * np.where(phrases.in_terms(digits) > 0, 0.5, 1)
    look *= 0.6 ** phrases.in_terms(passage.among(language.loose_words))
    return look * 0.85 ** np.maximum(0, phrases.word_counts - 3) * np.where(phrases.sizes < 2, 0.1, 1)


class Termhood:
    """Arrays with an item for each term of `phrases`."""

    def __init__(self, phrases: Phrases, general: Sequence[str] = ()) -> None:
        self.phrases = phrases
        self.general = general_rates(phrases, general)
        words = len(phrases.passage.tokens) if phrases.running else 4 * float(phrases.frequencies.sum())
        self.keyness = np.log10(np.maximum(phrases.frequencies, 0.5) / max(words, 10_000) / self.general)
        """How many powers of ten commoner the term is here than in the general language."""
        self.freedom = freedom(phrases)
        # A core term stands in many longer ones, but often enough alone.
        proof = 0.12 * np.log1p(self.freedom * phrases.frequencies)
        self.wholeness = np.clip(2.2 - 2.2 * phrases.bound, 0.03, 1) * np.minimum(1, 0.2 + 2 * self.freedom + proof)
        self.abbreviations = Abbreviations(phrases)
        self.form = form(phrases)
        self.noun_use = noun_use(phrases)
        self.grammar = np.full(len(phrases), UNPARSED, np.float32)
        likeliest = np.argsort(-self.promise * np.where(phrases.frequencies > 1, 1, 0.01), kind="stable")[:PARSED]
        language, usage = phrases.language, phrases.passage.usage if phrases.running else None
        self.grammar[likeliest] = [
            max(0.02, language.noun_phrase(language.tidy(term), usage))
            for term in phrases.written(phrases.examples[likeliest])
        ]

    @property
    def look(self) -> np.ndarray:
        """From 0 to 1, how much each phrase looks like a whole term."""
        return self.wholeness * self.form * self.noun_use * self.grammar

    @property
    def promise(self) -> np.ndarray:
        """A first ranking, which says what deserves slower work."""
        return self.look * np.log1p(self.phrases.frequencies) * np.clip(self.keyness, 0.5, 2)
