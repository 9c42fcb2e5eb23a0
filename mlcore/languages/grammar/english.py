"""English: only the head inflects, and it stands last, or before the first preposition."""

from itertools import pairwise

from mlcore.languages.grammar.base import AS_HEAD, Phrase
from mlcore.languages.grammar.caseless import CaselessGrammar
from mlcore.languages.usage import Usage


class EnglishGrammar(CaselessGrammar):
    def find_headword(self, word: str) -> str:
        lemma = self.listed(word)
        if lemma and word.endswith("men") and lemma.endswith("man"):
            return lemma
        return super().find_headword(word)

    def number(self, words: Phrase) -> str:
        return ("plural" if self.is_plural(words[self.head(words)]) else "singular") if words else ""

    def cite(self, words: Phrase, usage: Usage | None, *, plural: bool) -> Phrase | None:
        head = self.head(words)
        if plural or not self.is_plural(words[head]):
            return words
        if self.is_coordinated(words) and sum(map(self.is_plural, words)) > 1:
            return None
        return [*words[:head], self.singular(words[head], usage), *words[head + 1 :]]

    def find_word_class(self, word: str) -> str:
        if word in self.language.function_words or not any(map(str.isalpha, word)):
            return "other"
        word = word.rpartition("-")[2] or word
        singular, frequency = self.headword(word), self.language.frequency
        lemma = self.listed(word) or word
        if word in self.row.invariable:
            return "noun"
        if name := self.classes.get(singular, 3):
            is_counted = name == "adjective" and 8 * frequency(singular + "s") > frequency(singular) > 0
            return "noun" if is_counted or (name == "adjective" and singular != word) else name
        if word.endswith("ing"):
            return "noun" if 20 * frequency(word + "s") > frequency(word) or lemma == word else "verb"
        if lemma not in (word, singular) and lemma.islower() and 20 * frequency(word + "s") <= frequency(word):
            return "adjective" if word.endswith(("er", "est")) else "verb"
        if frequency(word + "ly") > frequency(word) / 100 and frequency(word + "s") < frequency(word) / 20:
            return "adjective"
        stem = singular.removesuffix("e")
        as_verb = frequency(stem + "ed") + frequency(stem + "ing") + frequency(stem[:-1] + "ied") * stem.endswith("y")
        return "verb" if as_verb > 1.2 * (frequency(singular) + frequency(singular + "s")) else ""

    def sure_class(self, word: str) -> str:
        """A noun by its ending or its plural, if it has neither a verb's forms nor an adverb in use."""
        singular, frequency = self.headword(word.lower()), self.language.frequency
        stem, plural = singular.removesuffix("e"), frequency(singular + "s")
        others = [stem + "ed", stem + "ing", stem + stem[-1:] + "ing", stem[:-1] + "ied", singular + "ly"]
        by_ending = self.classes.get(singular, 3)
        is_noun = by_ending == "noun" if by_ending else 20 * plural > frequency(singular)
        is_alone = 30 * max(map(frequency, others)) <= frequency(singular) + plural
        return "noun" if is_noun and is_alone and self.word_class(singular) in ("", "noun") else ""

    def noun_phrase(self, words: Phrase, usage: Usage | None) -> float:
        if any(word == "the" and before not in self.language.function_words for before, word in pairwise(words)):
            return AS_HEAD["verb"]  # an object follows its verb: "click the button"
        head = words[self.head(words)].lower()
        if head.endswith("ing") and self.class_in_text(head, usage) == "verb":  # "social distancing"
            return 0.7 if len(words) > 1 else 0.4
        return super().noun_phrase(words, usage)

    def class_in_text(self, word: str, usage: Usage | None) -> str:
        """An article before a participle belongs to the noun after it."""
        name = self.word_class(word.lower())
        return name if name == "verb" and word.endswith("ed") else super().class_in_text(word, usage)

    def edge_chance(self, words: Phrase, place: int, usage: Usage | None) -> float:
        if place == 0 and words[0].endswith(("ed", "ing")):  # "computed tomography", but not "treated with insulin"
            return 0.85
        return super().edge_chance(words, place, usage)
