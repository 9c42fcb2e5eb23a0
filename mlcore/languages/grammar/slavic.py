"""Polish, Czech and Ukrainian: a lemma dictionary for the noun, and the row's endings for its adjectives."""

from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from mlcore.languages.grammar.base import AS_HEAD, WORDS_REMEMBERED, Grammar, Phrase
from mlcore.languages.usage import Usage

if TYPE_CHECKING:
    from mlcore.languages.base import Language

RARE = 5e-7
RIVAL_RATIO = 4
DOUBTFUL_RATIO = 40
PROOF_SHARE = 1 / 200


class Adjective(NamedTuple):
    stem: str
    ending: str
    declension: dict[str, tuple[str, ...]]

    def form(self, gender: str) -> str:
        return self.stem + self.declension[gender][0]

    def may_be(self, kind: str) -> bool:
        return self.ending in self.declension.get(kind, ())


class SlavicGrammar(Grammar):
    head_is_last = False

    def __init__(self, language: "Language") -> None:
        super().__init__(language)
        self.adjective = lru_cache(WORDS_REMEMBERED)(self._adjective)
        endings = [(e, each) for each in self.row.adjectives for e in sorted(set(chain(*each.values())))]
        self._endings = sorted(endings, key=lambda pair: -len(pair[0]))

    def _adjective(self, word: str) -> Adjective | None:
        """Nouns share most endings with adjectives, so a form that only an adjective has must be in use."""
        last = word.rpartition("-")[2]
        if word in self.row.plural_terms or word in self.irregular or self.classes.get(word) == "noun":
            return None
        for ending, declension in self._endings:
            if last.endswith(ending) and len(stem := last.removesuffix(ending)) > 1:
                masculine, lemma = stem + declension["m"][0], self.listed(last)
                proofs = [self._proves(stem + proof, last) for proof in declension["proof"]]
                looks_like_one = self.classes.get(masculine, 2) == "adjective" and lemma in (None, masculine)
                is_doubted = lemma and lemma != masculine and not self.is_infinitive(lemma)
                if looks_like_one or (all(proofs) if is_doubted else any(proofs)):
                    return Adjective(word.removesuffix(ending), ending, declension)
        return None

    def _proves(self, form: str, word: str) -> bool:
        share, least = self.language.frequency(form), self.language.frequency(word) * PROOF_SHARE
        return share > least or (least < self.language.rarest and bool(self.listed(form)))

    def find_headword(self, word: str) -> str:
        adjective = None if word in self.language.function_words else self.adjective(word)
        return adjective.form("m") if adjective else super().find_headword(word)

    def entry_word(self, word: str) -> str:
        """A lemma that the dictionary lacks is found from some of its forms only, while its stem is in all."""
        headword = self.headword(word)
        is_guess = headword != self.guessed_stem(word) and not self.listed(headword) and not self.adjective(word)
        return self.guessed_stem(headword) if is_guess else headword

    def nominal_lemma(self, word: str) -> str | None:
        """The dictionary's lemma, unless the forms in use speak for another: of two nouns it may name the rarer."""
        lemma, frequency = super().nominal_lemma(word), self.language.frequency
        if not lemma or word in self.irregular or lemma in self.row.plural_terms:
            return lemma
        if word.startswith(lemma) and len(self.guessed_stem(word)) > len(lemma) + 1:  # a diminutive
            return word
        if (by_ending := self.lemma_by_ending(word)) and frequency(by_ending) > frequency(lemma):
            return by_ending
        rival = self._declined_from(word, frequency) if frequency(lemma) < RARE and lemma != word else None
        if rival and frequency(rival) > RIVAL_RATIO * frequency(lemma):
            return rival
        is_doubtful = self.genders.get(lemma) == "inflected" or frequency(word) > DOUBTFUL_RATIO * frequency(lemma) > 0
        return None if is_doubtful else lemma

    def known_lemma(self, word: str) -> str | None:
        if lemma := self.nominal_lemma(word) or self.lemma_by_ending(word):
            return lemma
        guess = self._declined_from(word, self.language.frequency)
        is_verb = self.is_infinitive(self.listed(word) or "")
        return None if guess and is_verb and self.listed(guess) != guess else guess

    def _declined_from(self, word: str, use: Callable[[str], float]) -> str | None:
        """A nominative that is in use, together with another form that only its declension has."""
        found = {
            stem + ending: min(use(stem + ending), sum(use(stem + proof) for proof in proofs))
            for stem in (*self.stems(word), word)
            for ending, proofs in self.row.nominatives.items()
            if use(stem + ending) and self.genders.get(stem + ending) != "inflected"
        }
        best = max(found, key=found.__getitem__, default=None)
        return best if best and found[best] and self._may_be_noun(best) else None

    def _may_be_noun(self, lemma: str) -> bool:
        return lemma not in self.language.function_words and not self.adjective(lemma)

    def find_word_class(self, word: str) -> str:
        if word not in self.language.function_words and self.adjective(word):
            return "adjective"
        is_verb = self.is_infinitive(self.listed(word) or "") and self.is_infinitive(self.known_lemma(word) or "+")
        name = super().find_word_class(word)
        return "" if name == "adjective" or (name == "verb" and not is_verb and self.known_lemma(word)) else name

    def head(self, words: Phrase) -> int:
        """The first word that is no adjective or, where an adjective serves as a noun, the last of those."""
        nucleus = self.lowered(words[: self.nucleus(words)])
        nouns = (n for n, word in enumerate(nucleus) if not self.adjective(word) and word not in self.row.conjunctions)
        return next(nouns, max(len(nucleus) - 1, 0))

    def _agreeing(self, words: Phrase, head: int) -> dict[int, Adjective]:
        """A genitive after the head belongs to the next noun, if there is one: "zapalenie górnych dróg"."""
        adjectives = [self.adjective(word) for word in self.lowered(words[: self.nucleus(words)])]
        end = next((place for place in range(head + 1, len(adjectives)) if not adjectives[place]), len(adjectives))
        found = {place: each for place, each in enumerate(adjectives[:end]) if each and place != head}
        has_noun_after = end < len(adjectives) and words[end].islower()
        return {n: each for n, each in found.items() if n < head or not (has_noun_after and each.may_be("genitive"))}

    def number(self, words: Phrase) -> str:
        if not words:
            return ""
        head = self.head(words)
        noun, adjectives = self.language.lower(words[head]), self._agreeing(words, head).values()
        if noun in self.row.plural_terms or self.headword(noun) in self.row.plural_terms:
            return "plural"
        if any(each.may_be("only_plural") for each in adjectives):
            return "plural"
        if adjectives and not any(each.may_be("plural") for each in adjectives):
            return "singular"
        return "" if self.adjective(noun) else super().number(words)

    def is_plural_only(self, words: Phrase, usage: Usage | None) -> bool:
        noun = self.language.lower(words[self.head(words)])
        return self.headword(noun) in self.row.plural_terms or super().is_plural_only(words, usage)

    def cite(self, words: Phrase, usage: Usage | None, *, plural: bool) -> Phrase | None:
        head = self.head(words)
        written = self.language.lower(words[head])
        if self.word_class(written) in ("adjective", "verb", "adverb"):
            return None
        agreeing = self._agreeing(words, head)
        if words[head].isupper() or not written[-1].isalpha():  # an acronym has no ending, and shows no gender
            return None if agreeing else words
        if not plural and any(each.may_be("m") and not each.may_be("plural") for each in agreeing.values()):
            return words
        noun = self._nominative(written, usage, plural)
        # A word with no ending is a genitive plural only if something says so: Czech "tar" is not from "tara".
        is_plural = any(each.may_be("only_plural") for each in agreeing.values()) or self.stems(written)
        if noun and noun[:-1] == written and usage and not is_plural and not usage.count(noun):
            return words
        if not noun or (self.is_coordinated(words) and words[head + 1 :] and noun != written):
            return None
        gender = "plural" if plural or noun in self.row.plural_terms else self._gender(noun, written, agreeing)
        if agreeing and not gender:
            return None
        if noun == written and self._is_governed(agreeing, head, gender):
            agreeing = {place: each for place, each in agreeing.items() if place < head}
        cited = {place: each.form(gender) for place, each in agreeing.items()} | {head: noun}
        return [cited.get(place, word) for place, word in enumerate(words)]

    def _is_governed(self, agreeing: dict[int, Adjective], head: int, gender: str) -> bool:
        """Whether an adjective after an uninflected head is a noun of its own: "leczenie chorych"."""
        return (
            any(place > head and each.may_be("only_plural") for place, each in agreeing.items()) and gender != "plural"
        )

    def _nominative(self, written: str, usage: Usage | None, plural: bool) -> str | None:
        first, hyphen, last = written.rpartition("-")
        lemma = last if last in self.row.invariable else self.known_lemma(last)
        if usage and lemma != last and last not in self.irregular:  # "tablety" may be from "tablet" or "tableta"
            lemma = self._declined_from(last, usage.count) or lemma
        if not lemma and self.genders.get(last) != "inflected" and self.guessed_stem(last) == last:
            lemma = last
        if plural and lemma not in self.row.plural_terms:
            return written if written.endswith(self.row.plural_endings) else None
        if self.inflects_first_part(first) and lemma != last:
            first = self.known_lemma(first) or first
        return first + hyphen + lemma if lemma else None

    def _gender(self, noun: str, written: str, agreeing: dict[int, Adjective]) -> str:
        by_ending = self.genders.get(noun) or "m"
        for adjective in agreeing.values():
            if adjective.may_be("only_f"):
                return "f"
            if adjective.may_be("never_f") and by_ending == "f":
                return "m"
            shown = [gender for gender in "mfn" if adjective.form(gender) == adjective.stem + adjective.ending]
            if noun == written and len(shown) == 1 and not adjective.may_be("plural") and not adjective.may_be("other"):
                return shown[0]
        return by_ending if by_ending in ("m", "f", "n") else ""

    def noun_phrase(self, words: Phrase, usage: Usage | None) -> float:
        head = self.head(words)
        chance = AS_HEAD[self.class_in_text(words[head], usage)]
        last = len(words) - 1
        if last > head and last not in self._agreeing(words, head):
            name = self.class_in_text(words[last], usage)
            # Polish adjectives may follow any noun of the phrase.
            follows_noun = name == "adjective" and self.row.adjectives_follow and last > head + 1
            chance *= 0.8 if name == "other" or follows_noun else AS_HEAD[name]
        elif last > head and not self.row.adjectives_follow:
            chance *= 0.3
        return chance
