"""Checking translated segments against a lexicon."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from mlcore.consistency.matching import Hit, TermMatcher, Tokens, form_of
from mlcore.languages import Language
from mlcore.records import Segment, Span

USE, DEPRECATED, MISSING = "use", "deprecated", "missing"
COMPOUNDING = frozenset({"af", "da", "de", "et", "fi", "hu", "is", "nb", "nl", "nn", "no", "sv"})
SHORTEST_COMPOUND_PART = 4


class Sense(NamedTuple):
    """One spelling in one concept."""

    concept: int
    term: str
    """The base form."""
    spelling: str
    deprecated: bool = False
    mistranslation: bool = False
    """Deprecated only as a translation of this concept: elsewhere it is an ordinary word."""


class Observation(NamedTuple):
    kind: str
    """A use of a concept in both languages, a deprecated term, or a missing translation."""
    segment: int
    concept: int
    source_term: str
    target_term: str
    """A finding has the term at fault alone."""
    source_spans: list[Span]
    target_spans: list[Span]


Found = dict[int, list[tuple[Sense, Hit]]]


class _Side:
    def __init__(self, language: Language, senses: Iterable[Sense]) -> None:
        self.language = language
        self.senses: dict[str, list[Sense]] = defaultdict(list)
        self.usable: dict[int, set[str]] = defaultdict(set)
        self.with_deprecated: set[int] = set()
        for sense in senses:
            form = form_of(language, sense.spelling)
            self.senses[form].append(sense)
            if sense.deprecated:
                self.with_deprecated.add(sense.concept)
            else:
                self.usable[sense.concept].add(language.key(sense.spelling).replace("-", " "))
        self.spelt_twice = {form for form, found in self.senses.items() if len({s.concept for s in found}) < len(found)}
        self.matcher = TermMatcher(language, self.senses)
        self.compounds = not language.spaced or language.code in COMPOUNDING

    def senses_of(self, hit: Hit, text: str) -> Sequence[Sense]:
        """One for each concept. Spellings that differ in case or width alone are told apart by what is written."""
        senses = self.senses[hit.form]
        if hit.form not in self.spelt_twice:
            return senses
        written = text[hit.start : hit.end]
        likeliest_last = sorted(senses, key=lambda sense: (sense.spelling == written, not sense.deprecated))
        return sorted({sense.concept: sense for sense in likeliest_last}.values())

    def by_concept(self, hits: Sequence[Hit], text: str) -> Found:
        """Without the hits that lie inside a longer term of the same concept."""
        found: Found = {}
        for hit in hits:
            for sense in self.senses_of(hit, text):
                own = found.setdefault(sense.concept, [])
                if not own or own[-1][1].end < hit.end:
                    own.append((sense, hit))
        return found

    def holds_loosely(self, concept: int, key: str) -> bool:
        """Whether a translation is there in a compound or an identifier, or with other hyphens."""
        for term in self.usable.get(concept, ()):
            at = key.find(term)
            while at >= 0:
                neighbours = key[max(at - 1, 0) : at] + key[at + len(term) : at + len(term) + 1]
                if (self.compounds and len(term) >= SHORTEST_COMPOUND_PART) or not any(map(str.isalnum, neighbours)):
                    return True
                at = key.find(term, at + 1)
        return False


def _spans(entries: Iterable[tuple[Sense, Hit]]) -> list[Span]:
    return [(hit.start, hit.end) for _, hit in entries]


def _by_term(entries: Iterable[tuple[Sense, Hit]]) -> dict[str, list[Span]]:
    spans: dict[str, list[Span]] = {}
    for sense, hit in entries:
        spans.setdefault(sense.term, []).append((hit.start, hit.end))
    return spans


def _deprecated(side: _Side, text: str, own: Found, other: Found) -> Iterator[tuple[int, str, list[Span]]]:
    """A term that is good in another concept, or merely a mistranslation, counts only opposite its own concept."""
    reported = set()
    for concept in sorted(side.with_deprecated.intersection(own), key=lambda concept: (concept not in other, concept)):
        faults = []
        for sense, hit in own[concept]:
            if not sense.deprecated or hit.nested or hit in reported:
                continue
            good_in = [each.concept for each in side.senses_of(hit, text) if not each.deprecated]
            is_opposite = any(not each.mistranslation for each, _ in other.get(concept, ()))
            if (good_in or sense.mistranslation) and (not is_opposite or any(each in other for each in good_in)):
                continue
            if not (sense.mistranslation and any(not each.deprecated for each, _ in own[concept])):
                reported.add(hit)
                faults.append((sense, hit))
        for term, spans in _by_term(faults).items():
            yield concept, term, spans


class Checker:
    def __init__(self, source: Language, target: Language, sources: Iterable[Sense], targets: Iterable[Sense]) -> None:
        self.source, self.target = _Side(source, sources), _Side(target, targets)

    def check(
        self, segments: Sequence[Segment], source: Tokens, target: Tokens, first: int = 0
    ) -> Iterator[Observation]:
        """In the order of the segments, which are numbered from `first`."""
        hits = zip(segments, self.source.matcher.hits(source), self.target.matcher.hits(target), strict=True)
        for number, (segment, source_hits, target_hits) in enumerate(hits, first):
            if source_hits or target_hits:
                yield from self._observe(number, segment, source_hits, target_hits)

    def _observe(
        self, number: int, segment: Segment, source_hits: list[Hit], target_hits: list[Hit]
    ) -> Iterator[Observation]:
        sources = self.source.by_concept([hit for hit in source_hits if not hit.nested], segment.source)
        targets = self.target.by_concept(target_hits, segment.target)
        for concept, term, spans in _deprecated(self.source, segment.source, sources, targets):
            yield Observation(DEPRECATED, number, concept, term, "", spans, _spans(targets.get(concept, ())))
        for concept, term, spans in _deprecated(self.target, segment.target, targets, sources):
            yield Observation(DEPRECATED, number, concept, "", term, _spans(sources.get(concept, ())), spans)
        yield from self._translations(number, segment, sources, targets)

    def _translations(self, number: int, segment: Segment, sources: Found, targets: Found) -> Iterator[Observation]:
        untranslated, accounted_for, key = [], set(), None
        for concept, entries in sources.items():
            if not (meant := [entry for entry in entries if not entry[0].mistranslation]):
                continue
            given = targets.get(concept)
            if given and len(meant) == len(given) == 1 and not given[0][0].deprecated:  # by far the commonest case
                (source, here), (target, there) = meant[0], given[0]
                accounted_for.add(span := (here.start, here.end))
                yield Observation(USE, number, concept, source.term, target.term, [span], [(there.start, there.end)])
                continue
            if given:
                if any(not sense.deprecated for sense, _ in given):
                    given = [entry for entry in given if not entry[0].mistranslation]
                for source_term, source_spans in _by_term(meant).items():
                    for target_term, target_spans in _by_term(given).items():
                        yield Observation(USE, number, concept, source_term, target_term, source_spans, target_spans)
                # A deprecated term inside a longer one is neither a translation nor a finding of its own.
                if any(not (sense.deprecated and hit.nested) for sense, hit in given):
                    accounted_for.update(_spans(meant))
                    continue
            if concept in self.target.usable:
                key = self.target.language.key(segment.target).replace("-", " ") if key is None else key
                if self.target.holds_loosely(concept, key):
                    accounted_for.update(_spans(meant))
                else:
                    untranslated.append((concept, meant))
        # A homonym is translated if any of its concepts is, and is otherwise reported once.
        for concept, meant in untranslated:
            for term, spans in _by_term(e for e in meant if (e[1].start, e[1].end) not in accounted_for).items():
                yield Observation(MISSING, number, concept, term, "", spans, [])
            accounted_for.update(_spans(meant))
