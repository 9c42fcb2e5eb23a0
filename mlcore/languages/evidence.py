"""Whether a word that the grammar would make exists. The same test serves every language."""

from collections.abc import Iterator

from rapidfuzz.distance import Prefix

from mlcore.languages.base import Language
from mlcore.languages.grammar.base import SHORTEST_STEM, SURE_PART
from mlcore.languages.usage import Usage

MOST_RARER = 25
"""A lemma that is this much rarer than its forms is another word: Quell for Quelle."""
TELLING_ENDING = 4
"""An ending this long, such as the -ungen of German, leaves no doubt about its singular."""


def is_borne_out(language: Language, written: str, made: str, usage: Usage | None) -> bool:
    """By the text, the general language or a dictionary. Both words are in lower case."""
    if made == written or (usage and MOST_RARER * usage.count(made) > usage.count(written)):
        return True
    if written.count("-") == made.count("-") > 0:
        parts = zip(written.split("-"), made.split("-"), strict=True)
        return all(is_borne_out(language, old, new, usage) for old, new in parts)
    if any(len(old) >= TELLING_ENDING and made == written.removesuffix(old) + new for old, new in language.row.plurals):
        return True
    for at in _last_parts(language, written, made, usage):
        old, new, grammar = written[at:], made[at:], language.grammar
        stem = old[: Prefix.similarity(old, new)]
        endings = grammar.inflections if old[len(stem) :] in grammar.inflections else ()
        share = sum(map(language.frequency, {old, *(stem + ending for ending in endings)}))
        if MOST_RARER * language.frequency(new) > share or grammar.vouches(old, new):
            return True
        if share > MOST_RARER * language.rarest:  # the forms are so common that their lemma would be in use too
            return False
        if new in (grammar.listed(old), (grammar.listed(old.capitalize()) or "").lower()):
            return True
    return False


def _last_parts(language: Language, written: str, made: str, usage: Usage | None) -> Iterator[int]:
    """Where the word begins, and then each last part of it that is long, or follows another word."""
    yield 0
    for at in range(SHORTEST_STEM, len(made) - SHORTEST_STEM + 1) if language.compounds else ():
        if made.startswith(written[:at]) and (
            len(made) - at >= SURE_PART or _is_first_part(language, written[:at], usage)
        ):
            yield at


def _is_first_part(language: Language, first: str, usage: Usage | None) -> bool:
    """A word or two, perhaps with the letter that joins them to the next."""

    def is_word(part: str) -> bool:
        return any(language.grammar.is_attested(each, usage) for each in {part, part.removesuffix("s")})

    cuts = range(TELLING_ENDING, len(first) - TELLING_ENDING + 1)
    return is_word(first) or any(is_word(first[:cut]) and is_word(first[cut:]) for cut in cuts)
