"""Turkish: only the last word inflects, and in a compound of nouns it keeps its possessive: "kalp yetmezliği"."""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import regex

from mlcore.languages.grammar.base import SHORTEST_STEM, WORDS_REMEMBERED, Grammar, Phrase
from mlcore.languages.usage import Usage

if TYPE_CHECKING:
    from mlcore.languages.base import Language

VOWELS = "aeıioöuüâîû"
OWN_AFTER_NAME = regex.compile("'s?[ıiuü]$")
HARD = {"ğ": "k", "c": "ç", "b": "p", "d": "t", "g": "k"}
AFTER_POSSESSIVE = "(?:n(?:I|A|dA(?:n|ki)?|In)|ylA|dIr)?"
AFTER_VOWEL = "(?:yI|yA|dA(?:n|ki)?|nIn|ylA|dIr)?"
AFTER_CONSONANT = "(?:I|A|[dt]A(?:n|ki)?|In|lA|[dt]Ir)?"


def _suffixes(possessive: str, cases: str) -> regex.Pattern[str]:
    pattern = (
        f"(?P<plural>lAr)(?:(?P<own>I){AFTER_POSSESSIVE}|{AFTER_CONSONANT})|(?P<own>{possessive}){AFTER_POSSESSIVE}"
    )
    return regex.compile(f"{pattern}|{cases}".replace("A", "[ae]").replace("I", "[ıiuü]"))


SUFFIXES = {True: _suffixes("sI", AFTER_VOWEL), False: _suffixes("I", AFTER_CONSONANT)}


class Noun(NamedTuple):
    root: str
    stem: str
    """The root as it is written before these suffixes."""
    is_plural: bool = False
    possessive: str = ""


class TurkishGrammar(Grammar):
    def __init__(self, language: "Language") -> None:
        super().__init__(language)
        self._readings = lru_cache(WORDS_REMEMBERED)(self._find_readings)

    def _find_readings(self, word: str) -> list[Noun]:
        """The ways to read a word as a root in use and a noun's suffixes, the likeliest first."""
        if "'" in word:  # the suffixes of names and acronyms are set off
            return [Noun(name := word.partition("'")[0], name)]
        lemma, frequency = self.listed(word), self.language.frequency
        found = []
        for cut in range(2, len(word) + 1):
            stem, rest = word[:cut], word[cut:]
            if match := SUFFIXES[stem[-1] in VOWELS].fullmatch(rest):
                for root in {stem, self._hardened(stem, rest), self.irregular.get(stem, stem)}:
                    is_lemma = self.listed(root) == root
                    is_derived = bool(rest) and root.endswith(self.row.classes.get("noun", ())) and len(root) > 5
                    if is_lemma or is_derived or root == lemma or (len(root) > 3 and frequency(root)) or not rest:
                        is_bare = is_lemma or not self._ends_in_suffix(root)
                        odds = (root == lemma and len(root) > 2, is_bare and (is_lemma or is_derived), is_bare)
                        found.append(
                            (odds, frequency(root), -cut, Noun(root, stem, bool(match["plural"]), match["own"] or ""))
                        )
        return [reading for *_, reading in sorted(found, reverse=True)]

    def _hardened(self, stem: str, rest: str) -> str:
        return stem[:-1] + HARD.get(stem[-1], stem[-1]) if rest[:1] and rest[0] in VOWELS else stem

    def _ends_in_suffix(self, root: str) -> bool:
        return root.endswith(self.row.inflections)

    def find_headword(self, word: str) -> str:
        return word if word in self.language.function_words or len(word) < 3 else self._readings(word)[0].root

    def lemmas(self, word: str) -> set[str]:
        roots = {reading.root for reading in self._readings(word) if len(reading.root) > 3}
        return roots | {word, self.headword(word)}

    def _noun(self, word: str) -> Noun:
        word = self.language.lower(word)
        return self._readings(word)[0] if len(word) > 2 else Noun(word, word)

    def number(self, words: Phrase) -> str:
        return ("plural" if self._noun(words[-1]).is_plural else "singular") if words else ""

    def head(self, words: Phrase) -> int:
        return len(words) - 1

    def is_plural_only(self, words: Phrase, usage: Usage | None) -> bool:
        return self._noun(words[-1]).root in self.row.plural_terms or self.is_name(words)

    def cite(self, words: Phrase, usage: Usage | None, *, plural: bool) -> Phrase | None:
        if words[-1].isupper():
            return words
        *modifiers, written = self.lowered(words)
        noun = self._noun(written)
        if noun.root == written or "'" in written:
            return [*words[:-1], written if modifiers and OWN_AFTER_NAME.search(written) else noun.root]
        # Only the text tells whether a possessive belongs to the term, or points to something outside it.
        own = noun.stem + noun.possessive if noun.possessive and modifiers and not noun.is_plural else ""
        if plural or (modifiers and noun.possessive and not own):
            return None
        is_seen = usage and len(noun.root) > 2 and usage.has([*modifiers, noun.root])
        is_plain = not modifiers or written in (noun.root + "lar", noun.root + "ler")
        is_sure = is_seen or (is_plain and len(noun.root) > SHORTEST_STEM and self.listed(written) == noun.root)
        return [*words[:-1], own or noun.root] if own or is_sure else None

    def vouches(self, form: str, lemma: str) -> bool:
        return form.startswith(f"{lemma}'")

    def find_word_class(self, word: str) -> str:
        if word in self.language.function_words or not any(map(str.isalpha, word)):
            return "other"
        noun = self._noun(word)
        return "noun" if noun.root != word and self.classes.get(word, 2) != "verb" else self.classes.get(word, 2)
