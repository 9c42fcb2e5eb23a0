"""How common a word is in the general language, from wordfreq's lists. They are cached, as it is slow to import."""

from functools import cache
from itertools import repeat

from mlcore.cache import cached

MOST_CENTIBELS = 739
"""Half of a long list is rarer than this, four in a hundred million, and is mostly misspellings."""


@cache
def _codes() -> list[str]:
    def listing() -> bytes:
        import wordfreq

        return " ".join(wordfreq.available_languages()).encode()

    return str(cached("languages", "wordfreq", listing), "ascii").split()


def has_frequencies(code: str) -> bool:
    return code in _codes()


@cache
def frequencies(code: str) -> dict[str, float]:
    """Case-folded words with their shares of running text, the commonest first."""

    def bands() -> bytes:
        import wordfreq

        listed = wordfreq.get_frequency_list(code)[:MOST_CENTIBELS]
        wordfreq.get_frequency_list.cache_clear()
        return "\n".join(map("\t".join, listed)).encode()

    shares: dict[str, float] = {}
    for centibels, words in enumerate(str(cached(f"{code}.words", "wordfreq", bands), "utf-8").split("\n")):
        shares.update(zip(words.split("\t") if words else (), repeat(10 ** (-centibels / 100))))
    return shares
