"""The dictionary form of a term and of a pair, from the spellings that a text has."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from mlcore.languages.base import Language
from mlcore.languages.capitals import ordinary_capitals
from mlcore.languages.usage import Usage

Spellings = Mapping[str, int]
"""A term's inflections and spellings as they are written, with their counts."""

MOST_SPELLINGS = 40
PLURAL_ONLY = 0.9
ATTESTED_WEIGHT = 3
"""A form that the text has beats one that is made, unless far more occurrences speak for the other."""


def dictionary_form(language: Language, spellings: Spellings, usage: Usage | None = None) -> str:
    """The form under which a glossary lists a term.

    >>> dictionary_form(get_language("de"), {"malignen Melanoms": 3})
    'malignes Melanom'
    """
    term = _Term(language, spellings, usage)
    return term.form(plural=term.is_plural_only)


def dictionary_pair(
    languages: tuple[Language, Language],
    spellings: tuple[Spellings, Spellings],
    usages: tuple[Usage | None, Usage | None] = (None, None),
) -> tuple[str, str]:
    """Both dictionary forms. They are singular, unless one side has no singular and the other is written plural too."""
    terms = [_Term(*side) for side in zip(languages, spellings, usages, strict=True)]
    plural = any(term.is_plural_only or term.lacks_singular for term in terms)
    source, target = (term.form(plural=term.is_plural_only or (plural and term.plural_share > 0.5)) for term in terms)
    return source, target


class _Term:
    def __init__(self, language: Language, spellings: Spellings, usage: Usage | None) -> None:
        self.language, self.grammar, self.usage = language, language.grammar, usage
        alike: dict[str, Counter[str]] = defaultdict(Counter)
        for spelling, count in Counter(spellings).most_common(MOST_SPELLINGS):
            tidied = language.tidy(spelling)
            alike[language.lower(tidied)][tidied] += max(count, 1)
        self.written = alike.keys()
        self.counts = {ordinary_capitals(language, group, usage): group.total() for group in alike.values()}
        self.words = {spelling: self._words(spelling) for spelling in self.counts}
        numbers = {spelling: self.grammar.number(words) for spelling, words in self.words.items()}
        self.plurals = [spelling for spelling, number in numbers.items() if number == "plural"]
        self.plural_share = sum(self.counts[each] for each in self.plurals) / max(1, sum(self.counts.values()))
        self.is_plural_only = self.plural_share > PLURAL_ONLY and any(
            self.grammar.has_plural_phrase(spelling) or self.grammar.is_plural_only(self.words[spelling], usage)
            for spelling in self.plurals
        )
        self.lacks_singular = self.plural_share == 1 and all(
            self._cite(each, False) in (None, each) for each in self.plurals
        )

    def form(self, *, plural: bool) -> str:
        candidates = self.plurals if plural else list(self.counts)
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for spelling in candidates:
            cited = self._cite(spelling, plural)
            if cited and (plural or not self._has_own_singular(cited)):
                votes[self.language.lower(cited)][cited] += self.counts[spelling]
        if votes:
            weights = {form: votes[form].total() * (ATTESTED_WEIGHT if form in self.written else 1) for form in votes}
            return votes[max(sorted(weights), key=weights.__getitem__)].most_common(1)[0][0]
        if self.plurals and not plural and self.plural_share == 1:
            return self.form(plural=True)
        return max(
            candidates, key=lambda each: (self.grammar.plainness(self.words[each]), self.counts[each]), default=""
        )

    def _has_own_singular(self, spelling: str) -> bool:
        """A phrase that is left plural as a name is none if the text has its singular too: "Member States"."""
        return spelling in self.plurals and len(self.words[spelling]) > 1 and self.plural_share <= PLURAL_ONLY

    def _words(self, spelling: str) -> list[str]:
        return [spelling[start:end] for start, end in self.language.spans(spelling)]

    def _cite(self, spelling: str, plural: bool) -> str | None:
        """The spelling with its words in their dictionary form, and all that stands between them kept."""
        words = self.words[spelling]
        cited = self.grammar.cite(words, self.usage, plural=plural) if words else None
        if cited is None:
            return None
        parts, done = [], 0
        for old, new in zip(words, cited, strict=True):
            start = spelling.index(old, done)
            parts += [spelling[done:start], self._with_capitals_of(old, new)]
            done = start + len(old)
        return "".join(parts).strip()

    def _with_capitals_of(self, old: str, new: str) -> str:
        lower = self.language.lower(old)
        if new in (old, lower):
            return old
        shared = next((n for n, (a, b) in enumerate(zip(lower, new, strict=False)) if a != b), min(len(old), len(new)))
        rest = new[shared:]
        return old[:shared] + (rest.capitalize() if rest and old[shared : shared + 1].isupper() else rest)
