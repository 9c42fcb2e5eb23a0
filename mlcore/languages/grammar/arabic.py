"""Arabic: conjunctions, prepositions and the article are written onto the front of a word."""

from itertools import pairwise, takewhile

import regex

from mlcore.languages.grammar.base import Grammar, Phrase
from mlcore.languages.usage import Usage

ARTICLE = "ال"
CLITICS = regex.compile("[وف]?(?:[بك]?(?P<article>ال)|ل(?P<article>ل))|[وف]?[بل]|[وفك]")
MARKS = regex.compile("[\u064b-\u0652\u0670\u0640]")
PRONOUN = regex.compile("(?<=...)(?:ها|هما|هم|هن|كم|نا|ه|ك)$")
SOUND_PLURAL = "ات"
FEMININE = "ة"
RELATIVE = regex.compile("(?<=...ي)(?:ة|ات|ون|ين|ا)$")


class ArabicGrammar(Grammar):
    head_is_last = False

    def split(self, word: str) -> tuple[bool, str]:
        """Whether a word has the article, and the word without it, its other clitics and its vowel signs."""
        word = MARKS.sub("", word.replace("اً", "").replace("ًا", "")) or word
        frequency = self.language.frequency
        if "-" in word.strip("-"):
            first, hyphen, rest = word.partition("-")
            has_article, first = self.split(first)
            return has_article, first + hyphen + rest
        # A word that takes the article as it stands has no clitic: وباء, التهاب.
        if frequency(ARTICLE + word) > frequency(word) / 50 or word in self.row.invariable:
            return False, word
        if word.startswith("لل") and frequency("الل" + word[2:]) > frequency(ARTICLE + word[2:]):
            return True, word[1:]
        for end in range(min(4, len(word) - 2), 0, -1):
            if match := CLITICS.fullmatch(word, 0, end):
                rest, has_article = word[end:], bool(match["article"])
                if has_article or frequency(rest) > frequency(word) or rest in self.row.invariable:
                    return has_article, rest
        return False, word

    def stem(self, word: str) -> str:
        return self.split(word)[1]

    def find_headword(self, word: str) -> str:
        if word in self.language.function_words:
            return word
        stem = self.stem(word)
        return RELATIVE.sub("", self.irregular.get(stem) or self._singular(stem))

    def _singular(self, stem: str) -> str:
        if not stem.endswith(SOUND_PLURAL) or len(stem) < 5:
            return stem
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
        if stem in self.irregular or self._singular(stem) != stem:
            return "plural"
        return "singular" if stem and self.listed(ARTICLE + stem) == stem else ""

    def is_plural_only(self, words: Phrase, usage: Usage | None) -> bool:
        return self.stem(words[0]) in self.row.plural_terms

    def cite(self, words: Phrase, usage: Usage | None, *, plural: bool) -> Phrase | None:
        parts = [self.split(word) for word in words]
        (is_definite, head), rest = parts[0], [MARKS.sub("", word) or word for word in words[1:]]
        if not plural and self.number(words) == "plural":
            # An adjective would have to change with it.
            has_adjective = len(words) > 1 and parts[1][0] == is_definite and words[1].endswith(FEMININE)
            if has_adjective or not self.is_attested(head := self.irregular.get(head) or self._singular(head), usage):
                return None
        if not is_definite:
            return [head, *rest]
        # The article goes from the noun and its adjectives together, unless the term is never seen without it.
        agreeing = 1 + sum(1 for _ in takewhile(lambda word: word.startswith(ARTICLE), rest))
        bare = [head, *(stem for _, stem in parts[1:agreeing])]
        if len(words) == 1:
            is_used = 20 * self.language.frequency(head) > self.language.frequency(ARTICLE + head)
        else:
            is_used = bool(usage and agreeing > 1 and all(usage.before(b)[a] for a, b in pairwise(bare)))
        return [*bare, *rest[agreeing - 1 :]] if is_used else [ARTICLE + head, *rest]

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
