"""One language's side of a term base: which of its terms a stretch of text is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from mlcore.consistency.capitals import (
    has_capitals,
    has_inner_capital,
    has_same_case,
    is_acronym,
    is_ordinary,
    is_shouted,
    telling_capitals,
)
from mlcore.consistency.inflection import is_derived
from mlcore.consistency.matching import Hit, Run, TermMatcher, Tokens, form_of, tokens_of
from mlcore.consistency.prose import GAP, masked
from mlcore.languages import Language


class Sense(NamedTuple):
    """One spelling in one concept."""

    concept: int
    term: str
    """The base form."""
    spelling: str
    deprecated: bool = False
    mistranslation: bool = False
    """Deprecated only as a translation of this concept: elsewhere it is an ordinary word."""
    case_sensitive: bool = False
    untranslatable: bool = False
    preferred: bool = False

    @property
    def status(self) -> str:
        return "deprecated" if self.deprecated else "preferred" if self.preferred else "admitted"


Entries = list[tuple[Sense, Hit]]
Found = dict[int, Entries]
"""By concept."""


class Glossary:
    def __init__(self, language: Language, senses: Iterable[Sense]) -> None:
        self.language = language
        self.senses: dict[str, list[Sense]] = defaultdict(list)
        self.usable: dict[int, list[Sense]] = defaultdict(list)
        self.with_deprecated: set[int] = set()
        self._cased: set[str] = set()
        """The forms for which capitals matter."""
        self._forms_of: dict[int, set[str]] = defaultdict(set)
        self._matcher = TermMatcher(language, ())
        self.replace((), senses)

    def replace(self, concepts: Iterable[int], senses: Iterable[Sense]) -> None:
        """Forgets the concepts' senses and takes the new ones, at a cost that depends on them alone."""
        for concept in concepts:
            self.usable.pop(concept, None)
            self.with_deprecated.discard(concept)
            for form in self._forms_of.pop(concept, ()):
                self.senses[form] = [sense for sense in self.senses[form] if sense.concept != concept]
        language, new = self.language, []
        for sense in senses:
            if (form := form_of(language, sense.spelling)) not in self.senses:
                new.append(form)
            self.senses[form].append(sense)
            self._forms_of[sense.concept].add(form)
            if sense.deprecated:
                self.with_deprecated.add(sense.concept)
            else:
                self.usable[sense.concept].append(sense)
            if sense.case_sensitive or telling_capitals(language, sense.spelling):
                self._cased.add(form)
        self._matcher.add(new)

    def hits(self, tokens: Tokens, texts: Sequence[str]) -> Iterator[list[Hit]]:
        """The texts are `masked`. The tokens may have been cut from them as they were before."""

        def accepts(run: Run) -> bool:
            text = texts[run.segment]
            if text[run.start] in (" ", GAP) or not self.senses[run.form]:
                return False
            if not run.inflected and run.form not in self._cased:
                return True
            written = text[run.start : run.end]
            if run.inflected and is_acronym(written) and not is_shouted(text, "") and text != written:
                return False  # AIDS is no plural of "aid"
            return any(self._fits(sense, written) for sense in self.senses[run.form])

        return self._matcher.hits(tokens, accepts)

    def _fits(self, sense: Sense, written: str) -> bool:
        if sense.case_sensitive:
            return has_same_case(sense.spelling, written)
        return has_capitals(telling_capitals(self.language, sense.spelling), written)

    def senses_of(self, hit: Hit, text: str) -> list[Sense]:
        """Those that the capitals allow."""
        senses = self.senses[hit.form]
        if hit.form not in self._cased:
            return senses
        return [sense for sense in senses if self._fits(sense, text[hit.start : hit.end])]

    def by_concept(self, hits: Sequence[Hit], text: str) -> Found:
        """A stretch counts once in a concept: for its longest term and, of several, for the one spelt most alike."""

        def remoteness(entry: tuple[Sense, Hit]) -> tuple[bool, bool, int, bool]:
            sense, hit = entry
            written = text[hit.start : hit.end]
            distance = Levenshtein.distance(hit.form, form_of(self.language, written))
            return hit.nested, sense.spelling != written, distance, sense.deprecated

        found: Found = {}
        for hit in hits:
            for sense in self.senses_of(hit, text):
                own = found.setdefault(sense.concept, [])
                if not own or own[-1][1].end < hit.end:
                    own.append((sense, hit))
                elif (own[-1][1].start, own[-1][1].end) == (hit.start, hit.end):
                    own[-1] = min(own[-1], (sense, hit), key=remoteness)
        return found

    def is_surely(self, sense: Sense, hit: Hit, text: str) -> bool:
        """Whether a hit is the term beyond doubt, and not a word that only looks like it."""
        written = text[hit.start : hit.end]
        if is_shouted(text, written) and telling_capitals(self.language, sense.spelling):
            return False
        if has_inner_capital(written) and sense.spelling.islower() and is_ordinary(self.language, sense.spelling):
            return False  # DoSE is an abbreviation, and no dose
        return not is_derived(self.language, hit.form, form_of(self.language, written))

    def find(self, text: str) -> Entries:
        """Every term in one text, in order of position."""
        text = masked(text)
        hits = next(self.hits(tokens_of(self.language, [text]), [text]))
        entries = (
            entry for own in self.by_concept(hits, text).values() for entry in own if self.is_surely(*entry, text)
        )
        return sorted(entries, key=lambda entry: (entry[1].start, -entry[1].end, entry[1].nested, entry[0].concept))
