"""Russian, for which pymorphy3 gives every reading of a word and makes any form.

It is slow, so most headwords come from the lemma dictionary, as in other languages.
"""

from functools import cache, lru_cache
from typing import Any

import regex
from rapidfuzz.distance import Prefix

from mlcore.languages.grammar.base import AS_HEAD, SURE_PART, WORDS_REMEMBERED, Grammar, Phrase
from mlcore.languages.usage import Usage

CYRILLIC_END = regex.compile(r"[а-яё]{2}$")
PARTICIPLE_END = regex.compile("(?<=[уюая]щ|вш)(?:и[йехм]|ими|ая|ую|е[ейм]|его|ему)(?:ся)?$")
ADJECTIVES = ("ADJF", "PRTF")
CLASSES = {
    "NOUN": "noun", "ADJF": "adjective", "ADJS": "adjective", "PRTF": "adjective", "COMP": "adjective",
    "VERB": "verb", "INFN": "verb", "PRTS": "verb", "GRND": "verb", "ADVB": "adverb", "PRED": "adverb",
}  # fmt: skip
CASES = {"gen2": "gent", "loc2": "loct", "acc2": "accs"}
NAMES = frozenset({"Name", "Surn", "Patr"})
LONGEST_AMBIGUOUS = 7
UNLIKELY = 0.02


@cache
def _analyser() -> Any:
    import pymorphy3  # only a project with Russian pays for it

    return pymorphy3.MorphAnalyzer()


@lru_cache(WORDS_REMEMBERED)
def _readings(word: str) -> tuple[Any, ...]:
    """The likeliest first. Without a capital, a word is no name if it can be anything else."""
    lower = word.lower()
    if word != lower:
        return _all_readings(lower)
    return tuple(each for each in _all_readings(lower) if not NAMES & each.tag.grammemes) or _all_readings(lower)


@lru_cache(WORDS_REMEMBERED)
def _all_readings(word: str) -> tuple[Any, ...]:
    return tuple(_analyser().parse(word)) if CYRILLIC_END.search(word) else ()


def _has_known_end(reading: Any) -> bool:
    """Whether the dictionary has the word less some prefix."""
    analyser, known, *_ = reading.methods_stack[0]
    prefix = len(reading.word) - len(known)
    return type(analyser).__name__ == "DictionaryAnalyzer" and len(reading.normal_form) - prefix >= SURE_PART


def _inflected(reading: Any, wanted: set[str]) -> str | None:
    """Of several forms that fit, the one most like the word: "высшее" for "высшего", and not "высочайшее"."""
    if wanted <= reading.tag.grammemes:
        return reading.word
    kept = {"PRTF", "ADJF", "NOUN", "actv", "pssv", "past", "pres"} & reading.tag.grammemes
    fitting = [form.word for form in reading.lexeme if wanted | kept <= form.tag.grammemes]
    return max(fitting, key=lambda form: (form == reading.word, Prefix.similarity(form, reading.word)), default=None)


def _agree(adjective: Any, noun: Any) -> bool:
    a, n = adjective.tag, noun.tag
    if a.POS not in ADJECTIVES or a.number != n.number or CASES.get(a.case, a.case) != CASES.get(n.case, n.case):
        return False
    if a.case == "accs" and a.animacy and n.animacy and a.animacy != n.animacy:
        return False
    return bool(a.number == "plur" or a.gender == n.gender or not n.gender)


