import regex

from mlcore.languages.base import MARKUP, WORD
from mlcore.languages.inflected import InflectedLanguage

ELISION = r"(?i:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)['’](?=[\w%{<$«\"])"


class French(InflectedLanguage):
    token_pattern = regex.compile(rf"{MARKUP}|{ELISION}|{WORD}|\S")
