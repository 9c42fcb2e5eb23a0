"""Languages that have a Snowball stemmer or a lemma dictionary."""

import threading
import unicodedata

import Stemmer

from mlcore.languages.base import Language


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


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
        if not self._algorithm:
            return self.fold(word)
        if not hasattr(self._thread, "stemmer"):  # a stemmer keeps state, so threads cannot share one
            self._thread.stemmer = Stemmer.Stemmer(self._algorithm, maxCacheSize=0)
        return self.fold(self._thread.stemmer.stemWord(word))

    def lemma(self, word: str) -> str:
        if not word.isalpha():
            return word
        return self.lower(self.grammar.listed(word) or self.grammar.listed(word.capitalize()) or word)

    def variant_key(self, term: str) -> str:
        words = self.words(self.key(term).replace("-", " "))
        content = [word for word in words if word not in self.row.links] or words
        return without_accents("".join(map(self.stem, content)))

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
