import regex

from mlcore.languages.base import MARKUP, PLAIN_WORD, WORD
from mlcore.languages.inflected import InflectedLanguage

CLITIC = r"['’](?:[sSdm]|ll|re|ve)\b"


class English(InflectedLanguage):
    token_pattern = regex.compile(rf"{PLAIN_WORD}|{MARKUP}|\w+(?:-\w+)*(?={CLITIC})|{WORD}|{CLITIC}|\S")

    def variant_key(self, term: str) -> str:
        """Stems the words as one, so that "file names" meets "filename"."""
        words = self.key(term).replace("-", " ").split()
        if "of" in words[1:-1]:
            return super().variant_key(term)
        modifiers = [word if word.endswith("ss") or len(word) < 4 else word.removesuffix("s") for word in words[:-1]]
        return self.stem("".join(modifiers + words[-1:]))

    def base_form(self, term: str) -> str:
        """Only the head inflects. In a longer term it is a noun, so "line endings" keeps its "-ing"."""
        head, of, rest = self.key(term).partition(" of ")
        modifiers, last = regex.fullmatch(r"(.*[ -])?(.*)", head).groups("")
        lemma = self.lemma(last)
        if last.endswith("ings"):
            lemma = last[:-1]
        elif (modifiers or of) and last.endswith(("ing", "ed")):
            lemma = last
        return modifiers + lemma + of + rest
