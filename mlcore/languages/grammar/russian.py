"""Russian, for which pymorphy3 gives every reading of a word and makes any form."""

from functools import cache, lru_cache
from typing import Any

import regex

from mlcore.languages.grammar.base import AS_HEAD, WORDS_REMEMBERED, Grammar, Phrase
from mlcore.languages.usage import Usage

CYRILLIC_END = regex.compile(r"[а-яё]{2}$")
ADJECTIVES = ("ADJF", "PRTF")
CLASSES = {
    "NOUN": "noun", "ADJF": "adjective", "ADJS": "adjective", "PRTF": "adjective", "COMP": "adjective",
    "VERB": "verb", "INFN": "verb", "PRTS": "verb", "GRND": "verb", "ADVB": "adverb", "PRED": "adverb",
}  # fmt: skip
CASES = {"gen2": "gent", "loc2": "loct", "acc2": "accs"}
UNLIKELY = 0.02


@cache
def _analyser() -> Any:
    import pymorphy3  # only a project with Russian pays for it

    return pymorphy3.MorphAnalyzer()


@lru_cache(WORDS_REMEMBERED)
def _readings(word: str) -> tuple[Any, ...]:
    """The likeliest first. Rare names are left out where the word can be anything else."""
    found = _analyser().parse(word) if len(word) <= 64 and CYRILLIC_END.search(word) else []
    common = [reading for reading in found if not {"Name", "Surn", "Patr"} & reading.tag.grammemes]
    return tuple(common or found)


def _agree(adjective: Any, noun: Any) -> bool:
    a, n = adjective.tag, noun.tag
    if a.POS not in ADJECTIVES or a.number != n.number or CASES.get(a.case, a.case) != CASES.get(n.case, n.case):
        return False
    return bool(a.number == "plur" or a.gender == n.gender or not n.gender)


class RussianGrammar(Grammar):
    head_is_last = False

    def listed(self, form: str) -> str | None:
        known = [reading for reading in _readings(form.lower()) if reading.is_known]
        if not known:
            return None
        tags, lemma = known[0].tag.grammemes, known[0].normal_form
        written = lemma.upper() if "Abbr" in tags else lemma.title() if {"Geox", "Name", "Surn"} & tags else lemma
        return written if form.islower() == written.islower() else None

    def find_headword(self, word: str) -> str:
        readings = _readings(word)
        if not readings or word in self.language.function_words:
            return word
        best = next((r for r in readings if r.tag.POS == "NOUN" and r.score >= readings[0].score / 2), readings[0])
        if not best.is_known:  # guesses differ from form to form
            return self.guessed_stem(word)
        return self.guessed_stem(word) if best.tag.POS == "PRTF" else best.normal_form

    def lemmas(self, word: str) -> set[str]:
        found = {word, self.headword(word)}
        return found | {reading.normal_form for reading in _readings(word) if reading.is_known}

    def find_word_class(self, word: str) -> str:
        readings = _readings(word)
        if word in self.language.function_words or not readings:
            return "" if any(map(str.isalpha, word)) and word not in self.language.function_words else "other"
        as_noun = sum(reading.score for reading in readings if reading.tag.POS == "NOUN")
        return "noun" if as_noun > 0.3 else CLASSES.get(readings[0].tag.POS, "other")

    def _parse(self, words: Phrase) -> dict[int, Any]:
        """The head's reading, last, after those of the adjectives before it; empty if there is no such noun."""
        best: tuple[float, dict[int, Any]] = (0, {})
        for head, word in enumerate(words):
            for noun in _readings(word.lower()):
                if noun.tag.POS == "NOUN" and (head or noun.score > UNLIKELY or self.word_class(word) == "noun"):
                    agreeing = self._agreeing(words, head, noun)
                    score = noun.score * (1.5 if noun.tag.case == "nomn" else 1) * 100**head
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
        parse = self._parse(words)
        if not parse:
            return self._cite_other(words)
        head = max(parse)
        after = self.lowered(words[head + 1 :])
        if after[:1] and after[0] in self.row.conjunctions and len(after) == 2:  # "голова и шея"
            alike = [reading for reading in _readings(after[1]) if reading.tag.case == parse[head].tag.case]
            parse.update(zip([head + 2], alike, strict=False))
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
                form = reading.inflect(wanted) or reading.inflect({"nomn"})
                if not form or not (reading.is_known or self._is_in_use(form.word, words[place], usage)):
                    return None
                cited[place] = self._spelled_like(words[place], form.word)
        return cited

    def _is_in_use(self, form: str, written: str, usage: Usage | None) -> bool:
        is_adjective = form.endswith(("ый", "ий", "ая", "ое", "ые", "ие"))
        last = form.rpartition("-")[2]
        return is_adjective or form == written.lower() or self.is_attested(last, usage)

    def _cite_other(self, words: Phrase) -> Phrase | None:
        readings = _readings(words[0].lower())
        if not readings or words[0].isupper():
            return words
        if len(words) > 1:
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
