"""The dictionary form of a term and of a pair, from the spellings that a text has."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from mlcore.languages.base import Language, is_overlong
from mlcore.languages.capitals import ordinary_capitals
from mlcore.languages.evidence import MOST_RARER, is_borne_out
from mlcore.languages.keys import compact_key
from mlcore.languages.usage import Usage

Spellings = Mapping[str, int]
"""A term's inflections and spellings as they are written, with their counts."""

MOST_SPELLINGS = 40
PLURAL_ONLY = 0.9
ATTESTED_WEIGHT = 3
"""A form that the text has beats one that is made, unless far more occurrences speak for the other."""


class Citation(NamedTuple):
    """The form under which a glossary lists a term."""

    text: str
    sure: bool
    """False if the term looks inflected, and is left as it is written because nothing proves another form."""


def citation(language: Language, spellings: Spellings, usage: Usage | None = None) -> Citation:
    term = _Term(language, spellings, usage)
    return term.form(plural=term.is_plural_only)


def dictionary_form(language: Language, spellings: Spellings, usage: Usage | None = None) -> str:
    """The text of the citation.

    >>> dictionary_form(get_language("de"), {"malignen Melanoms": 3})
    'malignes Melanom'
    """
    return citation(language, spellings, usage).text


def citation_pair(
    languages: tuple[Language, Language],
    spellings: tuple[Spellings, Spellings],
    usages: tuple[Usage | None, Usage | None] = (None, None),
) -> tuple[Citation, Citation]:
    """Both dictionary forms. They are singular, unless one side has no singular and the other is written plural too."""
    terms = [_Term(*side) for side in zip(languages, spellings, usages, strict=True)]
    plural = any(term.is_plural_only or term.lacks_singular for term in terms)
    source, target = (term.form(plural=term.is_plural_only or (plural and term.plural_share > 0.5)) for term in terms)
    return source, with_terms_capitals(target, source.text)


def with_terms_capitals(translation: Citation, term: str) -> Citation:
    """An acronym or a name that is its own translation may have been seen only in a file's name: YAML, not yaml."""
    is_copy = translation.text == term.lower() and term[1:] != term[1:].lower()
    return Citation(term, True) if is_copy else translation


class _Term:
    def __init__(self, language: Language, spellings: Spellings, usage: Usage | None) -> None:
        self.language, self.grammar, self.usage = language, language.grammar, usage
        alike: dict[str, Counter[str]] = defaultdict(Counter)
        for spelling, count in Counter(spellings).most_common(MOST_SPELLINGS):
            tidied = language.tidy(spelling)
            alike[language.lower(tidied)][tidied] += max(count, 1)
        self.written = alike.keys()
        self.counts = {
            next(iter(group)) if is_overlong(key) else ordinary_capitals(language, group, usage): group.total()
            for key, group in alike.items()
        }
        self.words = {spelling: self._words(spelling) for spelling in self.counts}
        numbers = {spelling: self.grammar.number(words) for spelling, words in self.words.items()}
        self.plurals = [spelling for spelling, number in numbers.items() if number == "plural"]
        self.plural_share = sum(self.counts[each] for each in self.plurals) / max(1, sum(self.counts.values()))
        self.is_plural_only = self.plural_share > PLURAL_ONLY and any(
            self.grammar.has_plural_phrase(spelling) or self.grammar.is_plural_only(self.words[spelling], usage)
            for spelling in self.plurals
        )
        self.lacks_singular = self.plural_share == 1 and all(self._cite(each, False) == each for each in self.plurals)

    def form(self, *, plural: bool) -> Citation:
        candidates = self.plurals if plural else list(self.counts)
        votes: dict[str, Counter[str]] = defaultdict(Counter)
        for spelling in candidates:
            cited = self._cite(spelling, plural)
            if cited and (plural or not self._has_own_singular(cited)):
                votes[self.language.lower(cited)][cited] += self.counts[spelling]
        if votes:
            weights = {form: votes[form].total() * (ATTESTED_WEIGHT if form in self.written else 1) for form in votes}
            alike = votes[max(sorted(weights), key=weights.__getitem__)]
            return Citation(self._as_in_a_sentence(alike.most_common(1)[0][0]), True)
        text = max(candidates, key=self._plainness, default="")
        is_unknown = self.language.row.grammar and not all(map(self.grammar.knows, self.language.lower(text).split()))
        return Citation(self._as_in_a_sentence(text), self._is_label(text) or not (self._inflected(text) or is_unknown))

    def _as_in_a_sentence(self, text: str) -> str:
        """A label may have the only nominative, while the term's other inflections show that it needs no capital."""
        first, opening = text.partition(" ")[0], self.language.lower(text[:1])
        in_lower_case = sum(count for spelling, count in self.counts.items() if spelling.startswith(opening))
        is_forced = first.istitle() and 2 * in_lower_case > sum(self.counts.values())
        return opening + text[1:] if is_forced else text

    def _plainness(self, spelling: str) -> tuple[int, bool, bool, int, int]:
        """In any language, a label is as a glossary would have it, and an ending makes a word longer."""
        letters, count = len(compact_key(spelling)) if self.language.spaced else 0, self.counts[spelling]
        is_no_slip = MOST_RARER * count > max(self.counts.values())
        return -self._inflected(spelling), is_no_slip, self._is_label(spelling), -letters, count

    def _inflected(self, spelling: str) -> int:
        """How many words of the head, and of what agrees with it, have an ending."""
        words = self.words.get(spelling, [])
        lemma = self.grammar.headword if self.language.row.grammar else self.grammar.nominal_lemma
        return sum(
            lemma(word) not in (None, word) for word in self.grammar.lowered(words[: self.grammar.nucleus(words)])
        )

    def _is_label(self, spelling: str) -> bool:
        return bool(self.usage and self.usage.stands_alone(spelling)) and spelling not in self.plurals

    def _has_own_singular(self, spelling: str) -> bool:
        """A phrase that is left plural as a name is none if the text has its singular too: "Member States"."""
        return spelling in self.plurals and len(self.words[spelling]) > 1 and self.plural_share <= PLURAL_ONLY

    def _words(self, spelling: str) -> list[str]:
        return [] if is_overlong(spelling) else [spelling[start:end] for start, end in self.language.spans(spelling)]

    def _cite(self, spelling: str, plural: bool) -> str | None:
        """The spelling with its words in their dictionary form, and all that stands between them kept."""
        words = self.words[spelling]
        cited = self.grammar.cite(words, self.usage, plural=plural) if words else None
        if cited is None:
            return None
        # The other words change only to agree with the head.
        head, lower = self.grammar.head(words), self.language.lower
        if not is_borne_out(self.language, lower(words[head]), made := lower(cited[head]), self.usage) and not any(
            made in written.split() for written in self.written
        ):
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
