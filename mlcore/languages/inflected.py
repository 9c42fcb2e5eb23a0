"""What the European modules share: a Snowball stemmer, a lemma dictionary and parts of speech told by ending."""

import threading
import unicodedata

import Stemmer

from mlcore.languages.base import Language


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


def without_accents(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text) if not unicodedata.combining(c))


class InflectedLanguage(Language):
    endings: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Parts of speech with the endings of their base forms. The first match wins."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self._thread = threading.local()

    def stem(self, word: str) -> str:
        if not hasattr(self._thread, "stemmer"):  # a stemmer keeps state, so threads cannot share one
            self._thread.stemmer = Stemmer.Stemmer(self.code)
        return self._thread.stemmer.stemWord(word)

    def lemma(self, word: str) -> str:
        import simplemma  # slow to import, and most processes never need it

        return simplemma.lemmatize(word, self.code).lower() if word.isalpha() else word

    def variant_key(self, term: str) -> str:
        words = self.words(self.key(term).replace("-", " "))
        content = [word for word in words if word not in self.linking_words] or words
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

    def part_of_speech(self, term: str) -> str:
        words = self.words(term)
        if len(words) != 1:
            return "noun" if self.is_term(term) else ""
        if words[0] in self.function_words or not any(map(str.isalpha, words[0])):
            return "other"
        lemma = self.lemma(words[0])
        return next((name for name, endings in self.endings if len(lemma) > 4 and lemma.endswith(endings)), "")
