"""Languages whose nouns change only for number, by an ending."""

from mlcore.languages.grammar.base import Grammar, Phrase
from mlcore.languages.usage import Usage

PLURAL_ONLY_RATIO = 40
COMMON = 3e-6


class CaselessGrammar(Grammar):
    def find_headword(self, word: str) -> str:
        """The singular. The dictionary only chooses among the rules, as it takes many nouns for verbs."""
        singulars = self.lemmas_by_ending(word)
        if not singulars or word in self.language.function_words or (lemma := self.listed(word)) == word:
            return word
        frequency = self.language.frequency
        is_latin = (other := word.removesuffix("es") + "is") in singulars and frequency(other) > 3 * frequency(
            lemma or ""
        )
        if lemma in singulars and not is_latin:  # "necroses" is not from "necrose"
            return lemma
        # A singular is seldom much rarer than its plural, so a rare word that looks like one is something else.
        in_use = [each for each in singulars if 10 * frequency(each) > frequency(word) or self.listed(each)]
        if len(word) < 4:
            return word
        if in_use:
            return max(in_use, key=lambda each: (bool(self.listed(each)), frequency(each)))
        return word if frequency(word) > COMMON else singulars[0]

    def lemmas(self, word: str) -> set[str]:
        first, hyphen, last = word.rpartition("-")
        headword = self.headword(last)
        forms = {last, headword, self.listed(last) or last, self.listed(headword) or last}
        if last in self.row.invariable:
            forms = {last}
        return {first + hyphen + self.language.lower(form) for form in forms} | {self.headword(word)}

    def is_plural(self, word: str) -> bool:
        """Of a word as it is written, since acronyms such as SARS have no number."""
        lower = self.language.lower(word)
        return not word[-1].isupper() and (lower in self.row.plural_terms or self.headword(lower) != lower)

    def singular(self, word: str, usage: Usage | None) -> str:
        if not self.is_plural(word):
            return word
        headword = self.headword(self.language.lower(word))
        if usage and 5 * usage.after_any(self.row.articles.get("singular", ()), word) > usage.count(word):
            return word  # a loan word that only looks like a plural
        if word[:-1].isupper():
            return self.language.lower(word[:-1])
        if not word.islower() and (self.listed(word) == word or (usage and not usage.count(headword))):  # a name
            return word
        return headword

    def vouches(self, form: str, lemma: str) -> bool:
        is_regular = self.classes.get(lemma, 3) == "noun" and not self.language.frequency(form)
        return is_regular or super().vouches(form, lemma)

    def is_plural_only(self, words: Phrase, usage: Usage | None) -> bool:
        head = self.language.lower(words[self.head(words)])
        singular, frequency = self.headword(head), self.language.frequency
        is_unused = frequency(head) > max(COMMON, PLURAL_ONLY_RATIO * frequency(singular)) and not (
            usage and usage.count(singular)
        )
        return is_unused or super().is_plural_only(words, usage)
