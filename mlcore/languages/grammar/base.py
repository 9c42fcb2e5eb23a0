"""What can be told of any language from a lemma dictionary, a frequency list and a row."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from mlcore.languages.dictionary import LemmaDictionary, has_dictionary, lemma_dictionary
from mlcore.languages.rows import ByEnding

if TYPE_CHECKING:
    from mlcore.languages.base import Language
    from mlcore.languages.usage import Usage

Phrase = Sequence[str]
"""The tokens of a term, as they are written."""

WORDS_REMEMBERED = 100_000
SHORTEST_STEM = 3
SHORTEST_PART = 4
SURE_PART = 6
LONGEST_WORD = 64
"""A longer word is left as it is: taking one apart costs the square of its length."""
LONGEST_INFLECTION = 4
AS_HEAD = {"noun": 1.0, "": 0.85, "adjective": 0.2, "verb": 0.1, "adverb": 0.05, "other": 0.05}
AS_MODIFIER = {"verb": 0.3, "adverb": 0.5}


class Grammar:
    """Methods that take one word take it in lower case."""

    head_is_last = True
    capitalises_nouns = False

    def __init__(self, language: "Language") -> None:
        self.language, self.row = language, language.row
        self.irregular = dict(self.row.irregular)
        self.classes, self.genders = ByEnding(self.row.classes), ByEnding(self.row.genders)
        self.inflections = sorted(self.row.inflections, key=len)
        self._rules: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for old, new in self.row.plurals:
            self._rules[old[-1]].append((old, new))
        self._inflections = frozenset(self.inflections)
        self.headword = lru_cache(WORDS_REMEMBERED)(self._headword)
        self.listed = lru_cache(WORDS_REMEMBERED)(self.look_up)
        self.word_class = lru_cache(WORDS_REMEMBERED)(self.find_word_class)

    @cached_property
    def dictionary(self) -> LemmaDictionary | None:
        code = self.language.code_in(has_dictionary)
        return lemma_dictionary(code) if code else None

    # Words

    def look_up(self, form: str) -> str | None:
        """The dictionary's lemma, in lower case unless it is a name, for a form with just these capitals."""
        lemma = self.dictionary.get(form) if self.dictionary else None
        negation = self.row.negation
        if lemma and negation and form.startswith(negation) and not lemma.startswith(negation):
            return negation + lemma
        return lemma

    def has_capital(self, title: str) -> bool:
        """Whether the word keeps this capital inside a sentence."""
        lemma = self.listed(title)
        return bool(lemma and lemma[0].isupper() and not self.listed(self.language.lower(title)))

    def capitalised(self, words: Phrase) -> Phrase:
        """With the capitals that the words' places in the phrase call for."""
        return words

    def knows(self, word: str) -> bool:
        """Whether a dictionary has the word in lower case."""
        return bool(self.listed(word))

    def vouches(self, form: str, lemma: str) -> bool:
        """Whether a dictionary that is surer than the general one has the two as forms of one word."""
        return self.irregular.get(form) == lemma

    def is_attested(self, word: str, usage: "Usage | None" = None) -> bool:
        return bool((usage and usage.count(word)) or self.listed(word) or self.language.frequency(word))

    def is_infinitive(self, lemma: str) -> bool:
        return lemma.endswith(self.row.infinitives) and self.classes.get(lemma) in ("", "verb")

    def stems(self, word: str) -> list[str]:
        """The word less each inflection that it may have, the shortest first."""
        cuts = range(max(SHORTEST_STEM, len(word) - LONGEST_INFLECTION), len(word))
        return [word[:cut] for cut in cuts if word[cut:] in self._inflections]

    def _headword(self, word: str) -> str:
        """What a word's inflections have in common: its lemma as a noun or adjective or, failing that, a stem."""
        if word in self.irregular or word in self.row.invariable:
            return self.irregular.get(word, word)
        first, hyphen, last = word.rpartition("-")
        if not first or not last:
            return self.find_headword(word)
        return (self.headword(first) if self.inflects_first_part(first) else first) + hyphen + self.headword(last)

    def inflects_first_part(self, first: str) -> bool:
        """Where the head stands first, a hyphen may join two nouns that both inflect: "mots-clés"."""
        is_noun = not self.head_is_last and len(first) > SHORTEST_STEM and not first.endswith(("o", "о"))
        return is_noun and first not in self.language.function_words and bool(self.listed(first))

    def entry_word(self, word: str) -> str:
        """The word's part of an entry's key."""
        return self.headword(word)

    def find_headword(self, word: str) -> str:
        if word in self.language.function_words or word.isdigit():
            return word
        return self.known_lemma(word) or self.guessed_stem(word)

    def known_lemma(self, word: str) -> str | None:
        """From the surest evidence to the least: a short word at the end of a long one may be there by chance."""
        return (
            self.nominal_lemma(word)
            or self._compound_lemma(word, SURE_PART)
            or self.lemma_by_ending(word)
            or self._compound_lemma(word, SHORTEST_PART)
            or self._siblings_lemma(word)
        )

    def lemma_by_ending(self, word: str) -> str | None:
        return next(iter(self.lemmas_by_ending(word)), None)

    def lemmas_by_ending(self, word: str) -> list[str]:
        rules = self._rules.get(word[-1:], ())
        return [word[: -len(old)] + new for old, new in rules if word.endswith(old) and word != old]

    def guessed_stem(self, word: str) -> str:
        return next(iter(self.stems(word)), word) if self.inflections else self.language.stem(word)

    def nominal_lemma(self, word: str) -> str | None:
        lemma = self.irregular.get(word) or self.listed(word) or self.listed(word.capitalize())
        if not lemma or (self.is_infinitive(lemma := self.language.lower(lemma)) and lemma != word):
            return None
        return lemma

    def _in_use(self, guesses: list[str]) -> Iterable[str]:
        """Far quicker than the dictionary, so it goes first where many guesses are tried."""
        return filter(self.language.frequencies.get, guesses) if self.language.frequencies else guesses

    def _compound_lemma(self, word: str, shortest: int) -> str | None:
        places = range(SHORTEST_STEM, len(word) - shortest + 1) if self.row.compounds else ()
        for part in self._in_use([word[at:] for at in places]):
            at, lemma = len(word) - len(part), self.nominal_lemma(part)
            if lemma and len(lemma) >= SHORTEST_PART and lemma[0] == word[at] and self.language.frequency(lemma) > 1e-7:
                return word[:at] + lemma
        return None

    def part_starts(self, word: str, usage: "Usage | None") -> Iterator[int]:
        """Where a compound's last part may begin: it is long, or it follows a word or two."""

        def is_word(part: str) -> bool:  # perhaps with the letter that joins it to the next
            if len(part) < SHORTEST_PART:  # any three letters are in use
                return bool(self.listed(part) or self.nominal_lemma(part) or (usage and usage.count(part)))
            return any(self.is_attested(each, usage) for each in {part, part.removesuffix("s")})

        for at in range(SHORTEST_STEM, len(word) - SHORTEST_STEM + 1) if self.row.compounds else ():
            halves = ((word[:cut], word[cut:at]) for cut in range(SHORTEST_PART, at - SHORTEST_PART + 1))
            if len(word) - at >= SURE_PART or is_word(word[:at]) or any(all(map(is_word, each)) for each in halves):
                yield at

    def _siblings_lemma(self, word: str) -> str | None:
        """A dictionary often has only some forms of a word."""
        stems = [stem for stem in (*self.stems(word), word) if len(stem) >= SHORTEST_PART and self.inflections]
        siblings = self._in_use([stem + ending for stem in stems for ending in ("", *self.inflections)])
        return next(
            (lemma for lemma in map(self.nominal_lemma, siblings) if lemma and not self.is_infinitive(lemma)), None
        )

    def lemmas(self, word: str) -> set[str]:
        found = {word, self.headword(word)}
        if lemma := self.listed(word):
            found.add(self.language.lower(lemma))
        # The dictionary gives a form one lemma, so a form that two words share needs its stem to meet the other.
        if not self.inflections:
            return found | {self.language.stem(word) + "-"} if lemma != word or len(word) > 4 else found
        stems = [word, *self.stems(word)]
        return found | {stem + "-" for stem in stems if len(stem) > SHORTEST_PART or not lemma}

    def find_word_class(self, word: str) -> str:
        if word in self.language.function_words or not any(map(str.isalpha, word)):
            return "other"
        lemma = self.listed(word) or word
        return self.classes.get(lemma, 2) or ("verb" if self.listed(word) and self.is_infinitive(lemma) else "")

    def sure_class(self, word: str) -> str:
        """The part of speech of a word as it is written, or nothing if it could have another."""
        lower = self.language.lower(word)
        return "noun" if self.classes.get(lower, SHORTEST_STEM) == "noun" == self.word_class(lower) else ""

    def class_in_text(self, word: str, usage: "Usage | None") -> str:
        """A word's part of speech, where the words before it in the text overrule its looks."""
        name = self.word_class(self.language.lower(word))
        if word.isupper() and len(word) > 1:
            return "noun"
        if not usage or name not in ("", "verb"):
            return name
        word = self.language.lower(word)
        as_noun, as_verb = usage.after_any(self.row.before_nouns, word), usage.after_any(self.row.before_verbs, word)
        if as_verb > 2 * as_noun and 5 * as_verb > usage.count(word):
            return "verb"
        return "noun" if as_noun > as_verb and 8 * as_noun > usage.count(word) else name

    # Phrases

    def lowered(self, words: Phrase) -> list[str]:
        return [self.language.lower(word) for word in words]

    def nucleus(self, words: Phrase) -> int:
        """How many words come before the first preposition, or the like: the head and what agrees with it."""
        for place, word in enumerate(words):
            lower = self.language.lower(word)
            is_letter = len(word) == 1 and word.isupper()
            if (
                place
                and lower[0] != "'"
                and lower in self.language.function_words
                and lower not in self.row.conjunctions
                and not is_letter
            ):
                return place
        return len(words)

    def head(self, words: Phrase) -> int:
        places = [place for place in range(self.nucleus(words)) if len(words[place]) > 1 and not words[place].isdigit()]
        return places[-1 if self.head_is_last else 0] if places else 0

    def is_coordinated(self, words: Phrase) -> bool:
        return not self.row.conjunctions.isdisjoint(self.lowered(words[: self.nucleus(words)]))

    def number(self, words: Phrase) -> str:
        if not words or not self.row.plural_endings:
            return ""
        head = self.language.lower(words[self.head(words)])
        if self.headword(head) == head:
            return "singular"
        return "plural" if head.endswith(self.row.plural_endings) else ""

    def is_plural_only(self, words: Phrase, usage: "Usage | None") -> bool:
        """Whether a phrase that a text has only in the plural should stay so."""
        return self.language.lower(words[self.head(words)]) in self.row.plural_terms or self.is_name(words)

    @cached_property
    def _plural_phrases(self) -> list[str]:
        return [self.language.entry_key(phrase.replace("_", " ")) for phrase in self.row.plural_phrases]

    def has_plural_phrase(self, term: str) -> bool:
        """Whether the term's head is in a phrase that has no singular, such as "vías respiratorias"."""
        words = self.language.words(term)
        head = self.head(words) if self._plural_phrases else 0
        around = (words[first:last] for first in range(max(0, head - 1), head + 1) for last in (first + 2, first + 3))
        return any(self.language.entry_key(" ".join(part)) in self._plural_phrases for part in around)

    def is_name(self, words: Phrase) -> bool:
        return len(words) > 1 and words[0].istitle() and words[self.head(words)].istitle()

    def cite(self, words: Phrase, usage: "Usage | None", *, plural: bool) -> Phrase | None:
        """The words of the dictionary form, one for one, or None if it cannot be made with confidence."""
        if len(words) > 1 or plural:
            return None
        word = self.language.lower(words[0])
        lemma = self.nominal_lemma(word) if words[0][1:].islower() or words[0] == word else word
        # A longer lemma is most often the infinitive of a verb that shares the form.
        return (
            [lemma] if lemma and len(lemma) <= len(word) and word.startswith(lemma[: max(2, len(lemma) - 2)]) else None
        )

    def noun_phrase(self, words: Phrase, usage: "Usage | None") -> float:
        head = self.head(words)
        chance = AS_HEAD[self.class_in_text(words[head], usage)]
        for place in {0, len(words) - 1} - {head}:
            chance *= self.edge_chance(words, place, usage)
        return chance

    def edge_chance(self, words: Phrase, place: int, usage: "Usage | None") -> float:
        """How well a word that is not the head begins or ends a noun phrase."""
        name = self.class_in_text(words[place], usage)
        needs_noun = place and self.head_is_last and len(words[place]) > 1 and name != "other"
        return AS_HEAD[name] if needs_noun else AS_MODIFIER.get(name, 1.0)
