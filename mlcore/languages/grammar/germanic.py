"""German and Dutch: adjectives stand before their noun, and take an ending by its gender."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise

from mlcore.languages.evidence import is_borne_out
from mlcore.languages.grammar.base import AS_HEAD, SHORTEST_PART, SHORTEST_STEM, SURE_PART, Grammar, Phrase
from mlcore.languages.keys import unaccented
from mlcore.languages.usage import Usage

INFLECTIONS = re.compile("(?:e[rnm]?|(?<![isu])s|(?<=[lr])n){1,3}$")
OTHER_FORMS = 4
GENITIVE = re.compile("[^aiousy]s$")
LATIN_ENDINGS = ("um", "us", "is")


class GermanicGrammar(Grammar):
    @cached_property
    def _adjective_endings(self) -> set[str]:
        return {ending for endings in self.row.adjectives[0].values() for ending in endings}

    def adjective_stem(self, word: str) -> str | None:
        """An adjective without its ending, or None if the word has no such ending."""
        endings = self._adjective_endings
        cut = -2 if word[-2:] in endings else -1 if word[-1:] in endings else None
        return word[:cut] if cut and len(word) > 3 else None

    def bare_adjective(self, word: str) -> str:
        """Dutch spells it anew: "grote", "groot"."""
        stem, lemma = self.adjective_stem(word), self.listed(word)
        is_its_own = stem and lemma and lemma[:2] == word[:2] and not self.is_infinitive(lemma)
        return lemma if lemma and is_its_own else stem or word

    def agrees(self, word: str) -> bool:
        """Whether a word, as it is written before a noun, is an adjective with an ending."""
        return word.islower() and self.adjective_stem(word) is not None and self.word_class(word) != "noun"

    def singular(self, word: str, usage: Usage | None) -> str:
        last = word.rpartition("-")[2]
        if not word.endswith(self.row.plural_endings or "") or last in self.row.invariable:
            return word
        return self.headword(word) if self.known_lemma(last) else self._shortest_in_text(word, usage)

    def _shortest_in_text(self, word: str, usage: Usage | None) -> str:
        """The text knows its own words best."""
        return next((stem for stem in self.stems(word) if usage and usage.count(stem)), word)

    def gender(self, noun: str, usage: Usage | None) -> str:
        """One letter, or nothing if neither the noun's articles in the text nor the row's lists tell."""
        noun = noun.rpartition("-")[2]
        # A compound has the gender of its last part.
        parts = [noun[at:] for at in self.part_starts(noun, usage) if len(noun) - at >= SHORTEST_PART]
        part = next((part for part in parts if self.nominal_lemma(part) == part), noun)
        listed = next(filter(None, map(self._nouns.get, (noun, *parts))), "") or self.gender_by_ending(noun, part)
        votes = Counter[str]()
        for further, before in (each for word in {noun, part} if usage for each in usage.contexts(word)):
            stem = self.word_class(before) == "adjective" and self.adjective_stem(before)
            article = f"{further}_{before.removeprefix(stem)}" if stem else before
            if not (article in self.row.articles.get("plural", ()) and noun.endswith(("e", "er", "el", "en"))):
                votes.update(self._articles.get(article) or self._articles.get(article.removeprefix(further), ""))
        (best, most), (_, next_most) = [*votes.most_common(2), ("", 0), ("", 0)][:2]
        if listed and 4 * (votes[listed] + 1) > most:
            return listed
        return best if most > next_most else ""

    def gender_by_ending(self, noun: str, last_part: str) -> str:
        return self.genders.get(noun, SHORTEST_STEM)

    @cached_property
    def _nouns(self) -> dict[str, str]:
        return {noun: gender for gender, nouns in self.row.nouns.items() for noun in nouns}

    @cached_property
    def _articles(self) -> dict[str, str]:
        return {word: genders for genders, words in self.row.articles.items() if genders != "plural" for word in words}

    def number(self, words: Phrase) -> str:
        if not words:
            return ""
        head = self.language.lower(words[self.head(words)])
        if head.endswith(tuple(self.row.plural_terms)):
            return "plural"
        return "singular" if words[self.head(words)].isupper() or self.singular(head, None) == head else "plural"

    def is_plural_only(self, words: Phrase, usage: Usage | None) -> bool:
        head = self.language.lower(words[self.head(words)])
        return head.endswith(tuple(self.row.plural_terms)) or self.is_name(words)

    def cite(self, words: Phrase, usage: Usage | None, *, plural: bool) -> Phrase | None:
        head = self.head(words)
        written = self.language.lower(words[head])
        if self.is_coordinated(words[head:]):
            return None
        if self.is_coordinated(words) and not all(self.agrees(w) or w in self.row.conjunctions for w in words[:head]):
            return None
        if len(words) == 1 and words[0].islower() and (name := self.class_in_text(written, usage)) not in ("", "noun"):
            return [self.bare_adjective(written)] if name == "adjective" else words
        if words[head].islower() and self.class_in_text(written, usage) == "verb":
            return None
        noun = words[head] if words[head][-1].isupper() else written if plural else self.singular(written, usage)
        if words[head][:-1].isupper() and len(written) > 2 and not plural:
            noun = written.removesuffix("s") if words[head].endswith("s") else words[head]
        modifiers = list(words[:head])
        if any(map(self.agrees, modifiers)):
            if plural and written.endswith("n") and not self.is_plural_only(words, usage):  # it may be a dative
                return None
            gender = "plural" if plural else self.gender(self.language.lower(noun), usage)
            if not gender:
                return None
            modifiers = [self.declined(word, gender) if self.agrees(word) else word for word in modifiers]
        return [*modifiers, noun, *words[head + 1 :]]

    def declined(self, adjective: str, gender: str) -> str:
        [ending] = self.row.adjectives[0][gender]
        return (self.adjective_stem(adjective) or adjective) + ending if ending else self.bare_adjective(adjective)

    def find_word_class(self, word: str) -> str:
        name = super().find_word_class(word)
        stem = self.adjective_stem(word)
        return name or (self.classes.get(stem, 2) if stem and not self.listed(word) else "")


class GermanGrammar(GermanicGrammar):
    """Nouns show by their capital."""

    capitalises_nouns = True

    def _noun(self, word: str) -> str | None:
        lemma = self.listed(word.capitalize())
        return lemma.lower() if lemma and lemma[0].isupper() else None

    def _adjective(self, word: str) -> str | None:
        stem = self.adjective_stem(word)
        return stem if stem and self.listed(word) == stem else None

    def nominal_lemma(self, word: str) -> str | None:
        return self.irregular.get(word) or self._noun(word)

    def find_headword(self, word: str) -> str:
        """A stem rather than a word, so that the forms that the dictionary lists meet those that it lacks."""
        if word in self.language.function_words or len(word) <= SHORTEST_STEM:
            return word
        noun, stem = self.nominal_lemma(word), self._adjective(word)
        if stem and noun in (None, stem + "e", stem + "er"):  # the dictionary lists adjectives as nouns too
            return self._stripped(stem)
        if not noun and (lemma := self.listed(word)):
            return word if lemma == word and self.is_infinitive(lemma) else self._stripped(word)
        guess = noun or self.known_lemma(word) or word
        if noun or (word.startswith(guess) and self._noun(guess) == guess):
            return guess.removesuffix("e") if len(guess) > SURE_PART else guess
        is_irregular = unaccented(word).startswith(unaccented(guess)) or guess.endswith(LATIN_ENDINGS)
        return self._stripped(guess if is_irregular and not word.startswith(guess) else word)

    def _stripped(self, word: str) -> str:
        return word[: match.start()] if (match := INFLECTIONS.search(word, SHORTEST_PART)) else word

    def singular(self, word: str, usage: Usage | None) -> str:
        first, hyphen, last = word.rpartition("-")
        if last in self.row.invariable or not last:
            return word
        if lemma := self.nominal_lemma(last):
            return first + hyphen + lemma
        shortest = self._shortest_in_text(last, usage)
        lemma = self.known_lemma(shortest) or shortest
        is_chance = shortest != last and not is_borne_out(self.language, shortest, lemma, usage)
        return first + hyphen + (shortest if is_chance else lemma)

    def lemmas(self, word: str) -> set[str]:
        first, hyphen, last = word.rpartition("-")
        lemma, noun = self.listed(last), self._noun(last)
        found = {last, self.headword(last), self.singular(last, None), (lemma or last).lower(), noun or last}
        if not noun or not lemma or self._adjective(last) or self.is_infinitive(lemma):
            found.update(self.stems(last) if not noun else ())
        return {first + hyphen + form for form in found}

    def gender_by_ending(self, noun: str, last_part: str) -> str:
        """A noun in -e is feminine only if it has no form in -es, as "Code" and "Gelände" have."""
        frequency = self.language.frequency
        is_other = any(OTHER_FORMS * frequency(each + "s") > frequency(each + "n") for each in (noun, last_part))
        return "" if is_other and noun.endswith("e") else super().gender_by_ending(noun, last_part)

    def has_capital(self, title: str) -> bool:
        word = title.lower()
        if word in self.language.function_words or self.word_class(word) == "adjective":
            return False
        return bool(self._noun(word)) or not self.listed(word)

    def capitalised(self, words: Phrase) -> Phrase:
        """An adjective before a noun has no capital, even where it could be a noun itself."""
        return [
            word.lower() if word.istitle() and after.istitle() and self._is_declined_adjective(word.lower()) else word
            for word, after in pairwise([*words, ""])
        ]

    def _is_declined_adjective(self, word: str) -> bool:
        return bool(self._adjective(word) or self.classes.get(self.adjective_stem(word) or "", 2) == "adjective")

    def head(self, words: Phrase) -> int:
        """The first noun; a second one is a genitive or a name."""
        nouns = (place for place in range(self.nucleus(words)) if not words[place].islower() and len(words[place]) > 1)
        return next((place for place in nouns if not self._is_place_name(words, place)), super().head(words))

    def _is_place_name(self, words: Phrase, place: int) -> bool:
        """An adjective with a capital: "Europäischen Union"."""
        return place + 1 < len(words) and self.word_class(words[place].lower()) == "adjective"

    def agrees(self, word: str) -> bool:
        return self.adjective_stem(word) is not None and word.lower() not in self.language.function_words

    def is_name(self, words: Phrase) -> bool:
        return self.head(words) > 0 and words[0].istitle()

    def number(self, words: Phrase) -> str:
        head = words[self.head(words)].lower() if words else ""
        if self.word_class(head) not in ("", "noun"):
            return ""
        is_genitive = (
            head.endswith("s") and self.gender(self.singular(head, None), None) != "f" and not head.endswith("os")
        )
        return "singular" if is_genitive else super().number(words)

    def bare_adjective(self, word: str) -> str:
        return word if self.listed(word) == word and not word.endswith("e") else self.adjective_stem(word) or word

    def cite(self, words: Phrase, usage: Usage | None, *, plural: bool) -> Phrase | None:
        head = self.head(words)
        if head and words[head - 1].endswith("es") and self._is_declined_adjective(words[head - 1].lower()):
            return None if plural else words  # only an uninflected neuter follows that ending
        after = words[head + 1] if head + 1 < len(words) else ""
        is_latin = after.islower() and after not in self.language.function_words  # "Lichen striatus"
        cited = super().cite(words, usage, plural=plural)
        is_unchanged = cited and cited[head].lower() == words[head].lower()
        if is_unchanged and GENITIVE.search(words[head]) and not self.known_lemma(words[head].lower()):
            return None
        return [*cited[:head], *words[head:]] if cited and is_latin else cited

    def find_word_class(self, word: str) -> str:
        if word in self.language.function_words or not any(map(str.isalpha, word)):
            return "other"
        noun, lemma = self._noun(word), self.listed(word)
        by_ending = self.classes.get(word, 2) or self.classes.get(self.adjective_stem(word) or "", 2)
        if by_ending == "adjective" or (not noun and by_ending):
            return by_ending
        if noun or not lemma:
            return "noun" if noun or self.known_lemma(word) else ""
        return "verb" if self.is_infinitive(lemma) and not self._adjective(word) else "adjective"

    def sure_class(self, word: str) -> str:
        """A label may be a verb or an adjective with a capital."""
        last = word.lower().rpartition("-")[2]
        is_other = (lemma := self.listed(last)) and lemma.islower() and self.classes.get(last) != "noun"
        return "noun" if word[0].isupper() and self.word_class(last) == "noun" and not is_other else ""

    def class_in_text(self, word: str, usage: Usage | None) -> str:
        spellings = usage.spellings(word.lower()) if usage else None
        if spellings and 2 * spellings[word.lower()] < spellings.total():
            return "noun"
        name = self.word_class(word.lower())
        return "adjective" if spellings and name in ("", "noun") else name

    def noun_phrase(self, words: Phrase, usage: Usage | None) -> float:
        head = self.head(words)
        chance = AS_HEAD[self.class_in_text(words[head], usage)]
        if head and not self.agrees(words[head - 1]) and words[head - 1].islower():
            chance *= 0.6 if usage is None or self.class_in_text(words[head - 1], usage) == "noun" else 0.25
        after = words[head + 1] if head + 1 < len(words) and not words[head].islower() else ""
        if after.islower() and after not in self.language.function_words and self.listed(after):
            # Only a genitive's adjective may follow: "Träger künstlicher Herzklappen", but not "Datei öffnen".
            chance *= 1 if head + 2 < len(words) and after.endswith(("er", "en")) else AS_HEAD["verb"]
        if head < len(words) - 1 and self.listed(words[-1].lower()) and len(words[-1]) > 2:
            chance *= AS_HEAD[self.class_in_text(words[-1], usage)]
        return chance
