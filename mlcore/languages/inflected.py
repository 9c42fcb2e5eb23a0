"""Languages that have a Snowball stemmer or a lemma dictionary."""

import threading

import Stemmer

from mlcore.languages.base import Language
from mlcore.languages.grammar.base import LONGEST_WORD
from mlcore.languages.keys import unaccented


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def has_stemmer(code: str) -> bool:
    try:
        Stemmer.Stemmer(code)
    except (KeyError, UnicodeError):
        return False
    return True


class InflectedLanguage(Language):
    def __init__(self, code: str) -> None:
        super().__init__(code)
        self._thread = threading.local()
        self._algorithm = self.code_in(has_stemmer)

    def stem(self, word: str) -> str:
        if not self._algorithm or len(word) > LONGEST_WORD:
            return self.fold(word)
        if not hasattr(self._thread, "stemmer"):  # a stemmer keeps state, so threads cannot share one
            self._thread.stemmer = Stemmer.Stemmer(self._algorithm, maxCacheSize=0)
        return self.fold(self._thread.stemmer.stemWord(word))

    def lemma(self, word: str) -> str:
        """Of a word that the dictionary lacks, a plural -s goes if the stemmer agrees."""
        if len(word) > LONGEST_WORD:
            return word
        if word.isalpha() and (listed := self.grammar.listed(word) or self.grammar.listed(word.capitalize())):
            return self.lower(listed)
        is_plural = len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "us", "is"))
        return word[:-1] if is_plural and self.stem(word) == self.stem(word[:-1]) else word

    def variant_key(self, term: str) -> str:
        words = self.words(self.key(term).replace("-", " "))
        content = [word for word in words if word not in self.row.links] or words
        return unaccented("".join(map(self.stem, content)))

    def base_form(self, term: str) -> str:
        """Lemmatises the words before the first linking word: "lignes de commandes" gives "ligne de commandes"."""
        key = self.key(term)
        parts, done = [], 0
        for start, end in self.spans(key):
            if key[start:end] in self.function_words:
                break
            parts += [key[done:start], self.lemma(key[start:end])]
            done = end
        return "".join(parts) + key[done:]
