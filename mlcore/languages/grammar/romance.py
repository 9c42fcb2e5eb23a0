"""The Romance languages: the head stands first, and its adjectives agree with it."""

from functools import cached_property

from mlcore.languages.grammar.base import Phrase
from mlcore.languages.grammar.caseless import CaselessGrammar
from mlcore.languages.usage import Usage


class RomanceGrammar(CaselessGrammar):
    head_is_last = False

    def head(self, words: Phrase) -> int:
        """Some adjectives come before their noun: "alto riesgo"."""
        first = super().head(words)
        is_modifier = first + 1 < self.nucleus(words) and self._class_of(words[first]) == "adjective"
        return first + 1 if is_modifier and self._class_of(words[first + 1]) in ("", "noun") else first

    def entry_word(self, word: str) -> str:
        headword = self.headword(word)
        return self._shortened.get(headword, headword)

    @cached_property
    def _shortened(self) -> dict[str, str]:
        return dict(self.row.shortened)

    def _class_of(self, word: str) -> str:
        return self.word_class(self.language.lower(word))

    def is_name(self, words: Phrase) -> bool:
        return len(words) > 1 and words[0].istitle() and words[-1].istitle()

    def number(self, words: Phrase) -> str:
        if not words:
            return ""
        first = self.language.lower(words[0])
        # "dosis altas" shows its number only in the adjective.
        plurals, singulars = zip(*self.row.plurals, strict=True)
        is_silent = first.endswith(plurals) or not first.endswith(singulars) or first in self.row.invariable
        telling = words[: self.nucleus(words)] if is_silent else words[:1]
        is_plural = self.is_plural(words[0]) or any(
            self.is_plural(w) and self._class_of(w) != "noun" for w in telling[1:2]
        )
        return "plural" if is_plural else "singular"

    def _may_agree(self, word: str) -> bool:
        return self._class_of(word) in ("adjective", "verb")

    def cite(self, words: Phrase, usage: Usage | None, *, plural: bool) -> Phrase | None:
        if plural or self.number(words) != "plural":
            return words
        agreeing = list(range(self.nucleus(words)))
        last = len(words) - 1
        # In "medidas de protección individuales", the last word can only belong to the first.
        if last > agreeing[-1] + 2 and not self.is_plural(words[-2]) and self._may_agree(words[-1]):
            agreeing += [last] if self._class_of(words[-2]) != "other" else []
        if self.is_coordinated(words) and not self._may_agree(words[agreeing[-1]]):
            return None
        cited = [self.singular(word, usage) if place in agreeing else word for place, word in enumerate(words)]
        if len(agreeing) > 1:
            cited[0] = self._shortened.get(cited[0], cited[0])
        changed = (new for old, new in zip(words, cited, strict=True) if new != old)
        return cited if all(self.is_attested(word.rpartition("-")[2], usage) for word in changed) else None

    def _masculine(self, adjective: str) -> str:
        for declension in self.row.adjectives:
            [masculine], [feminine] = declension["m"], declension["f"]
            if adjective.endswith(feminine) and self.is_attested(found := adjective.removesuffix(feminine) + masculine):
                return found
        return adjective

    def lemmas(self, word: str) -> set[str]:
        found = super().lemmas(word)
        return found | {self._masculine(self.headword(word))} if self.word_class(word) == "adjective" else found

    def find_word_class(self, word: str) -> str:
        if word in self.language.function_words or not any(map(str.isalpha, word)):
            return "other"
        singular = self.headword(word)
        if name := self.classes.get(singular, 2):
            return name
        if self._has_both_genders(singular):
            return "adjective"
        lemma = self.listed(word)
        if not lemma or not self.is_infinitive(lemma):
            return ""
        # A noun has a plural in use. An infinitive has none, and a verb's second person is rarely written.
        plurals = [singular.removesuffix(s) + plural for plural, s in self.row.plurals if singular.endswith(s)]
        frequency = self.language.frequency
        return "" if 6 * max(map(frequency, plurals), default=0) > frequency(singular) else "verb"

    def _has_both_genders(self, singular: str) -> bool:
        frequency = self.language.frequency
        for declension in self.row.adjectives:
            endings = (*declension["m"], *declension["f"])
            for stem in (singular.removesuffix(ending) for ending in endings if singular.endswith(ending)):
                shares = [frequency(stem + ending) for ending in (*endings, *declension["plural"])]
                if 25 * min(shares) > max(shares):
                    return True
        return False

    def class_in_text(self, word: str, usage: Usage | None) -> str:
        """An adjective that often follows an article is a noun: "el comprimido"."""
        name, lower = super().class_in_text(word, usage), self.language.lower(word)
        if name == "adjective" and usage and 5 * usage.after_any(self.row.before_nouns, lower) > usage.count(lower):
            return ""
        return name
