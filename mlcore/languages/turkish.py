import regex

from mlcore.languages.inflected import InflectedLanguage

WORD_WITH_I = regex.compile(r"(?<!\pL)[^\PLI]*+I\pL*")


def _dotless(word: regex.Match[str]) -> str:
    """A capital I is ı, except in acronyms and foreign words such as HIV, which have no Turkish letter."""
    return word[0] if word[0].isascii() else word[0].replace("I", "ı")


class Turkish(InflectedLanguage):
    def lower(self, text: str) -> str:
        return super().lower(WORD_WITH_I.sub(_dotless, text).replace("İ", "i"))