class RussianGrammar(Grammar):
    head_is_last = False

    def find_headword(self, word: str) -> str:
        """Short nouns share forms, and the dictionary may name the rarer one: "тесто" for "теста"."""
        best = next(iter(_readings(word)), None) if len(word) <= LONGEST_AMBIGUOUS else None
        is_noun = best and best.is_known and best.tag.POS == "NOUN" and word not in self.language.function_words
        return best.normal_form if best and is_noun else super().find_headword(word)

    def entry_word(self, word: str) -> str:
        """The dictionary files some forms of a participle under its verb, and others under a noun."""
        return word[: match.start()] if (match := PARTICIPLE_END.search(word)) else self.headword(word)

    def lemmas(self, word: str) -> set[str]:
        found = {word, self.headword(word)}
        return found | {reading.normal_form for reading in _readings(word) if reading.is_known}

    def find_word_class(self, word: str) -> str:
        readings = _readings(word)
        if word in self.language.function_words or not readings:
            return "" if any(map(str.isalpha, word)) and word not in self.language.function_words else "other"
        as_noun = sum(reading.score for reading in readings if reading.tag.POS == "NOUN")
        return "noun" if as_noun > 0.3 else CLASSES.get(readings[0].tag.POS, "other")

    def _odds(self, noun: Any, usage: Usage | None) -> float:
        """Of the nouns that a word may be from, the best is the one whose other forms are in use too."""
        odds = noun.score * (1.5 if noun.tag.case == "nomn" else 1)
        lemmas = {reading.normal_form for reading in _readings(noun.word) if reading.tag.POS == "NOUN"}
        if not usage or (noun.is_known and len(lemmas) == 1):
            return odds
        forms = {form.word.replace("ё", "е") for form in noun.lexeme}
        if noun.is_known:
            return odds * 3 ** sum(bool(usage.count(form)) for form in forms)
        odds *= 20 if noun.word == noun.normal_form and not noun.word.endswith("а") else 1
        is_rare_form = {"plur", "gent"} in noun.tag and not noun.word.endswith(("ов", "ев"))
        return odds**0.3 * 3 ** self._forms_in_use(noun, usage) * (0.1 if is_rare_form or "Fixd" in noun.tag else 1)

    def _parse(self, words: Phrase, usage: Usage | None = None) -> dict[int, Any]:
        """The head's reading, last, after those of the adjectives before it; empty if there is no such noun."""
        best: tuple[float, dict[int, Any]] = (0, {})
        for head, word in enumerate(words):
            for noun in _readings(word):
                if noun.tag.POS == "NOUN" and (
                    head or noun.score > UNLIKELY or self.word_class(word.lower()) == "noun"
                ):
                    agreeing = self._agreeing(words, head, noun)
                    score = self._odds(noun, usage) * 1e9**head
                    if agreeing is not None and score > best[0]:
                        best = (score, agreeing | {head: noun})
            if not self._may_precede(word):
                break
        return best[1]

    def _may_precede(self, word: str) -> bool:
        lower = word.lower()
        is_adjective = any(reading.tag.POS in ADJECTIVES for reading in _readings(lower))
        return is_adjective or lower in self.row.conjunctions or self.word_class(lower) == "adverb"

    def _agreeing(self, words: Phrase, head: int, noun: Any) -> dict[int, Any] | None:
        found = {}
        for place, word in enumerate(self.lowered(words[:head])):
            if reading := next((each for each in _readings(word) if _agree(each, noun)), None):
                found[place] = reading
            elif word not in self.row.conjunctions and self.word_class(word) != "adverb":
                return None
        return found if found or not head else None

    def head(self, words: Phrase) -> int:
        return max(self._parse(words), default=0)

    def number(self, words: Phrase) -> str:
        parse = self._parse(words)
        return {"sing": "singular", "plur": "plural"}.get(parse[max(parse)].tag.number, "") if parse else ""

    def is_plural_only(self, words: Phrase, usage: Usage | None) -> bool:
        parse = self._parse(words)
        noun = parse[max(parse)]
        plural = noun.inflect({"nomn", "plur"})
        is_listed = plural and self.language.fold(plural.word) in self.row.plural_terms
        return bool("Pltm" in noun.tag or is_listed or (max(parse) and words[max(parse)].istitle()))

    def cite(self, words: Phrase, usage: Usage | None, *, plural: bool) -> Phrase | None:
        parse = self._parse(words, usage)
        if not parse:
            return self._cite_other(words)
        head = max(parse)
        after = self.lowered(words[head + 1 :])
        if after[:1] and after[0] in self.row.conjunctions and len(after) == 2:  # "голова и шея"
            alike = [reading for reading in _readings(after[1]) if reading.tag.case == parse[head].tag.case]
            parse.update(zip([head + 2], alike, strict=False))
        elif len(after) == 1 and words[-1].istitle() and NAMES & parse[head].tag.grammemes:
            alike = [reading for reading in _readings(words[-1]) if reading.tag.case == parse[head].tag.case]
            parse.update(zip([head + 1], alike, strict=False))
        elif len(after) == 1:
            agreeing = [reading for reading in _readings(after[0]) if _agree(reading, parse[head])]
            parse.update(zip([head + 1], agreeing, strict=False))
        noun = parse[head].tag
        number = "plur" if plural or "Pltm" in noun else "sing"
        cited = list(words)
        for place, reading in parse.items():
            wanted = {"nomn", number}
            if reading.tag.POS in ADJECTIVES and number == "sing":
                wanted.add(noun.gender or "masc")
            if not words[place].isupper():
                form = _inflected(reading, wanted) or _inflected(reading, {"nomn"})
                if not form:
                    return None
                cited[place] = self._spelled_like(words[place], form)
        return cited if self.lowered(cited) == self.lowered(words) or not self._is_guess(parse[head], usage) else None

    def _is_guess(self, noun: Any, usage: Usage | None) -> bool:
        """A word that the dictionary lacks may be from "альпак" or from "альпака". Only the instrumental tells."""
        if noun.is_known or (_has_known_end(noun) and len(noun.normal_form) <= len(noun.word)):
            return False
        instrumental = noun.inflect({"sing", "ablt"})
        return not instrumental or not self.is_attested(instrumental.word.replace("ё", "е"), usage)

    def _forms_in_use(self, noun: Any, usage: Usage | None) -> int:
        return sum(self.is_attested(form, usage) for form in {each.word.replace("ё", "е") for each in noun.lexeme})

    def knows(self, word: str) -> bool:
        return any(reading.is_known and not NAMES & reading.tag.grammemes for reading in _readings(word))

    def vouches(self, form: str, lemma: str) -> bool:
        """The analyser declines an adjective rightly even if it lacks the word."""
        if form.endswith("ия") and not self.knows(form):  # "лимфопения" is not from "пение"
            return False
        return any(r.is_known or r.tag.POS in ADJECTIVES or _has_known_end(r) for r in _readings(form)[:1])

    def sure_class(self, word: str) -> str:
        names = {CLASSES.get(r.tag.POS, "") if r.is_known else "" for r in _readings(word) if r.score > UNLIKELY}
        return names.pop() if names in ({"noun"}, {"verb"}) else ""

    def _cite_other(self, words: Phrase) -> Phrase | None:
        readings = _readings(words[0].lower())
        if not readings or words[0].isupper():
            return words
        if len(words) > 1 or not (readings[0].is_known or readings[0].tag.POS in ADJECTIVES):
            return None
        best = readings[0]
        form = best.inflect({"nomn", "sing", "masc"}) if best.tag.POS in ADJECTIVES else best.normalized
        return [self._spelled_like(words[0], form.word)] if form else None

    def _spelled_like(self, written: str, form: str) -> str:
        return form if "ё" in written else form.replace("ё", "е")

    def noun_phrase(self, words: Phrase, usage: Usage | None) -> float:
        parse, last = self._parse(words), self.class_in_text(words[-1], usage)
        first = self.class_in_text(words[0], usage)
        if not parse and _readings(words[0].lower()) and first != "noun":
            return min(AS_HEAD[first], 0.2)
        chance = AS_HEAD[last] if last != "other" else 0.8
        head = max(parse, default=0)
        following = _readings(words[head + 1].lower()) if head + 1 < len(words) else ()
        if following and words[head + 1].islower() and words[head + 1] not in self.language.function_words:
            is_governed = any(r.tag.case in ("gent", "gen2", "ablt") for r in following)
            chance *= 1 if is_governed else 0.3
        return chance
