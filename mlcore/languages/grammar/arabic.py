"""Arabic: conjunctions, prepositions and the article are written onto the front of a word."""

from itertools import pairwise, takewhile

import regex

from mlcore.languages.grammar.base import Grammar, Phrase
from mlcore.languages.usage import Usage

ARTICLE = "ال"
CLITICS = regex.compile("[وف]?(?:[بك]?(?P<article>ال)|ل(?P<article>ل))|[وف]?[بل]|[وفك]")
MARKS = regex.compile("[\u064b-\u0652\u0670\u0640]")
ACCUSATIVE = regex.compile("(?:\u064b\u0651?ا|ا\u064b)$")
PRONOUN = regex.compile("(?<=...)(?:ها|هما|هم|هن|كم|نا|ه|ك)$")
SOUND_PLURAL = "ات"
FEMININE = "ة"
LEAST_HOST = 5e-7
"""A rarer word that is left when a letter is taken off is there by chance."""
BROKEN_PLURAL = regex.compile("أ..ا.|أ...ة|..ا..ة?|..ا.ي.|..و.|...اء")
ADJECTIVE_ENDING = regex.compile("(?:ة|ون|ين|ات)$")
RELATIVE = regex.compile("(?<=...ي)(?:ة|ات|ون|ين|ا)$")


