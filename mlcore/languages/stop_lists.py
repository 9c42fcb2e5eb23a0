"""Function words for a language whose row lists none."""

from itertools import takewhile
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mlcore.languages.base import Language

LEAST_SHARE = 1e-4
LEAST_SHARE_UNLISTED = 1.5e-3
LONGEST = 6


def library_function_words(language: "Language") -> frozenset[str]:
    """Stop lists are made for search engines and hold nouns too, so only their short and common words count."""
    import stopwordsiso  # slow to import, and the commonest languages never need it

    code = language.code_in(stopwordsiso.has_lang)
    listed = {language.key(word) for word in stopwordsiso.stopwords(code) if " " not in word} if code else set()
    if not language.has_frequencies:
        return frozenset(word for word in listed if len(word) <= LONGEST)
    if listed:
        shares = {word: language.frequency(word) for word in listed}
        return frozenset(word for word in listed if shares[word] > LEAST_SHARE * (1 if len(word) <= LONGEST else 5))
    shares = language.frequencies
    return frozenset(filter(str.isalpha, takewhile(lambda word: shares[word] > LEAST_SHARE_UNLISTED, shares)))
