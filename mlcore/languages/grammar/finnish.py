"""Finnish: the head stands last. Adjectives before it share its case, while nouns before it keep their genitive."""

from mlcore.languages.grammar.base import Grammar, Phrase
from mlcore.languages.usage import Usage

GENITIVE = "n"
PLURAL = "t"
PASSIVE_GENITIVES = ("tun", "tyn", "dun", "dyn")


class FinnishGrammar(Grammar):
    def lemmas(self, word: str) -> set[str]:
        lemma = self.listed(word) or word
        return {word, self.headword(word), lemma, self.language.stem(word) + "-" if len(word) > 5 else word}

    def is_infinitive(self, lemma: str) -> bool:
        """Nouns end as infinitives do, but only they have cases."""
        if not lemma.endswith(("a", "ä")) or not self.listed(lemma):
            return False
        cases = (lemma + ending + lemma[-1] for ending in ("n", "ss", "st", ""))
        return not any(self.listed(form) == lemma for form in cases)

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
        is_illative = (
            len(word) > 3
            and (word[-2] == word[-3] or word[-3] == "h")
            and (not word.endswith("een") or word.endswith("seen"))
        )
        return word.endswith(GENITIVE) and self.headword(word) != word and not is_illative

    def cite(self, words: Phrase, usage: Usage | None, *, plural: bool) -> Phrase | None:
        head = self.head(words)
        *modifiers, written = self.lowered(words[: head + 1])
        if plural:
            return words if written.endswith(PLURAL) else None
        first, hyphen, last = written.rpartition("-")
        lemma = last if words[head].isupper() else self.known_lemma(last)
        if not lemma or self.word_class(last) == "verb" or (self.is_coordinated(words) and lemma != last):
            return None
        cited, is_beside_head = [first + hyphen + lemma], True
        for word in reversed(modifiers):
            adjective = self._adjective(word)
            is_beside_head = is_beside_head and bool(adjective)
            if self._is_genitive(word) and adjective and self._is_genitive(written) and not is_beside_head:
                return None  # it may belong to either noun
            if not adjective and lemma != last and not self._stays(word):
                return None
            agrees = not self._is_genitive(word) or (is_beside_head and written.endswith(GENITIVE) and lemma != last)
            cited.append(adjective if adjective and agrees else word)
        return [*reversed(cited), *words[head + 1 :]]

    def _stays(self, modifier: str) -> bool:
        """Whether a word is a noun or a name that is the same in every case of the head."""
        is_plain = self._is_genitive(modifier) or self.headword(modifier) == modifier or not modifier.isalpha()
        return is_plain and not modifier.endswith(PASSIVE_GENITIVES)

    def find_word_class(self, word: str) -> str:
        if word not in self.language.function_words and self._adjective(word):
            return "adjective"
        return super().find_word_class(word)

    def is_plural_only(self, words: Phrase, usage: Usage | None) -> bool:
        return self.language.lower(words[self.head(words)]).endswith(tuple(self.row.plural_terms))