class ArabicGrammar(Grammar):
    head_is_last = False

    def split(self, word: str) -> tuple[bool, str]:
        """Whether a word has the article, and the word without it, its other clitics and its vowel signs."""
        word = MARKS.sub("", ACCUSATIVE.sub("", word)) or word
        frequency = self.language.frequency
        if not word:
            return False, word
        if "-" in word.strip("-"):
            first, hyphen, rest = word.partition("-")
            has_article, first = self.split(first)
            return has_article, first + hyphen + rest
        if word[0] == "و" and word[1:2].isascii() and word[1:]:
            return False, word[1:]
        # A word that takes the article as it stands has no clitic: وباء, التهاب.
        if frequency(ARTICLE + word) > frequency(word) / 50 or word in self.row.invariable:
            return False, word
        if word.startswith("لل") and frequency("الل" + word[2:]) > frequency(ARTICLE + word[2:]):
            return True, word[1:]
        if word[1:3] == ARTICLE and CLITICS.fullmatch(word[:1]) and not self.split(word[1:])[0]:
            return False, word[1:]
        for end in range(min(4, len(word) - 2), 0, -1):
            if match := CLITICS.fullmatch(word, 0, end):
                rest, has_article = word[end:], bool(match["article"])
                if has_article or frequency(rest) > max(frequency(word), LEAST_HOST) or rest in self.row.invariable:
                    return has_article, rest
        return False, word

    def stem(self, word: str) -> str:
        return self.split(word)[1]

    def find_headword(self, word: str) -> str:
        if word in self.language.function_words:
            return word
        stem = self.stem(word)
        return RELATIVE.sub("", self._singular(stem))

    def entry_word(self, word: str) -> str:
        """An adjective is feminine beside a plural, so its gender is left out."""
        headword = self.headword(word)
        masculine = headword.removesuffix(FEMININE)
        return masculine if masculine != headword and self.listed(ARTICLE + headword) == masculine else headword

    def _singular(self, stem: str) -> str:
        if stem in self.irregular or len(stem) < 4:
            return self.irregular.get(stem, stem)
        if not stem.endswith(SOUND_PLURAL):
            lemma = BROKEN_PLURAL.fullmatch(stem) and self.listed(ARTICLE + stem)
            return lemma if lemma and not stem.startswith(lemma) and self.language.frequency(ARTICLE + lemma) else stem
        base = stem.removesuffix(SOUND_PLURAL)
        listed = self.listed(ARTICLE + stem) or self.listed(stem)
        if listed in (stem, base, base + FEMININE):
            return listed
        return max((base + FEMININE, base), key=lambda form: self.language.frequency(ARTICLE + form))

    def lemmas(self, word: str) -> set[str]:
        stem = self.stem(word)
        stems = {stem, self.headword(word)}
        if (bare := PRONOUN.sub("", stem)) != stem and not self.language.frequency(ARTICLE + stem):
            stems |= {bare, self._singular(bare), regex.sub("ت$", FEMININE, bare)}
        if match := regex.fullmatch("(...+?)(?:ون|ين|ان|ا)", stem):
            stems |= {match[1]} if self.language.frequency(match[1]) > self.language.frequency(stem) else set()
        return stems | {lemma for each in stems if (lemma := self.listed(ARTICLE + each))} | {MARKS.sub("", word)}

    def number(self, words: Phrase) -> str:
        stem = self.stem(words[0]) if words else ""
        if self._singular(stem) != stem:
            return "plural"
        return "singular" if stem and self.listed(ARTICLE + stem) == stem else ""

    def is_plural_only(self, words: Phrase, usage: Usage | None) -> bool:
        return self.stem(words[0]) in self.row.plural_terms

    def cite(self, words: Phrase, usage: Usage | None, *, plural: bool) -> Phrase | None:
        is_definite, head = self.split(words[0])
        rest = [MARKS.sub("", ACCUSATIVE.sub("", word)) or word for word in words[1:]]
        # Adjectives have the article if their noun has it, while a noun in a construct has none.
        adjectives = list(takewhile(lambda word: self._agrees(word, is_definite), rest))
        if head.endswith(FEMININE):
            adjectives = list(takewhile(lambda word: not word.endswith("ي"), adjectives))
        if ACCUSATIVE.search(words[0]):
            adjectives = rest[: max(len(adjectives), len(list(takewhile(ACCUSATIVE.search, words[1:]))))]
        elif not is_definite and "".join(rest[len(adjectives) :]).startswith(ARTICLE):
            adjectives = adjectives[:-1]
        if (
            usage
            and not is_definite
            and head[:1] == "و"
            and usage.count(ARTICLE + head) < usage.count(ARTICLE + head[1:])
        ):
            head = head if self.language.frequency(ARTICLE + head) else head[1:]
        rest = [MARKS.sub("", word) or word for word in words[1 + len(adjectives) :]]
        if not plural and (singular := self._singular(head)) != head:
            # The words after a plural may agree with it, or it may be no plural: only the text can tell.
            phrase = [ARTICLE * is_definite + singular, *self.lowered(words[1:])]
            if len(words) > 1 and not (usage and usage.has(phrase)):
                return None
            head = singular
        bare = [head, *(word.removeprefix(ARTICLE * is_definite) for word in adjectives)]
        if is_definite and not self._is_used_bare(bare, bool(rest), usage):
            return [ARTICLE + head, *adjectives, *rest]
        return [*bare, *rest]

    def _agrees(self, word: str, is_definite: bool) -> bool:
        if is_definite or word.startswith(ARTICLE):
            return is_definite and word.startswith(ARTICLE)
        return bool(RELATIVE.search(word) or word.endswith("ي") or (word[0] == "م" and ADJECTIVE_ENDING.search(word)))

    def _is_used_bare(self, bare: list[str], goes_on: bool, usage: Usage | None) -> bool:
        """The article is dropped, unless the term is hardly seen without it."""
        if len(bare) > 1:
            return bool(usage and all(usage.after_any([first], second) for first, second in pairwise(bare)))
        return not goes_on and 20 * self.language.frequency(bare[0]) > self.language.frequency(ARTICLE + bare[0])

    def find_word_class(self, word: str) -> str:
        has_article, stem = self.split(word)
        if word in self.language.function_words or not any(map(str.isalpha, word)):
            return "other"
        if stem in self.language.function_words and not has_article:
            return "other"
        if has_article or self.language.frequency(ARTICLE + stem) > self.language.frequency(stem) / 50:
            return "noun"
        return "verb" if stem.startswith(("ي", "ت", "سي", "ست")) or stem.endswith(("ت", "وا")) else ""

    def noun_phrase(self, words: Phrase, usage: Usage | None) -> float:
        ends = {self.word_class(words[0]), self.word_class(words[-1])}
        return 0.1 if ends & {"verb", "other"} and not words[-1].isdigit() else 1.0
