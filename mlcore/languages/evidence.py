"""Whether a word that the grammar would make exists. The same test serves every language."""

from rapidfuzz.distance import Prefix

from mlcore.languages.base import Language
from mlcore.languages.usage import Usage

MOST_RARER = 25
"""A lemma that is this much rarer than its forms is another word: Quell for Quelle."""
LISTED_SHARE = 10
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
    grammar, shared = language.grammar, Prefix.similarity(written, made)
    for at in (0, *(at for at in grammar.part_starts(made, usage) if at <= shared)):
        old, new = written[at:], made[at:]
        stems = [stem for stem in grammar.stems(old) if new.startswith(stem)][-1:]
        share = sum(map(language.frequency, {old, *(stem + end for stem in stems for end in grammar.inflections)}))
        if MOST_RARER * language.frequency(new) > share or grammar.vouches(old, new):
            return True
        if share > LISTED_SHARE * language.rarest:  # the forms are so common that their lemma would be in use too
            return False
        if new in (grammar.listed(old), (grammar.listed(old.capitalize()) or "").lower()):
            return True
    return False
