"""Finnish: the head stands last. Adjectives before it share its case, while nouns before it keep their genitive."""

from mlcore.languages.grammar.base import Grammar, Phrase
from mlcore.languages.usage import Usage

GENITIVE = "n"
PLURAL = "t"


class FinnishGrammar(Grammar):
    def lemmas(self, word: str) -> set[str]:
        lemma = self.listed(word) or word
        return {word, self.headword(word), lemma, self.language.stem(word) + "-" if len(word) > 5 else word}

    def find_headword(self, word: str) -> str:
        return self._participle(word) or super().find_headword(word)

    def _adjective(self, word: str) -> str | None:
        lemma = self.headword(word)
        return lemma if self.classes.get(lemma) == "adjective" else None

    def _participle(self, word: str) -> str | None:
        """Its nominative. The dictionary files it under its verb."""
        stem = self.language.stem(word)
        forms = (word[:end] for end in range(len(word), len(stem) - 2, -1))
        is_verb = self.is_infinitive(self.listed(word) or "")
        return next((form for form in forms if is_verb and self.classes.get(form) == "adjective"), None)

    def _is_genitive(self, word: str) -> bool:
        is_illative = len(word) > 3 and (word[-2] == word[-3] or word[-3] == "h") and not word.endswith("een")
        return word.endswith(GENITIVE) and self.headword(word) != word and not is_illative

    def cite(self, words: Phrase, usage: Usage | None, *, plural: bool) -> Phrase | None:
        head = self.head(words)
        *modifiers, written = self.lowered(words[: head + 1])
        if plural:
            return words if written.endswith(PLURAL) else None
        first, hyphen, last = written.rpartition("-")
        lemma = last if words[head].isupper() else self.known_lemma(last)
        if not lemma or (self.is_coordinated(words) and lemma != last):
            return None
        cited, is_beside_head = [first + hyphen + lemma], True
        for word in reversed(modifiers):
            adjective = self._adjective(word)
            is_beside_head = is_beside_head and bool(adjective)
            if self._is_genitive(word) and adjective and self._is_genitive(written) and not is_beside_head:
                return None  # it may belong to either noun
            agrees = not self._is_genitive(word) or (is_beside_head and written.endswith(GENITIVE) and lemma != last)
            cited.append(adjective if adjective and agrees else word)
        return [*reversed(cited), *words[head + 1 :]]

    def find_word_class(self, word: str) -> str:
        if word not in self.language.function_words and self._adjective(word):
            return "adjective"
        return super().find_word_class(word)

    def is_plural_only(self, words: Phrase, usage: Usage | None) -> bool:
        return self.language.lower(words[self.head(words)]).endswith(tuple(self.row.plural_terms))
