"""How much one language's phrases look like terms of this text, before their translations are known."""

from functools import cached_property

import numpy as np

from mlcore.corpus.arrays import look_up
from mlcore.terms.abbreviations import LONGEST
from mlcore.terms.counts import PARTS
from mlcore.terms.passages import Passage

PARSED = 4000
"""So many of the likeliest terms are put to their language's grammar, which takes each one singly."""
SHORTEST_PART = 10


class Termhood:
    """Arrays with an item for each of some rows of `counts.TERM`, whose counts are those of the whole `passage`."""

    def __init__(self, rows: np.ndarray, passage: Passage) -> None:
        self.rows, self.passage = rows, passage
        self.frequencies = rows["frequency"].copy()

    def _share(self, name: str, prior: float = 0, strength: float = 1e-6) -> np.ndarray:
        """Of each term's uses, drawn towards `prior` as if by `strength` more uses."""
        return (self.rows[name] + prior * strength) / (self.frequencies + strength)

    @cached_property
    def keyness(self) -> np.ndarray:
        """How many powers of ten commoner the term is here than in the general language."""
        return np.log10(np.maximum(self.frequencies, 0.5) / self.passage.size / self.rows["general"])

    @cached_property
    def freedom(self) -> np.ndarray:
        return self._share("free", 0.4, 0.5)

    @cached_property
    def wholeness(self) -> np.ndarray:
        """A term may stand in many longer ones, but a fragment is nearly always continued by the same word."""
        # One use in a longer phrase shows nothing: every word has some neighbour.
        bound = np.clip((self.rows["longest"] - 1) / np.maximum(self.frequencies - 0.5, 0.5), 0, 1)
        # A core term stands in many longer ones, but often enough alone.
        proof = 0.12 * np.log1p(self.freedom * self.frequencies)
        return np.clip(2.2 - 2.2 * bound, 0.03, 1) * np.minimum(1, 0.2 + 2 * self.freedom + proof)

    @cached_property
    def form(self) -> np.ndarray:
        """A phrase that begins with a verb and follows no article is a command: "select file"."""
        unproven = np.maximum(0, 1 - 5 * self._share("introduced")) * (self.rows["words"] > 1) * self.passage.running
        return self.rows["form"] * np.maximum(0.1, 1 - 1.5 * unproven * self._share("commanding"))

    @cached_property
    def noun_use(self) -> np.ndarray:
        """From 0 to 1, how much a term is used as a noun phrase: after articles and prepositions, with no object."""
        language = self.passage.language
        if not self.passage.running:
            return np.ones(len(self.rows), np.float32)
        use = np.clip(1.2 - 2 * self._share("governing", 0, 0.5), 0.2, 1)
        if language.noun_markers_before or language.noun_markers_after:
            use *= np.minimum(1, 0.3 + 2 * self._share("marked", 0.3, 1))
        return use

    @property
    def spread(self) -> np.ndarray:
        """From 0 to 1, in how many parts of the text a term stands, of as many as its frequency leads one to expect.

        The terms of a field run through its texts, while what one document happens to be about does not.
        """
        if not self.passage.running or len(self.passage.texts) < PARTS * SHORTEST_PART:
            return np.ones(len(self.rows), np.float32)
        return np.minimum(1, np.bitwise_count(self.rows["parts"]) / (PARTS * (1 - (1 - 1 / PARTS) ** self.frequencies)))

    @property
    def numbered(self) -> np.ndarray:
        return self._share("numbered")

    @property
    def linked(self) -> np.ndarray:
        """Whether a term has a preposition, a conjunction or the like in it."""
        return self.rows["written_words"] > self.rows["words"]

    @cached_property
    def abbreviated(self) -> np.ndarray:
        """Spelled out, or nearly always with several capitals: HIV and mRNA, but not a word that headings shout."""
        dense = (self._share("dense") > 0.8) & (self.rows["words"] == 1) & (self.rows["size"] <= LONGEST)
        return dense | (self.rows["full_form"] > 0)

    @property
    def capitalised(self) -> np.ndarray:
        """The share of a term's uses that have a capital where the sentence asks for none."""
        return self.rows["capital"] / (self.rows["telling"] + 0.1)

    @property
    def look(self) -> np.ndarray:
        """From 0 to 1, how much each phrase looks like a whole term."""
        return self.wholeness * self.form * self.noun_use * self.rows["grammar"]

    @property
    def promise(self) -> np.ndarray:
        """A first ranking, which says what deserves slower work."""
        return self.look * np.log1p(self.frequencies) * np.clip(self.keyness, 0.5, 2)


def complete(rows: np.ndarray, passage: Passage) -> None:
    """Fill in what only the whole text can tell. The rows are in the order of their hashes."""
    hashes, longest = rows["hash"].copy(), np.zeros(len(rows) + 1, np.float32)
    repeated = rows["frequency"] > 1
    for shorter in rows["shorter"][repeated].T:
        np.maximum.at(longest, look_up(hashes, shorter), rows["frequency"][repeated])
    rows["longest"], rows["abridged"] = longest[:-1], np.isin(hashes, rows["full_form"][rows["full_form"] > 0])
    likeliest = np.argsort(-Termhood(rows, passage).promise * np.where(repeated, 1, 0.01), kind="stable")[:PARSED]
    language, usage = passage.language, passage.usage if passage.running else None
    rows["grammar"][likeliest] = [
        max(0.02, language.noun_phrase(language.tidy(term), usage))
        for term in passage.written(rows["begin"][likeliest], rows["length"][likeliest])
    ]
