from mlcore.languages.inflected import InflectedLanguage


class Arabic(InflectedLanguage):
    def role(self, word: str) -> int:
        """A function word is one with its vowel signs, any form of alef, or "and" before it."""
        plain = self.fold(word)
        if plain.removeprefix("و") in self.function_words or plain.removeprefix("ف") in self.function_words:
            return super().role(plain if plain in self.function_words else ".")
        return super().role(word)
