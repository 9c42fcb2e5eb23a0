from mlcore.languages.inflected import InflectedLanguage
from mlcore.languages.keys import unaccented


class German(InflectedLanguage):
    def lemma(self, word: str) -> str:
        """Keys are in lower case, while the dictionary lists nouns with their capital."""
        as_noun = super().lemma(word.capitalize())
        return as_noun if as_noun != word else super().lemma(word)

    def variant_key(self, term: str) -> str:
        """A compound is the same closed, hyphenated or open."""
        *modifiers, head = self.key(term).split() or [""]
        return unaccented(self.stem("".join([*map(self.stem, modifiers), head]).replace("-", "")))
