"""One side of a candidate set: how alike its terms are, and how well they translate the other side's."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cdist
from scipy.sparse import csr_array

from mlcore.synonyms.matrices import Floats, Positions, Vocabulary, number, overlap, shares, table
from mlcore.synonyms.terms import ANY_CONTENT_WORD, EDGE, TermFacts

MOST_WORDS = 8


def same(ids: Positions, rows: Positions) -> Floats:
    return (ids[rows, None] == ids).astype(np.float32)


class SetSide:
    """The distinct terms of one side. Matrices have a row for each; `of_member` leads from members to them."""

    def __init__(self, facts: TermFacts, member_keys: Sequence[str]) -> None:
        self.facts = facts
        self.member_keys = member_keys
        self.of_member = number(member_keys)
        self.keys = list(dict.fromkeys(member_keys))
        self.forms = [facts.form(key) for key in self.keys]
        self.variants: Vocabulary = {}
        self.variant = number((form.variant for form in self.forms), self.variants)
        self.member_variant = self.variant[self.of_member]
        self.word_count = np.array([len(form.stems) for form in self.forms], np.float32)
        self.length = np.array([len(form.variant) or 1 for form in self.forms], np.float32)
        self.frequency = np.array([facts.usage(key).frequency for key in self.keys], np.float32)
        self.base = number(facts.base(key) for key in self.keys)
        self.entry = number(facts.entry(key) for key in self.keys)
        self.counts: list[Counter[str]] = [Counter() for _ in self.variants]
        """For each variant, the frequencies of its translations by their variant key."""
        for key, variant in zip(self.keys, self.variant, strict=True):
            self.counts[variant].update(facts.usage(key).variants)
        self._index_words()

    def _index_words(self) -> None:
        self.stems: Vocabulary = {}
        self.word_slots = np.zeros((len(self.keys), min(int(self.word_count.max()), MOST_WORDS)), np.intp)
        """Each term's stems, padded with its last."""
        self.word_weights = np.zeros(self.word_slots.shape, np.float32)
        spellings: dict[str, str] = {}
        for term, form in enumerate(self.forms):
            stems = form.stems[-MOST_WORDS:]
            slots = [self.stems.setdefault(stem, len(self.stems)) for stem in stems]
            self.word_slots[term] = slots + slots[-1:] * (self.word_slots.shape[1] - len(slots))
            self.word_weights[term, : len(slots)] = 1 / len(slots)
            for stem, word in zip(form.stems, form.meaningful, strict=True):
                known = spellings.setdefault(stem, word)
                if self.facts.usage(word).frequency > self.facts.usage(known).frequency:
                    spellings[stem] = word
        self.words = [spellings[str(stem)] for stem in self.stems]
        """The commonest spelling of each stem."""
        rarity = np.array([(10 + self.facts.usage(word).frequency) ** -0.5 for word in self.words], np.float32)
        weights = self.word_weights * rarity[self.word_slots]
        self.rarity_weights = weights / weights.sum(axis=1, keepdims=True)

    @cached_property
    def translations(self) -> csr_array:
        return table([shares(counts, 0.5) for counts in self.counts])

    @cached_property
    def word_translations(self) -> csr_array:
        return table([shares(self.facts.usage(word).variants, 0.5) for word in self.words])

    @cached_property
    def glosses(self) -> csr_array:
        return table([shares(dict.fromkeys(self.facts.glosses(key), 1.0), 0.5) for key in self.keys])

    @cached_property
    def contexts(self) -> dict[str, csr_array]:
        """For each variant, the distributions of the words before and after it. In the grammatical ones, all
        content words count as one, which leaves how the term is used in a sentence."""
        samples = [self.facts.surroundings(key).neighbours for key in self.keys]
        sizes = np.array([sample.shape[1] for sample in samples])
        variants = np.repeat(self.variant, sizes)
        weights = np.repeat(np.maximum(self.frequency / np.maximum(sizes, 1), 1), sizes)
        weights = weights / np.bincount(variants, weights)[variants]
        found = {}
        for name, words in zip(("before", "after"), np.hstack(samples), strict=True):
            is_content = (words != EDGE) & (words % 2 == 0)
            for kind, items in (name, words), (f"grammar_{name}", np.where(is_content, ANY_CONTENT_WORD, words)):
                columns = np.unique(items, return_inverse=True)[1]
                shape = len(self.variants), columns.max(initial=0) + 1
                found[kind] = csr_array((weights.astype(np.float32), (variants, columns)), shape=shape).sqrt()
        return found

    def context_likeness(self, rows: Positions) -> dict[str, Floats]:
        return {name: overlap(words, self.variant[rows])[:, self.variant] for name, words in self.contexts.items()}

    def likeness(self, rows: Positions) -> dict[str, Floats]:
        """The terms in `rows` (the anchors) against every term."""
        spelled = [form.variant for form in self.forms]
        anchors = [spelled[row] for row in rows]
        longer = np.maximum(self.length[rows, None], self.length)
        shorter = np.minimum(self.length[rows, None], self.length)
        common = cdist(anchors, spelled, scorer=LCSseq.similarity, dtype=np.float32)
        within = np.strings.find(np.array(anchors)[:, None], np.array(spelled)) >= 0
        around = np.strings.find(np.array(spelled), np.array(anchors)[:, None]) >= 0
        prefix = cdist(anchors, spelled, scorer=Prefix.similarity, dtype=np.float32)
        words = self._word_likeness(rows)
        # "gc" and "bool": the shorter term's letters in order and from the start, but not just some of the words.
        contracted = (common == shorter) & (prefix > 0) & (shorter > 1) & (shorter < longer)
        whole_words = np.where(self.length < longer, words["stems_known"], words["stems_kept"]) > 0.99
        return {
            "same_variant": same(self.variant, rows),
            "same_base": same(self.base, rows),
            "same_entry": same(self.entry, rows),
            "same_last_word": same(self.word_slots[:, -1], rows),
            "shortened": (within & (self.length < longer)).astype(np.float32),
            "extended": (around & (self.length > shorter)).astype(np.float32),
            "suffix": cdist(anchors, spelled, scorer=Postfix.similarity, dtype=np.float32) / shorter,
            "abbreviation": (contracted & ~whole_words).astype(np.float32),
            "edit": cdist(anchors, spelled, scorer=Levenshtein.normalized_similarity, dtype=np.float32),
            "prefix": prefix / shorter,
            "length_ratio": np.log(self.length / self.length[rows, None]),
            "word_ratio": np.log(self.word_count / self.word_count[rows, None]),
            "translations": overlap(self.translations, self.variant[rows])[:, self.variant],
            "glosses": np.sqrt(overlap(self.glosses, rows)),
            **words,
        }

    def _word_likeness(self, rows: Positions) -> dict[str, Floats]:
        """How far each term's words have a counterpart in the other: the same stem, or one translated alike."""
        stems, slots = np.unique(self.word_slots[rows], return_inverse=True)
        slots = slots.reshape(len(rows), -1)
        equal = same(np.arange(len(self.stems)), stems)
        alike = np.maximum(equal, np.sqrt(overlap(self.word_translations, stems)))
        found = {}
        for name, match, weights in ("stems", equal, self.word_weights), ("senses", alike, self.rarity_weights):
            of_anchor = match[:, self.word_slots.T].max(axis=1)[slots]
            of_member = match[slots].max(axis=1)[:, self.word_slots.T]
            found[f"{name}_kept"] = np.einsum("asm,as->am", of_anchor, weights[rows])
            found[f"{name}_known"] = np.einsum("asm,ms->am", of_member, weights)
        return found

    def probabilities(self, other: "SetSide") -> csr_array:
        """p(the other side's variant | this side's variant)."""
        return table([shares(counts) for counts in self.counts], other.variants)

    def coverage(self, other: "SetSide") -> csr_array:
        """For each term and each of the other side's, the share of its words that the dictionary translates there."""
        pieces: Vocabulary = {}
        number((piece for key in other.keys for piece in other.facts.pieces(key)), pieces)
        holders = table([other.facts.pieces(key) for key in other.keys], pieces).T
        # Names and acronyms are left as they are, so a word also stands for itself.
        renderings = [(*self.facts.glosses(word), self.facts.other_variant(word)) for word in self.words]
        hits = (table(renderings, pieces) @ holders).sign()
        ends = np.arange(len(self.keys) + 1) * self.word_slots.shape[1]
        parts = self.word_weights.ravel(), self.word_slots.ravel(), ends
        covered = csr_array(parts, shape=(len(self.keys), len(self.stems))) @ hits
        whole = table([self.facts.glosses(key) for key in self.keys], other.variants)[:, other.variant]
        return csr_array(covered.maximum(whole))
